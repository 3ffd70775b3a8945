import { FileStore, type RunSummary, type UnreadableRun } from "rbk/supervisor";
import { count, formatDuration, UsageError } from "rbk/validator";
import { formatSummary } from "../run/summary.js";
import { supervisorFor } from "../run/supervisor.js";
import { actorName, oneLine, paint, plainTime, printJson } from "../run/text.js";
import { type Style, styleFor } from "../style.js";

const STATUS_WIDTH = "interrupted".length;
const RECENT = 20;

interface StatusFlags {
  json?: boolean;
  all?: boolean;
  recent?: number;
}

export async function status(id: string | undefined, { json, all, recent }: StatusFlags): Promise<number> {
  const supervisor = supervisorFor();
  const style = styleFor(process.stdout);
  if (id === undefined) {
    // A script cannot see that a list is cut short, so it gets all unless it asks for less.
    const runs = await supervisor.list({ recent: recent ?? (all || json ? undefined : RECENT) });
    if (json) printJson(runs);
    else process.stdout.write(runs.map((run) => listLine(run, style)).join("") + (await closing(runs.length, style)));
    return 0;
  }
  if (all || recent) throw new UsageError("--all and --recent are for the list of runs; leave out the run, or them");

  const transcript = await supervisor.transcript(id);
  const summary = await transcript.summary();
  if (json) {
    printJson(summary);
    return 0;
  }
  const { runbook, title, started, reason, steps, running } = summary;
  const why = (index: number) => transcript.history.executions[index]?.reason;
  const line = (state: string, step: string, attempt: number, remark?: string) =>
    `  ${state}  ${step}${attempt > 1 ? ` (attempt ${attempt})` : ""}${remark ? `: ${oneLine(remark)}` : ""}\n`;
  const text = [
    `${style.bold(runbook)}: ${oneLine(title)}\n`,
    `Started ${plainTime(started.at)} UTC by ${actorName(started.by)}${reason ? `: ${oneLine(reason)}` : ""}\n\n`,
    ...steps.map(({ id: step, attempt, outcome }, index) => line(paint(outcome, style, 9), step, attempt, why(index))),
    running ? line(paint("running", style, 9), running.id, running.attempt) : "",
    steps.length > 0 || running ? "\n" : "",
    formatSummary(summary, style, { isAttached: await transcript.journal.isClaimed() }),
  ];
  process.stdout.write(text.join(""));
  return 0;
}

async function closing(shown: number, style: Style): Promise<string> {
  if (shown === 0) return "There are no runs yet. Start one with `rbk run`.\n";
  const hidden = (await new FileStore().list()).length - shown;
  if (hidden <= 0) return "";
  return `${style.dim(`Not shown: ${count(hidden, "older run")}, all ended. See \`rbk status --all\` and \`rbk prune --help\`.`)}\n`;
}

function listLine(summary: RunSummary | UnreadableRun, style: Style): string {
  const start = `${summary.run}  ${paint(summary.status, style, STATUS_WIDTH)}`;
  if (summary.status === "damaged") return `${start}  ${oneLine(summary.error)}\n`;
  const { runbook, started, waiting, reason } = summary;
  const age = `${formatDuration(Math.max(1, Math.round((Date.now() - Date.parse(started.at)) / 1000)) * 1000)} ago`;
  const remark = [waiting && `${waiting.for.replace("_", " ")} at ${waiting.step}`, reason && oneLine(reason)]
    .filter(Boolean)
    .join("; ");
  return `${start}  ${age.padStart(10)}  ${runbook}${remark ? style.dim(`  ${remark}`) : ""}\n`;
}
