import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Span } from "../span.js";

/** Within these, spaces and `#` may be data. */
const VERBATIM = /^(Word|Assignment|Arithmetic|Test)/;
const HERE_DOCUMENT = /(?<!<)<<(?!<)/;

/** Whether two bash scripts differ in no more than comments and white space between words. */
export function isSameScript(a: string, b: string): boolean {
  if (a === b) return true;
  const [first, second] = [withoutLayout(a), withoutLayout(b)];
  return first !== undefined && second !== undefined ? first === second : trimEnd(a) === trimEnd(b);
}

const trimEnd = (script: string) => (script.trimEnd().endsWith("\\") ? script : script.replace(/(?<!\n)\n+$/, ""));

function withoutLayout(script: string): string | undefined {
  const root = HERE_DOCUMENT.test(script) ? undefined : parse(script);
  if (!root || root.errors?.length) return undefined;
  const spans: Span[] = [];
  const pending: SyntaxNode[] = [root];
  for (const node of pending) {
    if (VERBATIM.test(node.type)) spans.push({ start: node.pos, end: node.end });
    else forEachChild(node, (child) => void pending.push(child));
  }
  spans.sort((a, b) => a.start - b.start).push({ start: script.length, end: script.length });

  const pieces: string[] = [];
  let at = 0;
  for (const { start, end } of spans) {
    const gap = script
      .slice(at, start)
      .replace(at === 0 ? /(?<=^|[ \t\n])#[^\n]*|\\\n/g : /(?<=[ \t\n])#[^\n]*|\\\n/g, "")
      .replace(/[ \t\n]+/g, (space) => (space.includes("\n") ? "\n" : " "))
      .replace(/(?<=\||&&)\n/g, " ");
    if (start < at || /["'`$\\#]/.test(gap)) return undefined;
    pieces.push(gap, script.slice(start, end));
    at = end;
  }
  pieces.pop();
  pieces.push((pieces.pop() as string).replace(/[ \n]$/, ""));
  pieces[0] = (pieces[0] as string).replace(/^[ \n]/, "");
  return JSON.stringify(pieces);
}
