import {
  analyzeCommand,
  catalogOf,
  findPlaceholders,
  formatDuration,
  isWrite,
  programOf,
  type Step,
  shapeOf,
  stepOf,
  type ValidRunbook,
  valueText,
} from "rbk/validator";
import { isPlain, shownValues, showText } from "../core/held.js";
import { nameOf, runbookAt, type Site } from "../core/state.js";
import { entriesOf, entryFor, tableOf } from "../core/table.js";
import { sha256 } from "../journal/codec.js";
import { isCredential } from "../policy/environment.js";
import { LOCAL_READERS } from "../policy/readers.js";
import { runCommand } from "./commands.js";
import type { RunContext } from "./context.js";
import { actionFacts, type Fact, layOut, oneLine } from "./describe.js";
import { launchOf, type ShownStep, showStep } from "./scope.js";

const TARGET_TIMEOUT_MS = 15_000;
const CHECKS_SHOWN = 12;
const LONGEST_CAPTURE = 200;

export interface ApprovalSubject {
  /** All that the approver is shown about the step. */
  text: string;
  /** Of that text and of the pinned files. If anything that the step would run changes, so does this. */
  digest: string;
}

export async function subjectOf(context: RunContext, site: Site, signal: AbortSignal): Promise<ApprovalSubject> {
  const runbook = runbookAt(context.runbook, site);
  const step = stepOf(runbook, site.step);
  const shown = showStep(runbook, step, site.values, context.machine);
  const rollback = step.rollback === undefined ? undefined : stepOf(runbook, step.rollback);
  const undo = rollback && showStep(runbook, rollback, site.values, context.machine);
  const leaves = (rollback ?? step).leaves;

  const facts: Fact[] = [
    ...actionFacts(step, shown),
    ...readVariables(context, step),
    ["folder", step.command || step.kind === "task" ? shown.cwd : undefined],
    ...(await targetsOf(context, site, step, shown, signal)),
    [
      "rollback",
      undo ? (undo.command ?? `by hand: ${undo.instruction}`) : step.kind === "rollback" ? undefined : "none",
    ],
    ...Object.entries(undo?.env ?? {}).map(([name, text]): Fact => ["  with", `${name}=${text}`]),
    ["leaves", leaves && showText(leaves, site.values)],
  ];
  const text = [
    `Step "${nameOf(site)}" (${step.risk}): ${oneLine(showText(step.title, site.values))}`,
    ...layOut(facts),
  ].join("\n");
  const { digest, files } = context.ledger.history.start;
  return { text, digest: sha256(JSON.stringify([context.id, digest, files, text])) };
}

/** A variable that the command reads by name, or that picks its target as PGHOST does, is as much a part of it as a value is. */
export function readVariables({ environment, redactor, ledger }: RunContext, step: Step): Fact[] {
  const { command, scope } = step;
  if (!command) return [];
  const { variables: pinned } = ledger.history.start;
  const matters = (name: string) => scope.includes(`env:${name}`) || Object.hasOwn(pinned, name);
  return Object.entries(environment.forStep(step))
    .filter(([name, value]) => matters(name) && !Object.hasOwn(command.env, name) && !isCredential(name, value))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => ["with", redactor.text(`${name}=${value}`)]);
}

/** The validator tried every value of an enum, and found a target for each. The run has only one of them. */
function targetScripts(runbook: ValidRunbook, { command }: Step, { values }: Site) {
  if (!command || command.analysis.targets.length === 0) return [];
  const refs = [command.run, ...Object.values(command.env)].flatMap(findPlaceholders).map(({ ref }) => ref);
  const specs = [
    ...runbook.inputs.map((input) => ({ ...input, ref: `inputs.${input.name}` })),
    ...runbook.steps.flatMap(({ captures }) => captures),
  ];
  const shapes = new Map(specs.filter(({ ref }) => refs.includes(ref)).map((spec) => [spec.ref, shapeOf(spec)]));
  let isNarrowed = false;
  for (const [ref, shape] of shapes) {
    const held = entryFor(values, ref);
    if (!shape.values || shape.list || held === undefined || !isPlain(held)) continue;
    shapes.set(ref, { ...shape, values: [valueText(held)] });
    isNarrowed = true;
  }
  if (!isNarrowed) return command.analysis.targets;
  const options = { catalog: catalogOf(runbook.programs), env: command.env, shapeOf: (ref: string) => shapes.get(ref) };
  return analyzeCommand(command.run, options).targets;
}

/** Asks the programs themselves what they would act on. */
export async function targetsOf(
  context: RunContext,
  site: Site,
  step: Step,
  shown: ShownStep,
  signal: AbortSignal,
): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const { label, script } of targetScripts(runbookAt(context.runbook, site), step, site)) {
    let answer = "(not read: rbk cannot tell that asking is harmless and allowed)";
    if (mayRunUnapproved(context, script, step)) {
      // Naming a target takes no secret, and must not depend on whether one is in memory.
      const values = tableOf(entriesOf(site.values).map(([ref, held]) => [ref, isPlain(held) ? held : ""]));
      const launch = {
        ...launchOf(context, { ...site, values }, step, shown, false, script),
        timeoutMs: TARGET_TIMEOUT_MS,
      };
      const { result, output } = await runCommand(context, launch, "target", signal, { keep: true });
      const printed = context.redactor.text((result.exitCode === 0 && output.text("stdout")) || "");
      answer = oneLine(printed.replace(/\n(?=.)/g, "; ")).slice(0, 500) || "(could not be read)";
    }
    facts.push(["target", `${label}: ${answer}`]);
  }
  return facts;
}

/** A repository's catalog can hold any script and call it harmless, so only the built-in one and the user's are believed. */
function mayRunUnapproved({ trustedCatalog, policy }: RunContext, script: string, step: Step): boolean {
  const { commands, needs, syntaxErrors } = analyzeCommand(script, { catalog: trustedCatalog });
  const own = new Set(step.scope.map(programOf));
  const isHarmless = commands.every(({ effect }) => effect === "read");
  const isGranted = (capability: string, program = programOf(capability)) =>
    program === undefined
      ? !isWrite(capability) && (capability !== "net" || step.scope.includes("net"))
      : own.has(program) || LOCAL_READERS.has(program);
  return (
    syntaxErrors.length === 0 &&
    isHarmless &&
    needs.every(({ capability }) => isGranted(capability) && policy.denial(capability) === undefined)
  );
}

export function checksSoFar({ ledger, clock }: RunContext): string[] {
  const latest = new Map(
    ledger.history.executions.filter(({ kind }) => kind === "check").map((check) => [check.id, check]),
  );
  const checks = [...latest.values()].slice(-CHECKS_SHOWN);
  if (checks.length === 0) return ["No check has run yet."];
  const facts = checks.flatMap(({ id, title, outcome, at, reason, captures = {} }): Fact[] => {
    const age = formatDuration(Math.max(1000, Math.round((clock.now() - Date.parse(at)) / 1000) * 1000));
    const found = Object.entries(shownValues(captures)).map(([name, value]): Fact => {
      const text = oneLine(valueText(value));
      return ["", `  ${name} = ${text.length > LONGEST_CAPTURE ? `${text.slice(0, LONGEST_CAPTURE)}...` : text}`];
    });
    return [[outcome, `${id}: ${title} (${age} ago)${reason ? `: ${oneLine(reason)}` : ""}`], ...found];
  });
  return [
    latest.size > checks.length ? `The last ${checks.length} of ${latest.size} checks:` : "Checks so far:",
    ...layOut(facts),
  ];
}
