// What the supervisor does for this runbook, and nothing does for its skill.
import { count, fillPlaceholders, type Step, series, type ValidRunbook, withCallees } from "rbk/validator";

export interface Loss {
  what: string;
  /** Plain text. */
  text: string;
}

export function lossesOf(runbook: ValidRunbook): Loss[] {
  const all = withCallees(runbook);
  const nameIn = (owner: ValidRunbook, name: string) => `"${owner === runbook ? "" : `${owner.id}/`}${name}"`;
  const named = (pick: (owner: ValidRunbook) => string[]) =>
    series(
      all.flatMap((owner) => pick(owner).map((name) => nameIn(owner, name))),
      "and",
    );
  const steps = (test: (step: Step) => unknown) => named((owner) => owner.steps.filter(test).map(({ id }) => id));

  const gates = steps(({ kind }) => kind === "gate");
  const guarded = named((owner) => [
    ...new Set(owner.steps.flatMap(({ id, approves, requiresApproval }) => (requiresApproval ? [id] : approves))),
  ]);
  const people = steps(({ kind, assert }) => kind === "manual" || (kind === "check" && !assert));
  const asserts = steps(({ assert, cases }) => assert || cases.some(({ when }) => when));
  const tasks = steps(({ kind }) => kind === "task");
  const confined = steps(({ confined, command }) => confined && command);
  const retried = steps(({ retry }) => retry.count > 0);
  const undone = steps(({ rollback }) => rollback);
  const secrets = named(({ inputs, steps }) =>
    [...inputs, ...steps.flatMap(({ captures }) => captures)].filter(({ secret }) => secret).map(({ name }) => name),
  );
  const patterned = named(({ inputs }) => inputs.filter(({ pattern }) => pattern).map(({ name }) => name));
  const files = named(({ files }) => files);
  const held = runbook.capabilities.map((right) => fillPlaceholders(right, (ref) => `<${ref.split(".").at(-1)}>`));
  const rights = held.length > 0 ? series(held, "and") : "the shell's builtins";

  const losses: Record<string, string[]> = {
    Approvals: [
      gates && `Nothing forces the stop at ${gates}.`,
      guarded && `Nothing checks that a person approved ${guarded}.`,
    ],
    People: [people && `Nothing checks that it is a person who answers at ${people}.`],
    Rights: [
      `Nothing limits commands to ${rights}: they get the agent's whole access and environment.`,
      confined && `There is no sandbox for ${confined}.`,
      tasks && `Nothing rules on the commands that the agent chooses in ${tasks}.`,
    ],
    Asserts: [asserts && `The agent judges ${asserts} itself, and can be wrong.`],
    Bounds: [
      `Nothing holds the agent to the routes, the time limits or the bound of ${count(runbook.maxExecutions, "execution")}.`,
      retried && `Nothing counts the retries of ${retried}.`,
    ],
    Values: [patterned && `Nothing checks the pattern of ${patterned}.`],
    Rollbacks: [undone && `After a failure, nothing undoes ${undone} unless the agent does.`],
    Masking: [
      `Output reaches the agent unmasked${secrets ? `, and nothing hides ${secrets} from it` : ", with any credential in it"}.`,
    ],
    Files: [files && `Nothing notices a change to ${files}.`],
    Journal: [
      "Nothing is recorded, and a run cannot be resumed.",
      steps(({ risk }) => risk !== "read") && "After a crash, a change may be made twice.",
    ],
  };
  return Object.entries(losses)
    .map(([what, sentences]) => ({ what, text: sentences.filter(Boolean).join(" ") }))
    .filter(({ text }) => text !== "");
}
