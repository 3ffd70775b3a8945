import type { Command } from "commander";
import type { DiffFlags } from "./commands/diff.part.js";
import { define } from "./define.js";
import { fromOption, RUNBOOK, withFormats } from "./options.js";

export function addDiffCommand(program: Command): void {
  const command = define(program, "diff", {
    summary: "say what changed in meaning between two versions of a runbook",
    examples: [
      "rbk diff old.yaml new.yaml         # two runbooks, or two folders of them",
      "rbk diff HEAD~1:ops/runbook.yaml std/clock-drift",
      "rbk diff HEAD ops/runbook.yaml     # a revision against the work tree",
      "rbk diff main HEAD ops             # two revisions",
      "rbk diff main...HEAD               # a branch against where it began",
    ],
    exits: {
      0: "nothing widens",
      1: "the new version can do more, or is guarded less",
      2: "a side is not valid, or cannot be read",
    },
  })
    .argument("<old>", `${RUNBOOK}; a git revision; or <revision>:<path>`)
    .argument("[new]", "the same (default: the work tree)")
    .argument("[paths...]", "after revisions, the files or folders to compare (default: .)")
    .addOption(fromOption());
  withFormats(command, ["text", "json", "markdown"]).action(
    async (first: string, second: string | undefined, rest: string[], flags: DiffFlags) => {
      const { diff } = await import("./commands/diff.part.js");
      process.exitCode = await diff([first, ...(second === undefined ? [] : [second]), ...rest], flags);
    },
  );
}
