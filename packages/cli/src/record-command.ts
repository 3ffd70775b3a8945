import { type Command, Option } from "commander";
import { define, lazily } from "./define.js";
import { NEW_ID, outFolderOption } from "./options.js";

const SOURCES = ["run", "hook", "stop", "discard"];
const only = (option: Option) => option.conflicts(SOURCES.filter((name) => name !== option.name()));

export function addRecordCommand(program: Command): void {
  define(program, "record", {
    summary: "draft a runbook and its test from work as it is done",
    notes: `By default it opens bash, and records until you leave that. If standard input
is no terminal, its lines are the commands. They really run.`,
    examples: ["rbk record restart-web", "rbk record restart-web --hook     # later: rbk record --stop"],
    exits: { 0: "done", 1: "no valid draft came of it" },
  })
    .argument("[id]", NEW_ID)
    .addOption(only(new Option("--hook", "start recording an agent's calls in this project")))
    .addOption(only(new Option("--stop", "end that, and write the draft")))
    .addOption(only(new Option("--discard", "end that, and write nothing")))
    .addOption(only(new Option("--run <run>", "take the commands of a finished run's tasks")))
    .addOption(outFolderOption())
    .action(
      lazily(
        () => import("./commands/record.js"),
        (m) => m.record,
      ),
    );
}
