import type { DataPath, Place, RuleFinding } from "../diagnostic.js";
import type * as Declared from "../generated/runbook-types.js";
import type { Shape } from "../shape/read-runbook.js";
import type { Placeholder } from "../values/placeholders.js";
import type { ValueSpec } from "../values/value.js";
import type { Graph } from "./graph.js";
import type { Input, Step, StepKind, ValidRunbook } from "./runbook.js";

export type Profile = "R0" | "R1" | "R2";

/** The keys of every kind of step, any of which may be missing. */
export type DeclaredStep = Partial<
  Omit<Declared.CheckStep, "kind" | "capture"> &
    Omit<Declared.ActionStep, "kind" | "capture"> &
    Omit<Declared.TaskStep, "kind" | "capture"> &
    Pick<Declared.GateStep, "approves" | "valid_for"> &
    Pick<Declared.DecisionStep, "cases" | "else"> &
    Pick<Declared.CallStep, "runbook" | "with" | "for_each"> &
    Pick<Declared.RollbackStep, "leaves"> & { kind: StepKind; capture: Record<string, Partial<Declared.Capture>> }
>;

export type Callee = { runbook: ValidRunbook } | { runbook?: undefined; fault: Omit<RuleFinding, "at"> };

/** A capability that a step needs, and where the need comes from. */
export interface PlacedNeed {
  capability: string;
  at: Place;
}

/** A step as the rules see it: as planned, and as written. */
export interface Node {
  step: Step;
  declared: DeclaredStep;
  path: DataPath;
  /** Its kind is unknown, so nothing can be said of it. */
  opaque: boolean;
  needs: PlacedNeed[];
  /** A fault hides some of what it needs. */
  needsAreUnsure: boolean;
  /** The steps that a gate lists. */
  approves: Node[];
  /** The gates that list it. */
  gates: Node[];
  rollback?: Node;
}

/** One use of a value. */
export interface Use {
  ref: string;
  /** The id of the step that should capture it. */
  stepId?: string;
  name: string;
  at: Place;
  /** Absent for a use at the top of the runbook. */
  node?: Node;
  /** The key that holds it: `run`, `env`, `outputs`. */
  key: string;
}

/** A text that holds `{{` where placeholders count. */
export interface Template extends Pick<Use, "node" | "key"> {
  text: string;
  path: DataPath;
  placeholders: Placeholder[];
}

/** A runbook that may still have faults. Rules read it and change nothing. */
export interface Draft {
  declared: Partial<Declared.Runbook>;
  isDamaged: Shape["isDamaged"];
  lineOf(place: Place): number;
  profile: Profile;
  inputs: Input[];
  nodes: Node[];
  byId: Map<string, Node>;
  graph: Graph;
  /** Each declared value by its ref. One whose declaration has a fault has no type. */
  values: Map<string, ValueSpec | undefined>;
  templates: Template[];
  uses: Use[];
}

export const placeIn = (node: Node, ...keys: DataPath): Place => ({ path: ["steps", node.step.index, ...keys] });

/** The items of a list with their places, without the holes that refused items leave. */
export function itemsOf<T>(list: readonly T[] | undefined): [T, number][] {
  const items: [T, number][] = [];
  list?.forEach((item, index) => void items.push([item, index]));
  return items;
}
