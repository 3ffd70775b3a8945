import {
  type Effect,
  formatDuration,
  type Step,
  type StepKind,
  stepOf,
  type ValidRunbook,
  type Value,
  valueText,
} from "rbk/validator";
import { callInputs, inputValues } from "./core/calls.js";
import { fill, shown, showText, type Values } from "./core/held.js";
import type { Lack } from "./preflight.js";
import { actionFacts, type Fact, layOut } from "./run/describe.js";
import { showStep } from "./run/scope.js";

/** What a run would do, found without running anything. */
export interface Plan {
  /** Present if a limit to approved versions would refuse the run. It names the digest and the cure. */
  notApproved?: string;
  runbook: string;
  title: string;
  /** Secrets are masked. */
  inputs: Record<string, Value>;
  capabilities: { capability: string; verdict: "built in" | "allowed" | "not allowed" | "denied" }[];
  maxExecutions: number;
  steps: PlannedStep[];
  missing: (Lack | { kind: "secret"; message: string })[];
}

export interface PlannedStep {
  id: string;
  kind: StepKind;
  title: string;
  risk: Step["risk"];
  effect?: Effect;
  command?: string;
  scope: string[];
  sandboxed: boolean;
  /** The gates that list it, or itself if it asks. */
  approvedAt: string[];
  routes: { on: string; to: string }[];
  /** All of the above and more, as lines for a person. */
  details: string[];
}

/** A planned step before its facts are laid out. */
export interface StepFacts extends Omit<PlannedStep, "details"> {
  /** Where it comes from: for a callee's step, the callee. */
  source: { runbook: ValidRunbook; step: Step; values: Values };
  facts: Fact[];
}

export function planSteps(runbook: ValidRunbook, values: Values): PlannedStep[] {
  return stepFacts(runbook, values, showStep).map(({ source: _, facts, ...planned }) => ({
    ...planned,
    details: layOut(facts),
  }));
}

/** A runbook that several steps call is shown once, so that the plan grows with the text and not with the run. */
export function stepFacts(
  runbook: ValidRunbook,
  values: Values,
  show: typeof showStep,
  prefix = "",
  seen = new Set<ValidRunbook>(),
): StepFacts[] {
  const edges = new Map<string, PlannedStep["routes"]>(runbook.steps.map(({ id }) => [id, []]));
  for (const { from, to, kind, label } of runbook.edges)
    edges.get(from)?.push({ on: kind === "case" ? `case "${label}"` : kind, to });
  const gates = runbook.steps.filter(({ approves }) => approves.length > 0);

  return runbook.steps.flatMap((step) => {
    const resolved = show(runbook, step, values);
    const approvedAt = [
      ...gates.filter(({ approves }) => approves.includes(step.id)).map(({ id }) => id),
      ...(step.requiresApproval ? [step.id] : []),
    ];
    const routes = edges.get(step.id) ?? [];
    const facts: Fact[] = [
      ...actionFacts(step, resolved),
      ...ownFacts(step, values, runbook),
      ["folder", step.cwd && resolved.cwd],
      [
        "approval",
        approvedAt.map((id) => (id === step.id ? "asked just before it starts" : `at gate "${id}"`)).join(", or ") ||
          undefined,
      ],
      ["routes", routes.map(({ on, to }) => `${on} -> ${to}`).join(", ") || undefined],
    ];
    const planned: StepFacts = {
      id: prefix + step.id,
      kind: step.kind,
      title: showText(step.title, values),
      risk: step.risk,
      effect: step.command?.analysis.effect,
      command: resolved.command,
      scope: resolved.scope,
      sandboxed: step.confined && step.command !== undefined,
      approvedAt,
      routes,
      source: { runbook, step, values },
      facts,
    };
    const { call } = step;
    if (!call || seen.has(call.runbook)) return [planned];
    seen.add(call.runbook);
    const inputs = callInputs({ ...call, forEach: undefined }, values, 0);
    if (call.forEach) inputs[call.forEach.as] = `{{each ${call.forEach.as}}}`;
    return [planned, ...stepFacts(call.runbook, inputValues(inputs), show, `${planned.id}/`, seen)];
  });
}

function ownFacts(step: Step, values: Values, runbook: ValidRunbook): Fact[] {
  const { command, call, hold, assert, approves } = step;
  const prose = (text: string | undefined) => text && showText(text, values);
  const given = (template: Value) => valueText(shown(fill(template, values)));
  const manner = [
    step.confined && "in a sandbox",
    step.background && "in the background",
    command?.interactive && "on the terminal",
  ].filter(Boolean);
  return [
    ["effect", command && [command.analysis.effect, ...manner].join(", ")],
    ["expects", prose(step.expect)],
    ["assert", assert ? prose(JSON.stringify(assert)) : step.kind === "check" ? "none: a person judges it" : undefined],
    ...step.cases.map(
      ({ label, when }): Fact => ["case", `"${label}"${when ? ` when ${prose(JSON.stringify(when))}` : ", by choice"}`],
    ),
    ["holds", hold && `for ${formatDuration(hold.forMs)}, every ${formatDuration(hold.everyMs)}`],
    ["captures", step.captures.map(({ name, secret }) => (secret ? `${name} (secret)` : name)).join(", ") || undefined],
    ["writes", step.artifacts.map(prose).join(", ") || undefined],
    [
      "approves",
      step.kind === "gate"
        ? approves.map((id) => `${id} (${stepOf(runbook, id).risk})`).join(", ") || "nothing: it is a review"
        : undefined,
    ],
    [
      "expires",
      step.kind === "gate" && step.timeoutMs !== undefined
        ? `after ${formatDuration(step.timeoutMs)} with no answer`
        : undefined,
    ],
    ["calls", call?.reference],
    ...Object.entries(call?.with ?? {}).map(([name, template]): Fact => ["with", `${name}=${given(template)}`]),
    ["for each", call?.forEach && `${call.forEach.as} in ${given(call.forEach.in)}`],
    ["leaves", prose(step.leaves)],
  ];
}
