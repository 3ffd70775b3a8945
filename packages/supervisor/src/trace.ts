import { type Edge, type Ending, isEnding, stepOf, type ValidRunbook, type Value } from "rbk/validator";
import { DENIED } from "./core/answers.js";
import type { JournalRecord, Outcome, QuestionKind, RunEnded } from "./core/events.js";
import { type Held, shown } from "./core/held.js";
import type { Move } from "./core/routing.js";
import { current, nameOf, type Site, type State } from "./core/state.js";
import { entryFor } from "./core/table.js";
import { begin, transition } from "./core/transition.js";
import { DamagedJournalError } from "./journal/codec.js";

/** What became of a step that the run came to. */
export interface StepTrace {
  /** How many started. The samples of a hold are one attempt, and a step whose approval was denied has none. */
  attempts: number;
  /** Of the last attempt. Absent while it is under way, and before the first. */
  outcome?: Outcome;
  /** Why it did not pass. */
  reason?: string;
  /** It failed because a person refused its approval. */
  isDenied?: boolean;
}

/** One stay at a step, with all its retries. */
export interface Visit extends StepTrace {
  /** Its id, after those of the calls that led to it: `drain/cordon`. */
  step: string;
  /** With its values filled in, and secrets masked. */
  command?: string;
  /** Of a call: the inputs of each round, secrets masked. */
  rounds?: Record<string, Value>[];
}

export interface Position {
  /** A step of this runbook. While a callee is at work, the call. */
  step: string;
  /** The open question's kind. Absent if the step is running or about to. */
  waitingFor?: QuestionKind;
}

/** The part of a run that lies in one runbook. A callee's holds all its rounds. */
export interface RunbookTrace {
  runbook: ValidRunbook;
  /** The members of `runbook.edges` that were taken, in the order first taken. */
  edges: Set<Edge>;
  /** By id. */
  steps: Map<string, StepTrace>;
  /** By the id of the call step. */
  calls: Map<string, RunbookTrace>;
  /** Absent once the run has ended, or has left this runbook. */
  at?: Position;
  /** The last ending that was reached, by an edge or otherwise. */
  ending?: Ending;
}

export interface Trace extends RunbookTrace {
  /** In order, those in callees too. */
  visits: Visit[];
  ended?: RunEnded;
}

const ENDING_OF: Record<RunEnded["status"], Ending> = {
  succeeded: "done",
  aborted: "abort",
  escalated: "escalate",
  rolled_back: "rollback",
};

/** The way that a run took. `records` is its journal from the first record, and is replayed through the core. */
export function traceRun(runbook: ValidRunbook, [start, ...records]: readonly JournalRecord[]): Trace {
  if (start?.type !== "run-started") throw new DamagedJournalError("the journal", 1, "it does not start a run");
  const tracer = new Tracer(runbook);
  let { state } = begin(runbook, start.inputs);
  let isSecretNeeded = false;
  tracer.move({ type: "arrive", site: current(state) });
  for (const record of records) {
    tracer.note(record, state);
    const next = transition(runbook, state, record, tracer.move);
    if (next.refused !== undefined) {
      const why = `it could not have happened there (${next.refused})`;
      throw new DamagedJournalError(`the journal of ${start.run}`, record.seq, why);
    }
    isSecretNeeded = record.type === "secret-needed" || (isSecretNeeded && record.type === "note");
    state = next.state;
  }
  return tracer.finish(state, isSecretNeeded);
}

const emptyTrace = (runbook: ValidRunbook): RunbookTrace => ({
  runbook,
  edges: new Set(),
  steps: new Map(),
  calls: new Map(),
});

class Tracer {
  readonly #trace: Trace;
  /** The latest at each step, by its name in the journal. */
  readonly #latest = new Map<string, { visit: Visit; total: StepTrace }>();

  constructor(runbook: ValidRunbook) {
    this.#trace = { ...emptyTrace(runbook), visits: [] };
  }

  readonly move = (move: Move): void => {
    const { site } = move;
    const trace = this.#within(site);
    if (move.type === "leave") {
      const edges = trace.runbook.edges.filter(({ from, label }) => from === site.step && label === move.label);
      const ofKind = (wanted: Edge["kind"]) => edges.find(({ kind }) => kind === wanted);
      // Where a broken check goes the way of a false one, the validator gives the two one edge.
      const edge = ofKind(move.by) ?? (move.by === "on_error" ? ofKind("on_fail") : undefined);
      if (edge) trace.edges.add(edge);
      if (edge && isEnding(edge.to)) trace.ending = edge.to;
      return;
    }
    const visit: Visit = { step: nameOf(site), attempts: 0 };
    const total: StepTrace = { attempts: trace.steps.get(site.step)?.attempts ?? 0 };
    trace.steps.set(site.step, total);
    this.#trace.visits.push(visit);
    this.#latest.set(visit.step, { visit, total });
    if (!move.isCalled) return;
    trace.ending = undefined;
    const call = this.#latest.get(site.calls.join("/"))?.visit as Visit;
    const inputs = trace.runbook.inputs.map(({ name }) => [
      name,
      shown(entryFor(site.values, `inputs.${name}`) as Held),
    ]);
    call.rounds ??= [];
    call.rounds.push(Object.fromEntries(inputs));
  };

  /** Takes in a record, before the core moves on from it. */
  note(record: JournalRecord, before: State): void {
    const settle = (step: string, outcome?: Outcome, reason?: string) => {
      const isDenied = reason === DENIED || undefined;
      for (const entry of Object.values(this.#latest.get(step) ?? {}))
        Object.assign(entry, { outcome, reason, isDenied });
    };
    if (record.type === "step-started") {
      const latest = this.#latest.get(record.step);
      if (!latest) return;
      latest.total.attempts += record.attempt - latest.visit.attempts;
      latest.visit.attempts = record.attempt;
      if (record.refused === undefined) latest.visit.command = record.command;
      settle(record.step);
    } else if (record.type === "step-finished") settle(record.step, record.outcome, record.reason);
    else if (record.type === "answered" && before.phase.is === "waiting") {
      const [step, question] = [nameOf(current(before)), `${before.phase.for}: ${record.choice}`];
      if (question === "approval: deny") settle(step, "failed", DENIED);
      else if (question === "failure: skip" || question === "approval: skip") settle(step, "skipped");
      else if (question === "unknown_outcome: done") settle(step, "passed");
      else if (question === "unknown_outcome: failed") settle(step, "failed", "it was reported as failed");
    } else if (record.type === "run-ended") {
      this.#trace.ended = record;
      this.#trace.ending = ENDING_OF[record.status];
    } else if (record.type === "rollback-requested") {
      this.#trace.ended = undefined;
      this.#trace.ending = "rollback";
    }
  }

  finish(state: State, isSecretNeeded: boolean): Trace {
    const { phase } = state;
    if (phase.is === "ended") return this.#trace;
    const waitingFor = isSecretNeeded ? "secret" : phase.is === "waiting" ? phase.for : undefined;
    const { calls, step } = current(state);
    for (const [depth, id] of [...calls, step].entries())
      this.#within({ calls: calls.slice(0, depth) }).at = { step: id, waitingFor };
    return this.#trace;
  }

  #within({ calls }: Pick<Site, "calls">): RunbookTrace {
    let trace: RunbookTrace = this.#trace;
    for (const id of calls) {
      const callee = trace.calls.get(id) ?? emptyTrace(stepOf(trace.runbook, id).call?.runbook as ValidRunbook);
      trace.calls.set(id, callee);
      trace = callee;
    }
    return trace;
  }
}
