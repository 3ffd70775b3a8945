import { type Command, Option } from "commander";
import { lazily } from "./run-commands.js";

const SOURCES = ["run", "hook", "stop", "discard"];
const only = (option: Option) => option.conflicts(SOURCES.filter((name) => name !== option.name()));

export function addRecordCommand(program: Command): void {
  program
    .command("record")
    .description("draft a runbook and its test from work as it is done")
    .argument("[id]", "of the new runbook: lower-case words and digits, joined by hyphens")
    .addOption(only(new Option("--hook", "start recording an agent's calls in this project")))
    .addOption(only(new Option("--stop", "end that, and write the draft")))
    .addOption(only(new Option("--discard", "end that, and write nothing")))
    .addOption(only(new Option("--run <run>", "take the commands of a finished run's tasks")))
    .option("--dir <folder>", "where to make its folder (default: this one)")
    .addHelpText(
      "after",
      `
By default it opens bash, and records until you leave that. If standard input
is no terminal, its lines are the commands. They really run.

Exit code: 0 done, 1 no valid draft came of it, 2 refused before any work.`,
    )
    .action(
      lazily(
        () => import("./commands/record.js"),
        (m) => m.record,
      ),
    );
}
