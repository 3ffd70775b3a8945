import type { Step, ValidRunbook } from "../model/runbook.js";

const secretsByRunbook = new WeakMap<ValidRunbook, Set<string>>();

export function secretsOf(step: Step, runbook: ValidRunbook): string[] {
  const secrets =
    secretsByRunbook.get(runbook) ??
    new Set([
      ...runbook.inputs.flatMap(({ name, secret }) => (secret ? `inputs.${name}` : [])),
      ...runbook.steps.flatMap(({ captures }) => captures.flatMap(({ ref, secret }) => (secret ? ref : []))),
    ]);
  secretsByRunbook.set(runbook, secrets);
  return step.refs.filter((ref) => secrets.has(ref));
}

/** Even a command that only reads can carry a secret away, to a host of its choice or into its output. */
export const couldLeak = (step: Step, runbook: ValidRunbook): boolean =>
  secretsOf(step, runbook).length > 0 ||
  step.scope.includes("host") ||
  (step.scope.includes("net") && step.scope.some((right) => right.startsWith("env:")));
