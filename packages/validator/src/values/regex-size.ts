const QUOTED = /\\Q[\s\S]*?(?:\\E|$)/;
const ESCAPE = /\\[pPx]\{[^{}]*\}|\\[pP][\s\S]|\\x\w\w|\\[\s\S]/;
const CLASS = /\[\^?\]?(?:\[:\^?\w+:\]|\\[\s\S]|[^\]\\])*\]/;
const FLAGS = /\(\?[a-zA-Z-]*\)/;
const OPENING = /\((?:\?P?<\w+>|\?[a-zA-Z-]*:)?/;
const REPEAT = /\{(\d+)(?:,(\d*))?\}/;
const TOKEN = new RegExp(
  [QUOTED, ESCAPE, CLASS, FLAGS, OPENING, REPEAT, /[\s\S]/].map(({ source }) => source).join("|"),
  "gu",
);

/**
 * The size of an RE2 expression with each counted repeat written out, which is what compiling it costs (6.9). A class,
 * an escape and a pair of parentheses each count as one. The text need not be valid.
 */
export function expandedSize(source: string): number {
  const outer: number[] = [];
  let size = 0;
  /** The size of what a repeat here would apply to. */
  let last = 0;
  for (const [token, least, most] of source.matchAll(TOKEN)) {
    if (least !== undefined) {
      const copies = Math.max(1, Number(most || least));
      size += last * (copies - 1);
      last *= copies;
    } else if (token.startsWith("\\Q")) {
      const { length } = token.slice(2).replace(/\\E$/, "");
      size += length;
      if (length > 0) last = 1;
    } else if (token.startsWith("(")) {
      // Flags alone open no group, and a repeat after them applies to what is before.
      if (token.endsWith(")")) continue;
      outer.push(size);
      size = last = 0;
    } else if (token === ")") {
      last = size + 1;
      size = (outer.pop() ?? 0) + last;
    } else {
      last = "*+?".includes(token) ? last + 1 : 1;
      size++;
    }
  }
  return outer.reduce((sum, part) => sum + part, size);
}
