// Refits time-outs and retries.
import { count, formatDuration, LIMITS, parseDuration, type Step } from "rbk/validator";
import { runsOf, type StepEvidence, type Visit } from "./evidence.js";
import { type Edit, type Fields, type Finding, type Lesson, writtenStep } from "./finding.js";
import { durationsOf, isFailure, largest, outcomeOf, retriesOf } from "./statistics.js";
import { THRESHOLDS } from "./thresholds.js";

const ROUND_TIMES = "1s 2s 5s 10s 20s 30s 1m 2m 3m 5m 10m 15m 20m 30m 45m 1h".split(" ");
const HOUR = 3_600_000;

function roundUp(ms: number): string {
  return ROUND_TIMES.find((time) => (parseDuration(time) as number) >= ms) ?? `${Math.ceil(ms / HOUR)}h`;
}

export function budgetLessons(evidence: StepEvidence): Lesson[] {
  return [timeoutLesson(evidence), retryLesson(evidence)].flatMap((lesson) => lesson ?? []);
}

/** Ending one of these early, or giving up on it sooner, could leave a change half made. */
const isNeverCut = ({ kind, risk, command, background }: Step) =>
  (kind !== "check" && kind !== "action") || risk === "destructive" || command?.interactive || background;

const about = ({ id }: Step, verdict: Finding["verdict"], text: string, visits: readonly Visit[]): Finding => ({
  topic: "budgets",
  step: id,
  verdict,
  text,
  runs: runsOf(visits),
});

function timeoutLesson({ step, visits }: StepEvidence): Lesson | undefined {
  const { timeoutMs } = step;
  if (timeoutMs === undefined) return undefined;
  const now = formatDuration(timeoutMs);
  const tight = visits.filter(({ attempts }) => attempts.some(({ outcome }) => outcome === "timed_out"));
  if (tight.length > 0) {
    const raised = formatDuration(timeoutMs * THRESHOLDS.raiseFactor);
    const cure = `raise its time-out from ${now} to ${raised}`;
    return raise(step, visits, tight, "it ran out of time", cure, setTimeoutOf(step, raised));
  }
  if (isNeverCut(step)) return undefined;
  const { factor, leastMs } = THRESHOLDS.timeout[step.kind as "check" | "action"];
  const durations = durationsOf(visits);
  const fitted = roundUp(Math.max(leastMs, factor * largest(durations)));
  if ((parseDuration(fitted) as number) > timeoutMs * THRESHOLDS.cutShare) return undefined;
  const seen = `the longest of ${count(durations.length, "execution")} took ${formatDuration(largest(durations))}`;
  return cut(
    step,
    visits,
    "time-out",
    `cut its time-out from ${now} to ${fitted}: ${seen}`,
    setTimeoutOf(step, fitted),
  );
}

function retryLesson({ step, visits }: StepEvidence): Lesson | undefined {
  const budget = step.retry.count;
  if (budget === 0) return undefined;
  const tight = visits.filter((visit) => outcomeOf(visit) === "passed" && retriesOf(visit) >= budget);
  if (tight.length > 0 && budget < LIMITS.retries) {
    const raised = Math.min(budget * THRESHOLDS.raiseFactor, LIMITS.retries);
    const cure = `raise its retries from ${budget} to ${raised}`;
    return raise(step, visits, tight, "it passed only once its retries were spent", cure, setRetriesOf(step, raised));
  }
  if (isNeverCut(step) || step.hold || visits.some((visit) => isFailure(outcomeOf(visit)))) return undefined;
  const most = largest(visits.map(retriesOf));
  const fitted = Math.max(THRESHOLDS.retries.least, THRESHOLDS.retries.factor * most);
  if (fitted > budget * THRESHOLDS.cutShare) return undefined;
  const seen = `none of ${count(visits.length, "visit")} needed ${most === 0 ? "any" : `more than ${most}`}`;
  return cut(
    step,
    visits,
    "retries",
    `cut its retries from ${budget} to ${fitted}: ${seen}`,
    setRetriesOf(step, fitted),
  );
}

function cut(step: Step, visits: Visit[], budget: string, text: string, edit: Edit): Lesson {
  const passed = visits.filter((visit) => outcomeOf(visit) === "passed");
  const needs = THRESHOLDS.cutRuns - runsOf(passed).length;
  if (needs <= 0) return { finding: about(step, "proposed", text, visits), edits: [edit] };
  return { finding: { ...about(step, "too_little", `to refit the ${budget}`, passed), needs } };
}

function raise(step: Step, all: Visit[], tight: Visit[], what: string, cure: string, edit: Edit): Lesson | undefined {
  const [runs, tightRuns] = [runsOf(all).length, runsOf(tight).length];
  const seen = `${what} in ${tightRuns} of ${count(runs, "run")}`;
  const needs = THRESHOLDS.raiseRuns - runs;
  if (needs > 0) return { finding: { ...about(step, "too_little", `to judge a raise: ${seen}`, tight), needs } };
  if (tightRuns < THRESHOLDS.tightRuns || tightRuns < runs * THRESHOLDS.tightShare) return undefined;
  const finding = about(step, "proposed", `${cure}: ${seen}`, tight);
  // More tries at a hold would let through a fault that it has seen.
  if (step.kind !== "check" || step.hold) return { finding: { ...finding, verdict: "advice" } };
  return { finding, edits: [edit], otherwise: "advice" };
}

const setTimeoutOf = ({ id }: Step, timeout: string): Edit => ({
  runbook: (data) => void Object.assign(writtenStep(data, id), { timeout }),
});

function setRetriesOf({ id, retry }: Step, amount: number): Edit {
  return {
    runbook(data) {
      const step = writtenStep(data, id);
      step.on_fail =
        typeof step.on_fail === "string" ? `retry(${amount})` : { ...(step.on_fail as Fields), retry: amount };
    },
    tests(data) {
      for (const { steps, expect } of data.tests as { steps?: Fields; expect: { attempts?: Fields } }[]) {
        const results = steps?.[id];
        // A test that scripts every attempt means that number, and any other means "all of them".
        const isEachScripted = Array.isArray(results) && results.length === retry.count + 1;
        if (Number(expect.attempts?.[id]) === retry.count + 1 && !isEachScripted)
          expect.attempts = { ...expect.attempts, [id]: amount + 1 };
      }
      return [];
    },
  };
}
