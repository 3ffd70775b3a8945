import { quote, series } from "rbk/validator";
import { APPROVAL_CHOICES, choicesFor, choiceThatGives } from "./effects.js";
import type { Answered, Expired, Outcome, TimedEvent } from "./events.js";
import type { Router } from "./routing.js";
import type { Phase } from "./state.js";
import { afterAnswer } from "./task.js";

export const DENIED = "it was denied";

type Waiting = Extract<Phase, { is: "waiting" }>;

const CONCLUSIONS: Record<string, { outcome: Outcome; reason?: string }> = {
  done: { outcome: "passed" },
  failed: { outcome: "failed", reason: "it was reported as failed" },
  pass: { outcome: "passed" },
  fail: { outcome: "failed", reason: "it was judged false" },
  unsure: { outcome: "broken", reason: "the person who judged it could not tell" },
};

/** Each of these returns why the event is refused, or nothing after acting on it. */
export function onAnswered(router: Router, event: Answered & TimedEvent): string | undefined {
  const { state, step, frame } = router;
  if (state.phase.is !== "waiting") return "the run is not waiting for an answer";
  const asking = state.task?.asking;
  const isForCall = asking?.question === event.question;
  const phase: Waiting = isForCall ? { ...state.phase, ...asking, for: "approval" } : state.phase;
  const { choice, actor, values } = event;
  const now = Date.parse(event.at);
  const choices = isForCall ? APPROVAL_CHOICES : choicesFor(phase.for, step, frame);

  if (event.question !== phase.question)
    return `question ${event.question} is no longer open; the run now asks question ${asking?.question ?? phase.question}`;
  if (phase.expires !== undefined && now >= phase.expires) return "the question has expired";
  if (actor.kind !== "person" && (actor.kind !== "agent" || (phase.for !== "task" && phase.for !== "decision"))) {
    return "only a person can answer this question";
  }
  if (!choices.includes(choice))
    return `${quote(choice)} is not an answer to this question; choose ${series(choices.map(quote), "or")}`;
  if (phase.for === "approval" && choice === "approve" && event.code !== phase.code) {
    return event.code === undefined ? "an approval must quote its code" : "that is not the code of the open approval";
  }
  const missing =
    choice === choiceThatGives(phase.for, step)
      ? step.captures.filter(({ name }) => !Object.hasOwn(values ?? {}, name))
      : [];
  if (missing.length > 0)
    return `this answer needs a value for ${series(
      missing.map(({ name }) => quote(name)),
      "and",
    )}`;

  if (isForCall && state.task) {
    state.task = afterAnswer(state.task, event, step.validForMs);
    return undefined;
  }
  if (phase.for !== "judgement") state.pending = values;
  if (phase.for === "decision") state.phase = { is: "concluding", outcome: "passed", case: choice };
  else if (choice === "skip") router.follow(step.next, "next");
  else if (phase.for === "approval") approveOrDeny(router, phase, choice === "approve", now);
  else if (choice === "retry") router.retryByChoice();
  else if (phase.for === "failure") router.follow("abort");
  else if (phase.for !== "unknown_outcome")
    state.phase = { is: "concluding", ...(CONCLUSIONS[choice] as { outcome: Outcome }) };
  else if (choice === "done") router.pass(values);
  // Only a person's own "retry" repeats a change whose outcome was unknown.
  else if (choice === "failed") router.giveUp("was interrupted, and reported as failed");
  else {
    state.trouble = `the outcome of step "${step.id}" is unknown`;
    router.end("aborted");
  }
  return undefined;
}

function approveOrDeny(router: Router, { digests = {} }: Waiting, approved: boolean, now: number): void {
  const { state, step } = router;
  if (approved)
    for (const [id, digest] of Object.entries(digests))
      router.setApproval(id, { digest, expires: now + step.validForMs });
  if (step.kind === "gate")
    state.phase = approved
      ? { is: "concluding", outcome: "passed" }
      : { is: "concluding", outcome: "failed", reason: DENIED };
  else if (approved) router.approach();
  else router.giveUp("was denied");
}

export function onExpired({ state }: Router, event: Expired & TimedEvent): string | undefined {
  const { phase } = state;
  if (phase.is !== "waiting" || ![phase.question, state.task?.asking?.question].includes(event.question))
    return "the question is not open";
  if (phase.expires === undefined || Date.parse(event.at) < phase.expires) return "the question has not expired";
  state.phase = { is: "concluding", outcome: "timed_out", reason: "it expired with no answer" };
  return undefined;
}
