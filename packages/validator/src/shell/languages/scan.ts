/** The text that a sticky pattern matches at `at`, or "". */
export function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.test(text) ? text.slice(at, pattern.lastIndex) : "";
}

export function lineEnd(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

/** The index of the first `closer` at or after `from`, or -1. With `escapes`, a backslash hides the next character. */
export function findCloser(text: string, from: number, closer: string, escapes = true): number {
  for (let at = from; at < text.length; at++) {
    if (text[at] === closer) return at;
    if (escapes && text[at] === "\\") at++;
  }
  return -1;
}

/**
 * The index of the delimiter that ends a POSIX regular expression, or -1. Implementations disagree on whether
 * a bracket expression hides the delimiter, and on whether a backslash escapes inside one.
 */
export function findRegexEnd(text: string, from: number, delimiter: string, brackets: BracketRule): number {
  for (let at = from; at < text.length && text[at] !== "\n"; at++) {
    if (text[at] === delimiter) return at;
    if (text[at] === "\\") at++;
    else if (text[at] === "[" && brackets !== "ignored") at = bracketEnd(text, at, brackets === "escaping");
  }
  return -1;
}

export type BracketRule = "literal" | "escaping" | "ignored";

function bracketEnd(text: string, open: number, escapes: boolean): number {
  let at = open + matchAt(/\[\^?\]?/y, text, open).length;
  for (; at < text.length && text[at] !== "]"; at++) {
    if (escapes && text[at] === "\\") at++;
    else if (text[at] === "[" && /[:.=]/.test(text[at + 1] ?? "")) {
      const close = text.indexOf(`${text[at + 1]}]`, at + 2);
      at = close < 0 ? text.length : close + 1;
    }
  }
  return at;
}
