import { matchAt } from "rbk/validator";
import type { Span } from "./bytes.js";

/** A value ends at a space, or at the quote that closes the text around it. */
export const WORD = /(?:[^\0- "'\\]|\\(?!["'](?:[\0- ,;)}\]]|$))|["'](?![\0- ,;)}\]]|$))+/y;
export const QUERY_VALUE = /[^\0- &"'<>]+/y;
export const REST_OF_LINE = /[\s\S]*[^ \t]/y;

const INSIDE_QUOTES: Record<string, RegExp> = {
  '"': /(?:[^"\\]|\\[\s\S]?)*/y,
  "'": /(?:[^']|'\\''|'')*/y,
  // JSON inside a JSON string.
  '\\"': /(?:[^"\\]|\\\\\\["\\]|\\(?!"))*/y,
};
const OPENING_QUOTE = /\\?"|'/y;

/** Says where a secret comes from, or that there is none. Masking a command would hide what is being approved. */
const STAND_IN = new RegExp(
  String.raw`(?:(?:bearer|basic|token) )?(?:\$\(|\$\{|\{\{|<(?:none|nil|set to|unset|empty)\b|` +
    String.raw`(?:true|false|yes|no|on|off|null|nil|none|undefined|\*{1,64}|\[\]|\{\})[,;)}\]]{0,4}(?:[\0- "']|\\"|$))`,
  "iy",
);
const VARIABLE = /(?:(?:Bearer|Basic|[Tt]oken) )?\$[A-Z_][A-Z\d_]{0,99}(?:[\0- "';&]|\\"|$)/y;

/** The value that starts at `at`: what is inside its quotes, or else what `unquoted` takes. */
export function valueAt(line: string, at: number, unquoted: RegExp = WORD): Span | undefined {
  const quote = matchAt(OPENING_QUOTE, line, at)?.[0] ?? "";
  return extentAt(line, at + quote.length, INSIDE_QUOTES[quote] ?? unquoted);
}

/** What is left of a value whose opening `quote` came earlier. */
export function restOfQuoted(line: string, at: number, quote: string): Span | undefined {
  return extentAt(line, at, INSIDE_QUOTES[quote] ?? REST_OF_LINE);
}

function extentAt(line: string, start: number, extent: RegExp): Span | undefined {
  if (matchAt(STAND_IN, line, start) || matchAt(VARIABLE, line, start)) return undefined;
  const length = matchAt(extent, line, start)?.[0].length ?? 0;
  return length > 0 ? [start, start + length] : undefined;
}
