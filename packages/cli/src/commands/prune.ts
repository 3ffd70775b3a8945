import type { PrunedRun, Pruning, SparedRun } from "rbk/supervisor";
import { count, UsageError } from "rbk/validator";
import { supervisorFor } from "../run/supervisor.js";
import { oneLine, printJson } from "../run/text.js";

interface PruneFlags {
  olderThan?: number;
  keep?: number;
  dryRun?: boolean;
  json?: boolean;
}

const MOST_SHOWN = 20;

export async function prune(runs: string[], { olderThan, keep, dryRun, json }: PruneFlags): Promise<number> {
  const hasCriterion = olderThan !== undefined || keep !== undefined;
  if (hasCriterion && runs.length > 0) throw new UsageError("name runs, or give --older-than or --keep, but not both");
  if (!hasCriterion && runs.length === 0)
    throw new UsageError("say which runs to remove, as in `rbk prune --older-than 30d` or `rbk prune --keep 100`");
  const pruning = await supervisorFor().prune({ runs, olderThanMs: olderThan, keep, dryRun });
  if (json) printJson(pruning);
  else process.stdout.write(formatPruning(pruning));
  for (const error of pruning.errors) process.stderr.write(`rbk: ${oneLine(error)}\n`);
  const hasFailed = pruning.spared.some(({ because }) => because === "error" || runs.length > 0);
  return hasFailed || pruning.errors.length > 0 ? 1 : 0;
}

function formatPruning({ dryRun, removed, spared, remaining }: Pruning): string {
  const section = <Run extends PrunedRun>(heading: string, runs: Run[], remark: (run: Run) => string) => [
    `${heading} ${count(runs.length, "run")}${runs.length > 0 ? ":" : "."}`,
    ...runs.slice(0, MOST_SHOWN).map((run) => `  ${run.run}  ${oneLine(remark(run))}`),
    ...(runs.length > MOST_SHOWN ? [`  and ${count(runs.length - MOST_SHOWN, "more run")}, which --json lists`] : []),
  ];
  const lines = [
    ...section(dryRun ? "Would remove" : "Removed", removed, ({ status, runbook = "" }) =>
      `${status.replace("_", " ").padEnd(11)}  ${runbook}`.trimEnd(),
    ),
    ...(spared.length > 0 ? section(dryRun ? "Would spare" : "Spared", spared, whySpared) : []),
    ...(spared.length > 0 ? ["`rbk status <run>` says what each needs."] : []),
    `${count(remaining, "run")} ${dryRun ? "would be left. Nothing was removed" : "left"}.`,
  ];
  return `${lines.join("\n")}\n`;
}

function whySpared({ status, because, error = "" }: SparedRun): string {
  switch (because) {
    case "unfinished":
      return `it is ${status}`;
    case "owes_rollback":
      return "it owes a rollback";
    case "unknown_outcome":
      return "the outcome of a change is unknown";
    case "damaged":
      return "this rbk cannot read it; name it to remove it";
    default:
      return error;
  }
}
