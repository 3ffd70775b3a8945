import { type Call, type Step, stepOf, type ValidRunbook, type Value } from "rbk/validator";
import type { Outcome, QuestionKind, RunEnded } from "./events.js";
import { type Held, showText, type Values } from "./held.js";
import type { Pile } from "./pile.js";
import { EMPTY, type Table } from "./table.js";
import type { Task } from "./task.js";

/** A step of the runbook or of one that it calls, with the values that it sees. */
export interface Site {
  /** The ids of the call steps that lead to its runbook. */
  calls: readonly string[];
  step: string;
  values: Values;
}

export interface Approval {
  digest: string;
  /** Absent once it has been used: it then serves the rest of the visit. */
  expires?: number;
}

/** One runbook being walked, or one rollback being run. */
export interface Frame extends Site {
  /** How many attempts of this visit have started, and how many of them were automatic or chosen retries. */
  attempts: number;
  retries: number;
  chosenRetries: number;
  /** The index in `changes` of this visit, once an attempt has run. */
  change?: number;
  /** The execution that has started and not finished. */
  execution?: number;
  hold?: { samples: number; until: number; isLast: boolean };
  /** Of a call: the item in progress, and the outputs of those before it. */
  loop?: { index: number; items: number; outputs: Pile<Record<string, Held>> };
  /** By step id. Null marks a step that must be approved, and is not. */
  approvals: Table<Approval | null>;
  /** The size of `changes` when the frame began. Its `rollback` undoes only the later ones. */
  firstChange: number;
  /** For a rollback, its index in `changes`. */
  undoes?: number;
  /** In a run of checks only: one of this frame's did not pass. */
  hasMissed?: boolean;
}

/** A step that started and may have changed something. */
export interface Change extends Site {
  passed: boolean;
  rollback?: string;
}

export type Phase =
  | { is: "starting"; notBefore?: number }
  | { is: "running" }
  | { is: "asking"; for: QuestionKind }
  | {
      is: "waiting";
      for: QuestionKind;
      question: number;
      code?: string;
      expires?: number;
      digests?: Record<string, string>;
    }
  | { is: "concluding"; outcome: Outcome; reason?: string; case?: string }
  | { is: "ending"; status: RunEnded["status"]; reason?: string; escalation?: string; outputs?: Record<string, Value> }
  | { is: "ended" };

/** Plain JSON. The core never changes one that it was given. */
export interface State {
  phase: Phase;
  /** The last is the current one. */
  frames: Frame[];
  /** Oldest first. One that has been undone is null. */
  changes: Pile<Change | null>;
  executions: number;
  questions: number;
  /** Captures that count only if the open execution passes. */
  pending?: Record<string, Held>;
  /** The executions of background actions that may still be running. */
  background: readonly number[];
  /** The last command, if it did not pass. Nothing may start while its processes live. */
  unsettled?: number;
  /** Where each captured secret came from, by its key. */
  secrets: Readonly<Record<string, Site & { name: string; held: Held }>>;
  /** What last went wrong. */
  trouble?: string;
  /** In a run of checks only: the first things that went wrong. */
  missed?: readonly string[];
  /** Steps that a requested rollback leaves alone. */
  kept: readonly string[];
  /** What the rollbacks so far could not bring back. */
  leaves: readonly string[];
  aborting: boolean;
  task?: Task;
  /** How many calls of an agent have been denied. */
  denials: number;
}

export const current = (state: State): Frame => state.frames.at(-1) as Frame;

export function runbookAt(root: ValidRunbook, { calls }: Pick<Site, "calls">): ValidRunbook {
  let runbook = root;
  for (const id of calls) runbook = (stepOf(runbook, id).call as Call).runbook;
  return runbook;
}

export const stepAt = (root: ValidRunbook, site: Site): Step => stepOf(runbookAt(root, site), site.step);

/** How the journal names a step: `drain/cordon`. */
export const nameOf = ({ calls, step }: Site): string => (calls.length === 0 ? step : `${calls.join("/")}/${step}`);

/** Which round of a `for_each` a step of its callee belongs to, as in `node=web-2`. Nothing for any other step. */
export function roundOf(root: ValidRunbook, { calls, values }: Site): { item?: string } {
  const step = calls.at(-1);
  const name = step && stepAt(root, { calls: calls.slice(0, -1), step, values }).call?.forEach?.as;
  return name ? { item: showText(`${name}={{inputs.${name}}}`, values) } : {};
}

/** The names by which a person can skip a change's rollback: `drain/cordon`, and for one round `drain/cordon:node=web-2`. */
export function skipNames(root: ValidRunbook, change: Change): string[] {
  const [name, { item }] = [nameOf(change), roundOf(root, change)];
  return item === undefined ? [name] : [name, `${name}:${item}`];
}

export const isKept = (root: ValidRunbook, kept: readonly string[], change: Change): boolean =>
  kept.length > 0 && skipNames(root, change).some((name) => kept.includes(name));

/** Whether an attempt at the step may change something. A call changes nothing by itself. */
export const isChange = (step: Step): boolean =>
  step.kind !== "call" && (step.risk !== "read" || step.rollback !== undefined);

export function newFrame(site: Site, firstChange: number): Frame {
  return {
    calls: site.calls,
    step: site.step,
    values: site.values,
    attempts: 0,
    retries: 0,
    chosenRetries: 0,
    // Every frame has every key, which keeps copying one fast.
    change: undefined,
    execution: undefined,
    hold: undefined,
    loop: undefined,
    approvals: EMPTY,
    firstChange,
    undoes: undefined,
  };
}
