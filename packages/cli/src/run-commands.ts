import { type Command, Option } from "commander";
import { define, INVALID, lazily } from "./define.js";
import {
  dryRunOption,
  fromOption,
  inputOption,
  profileOption,
  RUN,
  RUNBOOK,
  repeatable,
  wholeNumber,
  whyOption,
  withFormats,
  withPolicy,
} from "./options.js";

const running = () => import("./commands/run.js");

const EXITS = {
  0: "the run succeeded",
  1: "it ended otherwise",
  2: "refused, and nothing ran",
  3: "it waits for someone",
};

const withDriving = (command: Command) =>
  withFormats(
    withPolicy(command.option("--inputs-file <file>", "read inputs, secrets too, from a YAML or JSON mapping"))
      .option("--ignore-missing", "go ahead although a program or a variable is missing")
      .option("--wait", "with no terminal, stay until another process answers")
      .option("--quiet", "do not show the commands' output"),
  );

const withWriting = (command: Command) =>
  withDriving(command)
    .option("--write", "store each block's output beneath it, in a Markdown runbook")
    .addOption(new Option("--write-copy", "store it in a dated copy, and leave the runbook alone").conflicts("keep"))
    .addOption(
      new Option("--keep <n>", "as --write, and keep this many earlier runs")
        .argParser(wholeNumber(0, 99))
        .implies({ write: true }),
    );

export function addRunCommands(program: Command): void {
  const run = define(program, "run", {
    summary: "run a runbook",
    examples: [
      "rbk run std/disk-pressure-triage --input path=/var",
      "rbk run restart-web --allow exec:systemctl --allow net --dry-run",
    ],
    exits: { ...EXITS, 1: `${EXITS[1]}, or ${INVALID}` },
  })
    .argument("<runbook>", RUNBOOK)
    .addOption(inputOption())
    .addOption(whyOption("reason"))
    .option("--checks-only", "run every check, and nothing else")
    .addOption(dryRunOption("check the inputs and show the plan, and run nothing"))
    .addOption(profileOption("the level to meet, where R0 is a dry run and R2 requires an assert on every check"))
    .addOption(fromOption());
  withWriting(run).action(lazily(running, (m) => m.run));

  const resume = define(program, "resume", {
    summary: "go on with a run that waits or was interrupted",
    examples: ["rbk resume 3f9a"],
    exits: EXITS,
  }).argument("<run>", RUN);
  withWriting(resume).action(lazily(running, (m) => m.resume));

  const rollback = define(program, "rollback", {
    summary: "undo a run that has ended",
    examples: ["rbk rollback 3f9a", "rbk rollback 3f9a --skip drain:node=web-2"],
    exits: { 1: "the run is rolled back, or escalated if a rollback failed", 2: EXITS[2], 3: EXITS[3] },
  })
    .argument("<run>", RUN)
    .addOption(
      repeatable(
        "--skip <step>",
        "leave this step's change in place; <step>:<input>=<item> for one round of a for_each",
      ),
    )
    .addOption(whyOption("note"));
  withDriving(rollback).action(lazily(running, (m) => m.rollback));
}
