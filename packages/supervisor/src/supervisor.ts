import { randomBytes } from "node:crypto";
import { dirname } from "node:path";
import { findPlaceholders, type ValidRunbook, WRITE } from "rbk/validator";
import { admitAtBookmark, hasEndedAtBookmark } from "./agent/bookmark.js";
import type { Decision, ToolCall } from "./agent/calls.js";
import { Client, refuseUnready, type StartOptions, type SupervisorOptions } from "./client.js";
import type { RunStarted, Stamp } from "./core/events.js";
import { shownValues } from "./core/held.js";
import { EMPTY } from "./core/table.js";
import { MissingInputsError } from "./inputs.js";
import { encode, JOURNAL_FORMAT, NO_RECORD } from "./journal/codec.js";
import type { RunSummary } from "./journal/history.js";
import { Ledger, RefusedError } from "./journal/ledger.js";
import { type ListOptions, listRuns, type UnreadableRun } from "./journal/listing.js";
import { checkCriteria, type PruneOptions, type Pruning, pruneRuns } from "./journal/prune.js";
import { Transcript } from "./journal/transcript.js";
import { type Plan, planSteps } from "./plan.js";
import { editionOf, type NotApprovedError } from "./policy/approved.js";
import { requestOf } from "./policy/policy.js";
import { findLacks } from "./preflight.js";
import { pinnedRunbook, pinSources } from "./run/pinning.js";
import { Run } from "./run/run.js";
import { type Trace, traceRun } from "./trace.js";
import { digestOf } from "./versions/digest.js";

/** Starts runs, and finds those that were started before. */
export class Supervisor {
  readonly #client: Client;

  constructor(options: SupervisorOptions = {}) {
    this.#client = new Client(options);
  }

  /** The folder in which runs are stored, if they are stored in files. */
  get home(): string | undefined {
    return this.#client.store.home;
  }

  /** Checks the inputs, and says what a run would do. It runs no step, stores nothing and needs no allowlist. */
  async plan(runbook: ValidRunbook, options: StartOptions = {}): Promise<Plan> {
    const { policy, environment, request, inputs, values, missing } = this.#client.prepare(runbook, options);
    if (missing.some(({ secret }) => !secret)) throw new MissingInputsError(missing.filter(({ secret }) => !secret));
    return {
      runbook: runbook.id,
      title: runbook.title,
      notApproved: this.refusal(runbook)?.message,
      inputs: shownValues(inputs),
      capabilities: policy.verdicts(request),
      maxExecutions: runbook.maxExecutions,
      steps: planSteps(runbook, values),
      missing: [
        ...missing.map((input) => ({ kind: "secret" as const, message: new MissingInputsError([input]).message })),
        ...(await findLacks(runbook, values, this.#client.executor, environment)),
      ],
    };
  }

  /** The plan's `capabilities` before the inputs are known. A path with a placeholder could be any, and is left as written. */
  rights(runbook: ValidRunbook): Plan["capabilities"] {
    const { policy } = this.#client.assemble(runbook, []);
    const isOpen = (capability: string) => findPlaceholders(capability).length > 0;
    const verdict = policy.allows(WRITE) ? "allowed" : "not allowed";
    return [
      ...policy
        .verdicts(requestOf(runbook, EMPTY, this.#client.machine.realPath))
        .filter(({ capability }) => !isOpen(capability)),
      ...runbook.capabilities.filter(isOpen).map((capability) => ({ capability, verdict }) as const),
    ];
  }

  /** Why the limit to approved versions keeps this supervisor from starting a runbook, if it does. */
  refusal(runbook: ValidRunbook): NotApprovedError | undefined {
    const approvals = this.#client.approvals(dirname(runbook.file));
    return approvals.refusal(this.#client.actor, () => ({ file: runbook.file, digest: digestOf(runbook) }));
  }

  /** Whether `refusal` could have anything against the runbook in this file. It does not read the file. */
  isLimitedAt(file: string): boolean {
    return this.#client.approvals(dirname(file)).limitsOf(this.#client.actor).length > 0;
  }

  /** Rejects with a `NotApprovedError` unless an agent may be given this run. One that has ended can do no more. */
  async checkHandOver(run: string): Promise<void> {
    await this.#refuseAgent(await this.transcript(run));
  }

  async #refuseAgent(transcript: Transcript): Promise<void> {
    const { start } = transcript.history;
    const edition = editionOf(start);
    const refusal = this.#client
      .approvals(dirname(edition.file), start.folder)
      .refusal({ kind: "agent" }, () => edition);
    if (refusal && !(await transcript.summary()).ending) throw refusal;
  }

  /** Checks the inputs, the allowlist and the machine, and records the start. No step runs until `advance`. */
  async start(runbook: ValidRunbook, options: StartOptions = {}): Promise<Run> {
    const prepared = this.#client.prepare(runbook, options);
    const { request, inputs, values: _values, missing: _missing, redact, ...parts } = prepared;
    const { policy, environment, redactor, approvals } = parts;
    const refusal = this.refusal(runbook);
    if (refusal) throw refusal;
    await refuseUnready(prepared, options);
    // Again, on the very bytes that the run is held to.
    const pinned = pinSources(runbook);
    const changed = approvals.refusal(this.#client.actor, () => ({ file: runbook.file, digest: pinned.digest }));
    if (changed) throw changed;

    const now = this.#client.clock.now();
    const at = new Date(now).toISOString();
    const id = `${at.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}-${randomBytes(4).toString("hex")}`;
    const started: RunStarted = {
      type: "run-started",
      format: JOURNAL_FORMAT,
      run: id,
      runbook: runbook.id,
      title: runbook.title,
      reason: options.reason && redactor.text(options.reason),
      inputs,
      variables: environment.targets(),
      capabilities: request.declared,
      may_run_unconfined: policy.allows("host"),
      redact,
      folder: this.#client.cwd,
      ...pinned,
    };
    const { line, record } = encode(started, now, this.#client.actor, NO_RECORD);
    const journal = await this.#client.store.create(id, line);
    await journal.read();
    const ledger = new Ledger(runbook, new Transcript(journal, record as RunStarted & Stamp), this.#client.clock);
    return new Run({ ...parts, id, ledger }, this.#client.actor, "started");
  }

  /** A stored run, with the runbook, inputs and targets that it started with. */
  async open(run: string, options: Pick<StartOptions, "ignoreMissing"> = {}): Promise<Run> {
    const transcript = await this.transcript(run);
    if (this.#client.actor.kind === "agent") await this.#refuseAgent(transcript);
    return this.#resume(transcript, options);
  }

  #resume(transcript: Transcript, options: Pick<StartOptions, "ignoreMissing">): Run {
    const { start } = transcript.history;
    const runbook = pinnedRunbook(start);
    const { redact: _, ...parts } = this.#client.assemble(runbook, [], start);
    parts.environment.restore(start.variables, options);
    return new Run(
      { ...parts, id: start.run, ledger: new Ledger(runbook, transcript, this.#client.clock) },
      this.#client.actor,
      "opened",
    );
  }

  /** Every record of a run, with the hash chain verified. `run` may be any start or end of an id that only one has. */
  async transcript(run: string): Promise<Transcript> {
    return Transcript.read(await this.#client.journalOf(run));
  }

  /** As `Run.admit`, for a process that lives for one call. Its time does not grow with the run. */
  async admit(run: string, call: ToolCall): Promise<Decision> {
    const decision = await admitAtBookmark(this.#client, await this.#client.journalOf(run), call);
    return decision ?? this.#resume(await this.transcript(run), { ignoreMissing: true }).admit(call);
  }

  async hasEnded(run: string): Promise<boolean> {
    return hasEndedAtBookmark(await this.#client.journalOf(run)) ?? (await this.status(run)).ending !== undefined;
  }

  async status(run: string): Promise<RunSummary> {
    return (await this.transcript(run)).summary();
  }

  /** The way that a stored run took through the runbook that it started with, which is the trace's `runbook`. */
  async trace(run: string): Promise<Trace & { summary: RunSummary }> {
    const transcript = await this.transcript(run);
    const summary = await transcript.summary();
    return { ...traceRun(pinnedRunbook(transcript.history.start), transcript.records), summary };
  }

  /** Newest first. */
  list(options: ListOptions = {}): Promise<(RunSummary | UnreadableRun)[]> {
    return listRuns(this.#client.store, options);
  }

  /** Removes runs that have ended and need nothing more (16.8). Only a person may. */
  async prune(options: PruneOptions = {}): Promise<Pruning> {
    if (this.#client.actor.kind === "agent") throw new RefusedError("only a person prunes runs");
    checkCriteria(options);
    const runs = await Promise.all((options.runs ?? []).map((run) => this.#client.wholeId(run)));
    return pruneRuns(this.#client.store, { ...options, runs }, this.#client.clock.now());
  }
}
