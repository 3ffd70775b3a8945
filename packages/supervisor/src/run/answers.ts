import { closest, didYouMean, quote, series, type Value } from "rbk/validator";
import { choiceThatGives } from "../core/effects.js";
import type { Actor, Answered, Question } from "../core/events.js";
import { current, stepAt } from "../core/state.js";
import { readValue } from "../inputs.js";
import { RefusedError } from "../journal/ledger.js";
import { holdCaptures } from "./commands.js";
import { handleOf, type RunContext } from "./context.js";
import type { Driver } from "./driver.js";

export interface Answer {
  /** One of the question's `choices`. A `secret` question has none. */
  choice?: string;
  /** The approval's code. */
  code?: string;
  /** What the question lists under `values`. */
  values?: Readonly<Record<string, unknown>>;
  /** The id of the question that was seen. If another is open by now, the answer is refused. */
  question?: number;
  note?: string;
  /** Default: the supervisor's. */
  actor?: Actor;
}

export async function recordAnswer(
  context: RunContext,
  driver: Driver,
  answer: Answer & { actor: Actor },
): Promise<void> {
  const { ledger, clock, redactor } = context;
  const { actor, choice = "" } = answer;
  await ledger.refresh();
  const { task } = ledger.history;
  const question = task?.choices.includes(choice) ? task : ledger.history.question;
  if (!question) throw new RefusedError(`the run is not waiting for an answer${lastExpiry(context)}`);
  if (question.for === "secret") {
    if (answer.values && answer.choice === undefined) return driver.secrets.give(answer.values, actor);
    throw new RefusedError("the run is waiting for a secret, which only the process that resumes it can be given");
  }
  if (question.expires !== undefined && clock.now() >= Date.parse(question.expires)) {
    await ledger.record({ type: "expired", question: question.id });
    throw new RefusedError(`the question expired at ${question.expires}, and the answer comes too late`);
  }
  if (question.for === "unknown_outcome" && choice !== "abort") await driver.refuseWhileProcessesLive();
  if (question === task && choice === "done") await refuseWhileCallsRun(context);

  await ledger.record(
    {
      type: "answered",
      question: answer.question ?? question.id,
      choice,
      code: choice === "approve" ? answer.code?.trim().toUpperCase() : undefined,
      values: givenCaptures(context, question, answer),
      note: answer.note && redactor.text(answer.note),
    },
    actor,
  );
}

async function refuseWhileCallsRun(context: RunContext): Promise<void> {
  for (const execution of context.ledger.state.task?.running ?? []) {
    const pids = await context.executor.survivors(handleOf(context, execution));
    if (pids.length > 0)
      throw new RefusedError(`a command of the task is still running (${pids.join(", ")}); wait for it to end`);
  }
}

function lastExpiry({ ledger: { state, history } }: RunContext): string {
  const last = history.executions.at(-1);
  const hasExpired =
    state.phase.is === "concluding"
      ? state.phase.outcome === "timed_out"
      : last?.kind === "gate" && last.outcome === "timed_out";
  return hasExpired ? ": its last question has expired" : "";
}

function givenCaptures(context: RunContext, question: Question, { choice, values = {} }: Answer): Answered["values"] {
  const step = stepAt(context.runbook, current(context.ledger.state));
  const wanted = choice === choiceThatGives(question.for, step) ? step.captures : [];
  const names = wanted.map(({ name }) => name);
  const stranger = Object.keys(values).find((name) => !names.includes(name));
  if (stranger !== undefined) {
    const taken =
      names.length > 0
        ? `; it takes ${series(
            names.map((name) => quote(name)),
            "and",
          )}`
        : "";
    throw new RefusedError(
      `this answer takes no value ${quote(stranger)}${didYouMean(closest(stranger, names)) || taken}`,
    );
  }
  // The core names whatever is missing.
  if (wanted.length === 0 || names.some((name) => !Object.hasOwn(values, name))) return undefined;

  const parsed: Record<string, Value> = {};
  for (const capture of wanted) {
    const { value, fault } = readValue(capture, values[capture.name]);
    if (value === undefined)
      throw new RefusedError(`the value for "${capture.name}" does not fit: ${context.redactor.text(fault ?? "")}`);
    parsed[capture.name] = value;
  }
  return holdCaptures(context, step, `q${question.id}`, parsed);
}
