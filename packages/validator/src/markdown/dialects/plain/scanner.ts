// Follows quotes and nesting through text that is not yet valid shell: it still has its placeholders, and may stop anywhere.
import { matchAt } from "../../../match-at.js";

/** Bare, in single quotes, in double quotes, in a comment, in a here-document. */
export type Quoting = "b" | "s" | "d" | "c" | "h";

const OPENS = /(?:if|case|for|while|until|select)(?=\s)/y;
const CLOSES = /(?:fi|esac|done)(?![\w=-])/y;
const LEADS = /(?:then|do|else|elif|time|!|\{)(?=\s|$)/y;
/** Not `<<pod name>>`. */
const HERE_DOCUMENT = /<<(?!(?!EO[FT]|END)[\w -]{0,60}\w>>)-?[ \t]*\\?(["']?)([\w.-]{1,60})\1/y;
const PLACEHOLDER = /<[A-Za-z][\w '#()/.,-]{0,80}[\w)]>/y;

export class Scanner {
  /** Open quotes and brackets, and `k` for a keyword. */
  readonly #open: string[] = [];
  readonly #delimiters: string[] = [];
  #continues = false;
  #isEscaped = false;

  get isComplete(): boolean {
    return this.#open.length === 0 && !this.#continues && this.#delimiters.length === 0;
  }

  get isInHereDocument(): boolean {
    return this.#delimiters.length > 0 && !this.#isEscaped;
  }

  get isInQuotes(): boolean {
    return /["']/.test(this.#open.at(-1) ?? "");
  }

  /** The last line ended in a backslash or an operator. */
  get continues(): boolean {
    return this.#continues;
  }

  endsHereDocument(line: string): boolean {
    return this.isInHereDocument && line.trim() === this.#delimiters[0];
  }

  /** Takes the next line, and gives the `Quoting` of each of its characters. */
  feed(line: string): string {
    if (this.isInHereDocument) {
      if (this.endsHereDocument(line)) this.#delimiters.shift();
      return "h".repeat(line.length);
    }
    const open = this.#open;
    let marks = "";
    let isFirstWord = !this.#isEscaped;
    this.#isEscaped = false;
    while (marks.length < line.length) {
      const at = marks.length;
      const character = line[at] as string;
      const top = open.at(-1);
      let length = 1;
      if (top === "'") {
        if (character === "'") open.pop();
      } else if (character === "\\") {
        this.#isEscaped = at === line.length - 1;
        length = this.#isEscaped ? 1 : 2;
      } else if (character === "$" && line[at + 1] === "(") {
        open.push("(");
        marks += "bb";
        isFirstWord = true;
        continue;
      } else if (top === '"') {
        if (character === '"') open.pop();
      } else if (character === "#" && /^[\s;]?$/.test(line[at - 1] ?? "")) {
        marks += "c".repeat(line.length - at);
        break;
      } else {
        length = this.#bare(line, at, isFirstWord);
        const leads = isFirstWord && (/\s/.test(character) || matchAt(LEADS, line, at) !== null);
        isFirstWord = leads || /[;&|(){]/.test(character);
      }
      marks += (top === "'" ? "s" : top === '"' ? "d" : "b").repeat(length);
    }
    const comment = marks.indexOf("c");
    const code = (comment < 0 ? line : line.slice(0, comment)).trimEnd();
    if (code !== "" || comment < 0) this.#continues = this.#isEscaped || /(?:\||&&)$/.test(code.slice(-2));
    return marks;
  }

  /** Gives how many characters it took. */
  #bare(line: string, at: number, isFirstWord: boolean): number {
    const open = this.#open;
    const character = line[at] as string;
    const top = open.at(-1);
    if (character === "<") {
      if (line.startsWith("<<<", at)) return 3;
      const here = matchAt(HERE_DOCUMENT, line, at);
      if (here && top !== "((") this.#delimiters.push(here[2] as string);
      return (here ?? matchAt(PLACEHOLDER, line, at))?.[0].length ?? 1;
    }
    if (character === "(" && line[at - 1] === "(") open.push("((");
    else if ("'\"({".includes(character) || (character === "`" && top !== "`")) open.push(character);
    else if ((character === ")" && top?.[0] === "(") || (character === "}" && top === "{") || character === "`")
      open.pop();
    else if (isFirstWord) {
      if (matchAt(OPENS, line, at)) open.push("k");
      else if (top === "k" && matchAt(CLOSES, line, at)) open.pop();
      else return matchAt(LEADS, line, at)?.[0].length ?? 1;
    }
    return 1;
  }
}

/** The `Quoting` of each character of a script. */
export function quotingOf(script: string): string {
  const scanner = new Scanner();
  const marksOf = (line: string) => scanner.feed(line) + (scanner.isComplete ? "b" : scanner.isInQuotes ? "d" : "h");
  return script.split("\n").map(marksOf).join("");
}
