import { LIMITS } from "rbk/validator";
import type { OutputStream } from "../executor/types.js";
import type { RedactingStream } from "../redaction/redactor.js";
import type { RunContext } from "./context.js";

/** After this long without more, a line with no end, such as a prompt, is shown. */
const IDLE_MS = 30;
const EXCERPT_BYTES = 4096;
const UTF8 = new TextDecoder();

export interface OutputOptions {
  step: string;
  /** Absent for output that is neither stored nor shown. */
  execution?: number;
  /** An assert or a capture will read it. */
  keep: boolean;
  interactive: boolean;
  /** Gets the masked output, with or without `execution`. */
  tap?(stream: OutputStream, chunk: Buffer): void;
}

interface Stream {
  /** Unmasked. Dropped once it is past the limit. */
  kept: Buffer[] | undefined;
  length: number;
  masker?: RedactingStream;
}

/** Takes one command's output: unmasked to memory for its assert, and masked to the store and to subscribers. */
export class OutputCollector {
  /** The bytes stored for each stream that had any. */
  readonly stored: Partial<Record<OutputStream, number>> = {};
  /** Why some of it could not be stored. The command is left to finish, since ending a change midway is worse. */
  storeFailure: unknown;
  readonly #streams: Record<OutputStream, Stream> = {
    stdout: { kept: [], length: 0 },
    stderr: { kept: [], length: 0 },
  };
  #tail: Buffer | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly options: OutputOptions,
  ) {}

  readonly accept = (name: OutputStream, chunk: Buffer): Promise<void> | undefined => {
    const stream = this.#streams[name];
    stream.length += chunk.length;
    if (stream.length > LIMITS.outputBytes) stream.kept = undefined;
    else if (this.options.keep) stream.kept?.push(Buffer.from(chunk));
    if (this.options.execution === undefined && !this.options.tap) return undefined;

    stream.masker ??= this.context.redactor.stream({ dropsColours: !this.options.interactive });
    const masked = stream.masker.push(chunk);
    if (this.#idle) this.#idle.refresh();
    else if (stream.masker.isHolding())
      this.#idle = setTimeout(() => this.#releaseAll("flush"), this.options.interactive ? 1 : IDLE_MS);
    return this.#release(name, masked);
  };

  end(): void {
    clearTimeout(this.#idle);
    this.#releaseAll("end");
  }

  /** Undefined past the limit. */
  text(name: OutputStream): string | undefined {
    const { kept } = this.#streams[name];
    return kept && (kept.length === 0 ? "" : UTF8.decode(kept.length === 1 ? kept[0] : Buffer.concat(kept)));
  }

  /** The end of what was shown. */
  get excerpt(): string {
    if (!this.#tail) return "";
    const text = this.#tail.subarray(-EXCERPT_BYTES).toString();
    return (this.#tail.length < EXCERPT_BYTES ? text : `...${text.slice(text.indexOf("\n"))}`).trimEnd();
  }

  #releaseAll(how: "flush" | "end"): void {
    for (const name of ["stdout", "stderr"] as const) {
      const rest = this.#streams[name].masker?.[how]();
      if (rest) void this.#release(name, rest);
    }
  }

  #release(stream: OutputStream, chunk: Buffer): Promise<void> | undefined {
    if (chunk.length === 0) return undefined;
    const { step, execution, interactive, tap } = this.options;
    tap?.(stream, chunk);
    if (execution === undefined) return undefined;
    try {
      if (!this.storeFailure) {
        this.context.ledger.journal.addOutput(execution, stream, chunk);
        this.stored[stream] = (this.stored[stream] ?? 0) + chunk.length;
      }
    } catch (error) {
      this.storeFailure = error;
    }
    this.#tail =
      this.#tail && chunk.length < EXCERPT_BYTES ? Buffer.concat([this.#tail.subarray(-EXCERPT_BYTES), chunk]) : chunk;
    return this.context.notify({ type: "output", step, stream, chunk, interactive });
  }
}
