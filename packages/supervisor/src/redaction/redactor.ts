import { type Span, toByteString } from "./bytes.js";
import { ColourFilter } from "./colours.js";
import { KnownSecrets } from "./known-secrets.js";
import { Masker } from "./masker.js";
import { ShapeScanner } from "./shapes.js";
import { UserPattern } from "./user-patterns.js";

export interface RedactorOptions {
  /** The user's own RE2 expressions. Each whole match is masked. */
  patterns?: readonly string[];
}

/** Each call returns a new buffer with the bytes that are now safe to show. */
export interface RedactingStream {
  /** Releases complete lines. */
  push(chunk: Buffer): Buffer;
  /** Also releases an unfinished line, up to where a secret could be starting. The stream goes on. */
  flush(): Buffer;
  /** Whether `flush` could release anything. */
  isHolding(): boolean;
  /** Releases the rest. */
  end(): Buffer;
}

const NOTHING = Buffer.alloc(0);
const bufferOf = (bytes: string) => (bytes === "" ? NOTHING : Buffer.from(bytes, "latin1"));

/** Replaces known secrets, and what has the shape of a credential, with `[REDACTED]`. */
export class Redactor {
  readonly #secrets = new KnownSecrets();
  readonly #patterns: UserPattern[];

  /** Throws if a pattern is not valid. */
  constructor({ patterns = [] }: RedactorOptions = {}) {
    this.#patterns = patterns.map((source) => new UserPattern(source));
  }

  /** It counts from now on, also in streams that are open. */
  addSecret(value: string): void {
    this.#secrets.add(value);
  }

  text(text: string): string {
    return this.#mask(text, new ShapeScanner(this.#patterns));
  }

  /** Masks known secrets alone. For a command put to a person, where a guess by shape could hide what it does. */
  secretsOnly(text: string): string {
    return this.#mask(text, undefined);
  }

  /** Whether a known secret is in the text, in any form. Shapes and patterns do not count. */
  holdsSecret(text: string): boolean {
    const bytes = toByteString(text);
    const spans: Span[] = [];
    this.#secrets.find(bytes, 0, bytes.length, true, spans);
    return spans.length > 0;
  }

  /** Where the text has the shape of a credential, or matches a pattern. Known secrets do not count. */
  shapesIn(text: string): Span[] {
    const bytes = toByteString(text);
    const spans: Span[] = [];
    new ShapeScanner(this.#patterns).scan(bytes, 0, true, spans);
    if (bytes === text || spans.length === 0) return spans;
    const offsets: number[] = [];
    let offset = 0;
    for (const character of text) {
      for (let count = Buffer.byteLength(character); count > 0; count--) offsets.push(offset);
      offset += character.length;
    }
    return spans.map(([start, end]) => [offsets[start] ?? offset, offsets[end] ?? offset]);
  }

  /** With `dropsColours`, a shape too is found even if colour codes split it. */
  stream({ dropsColours = false } = {}): RedactingStream {
    const colours = dropsColours ? new ColourFilter() : undefined;
    const filter = (bytes: string) => colours?.push(bytes) ?? bytes;
    const masker = new Masker(this.#secrets, new ShapeScanner(this.#patterns));
    return {
      push: (chunk) => bufferOf(masker.push(filter(chunk.toString("latin1")))),
      flush: () => bufferOf(masker.flush()),
      isHolding: () => masker.isHolding,
      end: () => bufferOf(masker.end(colours?.end())),
    };
  }

  #mask(text: string, shapes: ShapeScanner | undefined): string {
    const bytes = toByteString(text);
    const masked = new Masker(this.#secrets, shapes).end(bytes);
    return masked === bytes ? text : Buffer.from(masked, "latin1").toString();
  }
}
