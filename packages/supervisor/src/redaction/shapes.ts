import { matchAt } from "rbk/validator";
import type { Span } from "./bytes.js";
import { DOCUMENT_HINT, type DocumentState, findInDocument, needsNextLine, unfinishedDocument } from "./documents.js";
import { findKeyValues, KEY_HINT } from "./key-values.js";
import { findPhrases, PHRASE_HINTS } from "./phrases.js";
import { findPrivateKeys, type KeyState } from "./private-keys.js";
import { findTokens, TOKEN_HINT, unfinishedToken } from "./tokens.js";
import type { UserPattern } from "./user-patterns.js";

/** A longer line is read in windows of this size, at fixed places, so that chunking cannot change the result. */
const WINDOW = 20 * 1024;
const OVERLAP = 4 * 1024;

/** Lines without any of these are skipped. Several small expressions are faster than one large one. */
const HINTS = [KEY_HINT, ...PHRASE_HINTS, TOKEN_HINT, DOCUMENT_HINT].map((hint) => new RegExp(hint, `${hint.flags}g`));
const LINE_END = /[\r\n]/g;
const WRAPPED_BASE64 = /^([ \t]*)[A-Za-z\d+/]+=*$/;
const FULL_BASE64_LINE = /^[A-Za-z\d+/]{60,76}$/;

/** How an unfinished line might go on. What would then be masked cannot be released yet. */
const CONTINUATIONS = ["Aa1".repeat(24), "Aa1@", "'a"];

interface State {
  key: KeyState;
  document: DocumentState;
  /** The line before ended in a masked, full line of base64. */
  wrapped: boolean;
  /** Takes the rest of a value that the last window cut off. */
  runOn?: RegExp;
}

/** Finds credentials by their shape, line by line. A carriage return ends a line too, as in a progress bar. */
export class ShapeScanner {
  readonly #patterns: UserPattern[];
  #state: State = { key: "outside", document: {}, wrapped: false };

  constructor(patterns: UserPattern[]) {
    this.#patterns = patterns;
  }

  static mayFind(text: string): boolean {
    return HINTS.some((hint) => matchAt(hint, text, 0));
  }

  /** Reads the complete lines and windows after `from`, or all if the text is `whole`. Returns where to go on. */
  scan(text: string, from: number, whole: boolean, spans: Span[]): number {
    const hinted = HINTS.map(() => -1);
    let at = from;
    while (at < text.length) {
      if (this.#maySkip()) at = skipToHintedLine(text, at, hinted);
      const lineEnd = matchAt(LINE_END, text, at)?.index;
      const end = lineEnd ?? text.length;
      for (; end - at > WINDOW; at += WINDOW - OVERLAP) this.#state = this.#read(text, at, at + WINDOW, true, spans);
      if (lineEnd === undefined && !whole) return at;
      if (end > at) this.#state = this.#read(text, at, end, false, spans);
      at = end + 1;
    }
    return text.length;
  }

  /** Reads the unfinished line at `from` without moving on. Returns how much of the text is settled. */
  peek(text: string, from: number, spans: Span[]): number {
    if (this.#state.key !== "outside") return from;
    const line = text.slice(from);
    let settled = Math.min(
      unfinishedToken(line),
      unfinishedDocument(line, this.#state.document),
      ...this.#patterns.map((pattern) => pattern.unfinished(line)),
    );
    for (const continuation of CONTINUATIONS) {
      const possible: Span[] = [];
      readLine(line + continuation, this.#state, possible);
      for (const [start, end] of possible) if (end > line.length) settled = Math.min(settled, start);
    }
    const found: Span[] = [];
    this.#read(text, from, text.length, false, found);
    for (const span of found) if (span[0] < from + settled) spans.push(span);
    return from + settled;
  }

  #maySkip(): boolean {
    const { key, document, wrapped, runOn } = this.#state;
    return this.#patterns.length === 0 && key === "outside" && !wrapped && !runOn && !needsNextLine(document);
  }

  #read(text: string, from: number, to: number, cutOff: boolean, spans: Span[]): State {
    const line = text.slice(from, to);
    if (this.#maySkip() && !ShapeScanner.mayFind(line)) return this.#state;
    const found: Span[] = [];
    const state = readLine(line, this.#state, found);
    for (const pattern of this.#patterns) pattern.find(line, found);
    for (const [start, end] of found) {
      spans.push([from + start, from + end]);
      if (cutOff && end === line.length) state.runOn ??= runOnOf(line, start);
    }
    return state;
  }
}

function readLine(line: string, before: State, spans: Span[]): State {
  const runOn = before.runOn && matchAt(before.runOn, line, OVERLAP)?.[0].length;
  if (runOn) spans.push([OVERLAP, OVERLAP + runOn]);
  const indent = before.wrapped ? WRAPPED_BASE64.exec(line)?.[1]?.length : undefined;
  if (indent !== undefined) spans.push([indent, line.length]);
  if (TOKEN_HINT.test(line)) findTokens(line, spans);
  const last = spans.at(-1);
  const wrapped = last?.[1] === line.length && FULL_BASE64_LINE.test(line.slice(last[0]));

  const keyed = KEY_HINT.test(line);
  if (keyed) findKeyValues(line, spans);
  if (keyed || PHRASE_HINTS.some((hint) => hint.test(line))) findPhrases(line, spans);
  return {
    key: findPrivateKeys(line, before.key, spans),
    document: findInDocument(line, before.document, spans),
    wrapped,
    runOn: runOn === line.length - OVERLAP && line.length === WINDOW ? before.runOn : undefined,
  };
}

/** What ends the value at `start`: its quote, the line if it has spaces, or else the word. */
function runOnOf(line: string, start: number): RegExp {
  const quote = line.charAt(start - 1);
  if (quote === '"') return /(?:[^"]|(?<=\\)")*/y;
  if (quote === "'") return /[^']*/y;
  return /[ \t]/.test(line.slice(start - 1)) ? /[\s\S]*/y : /[^\0- "]*/y;
}

/** `hinted` remembers where each hint is next, so that no text is searched twice. */
function skipToHintedLine(text: string, from: number, hinted: number[]): number {
  for (const [index, hint] of HINTS.entries()) {
    if ((hinted[index] as number) < from) hinted[index] = matchAt(hint, text, from)?.index ?? text.length;
  }
  const skipped = text.slice(from, Math.min(...hinted));
  const afterNewline = skipped.lastIndexOf("\n") + 1;
  return from + (skipped.includes("\r", afterNewline) ? skipped.lastIndexOf("\r") + 1 : afterNewline);
}
