import { existsSync } from "node:fs";
import { delimiter, isAbsolute } from "node:path";
import {
  analyzeCommand,
  mentionsCredential,
  programOf,
  type Step,
  series,
  UsageError,
  type ValidRunbook,
  withCallees,
} from "rbk/validator";
import { MASK } from "../core/held.js";
import type { Redactor } from "../redaction/redactor.js";
import { matchesPattern, type Policy } from "./policy.js";

export type Variables = Record<string, string>;

const ALWAYS = ["PATH", "HOME", "USER", "LANG", "LANGUAGE", "LC_*", "TZ"];
const FOR_TERMINAL = ["TERM", "COLORTERM"];
const WITH_NET =
  `KUBECONFIG AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION CLOUDSDK_ACTIVE_CONFIG_NAME CLOUDSDK_CORE_PROJECT DOCKER_HOST
  DOCKER_CONTEXT HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy SSL_CERT_FILE SSL_CERT_DIR`.split(
    /\s+/,
  );

/** These would make bash run what the validator never read, or are rbk's own. */
const NEVER =
  /^(BASH_ENV|ENV|SHELLOPTS|BASHOPTS|BASH_FUNC_.*|CDPATH|GLOBIGNORE|POSIXLY_CORRECT|RBK_(VALUE_.*|SCRATCH|EXECUTION))$/;
/** These belong to a login, so an old value would only be stale. */
const OF_LOGIN = /(_SOCK|_PID|_TTY)$|^(XDG_RUNTIME_DIR|DBUS_.*|DISPLAY|TERM|TMPDIR)$/;

export const isCredential = (name: string, value: string): boolean =>
  mentionsCredential(name) &&
  !/^(true|false|yes|no|\d{0,3})$/i.test(value) &&
  !(isAbsolute(value) && existsSync(value));

const matching = (patterns: string[]) => (name: string) => patterns.some((pattern) => matchesPattern(pattern, name));

/** The variables that come with a step's programs and its `net`. */
function targetPatterns({ kind, scope, command }: Step): string[] {
  if (!command && kind !== "task") return [];
  const unseen = scope
    .flatMap((capability) => programOf(capability) ?? [])
    .filter((program) => !command?.analysis.commands.some((use) => use.program === program));
  return [
    ...(command?.analysis.variables ?? []),
    ...unseen.flatMap((program) => analyzeCommand(program).variables),
    ...(scope.includes("net") ? WITH_NET : []),
  ];
}

const rightsByStep = new WeakMap<Step, string>();

/** A text that is the same for steps that see the same variables. */
function rightsOf(step: Step): string {
  const known = rightsByStep.get(step);
  if (known !== undefined) return known;
  const rights = JSON.stringify([step.scope, targetPatterns(step), step.command?.interactive, step.refs]);
  rightsByStep.set(step, rights);
  return rights;
}

/** The variables that the command reads with no fallback. */
export function variablesOf({ command }: Step): string[] {
  const names = command?.analysis.needs.flatMap(({ capability }) => /^env:(\w+)$/.exec(capability)?.[1] ?? []) ?? [];
  return names.filter(
    (name) =>
      new RegExp(`\\$\\{?${name}\\b`).test(command?.run ?? "") &&
      !new RegExp(`\\$\\{${name}:?[-=+]|-v +${name}\\b`).test(command?.run ?? ""),
  );
}

/** Decides which of the client's variables each step sees. */
export class Environment {
  readonly #variables: Map<string, string>;
  readonly #byRights = new Map<string, Variables>();
  /** The variable of each secret input, and that input's ref. */
  readonly #secretSources: Map<string | undefined, string>;
  readonly #stale: string[] = [];
  /** After a resume that checks for them: the credentials that the run started with. */
  #credentials: string[] | undefined;

  constructor(
    variables: Readonly<Record<string, string | undefined>>,
    private readonly runbook: ValidRunbook,
    private readonly policy: Policy,
    private readonly redactor: Redactor,
  ) {
    this.#variables = new Map(
      Object.entries(variables).filter((entry): entry is [string, string] => entry[1] !== undefined),
    );
    this.#secretSources = new Map(
      runbook.inputs.filter(({ secret }) => secret).map(({ env, name }) => [env, `inputs.${name}`]),
    );
  }

  get(name: string): string | undefined {
    return this.#variables.get(name);
  }

  /** The variables that select a target, masked, for the journal. Of a credential it keeps only that it was set. */
  targets(): Variables {
    const isTarget = matching([
      ...new Set(withCallees(this.runbook).flatMap(({ steps }) => steps.flatMap(targetPatterns))),
    ]);
    const pinned = [...this.#variables].filter(
      ([name]) => isTarget(name) && !OF_LOGIN.test(name) && !this.#secretSources.has(name),
    );
    return Object.fromEntries(
      pinned.map(([name, value]) => [name, isCredential(name, value) ? MASK : this.redactor.text(value)]),
    );
  }

  /** Puts back the targets that the run started with. A credential may have been renewed, so it is left as it is. */
  restore(pinned: Variables, { ignoreMissing = false } = {}): void {
    const isCredentialIn = (variables: Variables, name: string) => variables[name] === MASK && mentionsCredential(name);
    const now = this.targets();
    for (const name of Object.keys(now))
      if (!Object.hasOwn(pinned, name) && !isCredentialIn(now, name)) this.#variables.delete(name);
    for (const [name, value] of Object.entries(pinned)) {
      if (!value.includes(MASK)) this.#variables.set(name, value);
      else if (now[name] !== value && !isCredentialIn(pinned, name)) this.#stale.push(`${name}=${value}`);
    }
    if (!ignoreMissing) this.#credentials = Object.keys(pinned).filter((name) => isCredentialIn(pinned, name));
  }

  /** A resume from another shell must not let a change fail halfway, or fall back to another account. */
  #refuseUnset(step: Step): void {
    if (!this.#credentials) return;
    const needed = [...variablesOf(step), ...this.#credentials.filter(matching(targetPatterns(step)))];
    const unset = [...new Set(needed)].filter((name) => !this.#variables.has(name));
    if (unset.length === 0) return;
    throw new UsageError(
      `step "${step.id}" needs ${series(unset, "and")}, not set here and not stored with the run; resume with that set, with --dotenv <file>, or with --ignore-missing`,
    );
  }

  forStep(step: Step): Variables {
    if (this.#stale.length > 0) {
      throw new UsageError(
        `the run started with ${this.#stale.join(" and ")}, and did not store the masked part; set that again and resume`,
      );
    }
    this.#refuseUnset(step);
    const rights = rightsOf(step);
    const variables = this.#byRights.get(rights) ?? this.#select(step);
    this.#byRights.set(rights, variables);
    return variables;
  }

  #select(step: Step): Variables {
    const named = step.scope.flatMap((capability) =>
      capability.startsWith("env:") ? [capability.slice("env:".length)] : [],
    );
    const isBasic = matching(step.command?.interactive ? [...ALWAYS, ...FOR_TERMINAL] : ALWAYS);
    const isGranted = step.scope.includes("host") ? () => true : matching([...named, ...targetPatterns(step)]);
    const selected: Variables = {};
    for (const [name, value] of this.#variables) {
      if (isBasic(name)) selected[name] = value;
      else if (isGranted(name) && this.#mayPass(name, step, named)) {
        selected[name] = value;
        if (isCredential(name, value)) this.redactor.addSecret(value);
      }
    }
    // A relative entry would let a file in the runbook's folder pose as a program of the catalog.
    if (selected.PATH !== undefined)
      selected.PATH = selected.PATH.split(delimiter).filter(isAbsolute).join(delimiter) || "/usr/bin:/bin";
    return selected;
  }

  #mayPass(name: string, step: Step, named: string[]): boolean {
    const secret = this.#secretSources.get(name);
    if (secret !== undefined && !step.refs.includes(secret) && !named.includes(name)) return false;
    // Only an interactive shell runs `$ENV`, and many scripts use the name for their own ends.
    const isOwn = name === "ENV" && named.includes(name);
    return (isOwn || !NEVER.test(name)) && this.policy.denial(`env:${name}`) === undefined;
  }
}
