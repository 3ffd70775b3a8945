import type { Value } from "rbk/validator";
import type {
  Actor,
  JournalRecord,
  Outcome,
  Question,
  RunEnded,
  RunStarted,
  Stamp,
  StepStarted,
} from "../core/events.js";
import { type Held, shownValues } from "../core/held.js";

/** `interrupted`: the process that drove it is gone, and it is not waiting for anyone. */
export type RunStatus = RunEnded["status"] | "running" | "waiting" | "interrupted";

export interface ExecutionSummary {
  id: string;
  attempt: number;
  outcome: Outcome;
}

export interface RunSummary {
  run: string;
  status: RunStatus;
  /** The executions that have ended, in that order. The samples of a hold count as one. */
  steps: ExecutionSummary[];
  outputs?: Record<string, Value>;
  /** The open question. A run that waits without one has had its answer, and needs only to be resumed. */
  waiting?: Question;
  /** When the open question was asked. Its text is as of then. */
  asked?: string;
  /** The execution that is under way. */
  running?: { id: string; attempt: number };
  runbook: string;
  title: string;
  /** Why the run was started. */
  reason?: string;
  started: { at: string; by: Actor };
  updated: string;
  ending?: Omit<RunEnded, "type" | "status" | "outputs"> & Findings;
}

/** What a run that did not succeed has learnt, for whoever takes over. */
export interface Findings {
  /** The last command that did not pass, unless its step passed later. */
  failure?: { step: string; title: string; expected?: string; reason?: string };
  /** The latest value of each capture, as `<step>.<name>`. */
  captures?: Record<string, Value>;
}

export interface PastExecution extends ExecutionSummary {
  execution: number;
  title: string;
  kind: StepStarted["kind"];
  at: string;
  durationMs?: number;
  reason?: string;
  captures?: Record<string, Held>;
}

/** After these, a run that nobody drives is at rest, and has not died. */
const RESTING = new Set(["run-started", "answered", "expired", "rollback-requested", "secret-recovered"]);

/** What a journal says has happened. It needs no runbook, so any later rbk can show any run. */
export class History {
  readonly executions: PastExecution[] = [];
  question: Question | undefined;
  /** The question of the open task, which stays open while a person is asked to approve one of its calls. */
  task: Question | undefined;
  /** The end of the output of the check that is being judged. */
  excerpt: string | undefined;
  readonly #open = new Map<number, StepStarted & Stamp>();
  readonly #askedAt = new WeakMap<Question, string>();
  /** What came with the latest answer or observation. It counts if its step then passes. */
  #given: Record<string, Held> | undefined;
  #failure: Findings["failure"];
  #ended: RunEnded | undefined;
  #isResting = true;
  #updated: string;

  constructor(readonly start: RunStarted & Stamp) {
    this.#updated = start.at;
  }

  /** The record with which an execution that has not ended began. */
  opening(execution: number): (StepStarted & Stamp) | undefined {
    return this.#open.get(execution);
  }

  add(record: JournalRecord): void {
    this.#updated = record.at;
    if (
      record.type === "note" ||
      record.type === "recovered" ||
      record.type === "background-ended" ||
      record.type === "resumed" ||
      record.type.startsWith("call-") ||
      (record.type === "secret-recovered" && this.question?.for !== "secret")
    )
      return;
    const asked = this.question;
    if (this.task && record.type === "answered" && record.question !== this.task.id) {
      this.question = this.task;
      return;
    }
    this.task = record.type !== "asked" ? undefined : record.question.for === "task" ? record.question : this.task;
    // An abort that is asked for in mid-step does not bring the run to rest.
    this.#isResting =
      RESTING.has(record.type) || (record.type === "abort-requested" && (this.#isResting || asked !== undefined));
    this.question = record.type === "asked" || record.type === "secret-needed" ? record.question : undefined;
    if (this.question) this.#askedAt.set(this.question, record.at);
    this.#ended = record.type === "run-ended" ? record : undefined;

    if (record.type === "answered") this.#given = record.values ?? this.#given;
    if (record.type === "step-started") {
      this.#open.set(record.execution, record);
      this.#given = undefined;
    } else if (record.type === "observed") {
      this.excerpt = record.excerpt;
      this.#given = record.captures;
    } else if (record.type === "answered" && asked && asked.for !== "decision" && record.choice === "skip") {
      const attempt = this.executions.findLast(({ id }) => id === asked.step);
      const unstarted = { id: asked.step, attempt: 1, execution: 0, title: "", kind: "action" as const };
      this.executions.push({
        ...(attempt ?? unstarted),
        outcome: "skipped",
        at: record.at,
        reason: undefined,
        durationMs: undefined,
      });
    } else if (record.type === "step-finished") {
      const opening = this.#open.get(record.execution);
      this.#open.delete(record.execution);
      if (!opening || (opening.holding && record.outcome === "passed")) return;
      const { step: id, attempt, execution, title, kind } = opening;
      if (record.outcome !== "passed" && opening.command !== undefined)
        this.#failure = { step: id, title, expected: record.expected, reason: record.reason };
      else if (this.#failure?.step === id) this.#failure = undefined;
      this.executions.push({
        id,
        attempt,
        outcome: record.outcome,
        execution,
        title,
        kind,
        at: record.at,
        durationMs: record.duration_ms,
        reason: record.reason,
        captures: record.captures ?? (record.outcome === "passed" && kind !== "call" ? this.#given : undefined),
      });
    }
  }

  summary(isDriven: boolean): RunSummary {
    const { start, question } = this;
    const idle = question || this.#isResting ? "waiting" : "interrupted";
    const status = this.#ended?.status ?? (isDriven && !question ? "running" : idle);
    const steps = this.executions.map(({ id, attempt, outcome }) => ({ id, attempt, outcome }));
    for (const { step, attempt, command, risk } of status === "interrupted" ? this.#open.values() : []) {
      if (command !== undefined) steps.push({ id: step, attempt, outcome: risk === "read" ? "stopped" : "unknown" });
    }
    const open = status === "running" ? [...this.#open.values()].at(-1) : undefined;
    const summary: RunSummary = {
      run: start.run,
      status,
      steps,
      ...(this.#ended?.outputs && { outputs: this.#ended.outputs }),
      ...(question && { waiting: question, asked: this.#askedAt.get(question) }),
      ...(open && { running: { id: open.step, attempt: open.attempt } }),
      runbook: start.runbook,
      title: start.title,
      reason: start.reason,
      started: { at: start.at, by: start.actor },
      updated: this.#updated,
    };
    if (!this.#ended) return summary;
    const { reason, escalation, owed, offered, left, leaves } = this.#ended;
    const findings = status === "succeeded" ? {} : this.#findings();
    return { ...summary, ending: { reason, escalation, owed, offered, left, leaves, ...findings } };
  }

  #findings(): Findings {
    const captured = this.executions.flatMap(({ id, captures = {} }) =>
      Object.entries(captures).map(([name, held]) => [`${id}.${name}`, held]),
    );
    return { failure: this.#failure, captures: shownValues(Object.fromEntries(captured)) };
  }
}
