import type { RuleFinding } from "../diagnostic.js";
import type { Input as DeclaredInput, Runbook } from "../generated/runbook-types.js";
import { LIMITS } from "../limits.js";
import type { Shape } from "../shape/read-runbook.js";
import { type Catalog, rememberedAnalysis } from "../shell/index.js";
import type { ValueShape } from "../shell/types.js";
import { findPlaceholders, solePlaceholder } from "../values/placeholders.js";
import { readValueSpec } from "../values/spec.js";
import { parseValue, shapeOf, type ValueSpec } from "../values/value.js";
import { repeatsOf } from "./bound.js";
import { type Callee, type DeclaredStep, type Draft, type Node, type Profile, placeIn, type Use } from "./draft.js";
import { Graph } from "./graph.js";
import { readCommand, readStep } from "./read-step.js";
import type { Command, Input, Output } from "./runbook.js";
import { settleScope } from "./scope.js";
import { findTemplates, findUses } from "./uses.js";

export interface DraftOptions {
  profile: Profile;
  catalog: Catalog;
  callee(reference: string): Callee;
}

/** Faults that show while a value or a step is being read go to `findings`. The rules find the rest. */
export function buildDraft(
  declared: Partial<Runbook>,
  shape: Shape,
  options: DraftOptions,
  findings: RuleFinding[],
): Draft {
  const { document, isDamaged } = shape;
  const values: Draft["values"] = new Map();
  const inputs: Input[] = [];
  for (const name in declared.inputs) {
    const input = declared.inputs[name] as DeclaredInput;
    const read = isDamaged("inputs", name) ? undefined : readInput(name, input, findings);
    values.set(`inputs.${name}`, read);
    if (read) inputs.push(read);
  }

  // A refused step leaves a hole, which spreading fills.
  const nodes = [...(declared.steps ?? [])].map((step, index) =>
    readStep(step as DeclaredStep, index, shape, findings),
  );
  const byId = new Map<string, Node>();
  for (const node of nodes) {
    const { step } = node;
    const { runbook, capture } = node.declared;
    if (!byId.has(step.id)) byId.set(step.id, node);
    if (runbook !== undefined) readCall(node, options.callee(runbook), values, findings);
    for (const name in capture) values.set(`steps.${step.id}.${name}`, undefined);
    for (const read of step.captures) values.set(read.ref, read);
  }
  readCommands(nodes, values, shape, options.catalog);

  const templates = findTemplates(declared, nodes);
  const uses = findUses(templates, nodes);
  noteUses(uses, values, byId);
  const lineOf: Draft["lineOf"] = (place) => document.source.position(document.locate(place).start).line;
  return {
    declared,
    isDamaged,
    lineOf,
    profile: options.profile,
    inputs,
    nodes,
    byId,
    graph: new Graph(nodes, byId),
    values,
    templates,
    uses,
  };
}

/** Analyses each step's command, and settles what the step needs. */
function readCommands(nodes: Node[], values: Draft["values"], shape: Shape, catalog: Catalog): void {
  const { document, isDamaged } = shape;
  const shapes = new Map<string, ValueShape>();
  values.forEach((spec, ref) => void (spec && shapes.set(ref, shapeOf(spec))));
  const shapeOfRef = (ref: string) => shapes.get(ref);
  const analyzeBash = (run: string, env: Command["env"]) =>
    rememberedAnalysis(run, { catalog, env, shapeOf: shapeOfRef });
  for (const node of nodes) {
    const { step, declared } = node;
    const { run } = declared;
    if (run !== undefined) step.command = readCommand(declared, run, analyzeBash);
    settleScope(node, document.source.file);
    node.needsAreUnsure ||=
      (step.command?.analysis.syntaxErrors.length ?? 0) > 0 ||
      (isDamaged("steps", step.index) &&
        ["run", "uses", "shell", "runbook", "risk", "env"].some((key) => isDamaged(...node.path, key)));
  }
}

/** Lists on each step the values that it uses, and marks the steps whose captures are needed. */
function noteUses(uses: Use[], values: Draft["values"], byId: Draft["byId"]): void {
  const listed = new Set<string>();
  for (const { node, ref, stepId } of uses) {
    const key = `${node?.step.index} ${ref}`;
    if (node && !listed.has(key) && values.has(ref)) node.step.refs.push(ref);
    listed.add(key);
    const source = stepId === undefined ? undefined : byId.get(stepId);
    if (source) source.step.skippable = false;
  }
}

function readInput(name: string, declared: DeclaredInput, findings: RuleFinding[]): Input | undefined {
  const spec = readValueSpec(declared, ["inputs", name], findings);
  if (!spec) return undefined;
  const value = declared.default === undefined ? undefined : parseValue(spec, declared.default).value;
  return { name, default: value, env: declared.env, ...spec };
}

function readCall(node: Node, callee: Callee, values: Draft["values"], findings: RuleFinding[]): void {
  const { step, declared } = node;
  if (!callee.runbook) {
    findings.push({ ...callee.fault, at: placeIn(node, "runbook") });
    node.needsAreUnsure = true;
    return;
  }
  const { in: items, as } = declared.for_each ?? {};
  const forEach = items !== undefined && as !== undefined ? { in: items, as } : undefined;
  step.call = { reference: declared.runbook as string, runbook: callee.runbook, with: declared.with ?? {}, forEach };
  // A repeated call gives a list for each output, and there are no lists of lists.
  const outputs = callee.runbook.outputs.filter(({ list }) => !(forEach && list));
  step.captures = outputs.map(({ template: _, ...output }) => ({
    ...output,
    list: forEach ? (repeatsOf(step.call, values) ?? { min: 0, max: LIMITS.executions }) : output.list,
    ref: `steps.${step.id}.${output.name}`,
  }));
}

/** A lone placeholder keeps its type. Any other text is a string, and secret if a part of it is. */
export function typeOfTemplate(template: string, values: Draft["values"]): ValueSpec | undefined {
  const sole = solePlaceholder(template);
  if (sole) return values.get(sole.ref);
  return {
    type: "string",
    pattern: "(?s).*",
    secret: findPlaceholders(template).some(({ ref }) => values.get(ref)?.secret),
  };
}

export function outputsOf({ declared, values }: Draft): Output[] {
  return Object.entries(declared.outputs ?? {}).map(([name, template]) => {
    const {
      type,
      list,
      values: choices,
      pattern,
      min,
      max,
      secret,
      description,
    } = typeOfTemplate(template, values) as ValueSpec;
    return { name, template, type, list, values: choices, pattern, min, max, secret, description };
  });
}
