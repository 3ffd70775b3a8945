import type { Outcome } from "rbk/supervisor";
import type { StepKind } from "rbk/validator";
import { runsOf, type StepEvidence, type Visit } from "./evidence.js";

/** In milliseconds, by nearest rank. */
export interface Spread {
  samples: number;
  median: number;
  p95: number;
  max: number;
}

export interface StepStatistics {
  id: string;
  kind: StepKind;
  /** The runs that came to it, and their visits that ended in a pass or a failure. */
  runs: number;
  visits: number;
  failed: number;
  /** Of those visits. Absent if there were none. */
  failureRate?: number;
  /** Visits that were aborted or cut off, which say neither. */
  interrupted: number;
  /** Attempts that ran out of time. */
  timeouts: number;
  /** The visits that had any, all of them together, and the most in one visit. */
  retries: { visits: number; total: number; most: number };
  duration?: Spread;
  waiting?: Spread;
  /** Runs that are left out because the step has changed since. */
  outdated: number;
}

export const isFailure = (outcome?: Outcome): boolean =>
  outcome === "failed" || outcome === "broken" || outcome === "timed_out";

export const outcomeOf = ({ attempts, isOpen }: Visit): Outcome | undefined =>
  isOpen ? undefined : attempts.at(-1)?.outcome;

/** An attempt that follows an interruption is no retry. */
export const retriesOf = ({ attempts }: Visit): number =>
  attempts.slice(0, -1).filter(({ outcome }) => isFailure(outcome)).length;

export const durationsOf = (visits: readonly Visit[]): number[] =>
  visits.flatMap(({ attempts }) => attempts.flatMap(({ durations }) => durations));

export const largest = (values: readonly number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

function spreadOf(values: readonly number[]): Spread | undefined {
  if (values.length === 0) return undefined;
  const sorted = Float64Array.from(values).sort();
  const rank = (percent: number) => Math.round(sorted[Math.ceil((sorted.length * percent) / 100) - 1] as number);
  return { samples: sorted.length, median: rank(50), p95: rank(95), max: rank(100) };
}

export function statisticsOf({ step, visits: all, waits, outdated }: StepEvidence): StepStatistics {
  const closed = all.filter(({ isOpen }) => !isOpen);
  const visits = closed.filter((visit) => outcomeOf(visit) === "passed" || isFailure(outcomeOf(visit)));
  const failed = visits.filter((visit) => isFailure(outcomeOf(visit))).length;
  const retries = closed.map(retriesOf).filter((amount) => amount > 0);
  return {
    id: step.id,
    kind: step.kind,
    runs: runsOf(closed).length,
    visits: visits.length,
    failed,
    failureRate: visits.length === 0 ? undefined : failed / visits.length,
    interrupted: closed.length - visits.length,
    timeouts: closed.flatMap(({ attempts }) => attempts).filter(({ outcome }) => outcome === "timed_out").length,
    retries: {
      visits: retries.length,
      total: retries.reduce((sum, amount) => sum + amount, 0),
      most: largest(retries),
    },
    duration: spreadOf(durationsOf(closed)),
    waiting: spreadOf(waits),
    outdated: outdated.size,
  };
}
