import type { Finding } from "../diagnostic.js";
import type { Draft, Node } from "../model/draft.js";
import type { CommandUse } from "../shell/types.js";
import type { Span } from "../span.js";

export function inCommand(node: Node, within: Span): Finding["at"] {
  return node.step.command?.shell === "bash"
    ? { path: [...node.path, "run"], within }
    : { path: [...node.path, "shell"] };
}

/** The commands of a step, unless its script does not parse, when nothing sound can be said of them. */
export function commandsOf({ step }: Node): CommandUse[] {
  const analysis = step.command?.analysis;
  return analysis?.syntaxErrors.length === 0 ? analysis.commands : [];
}

export function* shellFaults(
  { nodes }: Draft,
  kind: "syntaxErrors" | "unsafeValues" | "exposedSecrets",
): Iterable<Finding> {
  for (const node of nodes) {
    const analysis = node.step.command?.analysis;
    if (!analysis || analysis[kind].length === 0) continue;
    // A parser's first error is the fault, and the rest follow from it.
    const faults =
      analysis.syntaxErrors.length === 0 ? analysis[kind] : kind === "syntaxErrors" ? analysis[kind].slice(0, 1) : [];
    for (const { span, message, help } of faults) yield { at: inCommand(node, span), message, help };
  }
}
