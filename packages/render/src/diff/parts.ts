import { type Change, count, type Difference, type Direction } from "rbk/validator";

const CONTEXT_LINES = 1;

export const HEADINGS: Record<Direction, string> = {
  wider: "Can do more, or is guarded less",
  narrower: "Can do less, or is guarded more",
  neutral: "Other changes",
};

export function groupsOf({ changes }: Difference): [Direction, Change[]][] {
  return (Object.keys(HEADINGS) as Direction[])
    .map((direction): [Direction, Change[]] => [direction, changes.filter((change) => change.direction === direction)])
    .filter(([, group]) => group.length > 0);
}

export function verdictOf({ widens, changes }: Difference): string {
  if (changes.length === 0) return "Nothing changed in meaning.";
  if (!widens) return `${count(changes.length, "change")}; nothing widens.`;
  const wider = changes.filter(({ direction }) => direction === "wider").length;
  return `${count(changes.length, "change")}; ${wider} ${wider === 1 ? "widens" : "widen"}.`;
}

const isBrief = ({ area, before, after }: Change) =>
  area !== "commands" && [before, after].every((text) => text !== undefined && /^[\w ,.-]{1,30}$/.test(text));

/** What changed, with its values if they are short. */
export const clauseOf = (change: Change): string =>
  isBrief(change) && change.area !== "prose" ? `${change.text} (${change.before} -> ${change.after})` : change.text;

/** The lines that differ, marked as in a patch. None of them is left out, since a person approves what they read. */
export function patchOf(change: Change): string[] {
  const { area, before, after } = change;
  if (area === "prose" || isBrief(change)) return [];
  const [old, lines] = [before, after].map((text) => text?.trimEnd().split("\n") ?? []) as [string[], string[]];
  const most = Math.min(old.length, lines.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === lines[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  const mark = (sign: string, part: string[]) => part.map((line) => `${sign} ${line}`);
  return [
    ...mark(" ", lines.slice(Math.max(0, head - CONTEXT_LINES), head)),
    ...mark("-", old.slice(head, old.length - tail)),
    ...mark("+", lines.slice(head, lines.length - tail)),
    ...mark(" ", lines.slice(lines.length - tail, lines.length - tail + CONTEXT_LINES)),
  ];
}
