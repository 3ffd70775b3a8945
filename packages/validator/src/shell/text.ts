// Text that is partly unknown before a run is an ordinary string, in which a private-use character stands for each
// unknown piece: a hole. Such text can be joined, searched, and parsed again as a nested script.
import type { Span } from "../span.js";
import type { ValueShape } from "./types.js";

/** Pads a masked placeholder to its written length, so that offsets stay true. */
export const FILLER = "\uE010";
/** Where one word ends and the next begins. */
export const BREAK = "\uE011";
/** Marks a word as quoted, so that it survives being empty. */
export const QUOTED = "\uE012";

const FIRST_HOLE = 0xe100;
export const MAX_HOLES = 0xf8ff - FIRST_HOLE;
export const HOLE = /[\uE100-\uF8FF]/;
export const EVERY_HOLE = /[\uE100-\uF8FF]/g;

export const holeCharacter = (index: number): string => String.fromCharCode(FIRST_HOLE + index);
export const holeIndex = (character: string): number => character.charCodeAt(0) - FIRST_HOLE;

/** A script is past a limit of the analysis. The message completes "the script ...". */
export class TooComplex extends Error {}

/** Each kind includes those before it. */
export const KINDS = ["integer", "number", "name", "word", "any"] as const;
export type Kind = (typeof KINDS)[number];
export const isWithin = (kind: Kind, limit: Kind): boolean => KINDS.indexOf(kind) <= KINDS.indexOf(limit);
export const widerOf = (a: Kind, b: Kind): Kind => (isWithin(a, b) ? b : a);

export function kindOfLiteral(text: string): Kind {
  if (/^-?\d*$/.test(text)) return "integer";
  if (/^[\w.-]*$/.test(text)) return "name";
  return /^[\w./:@+-]*$/.test(text) ? "word" : "any";
}

/** One placeholder, where it is written. */
export interface Source {
  ref: string;
  span: Span;
  shape: ValueShape;
  kind: Kind;
}

export interface Hole {
  kind: Kind;
  /** A runbook's value as it is, a variable of the caller, `$RBK_SCRATCH`, a process substitution, or anything else. */
  origin: "value" | "environment" | "scratch" | "pipe" | "computed";
  /** The placeholders whose text may be in it. */
  sources: readonly Source[];
  /** It may start with `-`. */
  dash?: boolean;
  /** It may be no word, or several. */
  many?: boolean;
  /** It was expanded outside quotes. */
  unquoted?: boolean;
  /** The shell splits it, so a word of any kind may begin inside it. */
  split?: boolean;
  /** One of its `values` holds BREAK or QUOTED. */
  marked?: boolean;
  /** Though of a closed kind, it may be empty. */
  empty?: boolean;
  /** It holds no white space. */
  token?: boolean;
  /** It is words of this kind with white space between them, none of which starts with `-`. */
  items?: Kind;
  /** Every text that it can be. These may hold holes themselves. */
  values?: readonly string[];
  min?: number;
  /** It is the content of this file. */
  file?: string;
  /** The name of the variable, what flows through the pipe, or words for a message. */
  detail?: string;
}

/** A word of a command after expansion, with the place that it came from. */
export interface Arg {
  text: string;
  span: Span;
}

export function joinTexts(args: readonly Arg[]): string {
  let text = args[0]?.text ?? "";
  for (let at = 1; at < args.length; at++) text += ` ${(args[at] as Arg).text}`;
  return text;
}

export function joinArgs(args: readonly Arg[]): Arg {
  return { text: joinTexts(args), span: { start: args[0]?.span.start ?? 0, end: args.at(-1)?.span.end ?? 0 } };
}
