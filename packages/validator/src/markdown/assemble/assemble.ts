// Turns an outline into a runbook. The validator then judges that as it would any other.
import { CapabilitySet } from "../../capabilities.js";
import type { Runbook } from "../../generated/runbook-types.js";
import { LIMITS } from "../../limits.js";
import type { Call } from "../../model/runbook.js";
import { callNeeds, declarable, unanalysed } from "../../model/scope.js";
import type { SourceFile } from "../../source/source-file.js";
import { findPlaceholders } from "../../values/placeholders.js";
import { count } from "../../wording.js";
import type { Outline, OutlinePart } from "../outline.js";
import type { Surroundings, Translation } from "../translation.js";
import { planCall } from "./call.js";
import { oneLine, runbookId } from "./names.js";
import { addRollback } from "./rollback.js";
import { Session } from "./session.js";
import { type Planned, planCommand, planGate, planManual, planTask } from "./steps.js";
import { type StepData, Workshop } from "./workshop.js";

export function assemble(outline: Outline, source: SourceFile, surroundings: Surroundings): Translation {
  const shop = new Workshop(outline, surroundings);
  const id = runbookId(source.file, outline.id, outline.title);
  const parts = new Map<string, OutlinePart>();
  declareInputs(shop);
  const steps = outline.parts.length > LIMITS.steps ? [] : writeSteps(shop, id, parts);
  const size = Math.max(steps.length, outline.parts.length);
  if (size === 0 && !shop.notes.some(({ kind }) => kind === "error"))
    shop.note(
      "error",
      { source, start: 0, end: 0 },
      "the page has no steps",
      "add a block of commands, or say what to do",
    );
  if (size > LIMITS.steps) {
    const { at } = outline.parts[LIMITS.steps] ?? (outline.parts.at(-1) as OutlinePart);
    const message = `the page has ${count(size, "step")}, and the limit is ${count(LIMITS.steps, "step")}`;
    shop.notes.push({ kind: "error", rule: "limit-exceeded", at, message, help: "split it into several pages" });
  }

  const inputs = [...shop.values.inputs];
  const capabilities = capabilitiesOf(steps, source, shop);
  const lines = (prose?: string | string[]) => (Array.isArray(prose) ? listOf(prose) : textOf(prose));
  const text = serialise({
    rbk: 1,
    id,
    title: oneLine(outline.title) || id,
    summary: textOf(outline.summary),
    when_to_use: lines(outline.when_to_use),
    prerequisites: lines(outline.prerequisites),
    blast_radius: textOf(outline.blast_radius),
    escalation: shop.prose(outline.escalation),
    tags: listOf(outline.tags),
    inputs:
      inputs.length > 0 ? Object.fromEntries(inputs.map(([name, { value }]) => [name, value.written])) : undefined,
    capabilities: listOf(capabilities),
    steps,
  });
  const places = [...outline.inputs, ...outline.parts, ...(outline.rollback ?? []), ...shop.notes];
  const sources = [...new Set([source, ...places.map(({ at }) => at.source)])];
  return {
    format: outline.format,
    runbook: JSON.parse(text) as Runbook,
    text,
    notes: shop.notes.sort(
      ({ at: a }, { at: b }) => sources.indexOf(a.source) - sources.indexOf(b.source) || a.start - b.start,
    ),
    parts,
    inputs: new Map(inputs.map(([name, { at }]) => [name, at])),
    sources,
  };
}

const textOf = (text?: string) => (text?.trim() ? text : undefined);
const listOf = (items: string[] = []) => (items.some(textOf) ? items.filter(textOf) : undefined);

/** JSON, which YAML reads too once the characters that it forbids are escaped. */
function serialise(runbook: object): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(runbook).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escaped);
}

function declareInputs(shop: Workshop): void {
  for (const input of shop.outline.inputs) {
    const isUnfit = input.default !== undefined && (input.secret || findPlaceholders(String(input.default)).length > 0);
    if (isUnfit) {
      const why = input.secret ? "it is a secret" : "it holds a placeholder";
      shop.note(
        "unsupported",
        input.at,
        `the default of \`${input.name}\` is not used, as ${why}`,
        "remove it, and give the value with each run",
      );
    }
    shop.values.addInput({
      ...input,
      description: textOf(input.description),
      default: isUnfit ? undefined : input.default,
    });
  }
}

function writeSteps(shop: Workshop, runbook: string, parts: Map<string, OutlinePart>): StepData[] {
  const { outline } = shop;
  const session = new Session(shop);
  const planned = outline.parts.map((part): Planned => {
    const id = shop.nextId(part.id, part.title);
    parts.set(id, part);
    if (part.kind === "command") return planCommand(part, id, session, shop);
    if (part.kind === "manual") return planManual(part, id, session, shop);
    if (part.kind === "call") return planCall(part, id, session, shop);
    return part.kind === "task" ? planTask(part, id, shop) : planGate(part, id, shop);
  });
  const used = new Set(planned.flatMap(({ templates }) => templates.flatMap(findPlaceholders)).map(({ ref }) => ref));
  const rollsBack = outline.rollback?.length && outline.parts.some(({ onFailure }) => onFailure === "rollback");
  const rollback = rollsBack ? shop.nextId("roll back") : "abort";
  const steps = planned.flatMap(({ write }, index) =>
    write({ used, next: planned[index + 1]?.id ?? "done", rollback }),
  );
  const last = steps.at(-1);
  if (!last) return [];
  if (rollsBack) {
    last.next = "done";
    const description = "A step has failed. Approve to run the rollback, or deny to stop and leave things as they are.";
    steps.push({ id: rollback, kind: "gate", title: "Roll back", description, next: "rollback" });
  }
  return addRollback(steps, runbook, parts, session, shop);
}

/** What the steps need, each as narrow as is known, without those that another covers. */
export function capabilitiesOf(steps: StepData[], { file }: SourceFile, shop: Workshop): string[] {
  const needsOf = (step: StepData): string[] => {
    const {
      run,
      shell,
      env = {},
      uses = [],
      with: given = {},
    } = step as Partial<{
      run: string;
      shell: string;
      env: Record<string, string>;
      uses: string[];
      with: Call["with"];
    }>;
    const callee = step.kind === "call" ? shop.surroundings.callee(step.runbook as string).runbook : undefined;
    if (callee) return callNeeds({ reference: "", runbook: callee, with: given, forEach: undefined }, file);
    const needs = run === undefined ? [] : (shell ? unanalysed(shell) : shop.analyze(run, env)).needs;
    return [...needs.map(({ capability }) => capability), ...uses];
  };
  const all = [...new Set(steps.flatMap(needsOf).map(declarable))].sort();
  const set = new CapabilitySet(all);
  return all.filter((need) => !set.covering(need).some((held) => held !== need && !set.covering(held).includes(need)));
}
