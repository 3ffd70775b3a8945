// Bash's reports travel among the output, so that the two stay in order. A frame is
// `ESC ] key ; offset ; length ; data BEL`. The key is random, and is in no file, argument or variable of a command.

/** Bash writes this much in one go, so a background job cannot print into the middle of a frame. */
export const FRAME_BYTES = 900;
const LONGEST_FRAME = FRAME_BYTES + 100;

export interface MarkListener {
  output(bytes: Buffer): void;
  mark(kind: string, fields: string[]): void;
}

/** Parts a stream into output and marks. */
export class MarkReader {
  readonly #opening: string;
  /** These hold a byte a character. */
  #held = "";
  #message = "";

  constructor(
    key: string,
    readonly listener: MarkListener,
  ) {
    this.#opening = `\x1b]${key};`;
  }

  push(chunk: Buffer): void {
    const text = this.#held + chunk.toString("latin1");
    let at = 0;
    for (let start = text.indexOf(this.#opening); start >= 0; start = text.indexOf(this.#opening, at)) {
      this.#output(text.slice(at, start));
      const from = start + this.#opening.length;
      const rest = text.slice(from, from + LONGEST_FRAME);
      // biome-ignore lint/suspicious/noControlCharactersInRegex: these end a frame
      const length = rest.search(/[\x07\x1b\r\n]/);
      if (length < 0 && rest.length < LONGEST_FRAME) {
        this.#held = text.slice(start);
        return;
      }
      // Ctrl-C makes a terminal drop what it has not yet shown, which can be the end of a frame.
      const isWhole = rest[length] === "\x07";
      if (isWhole) this.#frame(rest.slice(0, length));
      at = from + (isWhole ? length + 1 : Math.max(length, 0));
    }
    const last = text.lastIndexOf("\x1b");
    const end = last >= at && this.#opening.startsWith(text.slice(last)) ? last : text.length;
    this.#output(text.slice(at, end));
    this.#held = text.slice(end);
  }

  #output(text: string): void {
    if (text) this.listener.output(Buffer.from(text, "latin1"));
  }

  #frame(frame: string): void {
    const [, offset, length, data = ""] = /^(\d+);(\d+);(.*)$/s.exec(frame) ?? [];
    if (offset === "0") this.#message = "";
    if (Number(offset) !== this.#message.length) return;
    this.#message += data;
    if (this.#message.length !== Number(length)) return;
    const [kind = "", ...fields] = this.#message.split(";").slice(0, -1).map(decoded);
    this.listener.mark(kind, fields);
  }
}

const decoded = (field: string) =>
  Buffer.from(
    field.replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    "latin1",
  ).toString();
