import { structuredPatch } from "diff";

/** The search for the shortest difference can take quadratic time. */
const PATIENCE_MS = 200;

const linesOf = (text: string) =>
  text === ""
    ? []
    : text
        .replace(/^\ufeff/, "")
        .replaceAll("\r\n", "\n")
        .replace(/\n$/, "")
        .split("\n");

/** The lines that differ, after `-` or `+`, among those around them, after a space. `@` marks a gap. */
export function changedLines(before: string, after: string): string[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const [oldText = "", nowText = ""] = [old, now].map((lines) => lines.map((line) => `${line}\n`).join(""));
  if (oldText === nowText) return [];
  const whole = { oldStart: 1, lines: [...old.map((line) => `-${line}`), ...now.map((line) => `+${line}`)] };
  const patch = structuredPatch("", "", oldText, nowText, "", "", { context: 3, timeout: PATIENCE_MS });
  return (patch?.hunks ?? [whole]).flatMap((hunk) => [
    ...(hunk.oldStart > 1 ? [`@ line ${hunk.oldStart}`] : []),
    ...hunk.lines,
  ]);
}
