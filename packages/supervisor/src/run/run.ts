import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError, type ValidRunbook, type Value } from "rbk/validator";
import { leaveBookmark } from "../agent/bookmark.js";
import { type Brief, briefOf } from "../agent/brief.js";
import type { CommandResult, Decision, ToolCall } from "../agent/calls.js";
import { dueFromAgent } from "../agent/due.js";
import type { ExecOptions } from "../agent/exec.js";
import { Gatekeeper } from "../agent/gatekeeper.js";
import type { Actor } from "../core/events.js";
import { shownValues } from "../core/held.js";
import type { RunSummary } from "../journal/history.js";
import { RunBusyError } from "../journal/store.js";
import { type Answer, recordAnswer } from "./answers.js";
import { agentRefusal, type RunContext, type Subscriber } from "./context.js";
import { type AdvanceOptions, Driver } from "./driver.js";
import { rollbacksOf, type ShownRollback } from "./rollbacks.js";

export interface TaskReport {
  /** The task that is meant. If the run is at another step, the report is refused. */
  step?: string;
  failed?: boolean;
  captures?: Readonly<Record<string, unknown>>;
  note?: string;
}

type Remark = Pick<Answer, "note" | "actor">;

/** How long `abort` waits for another process to end its command and the run. */
const ABORT_WAIT_MS = 20_000;

/** One run, as this process holds it. Any number of processes may hold it, and one at a time may advance it. */
export class Run {
  readonly #context: RunContext;
  readonly #driver: Driver;
  readonly #subscribers: Set<Subscriber>;
  readonly #actor: Actor;
  readonly #agent: Actor;
  readonly #gatekeeper: Gatekeeper;
  #agentQueue: Promise<unknown> = Promise.resolve();
  #isTakenOver: boolean;

  constructor(parts: Omit<RunContext, "notify" | "scratch">, actor: Actor, origin: "started" | "opened") {
    const subscribers = new Set<Subscriber>();
    const notify: RunContext["notify"] = (notice) => {
      if (subscribers.size === 0) return undefined;
      const pending = [...subscribers]
        .map((subscriber) => tell(subscriber, notice))
        .filter((result) => result instanceof Promise);
      return pending.length > 0 ? Promise.allSettled(pending).then(() => {}) : undefined;
    };
    parts.ledger.listen((record) => void notify({ type: "record", record }));
    this.#subscribers = subscribers;
    this.#context = { ...parts, notify, scratch: join(parts.ledger.journal.folder, "scratch") };
    this.#driver = new Driver(this.#context);
    this.#actor = actor;
    this.#agent = { ...actor, kind: "agent" };
    this.#gatekeeper = new Gatekeeper(this.#context, this.#agent);
    this.#isTakenOver = origin === "opened";
  }

  get id(): string {
    return this.#context.id;
  }

  get runbook(): ValidRunbook {
    return this.#context.runbook;
  }

  /** Secrets are masked. */
  get inputs(): Record<string, Value> {
    return shownValues(this.#context.ledger.history.start.inputs);
  }

  /** Whether some process is advancing the run now. */
  isDriven(): Promise<boolean> {
    return this.#context.ledger.journal.isClaimed();
  }

  /** Returns a function that ends the subscription. */
  subscribe(subscriber: Subscriber): () => void {
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }

  async status(): Promise<RunSummary> {
    const { ledger } = this.#context;
    const isDriven = await this.isDriven();
    await ledger.refresh();
    return ledger.history.summary(isDriven);
  }

  /** Goes on until the run ends or waits. Rejects with `RunBusyError` if it is being advanced already. */
  async advance(options: AdvanceOptions = {}): Promise<RunSummary> {
    const { ledger } = this.#context;
    if (this.#actor.kind === "agent" && ledger.effect.type !== "none") this.#refuseUnapproved();
    const release = await ledger.journal.claim();
    try {
      await ledger.refresh();
      if (this.#isTakenOver && ledger.effect.type !== "none") await this.#takeOver();
      await this.#driver.drive(options);
      if (options.signal?.aborted) await this.#leave();
    } catch (error) {
      await this.#leave().catch(() => {});
      throw error;
    } finally {
      release();
    }
    leaveBookmark(this.#context);
    return ledger.history.summary(false);
  }

  #refuseUnapproved(): void {
    const refusal = agentRefusal(this.#context);
    if (refusal) throw refusal;
  }

  /** Nobody watches from here on, so the next `advance` is a resume. */
  #leave(): Promise<void> {
    this.#isTakenOver = true;
    return this.close();
  }

  async #takeOver(): Promise<void> {
    const { ledger } = this.#context;
    if (ledger.effect.type !== "wait") await ledger.record({ type: "resumed" }, this.#actor);
    for (const execution of ledger.state.background) await this.#driver.background.stop(execution);
    this.#isTakenOver = false;
  }

  /** Records an answer to the open question, or rejects with the reason. `advance` goes on from it. */
  async answer(answer: Answer): Promise<void> {
    await recordAnswer(this.#context, this.#driver, { ...answer, actor: answer.actor ?? this.#actor });
    leaveBookmark(this.#context);
  }

  /** How the run stands, as an agent may see it. */
  async current(): Promise<Brief> {
    return briefOf(this.#context, await this.status());
  }

  /**
   * Says whether the harness may make this call itself, as this process last saw the run. A denial is recorded. Nothing
   * is counted and nobody is asked: `admit` and `exec` do that.
   */
  authorize(call: ToolCall): Decision {
    return this.#gatekeeper.authorize(call);
  }

  /** For a call that the harness makes itself, right after. It is recorded and counted, or a person is asked. */
  admit(call: ToolCall): Promise<Decision> {
    return this.#gatekeeper.admit(call);
  }

  /** As `admit`, and runs the command in the task's scope. */
  exec(command: string, options: ExecOptions = {}): Promise<CommandResult> {
    return this.#inTurn(() => this.#gatekeeper.exec(command, options));
  }

  /** An agent's report on the open task. `advance` checks its artifacts and goes on. */
  finishTask({ failed, captures, ...rest }: TaskReport = {}): Promise<void> {
    return this.#answerAsAgent("task", { ...rest, choice: failed ? "failed" : "done", values: failed ? {} : captures });
  }

  /** An agent's choice at the open decision. */
  choose(label: string, options: Pick<TaskReport, "step" | "note"> = {}): Promise<void> {
    return this.#answerAsAgent("decision", { ...options, choice: label });
  }

  #answerAsAgent(kind: "task" | "decision", { step, ...answer }: Answer & { step?: string }): Promise<void> {
    return this.#inTurn(async () => {
      this.#refuseUnapproved();
      const question = await dueFromAgent(this.#context, this.#agent, kind, step);
      await this.answer({ ...answer, question, actor: this.#agent });
    });
  }

  /** A model may ask for several things at once. They happen in the order that it gave. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.#agentQueue.then(work);
    this.#agentQueue = turn.catch(() => {});
    return turn;
  }

  /** Puts secrets back in memory after a resume: inputs by name, captures as `steps.<id>.<name>`. */
  giveSecrets(values: Readonly<Record<string, unknown>>, { actor = this.#actor }: Remark = {}): Promise<void> {
    return this.#driver.secrets.give(values, actor);
  }

  async note(text: string, { actor = this.#actor }: Remark = {}): Promise<void> {
    if (text.trim() === "") throw new UsageError("a note needs some text");
    await this.#context.ledger.record({ type: "note", text: this.#mask(text) as string }, actor);
    leaveBookmark(this.#context);
  }

  /** Ends the run and any command that it is running, whichever process drives it. It rolls nothing back. */
  async abort({ note, actor = this.#actor }: Remark = {}): Promise<RunSummary> {
    const { ledger } = this.#context;
    await ledger.record({ type: "abort-requested", note: this.#mask(note) }, actor);
    this.#isTakenOver = false;
    for (const deadline = Date.now() + ABORT_WAIT_MS; ; await sleep(20)) {
      await ledger.refresh();
      if (ledger.effect.type === "none") return ledger.history.summary(false);
      try {
        return await this.advance();
      } catch (error) {
        if (!(error instanceof RunBusyError) || Date.now() > deadline) throw error;
      }
    }
  }

  /** What `rollback` would do, as this process last saw the run. */
  get rollbacks(): ShownRollback[] {
    return rollbacksOf(this.#context);
  }

  /** Undoes an ended run, newest change first, but for the steps in `skip`. Then goes on as `advance` does. */
  async rollback({
    skip = [],
    note,
    actor = this.#actor,
    ...options
  }: Remark & AdvanceOptions & { skip?: string[] } = {}): Promise<RunSummary> {
    if (actor.kind === "agent") this.#refuseUnapproved();
    await this.#driver.refuseWhileProcessesLive();
    await this.#context.ledger.record({ type: "rollback-requested", skip, note: this.#mask(note) }, actor);
    this.#isTakenOver = false;
    return this.advance(options);
  }

  /** Stops the background actions that this process started. Call it before leaving a run that waits. */
  close(): Promise<void> {
    return this.#driver.background.stopAll();
  }

  /** The text without the secrets that this process knows, and without what has the shape of one. */
  mask(text: string): string {
    return this.#context.redactor.text(text);
  }

  #mask(text: string | undefined): string | undefined {
    return text && this.mask(text);
  }
}

/** A fault in a display must not stop a change halfway. */
function tell(subscriber: Subscriber, notice: Parameters<Subscriber>[0]): unknown {
  try {
    return subscriber(notice);
  } catch (error) {
    return process.emitWarning(error as Error);
  }
}
