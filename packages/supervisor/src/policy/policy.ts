import { dirname } from "node:path";
import {
  covers,
  isWrite,
  lineIsLike,
  programOf,
  type Settings,
  type Step,
  UsageError,
  type ValidRunbook,
  withCallees,
} from "rbk/validator";
import type { Values } from "../core/held.js";
import { EMPTY } from "../core/table.js";
import type { Machine } from "../machine.js";
import type { Plan } from "../plan.js";
import { resolveCapability } from "./paths.js";
import { LOCAL_READERS } from "./readers.js";

/** The run needs capabilities that the allowlist lacks. Allowing exactly these would let it start. */
export class NotAllowedError extends UsageError {
  override readonly name = "NotAllowedError";

  constructor(
    readonly capabilities: string[],
    /** Why `host` is among them although the runbook does not declare it. */
    readonly noSandbox?: string,
  ) {
    const why = noSandbox ? `\n${noSandbox}; with "host" it runs without one` : "";
    super(`the runbook needs capabilities that are not allowed: ${capabilities.join(", ")}${why}`);
  }
}

/** `*` stands for any text. */
export const matchesPattern = (pattern: string, text: string): boolean => lineIsLike(text, pattern.split("*"));

const includes = (pattern: string, capability: string) =>
  covers(pattern, capability) || matchesPattern(pattern, capability) || matchesPattern(`${pattern} *`, capability);

/** What the client allows and denies. */
export class Policy {
  readonly #allow: string[];
  readonly #userAllow: string[];
  readonly #projectAllow: string[][];
  readonly #deny: string[];

  /** A relative path in a pattern is taken from `cwd`. */
  constructor(settings: Settings, given: { allow: readonly string[]; deny: readonly string[] }, cwd: string) {
    const resolved = (patterns: readonly string[]) =>
      patterns.map((pattern) => (pattern === "fs:write:*" ? "fs:write:/*" : resolveCapability(pattern, cwd, EMPTY)));
    this.#allow = resolved([...settings.allow, ...given.allow]);
    this.#userAllow = resolved(settings.userAllow);
    this.#projectAllow = settings.projectAllow.map(resolved);
    this.#deny = resolved([...settings.deny, ...given.deny]);
  }

  allows(capability: string): boolean {
    const has = (patterns: string[]) => patterns.some((pattern) => includes(pattern, capability));
    return has(this.#allow) || (has(this.#userAllow) && this.#projectAllow.every(has));
  }

  /** The deny pattern that holding this capability could break. */
  denial(capability: string): string | undefined {
    const isUnbounded = (pattern: string) => capability === "host" && (pattern === "net" || pattern.startsWith("fs:"));
    const overlapsAnyWrite = (pattern: string) => capability === "fs:write" && isWrite(pattern);
    return this.#deny.find(
      (pattern) =>
        includes(pattern, capability) ||
        covers(capability, pattern) ||
        isUnbounded(pattern) ||
        overlapsAnyWrite(pattern),
    );
  }

  verdicts({ declared, used, builtIn }: Request): Plan["capabilities"] {
    const verdict = (capability: string) => {
      const uses = used.filter((use) => use === capability || use.startsWith(`${capability} `));
      if (uses.some((use) => this.denial(use))) return "denied";
      return builtIn.has(capability) ? "built in" : this.allows(capability) ? "allowed" : "not allowed";
    };
    return declared.map((capability) => ({ capability, verdict: verdict(capability) }));
  }

  /** Throws if any of these is denied. */
  refuseDenied(capabilities: Iterable<string>): void {
    for (const capability of capabilities) {
      const pattern = this.denial(capability);
      if (pattern !== undefined)
        throw new UsageError(
          `the runbook needs "${capability}", and the policy denies "${pattern}"; no flag overrides a deny`,
        );
    }
  }
}

export interface Request {
  /** What the runbook declares, with its paths resolved. */
  declared: string[];
  /** What a deny is held against: a program only as far as its subcommands are used. */
  used: string[];
  /** The part of `declared` that the built-in allowlist covers. */
  builtIn: Set<string>;
}

export function requestOf(runbook: ValidRunbook, values: Values, follow: Machine["realPath"]): Request {
  const declared = [
    ...new Set(
      runbook.capabilities.map((capability) => resolveCapability(capability, dirname(runbook.file), values, follow)),
    ),
  ];
  const steps = withCallees(runbook).flatMap((book) => book.steps.filter(({ call }) => !call));
  const programs = new Set(steps.flatMap(({ scope }) => scope.filter(programOf)));
  const changing = new Set(steps.flatMap(changingPrograms));
  const isReader = (program = "") => LOCAL_READERS.has(program) && !changing.has(program);
  return {
    declared,
    used: [...programs, ...declared.filter((capability) => !programOf(capability))],
    builtIn: new Set(declared.filter((capability) => isReader(programOf(capability)))),
  };
}

function changingPrograms({ command, risk, scope }: Step): (string | undefined)[] {
  if (!command) return risk === "read" ? [] : scope.map(programOf);
  return command.analysis.commands.filter(({ effect }) => effect !== "read").map(({ program }) => program);
}
