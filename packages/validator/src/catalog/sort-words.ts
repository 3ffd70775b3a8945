// The part that each word of a command plays, for those who name things. It rates nothing.
import { Holes } from "../shell/holes.js";
import type { Arg } from "../shell/text.js";
import { readArguments } from "./arguments.js";
import type { Catalog } from "./catalog.js";
import { Entry } from "./entry.js";

/** One program and its own words. Numbers are places in the list of words. */
export interface SortedWords {
  program: string;
  isKnown: boolean;
  /** The words that select the operation. */
  path: string[];
  operands: number[];
  /** The option whose value is in each word, after its `=` or alone. */
  options: Map<number, string>;
}

const MOST_WRAPPERS = 8;

/** The outermost program first, and then each that it wraps. The words are plain text. */
export function sortWords(words: string[], catalog: Catalog): SortedWords[] {
  const holes = new Holes("", { spend() {} });
  const sorted: SortedWords[] = [];
  let rest: Arg[] = words.map((text, start) => ({
    text: text.replace(/[\uE000-\uF8FF]/g, "x"),
    span: { start, end: start },
  }));
  for (let [first] = rest; first && sorted.length < MOST_WRAPPERS; [first] = rest) {
    const program = first.text.replace(/^\S*\/(?=\S*$)/, "");
    const [entry] = catalog.lookUp(program);
    const reading = readArguments(program, entry ?? new Entry("unknown", () => undefined), rest.slice(1), holes);
    sorted.push({
      program,
      isKnown: entry !== undefined,
      path: reading.path,
      operands: reading.operands.map(({ span }) => span.start),
      options: new Map(reading.options.flatMap(({ name, value }) => (value ? [[value.span.start, name]] : []))),
    });
    rest = reading.command;
  }
  return sorted;
}
