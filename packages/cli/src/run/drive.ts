import { once } from "node:events";
import type { AdvanceOptions, Run, RunSummary } from "rbk/supervisor";
import { printable, UsageError } from "rbk/validator";
import { styleFor } from "../style.js";
import { Progress } from "./progress.js";
import { attendAtTerminal, hasTerminal } from "./prompt.js";
import { answerCommands, exitCodeOf, formatQuestion, formatSummary } from "./summary.js";
import { printJson } from "./text.js";

export interface DriveFlags {
  dotenv?: string;
  inputsFile?: string;
  wait?: boolean;
  quiet?: boolean;
  json?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Advances a run with live progress, and prints how it stands. Resolves with the exit code. */
export async function drive(
  run: Run,
  flags: DriveFlags,
  advance: (options: AdvanceOptions) => Promise<RunSummary> = (options) => run.advance(options),
): Promise<number> {
  const progress = new Progress(flags.quiet === true);
  let hasRunAStep = false;
  run.subscribe(progress.subscriber);
  run.subscribe((notice) => {
    hasRunAStep ||= notice.type === "record" && notice.record.type === "step-started";
  });

  const interruption = new AbortController();
  const interrupt = () => {
    progress.say(
      interruption.signal.aborted ? "Still stopping; a command that ignores TERM is killed shortly.\n" : "Stopping.\n",
    );
    interruption.abort();
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);

  const show = attendant(run, progress, flags);
  let seen: number | undefined;
  const attend: AdvanceOptions["attend"] =
    show &&
    ((question, closed) => {
      if (hasTerminal()) seen = question.id;
      return show(question, closed);
    });

  let summary: RunSummary;
  try {
    summary = await advance({ signal: interruption.signal, attend });
    await run.close();
  } catch (error) {
    // Exit code 2 promises that nothing ran.
    if (!hasRunAStep || !(error instanceof UsageError)) throw error;
    progress.say(`rbk: ${printable(error.message)}\n`);
    summary = await run.status();
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
  progress.say("\n");
  // A prompt that was left has just shown its question, but a result that is saved or piped must still hold it.
  printResult(summary, flags, process.stdout.isTTY ? seen : undefined);
  return exitCodeOf(summary);
}

export function printResult(summary: RunSummary, { json, ...files }: DriveFlags, seen?: number): void {
  const stream = json ? process.stderr : process.stdout;
  stream.write(formatSummary(summary, styleFor(stream), { ...files, seen }));
  if (json) printJson(summary);
}

function attendant(run: Run, progress: Progress, { wait }: DriveFlags): AdvanceOptions["attend"] {
  if (hasTerminal()) {
    return (question, closed) => {
      progress.say("");
      return progress.during(() => attendAtTerminal(run, question, closed));
    };
  }
  if (!wait) return undefined;
  return async (question, closed) => {
    // No other process can hand this one a secret.
    if (question.for === "secret" || closed.aborted) return;
    const answered = once(closed, "abort");
    const { asked } = await run.status();
    progress.say(formatQuestion(question, styleFor(process.stderr), asked) + answerCommands(run.id, question));
    await answered;
  };
}
