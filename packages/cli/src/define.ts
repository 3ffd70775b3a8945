import type { Command } from "commander";

export interface Definition {
  summary: string;
  /** A paragraph, already broken into lines. */
  notes?: string;
  examples: string[];
  /** What each exit code means here. Every command has 2, which by default is a refusal. */
  exits: { 0?: string; 1?: string; 2?: string; 3?: string };
}

export const INVALID = "the runbook is not valid";

/** Adds a command whose help ends, as each one's does, with examples and exit codes. */
export function define(parent: Command, name: string, definition: Definition, isDefault = false): Command {
  return parent
    .command(name, { isDefault })
    .description(definition.summary)
    .addHelpText("after", () => closingHelp(definition));
}

function closingHelp({ notes, examples, exits }: Definition): string {
  const codes = Object.entries({ 2: "refused, and nothing was done", ...exits });
  return [
    ...(notes ? ["", notes] : []),
    "\nExamples:",
    ...examples.map((example) => `  ${example}`),
    "\nExit codes:",
    ...codes.map(([code, meaning]) => `  ${code}  ${meaning}`),
  ].join("\n");
}

/** Loads a command's code only when it is called, and takes its result as the exit code. */
export function lazily<Module, Args extends unknown[]>(
  load: () => Promise<Module>,
  pick: (module: Module) => (...args: Args) => Promise<number>,
) {
  return async (...args: Args) => {
    process.exitCode = await pick(await load())(...args);
  };
}
