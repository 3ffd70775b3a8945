/** How much of each stream of a command a recording keeps. */
export const OUTPUT_BYTES = 256 * 1024;

/** The start of a stream. */
export class BoundedOutput {
  readonly #chunks: Buffer[] = [];
  #length = 0;

  get isEmpty(): boolean {
    return this.#length === 0;
  }

  get isCut(): boolean {
    return this.#length > OUTPUT_BYTES;
  }

  /** Returns whether there is room for more. */
  add(chunk: Buffer): boolean {
    // A copy, since a reader may use its buffer again.
    if (this.#length < OUTPUT_BYTES) this.#chunks.push(Buffer.from(chunk.subarray(0, OUTPUT_BYTES - this.#length)));
    this.#length += chunk.length;
    return !this.isCut;
  }

  /** It is cut at the end of a line, because half a secret would not be known for one. */
  text(): string {
    const bytes = Buffer.concat(this.#chunks);
    return bytes.toString("utf8", 0, this.isCut ? bytes.lastIndexOf("\n") + 1 : bytes.length);
  }
}
