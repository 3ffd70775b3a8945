import { distance } from "fastest-levenshtein";

const LONGEST_NAME = 100;
/** Keeps a file with many names and many slips from taking quadratic time. */
const MOST_CANDIDATES = 1000;

/** The candidate that `name` is probably a slip for. */
export function closest(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const typed = simplify(name);
  let best: string | undefined;
  let bestDistance = Math.max(1, Math.floor(typed.length / 3)) + 1;
  let seen = 0;
  for (const candidate of candidates) {
    if (++seen > MOST_CANDIDATES) break;
    if (candidate.length > LONGEST_NAME) continue;
    const other = simplify(candidate);
    if (candidate === name || Math.abs(other.length - typed.length) >= bestDistance) continue;
    const edits = distance(typed, other);
    // Two letters swapped are one slip, though they take two edits.
    const slips = edits === 2 && sortLetters(typed) === sortLetters(other) ? 1 : edits;
    if (slips < bestDistance && slips < typed.length) [best, bestDistance] = [candidate, slips];
  }
  return best;
}

const simplify = (name: string) => name.normalize("NFKC").toLowerCase().replace(/[-_ ]/g, "");
const sortLetters = (name: string) => [...name].sort().join("");

export function didYouMean(suggestion: string | undefined): string {
  return suggestion === undefined ? "" : `; did you mean "${suggestion}"?`;
}

/** A user's text in a message: quoted, on one line, and cut if long. */
export function quote(value: unknown): string {
  const text = JSON.stringify(typeof value === "string" ? value.slice(0, 200) : value) ?? "nothing";
  return text.length > 120 ? `${text.slice(0, 117)}...` : text;
}

/** "a, b or c", cut if long. */
export function series(items: readonly string[], conjunction: "and" | "or"): string {
  if (items.length > 24) return `${items.slice(0, 20).join(", ")} ${conjunction} ${items.length - 20} more`;
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

export function count(amount: number, noun: string): string {
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${amount === 1 ? "" : "s"}`;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to disarm
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g;

/** Text that cannot move a terminal's cursor or reorder what a person reads. Tabs and line feeds stay. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16).padStart(4, "0")}`;
  });
}

/** More backticks than the text has in a row. */
export const fenceFor = (text: string, least: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), least));

/** A block of code, in Markdown. */
export function fenced(text: string, tag = ""): string {
  const fence = fenceFor(text, 3);
  return `${fence}${tag}\n${text}\n${fence}`;
}
