import { UsageError, type ValidRunbook } from "rbk/validator";
import type { Clock } from "../clock.js";
import type { Effect } from "../core/effects.js";
import { type Actor, type JournalRecord, type RunEvent, SUPERVISOR } from "../core/events.js";
import { current, isChange, type State, stepAt } from "../core/state.js";
import { isChangingCall } from "../core/task.js";
import { begin, type Transition, transition } from "../core/transition.js";
import { DamagedJournalError, decode, encode, type Head, refuseMisfit } from "./codec.js";
import type { History } from "./history.js";
import type { Journal } from "./store.js";
import type { Transcript } from "./transcript.js";

/** How often a watcher looks for what other processes have recorded. */
const POLL_MS = 50;

/** The core would not take an event. Nothing was recorded. */
export class RefusedError extends UsageError {
  override readonly name = "RefusedError";
}

/** The core's state, kept in step with a journal that other processes may add to. */
export class Ledger {
  readonly journal: Journal;
  readonly history: History;
  readonly #listeners = new Set<(record: JournalRecord) => void>();
  #core: Transition;
  #head: Head;
  #queue: Promise<unknown> = Promise.resolve();
  /** Lines are handed over once, so after a bad one nothing can be trusted. */
  #damage: unknown;

  constructor(
    readonly runbook: ValidRunbook,
    { journal, records, history }: Transcript,
    private readonly clock: Clock,
  ) {
    this.journal = journal;
    this.history = history;
    this.#core = begin(runbook, history.start.inputs);
    for (const record of records.slice(1)) this.#core = this.#replay(record);
    this.#head = records.at(-1) as Head;
  }

  get state(): State {
    return this.#core.state;
  }

  get head(): Head {
    return this.#head;
  }

  get effect(): Effect {
    return this.#core.effect;
  }

  /** Is told of each record from now on, whoever writes it. Returns a function that ends that. */
  listen(listener: (record: JournalRecord) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** As `listen`, and keeps looking for other processes' records. */
  watch(listener: (record: JournalRecord) => void): () => void {
    const stopListening = this.listen(listener);
    // A journal that cannot be read stops the run at its next record.
    const poll = setInterval(() => this.refresh().catch(() => {}), POLL_MS);
    return () => {
      clearInterval(poll);
      stopListening();
    };
  }

  /** Takes in what other processes have written. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => this.#takeIn(await this.journal.read()));
  }

  /**
   * Records an event if the core takes it, and rejects with `RefusedError` if not. A function is called with the time of
   * the record, once all that others have written is in, and may find that there is nothing to record.
   */
  record(event: RunEvent | ((now: number) => RunEvent | undefined), actor: Actor = SUPERVISOR): Promise<void> {
    return this.#inTurn(async () => {
      const accepted: { record: JournalRecord; core: Transition }[] = [];
      await this.journal.append((unread, torn) => {
        this.#takeIn(unread);
        const now = this.clock.now();
        const lines: string[] = [];
        const add = (next: RunEvent, by: Actor) => {
          const last = accepted.at(-1);
          const { line, record } = encode(next, now, by, last?.record ?? this.#head);
          const core = transition(this.runbook, (last?.core ?? this.#core).state, record);
          if (core.refused !== undefined) throw new RefusedError(core.refused);
          refuseMisfit(record);
          accepted.push({ record, core });
          lines.push(line);
        };
        const next = typeof event === "function" ? event(now) : event;
        if (!next) return { lines, durable: false };
        if (torn > 0) add({ type: "recovered", bytes: torn }, SUPERVISOR);
        add(next, actor);
        return { lines, durable: this.#mustLast(accepted.at(-1)?.record as JournalRecord) };
      });
      for (const { record, core } of accepted) this.#commit(record, core);
    });
  }

  /** What may follow a loss of power unrecorded is only reading, which is safe to do again. */
  #mustLast(record: JournalRecord): boolean {
    const { state } = this;
    if (record.type === "step-started") return isChange(stepAt(this.runbook, current(state)));
    if (record.type === "call-denied" || record.type === "call-allowed") return isChangingCall(record);
    const comesToRest = record.type === "run-ended" || record.type === "asked" || record.type === "secret-needed";
    return record.actor.kind !== "supervisor" || (comesToRest && state.changes.length > 0);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.#queue.then(() => (this.#damage ? Promise.reject(this.#damage) : work()));
    this.#queue = turn.catch(() => {});
    return turn;
  }

  #takeIn(lines: string[]): void {
    try {
      for (const line of lines) {
        const record = decode(line, this.#head, this.journal.location);
        this.#commit(record, this.#replay(record));
      }
    } catch (error) {
      this.#damage = error;
      throw error;
    }
  }

  #replay(record: JournalRecord): Transition {
    const core = transition(this.runbook, this.#core.state, record);
    if (core.refused === undefined) return core;
    throw new DamagedJournalError(
      this.journal.location,
      record.seq,
      `it could not have happened there (${core.refused})`,
    );
  }

  #commit(record: JournalRecord, core: Transition): void {
    this.#core = core;
    this.#head = record;
    this.history.add(record);
    for (const listener of this.#listeners) listener(record);
  }
}
