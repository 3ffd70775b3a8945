import type { Step, ValidRunbook } from "../model/runbook.js";
import type { Flow } from "./flow.js";
import type { Pairing } from "./pairing.js";
import type { OldRights } from "./rights.js";
import type { Area, DiffOptions, Direction } from "./types.js";

export type Report = (area: Area, direction: Direction, text: string, before?: string, after?: string) => void;

/** Two versions of one runbook, which may be a callee. */
export interface Comparison {
  before: Flow;
  after: Flow;
  pairing: Pairing;
  /** Each task of the old version that is now written out, with the steps that it became. */
  writtenOut: Map<Step, Step[]>;
  oldRights: OldRights;
  options: DiffOptions;
  reportOn(step?: Step): Report;
  compareCallees(call: Step, before: ValidRunbook, after: ValidRunbook, servesCaller: boolean): void;
}

/** Two versions of one step. */
export interface StepPair extends Comparison {
  old: Step;
  step: Step;
  report: Report;
  /** It makes a change, or is a guard. */
  matters: boolean;
  /** It matters, and to more than how the run ends. */
  bearsOnChange: boolean;
}

export const widerIf = (isWider: boolean): Direction => (isWider ? "wider" : "neutral");

/** What it means that a step fails more readily. Where failing is the way to a change, that change is made more readily. */
export function stricter({ step, after }: StepPair, { goingOn = false } = {}): [Direction, string] {
  const isToChange = (route: string) => after.leadsToChange(route) && (goingOn || route !== step.next);
  if ([step.onFail, step.onError].some(isToChange)) return ["wider", ", and its failure leads to a change"];
  const looksForTrouble = step.kind === "check" && after.leadsToDone(step.onFail) && !after.leadsToDone(step.next);
  return looksForTrouble && !after.leadsToChange(step.next)
    ? ["wider", ", and only its failure lets the run succeed"]
    : ["narrower", ""];
}
