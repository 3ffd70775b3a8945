import type { Finding } from "../diagnostic.js";
import { type Draft, type Node, placeIn, type Use } from "../model/draft.js";
import { type Reach, routeTo, type Target } from "../model/graph.js";
import { closest, didYouMean, series } from "../wording.js";
import type { Rule } from "./rule.js";

/** Where a run can be while a step's captures are not set. */
export class Bindings {
  readonly #reaches = new Map<Node, Reach>();

  constructor(private readonly draft: Draft) {}

  without(source: Node): Reach {
    const reach = this.#reaches.get(source) ?? this.draft.graph.reachWithoutPassing(new Set([source]));
    this.#reaches.set(source, reach);
    return reach;
  }
}

export const unboundValue: Rule = {
  severity: "error",
  summary: "A capture is used where it does not exist, or is not set on every path.",

  *check(draft) {
    const bindings = new Bindings(draft);
    const checked = new Set<string>();
    for (const use of draft.uses) {
      if (use.stepId === undefined) continue;
      const key = `${use.node?.step.index ?? use.key} ${use.ref}`;
      if (checked.has(key)) continue;
      checked.add(key);
      const source = draft.byId.get(use.stepId);
      const finding =
        source && draft.values.has(use.ref)
          ? notAlwaysSet(use, source, draft, bindings)
          : notCaptured(use, source, draft);
      if (finding) yield finding;
    }
  },
};

function notCaptured(
  { at, stepId = "", name }: Use,
  source: Node | undefined,
  { byId, nodes, isDamaged }: Draft,
): Finding | undefined {
  if (!source) {
    if (nodes.length === 0 || nodes.some(({ declared }) => declared.id === undefined)) return undefined;
    const meant = closest(stepId, byId.keys());
    return {
      at,
      message: `there is no step "${stepId}"${didYouMean(meant)}`,
      help: meant ? `change it to \`${meant}\`` : "name an earlier step that captures the value",
    };
  }
  const { step, declared, opaque, path } = source;
  if (opaque || isDamaged(...path, "capture") || (step.kind === "call" && !step.call)) return undefined;
  const names = step.captures.map((capture) => capture.name);
  const has = names.length > 0 ? `it has ${series(names, "and")}; ` : "";
  return {
    at,
    message: `step "${stepId}" does not capture "${name}"${didYouMean(closest(name, names))}`,
    related: [
      {
        at: declared.capture ? { ...placeIn(source, "capture"), key: true } : placeIn(source, "id"),
        message: "the step is here",
      },
    ],
    help: step.call
      ? `${has}a call captures the \`outputs\` of its runbook, and with for_each only those that are not lists`
      : `${has}add \`${name}\` under its \`capture\``,
  };
}

function notAlwaysSet(use: Use, source: Node, { nodes }: Draft, bindings: Bindings): Finding | undefined {
  const { at, ref, node, key } = use;
  if (!node && key !== "outputs") {
    return {
      at,
      message: `"${key}" must be known before any step runs, so it cannot hold {{${ref}}}`,
      help: "use an input",
    };
  }
  const related = [
    { at: { ...placeIn(source, "capture", use.name), key: true }, message: `set only when "${source.step.id}" passes` },
  ];
  const without = bindings.without(source);
  const needers: Target[] = !node
    ? ["done"]
    : node.step.kind === "rollback"
      ? nodes.filter(({ rollback }) => rollback === node)
      : [node];

  for (const needer of needers) {
    const isOwnRollback = needer === source && node !== source;
    if (!without.has(needer) || (isOwnRollback && source.step.risk !== "destructive")) continue;
    if (needer === source) {
      const message = isOwnRollback
        ? `the rollback of destructive step "${source.step.id}" must be ready before it starts, so it cannot use {{${ref}}}`
        : `step "${source.step.id}" uses its own capture {{${ref}}}, which is set only after it passes`;
      return { at, message, related, help: "capture the value in an earlier check" };
    }
    return {
      at,
      message: `{{${ref}}} is not set on every path to ${typeof needer === "string" ? "the end of the run" : `"${needer.step.id}"`}`,
      label: "may be unset here",
      related,
      route: routeTo(needer, without),
      help: `change the routes so that this path passes "${source.step.id}", or ends before the value is used`,
    };
  }
  return undefined;
}
