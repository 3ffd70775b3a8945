import { type Command, InvalidArgumentError, Option } from "commander";
import { fromOption } from "./from-option.js";

const EXIT_CODES =
  "\nExit code: 0 succeeded, 1 invalid or ended otherwise, 2 refused and nothing ran, 3 waiting for someone.";
const RUN = "the run's id, or an end of it that only one run has";

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export const wholeNumber = (least: number) => (text: string) => {
  if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
};

/** Loads a command's code only when it is called, and takes its result as the exit code. */
export function lazily<Module, Args extends unknown[]>(
  load: () => Promise<Module>,
  pick: (module: Module) => (...args: Args) => Promise<number>,
) {
  return async (...args: Args) => {
    process.exitCode = await pick(await load())(...args);
  };
}

const running = () => import("./commands/run.js");
const answering = () => import("./commands/answer.js");

// Not `--env-file`: Node acts on that flag itself, wherever it stands, and obeys NODE_OPTIONS in the file.
function withDrivingOptions(command: Command): Command {
  return command
    .option("--inputs-file <file>", "read inputs, secrets too, from a YAML or JSON mapping")
    .option("--dotenv <file>", "read more variables from an env file of NAME=value lines")
    .option("--allow <capability>", "allow a capability; * stands for any text (repeatable)", collect)
    .option("--deny <capability>", "deny a capability, whatever allows it (repeatable)", collect)
    .option("--ignore-missing", "go ahead although a program or a variable is missing")
    .option("--wait", "with no terminal, stay until another process answers")
    .option("--quiet", "do not show the commands' output")
    .option("--json", "print the result as JSON")
    .addHelpText("after", EXIT_CODES);
}

function withWritingOptions(command: Command): Command {
  const amount = (text: string) => {
    if (!/^\d{1,2}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 0 to 99.");
    return Number(text);
  };
  return withDrivingOptions(command)
    .option("--write", "store each block's output beneath it, in a Markdown runbook")
    .addOption(new Option("--write-copy", "store it in a dated copy, and leave the runbook alone").conflicts("keep"))
    .addOption(
      new Option("--keep <n>", "as --write, and keep this many earlier runs")
        .argParser(amount)
        .implies({ write: true }),
    );
}

function withAnswerOptions(command: Command): Command {
  return command
    .option("--note <text>", "record a remark with the answer")
    .option("--question <id>", "refuse the answer if another question is open by now");
}

function withValueOptions(command: Command): Command {
  return withAnswerOptions(command)
    .option("--value <name=value>", "give a value that the step captures (repeatable)", collect)
    .option("--values-file <file>", "read such values, secrets too, from a YAML or JSON mapping");
}

export function addRunCommands(program: Command): void {
  const command = (name: string, description: string) => program.command(name).description(description);
  const onRun = (name: string, description: string) => command(name, description).argument("<run>", RUN);

  withWritingOptions(
    command("run", "run a runbook")
      .argument("<runbook>", "a path, std/<id>, an id, or the number that starts its file name")
      .option("--input <name=value>", "give an input; repeat it for each item of a list", collect)
      .addOption(fromOption())
      .option("--reason <text>", "record why the run is made")
      .option("--checks-only", "run every check, and nothing else")
      .option("--dry-run", "check the inputs and show the plan; run nothing")
      .addOption(
        new Option("--profile <profile>", "R0 is a dry run; R2 lets no person judge a check").choices([
          "R0",
          "R1",
          "R2",
        ]),
      ),
  ).action(lazily(running, (m) => m.run));

  withWritingOptions(onRun("resume", "go on with a run that waits or was interrupted")).action(
    lazily(running, (m) => m.resume),
  );

  command("clear", "remove the output that --write stored in Markdown runbooks")
    .argument("<runbooks...>", "files, folders to search, ids or numbers")
    .action(
      lazily(
        () => import("./commands/clear.js"),
        (m) => m.clear,
      ),
    );

  command("status", "list runs, or show one")
    .argument("[run]", RUN)
    .option(
      "--recent <n>",
      "list the newest n and all that are unfinished (default: 20; with --json, all)",
      wholeNumber(1),
    )
    .addOption(new Option("--all", "list every run").conflicts("recent"))
    .option("--json", "print the result as JSON")
    .action(
      lazily(
        () => import("./commands/status.js"),
        (m) => m.status,
      ),
    );

  onRun("log", "print what happened in a run")
    .addOption(new Option("--format <format>", "how to print it").choices(["text", "markdown", "json"]).default("text"))
    .option("--full", "print all of each command's output, not only its end")
    .option("--verify", "only check the journal's hash chain")
    .action(
      lazily(
        () => import("./commands/log.js"),
        (m) => m.log,
      ),
    );

  withValueOptions(
    onRun("approve", "approve what a run waits for").option("--code <code>", "the code shown with the question"),
  ).action(lazily(answering, (m) => m.approve));
  withAnswerOptions(onRun("deny", "deny what a run waits for")).action(lazily(answering, (m) => m.deny));
  withValueOptions(
    onRun("answer", "answer a run's question").argument("<choice>", "one of the question's choices"),
  ).action(lazily(answering, (m) => m.answer));
  onRun("note", "add a remark to a run's journal")
    .argument("<text...>", "the remark")
    .action(lazily(answering, (m) => m.note));

  onRun("abort", "end a run and its command, undoing nothing")
    .option("--note <text>", "record why")
    .option("--json", "print the result as JSON")
    .action(lazily(answering, (m) => m.abort));

  withDrivingOptions(
    onRun("rollback", "undo a run that has ended")
      .option(
        "--skip <step>",
        "leave this step's change in place; <step>:<input>=<item> for one round of a for_each (repeatable)",
        collect,
      )
      .option("--note <text>", "record why"),
  ).action(lazily(running, (m) => m.rollback));
}
