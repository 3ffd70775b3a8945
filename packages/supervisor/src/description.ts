import { dirname, isAbsolute, resolve } from "node:path";
import {
  fillPlaceholders,
  formatDuration,
  type Input,
  nameOf,
  shellWord,
  typeName,
  type ValidRunbook,
  type Value,
  valueText,
  valueWords,
  WRITE,
  writePath,
} from "rbk/validator";
import { firstStep, inputValues } from "./core/calls.js";
import { shown, showText, type Values } from "./core/held.js";
import { EMPTY, entryFor } from "./core/table.js";
import { resolveInputs } from "./inputs.js";
import { type PlannedStep, type StepFacts, stepFacts } from "./plan.js";
import { requestOf } from "./policy/policy.js";
import { showStep } from "./run/scope.js";

/** All that there is to tell of a runbook, as plain data for a terminal, a page or an agent to show. */
export interface Description {
  id: string;
  /** What names it to a command. */
  name: string;
  title: string;
  summary?: string;
  whenToUse: string[];
  prerequisites: string[];
  blastRadius?: string;
  escalation?: string;
  tags: string[];
  inputs: DescribedInput[];
  outputs: { name: string; type: string }[];
  /** One that is built in needs no `--allow`. */
  capabilities: { capability: string; builtIn: boolean }[];
  /** Those of a runbook that it calls follow the call, as `<call>/<step>`. */
  steps: DescribedStep[];
  /** Each step that changes something, and what guards it, in words. */
  changes: { step: string; risk: PlannedStep["risk"]; guards: string }[];
  maxExecutions: number;
  /** The command that runs it, as words and as a shell must be given it. `<name>` stands for an input's value. */
  run: { args: string[]; command: string };
}

export interface DescribedInput extends Pick<Input, "name" | "description" | "secret" | "env" | "values"> {
  type: string;
  required: boolean;
  default?: Value;
  /** Its default, its limits and where it can come from, as phrases. */
  notes: string[];
}

export interface DescribedStep extends Omit<PlannedStep, "details"> {
  description?: string;
  /** What a dry run says of it. */
  facts: { label: string; text: string; isProse: boolean }[];
}

export interface DescribeOptions {
  /** Values to fill in. Any input may be left out. */
  inputs?: Readonly<Record<string, unknown>>;
  /** The format that the runbook was said to be in, which the command must say too. */
  from?: string;
  /** Where the command will be typed. Default: this process's folder. */
  cwd?: string;
  /** Where inputs' `env` is read. Default: nowhere, so that the description is the same on any machine. */
  env?: Readonly<Record<string, string | undefined>>;
}

/** The facts whose lines may be broken anywhere. The others are code. */
const PROSE = new Set("asks claim retries effect expects holds leaves approval approves".split(" "));

/** A dry run follows paths on this machine. A description leaves them as the author wrote them. */
const asWritten: typeof showStep = (runbook, step, values) => ({
  ...showStep(runbook, step, values),
  cwd: showText(step.cwd ?? "", values),
  scope: step.scope.map((capability) => showText(capability, values)),
});

/** It needs no input, reads no settings and shows no secret. Throws a `UsageError` for a value that does not fit. */
export function describeRunbook(runbook: ValidRunbook, options: DescribeOptions = {}): Description {
  const { inputs: given = {}, env = {}, cwd = process.cwd() } = options;
  const known = [...resolveInputs(runbook, { given, env, cwd }).values].filter(([{ secret }]) => !secret);
  const valuesOf = (some: typeof known) =>
    inputValues(Object.fromEntries(some.map(([{ name }, value]) => [name, value])));
  const chosen = known.filter(([{ name }]) => Object.hasOwn(given, name));
  const values = valuesOf(chosen);
  const prose = (text: string | undefined) => text && showText(text, values).trim();

  const name = nameOf(runbook.file, cwd);
  const { builtIn } = requestOf(runbook, EMPTY, (path) => path);
  const allowed = runbook.capabilities.filter((capability) => !builtIn.has(capability));
  const args = [
    ...["rbk", "run", name],
    ...(options.from === undefined ? [] : ["--from", options.from]),
    ...runbook.inputs.flatMap((input) => inputFlags(input, new Map(chosen).get(input), new Map(known).has(input))),
    ...allowed.flatMap((capability) => ["--allow", allowing(capability, dirname(runbook.file), valuesOf(known))]),
  ];
  const steps = stepFacts(runbook, values, asWritten);
  return {
    id: runbook.id,
    name,
    title: runbook.title,
    summary: prose(runbook.summary),
    whenToUse: runbook.whenToUse,
    prerequisites: runbook.prerequisites,
    blastRadius: prose(runbook.blastRadius),
    escalation: prose(runbook.escalation),
    tags: runbook.tags,
    inputs: runbook.inputs.map(describeInput),
    outputs: runbook.outputs.map((output) => ({ name: output.name, type: typeName(output) })),
    capabilities: runbook.capabilities.map((capability) => ({ capability, builtIn: builtIn.has(capability) })),
    steps: steps.map(({ source: { step, values: own }, facts, ...planned }) => ({
      ...planned,
      description: step.description && showText(step.description, own).trim(),
      facts: facts.flatMap(([label, text]) =>
        text === undefined ? [] : [{ label, text: text.trimEnd(), isProse: PROSE.has(label) }],
      ),
    })),
    changes: steps
      .filter(({ risk, kind }) => risk !== "read" && kind !== "call" && kind !== "rollback")
      .map((step) => ({ step: step.id, risk: step.risk, guards: guardsOf(step) })),
    maxExecutions: runbook.maxExecutions,
    run: { args, command: args.map(shellWord).join(" ") },
  };
}

function guardsOf({ approvedAt, source: { runbook, step } }: StepFacts): string {
  const gated = () =>
    `approved at ${approvedAt.join(" or ")}${canBypass(runbook, approvedAt, step.id) ? ", but not on every path" : ""}`;
  const approval = step.requiresApproval ? "asks for approval" : approvedAt.length > 0 ? gated() : "no approval";
  return `${approval}; ${step.rollback ? `can be rolled back by ${step.rollback}` : "no rollback"}`;
}

/** The validator allows a way round the gates to a step that has a rollback, or is not destructive. */
function canBypass(runbook: ValidRunbook, gates: string[], step: string): boolean {
  const onward = new Map<string, string[]>();
  for (const { from, to, kind } of runbook.edges)
    if (kind !== "next" || !gates.includes(from)) onward.set(from, [...(onward.get(from) ?? []), to]);
  const reached = new Set([firstStep(runbook)]);
  for (const from of reached) for (const to of onward.get(from) ?? []) reached.add(to);
  return reached.has(step);
}

function describeInput(input: Input): DescribedInput {
  const { name, description, secret, env, values, pattern, list, type, min, max } = input;
  const bound = (size: number) => (type === "duration" ? formatDuration(size) : String(size));
  const unit = ["integer", "number", "duration"].includes(type) ? "" : " characters";
  const notes = [
    input.default === undefined ? "required" : `default: ${secret ? "set" : valueText(input.default) || "empty"}`,
    secret && "secret: give it with --inputs-file or at the prompt",
    env && `read from $${env}`,
    values && `one of ${values.join(", ")}`,
    min !== undefined && `at least ${bound(min)}${unit}`,
    max !== undefined && `at most ${bound(max)}${unit}`,
    pattern && `matches ${pattern}`,
    list && `${list.min} to ${list.max} items`,
  ];
  return {
    name,
    type: typeName(input),
    description: description?.trim(),
    required: input.default === undefined,
    default: secret ? undefined : input.default,
    secret,
    env,
    values,
    notes: notes.filter((note) => typeof note === "string"),
  };
}

/** A secret is never given by a flag. */
function inputFlags({ name, secret, list }: Input, chosen: Value | undefined, hasValue: boolean): string[] {
  if (chosen === undefined) return secret || hasValue ? [] : ["--input", `${name}=<${name}>`];
  const words = valueWords(chosen);
  return ["--input", `${name}=${list ? JSON.stringify(words) : words}`];
}

/** A runbook's relative path is from its own folder, and that of `--allow` from the user's. */
function allowing(capability: string, folder: string, values: Values): string {
  const template = writePath(capability);
  if (template === undefined) return capability;
  const path = fillPlaceholders(template, (ref) =>
    valueText(shown(entryFor(values, ref) ?? `<${ref.split(".").at(-1)}>`)),
  );
  const startsUnknown = template.startsWith("{{") && path.startsWith("<");
  return `${WRITE}:${startsUnknown || isAbsolute(path) ? path : resolve(folder, path)}`;
}
