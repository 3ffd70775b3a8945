import { findCloser, findRegexEnd, matchAt } from "../scan.js";
import { wordSet } from "../word-lists.js";

export interface Token {
  kind: "word" | "string" | "literal" | "symbol";
  /** Without its quotes, for a string. */
  text: string;
}

const BLANK = /\s+|\/\/[^\n\r\u2028\u2029]*/y;
/** A function, since Unicode's classes take most of a millisecond to load. */
const wordPattern = () => /[\p{ID_Start}$_\uE001][\p{ID_Continue}$\uE000\uE001]*/uy;
const NUMERAL = /[\d\uE000][\w\uE000]*(?:\.[\d\uE000]+)?/y;
const SYMBOL = /<!--|-->|\.\.\.|\?\.(?!\d)|=>|[=!]==?|\+\+|--|[\s\S]/y;

/** Words after which an expression starts, so that `/` opens a regular expression and `[` an array. */
export const takesExpression = wordSet("return typeof in of case else do void await throw new delete instanceof yield");

export function code(token: Token | undefined): string {
  return token?.kind === "word" || token?.kind === "symbol" ? token.text : "";
}

export function endsExpression(token: Token | undefined): boolean {
  if (token?.kind === "symbol") return /^(?:[)\]}]|\+\+|--)$/.test(token.text);
  return token !== undefined && !(token.kind === "word" && takesExpression(token.text));
}

/** JavaScript's tokens. `sure` is false where it takes a full parser to tell code from quoted text. */
export function tokenize(text: string): { tokens: Token[]; sure: boolean } {
  const tokens: Token[] = [];
  /** For each open brace, whether it is the `${` of a template. */
  const braces: boolean[] = [];
  let sure = true;
  let at = 0;
  while (at < text.length) {
    const char = text.charAt(at);
    const blank = matchAt(BLANK, text, at);
    const previous = tokens.at(-1);
    if (blank) at += blank.length;
    else if (text.startsWith("/*", at)) {
      const end = text.indexOf("*/", at + 2);
      at = end < 0 ? text.length : end + 2;
    } else if (char === "`" || (char === "}" && braces.pop())) {
      // A template straight after an expression calls it.
      if (char === "`" && endsExpression(previous)) sure = false;
      const end = templateEnd(text, at + 1);
      if (end < 0) return { tokens, sure: false };
      tokens.push({ kind: "string", text: text.slice(at + 1, end) });
      if (text[end] === "$") {
        braces.push(true);
        tokens.push({ kind: "symbol", text: "+" });
      }
      at = end + (text[end] === "$" ? 2 : 1);
    } else if (char === '"' || char === "'" || (char === "/" && !endsExpression(previous))) {
      const end = char === "/" ? findRegexEnd(text, at + 1, char, "escaping") : findCloser(text, at + 1, char);
      if (end < 0) return { tokens, sure: false };
      const content = text.slice(at + 1, end);
      // JavaScript and POSIX close these bracket expressions in different places.
      if (char === "/" && (/\[\^?\]|\[[:.=]/.test(content) || code(tokens.at(-2)) === ".")) sure = false;
      tokens.push({ kind: char === "/" ? "literal" : "string", text: content });
      at = end + 1;
    } else {
      const word = matchAt(wordPattern(), text, at);
      const numeral = word ? "" : matchAt(NUMERAL, text, at);
      const piece = word || numeral || matchAt(SYMBOL, text, at);
      if (piece === "{") braces.push(false);
      if (piece === "\\" || piece === "#" || piece === "<!--" || piece === "-->") sure = false;
      // After `)` or `}` this may open a regular expression, which matters only if a quote would be inside it.
      if (piece === "/" && previous?.kind === "symbol" && /["'`]/.test(matchAt(/[^/\n]*\//y, text, at + 1)))
        sure = false;
      tokens.push({ kind: word ? "word" : numeral ? "literal" : "symbol", text: piece === "?." ? "." : piece });
      at += piece.length;
    }
  }
  return { tokens, sure };
}

function templateEnd(text: string, from: number): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === "`" || text.startsWith("${", at)) return at;
    if (text[at] === "\\") at++;
  }
  return -1;
}
