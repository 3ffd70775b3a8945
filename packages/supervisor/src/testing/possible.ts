// Which edges some run could take. It says no only when sure.
import {
  type Assert,
  type Edge,
  evaluate,
  findStep,
  isNumeric,
  observe,
  parsePath,
  parseValue,
  type Scalar,
  type Step,
  stepOf,
  type ValidRunbook,
  type Value,
  type ValueSpec,
  walkAssert,
} from "rbk/validator";
import type { RunEnded } from "../core/events.js";
import { judgeDecision } from "../core/judge.js";

const MOST_COMBINATIONS = 4096;
const COMPARISONS = ["eq", "ne", "lt", "lte", "gt", "gte", "in"] as const;

const known = new WeakMap<ValidRunbook, Set<Edge>>();

export function possibleEdges(runbook: ValidRunbook): Set<Edge> {
  const cached = known.get(runbook);
  if (cached) return cached;
  const edges = new Set<Edge>();
  const reached = new Set(runbook.steps.filter(({ kind }) => kind !== "rollback").slice(0, 1));
  const exits = new Map(runbook.steps.map(({ id }): [string, Edge[]] => [id, []]));
  for (const edge of runbook.edges) exits.get(edge.from)?.push(edge);
  for (const step of reached) {
    const own = exits.get(step.id) as Edge[];
    for (const edge of own.filter(exitsOf(runbook, step, own))) {
      edges.add(edge);
      const target = findStep(runbook, edge.to);
      if (target) reached.add(target);
    }
  }
  known.set(runbook, edges);
  return edges;
}

/** A decision that cannot tell and a rollback that fails escalate by no edge, so that is never ruled out. */
export function canEnd(runbook: ValidRunbook, status: RunEnded["status"]): boolean {
  const targets = {
    succeeded: ["done"],
    aborted: ["abort", "ask"],
    rolled_back: ["rollback"],
    escalated: [] as string[],
  }[status];
  return status === "escalated" || [...possibleEdges(runbook)].some(({ to }) => targets.includes(to));
}

function exitsOf(runbook: ValidRunbook, step: Step, own: Edge[]): (edge: Edge) => boolean {
  if (step.cases[0]?.when) {
    const labels = casesChosen(runbook, step);
    return ({ label }) => labels?.has(label) ?? true;
  }
  if (step.call) {
    const { runbook: callee, forEach } = step.call;
    const canFail = canEnd(callee, "aborted") || canEnd(callee, "rolled_back");
    const canPass = canEnd(callee, "succeeded") || forEach !== undefined || (canFail && step.onFail === "ask");
    return ({ kind }) => (kind === "next" ? canPass : canFail);
  }
  const isOnlyForFalse = own.some(({ kind }) => kind === "on_error");
  return ({ kind }) => kind !== "on_fail" || !isOnlyForFalse || canBeFalse(step);
}

/** A check cannot be false if it tests only the exit code, and breaks on each code that fails the test. */
function canBeFalse({ assert, command }: Step): boolean {
  if (!assert || !Array.isArray(command?.exitCodes)) return true;
  let isKnown = true;
  walkAssert(assert, [], (predicate) => {
    const top = parsePath(predicate.path ?? "$.exit_code").segments;
    const isExitCode = top?.length === 1 && top[0]?.kind === "name" && top[0].name === "exit_code";
    // A part of the observation is there, or cannot be looked at.
    isKnown &&= (isExitCode || (top?.length === 1 && predicate.exists === true)) && !hasPlaceholder(predicate);
  });
  const isFalse = (exitCode: number) =>
    evaluate(assert, observe({ exitCode, stdout: "0", stderr: "", durationMs: 0 }), () => "").truth === false;
  return !isKnown || command.exitCodes.some(isFalse);
}

const hasPlaceholder = (assert: Assert) => JSON.stringify(assert).includes("{{");

/** The labels that some values lead to, undefined standing for `else`. Nothing, if the values cannot be listed. */
function casesChosen(runbook: ValidRunbook, step: Step): Set<string | undefined> | undefined {
  const limits: number[] = [];
  let comparesOnly = true;
  for (const { when = [] } of step.cases) {
    walkAssert(when, [], (predicate) => {
      if (predicate.path === undefined) return;
      const operands = COMPARISONS.flatMap((operator) => [predicate[operator] ?? []].flat());
      comparesOnly &&= operands.length > 0 && !hasPlaceholder(predicate);
      limits.push(...operands.map(Number).filter(Number.isFinite));
    });
  }
  let combinations: Record<string, Value>[] = [{}];
  for (const ref of step.refs) {
    const values = valuesToTry(specOf(runbook, ref), comparesOnly ? limits : undefined);
    if (!values || values.length * combinations.length > MOST_COMBINATIONS) return undefined;
    combinations = combinations.flatMap((others) => values.map((value) => ({ ...others, [ref]: value })));
  }
  const judgements = combinations.map((values) => judgeDecision(step, (ref) => values[ref] as Value, String));
  return new Set(judgements.flatMap((judgement) => (judgement.outcome === "passed" ? [judgement.case] : [])));
}

function specOf(runbook: ValidRunbook, ref: string): ValueSpec | undefined {
  const [kind, first] = ref.split(".");
  return kind === "inputs"
    ? runbook.inputs.find(({ name }) => name === first)
    : stepOf(runbook, first as string).captures.find((capture) => capture.ref === ref);
}

/** A number that is only compared with constants needs trying only on each of them, and on each side. */
function valuesToTry(spec: ValueSpec | undefined, limits: number[] | undefined): Scalar[] | undefined {
  if (!spec || spec.list) return undefined;
  if (spec.type === "boolean") return [true, false];
  if (spec.type === "enum") return spec.values;
  if (!isNumeric(spec.type) || !limits || spec.pattern !== undefined) return undefined;
  const marks = [...new Set([0, spec.min ?? 0, spec.max ?? 0, ...limits])].sort((a, b) => a - b);
  const near = marks.flatMap((mark, index) => [
    mark,
    Math.ceil(mark) - 1,
    Math.floor(mark) + 1,
    (mark + (marks[index + 1] ?? mark)) / 2,
  ]);
  return [...new Set(near)].filter((value) => parseValue(spec, value).fault === undefined);
}
