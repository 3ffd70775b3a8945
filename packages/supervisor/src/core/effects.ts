import { LIMITS, type Step, type ValidRunbook } from "rbk/validator";
import type { Outcome, QuestionKind, RunEnded, RunEvent, StepFinished } from "./events.js";
import { itemAt } from "./pile.js";
import {
  type Approval,
  type Change,
  current,
  type Frame,
  isKept,
  nameOf,
  type Phase,
  roundOf,
  type Site,
  type State,
  stepAt,
} from "./state.js";
import { entryFor } from "./table.js";

/** What the host must do next. It reports back with the event named beside each. */
export type Effect =
  /** `step-started`, and for a command or a tested decision its result. `approval-lapsed` if the approval no longer holds. */
  | {
      type: "start";
      site: Site;
      execution: number;
      attempt: number;
      notBefore?: number;
      approval?: Approval;
      undoes?: Change;
    }
  /** `step-finished` or `observed`. A host that is not running this execution has found it interrupted. */
  | { type: "await"; site: Site; execution: number; stop: boolean }
  /** `step-finished`, as given unless an artifact is missing. */
  | { type: "conclude"; site: Site; event: StepFinished }
  /** `asked`. */
  | { type: "ask"; site: Site; id: number; for: QuestionKind; choices: string[]; undoes?: Change }
  /** `answered`, or `expired`. */
  | { type: "wait"; question: number; expires?: number }
  /** `background-ended`. */
  | { type: "stop-background"; execution: number }
  /** `call-finished`, for a command of a task that is over. */
  | { type: "stop-call"; execution: number }
  /** The event itself. */
  | { type: "record"; event: RunEvent }
  | { type: "none" };

export function effectOf(root: ValidRunbook, state: State): Effect {
  const { phase } = state;
  const frame = current(state);
  const undoes = frame.undoes === undefined ? undefined : (itemAt(state.changes, frame.undoes) as Change);
  const call = state.task?.running[0];
  if (call !== undefined && phase.is !== "waiting") return { type: "stop-call", execution: call };
  const [background] = state.background;
  if (background !== undefined && (phase.is === "ending" || undoes))
    return { type: "stop-background", execution: background };

  switch (phase.is) {
    case "starting": {
      const approval = entryFor(frame.approvals, frame.step) ?? undefined;
      const attempt = frame.attempts + (frame.hold ? 0 : 1);
      return {
        type: "start",
        site: frame,
        execution: state.executions + 1,
        attempt,
        notBefore: phase.notBefore,
        approval,
        undoes,
      };
    }
    case "running":
      return { type: "await", site: frame, execution: frame.execution as number, stop: state.aborting };
    case "concluding":
      return {
        type: "conclude",
        site: frame,
        event: { ...finishing(frame, phase.outcome), reason: phase.reason, case: phase.case },
      };
    case "asking":
      return {
        type: "ask",
        site: frame,
        id: state.questions + 1,
        for: phase.for,
        choices: choicesFor(phase.for, stepAt(root, frame), frame),
        undoes,
      };
    case "waiting":
      return { type: "wait", question: phase.question, expires: phase.expires };
    case "ending": {
      const open = state.frames.findLast(({ execution }) => execution !== undefined);
      return { type: "record", event: open ? finishing(open, "stopped") : ending(root, state, phase) };
    }
    case "ended":
      return { type: "none" };
  }
}

function finishing(frame: Frame, outcome: Outcome): StepFinished {
  return { type: "step-finished", execution: frame.execution as number, step: nameOf(frame), outcome };
}

function ending(
  root: ValidRunbook,
  state: State,
  { status, reason, escalation, outputs }: Extract<Phase, { is: "ending" }>,
): RunEnded {
  const { undoes, firstChange } = current(state);
  const event: RunEnded = { type: "run-ended", status, reason, escalation, outputs, owed: [], offered: [], left: [] };
  for (const [index, change] of state.changes.flat().entries()) {
    if (!change) continue;
    const [step, { rollback }] = [nameOf(change), change];
    const isOwed = undoes !== undefined && index >= firstChange && !isKept(root, state.kept, change);
    if (rollback === undefined) event.left.push(step);
    else (isOwed ? event.owed : event.offered).push({ step, rollback, ...roundOf(root, change) });
  }
  event.owed.reverse();
  event.offered.reverse();
  if (state.leaves.length > 0) event.leaves = [...state.leaves];
  return event;
}

export const APPROVAL_CHOICES = ["approve", "deny"];

export function choicesFor(kind: QuestionKind, step: Step, frame: Frame): string[] {
  const retry = frame.chosenRetries < LIMITS.askedRetries ? ["retry"] : [];
  switch (kind) {
    case "approval":
      // A denial would lead to the same offer. Neither a gate nor a rollback can have `ask`.
      return [...APPROVAL_CHOICES, ...(step.onFail === "ask" && step.skippable ? ["skip"] : [])];
    case "manual":
    case "task":
      return ["done", "failed"];
    case "judgement":
      return ["pass", "fail", "unsure"];
    case "decision":
      return step.cases.map(({ label }) => label);
    case "failure":
      return [...retry, ...(step.skippable ? ["skip"] : []), "abort"];
    case "unknown_outcome":
      return ["done", "failed", ...retry, "abort"];
    case "secret":
      return [];
  }
}

/** The answer with which the step's captures must be given, if the question has one. */
export function choiceThatGives(kind: QuestionKind, step: Step): string | undefined {
  if (step.captures.length === 0) return undefined;
  if (kind === "approval") return step.kind === "gate" ? "approve" : undefined;
  return kind === "manual" || kind === "task" || kind === "unknown_outcome" ? "done" : undefined;
}
