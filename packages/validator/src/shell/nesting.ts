import { type ParsedScript, parse } from "unbash";
import { TooComplex } from "./text.js";

export const MAX_DEPTH = 100;
/** Far past the limit, since the count takes no notice of quotes. */
const MOST_OPEN = 10 * MAX_DEPTH;
const BRACKET = /\\.|[$<>]\(|\$[{[]|[(){}[\]]/g;
const CLOSERS: Record<string, string> = { "(": ")", "{": "}", "[": "]" };

export const tooDeep = (): TooComplex => new TooComplex(`is nested more than ${MAX_DEPTH} deep`);

/** The parser reads an expansion again for each one around it, so it would take long to reach the limit in a long text. */
export function parseUnlessDeep(source: string): ParsedScript {
  if (source.length > 2 * MOST_OPEN && opensTooMany(source)) throw tooDeep();
  return parse(source);
}

function opensTooMany(source: string): boolean {
  const open: { closer: string; brackets: number }[] = [];
  for (const [mark] of source.matchAll(BRACKET)) {
    if (mark[0] === "\\") continue;
    const closer = CLOSERS[mark.slice(-1)];
    const innermost = open.at(-1);
    if (closer && mark.length > 1) {
      if (open.push({ closer, brackets: 1 }) > MOST_OPEN) return true;
    } else if (innermost && closer === innermost.closer) innermost.brackets++;
    else if (mark === innermost?.closer && --innermost.brackets === 0) open.pop();
  }
  return false;
}
