import { type Command, Option } from "commander";
import type { DiffFlags } from "./commands/diff.part.js";
import { fromOption } from "./from-option.js";

const HELP = `
Examples:
  rbk diff old.yaml new.yaml            two runbooks, or two folders of them
  rbk diff HEAD~1:ops/runbook.yaml std/clock-drift
  rbk diff HEAD ops/runbook.yaml        a revision against the work tree
  rbk diff main HEAD ops                two revisions
  rbk diff main...HEAD                  a branch against where it began

Exit code: 0 nothing widens, 1 the new version can do more or is guarded less, 2 a side is not valid or cannot be read.`;

export function addDiffCommand(program: Command): void {
  program
    .command("diff")
    .description("say what changed in meaning between two versions of a runbook")
    .argument("<old>", "a file, a folder, an id, std/<id>, a git revision, or <revision>:<path>")
    .argument("[new]", "the same; by default the work tree")
    .argument("[paths...]", "after revisions: the runbooks or folders to compare; by default this folder")
    .addOption(new Option("--format <format>", "how to print it").choices(["text", "json", "markdown"]).default("text"))
    .addOption(new Option("--json", "short for --format json").conflicts("format"))
    .addOption(fromOption())
    .addHelpText("after", HELP)
    .action(async (first: string, second: string | undefined, rest: string[], flags: DiffFlags) => {
      const { diff } = await import("./commands/diff.part.js");
      process.exitCode = await diff([first, ...(second === undefined ? [] : [second]), ...rest], flags);
    });
}
