import { CapabilitySet, programOf, WRITE, writePath } from "../capabilities.js";
import type { Draft, PlacedNeed } from "../model/draft.js";
import { declarable } from "../model/scope.js";
import type { Rule } from "./rule.js";

export const undeclaredCapability: Rule = {
  severity: "error",
  summary: "A step needs a capability that the runbook does not declare.",

  *check(draft) {
    if (draft.isDamaged("capabilities")) return;
    const declared = draft.declared.capabilities ?? [];
    for (const [capability, { at, step }] of missingCapabilities(draft, declared)) {
      const narrower = capability === WRITE ? declared.find((held) => writePath(held) !== undefined) : undefined;
      const cure = `add \`${capability}\` to \`capabilities\`, or run \`rbk validate --fix\``;
      yield {
        at,
        message: `step "${step}" needs the capability "${capability}", which the runbook does not declare`,
        label: `needs ${capability}`,
        related: draft.declared.capabilities
          ? [{ at: { path: ["capabilities"], key: true }, message: "declared here" }]
          : [],
        help: narrower ? `limit the step with \`uses: ["${narrower}"]\`, or ${cure}` : cure,
      };
    }
  },
};

/** What to add to the runbook's capabilities, each with its first need. */
export function missingCapabilities(
  { nodes }: Draft,
  held: readonly string[],
): Map<string, PlacedNeed & { step: string }> {
  const missing = new Map<string, PlacedNeed & { step: string }>();
  const set = new CapabilitySet(held);
  const covered = new Set(held);
  let programs: Set<string | undefined> | undefined;
  for (const { step, needs } of nodes) {
    if (step.command?.analysis.syntaxErrors.length) continue;
    for (const need of needs) {
      const wanted = declarable(need.capability);
      if (covered.has(wanted)) continue;
      if (set.covering(wanted).length > 0) {
        covered.add(wanted);
        continue;
      }
      programs ??= new Set(held.map(programOf));
      // An author who names a program's subcommands one by one is offered the next; others, the program.
      const program = programOf(wanted);
      const capability = program === undefined || programs.has(program) ? wanted : `exec:${program}`;
      if (!missing.has(capability)) missing.set(capability, { step: step.id, ...need });
    }
  }
  return missing;
}
