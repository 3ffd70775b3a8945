// The commands that each later block repeats first: `cd`, `umask` and `source`.
import { posix } from "node:path";
import { type Piece, shellWord, templateOf } from "./words.js";

interface Replayed {
  program: string;
  words: Piece[][];
  order: number;
}

/** A line to put before a block. Lines go in the `order` in which the page gave them. */
export interface Line {
  text: string;
  order: number;
}

/** Such a file only sets things, so reading it again changes nothing. */
const SETTINGS_FILE =
  /(^|[/._-])(activate|env|envrc|\w*rc|profile|vars|variables|settings|conf|config|credentials|secrets|lib|common|functions|helpers|utils|aliases|completion|release)([._-][^/]*)?$/i;
const CAPTURED_FOLDER = /^\{\{steps\.[\w-]+\.PWD\}\}$/;

const isMove = ({ program }: Replayed) => program === "cd";
const isSource = ({ program }: Replayed) => program === "source" || program === ".";
const lineOf = ({ program, words, order }: Replayed): Line => ({
  text: [program, ...words.map(shellWord)].join(" "),
  order,
});

export class Replay {
  #commands: Replayed[] = [];
  /** The `cwd` from which the moves start. */
  #base: string | undefined;

  constructor(private readonly holdsSecret: (text: string) => boolean) {}

  get size(): number {
    return this.#commands.length;
  }

  get readsFile(): boolean {
    return this.#commands.some(isSource);
  }

  hasMoved(cwd: string | undefined): boolean {
    return this.#from(cwd).some(isMove);
  }

  forgetMoves(): void {
    this.#commands = this.#commands.filter((command) => !isMove(command));
  }

  move(to: Piece[], cwd: string | undefined, order: number): void {
    const [first] = to;
    const isAbsolute =
      typeof first === "string" ? first.startsWith("/") || CAPTURED_FOLDER.test(first) : first?.variable === "HOME";
    const kept = this.#from(cwd);
    const lastSource = kept.findLastIndex(isSource);
    this.#commands = kept.filter((command, index) => !(isAbsolute && isMove(command) && index > lastSource));
    this.#commands.push({ program: "cd", words: [to], order });
    this.#base = cwd;
  }

  /** Gives the command as it will be repeated, or undefined if that is not known to be harmless. */
  add(program: string, words: Piece[][], order: number): string | undefined {
    if (program !== "umask" && !SETTINGS_FILE.test(shellWord(words[0] ?? []).replace(/['"]/g, ""))) return undefined;
    const { text } = lineOf({ program, words, order });
    this.#commands = this.#commands.filter((command) => program !== "umask" || command.program !== program);
    this.#commands.push({ program, words, order });
    return text;
  }

  /** The moves become a `folder` where no shell is needed to make them. */
  before(cwd: string | undefined): { lines: Line[]; folder?: string } {
    const commands = this.#from(cwd);
    const folder = this.readsFile ? undefined : this.#folderOf(commands.filter(isMove), cwd);
    return { folder, lines: commands.filter((command) => folder === undefined || !isMove(command)).map(lineOf) };
  }

  /** A block with a folder of its own does not follow an earlier `cd`. */
  #from(cwd: string | undefined): Replayed[] {
    return cwd === this.#base ? this.#commands : this.#commands.filter((command) => !isMove(command));
  }

  #folderOf(moves: Replayed[], base: string | undefined): string | undefined {
    let folder = base;
    for (const { words } of moves) {
      const to = templateOf(words[0] ?? []);
      if (!to?.trim() || this.holdsSecret(to)) return undefined;
      if (folder === undefined || to.startsWith("/") || CAPTURED_FOLDER.test(to)) folder = to;
      // A value may be absolute, or have several parts.
      else if (to.startsWith("{{") || (to.includes("..") && (folder + to).includes("{{"))) return undefined;
      else folder = posix.join(folder, to);
    }
    return moves.length > 0 ? folder : undefined;
  }
}
