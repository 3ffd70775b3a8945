import { type Command, Option } from "commander";
import { define, INVALID, lazily } from "./define.js";
import { dryRunOption, fromOption, RUNBOOK, withFormats } from "./options.js";
import { forOnePass } from "./v8-flags.js";

export function addLearnCommand(program: Command): void {
  const command = define(program, "learn", {
    summary: "show what a runbook's runs say, and propose what follows",
    examples: ["rbk learn restart-web", "rbk learn restart-web --only rights --dry-run"],
    exits: { 0: "reported, with a proposal or without", 1: INVALID },
  })
    .argument("<runbook>", RUNBOOK)
    .addOption(new Option("--only <topic>", "look at one topic").choices(["tasks", "rights", "budgets"]))
    .addOption(dryRunOption("say what would be proposed, and store nothing"))
    .addOption(fromOption());
  withFormats(command).action(
    lazily(
      () => forOnePass(import("./commands/learn.part.js")),
      (m) => m.learnFromRuns,
    ),
  );
}
