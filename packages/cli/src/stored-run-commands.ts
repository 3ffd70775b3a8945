import { type Command, Option } from "commander";
import { type Definition, define, lazily } from "./define.js";
import {
  codeOption,
  dryRunOption,
  fromOption,
  RUN,
  RUNBOOKS,
  repeatable,
  wholeNumber,
  whyOption,
  withFormats,
} from "./options.js";

const answering = () => import("./commands/answer.js");

const RECORDED = { 0: "recorded" };
const GOES_ON = "It only records. The process that waits, or else `rbk resume`, goes on.";

const withAnswer = (command: Command) =>
  withFormats(
    command
      .addOption(whyOption("note"))
      .option("--question <n>", "refuse the answer unless the open question has this id", wholeNumber(0)),
  );

const withValues = (command: Command) =>
  withAnswer(
    command
      .addOption(repeatable("--value <name=value>", "give a value that the step captures"))
      .option("--values-file <file>", "read such values, secrets too, from a YAML or JSON mapping"),
  );

export function addStoredRunCommands(program: Command): void {
  const onRun = (name: string, definition: Definition) => define(program, name, definition).argument("<run>", RUN);

  const status = define(program, "status", {
    summary: "list runs, or show one",
    examples: ["rbk status", "rbk status 3f9a --json"],
    exits: { 0: "shown, however the run stands" },
  })
    .argument("[run]", RUN)
    .option(
      "--recent <n>",
      "list the newest n and all that are unfinished (default: 20; with --json, all)",
      wholeNumber(1),
    )
    .addOption(new Option("--all", "list every run").conflicts("recent"));
  withFormats(status).action(
    lazily(
      () => import("./commands/status.js"),
      (m) => m.status,
    ),
  );

  const log = onRun("log", {
    summary: "print what happened in a run",
    notes: "As JSON it prints the journal's records, one to a line.",
    examples: ["rbk log 3f9a --full"],
    exits: { 0: "printed", 1: "with --verify, the journal is damaged" },
  })
    .option("--full", "print all of each command's output, not only its end")
    .option("--verify", "only check the journal's hash chain");
  withFormats(log, ["text", "json", "markdown"]).action(
    lazily(
      () => import("./commands/log.js"),
      (m) => m.log,
    ),
  );

  const approve = onRun("approve", {
    summary: "approve what a run waits for",
    notes: GOES_ON,
    examples: ["rbk status 3f9a                 # read the question and its code", "rbk approve 3f9a --code <code>"],
    exits: RECORDED,
  }).addOption(codeOption());
  withValues(approve).action(lazily(answering, (m) => m.approve));

  const deny = onRun("deny", {
    summary: "deny what a run waits for",
    notes: GOES_ON,
    examples: ["rbk deny 3f9a --note 'Wrong cluster'"],
    exits: RECORDED,
  });
  withAnswer(deny).action(lazily(answering, (m) => m.deny));

  const answer = onRun("answer", {
    summary: "answer a run's question",
    notes: GOES_ON,
    examples: ["rbk answer 3f9a retry", "rbk answer 3f9a done --value ticket=OPS-12"],
    exits: RECORDED,
  }).argument("<choice>", "one of the question's choices");
  withValues(answer).action(lazily(answering, (m) => m.answer));

  const note = onRun("note", {
    summary: "add a remark to a run's journal",
    examples: ["rbk note 3f9a 'Paged the database team'"],
    exits: RECORDED,
  }).argument("<text...>", "the remark");
  withFormats(note).action(lazily(answering, (m) => m.note));

  const abort = onRun("abort", {
    summary: "end a run and its command, undoing nothing",
    examples: ["rbk abort 3f9a --note 'Fixed by hand'"],
    exits: { 0: "ended" },
  }).addOption(whyOption("note"));
  withFormats(abort).action(lazily(answering, (m) => m.abort));

  define(program, "clear", {
    summary: "remove the output that --write stored in Markdown runbooks",
    examples: ["rbk clear restart.md"],
    exits: { 0: "no stored output is left", 2: "a path could not be used" },
  })
    .argument("<runbooks...>", RUNBOOKS)
    .addOption(dryRunOption())
    .addOption(fromOption())
    .action(
      lazily(
        () => import("./commands/clear.js"),
        (m) => m.clear,
      ),
    );
}
