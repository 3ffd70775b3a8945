// From what a terminal was sent to what a person read there.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: it is about them

/** Titles and other strings, then sequences such as colours, then the short ones. */
const ESCAPES = /\x1b[\]P^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
const CONTROLS = /[\x00-\x07\x0b\x0c\x0e-\x1f\x7f]/g;
const TO_LINE_START = /\x1b\[[01]?G/g;
const WHOLE_SCREEN = /\x1b\[\?(?:1049|1047|47)h/;

export const withoutEscapes = (text: string): string => text.replace(ESCAPES, "");

/** An editor or a pager has drawn on the terminal's other screen. */
export const takesWholeScreen = (text: string): boolean => WHOLE_SCREEN.test(text);

/** Of a line that was drawn again and again, as a progress bar is, the last drawing counts. */
export function screenText(sent: string): string {
  return withoutEscapes(sent.replace(TO_LINE_START, "\r"))
    .replace(CONTROLS, "")
    .split("\n")
    .map((line) => erased(line.split("\r").findLast(Boolean) ?? ""))
    .join("\n");
}

/** Carries out each backspace. */
export function erased(line: string): string {
  if (!line.includes("\b")) return line;
  const kept: string[] = [];
  for (const character of line) {
    if (character === "\b") kept.pop();
    else kept.push(character);
  }
  return kept.join("");
}
