import type { Command } from "commander";
import { createProgram } from "../src/all-commands.js";
import { withHelpAsFlag } from "../src/program.js";

export const below = (parent: Command): Command[] =>
  parent
    .createHelp()
    .visibleCommands(parent)
    .flatMap((command) => [command, ...below(command)]);

/** Reads a line as the program does, and runs no command. */
export function parse(...words: string[]) {
  const program = createProgram();
  const result = { stdout: "", stderr: "", flags: undefined };
  for (const command of [program, ...below(program)]) {
    command.configureOutput({
      writeOut: (text) => (result.stdout += text),
      writeErr: (text) => (result.stderr += text),
      getOutHelpWidth: () => 80,
    });
    if (command.commands.length === 0) command.action(() => void Object.assign(result, { flags: command.opts() }));
  }
  try {
    program.parse(withHelpAsFlag(program, words), { from: "user" });
  } catch (error) {
    if (!error.code?.startsWith("commander.")) throw error;
  }
  return result;
}
