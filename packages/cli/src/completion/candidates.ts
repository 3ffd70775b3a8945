import type { Argument, Option } from "commander";
import type { Line } from "./line.js";
import { pathsFor } from "./paths.js";
import { inputsOf, runbooksFor, tags } from "./runbooks.js";
import { choicesOf, runsFor, stepsOf, valuesOf } from "./runs.js";

export interface Candidate {
  /** The whole word, without quotes. One that ends in `/` or `=` is not finished. */
  word: string;
  about?: string;
}

/** "files" leaves it to the shell. */
export type Found = Candidate[] | "files";

type Finder = (line: Line) => Found | Promise<Found>;

const anyFile: Finder = ({ word }) => pathsFor(word, () => true);
const folder: Finder = ({ word }) => pathsFor(word, () => false);

/** By an option's flag, or else by the name of its value or of the argument. Any other, such as `<code>`, gets nothing. */
const FINDERS: Record<string, Finder> = {
  "--input": inputsOf,
  "--value": valuesOf,
  file: anyFile,
  path: anyFile,
  paths: anyFile,
  folder,
  runbook: runbooksFor,
  runbooks: runbooksFor,
  proposal: runbooksFor,
  old: runbooksFor,
  new: runbooksFor,
  tag: tags,
  run: runsFor,
  runs: runsFor,
  choice: choicesOf,
  step: stepsOf,
};

function finderOf(slot: Option | Argument): Finder | undefined {
  const { argChoices } = slot;
  if (argChoices) return () => argChoices.map((word) => ({ word }));
  return "flags" in slot
    ? (FINDERS[slot.long ?? ""] ?? FINDERS[/<(.*)>/.exec(slot.flags)?.[1] ?? ""])
    : FINDERS[slot.name()];
}

export async function candidatesFor(line: Line): Promise<Found> {
  const values = (await (line.slot && finderOf(line.slot))?.(line)) ?? [];
  if (values === "files") return values;
  return [
    ...line.subcommands.map((command) => ({ word: command.name(), about: command.description() })),
    ...line.options.flatMap(({ short, long, description: about }) =>
      [short, long].flatMap((word) => (word?.startsWith("--") ? { word, about } : [])),
    ),
    ...values.map(({ word, about }) => ({ word: line.before + word, about })),
  ];
}
