import {
  type Input,
  quote,
  series,
  typeName,
  UsageError,
  type ValidRunbook,
  type Value,
  type ValueSpec,
  valueText,
} from "rbk/validator";
import type { Actor, Question } from "../core/events.js";
import { type Held, secretsIn } from "../core/held.js";
import { isChange, nameOf, runbookAt, type Site, stepAt } from "../core/state.js";
import { entryFor } from "../core/table.js";
import { readValue } from "../inputs.js";
import { filesOf } from "../versions/digest.js";
import { judge, runCommand } from "./commands.js";
import type { RunContext } from "./context.js";
import { refuseChangedFiles } from "./pinning.js";
import { confinementOf, launchOf, showStep } from "./scope.js";

interface Secret {
  key: string;
  /** An input's name, or a capture's ref. */
  name: string;
  spec: ValueSpec;
  /** For a value that was not declared secret: how it looked, masked. */
  shown?: string;
}

/** Gets a run's secrets back into memory after a resume. */
export class SecretRecovery {
  readonly #inputKeys: string[];

  constructor(private readonly context: RunContext) {
    this.#inputKeys = Object.values(context.ledger.history.start.inputs).flatMap(secretsIn);
  }

  /**
   * The keys that a step and its rollback need, and that are not in memory. A change also needs those of every step
   * that may follow it, so that neither its check nor a rollback is left waiting for one.
   */
  missingFor(site: Site): string[] {
    const { runbook, vault, ledger } = this.context;
    if (this.#keys().every((key) => vault.has(key))) return [];
    const { frames, changes } = ledger.state;
    const step = stepAt(runbook, site);
    const looksAhead = isChange(step) && step.kind !== "rollback";
    const sites = looksAhead
      ? [
          ...frames.flatMap((frame) => sitesAhead(runbookAt(runbook, frame), frame)),
          ...changes.flat().flatMap((change) => (change?.rollback ? [{ ...change, step: change.rollback }] : [])),
        ]
      : [];
    const keys = [site, ...sites].flatMap((other) => {
      const { refs, rollback } = stepAt(runbook, other);
      const undoing = rollback === undefined ? [] : stepAt(runbook, { ...other, step: rollback }).refs;
      return [...refs, ...undoing].flatMap((ref) => secretsIn(entryFor(other.values, ref)));
    });
    return [...new Set(keys)].filter((key) => !vault.has(key));
  }

  /** Of every secret that the run has had. */
  #keys(): string[] {
    return this.#inputKeys.concat(Object.keys(this.context.ledger.state.secrets));
  }

  /** Reads inputs from their variables, and runs again the checks that captured. Resolves with the keys still missing. */
  async recover(keys: string[], signal: AbortSignal): Promise<string[]> {
    const { vault, ledger, environment } = this.context;
    for (const key of keys) {
      const secret = this.#describe(key);
      const variable = (secret.spec as Input).env;
      const text = variable && environment.get(variable);
      if (text) this.#take(secret, text, `the variable ${variable}`);
      const source = ledger.state.secrets[key];
      if (source && !vault.has(key) && stepAt(this.context.runbook, source).kind === "check")
        await this.#recapture(source, signal);
    }
    return keys.filter((key) => !vault.has(key));
  }

  async #recapture(site: Site, signal: AbortSignal): Promise<void> {
    const { context } = this;
    const { runbook, ledger, vault } = context;
    if ((await this.recover(this.missingFor(site), signal)).length > 0) return;
    const [book, step] = [runbookAt(runbook, site), stepAt(runbook, site)];
    const shown = showStep(book, step, site.values);
    context.policy.refuseDenied(shown.scope);
    refuseChangedFiles(ledger.history.start.files, filesOf(book));
    const launch = launchOf(context, site, step, shown, (await confinementOf(context, step)) === "bubblewrap");
    const attempt = await runCommand(context, launch, "again", signal, { keep: true });
    const judgement = attempt.result.ended === "exited" ? judge(context, site, attempt) : undefined;
    if (judgement?.outcome !== "passed") return;
    for (const [key, source] of Object.entries(ledger.state.secrets)) {
      if (
        vault.has(key) ||
        nameOf(source) !== nameOf(site) ||
        JSON.stringify(source.values) !== JSON.stringify(site.values)
      )
        continue;
      const secret = this.#describe(key);
      if (this.#put(secret, judgement.captures[source.name] as Value))
        await ledger.record({ type: "secret-recovered", name: secret.name, by: "running-again" });
    }
  }

  question(keys: string[], site: Site, id: number): Question {
    const secrets = keys.map((key) => this.#describe(key));
    const ways = secrets.map(
      ({ name, spec }) => `"${name}"${(spec as Input).env ? ` (variable ${(spec as Input).env})` : ""}`,
    );
    return {
      id,
      for: "secret",
      step: nameOf(site),
      text: `Before step "${nameOf(site)}", the run needs ${series(ways, "and")} again. rbk keeps a secret only in memory.`,
      choices: [],
      values: secrets.map(({ name, spec }) => ({
        name,
        type: typeName(spec),
        secret: true,
        description: spec.description,
      })),
    };
  }

  /** Takes secrets by name. Values for inputs that the journal already holds are left alone. */
  async give(values: Readonly<Record<string, unknown>>, actor: Actor): Promise<void> {
    const { ledger, runbook, vault } = this.context;
    const secrets = this.#keys().map((key) => this.#describe(key));
    for (const [name, given] of Object.entries(values)) {
      const named = secrets.filter((secret) => secret.name === name);
      if (named.length === 0 && !runbook.inputs.some((input) => input.name === name))
        throw new UsageError(`the run has no secret ${quote(name)}`);
      const wanted = named.findLast(({ key }) => !vault.has(key));
      if (!wanted) continue;
      this.#take(wanted, given, "the value given");
      if (ledger.history.question?.for === "secret")
        await ledger.record({ type: "secret-recovered", name, by: "giving" }, actor);
    }
  }

  #take(secret: Secret, given: unknown, origin: string): void {
    const { value, fault } = readValue(secret.spec, given);
    if (value === undefined)
      throw new UsageError(`${origin} does not fit "${secret.name}": ${this.context.redactor.text(fault)}`);
    if (!this.#put(secret, value))
      throw new UsageError(`${origin} is not the "${secret.name}" that the run has used, which was ${secret.shown}`);
  }

  /** The part of a value that was never secret is pinned like any other. */
  #put({ key, shown }: Secret, value: Value): boolean {
    if (shown !== undefined && this.context.redactor.text(valueText(value)) !== shown) return false;
    this.context.vault.put(key, value, shown === undefined);
    return true;
  }

  #describe(key: string): Secret {
    const { runbook, ledger } = this.context;
    const source = ledger.state.secrets[key];
    const shownOf = (held: Held | undefined) => (held as { shown?: string } | undefined)?.shown;
    if (!source) {
      const spec = runbook.inputs.find(({ name }) => key === `inputs.${name}`) as Input;
      return { key, name: spec.name, spec, shown: shownOf(ledger.history.start.inputs[spec.name]) };
    }
    const spec = stepAt(runbook, source).captures.find(({ name }) => name === source.name);
    return { key, name: spec?.ref as string, spec: spec as ValueSpec, shown: shownOf(source.held) };
  }
}

/** The site's step, and each that a route from it can reach. */
function sitesAhead({ steps, edges }: ValidRunbook, { calls, step, values }: Site): Site[] {
  const routes = new Map(steps.map(({ id }): [string, string[]] => [id, []]));
  for (const { from, to } of edges) if (routes.has(to)) routes.get(from)?.push(to);
  const reached = new Set([step]);
  for (const id of reached) for (const next of routes.get(id) ?? []) reached.add(next);
  return [...reached].map((id) => ({ calls, step: id, values }));
}
