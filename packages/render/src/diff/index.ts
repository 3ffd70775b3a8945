import { oneLine } from "rbk/supervisor";
import { type Change, type Difference, printable } from "rbk/validator";
import { code, codeBlock, escapeMarkdown } from "../markdown/text.js";
import { clauseOf, groupsOf, HEADINGS, patchOf, verdictOf } from "./parts.js";

export type DifferenceStyle = Record<"bold" | "dim" | "red" | "green", (text: string) => string>;

const PLAIN: DifferenceStyle = { bold: String, dim: String, red: String, green: String };

/** For a terminal. It ends with a line that says whether anything widens. */
export function differenceText(difference: Difference, style: DifferenceStyle = PLAIN): string {
  const paint = (line: string) => (line[0] === "-" ? style.red : line[0] === "+" ? style.green : style.dim)(line);
  const linesOf = (change: Change) => [
    `  ${change.step === undefined ? "" : `${style.bold(oneLine(change.step))}: `}${oneLine(clauseOf(change))}`,
    ...patchOf(change).map((line) => `      ${paint(printable(line))}`),
  ];
  const groups = groupsOf(difference).flatMap(([direction, changes]) => [
    style.bold(direction === "wider" ? style.red(HEADINGS.wider) : HEADINGS[direction]),
    ...changes.flatMap(linesOf),
    "",
  ]);
  return `${[...groups, verdictOf(difference)].join("\n")}\n`;
}

/** GitHub makes a mention or a link of `@name` and `#12` even after a backslash, but not within code. */
const inert = (text: string) =>
  oneLine(text)
    .split(" ")
    .map((word) => (/[@#]|:.|\.[a-z]|^GH-\d/i.test(word) ? code(word) : escapeMarkdown(word)))
    .join(" ");

/** For a pull request. It starts with a line that says whether anything widens. */
export function differenceMarkdown(difference: Difference): string {
  const itemOf = (change: Change) => {
    const patch = patchOf(change);
    const block = patch.length > 0 ? `\n${codeBlock(patch.join("\n"), "diff").replace(/^/gm, "  ")}` : "";
    return `- ${change.step === undefined ? "The runbook" : code(change.step)}: ${inert(clauseOf(change))}${block}`;
  };
  const groups = groupsOf(difference).map(
    ([direction, changes]) => `#### ${HEADINGS[direction]}\n\n${changes.map(itemOf).join("\n")}`,
  );
  return `${[`**${verdictOf(difference)}**`, ...groups].join("\n\n")}\n`;
}
