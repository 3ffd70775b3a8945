import type { Step } from "rbk/validator";
import type { Observed, StepFinished, StepStarted, TimedEvent } from "./events.js";
import type { Router } from "./routing.js";
import { type Frame, isChange, nameOf } from "./state.js";

/** Whether a sample that starts now is the last of its hold. The count keeps the bound if the clock goes back. */
export function nextSample({ hold }: Step, frame: Pick<Frame, "hold">, now: number): Frame["hold"] {
  if (!hold) return undefined;
  const samples = (frame.hold?.samples ?? 0) + 1;
  const until = frame.hold?.until ?? now + hold.forMs;
  return { samples, until, isLast: now >= until || samples > Math.ceil(hold.forMs / hold.everyMs) };
}

/** Each of these returns why the event is refused, or nothing after acting on it. */
export function onStarted(router: Router, event: StepStarted & TimedEvent): string | undefined {
  const { state, frame, step, approval } = router;
  if (state.phase.is !== "starting" || event.step !== nameOf(frame) || event.execution !== state.executions + 1) {
    return `step "${event.step}" is not the one to start`;
  }
  if (frame.undoes !== undefined && state.background.length > 0) return "a background action is still running";
  if (router.needsApproval) {
    if (!approval || approval.digest !== event.approval) return `step "${event.step}" is not approved as it now stands`;
    if (Date.parse(event.at) >= (approval.expires ?? Infinity))
      return `the approval of step "${event.step}" is too old`;
    router.setApproval(step.id, { digest: approval.digest });
  }

  if (!frame.hold) frame.attempts++;
  if (step.hold) frame.hold = nextSample(step, frame, Date.parse(event.at));
  frame.execution = ++state.executions;
  state.pending = state.unsettled = undefined;
  // An attempt that was refused ran nothing, so there is nothing of it to undo.
  if (event.refused === undefined && frame.undoes === undefined && isChange(step)) router.listChange(false);

  if (event.refused !== undefined)
    state.phase = { is: "concluding", outcome: step.kind === "check" ? "broken" : "failed", reason: event.refused };
  else if (step.command || step.cases[0]?.when) state.phase = { is: "running" };
  else if (step.call) {
    frame.loop = { index: 0, items: event.items ?? 1, outputs: [] };
    router.continueCall();
  } else if (step.kind === "gate") {
    // Whatever route the run takes from here, a step that this gate lists needs a yes, even if an earlier gate gave one.
    for (const id of step.approves) router.setApproval(id, null);
    state.phase = { is: "asking", for: "approval" };
  } else state.phase = { is: "asking", for: step.kind === "task" || step.kind === "decision" ? step.kind : "manual" };
  return undefined;
}

export function onObserved(router: Router, event: Observed): string | undefined {
  const { state, frame, step } = router;
  if (state.phase.is !== "running" || event.execution !== frame.execution)
    return `execution ${event.execution} is not running`;
  if (step.kind !== "check" || step.assert) return "no person judges this step";
  state.pending = event.captures;
  if (state.aborting) router.end("aborted");
  else state.phase = { is: "asking", for: "judgement" };
  return undefined;
}

export function onFinished(router: Router, event: StepFinished & TimedEvent): string | undefined {
  const { state, frame, step } = router;
  const { phase } = state;
  const { outcome } = event;
  const open = state.frames.findLast(({ execution }) => execution !== undefined);
  if (open?.execution !== event.execution || !["running", "concluding", "ending"].includes(phase.is))
    return `execution ${event.execution} is not running`;
  if (state.task?.running.length) return "a command of the task is still running";
  open.execution = state.task = undefined;
  if (phase.is === "ending") return undefined;

  const captures = phase.is === "running" ? event.captures : state.pending;
  const route =
    step.kind === "decision" && event.case !== undefined
      ? step.cases.find(({ label }) => label === event.case)?.next
      : step.next;
  if (outcome === "passed") {
    const isJudged = step.kind === "check" && !step.assert;
    if (phase.is === "concluding" ? phase.outcome !== "passed" || phase.case !== event.case : isJudged)
      return `step "${event.step}" has not passed`;
    if (route === undefined || step.captures.some(({ name }) => !Object.hasOwn(captures ?? {}, name)))
      return `step "${event.step}" lacks a capture or a case`;
    if (step.background) state.background = [...state.background, event.execution];
  } else if (step.command) state.unsettled = event.execution;
  state.pending = undefined;

  const wasCutShort = outcome === "stopped" || outcome === "unknown";
  if (outcome === "passed" && frame.hold?.isLast === false) {
    const now = Date.parse(event.at);
    state.phase = { is: "starting", notBefore: Math.min(now + (step.hold?.everyMs ?? 0), frame.hold.until) };
  } else if (outcome === "passed") router.pass(captures, route, event.case);
  else if (wasCutShort && isChange(step)) state.phase = { is: "asking", for: "unknown_outcome" };
  else if (wasCutShort) router.approach();
  else router.fail(outcome, Date.parse(event.at));
  return undefined;
}
