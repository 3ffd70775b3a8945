import type { RunSummary } from "./history.js";
import { type Journal, type Store, StoreError } from "./store.js";
import { Transcript } from "./transcript.js";

/** A run that is listed, but whose journal cannot be read. */
export interface UnreadableRun {
  run: string;
  status: "damaged";
  steps: [];
  error: string;
}

export interface ListOptions {
  /** Only the newest so many, and each older one that has not ended or owes a rollback. */
  recent?: number;
}

/** An id starts with the second in which its run started. The first record has the millisecond. */
const secondOf = (run: string) => run.slice(0, 15);

export function newestFirst<T extends { run: string; started?: { at: string } }>(runs: T[]): T[] {
  const order = ({ run, started }: T) => secondOf(run) + (started?.at ?? "") + run;
  return runs.sort((a, b) => (order(a) < order(b) ? 1 : -1));
}

/** Undefined if the run has been removed since it was listed. */
export async function readListed(
  store: Store,
  run: string,
): Promise<{ summary: RunSummary | UnreadableRun; transcript?: Transcript } | undefined> {
  try {
    const transcript = await Transcript.read(await store.open(run));
    return { summary: await transcript.summary(), transcript };
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    if ((await store.has?.(run)) === false) return undefined;
    return { summary: { run, status: "damaged", steps: [], error: error.message } };
  }
}

export async function listRuns(store: Store, { recent }: ListOptions): Promise<(RunSummary | UnreadableRun)[]> {
  const ids = (await store.list()).sort().reverse();
  const oldestRecent = secondOf(ids[(recent ?? Infinity) - 1] ?? "");
  const runs: (RunSummary | UnreadableRun)[] = [];
  for (const run of ids) {
    if (secondOf(run) < oldestRecent && looksSettled(await store.open(run))) continue;
    const listed = await readListed(store, run);
    if (listed) runs.push(listed.summary);
  }
  const isSettled = (summary: (typeof runs)[number]) => "ending" in summary && summary.ending?.owed.length === 0;
  return newestFirst(runs).filter((summary, index) => index < (recent ?? Infinity) || !isSettled(summary));
}

/** From the last record alone, unverified: it only spares the reading of a run that nobody asked for. */
function looksSettled(journal: Journal): boolean {
  try {
    const { type, owed } = JSON.parse(journal.peekLast?.() ?? "");
    return type === "run-ended" && owed.length === 0;
  } catch {
    return false;
  }
}
