// One journal as visits to steps, with the time that work took told apart from the time spent waiting for a person.
import {
  type Actor,
  begin,
  DamagedJournalError,
  entriesOf,
  type Held,
  type JournalRecord,
  type Outcome,
  type Question,
  type State,
  transition,
} from "rbk/supervisor";
import type { StepKind, ValidRunbook } from "rbk/validator";

export interface Attempt {
  execution: number;
  /** Absent while it is under way. */
  outcome?: Outcome;
  /** One for each execution, so a hold has several. */
  durations: number[];
  /** Of a task: the values that it could see, who reported on it and with what, and what was refused it. */
  values?: Readonly<Record<string, Held>>;
  reporter?: Actor["kind"];
  report?: string;
  captures?: Readonly<Record<string, Held>>;
  denied: { tool: string; subject?: string }[];
  /** The commands that a person approved. */
  approved: string[];
}

export interface JournalVisit {
  /** The step's name in the journal. */
  step: string;
  attempts: Attempt[];
  /** The run has not left it yet. */
  isOpen: boolean;
}

export interface Timeline {
  visits: JournalVisit[];
  /** How long each question that a person answered, or let expire, stood open. */
  waits: { step: string; ms: number }[];
  /** Absent if it has not ended. */
  status?: string;
}

type RecordOf<Type> = Extract<JournalRecord, { type: Type }>;

interface Execution {
  attempt: Attempt;
  kind: StepKind;
  isHolding: boolean;
  ms?: number;
  waitedMs: number;
}

/** Replays the journal, and throws a `DamagedJournalError` at a record that could not have happened. */
export function timelineOf(runbook: ValidRunbook, records: readonly JournalRecord[], location: string): Timeline {
  const reader = new Reader();
  let { state } = begin(runbook, (records[0] as RecordOf<"run-started">).inputs);
  for (const record of records.slice(1)) {
    const next = transition(runbook, state, record);
    if (next.refused !== undefined)
      throw new DamagedJournalError(location, record.seq, `it could not have happened there (${next.refused})`);
    reader.take(record, state);
    state = next.state;
  }
  return reader.finish(state);
}

class Reader {
  readonly #timeline: Timeline = { visits: [], waits: [] };
  readonly #latest = new Map<string, JournalVisit>();
  /** The calls that are under way, and then the step itself. */
  readonly #open: Execution[] = [];
  readonly #asked = new Map<number, { question: Question; at: string }>();

  take(record: JournalRecord, before: State): void {
    const execution = this.#open.at(-1);
    if (record.type === "step-started") this.#start(record, before);
    else if (record.type === "step-finished") this.#end(record);
    else if (record.type === "observed" && execution) execution.ms = record.duration_ms;
    else if (record.type === "asked") this.#asked.set(record.question.id, record);
    else if (record.type === "answered" || record.type === "expired") this.#close(record);
    else if (record.type === "call-denied") execution?.attempt.denied.push(record);
    else if (record.type === "call-allowed" && record.approval) execution?.attempt.approved.push(record.subject ?? "");
    else if (record.type === "run-ended") this.#timeline.status = record.status;
    else if (record.type === "rollback-requested") this.#timeline.status = undefined;
  }

  finish({ frames, phase }: State): Timeline {
    for (const { calls, step, attempts } of phase.is === "ended" ? [] : frames) {
      const visit = this.#latest.get([...calls, step].join("/"));
      const hasLeft = phase.is === "ending" && visit?.attempts.at(-1)?.outcome !== undefined;
      if (visit && attempts > 0 && !hasLeft) visit.isOpen = true;
    }
    return this.#timeline;
  }

  #start({ step, kind, execution, attempt, sample = 1, holding }: RecordOf<"step-started">, { frames }: State): void {
    let visit = this.#latest.get(step);
    if (!visit || (attempt === 1 && sample === 1)) {
      visit = { step, attempts: [], isOpen: false };
      this.#latest.set(step, visit);
      this.#timeline.visits.push(visit);
    }
    const values = kind === "task" ? Object.fromEntries(entriesOf(frames.at(-1)?.values ?? [])) : undefined;
    if (sample === 1) visit.attempts.push({ execution, durations: [], values, denied: [], approved: [] });
    this.#open.push({ attempt: visit.attempts.at(-1) as Attempt, kind, isHolding: holding === true, waitedMs: 0 });
  }

  #end({ outcome, duration_ms }: RecordOf<"step-finished">): void {
    const { attempt, kind, isHolding, ms: measured } = this.#open.pop() as Execution;
    if (!isHolding || outcome !== "passed") attempt.outcome = outcome;
    const ms = measured ?? (kind === "check" || kind === "action" || kind === "rollback" ? duration_ms : undefined);
    if (ms === undefined) return;
    attempt.durations.push(ms);
    const call = this.#open.at(-1);
    if (call) call.ms = (call.ms ?? 0) + ms;
  }

  #close(record: RecordOf<"answered" | "expired">): void {
    const asked = this.#asked.get(record.question);
    if (!asked) return;
    // The writer's clock can go back.
    const ms = Math.max(0, Date.parse(record.at) - Date.parse(asked.at));
    const execution = this.#open.at(-1);
    const isAgents = record.actor.kind === "agent";
    if (execution && asked.question.for === "task" && record.type === "answered") {
      execution.attempt.reporter = record.actor.kind;
      execution.attempt.report = record.choice;
      execution.attempt.captures = record.values;
    }
    if (execution && (isAgents || (record.type === "expired" && asked.question.for === "task"))) {
      execution.ms = Math.max(0, ms - execution.waitedMs);
      return;
    }
    if (execution) execution.waitedMs += ms;
    this.#timeline.waits.push({ step: asked.question.step, ms });
  }
}
