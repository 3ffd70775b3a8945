import type { Learning, LearnOptions } from "./learn.js";

export type { Tally } from "./evidence.js";
export type { Finding, Topic } from "./finding.js";
export type { Spread, StepStatistics } from "./statistics.js";
export type { Learning, LearnOptions };

/** Reads the runs of the runbook in a file, and stores the proposal that they support. It changes no runbook. */
export async function learn(file: string, options?: LearnOptions): Promise<Learning> {
  return (await import("./learn.js")).learn(file, options);
}
