import { leadingNames, walkAssert } from "../asserts/walk.js";
import type { Runbook } from "../generated/runbook-types.js";
import { findPlaceholders } from "../values/placeholders.js";
import { itemsOf, type Node, type Template, type Use } from "./draft.js";

/** The keys in which a placeholder is filled in. */
const STEP_KEYS = new Set(
  "title description run env cwd uses instruction expect leaves assert artifacts cases with for_each".split(" "),
);
/** Under these the keys are the format's, and not the author's, but in the operand of an `eq` or a `ne`. */
const OWN_KEYS = new Set(["assert", "cases", "for_each"]);
const TOP_KEYS = ["capabilities", "outputs", "escalation"] as const;

export function findTemplates(runbook: Partial<Runbook>, nodes: Node[]): Template[] {
  const templates: Template[] = [];
  const path: (string | number)[] = [];
  const descend = (value: unknown, name: string | number, key: string, node: Node | undefined) => {
    if (typeof value === "string") {
      if (value.includes("{{"))
        templates.push({ text: value, path: [...path, name], placeholders: findPlaceholders(value), key, node });
    } else if (typeof value === "object" && value !== null) {
      path.push(name);
      const hasOwnKeys = OWN_KEYS.has(key) && !path.includes("eq") && !path.includes("ne");
      if (Array.isArray(value)) value.forEach((item, index) => void descend(item, index, key, node));
      else
        for (const inner in value) {
          if (hasOwnKeys && (inner === "path" || inner.startsWith("x-"))) continue;
          descend((value as Record<string, unknown>)[inner], inner, key, node);
        }
      path.pop();
    }
  };
  for (const key of TOP_KEYS) descend(runbook[key], key, key, undefined);
  path.push("steps");
  for (const node of nodes) {
    const { declared } = node;
    path[1] = node.step.index;
    for (const key in declared) if (STEP_KEYS.has(key)) descend(declared[key as "run"], key, key, node);
  }
  return templates;
}

export function findUses(templates: Template[], nodes: Node[]): Use[] {
  const uses: Use[] = [];
  for (const { placeholders, path, node, key } of templates) {
    for (const { ref, step, name, start, end } of placeholders)
      uses.push({ ref, stepId: step, name, at: { path, within: { start, end } }, node, key });
  }
  for (const node of nodes) if (node.declared.cases) addTestedValues(node, uses);
  return uses;
}

function addTestedValues(node: Node, uses: Use[]): void {
  for (const [{ when }, index] of itemsOf(node.declared.cases)) {
    if (!when) continue;
    walkAssert(when, [...node.path, "cases", index, "when"], (predicate, path, outer) => {
      const value = outer ? undefined : valueAtPath(predicate.path);
      if (!value) return;
      const { ref, stepId, name } = value;
      uses.push({ ref, stepId, name, at: { path: [...path, "path"] }, node, key: "cases" });
    });
  }
}

/** The value that a path in a decision starts with. */
export function valueAtPath(path: string | undefined): Pick<Use, "ref" | "stepId" | "name"> | undefined {
  const [root, first, second] = leadingNames(path);
  if (root === "inputs" && first !== undefined) return { ref: `inputs.${first}`, name: first };
  if (root === "steps" && second !== undefined) return { ref: `steps.${first}.${second}`, stepId: first, name: second };
  return undefined;
}
