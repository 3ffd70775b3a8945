import { resolve } from "node:path";
import { MASK } from "rbk/supervisor";
import { catalogOf, loadAssembly, type Programs, type StepData, type ValueSpec } from "rbk/validator";
import { type RecordedCommand, Recording } from "../work.js";
import { type Declared, Desk, type DraftNote } from "./desk.js";
import { withApprovals } from "./guards.js";
import { MARK, markOf } from "./literals.js";
import { sift } from "./sift.js";
import { writeSteps } from "./steps.js";

export interface StepContext {
  /** The runbook's own folder. */
  folder: string;
  /** The ids of the runbook's other steps. */
  takenIds?: Iterable<string>;
  /** The runbook's inputs and captures, by ref. The commands may hold their placeholders. */
  values?: ReadonlyMap<string, ValueSpec>;
  /** Where each step goes when it fails. Default: `abort`. */
  onFail?: string;
  /** Where the last step goes. Default: to the step that follows it. */
  next?: string;
  programs?: Programs[];
}

/**
 * Commands that each had a shell of their own, as steps for an existing runbook. It adds no input and no gate: a
 * destructive step has `requires_approval`. A command that holds a secret is left to a person.
 */
export function stepsFor(
  commands: RecordedCommand[],
  context: StepContext,
): { steps: StepData[]; capabilities: string[]; notes: DraftNote[] } {
  const {
    folder,
    takenIds = [],
    values = new Map<string, ValueSpec>(),
    onFail = "abort",
    next,
    programs = [],
  } = context;
  const desk = new Desk(catalogOf(programs));
  for (const [ref, { type, list, values: choices, pattern, min, secret }] of values) {
    const item = { values: choices, pattern, min: list || type === "duration" ? undefined : min, secret };
    desk.values.set(ref, (list ? { type: "list", items: type, ...item } : { type, ...item }) as Declared);
  }
  const recording = new Recording();
  for (const command of commands) recording.add({ ...command, hasOwnShell: true });
  const entries = (recording.lifted().entries as RecordedCommand[]).map((entry) => ({
    ...entry,
    command: entry.command
      .replace(MARK, MASK)
      .replace(loadAssembly().PLACEHOLDER_OPENING, (match, ref = "") => (values.has(ref) ? markOf(ref) : match)),
  }));
  const options = {
    folder: resolve(folder),
    takenIds: [...takenIds],

    variables: new Map(),
    forced: new Map(),
  };
  const { written, capabilitiesOf } = writeSteps(sift(entries, desk), desk, options);
  const steps = withApprovals(written, desk).map(({ step }, index) => ({
    ...step,
    on_fail: typeof step.on_fail === "object" ? { ...step.on_fail, then: onFail } : onFail,
    on_error: step.kind === "check" && onFail !== "abort" && onFail !== "ask" ? onFail : undefined,
    next: index === written.length - 1 ? next : undefined,
  }));
  return { steps: JSON.parse(JSON.stringify(steps)), capabilities: capabilitiesOf(steps), notes: desk.notesInOrder };
}
