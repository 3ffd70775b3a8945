import { CapabilitySet, covers, writePath } from "../capabilities.js";
import type { Step } from "../model/runbook.js";
import { series } from "../wording.js";
import type { Comparison, StepPair } from "./comparison.js";
import { acts } from "./flow.js";
import { plain } from "./pairing.js";
import { secretsOf } from "./secrets.js";

const placeholdersIn = (text: string) => text.split("{{").length;

export class Rights {
  readonly #held: CapabilitySet;

  constructor(held: readonly string[]) {
    this.#held = new CapabilitySet(held);
  }

  /** A value in a path may be `..`, so a folder does not hold a path that has a placeholder more. */
  lacks(wanted: readonly string[]): string[] {
    const holds = (held: string, right: string) =>
      writePath(held) === undefined || covers(held, "fs:write") || placeholdersIn(held) === placeholdersIn(right);
    return wanted.map(plain).filter((right) => !this.#held.covering(right).some((held) => holds(held, right)));
  }
}

export interface OldRights {
  declared: Rights;
  /** Those that some step held. */
  used: Rights;
}

export const oldRightsOf = ({ before, pairing }: Pick<Comparison, "before" | "pairing">): OldRights => ({
  declared: new Rights(before.runbook.capabilities.map(pairing.renamed)),
  used: new Rights([...new Set(before.runbook.steps.flatMap(({ scope }) => scope))].map(pairing.renamed)),
});

/** What a step that is new may hold: the programs that were declared, and the other rights that were in use. */
export function unheardOf({ scope }: Step, { declared, used }: OldRights): string[] {
  return used.lacks(scope).filter((right) => !right.startsWith("exec:") || declared.lacks([right]).length > 0);
}

export function compareCapabilities({ before, after, pairing, oldRights, reportOn }: Comparison): void {
  const report = reportOn();
  const gained = oldRights.declared.lacks(after.runbook.capabilities);
  const held = new Rights(after.runbook.capabilities.map(plain));
  const lost = before.runbook.capabilities.filter((right) => held.lacks([pairing.renamed(right)]).length > 0);
  if (gained.length > 0) report("rights", "wider", `now declares ${series(gained, "and")}`);
  if (lost.length > 0) report("rights", "narrower", `no longer declares ${series(lost, "and")}`);
}

export function compareScopes({ old, step, pairing, oldRights, report }: StepPair): void {
  if (step.call) return;
  const gained = new Rights(old.scope.map(pairing.renamed)).lacks(step.scope);
  const held = new Rights(step.scope.map(plain));
  const lost = old.scope.filter((right) => held.lacks([pairing.renamed(right)]).length > 0);
  // A program that is known only to read, and that the runbook could run already, is no new right.
  const needs = new Set(acts(step) ? [] : step.command?.analysis.needs.map(({ capability }) => capability));
  const isNew = (right: string) =>
    !right.startsWith("exec:") || !needs.has(right) || oldRights.declared.lacks([right]).length > 0;
  if (gained.length > 0)
    report("rights", gained.some(isNew) ? "wider" : "neutral", `now holds ${series(gained, "and")}`);
  if (lost.length > 0) report("rights", "narrower", `no longer holds ${series(lost, "and")}`);
}

export function compareSecrets({ old, step, after, pairing, report }: StepPair): void {
  const had = new Set(old.refs.map(pairing.newRef));
  const gained = secretsOf(step, after.runbook).filter((ref) => !had.has(ref));
  if (gained.length > 0) report("rights", "wider", `is now given the secret ${series(gained, "and")}`);
}
