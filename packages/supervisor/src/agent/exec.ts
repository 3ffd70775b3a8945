// Runs a command that an agent chose and that has been allowed.
import { type CommandAnalysis, type Step, WRITE } from "rbk/validator";
import type { CallAllowed } from "../core/events.js";
import { MASK } from "../core/held.js";
import { RefusedError } from "../journal/ledger.js";
import { capturesSecret, runCommand } from "../run/commands.js";
import { handleOf, type RunContext } from "../run/context.js";
import { confinementOf, type Launch } from "../run/scope.js";
import type { CommandResult } from "./calls.js";
import { showsVariables } from "./commands.js";
import { Excerpt } from "./excerpt.js";

export interface ExecOptions {
  /** Default: the task's folder. */
  cwd?: string;
  /** Default: ten minutes. It never outlasts the task. */
  timeoutMs?: number;
  /** How much of each stream the result holds. The journal has it all. Default: 16 KiB. */
  outputBytes?: number;
  signal?: AbortSignal;
}

/** In a sandbox these would see other processes wrongly, or could not work at all. */
const NEEDS_THE_MACHINE = /^(lsof|fuser|ss|netstat|kill|pkill|killall|renice|dmesg|systemctl|sudo|doas)$/;

export async function confinementFor(
  context: RunContext,
  step: Step,
  { commands, needs, footprint }: CommandAnalysis,
): Promise<NonNullable<CallAllowed["confinement"]>> {
  const isWhollyRead =
    commands.every(({ effect, known }) => known && effect !== "unknown") &&
    needs.every(({ capability }) => capability !== WRITE) &&
    !(footprint && showsVariables(step.command?.run ?? "", footprint));
  const runsBare = step.confined && isWhollyRead && commands.some(({ program }) => NEEDS_THE_MACHINE.test(program));
  return runsBare ? "analysed" : confinementOf(context, step);
}

export async function execute(
  context: RunContext,
  step: Step,
  launch: Launch,
  execution: number,
  { outputBytes = 16_384, signal }: ExecOptions,
): Promise<Omit<CommandResult, "decision">> {
  const { ledger, executor, redactor } = context;
  const excerpts = { stdout: new Excerpt(outputBytes), stderr: new Excerpt(outputBytes) };
  const stop = new AbortController();
  const abort = () => stop.abort();
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();
  const stopWatching = ledger.watch(() => ledger.state.phase.is !== "waiting" && abort());
  try {
    const { result, output } = await runCommand(context, launch, execution, stop.signal, {
      keep: false,
      execution: capturesSecret(step) ? undefined : execution,
      tap: (stream, chunk) => excerpts[stream].add(chunk),
    });
    if (result.leftProcesses) await executor.stop(handleOf(context, execution));
    const { ended, durationMs } = result;
    const exitCode = result.exitCode ?? undefined;
    await ledger
      .record({
        type: "call-finished",
        execution,
        ended,
        exit_code: exitCode,
        duration_ms: durationMs,
        output: output.stored,
        output_withheld: capturesSecret(step) || undefined,
      })
      .catch((error) => {
        // The task has ended, and whoever drives the run has recorded the stop.
        if (!(error instanceof RefusedError)) throw error;
      });
    const code = ledger.state.task?.asking?.code;
    const shown = (excerpt: Excerpt) => (code ? String(excerpt).replaceAll(code, MASK) : String(excerpt));
    const how = {
      exited: `It exited with ${exitCode}`,
      timed_out: "It ran out of time, and was stopped",
      stopped: "It was stopped",
      not_started: "It could not be started",
    }[ended];
    const reason = `${how}${result.explanation ? `: ${redactor.text(result.explanation)}` : ""}.`;
    return { reason, ended, exitCode, stdout: shown(excerpts.stdout), stderr: shown(excerpts.stderr) };
  } finally {
    stopWatching();
    signal?.removeEventListener("abort", abort);
  }
}
