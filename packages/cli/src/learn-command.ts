import { type Command, Option } from "commander";
import { fromOption } from "./from-option.js";
import { lazily } from "./run-commands.js";

export function addLearnCommand(program: Command): void {
  program
    .command("learn")
    .description("show what a runbook's runs say, and propose what follows")
    .argument("<runbook>", "a file, a folder, std/<id>, an id or a number")
    .addOption(new Option("--only <topic>", "look at one topic").choices(["tasks", "rights", "budgets"]))
    .addOption(fromOption())
    .option("--dry-run", "store no proposal")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExit code: 0 reported, with a proposal or without, 2 refused.")
    .action(
      lazily(
        () => import("./commands/learn.part.js"),
        (m) => m.learnFromRuns,
      ),
    );
}
