import { CapabilitySet, isWrite } from "../capabilities.js";
import { type Draft, itemsOf, placeIn } from "../model/draft.js";
import { declarable } from "../model/scope.js";
import type { Rule } from "./rule.js";

export const unusedCapability: Rule = {
  severity: "warning",
  summary: "The runbook declares a capability that no step needs.",

  *check(draft) {
    for (const [capability, index] of unusedCapabilities(draft)) {
      const isRepeat = draft.declared.capabilities?.indexOf(capability) !== index;
      const message = isRepeat
        ? `the capability "${capability}" is declared twice`
        : `no step needs the capability "${capability}"`;
      yield { at: { path: ["capabilities", index] }, message, help: "remove it, or run `rbk validate --fix`" };
    }
    for (const node of draft.nodes) {
      if (!node.declared.uses || node.step.risk !== "read" || node.needsAreUnsure) continue;
      for (const [capability, index] of itemsOf(node.declared.uses)) {
        if (!isWrite(capability)) continue;
        const message = `"${node.step.id}" only reads, so it is never granted "${capability}"`;
        yield { at: placeIn(node, "uses", index), message, help: 'remove it; any step may write under "$RBK_SCRATCH"' };
      }
    }
  },
};

export function unusedCapabilities({ declared, nodes, isDamaged }: Draft): [string, number][] {
  if (nodes.some(({ needsAreUnsure }) => needsAreUnsure) || (nodes.length === 0 && isDamaged("steps"))) return [];
  const scopes = new Set<string>();
  for (const { step } of nodes) for (const capability of step.scope) scopes.add(capability);
  const needs = [...scopes].map(declarable);
  // A check that writes has an error of its own, and the cure keeps the capability.
  const items = itemsOf(declared.capabilities);
  const held = items.map((item) => item[0]);
  const keepsWrites =
    held.some(isWrite) &&
    !needs.some(isWrite) &&
    nodes.some(({ step }) => step.command?.analysis.needs.some(({ capability }) => isWrite(capability)));
  const set = new CapabilitySet(held);
  // `host` is too wide to be kept for the sake of a variable.
  const used = new Set<string>();
  for (const need of needs)
    for (const capability of set.covering(need)) if (capability !== "host" || need === "host") used.add(capability);
  const seen = new Set<string>();
  return items.filter(([capability]) => {
    const isRepeat = seen.has(capability);
    seen.add(capability);
    return isRepeat || !(used.has(capability) || (keepsWrites && isWrite(capability)));
  });
}
