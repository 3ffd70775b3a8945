/**
 * Masking works on byte strings: one character for each byte, as "latin1" decodes. Binary output survives that,
 * and a chunk may end anywhere. Mind that `\s` and `trim` take the byte A0, part of many letters, for a space.
 */
export function toByteString(text: string): string {
  return Buffer.byteLength(text) === text.length ? text : Buffer.from(text).toString("latin1");
}

/** Bytes to mask, from `start` up to but not including `end`. */
export type Span = [start: number, end: number];

/** Where the run of characters that ends at `end`, each matching `character`, starts. */
export function runStart(text: string, end: number, character: RegExp): number {
  let start = end;
  while (start > 0 && character.test(text.charAt(start - 1))) start--;
  return start;
}
