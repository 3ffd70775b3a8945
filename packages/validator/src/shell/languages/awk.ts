import { rateForeignCode } from "./foreign-code.js";
import {
  acrossDialects,
  isStandardStream,
  NAME,
  type Reading,
  readsVariable,
  type TextRating,
  unknown,
  writesFile,
} from "./rating.js";
import { type BracketRule, findCloser, findRegexEnd, lineEnd, matchAt } from "./scan.js";
import { wordSet } from "./word-lists.js";

interface Token {
  kind: "word" | "string" | "regex" | "symbol";
  text: string;
}

interface Dialect {
  brackets: BracketRule;
  /** Whether `/` starts a regular expression after `++`, `--`, `length`, `getline` or a value. */
  eagerRegex: boolean;
}

const WORD = /[A-Za-z_\uE001][\w\uE000\uE001]*|[\d\uE000][\d.\uE000]*(?:[eE][-+]?\d+)?/y;
const SYMBOL = /\|\||&&|\+\+|--|>>|>=|\|&|[\s\S]/y;
const BLANK = /[ \t\r]+|\\\r?\n/y;
const takesExpression = wordSet("print printf return case do else exit in");
const takesCondition = wordSet("if while for");
const mayTakeExpression = wordSet("++ -- length getline");
const continuesLine = wordSet(", && || ? :");

const DIALECTS = (["escaping", "literal", "ignored"] as const).flatMap((brackets) => [
  { brackets, eagerRegex: false },
  { brackets, eagerRegex: true },
]);

export function readAwk(text: string): Iterable<TextRating> {
  const readings: Reading[] = [];
  for (const dialect of DIALECTS) {
    const { tokens, isDisputed } = tokenize(text, dialect);
    readings.push(read(tokens));
    if (!isDisputed && readings.length === 1) break;
  }
  return acrossDialects(readings);
}

function read(tokens: Token[] | undefined): Reading {
  // awk runs nothing of a program that it cannot parse.
  return tokens ? { findings: [...rate(tokens)] } : { findings: [], fault: "the awk program has an unclosed quote" };
}

/** `isDisputed`: it met something that dialects read in different ways. */
function tokenize(text: string, dialect: Dialect): { tokens: Token[] | undefined; isDisputed: boolean } {
  const tokens: Token[] = [];
  const conditions: boolean[] = [];
  let regexMayStart: boolean | "disputed" = true;
  let isDisputed = false;
  for (let at = 0; at < text.length; ) {
    const char = text.charAt(at);
    const blank = char <= " " || char === "\\" ? matchAt(BLANK, text, at) : "";
    if (char === "/" && regexMayStart === "disputed") {
      isDisputed = true;
      regexMayStart = dialect.eagerRegex;
    }
    if (blank || char === "#") {
      at = blank ? at + blank.length : lineEnd(text, at);
    } else if (char === '"' || (char === "/" && regexMayStart)) {
      const end = char === '"' ? findCloser(text, at + 1, char) : findRegexEnd(text, at + 1, char, dialect.brackets);
      if (end < 0) return { tokens: undefined, isDisputed: true };
      isDisputed ||= char === "/" && text.slice(at, end).includes("[");
      tokens.push({ kind: char === '"' ? "string" : "regex", text: text.slice(at + 1, end) });
      at = end + 1;
      regexMayStart = false;
    } else {
      const word = matchAt(WORD, text, at);
      const piece = word || matchAt(SYMBOL, text, at);
      const previous = piece === "\n" || piece === "(" ? code(tokens.at(-1)) : "";
      at += piece.length;
      if (piece === "\n" && continuesLine(previous)) continue;
      tokens.push({ kind: word ? "word" : "symbol", text: piece });
      if (piece === "(") conditions.push(takesCondition(previous));
      if (piece === ")") regexMayStart = conditions.pop() === true;
      else if (mayTakeExpression(piece) || piece.includes(NAME)) regexMayStart = "disputed";
      else regexMayStart = word ? takesExpression(word) : piece !== "]";
    }
  }
  return { tokens, isDisputed };
}

/** A token's text, unless it is quoted. */
function code(token: Token | undefined): string {
  return token?.kind === "word" || token?.kind === "symbol" ? token.text : "";
}

function endsStatement(token: Token | undefined): boolean {
  const text = code(token);
  return token === undefined || text === ";" || text === "\n" || text === "{" || text === "}";
}

function* rate(tokens: Token[]): Iterable<TextRating> {
  let depth = 0;
  let braces = 0;
  /** The depth of parentheses at which `>` redirects instead of comparing. */
  let printDepth: number | undefined;
  let runsCommand: string | undefined;
  let strings: string[] = [];
  for (let at = 0; at <= tokens.length; at++) {
    const token = tokens[at];
    const text = code(token);
    const next = tokens[at + 1];
    if (endsStatement(token)) {
      if (runsCommand) yield rateForeignCode(runsCommand, strings.join(" "));
      if (text === "{") braces++;
      if (text === "}") braces--;
      printDepth = runsCommand = undefined;
      strings = [];
    } else if (token?.kind === "string") {
      strings.push(token.text);
      if (/^\/inet[46]?\//.test(token.text)) yield unknown("the awk program opens a network connection");
    } else if (text === "(" || text === "[") depth++;
    else if (text === ")" || text === "]") depth--;
    else if (text === "print" || text === "printf") printDepth = depth;
    else if (text === "system" || text === "|" || text === "|&") runsCommand = text;
    else if (text === "@") yield unknown("`@` loads or calls awk code that rbk does not read");
    else if (text === "ENVIRON") {
      const name = tokens[at + 2];
      const isLiteral = code(next) === "[" && name?.kind === "string" && code(tokens[at + 3]) === "]";
      yield readsVariable(text, isLiteral ? name.text : undefined);
    } else if (text === ">>" || (text === ">" && depth === printDepth)) {
      const isStream = next?.kind === "string" && isStandardStream(next.text) && endsStatement(tokens[at + 2]);
      if (!isStream) yield writesFile(`print ${text}`);
    } else if (text.includes(NAME)) {
      if (code(next) === "(") yield unknown("a value stands where awk expects the name of a function");
      // Where a statement can start, the value may be `print`.
      const previous = tokens[at - 1];
      if (braces > 0 && (endsStatement(previous) || /^(?:\)|else|do|:)$/.test(code(previous)))) printDepth ??= depth;
    }
  }
}
