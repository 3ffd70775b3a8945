import { oneLine } from "rbk/supervisor";
import { fenceFor, printable } from "rbk/validator";

/** Users' text on one line, with nothing left in it that Markdown would take for markup or make a link of. */
export const escapeMarkdown = (text: string): string =>
  oneLine(text).replace(/[\\`*_[\]<>&|~#!$@]|:(?=\/\/)|(?<=www)\./g, "\\$&");

/** The same, where it starts a line and could start a list or a rule. */
export const paragraph = (text: string): string => escapeBlockMark(escapeMarkdown(text));

/** Keeps the start of a line from opening a list or underlining a heading. */
export const escapeBlockMark = (line: string): string => line.replace(/^[-+=]|(?<=^\d+)[.)]/, "\\$&");

export function code(text: string): string {
  const line = oneLine(text);
  const [fence, space] = [fenceFor(line, 1), /^`|`$|^$/.test(line) ? " " : ""];
  return `${fence}${space}${line}${space}${fence}`;
}

export function codeBlock(text: string, language: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${printable(text)}\n${fence}`;
}

/** The cells are Markdown already. A bar ends a cell even within code, so it is escaped there too. */
export function table(header: string[], rows: string[][]): string {
  const cell = (text: string) => text.replace(/\\?\|/g, "\\|");
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}
