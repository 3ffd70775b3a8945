import type { Runbook } from "rbk/validator";

export const TOPICS = ["tasks", "rights", "budgets"] as const;
export type Topic = (typeof TOPICS)[number];

/** What the evidence says on one topic. */
export interface Finding {
  topic: Topic;
  /** Absent for the runbook as a whole. */
  step?: string;
  /**
   * `proposed`: it is in the candidate. `advice`: it is for a person to make. `declined`: the evidence or a guard is
   * against it. `too_little`: more runs are needed.
   */
  verdict: "proposed" | "advice" | "declined" | "too_little";
  text: string;
  /** What a reviewer should know besides. */
  notes?: string[];
  /** The runs that it rests on, oldest first. */
  runs: string[];
  /** With `too_little`, how many more. */
  needs?: number;
}

/** A step, or any part of a test file, as it is written. */
export type Fields = Record<string, unknown>;

export interface Edit {
  /** Both change what they are given. */
  runbook(data: Runbook): void;
  /** Returns what a reviewer should know of it. */
  tests?(data: Fields): string[];
}

/** A finding, and the ways to act on it. The first that is safe is taken. */
export interface Lesson {
  finding: Finding;
  edits?: (Edit & { text?: string })[];
  /** What it becomes if none is. Default: `declined`. */
  otherwise?: "advice";
}

export const writtenStep = ({ steps }: Runbook, id: string): Fields =>
  steps.find((step) => step.id === id) as unknown as Fields;
