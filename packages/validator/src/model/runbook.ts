import type { Risk } from "../effect.js";
import type { Programs } from "../generated/catalog-types.js";
import type { Assert, Step as DeclaredStep, Literal } from "../generated/runbook-types.js";
import type { CommandAnalysis } from "../shell/types.js";
import type { Value, ValueSpec } from "../values/value.js";

export const ENDINGS = ["done", "abort", "escalate", "rollback"] as const;
export type Ending = (typeof ENDINGS)[number];
export const isEnding = (route: string): route is Ending => (ENDINGS as readonly string[]).includes(route);

export type StepKind = DeclaredStep["kind"];

export interface Input extends ValueSpec {
  name: string;
  default?: Value;
  env?: string;
}

export interface Capture extends ValueSpec {
  name: string;
  /** `steps.<id>.<name>`. */
  ref: string;
  path?: string;
  match?: string;
}

export interface Output extends ValueSpec {
  name: string;
  template: string;
}

export interface Command {
  run: string;
  shell: string;
  env: Record<string, string>;
  /** Absent where the assert alone judges the exit code. */
  exitCodes?: number[] | "any";
  interactive: boolean;
  analysis: CommandAnalysis;
}

export interface Call {
  /** As the caller wrote it. */
  reference: string;
  runbook: ValidRunbook;
  with: Record<string, Literal>;
  forEach?: { in: Literal; as: string };
}

/** A step with each default filled in. A route is a step's id or an ending. */
export interface Step {
  id: string;
  index: number;
  kind: StepKind;
  title: string;
  description?: string;
  instruction?: string;
  expect?: string;
  leaves?: string;
  command?: Command;
  cwd?: string;
  timeoutMs?: number;
  assert?: Assert;
  captures: Capture[];
  artifacts: string[];
  hold?: { forMs: number; everyMs: number };
  background: boolean;
  maxCommands?: number;
  cases: { label: string; when?: Assert; next: string }[];
  call?: Call;

  /** For a decision, its `else`. */
  next: string;
  retry: { count: number; delayMs: number; backoff: number };
  /** A route or `ask`, taken when the retries are spent. */
  onFail: string;
  onError: string;
  /** Nothing needs its captures, so a person may skip it. */
  skippable: boolean;

  risk: Risk;
  requiresApproval: boolean;
  approves: string[];
  validForMs: number;
  /** The id of the step that undoes it. */
  rollback?: string;
  /** Its rights: what its command needs, and its `uses`, capped by its risk. Paths may hold placeholders. */
  scope: string[];
  /** The validator could not check all that it does, so it runs in a sandbox. */
  confined: boolean;
  /** Each value that it uses. */
  refs: string[];
}

export interface Edge {
  from: string;
  /** A step's id, an ending, or `ask`. */
  to: string;
  kind: "next" | "case" | "else" | "on_fail" | "on_error" | "rollback_ref";
  /** The label of a case. */
  label?: string;
}

export interface RunbookPlan {
  /** An absolute path. Commands run in its folder. */
  file: string;
  /** The text that was validated. */
  text: string;
  id: string;
  title: string;
  summary?: string;
  whenToUse: string[];
  prerequisites: string[];
  blastRadius?: string;
  escalation?: string;
  tags: string[];
  files: string[];
  inputs: Input[];
  outputs: Output[];
  capabilities: string[];
  steps: Step[];
  edges: Edge[];
  /** The most executions that a run can make. */
  maxExecutions: number;
  /** The longest chain of calls under it. */
  callDepth: number;
  /** The programs that the project's settings added to the catalog, without which it might not be valid. */
  programs: Programs[];
  /** Set by `checksOf`: the runbook that these checks are from, and why each of the others cannot be run. */
  checksOnly?: { whole: ValidRunbook; unproven: readonly string[]; notRun: string[] };
}

declare const validated: unique symbol;

/** A runbook that broke no rule. Only the validator makes one, and it is frozen. */
export interface ValidRunbook extends Readonly<RunbookPlan> {
  readonly [validated]: true;
}

/** Each valid runbook, with its steps by id once one is asked for. */
const stepsById = new WeakMap<object, Map<string, Step> | undefined>();

export function markValid(plan: RunbookPlan): ValidRunbook {
  for (const step of plan.steps) Object.freeze(step);
  Object.freeze(plan.steps);
  Object.freeze(plan.capabilities);
  stepsById.set(plan, undefined);
  return Object.freeze(plan) as ValidRunbook;
}

export const isValidRunbook = (value: unknown): value is ValidRunbook => stepsById.has(value as object);

export function stepOf(runbook: ValidRunbook, id: string): Step {
  const step = findStep(runbook, id);
  if (!step) throw new Error(`the runbook "${runbook.id}" has no step "${id}"`);
  return step;
}

export function findStep(runbook: ValidRunbook, id: string): Step | undefined {
  if (isValidRunbook(runbook) && !stepsById.get(runbook))
    stepsById.set(runbook, new Map(runbook.steps.map((step) => [step.id, step])));
  return stepsById.get(runbook)?.get(id);
}

/** The same text in another file. Only what a runbook calls depends on where it is, so it must call nothing. */
export function copyAt(runbook: ValidRunbook, file: string): ValidRunbook {
  if (!isValidRunbook(runbook) || runbook.callDepth > 0) throw new Error(`${file} must be validated for itself`);
  return markValid({ ...runbook, file });
}

/** The runbook and all that it calls, each once. */
export function withCallees(runbook: ValidRunbook): ValidRunbook[] {
  const all = new Set([runbook]);
  for (const { steps } of all) for (const { call } of steps) if (call) all.add(call.runbook);
  return [...all];
}
