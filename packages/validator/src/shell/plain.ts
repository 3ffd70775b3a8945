// Most scripts are one command or one pipeline, in words that no shell would expand. Those need no syntax tree, which
// costs more than the rest of their analysis. Anything else is left to the parser.
import { withoutFillers } from "./mask.js";
import type { Arg } from "./text.js";

/** The words of each stage of a pipeline, without their quotes. */
export type Stages = Arg[][];

export const KEYWORD = /^(if|then|else|elif|fi|for|in|do|done|case|esac|while|until|time|function|select|coproc)$/;
/** Bash reads the words after these in a way of their own. */
const TAKES_ASSIGNMENTS = /^(declare|typeset|local|export|readonly|alias|eval|let)$/;

const PROGRAM = /[\w./-]+/y;
const BARE = /[\w./:=,@%+\uE010-\uF8FF-]+/y;
const IN_QUOTES = /'[^']+'|"[^"$`\\]+"/y;
const GAP = /[ \t]+(?:\\\n[ \t]*)*/y;
const BLANK_LINES = /[ \t\n]*/y;

/** Where a sticky pattern's match at `at` ends, or `at` if there is none. */
function skip(pattern: RegExp, source: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(source) ? pattern.lastIndex : at;
}

/** The word that starts here, which may be made of bare and quoted pieces. It is empty if none does. */
function readWord(source: string, start: number): Arg {
  let end = skip(BARE, source, start);
  let text = source.slice(start, end);
  while (end < source.length && (source[end] === "'" || source[end] === '"')) {
    const closed = skip(IN_QUOTES, source, end);
    if (closed === end) break;
    const next = skip(BARE, source, closed);
    text += source.slice(end + 1, closed - 1) + source.slice(closed, next);
    end = next;
  }
  const span = { start, end };
  return { text: withoutFillers(text), span };
}

/** Adds the words that follow `from`, and says where they and the space after them end. */
function addWords(source: string, from: number, words: Arg[]): number {
  for (let end = from; ; ) {
    const start = skip(GAP, source, end);
    const word = start > end ? readWord(source, start) : undefined;
    if (!word?.text) return start;
    words.push(word);
    end = word.span.end;
  }
}

/** Undefined unless the whole of this masked script is plain. */
export function readPlain(source: string): Stages | undefined {
  const stages: Stages = [];
  let at = skip(BLANK_LINES, source, 0);
  for (;;) {
    const span = { start: at, end: skip(PROGRAM, source, at) };
    const program = source.slice(at, span.end);
    if (program === "" || KEYWORD.test(program) || TAKES_ASSIGNMENTS.test(program)) return undefined;
    const words = [{ text: program, span }];
    stages.push(words);
    at = addWords(source, span.end, words);
    if (!source.startsWith("|", at)) return skip(BLANK_LINES, source, at) === source.length ? stages : undefined;
    at = skip(BLANK_LINES, source, at + 1);
  }
}
