// What a script touches besides its programs. A supervisor needs this for a command that an agent runs outside the sandbox.
import type { Span } from "../span.js";
import type { Holes } from "./holes.js";
import type { Call } from "./invoke.js";
import { type Arg, HOLE, type Hole, isWithin, QUOTED } from "./text.js";

const ANY_TEXT = "\0";

export interface FileChange {
  /**
   * As written, with `~` for the home folder. In its last name, a NUL stands for any text, as from a `*` or a date. Absent
   * if it is not known before the run.
   */
  path?: string;
  /**
   * `content` goes through a link at the end of the path, and `entry` replaces or removes the name with all that is under
   * it. `other` may reach any file.
   */
  of: "content" | "entry" | "other";
  /** What is copied or moved there. If `path` is a folder, it is this one's name inside it that changes. */
  from?: string;
  /** If `from` is a folder, all that is in it is copied. */
  recurses?: boolean;
}

export interface Footprint {
  changes: FileChange[];
  /** Every word that a program or a redirection is given, up to its first unknown part. */
  words: string[];
  /** Its first `cd`, if that names a folder. The span is the folder's word. */
  enters?: { path: string; span: Span };
  /** Apart from that, it changes folder or runs a command elsewhere, so a path may not mean what it does at the start. */
  moves: boolean;
  /** What it puts elsewhere with any links that it is or holds. Another of its changes may then go through one. */
  carried: string[];
  /** It leaves a job, a function or a setting behind in the shell that runs it. */
  lingers: boolean;
  listsVariables: boolean;
}

const MOVES = /^(cd|pushd|popd)$/;
const STAYS = /^(timeout|nice|ionice|time|stdbuf|xargs|sh|bash|dash)$/;
const LINGERS =
  /^(trap|alias|unalias|shopt|hash|enable|umask|ulimit|disown|bind|exec|nohup|setsid|export|declare|typeset)$/;
const LISTS_VARIABLES = /^(env|printenv|set|export|declare|typeset|readonly|local|compgen)$/;
const FOLDER_VARIABLES = new Map<string | undefined, string>([
  ["HOME", "~"],
  ["PWD", "."],
]);

const BRACES = /^([\w./-]+)\{([\w.-]+(?:,[\w.-]+)+)\}([\w./-]*)$/;
/** Only the last name varies, and it cannot be `..`. */
const GLOB = /^(~\/)?([\w./-]*\/)?[\w*?][\w.*?-]*$/;
const DATED = /^([\d&]?>>? *)?[\w./"-]+\$\(date( -u)? ["']?\+[\w%.:-]+["']?\)[\w."-]*$/;
const VARIES_IN_ITS_NAME = /^([^\0]*\/)?\w[^/]*$/;

/** With only these options, a program writes exactly the files that the catalog says. */
const PLAIN_OPTIONS: Record<string, RegExp> = {
  touch: /^-[acmdrt]$|^--(date|reference|no-create)$/,
  mkdir: /^-[pvm]$|^--(parents|verbose|mode)$/,
  tee: /^-a$|^--append$/,
  sort: /^-[^T]$/,
  uniq: /^-.$/,
  dd: /^$/,
  curl: /^-[sSfLkomHIiuwAG]$|^--(silent|show-error|fail|location|output|max-time|header|retry|connect-timeout|compressed)$/,
  cp: /^-[afnpRruv]$/,
  tar: /^-[cCfjJpvz]$|^--(create|directory|exclude|file|gzip|verbose)$/,
  gzip: /^-[1-9fkqv]$|^--keep$/,
  mv: /^-[fnuv]$/,
  rm: /^-[fdrRv]$|^--(force|recursive|verbose)$/,
  rmdir: /^-v$/,
  unlink: /^$/,
  truncate: /^-[cs]$|^--size$/,
  chmod: /^-[cfv]$/,
  sed: /^-[eEinrsz]$|^--(in-place|expression|regexp-extended)$/,
};

export class FootprintTracker {
  readonly result: Footprint = {
    changes: [],
    words: [],
    moves: false,
    carried: [],
    lingers: false,
    listsVariables: false,
  };

  constructor(private readonly holes: Holes) {}

  mention(words: readonly Arg[]): void {
    for (const { text } of words) this.result.words.push(this.#withHome(text).split(HOLE, 1)[0] as string);
  }

  invoke(program: string, args: readonly Arg[]): void {
    const { result } = this;
    this.mention(args);
    if (MOVES.test(program)) this.#move(program, args);
    result.lingers ||= LINGERS.test(program);
    const names = args.filter(({ text }) => !/^[-+]|=/.test(text));
    const setsOptions = program === "set" && args.length > 0;
    const isBare = names.length === 0 || program === "compgen" || (program === "env" && args[0]?.text.startsWith("-"));
    result.listsVariables ||= LISTS_VARIABLES.test(program) && !setsOptions && isBare === true;
    result.listsVariables ||= program === "ps" && args.some((_, at) => showsEnvironments(args, at));
  }

  #move(program: string, [folder, ...others]: readonly Arg[]): void {
    const { result } = this;
    const path = program === "cd" && folder && others.length === 0 ? this.#path(folder) : undefined;
    if (folder && path && !path.includes(ANY_TEXT)) result.enters ??= { path, span: folder.span };
    // A script may be read more than once.
    result.moves ||= !path || result.enters?.path !== path || result.enters.span.start !== folder?.span.start;
  }

  /** `program` runs another command. */
  wrap(program: string): void {
    this.result.moves ||= !STAYS.test(program);
  }

  redirect(file: Arg): void {
    this.#add(file, "content");
  }

  unknownChange(): void {
    this.result.changes.push({ of: "other" });
  }

  /** A file that the catalog calls an output of the program. */
  output(call: Call, file: Arg): void {
    const { program } = call;
    if (!this.#isPlain(call)) this.#add(file, "other");
    else if (program === "cp") this.#addCopies(call, "content");
    else if (program === "mkdir") this.#addFolders(file);
    else if (program === "touch" || program === "tee") this.#addEach([file], "content");
    else this.#add(file, "content");
  }

  /** The catalog says only that the program writes somewhere. */
  writer(call: Call): void {
    const { program, reading, rating } = call;
    const { operands, options } = reading;
    if (!this.#isPlain(call) || operands.length === 0) this.unknownChange();
    else if (/^(rm|rmdir|unlink)$/.test(program)) this.#addEach(operands, "entry");
    else if (program === "truncate") this.#addEach(operands, "content");
    else if (program === "chmod") this.#addEach(operands.slice(1), "content");
    else if (program === "gzip") this.#addEach(operands, "entry", ["", ".gz"]);
    else if (program === "mv") {
      this.#addEach(operands.slice(0, -1), "entry");
      this.#addCopies(call, "entry");
    } else if (program === "sed") {
      const files = operands.filter(({ span }) => !rating.texts.some(({ arg }) => arg.span === span));
      const backup = options.findLast(({ name }) => /^(-i|--in-place)$/.test(name))?.value?.text ?? "";
      if (/^[\w.~-]*$/.test(backup)) this.#addEach(files, "entry", [...new Set(["", backup])]);
      else this.unknownChange();
    } else this.unknownChange();
  }

  #isPlain({ program, reading: { options, loose } }: Call): boolean {
    const allowed = Object.hasOwn(PLAIN_OPTIONS, program) ? PLAIN_OPTIONS[program] : undefined;
    // What is left of an option's value, if that is several words, becomes operands.
    const spills = (value?: Arg) => this.holes.in(value?.text ?? "").some(({ many }) => many);
    return loose.length === 0 && !!allowed && options.every(({ name, value }) => allowed.test(name) && !spills(value));
  }

  #addCopies({ program, reading: { operands, options } }: Call, of: FileChange["of"]): void {
    const sources = operands.slice(0, -1).flatMap((source) => this.#paths(source));
    const path = operands.length > 1 ? this.#path(operands.at(-1) as Arg) : undefined;
    const recurses = options.some(({ name }) => /^-[aRr]$/.test(name));
    if (path === undefined || sources.includes(undefined)) this.unknownChange();
    for (const from of sources.filter((source) => source !== undefined)) {
      this.result.changes.push({ path, of, from, ...(recurses && { recurses }) });
      if (recurses || program === "mv") this.result.carried.push(from);
    }
  }

  /** `mkdir -p new/../a` makes `new` too. */
  #addFolders(file: Arg): void {
    for (const path of this.#paths(file)) {
      const passed = [...(path ?? "").matchAll(/(?<=[^./])\/+\.\.(?=\/|$)/g)].map(({ index }) => path?.slice(0, index));
      for (const folder of [...passed, path]) this.result.changes.push({ path: folder, of: "content" });
    }
  }

  #addEach(files: Arg[], of: FileChange["of"], suffixes = [""]): void {
    for (const path of files.flatMap((file) => this.#paths(file)))
      for (const suffix of suffixes) this.result.changes.push({ path: path && path + suffix, of });
  }

  #add(file: Arg, of: FileChange["of"]): void {
    this.result.changes.push({ path: this.#path(file), of });
  }

  /** For a word that may stand for several files. */
  #paths(word: Arg): (string | undefined)[] {
    const holes = this.holes.in(word.text);
    const isExpanded =
      holes.length > 0 && holes.every((hole) => hole.many && hole.origin === "computed" && !hole.detail);
    if (!isExpanded) return [this.#path(word)];
    const written = this.holes.quote(word);
    const [, before, items, after] = BRACES.exec(written) ?? [];
    if (items) return items.split(",").map((item) => `${before}${item}${after}`);
    return [GLOB.test(written) ? written.replace(/[*?]+/g, ANY_TEXT) : undefined];
  }

  #path(word: Arg): string | undefined {
    const known = this.#withHome(word.text);
    // As far as its kind goes, a date may hold a `/`, so its format is looked at.
    const isDated = this.holes.in(known).length === 1 && DATED.test(this.holes.quote(word));
    const isName = ({ kind, many, origin }: Hole) =>
      isWithin(kind, isDated ? "word" : "name") && !many && origin === "computed";
    const path = this.holes.map(known, (hole, character) => (isName(hole) ? ANY_TEXT : character));
    if (/[\uE000-\uF8FF]/.test(path)) return undefined;
    return path === known || VARIES_IN_ITS_NAME.test(path) ? path : undefined;
  }

  #withHome(text: string): string {
    const plain = text.replaceAll(QUOTED, "");
    const first = this.holes.leading(plain);
    const start = first?.origin === "environment" && FOLDER_VARIABLES.get(first.detail);
    return start && /^.(\/|$)/.test(plain) ? start + plain.slice(1) : plain;
  }
}

/** The BSD option `e`, as in `ps auxe`, and macOS's `-E`. The `user` of `ps -o user` is a value. */
function showsEnvironments(args: readonly Arg[], at: number): boolean {
  const text = args[at]?.text ?? "";
  const isValue = /^(-\w*[CGgOopqstUu]|[a-zA-Z]*[kOopU]|--(sort|format|user|group))$/.test(args[at - 1]?.text ?? "");
  return isValue ? /\benviron\b/.test(text) : /^[a-zA-Z]*e[a-zA-Z]*$|^-[a-zA-Z]*E/.test(text);
}
