import { programOf } from "./capabilities.js";
import type { Draft } from "./model/draft.js";
import { declarable } from "./model/scope.js";
import { missingCapabilities } from "./rules/undeclared-capability.js";
import { unusedCapabilities } from "./rules/unused-capability.js";
import type { Document } from "./source/document.js";
import { rewriteText } from "./source/edit.js";
import { Layout } from "./source/edit-layout.js";
import { UsageError } from "./usage-error.js";

/** The file's text with `capabilities` set to what the steps use, and every other byte as it was. */
export function fixCapabilities(draft: Draft, document: Document): string | undefined {
  const { root, source } = document;
  const steps = root.kind === "map" ? root.entries.get("steps") : undefined;
  if (root.kind !== "map" || !steps) return undefined;
  const entry = root.entries.get("capabilities");
  const isBlank = entry !== undefined && entry.value.start === entry.value.end;
  if (draft.isDamaged("capabilities") && !isBlank) return undefined;
  const declared = draft.declared.capabilities ?? [];
  const dropped = new Set(unusedCapabilities(draft).map(([, index]) => index));
  if (
    !draft.nodes.some(
      ({ needsAreUnsure, step }) =>
        needsAreUnsure || (step.kind === "check" && step.command?.analysis.effect !== "read"),
    )
  ) {
    // A program is a fair unit for a right, but `fs:write` for one folder is not.
    const needs = new Set(draft.nodes.flatMap(({ step }) => step.scope.map(declarable)));
    for (const [index, held] of declared.entries())
      if (/^fs:write$|\*$/.test(held) && !programOf(held) && !needs.has(held)) dropped.add(index);
  }
  const added = [
    ...missingCapabilities(
      draft,
      declared.filter((_, index) => !dropped.has(index)),
    ).keys(),
  ].sort();
  if (dropped.size === 0 && added.length === 0 && !isBlank) return undefined;

  const capabilities = [...declared.filter((_, index) => !dropped.has(index)), ...added];
  // An anchor can share the list with a step, and then only the author knows which of the two is wrong.
  if (entry && new Layout(document).anchors.has(entry.value)) return undefined;
  const fields = Object.entries(document.data() as object).filter(([key]) => key !== "capabilities");
  const place = fields.findIndex(([key]) => key === "steps");
  try {
    return rewriteText(source, Object.fromEntries(fields.toSpliced(place, 0, ["capabilities", capabilities])));
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
