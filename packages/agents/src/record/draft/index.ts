// Recorded work in, a draft runbook and its test out. It reads no file, and the same work gives the same draft.
import { join, resolve } from "node:path";
import { renderYaml } from "rbk/render";
import {
  catalogOf,
  count,
  findPlaceholders,
  LIMITS,
  loadAssembly,
  type Programs,
  type Runbook,
  type StepData,
  UsageError,
  type ValueSpec,
  validateRunbook,
} from "rbk/validator";
import { isCommand, type RecordedCommand, Recording } from "../work.js";
import { type Declared, Desk, type DraftNote, type Kept } from "./desk.js";
import { declareSecrets, declareVariables, withRefs } from "./given.js";
import { withApprovals, withGates } from "./guards.js";
import { markOf } from "./literals.js";
import { sift } from "./sift.js";
import { type StepOptions, writeSteps } from "./steps.js";
import { testOf } from "./test-file.js";

export type { DraftNote };

export interface DraftOptions {
  id: string;
  /** The draft is meant for `<folder>/<id>/`. */
  folder: string;
  /** The project's additions to the catalog. */
  programs?: Programs[];
}

export interface Draft {
  /** The text of `runbook.yaml`. */
  runbook: string;
  /** The text of `runbook.test.yaml`. */
  test: string;
  /** In the order of the work. Those about the whole draft come last. */
  notes: DraftNote[];
}

/** Each round leaves to a person the steps that the validator refused. */
const MOST_ROUNDS = 4;

const inOrder = (notes: DraftNote[]) =>
  notes.toSorted((a, b) => (a.entry ?? Number.MAX_VALUE) - (b.entry ?? Number.MAX_VALUE));

/** Throws a `UsageError` if no work is left, or too much. The recording stays as it is. */
export function draftRunbook(recording: Recording, { id, folder, programs = [] }: DraftOptions): Draft {
  if (!/^[a-z0-9]+(-[a-z0-9]+)*$/.test(id))
    throw new UsageError(`${JSON.stringify(id)} is not an id; use lower-case words and digits joined by hyphens`);
  const stored = recording.toStored();
  const desk = new Desk(catalogOf(programs));
  const entries = stored.entries.map((entry) =>
    isCommand(entry) ? { ...entry, command: withRefs(entry.command) } : entry,
  );
  declareSecrets(stored.secrets, entries, desk);
  const { work, variables } = declareVariables(sift(entries, desk), desk);
  const forced = new Map<Kept, string>();
  const options: StepOptions = { folder: resolve(folder, id), takenIds: [], findsValues: true, variables, forced };
  const [sifted, given] = [desk.notes.length, new Set(desk.values.keys())];

  for (let round = 0; ; round++) {
    desk.notes.length = sifted;
    for (const ref of desk.values.keys()) if (!given.has(ref)) desk.values.delete(ref);
    const { written: plain, isSound, capabilitiesOf } = writeSteps(work, desk, options);
    if (!isSound) {
      options.findsValues = false;
      continue;
    }
    const written = withGates(withApprovals(plain, desk));
    const steps = written.map(({ step }) => step);
    refuseSize(steps.length, recording.size);
    const title = id.replaceAll("-", " ").replace(/^./, (letter) => letter.toUpperCase());
    const data = {
      rbk: 1,
      id,
      title,
      inputs: inputsOf(steps, desk),
      capabilities: listOf(capabilitiesOf(steps)),
      steps,
    } as unknown as Runbook;
    const runbook = renderYaml(data);
    const { diagnostics } = validateRunbook(runbook, { file: join(options.folder, "runbook.yaml"), programs });
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const entryOf = new Map(written.map(({ step, kept }) => [step.id, kept]));
    if (errors.length === 0) {
      for (const { step = "", message, rule } of diagnostics)
        desk.note("review", rule === "too-many-steps" ? undefined : entryOf.get(step)?.entry, `${message} (${rule})`);
      return { runbook, test: testOf(data, written), notes: inOrder(desk.notes) };
    }
    if (round > MOST_ROUNDS || errors[0]?.rule === "limit-exceeded")
      throw new UsageError(`the work cannot be made into a runbook: ${errors[0]?.message}`);
    for (const { step = "", message } of errors) {
      const kept = entryOf.get(step);
      if (kept && !forced.has(kept)) forced.set(kept, message);
      else options.findsValues = false;
    }
    if (round === MOST_ROUNDS)
      for (const kept of work) forced.set(kept, forced.get(kept) ?? "it may rely on a step that rbk cannot run");
  }
}

const listOf = <T>(items: T[]) => (items.length > 0 ? items : undefined);

function refuseSize(steps: number, entries: number): void {
  if (steps === 0)
    throw new UsageError(
      entries === 0
        ? "nothing was recorded"
        : "nothing is left to make a runbook of: each command failed, or was no part of the work",
    );
  if (steps > LIMITS.steps)
    throw new UsageError(
      `the draft would have ${count(steps, "step")}, and the limit is ${count(LIMITS.steps, "step")} (limit-exceeded); record the work in parts`,
    );
}

/** Those that a step uses, in the order of their first use. */
function inputsOf(steps: StepData[], desk: Desk): Record<string, Declared> | undefined {
  const used = new Set(findPlaceholders(JSON.stringify(steps)).map(({ ref }) => ref));
  const inputs = [...used].flatMap((ref) => {
    const declared = ref.startsWith("inputs.") && desk.values.get(ref);
    return declared ? [[ref.slice("inputs.".length), declared] as const] : [];
  });
  for (const [name, { secret, env }] of inputs)
    if (secret)
      desk.note(
        "changed",
        undefined,
        `the secret "${name}" is not written anywhere: a run reads it from $${env}, or asks for it`,
      );
  return listOf(inputs) && Object.fromEntries(inputs);
}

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
  const entries = (recording.toStored().entries as RecordedCommand[]).map((entry) => ({
    ...entry,
    command: entry.command
      .replace(/\0[^\0]*\0/g, "[REDACTED]")
      .replace(loadAssembly().PLACEHOLDER_OPENING, (match, ref = "") => (values.has(ref) ? markOf(ref) : match)),
  }));
  const options = {
    folder: resolve(folder),
    takenIds: [...takenIds],
    findsValues: false,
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
  return { steps: JSON.parse(JSON.stringify(steps)), capabilities: capabilitiesOf(steps), notes: inOrder(desk.notes) };
}
