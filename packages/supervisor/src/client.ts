import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ApprovalLimit, Settings } from "rbk/validator";
import {
  catalogOf,
  checkPatterns,
  closest,
  didYouMean,
  isValidRunbook,
  quote,
  series,
  UsageError,
  type ValidRunbook,
} from "rbk/validator";
import { actorOf } from "./actor.js";
import { refuseBorrowedVariables } from "./agent/variables.js";
import { type Clock, systemClock } from "./clock.js";
import { inputValues } from "./core/calls.js";
import type { Actor, RunStarted, Held as StoredValue } from "./core/events.js";
import { ProcessExecutor } from "./executor/process-executor.js";
import type { Executor } from "./executor/types.js";
import { MissingInputsError, resolveInputs, secretVariablesOf } from "./inputs.js";
import { defaultHome, FileStore } from "./journal/file-store.js";
import { type Journal, NoSuchRunError, type Store } from "./journal/store.js";
import { type Machine, thisMachine } from "./machine.js";
import { Approvals, clientLimits, type OnlyApproved } from "./policy/approved.js";
import { Environment } from "./policy/environment.js";
import { NotAllowedError, Policy, requestOf } from "./policy/policy.js";
import { findLacks, MissingOnMachineError } from "./preflight.js";
import { Redactor } from "./redaction/redactor.js";
import { Vault } from "./run/vault.js";

export interface SupervisorOptions {
  /** Capabilities to allow, besides the built-in ones and those of the settings. `*` stands for any text. */
  allow?: readonly string[];
  deny?: readonly string[];
  /** Limits this supervisor to approved versions of runbooks, besides any limit in the settings. */
  onlyApproved?: OnlyApproved;
  /** Default: files under `$RBK_HOME`. */
  store?: Store;
  /** Default: processes of this machine. */
  executor?: Executor;
  clock?: Clock;
  /** Where settings, links and artifacts are looked up. Default: in this machine's files. */
  machine?: Machine;
  /** Where steps' variables, inputs' `env` and the settings come from. Default: this process's. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Default: this process's. */
  cwd?: string;
  /** Who starts runs and answers questions. Default: the person whose account this is. */
  actor?: Partial<Actor>;
}

export interface StartOptions {
  inputs?: Readonly<Record<string, unknown>>;
  /** Why the run is made. */
  reason?: string;
  /** More capabilities to allow, for this run alone. */
  allow?: readonly string[];
  /** Starts although a program or a variable is missing, as when an earlier step provides it. */
  ignoreMissing?: boolean;
}

/** Who a supervisor acts for and where, and the parts that it makes a run of. */
export class Client {
  readonly store: Store;
  readonly executor: Executor;
  readonly clock: Clock;
  readonly machine: Machine;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly cwd: string;
  readonly actor: Actor;
  readonly #limits: ApprovalLimit[];

  constructor(readonly options: SupervisorOptions = {}) {
    this.env = { ...(options.env ?? process.env) };
    this.cwd = resolve(options.cwd ?? "");
    this.store = options.store ?? FileStore.of(this.env);
    this.executor = options.executor ?? new ProcessExecutor();
    this.clock = options.clock ?? systemClock;
    this.machine = options.machine ?? thisMachine;
    this.actor = actorOf(this.env, options.actor);
    this.#limits = clientLimits(options.onlyApproved);
  }

  /** The limit to approved versions, for a runbook or a run in these folders. */
  approvals(...folders: string[]): Approvals {
    return this.#approvalsUnder(this.machine.settings(this.env).forFolders(...folders, this.cwd));
  }

  #approvalsUnder(settings: Settings): Approvals {
    return new Approvals(settings, this.#limits, this.store.home ?? defaultHome(this.env));
  }

  async journalOf(run: string): Promise<Journal> {
    return this.store.open(await this.wholeId(run));
  }

  async wholeId(run: string): Promise<string> {
    const all = (await this.store.has?.(run)) ? [run] : await this.store.list();
    const matches = all.includes(run)
      ? [run]
      : all.filter((id) => run.length >= 4 && (id.startsWith(run) || id.endsWith(run)));
    if (matches.length > 1) throw new UsageError(`${quote(run)} could mean ${series(matches.sort(), "or")}`);
    if (matches[0] === undefined)
      throw new NoSuchRunError(
        `there is no run ${quote(run)}${this.store.home ? ` in ${this.store.home}` : ""}${didYouMean(closest(run, all)) || "; `rbk status` lists the runs"}`,
      );
    return matches[0];
  }

  /** What the settings and the options say of a run of the runbook in `file`, as they are now. */
  rulesFor(file: string, allow: readonly string[], start?: Pick<RunStarted, "folder" | "redact">) {
    const loader = this.machine.settings(this.env);
    const settings = loader.forFolders(dirname(file), start?.folder ?? this.cwd, this.cwd);
    const given = {
      allow: checkPatterns([...(this.options.allow ?? []), ...allow], "allow"),
      deny: checkPatterns(this.options.deny ?? [], "deny"),
    };
    return {
      loader,
      settings,
      policy: new Policy(settings, given, this.cwd),
      approvals: this.#approvalsUnder(settings),
      redact: [...new Set([...(start?.redact ?? []), ...settings.redact])],
    };
  }

  /** It knows the values of these variables: whether or not a step needs one again, a note or an output could hold it. */
  redactorFor(patterns: string[], secretVariables: string[]): Redactor {
    const redactor = new Redactor({ patterns });
    for (const name of secretVariables) redactor.addSecret(this.env[name] ?? "");
    return redactor;
  }

  assemble(runbook: ValidRunbook, allow: readonly string[], start?: RunStarted) {
    const { loader, settings, policy, approvals, redact } = this.rulesFor(runbook.file, allow, start);
    const redactor = this.redactorFor(redact, start ? secretVariablesOf(runbook) : []);
    const settingsPaths = settings.files.map((file) => (existsSync(file) ? file : dirname(file)));
    return {
      runbook,
      policy,
      approvals,
      trustedCatalog: catalogOf(loader.forFolders().programs),
      redact,
      redactor,
      vault: new Vault(redactor),
      environment: new Environment(this.env, runbook, policy, redactor),
      env: this.env,
      home: this.store.home,
      executor: this.executor,
      clock: this.clock,
      machine: this.machine,
      protectedPaths: [...(this.store.home ? [this.store.home] : []), ...settingsPaths],
    };
  }

  prepare(runbook: ValidRunbook, options: StartOptions) {
    if (!isValidRunbook(runbook))
      throw new UsageError(
        "the supervisor takes only a runbook that the validator returned; get one from `loadRunbook`",
      );
    const parts = this.assemble(runbook, options.allow ?? []);
    if (this.actor.kind === "agent") refuseBorrowedVariables(runbook, options.inputs ?? {}, this.env, parts.policy);
    const resolved = resolveInputs(runbook, { given: options.inputs ?? {}, env: this.env, cwd: this.cwd });
    const inputs: Record<string, StoredValue> = {};
    // Secrets first, so that another input that holds one is seen to.
    for (const [{ name, secret }, value] of [...resolved.values].sort(
      ([a], [b]) => Number(b.secret) - Number(a.secret),
    )) {
      inputs[name] = parts.vault.hold(`inputs.${name}`, value, secret);
    }
    const values = inputValues(inputs);
    return {
      ...parts,
      inputs,
      values,
      missing: resolved.missing,
      request: requestOf(runbook, values, this.machine.realPath),
    };
  }
}

/** Throws for whatever the inputs, the allowlist or the machine lack. */
export async function refuseUnready(prepared: ReturnType<Client["prepare"]>, options: StartOptions): Promise<void> {
  const { runbook, request, values, missing, policy, environment, executor } = prepared;
  if (missing.length > 0) throw new MissingInputsError(missing);
  policy.refuseDenied(request.used);

  const lacks = await findLacks(runbook, values, executor, environment);
  const noSandbox = lacks.find(({ kind }) => kind === "sandbox");
  if (noSandbox && policy.denial("host"))
    throw new UsageError(`${noSandbox.message}; and the policy does not let it run without one`);
  const wanted = new Set([
    ...request.declared.filter((capability) => !request.builtIn.has(capability)),
    ...(noSandbox ? ["host"] : []),
  ]);
  const refused = [...wanted].filter((capability) => !policy.allows(capability));
  if (refused.length > 0)
    throw new NotAllowedError(refused, noSandbox && refused.includes("host") ? noSandbox.message : undefined);
  const fatal = lacks.filter(({ kind }) => kind === "file" || kind === "terminal");
  if (fatal.length > 0) throw new UsageError(fatal.map(({ message }) => message).join("\n"));
  const absent = lacks.filter(({ kind }) => kind === "program" || kind === "variable");
  if (absent.length > 0 && !options.ignoreMissing) throw new MissingOnMachineError(absent);
}
