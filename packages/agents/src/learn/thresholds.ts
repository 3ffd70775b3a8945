// The numbers of spec/learning.md.
const MINUTE = 60_000;

export const THRESHOLDS = {
  /** Runs that succeeded with the task's commands. */
  taskRuns: 3,
  /** Runs in which an agent did the task in rbk's sight. */
  rightsRuns: 3,
  /** Runs in which the step passed, before a budget is cut. */
  cutRuns: 20,
  /** Runs that came to the step, before a budget is called too small. */
  raiseRuns: 5,
  /** In how many of them it must have been tight, and in what share. */
  tightRuns: 2,
  tightShare: 0.1,
  raiseFactor: 2,
  /** A cut leaves at most this share of the budget, or is not worth a review. */
  cutShare: 0.5,
  timeout: { check: { factor: 5, leastMs: MINUTE }, action: { factor: 10, leastMs: 5 * MINUTE } },
  retries: { factor: 3, least: 3 },
} as const;
