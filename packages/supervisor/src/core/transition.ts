import { quote, type ValidRunbook } from "rbk/validator";
import { onAnswered, onExpired } from "./answers.js";
import { firstStep, inputValues } from "./calls.js";
import { type Effect, effectOf } from "./effects.js";
import type { Asked, CallAllowed, RollbackRequested, TimedEvent } from "./events.js";
import { onFinished, onObserved, onStarted } from "./executions.js";
import type { Held } from "./held.js";
import { Router, type Watcher } from "./routing.js";
import { isKept, nameOf, newFrame, type State, skipNames } from "./state.js";
import { afterAsking, afterCall, newTask, type Task } from "./task.js";

export interface Transition {
  state: State;
  effect: Effect;
  /** Why the event was refused. The state is then the one that was given. */
  refused?: string;
}

export function begin(runbook: ValidRunbook, inputs: Record<string, Held>): Transition {
  const frames = [newFrame({ calls: [], step: firstStep(runbook), values: inputValues(inputs) }, 0)];
  const state: State = {
    phase: { is: "starting" },
    frames,
    changes: [],
    executions: 0,
    questions: 0,
    background: [],
    secrets: {},
    kept: [],
    leaves: [],
    aborting: false,
    pending: undefined,
    unsettled: undefined,
    trouble: undefined,
    task: undefined,
    denials: 0,
  };
  new Router(runbook, state).approach();
  return { state, effect: effectOf(runbook, state) };
}

/** Pure. The host must store the event before it acts on the effect. `watch` is told each move, as it is made. */
export function transition(runbook: ValidRunbook, before: State, event: TimedEvent, watch?: Watcher): Transition {
  const router = new Router(runbook, { ...before, frames: before.frames.map((frame) => ({ ...frame })) }, watch);
  const refused = apply(router, event);
  if (refused !== undefined) return { state: before, effect: effectOf(runbook, before), refused };

  const { state } = router;
  if (state.aborting && state.phase.is !== "running" && state.phase.is !== "concluding") {
    state.aborting = false;
    state.trouble = "someone aborted it";
    if (state.phase.is !== "ending") router.end("aborted");
  }
  return { state, effect: effectOf(runbook, state) };
}

function apply(router: Router, event: TimedEvent): string | undefined {
  const { state, frame } = router;
  switch (event.type) {
    case "step-started":
      return onStarted(router, event);
    case "observed":
      return onObserved(router, event);
    case "step-finished":
      return onFinished(router, event);
    case "asked":
      return onAsked(router, event);
    case "answered":
      return onAnswered(router, event);
    case "expired":
      return onExpired(router, event);
    case "rollback-requested":
      return onRollbackRequested(router, event);
    case "call-allowed":
      return onCallAllowed(router, event);
    case "call-denied":
      state.denials++;
      return undefined;
    case "call-finished":
      if (!state.task?.running.includes(event.execution)) return `execution ${event.execution} is not running`;
      state.task = { ...state.task, running: state.task.running.filter((execution) => execution !== event.execution) };
      return undefined;
    case "approval-lapsed":
      if (state.phase.is !== "starting" || !router.approval) return "no approval is about to be used";
      router.setApproval(frame.step, null);
      router.approach();
      return undefined;
    case "abort-requested":
      if (state.phase.is === "ended") return "the run has already ended";
      state.aborting = true;
      return undefined;
    case "background-ended":
      state.background = state.background.filter((execution) => execution !== event.execution);
      return undefined;
    case "resumed":
      // Nobody watched in between, so a hold starts afresh.
      if (state.phase.is === "starting" && frame.hold) router.approach();
      return undefined;
    case "run-ended": {
      const due = effectOf(router.root, state);
      if (due.type !== "record" || due.event.type !== "run-ended" || due.event.status !== event.status)
        return "the run has not reached this ending";
      state.frames.length = 1;
      state.phase = { is: "ended" };
      return undefined;
    }
    case "run-started":
      return "the run has already started";
    case "secret-needed":
      if (state.phase.is !== "starting" && state.phase.is !== "asking") return "no step is about to start";
      state.questions = event.question.id;
      return undefined;
    case "secret-recovered":
    case "note":
    case "recovered":
      return undefined;
    default:
      return event satisfies never;
  }
}

function changeTask(state: State, after: Task | string): string | undefined {
  if (typeof after === "string") return after;
  state.task = after;
  return undefined;
}

function onCallAllowed({ state, frame }: Router, event: CallAllowed & TimedEvent): string | undefined {
  if (state.phase.is !== "waiting" || !state.task || event.step !== nameOf(frame)) return "this task is not open";
  if (event.execution !== undefined && event.execution !== ++state.executions) return "this execution is not the next";
  return changeTask(state, afterCall(state.task, event));
}

function onAsked({ state, step }: Router, event: Asked): string | undefined {
  const { phase } = state;
  const { question, digests } = event;
  if (phase.is === "waiting" && state.task && question.for === "approval" && question.id === state.questions + 1) {
    state.questions = question.id;
    return changeTask(state, afterAsking(state.task, event));
  }
  if (phase.is !== "asking" || phase.for !== question.for || question.id !== state.questions + 1)
    return "this question is not due";
  if (phase.for === "approval") {
    const due = step.kind === "gate" ? step.approves : [step.id];
    const listed = Object.keys(digests ?? {});
    if (!question.code || listed.length !== new Set(due).size || !listed.every((id) => due.includes(id)))
      return "an approval needs a code, and a digest for each step";
  }
  state.questions = question.id;
  const expires = question.expires === undefined ? undefined : Date.parse(question.expires);
  state.phase = { is: "waiting", for: phase.for, question: question.id, code: question.code, expires, digests };
  if (phase.for === "task") state.task = newTask(step.maxCommands ?? 0, expires);
  return undefined;
}

function onRollbackRequested(router: Router, { skip, actor }: RollbackRequested & TimedEvent): string | undefined {
  const { state } = router;
  if (actor.kind !== "person") return "only a person can ask for a rollback";
  if (state.phase.is !== "ended") return "the run has not ended; abort it first";
  const offered = state.changes.flat().flatMap((change) => (change?.rollback === undefined ? [] : change));
  const names = offered.flatMap((change) => skipNames(router.root, change));
  const stranger = skip.find((step) => !names.includes(step));
  if (stranger !== undefined) return `no rollback is on offer for step ${quote(stranger)}`;
  if (offered.every((change) => isKept(router.root, skip, change)))
    return `the run has nothing to roll back${skip.length > 0 ? " but what is skipped" : ""}`;
  state.kept = skip;
  state.trouble = "someone asked for a rollback";
  router.unwind();
  return undefined;
}
