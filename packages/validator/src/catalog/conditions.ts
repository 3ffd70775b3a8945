import type { Holes } from "../shell/holes.js";
import type { GivenOption, Reading } from "./arguments.js";
import { type Certainty, matches } from "./patterns.js";
import type { Rule, Wanted } from "./rule.js";

const FEW_OPTIONS = 8;

const isNamed = ({ option, name }: GivenOption, wanted: string) => option?.names.includes(wanted) ?? name === wanted;

/** A flag with a value other than true, as in `--force=false`. */
export const isSwitchedOff = ({ option, value }: GivenOption): boolean =>
  option?.value === 0 && value !== undefined && value.text !== "true";

/** Decides a rule's `with` and `without` for one command. */
export class Conditions {
  readonly #reading: Reading;
  readonly #holes: Holes;
  #found: Map<Wanted, Certainty> | undefined;

  constructor(reading: Reading, holes: Holes) {
    this.#reading = reading;
    this.#holes = holes;
  }

  #isGiven(wanted: Wanted[]): Certainty {
    let best: Certainty = "no";
    for (let at = 0; at < wanted.length && best !== "yes" && this.#reading.options.length > 0; at++) {
      const found = this.#find(wanted[at] as Wanted);
      if (found !== "no") best = found;
    }
    return best;
  }

  #find(wanted: Wanted): Certainty {
    const { entry, options } = this.#reading;
    // A rule may be tried on each operand, so many options are searched only once.
    if (options.length > FEW_OPTIONS) this.#found ??= new Map();
    let found = this.#found?.get(wanted);
    if (found) return found;
    const name = entry.spelling(wanted.written);
    found = wanted.pattern === undefined ? this.#hasOption(name) : this.#hasValue(name, wanted.pattern);
    this.#found?.set(wanted, found);
    return found;
  }

  #hasOption(name: string): Certainty {
    const { options } = this.#reading;
    let found: Certainty = "no";
    for (let at = 0; at < options.length; at++) {
      const given = options[at] as GivenOption;
      if (!isNamed(given, name)) continue;
      if (given.sure && !isSwitchedOff(given)) return "yes";
      found = "maybe";
    }
    return found;
  }

  #hasValue(name: string, pattern: string): Certainty {
    const { entry, options } = this.#reading;
    let found: Certainty | undefined;
    for (let at = 0; at < options.length; at++) {
      const given = options[at] as GivenOption;
      if (!isNamed(given, name)) continue;
      const match = matches(entry.fold(pattern), given.value && entry.fold(given.value.text), this.#holes);
      if ((match === "yes" && !given.sure) || match !== (found ?? match)) return "maybe";
      found = match;
    }
    return found ?? "no";
  }

  hold(rule: Rule): Certainty {
    const present = rule.with ? this.#isGiven(rule.with) : "yes";
    const absent = rule.without ? this.#isGiven(rule.without) : "no";
    if (present === "no" || absent === "yes") return "no";
    return present === "yes" && absent === "no" ? "yes" : "maybe";
  }
}
