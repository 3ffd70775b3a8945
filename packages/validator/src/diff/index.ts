import type { RunbookPlan, Step, ValidRunbook } from "../model/runbook.js";
import { keyOf } from "../plain-data.js";
import type { Comparison } from "./comparison.js";
import { compareFiles } from "./files.js";
import { Flow, hasTask } from "./flow.js";
import { Pairing } from "./pairing.js";
import { compareCapabilities, oldRightsOf } from "./rights.js";
import { compareSteps } from "./steps.js";
import type { Change, Difference, DiffOptions } from "./types.js";
import { compareInputs, compareOutputs } from "./values.js";
import { findWrittenOut } from "./written-out.js";

export type { Area, Change, Difference, DiffOptions, Direction } from "./types.js";

type Prose = "id" | "title" | "summary" | "whenToUse" | "prerequisites" | "blastRadius" | "escalation" | "tags";

const prose =
  (field: Prose, name: string = field) =>
  ({ before, after, reportOn }: Comparison) => {
    const [was, is] = [before, after].map(({ runbook }) => {
      const items = [runbook[field] ?? []].flat().map((text) => text.trim().replace(/\s+/g, " "));
      return (field === "tags" ? items.sort() : items).join("\n") || undefined;
    });
    if (was !== is) reportOn()("prose", "neutral", `its ${name} ${is ? "is changed" : "is removed"}`, was, is);
  };

const derived = "follows from the other fields";
const meaningless = "says nothing of what a run does";

/** A field that is added to `RunbookPlan` does not compile until it is here. */
const FIELDS: Record<keyof RunbookPlan, ((comparison: Comparison) => void) | typeof derived | typeof meaningless> = {
  file: meaningless,
  text: meaningless,
  edges: derived,
  maxExecutions: derived,
  callDepth: derived,
  checksOnly: derived,
  id: prose("id"),
  title: prose("title"),
  summary: prose("summary"),
  whenToUse: prose("whenToUse", "when_to_use"),
  prerequisites: prose("prerequisites", "list of prerequisites"),
  blastRadius: prose("blastRadius", "blast_radius"),
  escalation: prose("escalation"),
  tags: prose("tags", "list of tags"),
  capabilities: compareCapabilities,
  inputs: compareInputs,
  files: compareFiles,
  steps: compareSteps,
  outputs: compareOutputs,
  // What it means for a command shows in that command's rating. The commands of a task are not known.
  programs({ before, after, reportOn }) {
    if (keyOf(before.runbook.programs) !== keyOf(after.runbook.programs) && after.runbook.steps.some(hasTask))
      reportOn()("risks", "wider", "the project describes its programs otherwise, and a task is held to that");
  },
};

const RANK = { wider: 0, narrower: 1, neutral: 2 };

/** What differs in meaning between two versions of a runbook, the runbooks that they call included. */
export function diffRunbooks(before: ValidRunbook, after: ValidRunbook, options: DiffOptions = {}): Difference {
  const changes: Change[] = [];
  const compared = new Map<ValidRunbook, { old: ValidRunbook; servesCaller: boolean }[]>();

  const compare = (old: ValidRunbook, runbook: ValidRunbook, calls: string[], servesCaller: boolean) => {
    const earlier = compared.get(runbook) ?? [];
    if (earlier.some((seen) => seen.old === old && (seen.servesCaller || !servesCaller))) return;
    compared.set(runbook, [...earlier, { old, servesCaller }]);

    const reportOn: Comparison["reportOn"] = (subject) => (area, direction, text, was, is) => {
      const step = [...calls, ...(subject ? [subject.id] : [])].join("/");
      const values = { ...(was !== undefined && { before: was }), ...(is !== undefined && { after: is }) };
      changes.push({ area, ...(step && { step }), direction, text, ...values });
    };
    // Of a copy, only the files around it can differ.
    if (old !== runbook && old.steps === runbook.steps)
      return compareFiles({ before: { runbook: old }, after: { runbook }, options, reportOn });

    const pairing = new Pairing(old, runbook);
    const flow = new Flow(runbook, servesCaller);
    const writtenOut = findWrittenOut({ before: new Flow(old), after: flow, pairing });
    const isKept = (step: Step) => pairing.newId(step.id) !== undefined || writtenOut.has(step);
    const sides = { before: new Flow(old, servesCaller, isKept), after: flow, pairing };
    const comparison: Comparison = {
      ...sides,
      writtenOut,
      oldRights: oldRightsOf(sides),
      options,
      reportOn,
      compareCallees: ({ id }, was, is, serves) => compare(was, is, [...calls, id], serves),
    };
    for (const field of Object.values(FIELDS)) if (typeof field === "function") field(comparison);
  };

  compare(before, after, [], false);
  changes.sort((a, b) => RANK[a.direction] - RANK[b.direction]);
  return { widens: changes[0]?.direction === "wider", changes };
}
