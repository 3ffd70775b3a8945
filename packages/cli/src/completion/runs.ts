import { type RunSummary, Supervisor } from "rbk/supervisor";
import type { Candidate } from "./candidates.js";
import type { Line } from "./line.js";

/** Of runs that have ended, only so many are offered. */
const RECENT = 30;

const hasEnded = ({ ending }: RunSummary) => ending !== undefined;
const isUnfinished = (run: RunSummary) => !hasEnded(run);
const asks = (choice: string) => (run: RunSummary) => run.waiting?.choices.includes(choice) === true;

/** The runs that a command can take, where that is not all. */
export const FITS: Record<string, (run: RunSummary) => boolean> = {
  approve: asks("approve"),
  deny: asks("deny"),
  answer: ({ waiting }) => waiting !== undefined && waiting.for !== "secret",
  resume: isUnfinished,
  abort: isUnfinished,
  mcp: isUnfinished,
  setup: isUnfinished,
  hook: isUnfinished,
  rollback: ({ ending }) => ending !== undefined && ending.offered.length + ending.owed.length > 0,
  record: hasEnded,
  prune: hasEnded,
};

export async function runsFor({ command }: Line): Promise<Candidate[]> {
  const fits = FITS[command.name()];
  return (await new Supervisor().list({ recent: RECENT })).flatMap((run) => {
    if (run.status === "damaged") return fits ? [] : { word: run.run, about: run.status };
    const about = `${run.runbook}, ${run.status.replace("_", " ")}${run.waiting ? ` at ${run.waiting.step}` : ""}`;
    return !fits || fits(run) ? { word: run.run, about } : [];
  });
}

const runOf = ({ named }: Line) => new Supervisor().status(named.get("run") ?? "");

export async function choicesOf(line: Line): Promise<Candidate[]> {
  return ((await runOf(line)).waiting?.choices ?? []).map((word) => ({ word }));
}

export async function valuesOf(line: Line): Promise<Candidate[]> {
  const values = (await runOf(line)).waiting?.values ?? [];
  return values.flatMap(({ name, type, secret, description }) =>
    secret ? [] : { word: `${name}=`, about: description ?? type },
  );
}

export async function stepsOf(line: Line): Promise<Candidate[]> {
  return (await runOf(line)).steps.map(({ id }) => ({ word: id }));
}
