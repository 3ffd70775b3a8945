import { dirname, isAbsolute, join, relative } from "node:path";
import { isWrite, WRITE, writePath } from "../capabilities.js";
import type { Place } from "../diagnostic.js";
import { type Risk, worst } from "../effect.js";
import type { CommandAnalysis } from "../shell/types.js";
import { fillPlaceholders } from "../values/placeholders.js";
import { valueText } from "../values/value.js";
import { type Node, placeIn } from "./draft.js";
import type { Call } from "./runbook.js";

/** All that is known of a script in another shell. */
export function unanalysed(shell: string): CommandAnalysis {
  const span = { start: 0, end: 0 };
  const reason = `a script for \`${shell}\` is not analysed`;
  const commands = [
    { program: shell, effect: "unknown" as const, reason, known: false, local: true, standalone: false, span },
  ];
  const needs = [{ capability: `exec:${shell}`, span }];
  return {
    effect: "unknown",
    commands,
    needs,
    variables: [],
    targets: [],
    syntaxErrors: [],
    unsafeValues: [],
    exposedSecrets: [],
  };
}

export function hasUnknownPart({ effect, commands }: CommandAnalysis): boolean {
  return effect === "unknown" || commands.some((command) => command.effect === "unknown");
}

/** Works out a step's risk, its scope, and whether a sandbox must hold it to that scope. */
export function settleScope(node: Node, file: string): void {
  const { step, declared } = node;
  step.risk = riskOf(node);

  const analysis = step.command?.analysis;
  const isNarrowed = declared.uses?.some((capability) => writePath(capability) !== undefined) === true;
  const add = (capability: string, at: Place) => {
    const isAllowed = !isWrite(capability) || (step.risk !== "read" && !(isNarrowed && capability === WRITE));
    if (isAllowed) node.needs.push({ capability, at });
  };
  if (analysis) {
    const isBash = step.command?.shell === "bash";
    const path = ["steps", step.index, isBash ? "run" : "shell"];
    for (const { capability, span } of analysis.needs) add(capability, { path, within: isBash ? span : undefined });
  }
  declared.uses?.forEach((capability, index) => void add(capability, placeIn(node, "uses", index)));
  if (step.call)
    for (const capability of callNeeds(step.call, file)) node.needs.push({ capability, at: placeIn(node, "runbook") });

  if (node.needs.length > 0) step.scope = [...new Set(node.needs.map(({ capability }) => capability))];
  const isUnchecked =
    step.kind === "task" ||
    (analysis !== undefined && (hasUnknownPart(analysis) || (isNarrowed && step.risk !== "read")));
  step.confined = isUnchecked && !step.scope.includes("host");
}

function riskOf({ step, declared }: Node): Risk {
  const effect = step.command?.analysis.effect;
  switch (step.kind) {
    case "action":
      return worst(declared.risk ?? "write", effect === "destructive" ? effect : "write");
    case "rollback":
      // No author can vouch for a rollback's risk, so what cannot be told counts as the worst.
      return effect === "destructive" || effect === "unknown" ? "destructive" : "write";
    case "task":
    case "manual":
      return declared.risk ?? (step.rollback === undefined ? "read" : "write");
    case "call":
      return (step.call?.runbook.steps ?? []).reduce<Risk>(
        (risk, inner) => (inner.kind === "rollback" ? risk : worst(risk, inner.risk)),
        "read",
      );
    default:
      return "read";
  }
}

/** A callee's capabilities as its caller must declare them: with the caller's values, and from the caller's folder. */
export function callNeeds(call: Call, file: string): string[] {
  const { runbook, forEach } = call;
  const inputs = new Map(runbook.inputs.map((input) => [`inputs.${input.name}`, input]));
  return runbook.capabilities.map((capability) => {
    const path = writePath(capability);
    if (path === undefined) return capability;
    const filled = fillPlaceholders(path, (ref) => {
      const input = inputs.get(ref);
      if (!input || input.name === forEach?.as) return "{{steps.each.item}}";
      return valueText(Object.hasOwn(call.with, input.name) ? (call.with[input.name] ?? "") : (input.default ?? ""));
    });
    const isRooted = isAbsolute(filled) || filled.startsWith("{{");
    return `${WRITE}:${isRooted ? filled : join(relative(dirname(file), dirname(runbook.file)), filled)}`;
  });
}

/** The narrowest capability that a runbook can declare for a need. Its paths are fixed before any step has captured. */
export function declarable(need: string): string {
  const path = writePath(need);
  const capture = path?.search(/\{\{\s*steps\./) ?? -1;
  if (path === undefined || capture < 0) return need;
  const slash = path.lastIndexOf("/", capture);
  return slash > 0 ? `${WRITE}:${path.slice(0, slash)}` : WRITE;
}
