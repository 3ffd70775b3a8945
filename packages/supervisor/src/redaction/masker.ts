import { MASK } from "../core/held.js";
import type { Span } from "./bytes.js";
import { type KnownSecrets, SHORTEST_WRAPPED_LINE } from "./known-secrets.js";
import type { ShapeScanner } from "./shapes.js";

type Shapes = Pick<ShapeScanner, "scan" | "peek">;
const NO_SHAPES: Shapes = { scan: (text) => text.length, peek: (text) => text.length };

/** Masks one stream of byte strings. A byte is released only when nothing that follows can change its fate. */
export class Masker {
  readonly #secrets: KnownSecrets;
  readonly #shapes: Shapes;
  /** The stream's tail. Every position below counts from its start. */
  #text = "";
  #shapesRead = 0;
  #released = 0;
  /** Where the last mask ends. A match that touches it joins it. */
  #maskEnd = -1;
  /** Found, but starting beyond what is released. */
  #waiting: Span[] = [];

  constructor(secrets: KnownSecrets, shapes: Shapes = NO_SHAPES) {
    this.#secrets = secrets;
    this.#shapes = shapes;
  }

  push(bytes: string): string {
    // Unlike `+`, this gives a flat string, which is faster to read byte by byte.
    this.#text = [this.#text, bytes].join("");
    this.#shapesRead = this.#shapes.scan(this.#text, this.#shapesRead, false, this.#waiting);
    return this.#release(this.#shapesRead, false);
  }

  get isHolding(): boolean {
    return this.#released < this.#text.length;
  }

  flush(): string {
    if (!this.isHolding) return "";
    const provisional: Span[] = [];
    return this.#release(this.#shapes.peek(this.#text, this.#shapesRead, provisional), false, provisional);
  }

  end(bytes = ""): string {
    if (bytes === "" && !this.isHolding) return "";
    this.#text += bytes;
    this.#shapesRead = this.#shapes.scan(this.#text, this.#shapesRead, true, this.#waiting);
    return this.#release(this.#text.length, true);
  }

  #release(settled: number, whole: boolean, provisional: Span[] = []): string {
    const text = this.#text;
    const spans = this.#waiting.concat(provisional);
    const cut = this.#secrets.find(text, this.#released, Math.max(settled, this.#released), whole, spans);
    let output = "";
    let at = Math.max(this.#released, this.#maskEnd);
    for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
      if (start >= cut) break;
      if (end <= at) continue;
      if (start > this.#maskEnd) output += text.slice(at, Math.max(at, start)) + MASK;
      at = this.#maskEnd = end;
    }
    if (at < cut) output += text.slice(at, cut);

    const dropped = Math.max(0, Math.min(this.#shapesRead, cut - SHORTEST_WRAPPED_LINE));
    this.#text = text.slice(dropped);
    this.#shapesRead -= dropped;
    this.#released = cut - dropped;
    this.#maskEnd = Math.max(-1, this.#maskEnd - dropped);
    this.#waiting = this.#waiting
      .filter(([start]) => start >= cut)
      .map(([start, end]) => [start - dropped, end - dropped]);
    return output;
  }
}
