// The ways to write a text in YAML so that every reader takes it for that text.
import { printable } from "../wording.js";

/** Words that YAML 1.1 or 1.2 takes for something other than text. */
const TYPED = /^(null|true|false|yes|no|on|off|y|n|\.inf|\.nan)$|^\.?\d(?!\d*(ms|s|m|h|d)$)[\da-fotxz_.:+ \t-]*$/i;
const PLAIN_IN_BLOCK = /^[\p{L}\d$/._(](?!.*(: |:$| #| $))[^\t\n]*$/u;
/** What YAML forbids or a reader cannot see, besides what `printable` knows. */
const UNSEEN = /[\p{Cs}\ufffe\uffff]/u;

/** The lines of these are never broken. */
export const CODE_KEYS = new Set<unknown>(["run", "match", "matches", "pattern", "like", "default", "cwd", "runbook"]);

export const isVisible = (text: string) => printable(text) === text && !UNSEEN.test(text);
export const isPlain = (text: string) =>
  PLAIN_IN_BLOCK.test(text) && !TYPED.test(text) && !text.startsWith("...") && text.trim() === text && isVisible(text);
export const suitsFlow = (plain: string) => !/[,[\]{}]/.test(plain);

/** A block cannot show blank lines or a tab at its edges. */
export const suitsBlock = (text: string) =>
  isVisible(text) && text.trim() !== "" && !/^ *[\n\t]/.test(text) && !/\n./s.test(text.slice(text.trimEnd().length));

export const doubleQuoted = (text: string) =>
  JSON.stringify(text).replace(/[^ -~]/gu, (character) =>
    isVisible(character)
      ? character
      : character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );

export const singleQuoted = (text: string) =>
  isVisible(text) && !/[\t\n]/.test(text) ? `'${text.replaceAll("'", "''")}'` : doubleQuoted(text);

export const quoted = (text: string) => (/["\\]/.test(text) && !text.includes("'") ? singleQuoted : doubleQuoted)(text);

/** Broken only at single spaces, which are what a reader puts back. */
export function folded(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/(?<=\S) (?=\S)/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** The lines of a folded block in which no paragraph is indented. What is left of the old ones stays as it is. */
export function refolded(text: string, old: string[], width: number): string[] {
  const paragraphs = old
    .join("\n")
    .trim()
    .split(/\n\n+/)
    .map((paragraph) => paragraph.split("\n"));
  const known = new Map(paragraphs.map((lines) => [lines.join(" "), lines]));
  let count = 0;
  return text.split("\n").flatMap((paragraph, index) => {
    if (paragraph === "") return "";
    const like = paragraphs[count++] ?? [];
    return [...(index > 0 ? [""] : []), ...(known.get(paragraph) ?? refoldedParagraph(paragraph, like, width))];
  });
}

function refoldedParagraph(text: string, old: string[], width: number): string[] {
  const lines = old.filter((line) => line !== "" && line.trim() === line);
  let [rest, head, tail] = [text, 0, lines.length];
  for (; head < tail; head++) {
    const line = `${lines[head]} `;
    if (!rest.startsWith(line) || !/\S/.test(rest.charAt(line.length))) break;
    rest = rest.slice(line.length);
  }
  for (; head < tail; tail--) {
    const line = ` ${lines[tail - 1]}`;
    if (!rest.endsWith(line) || !/\S/.test(rest.charAt(rest.length - line.length - 1))) break;
    rest = rest.slice(0, -line.length);
  }
  const widest = lines.reduce((most, line) => Math.max(most, line.length), lines.length > 1 ? 40 : width);
  return [...lines.slice(0, head), ...folded(rest, widest), ...lines.slice(tail)];
}
