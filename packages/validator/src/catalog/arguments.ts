// Sorts the words of a command into subcommands, options, operands and a wrapped command, as the program would.
import { list } from "../shell/collections.js";
import type { Holes } from "../shell/holes.js";
import type { Arg, Hole } from "../shell/text.js";
import type { Entry, Option } from "./entry.js";
import { matches } from "./patterns.js";

export interface GivenOption {
  name: string;
  /** Absent if the catalog does not list it. */
  option?: Option;
  word: Arg;
  value?: Arg;
  /** False if it may be an abbreviation of something else, or the value of the option before it. */
  sure: boolean;
}

export interface Operand extends Arg {
  /** It may be no operand at all: it follows an option that is not listed, or may expand to nothing. */
  optional: boolean;
  many: boolean;
}

export interface Reading {
  entry: Entry;
  /** The words that select the operation, as far as they are known. */
  path: string[];
  options: GivenOption[];
  operands: Operand[];
  /** The wrapped command. */
  command: Arg[];
  /** An unquoted variable comes before the wrapped command. If it is empty, the command starts a word later. */
  mayMoveUp?: boolean;
  /** The first operand is none of the entry's subcommands. */
  unlisted: boolean;
  /** Why the words may select something else. */
  doubt?: string;
  /** Words of which an unknown part could be read as an option. */
  loose: Arg[];
  /** Words that were taken for groups only because a pattern allows them. */
  passedOver: Arg[];
}

const NAMES_A_THING = /(^|_)(URL|URI|ENDPOINT|HOST|IP|DIR|FILE|PATH|NAME|ID|POD|NODE|DB|DATABASE)$/i;

const isMany = (hole: Hole) => hole.many;
const isSplit = (hole: Hole) => hole.split;
const isBareVariable = (hole: Hole) => hole.origin === "environment" && hole.unquoted;

export function readArguments(program: string, entry: Entry, args: readonly Arg[], holes: Holes): Reading {
  return new Reader(program, entry, args, holes).read();
}

class Reader {
  readonly #reading: Reading;
  readonly #program: string;
  readonly #args: readonly Arg[];
  readonly #holes: Holes;
  #next = 0;
  #optionsEnded = false;
  /** The word before this one is an option that may take a value. */
  #afterUnlisted = false;
  /** Why a subcommand or a wrapped command that comes later may not be one: an unlisted option, or an unknown word. */
  #shift: string | Arg | undefined;
  /** An unquoted variable was taken as one word. If it is empty, each later word moves up. */
  #mayMoveUp = false;
  #pathEnded = false;

  constructor(program: string, entry: Entry, args: readonly Arg[], holes: Holes) {
    this.#reading = {
      entry,
      path: list(),
      options: list(),
      operands: list(),
      command: list(),
      unlisted: false,
      loose: list(),
      passedOver: list(),
      doubt: undefined,
      mayMoveUp: false,
    };
    this.#program = program;
    this.#args = args;
    this.#holes = holes;
  }

  read(): Reading {
    const reading = this.#reading;
    for (let arg = this.#take(); arg; arg = this.#take()) {
      const afterUnlisted = this.#afterUnlisted;
      this.#afterUnlisted = false;
      if (this.#optionsEnded || !this.#readOption(arg, !afterUnlisted)) this.#readWord(arg, afterUnlisted);
    }
    // Many programs take a subcommand's options before the subcommand too.
    for (let at = 0; at < reading.options.length; at++) {
      const given = reading.options[at] as GivenOption;
      given.option ??= reading.entry.options.get(given.name);
    }
    return reading;
  }

  #take(): Arg | undefined {
    return this.#args[this.#next++];
  }

  #takeCommand(first: number): void {
    this.#reading.command = this.#args.slice(first);
    this.#next = this.#args.length;
  }

  #readOption(arg: Arg, sure: boolean): boolean {
    const { entry } = this.#reading;
    const { syntax = "gnu", runs } = entry.spec;
    const { text } = arg;
    if (text === "--") {
      if (entry.options.has(text)) this.#give(text, entry.options.get(text), arg, undefined, sure);
      if (runs?.after === "--") this.#takeCommand(this.#next);
      this.#optionsEnded = syntax !== "words" && (sure || runs !== undefined || entry.reach === "read");
      return true;
    }
    const dashed = text.length > 1 && text[0] === "-";
    if (!dashed && !entry.hasBareOptions && syntax !== "tar") return false;
    const equals = text.indexOf("=");
    const name = entry.spelling(equals > 0 ? text.slice(0, equals) : text);
    const option = entry.options.get(name);
    if (!dashed && !option) {
      if (syntax !== "tar" || this.#next > 1 || !/^[a-zA-Z]+$/.test(text)) return false;
      this.#readBundle(arg);
      return true;
    }
    this.#noteSpill(arg);
    const clusters = (syntax === "gnu" || syntax === "tar") && dashed && text[1] !== "-";
    if (clusters && (!option || (equals === 2 && option.value === 0))) this.#readCluster(arg, sure);
    else this.#readLong(name, option, arg, equals > 0 ? text.slice(equals + 1) : undefined, sure);
    return true;
  }

  /** The first word of `tar xzf`. */
  #readBundle(arg: Arg): void {
    const { options } = this.#reading.entry;
    for (const letter of arg.text) this.#give(`-${letter}`, options.get(`-${letter}`), arg, undefined, true);
    this.#afterUnlisted = false;
  }

  #readLong(name: string, option: Option | undefined, arg: Arg, attached: string | undefined, sure: boolean): void {
    if (this.#holes.areIn(name)) this.#reading.loose.push(arg);
    if (!option && name.startsWith("--") && name.length > 2) this.#readAbbreviation(name, arg, attached);
    this.#give(name, option, arg, attached, sure);
  }

  #readAbbreviation(name: string, arg: Arg, attached: string | undefined): void {
    const { entry, options } = this.#reading;
    const value = attached === undefined ? this.#args[this.#next] : { text: attached, span: arg.span };
    for (const full of entry.completions(name))
      options.push({ name: full, option: entry.options.get(full), word: arg, value, sure: false });
  }

  #readCluster(arg: Arg, sureAtFirst: boolean): void {
    const { entry, loose } = this.#reading;
    let sure = sureAtFirst;
    for (let at = 1; at < arg.text.length; at++) {
      const letter = arg.text.charAt(at);
      if (this.#holes.sole(letter)) {
        // Behind a letter that is not listed, it is most likely that option's value.
        if (sure || at === 1 || entry.reach !== "read") loose.push(arg);
        this.#afterUnlisted = false;
        this.#shift ??= arg;
        return;
      }
      const name = `-${letter}`;
      const option = entry.options.get(name);
      const takesRest =
        option !== undefined && at + 1 < arg.text.length && (option.value !== 0 || arg.text[at + 1] === "=");
      this.#give(name, option, arg, takesRest ? arg.text.slice(at + 1).replace(/^=/, "") : undefined, sure);
      if (takesRest) return;
      sure &&= option !== undefined;
    }
  }

  #give(name: string, option: Option | undefined, word: Arg, attached: string | undefined, sure: boolean): void {
    const given: GivenOption = { name, option, word, value: undefined, sure };
    this.#reading.options.push(given);
    this.#afterUnlisted = !option && attached === undefined;
    if (this.#afterUnlisted) this.#shift ??= name;
    if (attached !== undefined) given.value = { text: attached, span: word.span };
    if (!option || option.value === "optional") return;
    if (option.takesCommand) {
      this.#takeCommand(this.#next);
      if (given.value) this.#reading.command.unshift(given.value);
      return;
    }
    for (let count = attached === undefined ? 0 : 1; count < option.value; count++) {
      const value = this.#args[this.#next];
      if (!value) return;
      given.value ??= value;
      if (!sure && value.text.startsWith("-")) return;
      this.#next++;
      this.#noteSpill(value);
    }
  }

  #doubtShift(): void {
    const shift = this.#shift;
    if (shift === undefined) return;
    this.#reading.doubt ??=
      typeof shift === "string"
        ? `the catalog does not say whether \`${this.#holes.describe(shift)}\` of \`${this.#program}\` takes a value`
        : this.#unknownWord(shift);
  }

  #unknownWord(arg: Arg): string {
    return `\`${this.#holes.quote(arg)}\` is not known before the run, and may change what \`${this.#program}\` does`;
  }

  /** Notes a word that may turn out to be several, or none. */
  #noteSpill(arg: Arg): void {
    const holes = this.#holes.in(arg.text);
    if (holes.length === 0) return;
    this.#mayMoveUp ||= holes.some(isBareVariable);
    if (!holes.some(isMany)) return;
    this.#shift ??= arg;
    if (holes.some(isSplit) || this.#holes.mayStartWithDash(arg.text)) this.#reading.loose.push(arg);
  }

  #readWord(arg: Arg, afterUnlisted: boolean): void {
    const reading = this.#reading;
    const { entry, operands } = reading;
    const { runs, optionsFirst } = entry.spec;
    const selects = entry.verbs.length > 0 && operands.length === 0;
    if (selects && this.#select(arg)) return;
    if (runs && runs.after !== "--" && operands.length >= (runs.after ?? 0)) {
      this.#doubtShift();
      reading.mayMoveUp = this.#mayMoveUp;
      this.#takeCommand(this.#next - 1);
      return;
    }
    reading.unlisted ||= selects;
    const holes = this.#holes.in(arg.text);
    const many = holes.length > 0 && holes.some(isMany);
    if (many) this.#shift ??= arg;
    // The wrapped command could begin among those words.
    if (runs && (runs.after === "--" ? holes.some(isSplit) : many)) this.#doubtShift();
    this.#mayMoveUp ||= holes.length > 0 && holes.some(isBareVariable);
    if (!this.#optionsEnded && holes.length > 0 && this.#mayBeOption(arg, afterUnlisted)) reading.loose.push(arg);
    operands.push({ text: arg.text, span: arg.span, many, optional: afterUnlisted || (many && arg.text.length === 1) });
    this.#optionsEnded ||= optionsFirst === true && !afterUnlisted;
  }

  #mayBeOption({ text }: Arg, afterUnlisted: boolean): boolean {
    if (this.#holes.in(text).some(isSplit)) return true;
    if (!this.#holes.mayStartWithDash(text)) return false;
    const first = this.#holes.leading(text);
    if (first?.origin === "value") return !afterUnlisted || this.#reading.entry.reach !== "read";
    if (first?.origin !== "environment" || text[1] === "-") return true;
    // The caller's variables are trusted to be operands where the command plainly wants one, or the name says so.
    const { operands, entry } = this.#reading;
    const wanted = operands.length === 0 && (!first.unquoted || entry.spec.runs !== undefined);
    return !wanted && !/^.[/:@.]/.test(text) && !NAMES_A_THING.test(first.detail ?? "");
  }

  /** Takes a word as a subcommand or a group, if it is one. */
  #select(arg: Arg): boolean {
    const reading = this.#reading;
    const { entry } = reading;
    const known = !this.#holes.areIn(arg.text);
    const subcommand = entry.subcommand(arg.text);
    this.#doubtShift();
    if (!known) {
      const folded = entry.fold(arg.text);
      const open = this.#holes.in(arg.text).some(isMany);
      if (open || entry.verbs.some((verb) => matches(verb, folded, this.#holes) === "maybe")) {
        reading.doubt ??= this.#unknownWord(arg);
      }
    }
    const following = this.#args[this.#next]?.text ?? "";
    const rival = this.#mayMoveUp && entry.names(following) ? entry.subcommand(following) : undefined;
    this.#mayMoveUp = false;
    if (rival && rival.spec.effect !== "read" && subcommand?.verbs.length === 0) {
      reading.doubt ??= `an unquoted variable may be empty, and change the subcommand of \`${this.#program}\``;
    }
    const selected = subcommand !== undefined || entry.isGroup(arg.text);
    if (!selected && (entry.spec.other || entry.spec.runs)) return false;
    this.#pathEnded ||= reading.doubt !== undefined || !/^\w[\w.:/@+-]*$/.test(arg.text);
    if (!this.#pathEnded) reading.path.push(entry.fold(arg.text));
    if (!known && selected && this.#holes.leading(arg.text)?.origin === "value" && this.#mayBeOption(arg, false)) {
      reading.loose.push(arg);
    }
    if (subcommand) reading.entry = subcommand;
    else if (selected && !entry.groups.includes(entry.fold(arg.text))) reading.passedOver.push(arg);
    return selected;
  }
}
