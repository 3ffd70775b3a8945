// The assembly of commands that come from no page, such as recorded work. The caller chooses the ids and the guards.
import type { Input } from "../../generated/runbook-types.js";
import type { Catalog } from "../../shell/index.js";
import { SourceFile } from "../../source/source-file.js";
import { findPlaceholders } from "../../values/placeholders.js";
import type { CommandPart, ManualPart, Note, Origin, TaskPart } from "../outline.js";
import { capabilitiesOf } from "./assemble.js";
import { Session } from "./session.js";
import { planCommand, planManual, planTask } from "./steps.js";
import { Value } from "./values.js";
import { type StepData, Workshop } from "./workshop.js";

export type SequencePart = { id: string } & (Omit<CommandPart, "at"> | Omit<ManualPart, "at"> | Omit<TaskPart, "at">);

export interface Sequence {
  parts: SequencePart[];
  /** The values that the parts may hold, by ref. Each keeps its type. */
  values: ReadonlyMap<string, Partial<Input>>;
  /** The shell variables that hold a value from the start, each with its placeholder. */
  variables: ReadonlyMap<string, { template: string; isExported: boolean }>;
  /** Ids that an added step must not take. */
  takenIds: Iterable<string>;
  catalog: Catalog;
}

export interface Assembled {
  /** For each part, its step and any that was added after it. */
  steps: StepData[][];
  notes: { part: number; kind: Note["kind"]; message: string }[];
  capabilitiesOf(steps: StepData[]): string[];
}

export function assembleSequence({ parts, values, variables, takenIds, catalog }: Sequence): Assembled {
  const source = new SourceFile("runbook.yaml", "");
  const placeOf = (index: number): Origin => ({ source, start: index, end: index });
  const shop = new Workshop(
    { format: "plain", title: "", inputs: [], parts: [], sharesShell: true, inventsInputs: false, notes: [] },
    {
      catalog,
      callee: () => ({ fault: { rule: "invalid-call", message: "a sequence calls no runbook", help: "leave it out" } }),
    },
    [...takenIds, ...parts.map(({ id }) => id)],
  );
  for (const [ref, declared] of values) {
    shop.values.add(ref, new Value(declared));
    shop.given.add(ref);
  }
  const session = new Session(shop);
  for (const [name, { template, isExported }] of variables) session.give(name, template, isExported);
  const planned = parts.map((part, index) => {
    const at = placeOf(index);
    if (part.kind === "command") return planCommand({ ...part, at }, part.id, session, shop);
    if (part.kind === "manual") return planManual({ ...part, at }, part.id, session, shop);
    return planTask({ ...part, at }, part.id, shop);
  });
  const used = new Set(planned.flatMap(({ templates }) => templates.flatMap(findPlaceholders)).map(({ ref }) => ref));
  const steps = planned.map(({ write }) => write({ used, next: "done", rollback: "abort" }));
  return {
    steps,
    notes: shop.notes.map(({ at, kind, message }) => ({ part: at.start, kind, message })),
    capabilitiesOf: (kept) => capabilitiesOf(kept, source, shop),
  };
}
