// Applies an entry's rules to the words of one command.
import { type Effect, isWorse, worst } from "../effect.js";
import { list } from "../shell/collections.js";
import type { Holes } from "../shell/holes.js";
import { type Arg, HOLE, joinArgs } from "../shell/text.js";
import type { GivenOption, Operand, Reading } from "./arguments.js";
import { Conditions, isSwitchedOff } from "./conditions.js";
import type { Option } from "./entry.js";
import type { Role, Rule } from "./rule.js";

/** Text that the program does more with than read. */
export interface RoleText {
  role: Role;
  arg: Arg;
  /** If it is an operand, the operands after it. */
  rest?: Arg[];
  /** If it was joined from operands, those operands. */
  words?: Arg[];
}

export interface Rating {
  effect: Effect;
  /** The words that raised the effect. */
  cause?: Arg;
  /** It is raised because of what `cause` could be, and not what it is. */
  possibly?: boolean;
  /** Why the effect cannot be told. */
  doubt?: string;
  /** The entry says nothing of this use. */
  silent: boolean;
  net: boolean;
  writes: boolean;
  remote: boolean;
  prints?: Rule["prints"];
  texts: RoleText[];
  /** What standard input is taken for. */
  stdin: Role[];
}

interface Subject {
  /** Undefined for an option without a value, and for a rule of the whole command. */
  value: Arg | undefined;
  word: Arg | undefined;
  rest: Arg[] | undefined;
  words: Arg[] | undefined;
}

const subjectOf = (value?: Arg, word?: Arg, rest?: Arg[], words?: Arg[]): Subject => ({ value, word, rest, words });
const WHOLE_COMMAND = subjectOf();

const givesCode = (role: Role) => role !== "output" && role !== "text" && role !== "assignment";

/** A program with subcommands parses its arguments, so it knows `--help`. A bare script may not. */
function asksForHelp({ entry, options, operands, path }: Reading): boolean {
  const only = options[0];
  const alone = options.length === 1 && operands.length === 0 && path.length === 0 && !only?.option;
  return (
    alone &&
    entry.verbs.length > 0 &&
    entry.spec.effect === undefined &&
    /^--(help|version)$/.test(only?.word.text ?? "")
  );
}

export function rate(reading: Reading, holes: Holes, stdin: Arg | undefined): Rating {
  return new Rater(reading, holes).rate(stdin);
}

class Rater {
  readonly #reading: Reading;
  readonly #holes: Holes;
  readonly #rating: Rating;
  #set: Effect | undefined;
  #dryRun = false;
  /** A rule could raise the effect, though it may not lower it. */
  #unsure = false;
  readonly #conditions: Conditions;
  #last: Map<Option | string, GivenOption> | undefined;

  constructor(reading: Reading, holes: Holes) {
    const { net = false, remote = false, prints } = reading.entry.spec;
    this.#reading = reading;
    this.#holes = holes;
    this.#conditions = new Conditions(reading, holes);
    this.#rating = {
      effect: "read",
      cause: undefined,
      possibly: false,
      doubt: undefined,
      silent: false,
      net,
      writes: false,
      remote,
      prints,
      texts: list(),
      stdin: list(),
    };
  }

  rate(stdin: Arg | undefined): Rating {
    const { entry, options, unlisted, loose, command, doubt } = this.#reading;
    const { spec, operandRules, commandRules } = entry;
    const rating = this.#rating;
    rating.doubt = doubt;
    this.#dryRun = asksForHelp(this.#reading);
    for (let at = 0; at < options.length; at++) this.#rateOption(options[at] as GivenOption);
    for (let at = 0; at < operandRules.length; at++) this.#rateOperands(operandRules[at] as Rule);
    for (let at = 0; at < commandRules.length; at++) this.#apply(commandRules[at] as Rule, WHOLE_COMMAND, true);
    if (entry.stdinRules.length > 0 && command.length === 0) this.#rateStdin(stdin);

    const bare =
      spec.runs && command.length === 0 && rating.stdin.length === 0 && !rating.texts.some((t) => givesCode(t.role));
    // What an option means to a subcommand that the catalog lacks, such as a plug-in, is not known.
    if (unlisted && spec.other === undefined) this.#dryRun = false;
    const declared = unlisted ? spec.other : (spec.effect ?? (spec.runs && "read"));
    const own = worst(declared ?? "unknown", bare ? (spec.runs?.bare ?? "unknown") : "read");
    // An unknown option could undo one that lowers the effect.
    const base = this.#set === undefined ? own : loose.length > 0 && declared ? worst(own, this.#set) : this.#set;
    rating.silent = declared === undefined && this.#set === undefined && !this.#dryRun;
    if (this.#dryRun && loose.length === 0) this.#settle("read");
    else if (!isWorse(rating.effect, base)) this.#settle(base);

    if (loose.length > 0) this.#doubtLoose();
    if (rating.doubt) rating.effect = worst(rating.effect, "unknown");
    rating.writes = (rating.writes || spec.writes === true) && rating.effect !== "read";
    return rating;
  }

  #doubtLoose(): void {
    const { entry, loose } = this.#reading;
    const rating = this.#rating;
    const script = rating.texts.find(({ role }) => role === "shell")?.arg;
    // Unknown text for a shell has a better reason of its own.
    const stray = loose.find(
      ({ span }) => span !== script?.span || !this.#holes.in(script.text).some((hole) => hole.kind === "any"),
    );
    if (stray && isWorse(entry.reach, worst(rating.effect, this.#writesFile() ? "write" : "read"))) {
      rating.doubt ??= `\`${this.#holes.quote(stray)}\` is not known before the run, and could be an option that does more`;
    }
  }

  #settle(effect: Effect): void {
    this.#rating.effect = effect;
    this.#rating.cause = undefined;
  }

  /** Whether an output is surely a file that counts. */
  #writesFile(): boolean {
    return this.#rating.texts.some(({ role, arg }) => {
      const origin = this.#holes.leading(arg.text)?.origin;
      return role === "output" && !/^(-$|\/dev\/)/.test(arg.text) && origin !== "scratch" && origin !== "pipe";
    });
  }

  #rateStdin(stdin: Arg | undefined): void {
    const rating = this.#rating;
    if (rating.texts.some(({ role, arg }) => givesCode(role) && !(role === "script" && isStdin(arg)))) return;
    const fromStdin = rating.texts.some(({ role }) => role === "script");
    if (!fromStdin && this.#dryRun) return;
    for (const rule of this.#reading.entry.stdinRules) {
      if (!fromStdin && this.#conditions.hold(rule) === "no") continue;
      if (rule.is) rating.stdin.push(rule.is);
      const value = stdin && { text: stdin.text.trimEnd(), span: stdin.span };
      this.#apply({ ...rule, is: undefined }, subjectOf(value), true);
    }
  }

  #rateOption(given: GivenOption): void {
    const { option, name, word, value } = given;
    if (!option && this.#reading.entry.spec.strict)
      this.#rating.doubt ??= `the catalog does not have the option \`${this.#holes.describe(name)}\``;
    if (!option || option.rules.length === 0) return;
    const cause = value && value.span !== word.span && option.value !== 0 ? joinArgs([word, value]) : word;
    const sure = option.needsCertainty && given.sure && !isSwitchedOff(given) && !this.#isOverridden(given, option);
    for (const rule of option.rules) this.#apply(rule, subjectOf(value, cause), sure);
  }

  /** The last occurrence of an option usually wins, so only that one may lower the effect. */
  #isOverridden(given: GivenOption, option: Option): boolean {
    const { options } = this.#reading;
    if (options.length === 1) return false;
    if (!this.#last) {
      this.#last = new Map();
      for (const each of options) this.#last.set(each.option ?? each.name, each);
    }
    return this.#last.get(option) !== given || this.#last.has(given.name.replace(/^-+/, "$&no-"));
  }

  #rateOperands(rule: Rule): void {
    const { operands } = this.#reading;
    const { at, from = 1 } = rule;
    if (operands.length === 0 || this.#conditions.hold(rule) === "no") return;
    if (rule.join) {
      const joined = operands.slice(from - 1);
      if (operands.slice(0, from).some((operand) => operand.optional)) this.#doubtPlace(rule);
      if (joined.length > 0) this.#apply(rule, subjectOf(joinArgs(joined), undefined, undefined, joined), true);
      return;
    }
    const first = at === undefined ? from : Math.abs(at);
    const last = at === undefined ? Infinity : first;
    const ordered = at !== undefined && at < 0 ? operands.toReversed() : operands;
    // The lowest and the highest place that an operand can have.
    let lowest = 1;
    let highest = 0;
    for (let index = 0; index < ordered.length; index++) {
      const operand = ordered[index] as Operand;
      highest += operand.many ? Infinity : 1;
      if (lowest > last) return;
      if (highest >= first) {
        const nominal = index + 1 >= first && index + 1 <= last;
        const sure = lowest >= first && highest <= last && !operand.optional;
        const rest = at === undefined ? [] : operands.slice(operands.indexOf(operand) + 1);
        if (nominal || !rule.is || !givesCode(rule.is)) this.#apply(rule, subjectOf(operand, undefined, rest), sure);
        else if (this.#doubtPlace(rule)) return;
      }
      if (!operand.optional) lowest++;
    }
  }

  #doubtPlace(rule: Rule): boolean {
    if (!rule.is || !givesCode(rule.is)) return false;
    const option = this.#reading.options.find((given) => !given.option);
    const cause = option ? `the option \`${this.#holes.describe(option.name)}\`, which the catalog lacks,` : "a word";
    this.#rating.doubt ??= `${cause} may change which operand is run as code`;
    return true;
  }

  #raise(effect: Effect, { word, value }: Subject): void {
    if (!isWorse(effect, this.#rating.effect)) return;
    this.#rating.effect = effect;
    this.#rating.cause = word ?? value;
    this.#rating.possibly = this.#unsure;
  }

  #apply(rule: Rule, subject: Subject, certain: boolean): void {
    const holds = this.#conditions.hold(rule);
    if (holds === "no") return;
    const sure = certain && holds === "yes";
    const rating = this.#rating;
    if (rule.effect) this.#raise(rule.effect, subject);
    if (rule.writes) this.#raise("write", subject);
    if (rule.sets && sure) this.#set = worst(this.#set ?? "read", rule.sets);
    if (rule.sets) this.#raise(rule.sets, subject);
    this.#dryRun ||= rule.dryRun === true && sure;
    rating.net ||= rule.net === true;
    rating.writes ||= rule.writes === true;
    rating.remote ||= rule.remote === true && sure;
    if (rule.prints && sure) rating.prints = rule.prints;
    const { value } = subject;
    if (rule.is && rule.is !== "command" && value) {
      const start = rule.after ? value.text.indexOf(rule.after) : -1;
      const text = start < 0 ? value.text : value.text.slice(start + (rule.after as string).length);
      rating.texts.push({ role: rule.is, arg: { text, span: value.span }, rest: subject.rest, words: subject.words });
    }
    if (rule.when.length > 0) this.#choose(rule, subject, sure);
  }

  #choose(rule: Rule, subject: Subject, certain: boolean): void {
    const { entry } = this.#reading;
    const text = subject.value && entry.fold(subject.value.text);
    const open = !rule.literal && text !== undefined && HOLE.test(text);
    let sure = certain;
    for (const { patterns: written, rules } of rule.when) {
      const patterns = entry.patterns(written);
      const matched = patterns.match(text);
      if (!matched && !(open && patterns.mayMatch(text, this.#holes))) continue;
      sure &&= matched;
      const outer = this.#unsure;
      this.#unsure ||= !matched;
      for (const inner of rules) if (matched || !inner.literal) this.#apply(inner, subject, sure);
      this.#unsure = outer;
      if (matched) return;
    }
  }
}

export const isStdin = ({ text }: Arg): boolean => text === "-" || text === "/dev/stdin" || text === "/dev/fd/0";
