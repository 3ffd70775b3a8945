// Finds the secrets among the keys that are pressed: what a program was given and the screen did not show.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: it is about keys
import { erased, screenText, withoutEscapes } from "./screen.js";

/** A shorter line is masked only if it was surely a secret, since "yes" is no secret wherever it appears. */
export const SHORTEST_GUESS = 6;
const LONGEST_LINE = 65_536;
const MOST_SHOWN = 16 * 1024 * 1024;
const ASKS_FOR_SECRET = /\b(pass(word|phrase|code)?|secret|token|api[ _-]?key|pin|otp)\b[^\n]{0,120}[:?›»]\s*$/i;
const ASKS_YES_OR_NO = /\by(es)?\/no?\b/i;
/** What a line editor does with these cannot be told from the keys. */
const EDITING = /[\x00-\x07\x09-\x1f]/;

/** A line that was typed while a command ran. */
interface Answer {
  line: string;
  /** What was printed from its first key until the line after it. */
  echo: string;
}

export class Keyboard {
  readonly secrets = new Set<string>();
  secretsTyped = 0;
  #keys = "";
  /** Keys of this line that a program may have taken one by one, as a pager takes its `q`. */
  #earlierKeys = "";
  /** The screen's last line, now and when the first of the keys was pressed. */
  #lastLine = "";
  #question = "";
  #echo = "";
  #awaited: Answer[] = [];
  /** Lines that were sent while bash was reading. If bash does not show one, a program has taken it. */
  readonly #sentToBash: string[] = [];
  readonly #commandLines = new Set<string>();
  /** Since the last command; and before it, without the commands. */
  #shownByBash = "";
  #shownBesides = "";

  /** `hidesInput` says whether the terminal is, at this moment, taking a line without showing it. */
  constructor(readonly hidesInput: () => boolean) {}

  /** Returns the lines that these keys end. Call it before the keys reach the shell. */
  press(keys: string, reader: "bash" | "command" | "whole screen"): string[] {
    const lines: string[] = [];
    let isHidden: boolean | undefined;
    for (const part of keys.split(/(\r\n|[\r\n\x03\x04])/)) {
      if (this.#keys === "") [this.#question, this.#echo] = [screenText(this.#lastLine), ""];
      if (!/^[\r\n\x03\x04]/.test(part)) {
        this.#keys = (this.#keys + part).slice(-LONGEST_LINE);
        continue;
      }
      const [line, whole] = [lineOf(this.#keys), lineOf(this.#earlierKeys + this.#keys)];
      [this.#keys, this.#earlierKeys] = ["", ""];
      if (part === "\x03" || whole === "") continue;
      lines.push(whole);
      isHidden ??= reader !== "bash" && this.hidesInput();
      if (reader === "bash") {
        if (line === whole) this.#sentToBash.push(line);
      } else if (isHidden || this.#isAskedForSecret()) {
        for (const secret of [line, whole]) if (secret) this.secrets.add(secret);
        this.secretsTyped++;
      } else if (reader === "command") this.#awaited.push({ line, echo: this.#echo });
      this.#lastLine = "";
    }
    return lines;
  }

  see(output: string, isBash: boolean): void {
    const [first = ""] = output.split("\n", 1);
    this.#lastLine = (this.#lastLine + output).slice(-1024).replace(/.*\n/s, "");
    if (this.#keys !== "") this.#echo = (this.#echo + output).slice(0, LONGEST_LINE);
    if (isBash && this.#shownByBash.length < MOST_SHOWN) this.#shownByBash += withoutEscapes(output);
    for (const answer of this.#awaited) answer.echo = (answer.echo + first).slice(0, LONGEST_LINE);
    if (first === output) return;
    this.setAside();
    // As when ssh or a container has the terminal, and a program beyond it asks.
    const [answer] = this.#awaited.splice(0);
    if (answer && /^[\s*•●]*$/.test(screenText(answer.echo)) && isGuessable(answer.line)) this.secrets.add(answer.line);
  }

  /** The screen has moved on, so the keys that follow may be the answer to something else. */
  setAside(): void {
    [this.#keys, this.#earlierKeys] = ["", (this.#earlierKeys + this.#keys).slice(-LONGEST_LINE)];
  }

  /** Bash has read this command. A secret may be one of its words, and was not shown by being that. */
  ran(command: string): void {
    const lines = command.split("\n").map(bare);
    for (const line of lines) this.#commandLines.add(line);
    let shown = bare(this.#shownByBash);
    for (const line of lines) shown = shown.replace(line, "");
    this.#shownBesides += shown;
    this.#shownByBash = "";
  }

  /** Call it at the end. Returns the lines that a program took from among the commands. */
  unseen(): string[] {
    const shown = this.#shownBesides + bare(this.#shownByBash);
    return this.#sentToBash.filter(
      (line) => isGuessable(line) && !this.#commandLines.has(bare(line)) && !shown.includes(bare(line)),
    );
  }

  #isAskedForSecret(): boolean {
    return ASKS_FOR_SECRET.test(this.#question) && !ASKS_YES_OR_NO.test(this.#question);
  }
}

/** A line editor breaks a long line where it likes. */
const bare = (text: string) => text.replace(/\s/g, "");
const isGuessable = (line: string) => line.length >= SHORTEST_GUESS && !EDITING.test(line);

/** As a terminal edits a line: Backspace, Ctrl-W and Ctrl-U. */
function lineOf(keys: string): string {
  const words = keys
    .slice(keys.lastIndexOf("\x15") + 1)
    .replace(/\x1b\[20[01]~/g, "")
    .replaceAll("\x7f", "\b");
  return words.split("\x17").reduce((line, more) => erased(line.trimEnd().replace(/(?<!\S)\S+$/, "") + more), "");
}
