import { type Command, InvalidArgumentError } from "commander";
import { define, lazily } from "./define.js";
import { dryRunOption, duration, RUN, wholeNumber, withFormats } from "./options.js";

/** Whoever means months by `6m` would lose every run. */
function age(text: string): number {
  const ms = duration(text);
  if (!/^[\d.]+m$/.test(text)) return ms;
  const amount = ms / 60_000;
  throw new InvalidArgumentError(`write ${amount * 30}d for months, or ${amount * 60}s for minutes`);
}

export function addPruneCommand(program: Command): void {
  const command = define(program, "prune", {
    summary: "remove stored runs that have ended",
    notes: `A run stays if it has not ended, is in use, owes a rollback or has an unknown
outcome. One that is removed can no longer be rolled back or learnt from.`,
    examples: ["rbk prune --older-than 30d --dry-run", "rbk prune --keep 100"],
    exits: { 0: "pruned", 1: "a named run stays, or a removal failed" },
  })
    .argument("[runs...]", `${RUN}; it is removed even if it is damaged`)
    .option("--older-than <duration>", "remove runs with no record in this time, such as 30d", age)
    .option("--keep <n>", "keep the newest n runs, however old", wholeNumber(0))
    .addOption(dryRunOption());
  withFormats(command).action(
    lazily(
      () => import("./commands/prune.js"),
      (m) => m.prune,
    ),
  );
}
