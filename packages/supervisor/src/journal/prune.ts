import { UsageError } from "rbk/validator";
import type { JournalRecord } from "../core/events.js";
import type { RunStatus, RunSummary } from "./history.js";
import { newestFirst, readListed } from "./listing.js";
import { RunBusyError, type Store, StoreError } from "./store.js";

/** Give `runs`, or one or both of the others. With both, a run is removed only if each lets it go. */
export interface PruneOptions {
  /** Removes the runs whose last record is older than this. */
  olderThanMs?: number;
  /** Removes all but the newest so many. */
  keep?: number;
  /** Removes just these, also if they are damaged. */
  runs?: readonly string[];
  dryRun?: boolean;
}

export interface PrunedRun {
  run: string;
  status: RunStatus | "damaged";
  runbook?: string;
}

/** A run that was asked for, and stays. */
export interface SparedRun extends PrunedRun {
  because: "unfinished" | "locked" | "owes_rollback" | "unknown_outcome" | "damaged" | "error";
  error?: string;
}

export interface Pruning {
  dryRun: boolean;
  /** Newest first, as is `spared`. */
  removed: PrunedRun[];
  spared: SparedRun[];
  /** How many runs are left. */
  remaining: number;
  /** What was left over by a crash or a removed run, and could not be cleared. */
  errors: string[];
}

interface Candidate extends PrunedRun {
  started?: { at: string };
  updated?: string;
  revision?: string;
  obstacle?: Pick<SparedRun, "because" | "error">;
}

export function checkCriteria({ olderThanMs, keep, runs = [] }: PruneOptions): void {
  if ((olderThanMs === undefined && keep === undefined) === (runs.length === 0))
    throw new UsageError("to prune, give either an age or a number of runs to keep, or else the runs themselves");
  if (olderThanMs !== undefined && !(Number.isFinite(olderThanMs) && olderThanMs >= 0))
    throw new UsageError("olderThanMs must be a number, 0 or more");
  if (keep !== undefined && !(Number.isInteger(keep) && keep >= 0))
    throw new UsageError("keep must be a whole number, 0 or more");
}

/** `options.runs` are whole ids. */
export async function pruneRuns(store: Store, options: PruneOptions, now: number): Promise<Pruning> {
  const { olderThanMs, keep = 0, runs: named = [], dryRun = false } = options;
  if (!store.remove) throw new UsageError("this store cannot remove runs");
  const ids = await store.list();
  const found: Candidate[] = [];
  for (const run of named.length > 0 ? new Set(named) : ids) {
    const candidate = await examine(store, run, named.length > 0);
    if (candidate) found.push(candidate);
  }

  const pruning: Pruning = { dryRun, removed: [], spared: [], remaining: ids.length, errors: [] };
  let readable = 0;
  for (const { started, updated, revision, obstacle, ...run } of newestFirst(found)) {
    // A damaged run does not take the place of one that the user means to keep.
    if (started && ++readable <= keep) continue;
    if (updated && olderThanMs !== undefined && !(now - Date.parse(updated) > olderThanMs)) continue;
    const refusal = obstacle ?? (await remove(store, run.run, revision, dryRun));
    if (refusal) pruning.spared.push({ ...run, ...refusal });
    else pruning.removed.push(run);
  }
  pruning.remaining -= pruning.removed.length;
  if (!dryRun) pruning.errors = (await store.sweep?.()) ?? [];
  return pruning;
}

async function examine(store: Store, run: string, isNamed: boolean): Promise<Candidate | undefined> {
  const journal = await store.open(run);
  // Taken first, so that a record which is added from here on stops the removal.
  const revision = journal.revision?.();
  const listed = await readListed(store, run);
  if (!listed) return undefined;
  const { summary, transcript } = listed;
  const { status } = summary;
  if (status === "damaged")
    return { run, status, revision, obstacle: isNamed ? undefined : { because: "damaged", error: summary.error } };
  const because = obstacleIn(summary, transcript?.records ?? []);
  const { runbook, started, updated } = summary;
  return { run, status, runbook, started, updated, revision, obstacle: because && { because } };
}

function obstacleIn({ ending }: RunSummary, records: JournalRecord[]): SparedRun["because"] | undefined {
  if (!ending) return "unfinished";
  if (ending.owed.length > 0) return "owes_rollback";
  return hasUnknownOutcome(records) ? "unknown_outcome" : undefined;
}

/** A change was cut short, and nobody has said what became of it. */
function hasUnknownOutcome(records: JournalRecord[]): boolean {
  let unknown = 0;
  let question: number | undefined;
  for (const record of records) {
    if (record.type === "step-finished" && record.outcome === "unknown") unknown++;
    else if (record.type === "asked" && record.question.for === "unknown_outcome") question = record.question.id;
    else if (record.type === "answered" && record.question === question && record.choice !== "abort") unknown--;
  }
  return unknown > 0;
}

async function remove(
  store: Store,
  run: string,
  revision: string | undefined,
  dryRun: boolean,
): Promise<Candidate["obstacle"]> {
  try {
    await store.remove?.(run, { revision, dryRun });
    return undefined;
  } catch (error) {
    if (!(error instanceof RunBusyError || error instanceof StoreError)) throw error;
    return { because: error instanceof RunBusyError ? "locked" : "error", error: error.message };
  }
}
