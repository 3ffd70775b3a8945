import { type Command, InvalidArgumentError } from "commander";
import { parseDuration } from "rbk/validator";
import { lazily, wholeNumber } from "./run-commands.js";

function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError("Give a duration such as 30d or 12h.");
  return ms;
}

export function addPruneCommand(program: Command): void {
  program
    .command("prune")
    .description("remove stored runs that have ended")
    .argument("[runs...]", "remove just these, also if they are damaged")
    .option("--older-than <duration>", "remove runs with no record in this time, such as 30d", duration)
    .option("--keep <n>", "keep the newest n runs, however old", wholeNumber(0))
    .option("--dry-run", "say what would be removed, and remove nothing")
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      `
A run stays if it has not ended, is in use, owes a rollback or has an unknown
outcome. One that is removed can no longer be rolled back or learnt from.

Exit code: 0 pruned, 1 a named run stays or a removal failed, 2 refused.`,
    )
    .action(
      lazily(
        () => import("./commands/prune.js"),
        (m) => m.prune,
      ),
    );
}
