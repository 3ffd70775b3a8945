// What a run did, in the terms of a picture.
import type { Outcome, Position, RunbookTrace, RunSummary } from "rbk/supervisor";
import { count, type Edge, type Step, UsageError, type ValidRunbook } from "rbk/validator";

export interface RunOptions {
  /** The run to show, as `Supervisor.trace` or `traceRun` gives it. */
  trace?: RunbookTrace & { summary?: Pick<RunSummary, "run" | "status"> };
}

export type StepState = "passed" | "failed" | "skipped" | "running" | "waiting" | "unreached";

export interface StepProgress {
  state: StepState;
  text: string;
  attempts: number;
  reason?: string;
}

export interface Progress {
  /** The run's id and status, as far as they are known. */
  caption: string;
  of(step: Step): StepProgress;
  took(edge: Edge): boolean;
  retried(step: Step): boolean;
}

const OUTCOMES: Record<Outcome, [StepState, string]> = {
  passed: ["passed", "passed"],
  failed: ["failed", "failed"],
  broken: ["failed", "broke"],
  timed_out: ["failed", "timed out"],
  stopped: ["failed", "stopped"],
  unknown: ["failed", "outcome unknown"],
  skipped: ["skipped", "skipped"],
};

const PASSES: Partial<Record<Step["kind"], string>> = { gate: "approved", decision: "decided" };

const WAITS: Record<NonNullable<Position["waitingFor"]>, string> = {
  approval: "waiting for approval",
  manual: "waiting for a person",
  task: "waiting for the task",
  judgement: "waiting for a judgement",
  decision: "waiting for a decision",
  failure: "failed, waiting for a choice",
  secret: "waiting for a secret",
  unknown_outcome: "waiting: outcome unknown",
};

function innermost(trace: RunbookTrace): string | undefined {
  const callee = trace.at && trace.calls.get(trace.at.step);
  return callee?.at && (innermost(callee) ?? callee.at.step);
}

/** The name of a rollback that failed in a called runbook, or further down. Its card is not in the caller's picture. */
function failedRollbackIn(callee: RunbookTrace | undefined): string | undefined {
  if (!callee) return undefined;
  for (const { id, kind } of callee.runbook.steps) {
    const outcome = callee.steps.get(id)?.outcome;
    const hasFailed = kind === "rollback" && outcome !== undefined && OUTCOMES[outcome][0] === "failed";
    const found = hasFailed ? id : failedRollbackIn(callee.calls.get(id));
    if (found) return found;
  }
  return undefined;
}

export function progressOf(runbook: ValidRunbook, { trace }: RunOptions): Progress | undefined {
  if (!trace) return undefined;
  if (trace.runbook.text !== runbook.text)
    throw new UsageError(`the trace is not of this version of "${runbook.id}"; draw the trace's own \`runbook\``);
  const { at, summary } = trace;
  const taken = new Set(runbook.edges.filter((_, index) => trace.edges.has(trace.runbook.edges[index] as Edge)));

  function stateAt({ waitingFor }: Position): [StepState, string] {
    if (summary?.status === "interrupted") return ["waiting", "interrupted"];
    if (waitingFor) return ["waiting", WAITS[waitingFor]];
    return summary?.status === "waiting" ? ["waiting", "waiting to be resumed"] : ["running", "running"];
  }

  return {
    caption: summary ? `run ${summary.run} · ${summary.status.replace("_", " ")}` : "",
    took: (edge) => taken.has(edge),
    retried: ({ id, retry }) => retry.count > 0 && (trace.steps.get(id)?.attempts ?? 0) > 1,
    of({ id, kind }) {
      const visit = trace.steps.get(id);
      const isHere = at?.step === id;
      if (!visit && !isHere) return { state: "unreached", text: "not reached", attempts: 0 };
      const { attempts = 0, outcome = "stopped", reason, isDenied } = visit ?? {};
      const rollback = isHere ? undefined : failedRollbackIn(trace.calls.get(id));
      if (rollback)
        return { state: "failed", text: "rollback failed", attempts, reason: `its rollback "${rollback}" failed` };
      const [state, word] = isHere ? stateAt(at) : OUTCOMES[outcome];
      const said = (state === "passed" && PASSES[kind]) || (state === "failed" && isDenied ? "denied" : word);
      const inside = isHere ? innermost(trace) : undefined;
      const tries = isHere ? `attempt ${attempts}` : count(attempts, "attempt");
      const text = `${said}${inside ? ` at ${inside}` : ""}${attempts > 1 ? ` · ${tries}` : ""}`;
      return { state, text, attempts, reason };
    },
  };
}
