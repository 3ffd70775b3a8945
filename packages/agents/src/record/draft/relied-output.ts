import type { KeptCommand } from "./desk.js";

/** Of all the output that asserts and captures read, which a test must hold whole. */
const MOST = 512 * 1024;

/** Which commands' recorded output an assert or a capture is made from. */
export class ReliedOutput {
  readonly #relied = new Set<KeptCommand>();
  #room = MOST;

  constructor(private readonly isRun: (kept: KeptCommand) => boolean) {}

  isSound(kept: KeptCommand): boolean {
    const { isOutputKnown, isOutputCut, wasPrompted, stdout } = kept.recorded;
    const isWhole = isOutputKnown && !isOutputCut && !wasPrompted && !kept.isBackground && !kept.outcome;
    return isWhole && this.isRun(kept) && (this.has(kept) || stdout.length <= this.#room);
  }

  /** False if it is not sound. */
  add(kept: KeptCommand): boolean {
    if (!this.isSound(kept)) return false;
    if (!this.has(kept)) this.#room -= kept.recorded.stdout.length;
    this.#relied.add(kept);
    return true;
  }

  has(kept: KeptCommand): boolean {
    return this.#relied.has(kept);
  }
}
