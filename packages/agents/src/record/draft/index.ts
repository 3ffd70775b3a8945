// Recorded work in, a draft runbook and its test out. It reads no file, and the same work gives the same draft.
import { join, resolve } from "node:path";
import { renderYaml } from "rbk/render";
import {
  catalogOf,
  count,
  findPlaceholders,
  LIMITS,
  type Programs,
  type Runbook,
  type StepData,
  UsageError,
  validateRunbook,
} from "rbk/validator";
import { isCommand, type Recording } from "../work.js";
import { type Declared, Desk, type DraftNote, isKeptCommand, type Kept, shown } from "./desk.js";
import { declareSecrets, declareVariables, withRefs } from "./given.js";
import { withApprovals, withGates } from "./guards.js";
import { MARK } from "./literals.js";
import { possibleKeysIn } from "./random-words.js";
import { sift } from "./sift.js";
import { type StepOptions, writeSteps } from "./steps.js";
import { testOf } from "./test-file.js";
import { writeWithValues } from "./with-values.js";

export { type StepContext, stepsFor } from "./steps-for.js";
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
const MOST_KEYS_NOTED = 10;

/** Throws a `UsageError` if no work is left, or too much. The recording stays as it is. */
export function draftRunbook(recording: Recording, { id, folder, programs = [] }: DraftOptions): Draft {
  if (!/^[a-z0-9]+(-[a-z0-9]+)*$/.test(id))
    throw new UsageError(`${JSON.stringify(id)} is not an id; use lower-case words and digits joined by hyphens`);
  const lifted = recording.lifted();
  const desk = new Desk(catalogOf(programs));
  const entries = lifted.entries.map((entry) =>
    isCommand(entry) ? { ...entry, command: withRefs(entry.command) } : entry,
  );
  declareSecrets(lifted.secrets, entries, desk);
  const { work, variables } = declareVariables(sift(entries, desk), desk);
  const forced = new Map<Kept, string>();
  const options: StepOptions = { folder: resolve(folder, id), takenIds: [], variables, forced };
  const title = id.replaceAll("-", " ").replace(/^./, (letter) => letter.toUpperCase());
  const undo = desk.checkpoint();

  for (let round = 0; ; round++) {
    undo();
    const { written: plain, capabilitiesOf } = (round < MOST_ROUNDS ? writeWithValues : writeSteps)(
      work,
      desk,
      options,
    );
    const written = withGates(withApprovals(plain, desk));
    const steps = written.map(({ step }) => step);
    refuseSize(steps.length, recording.size);
    const inputs = inputsOf(steps, work, desk);
    const data = {
      rbk: 1,
      id,
      title,
      inputs,
      capabilities: listOf(capabilitiesOf(steps)),
      steps,
    } as unknown as Runbook;
    const runbook = renderYaml(data);
    const { diagnostics } = validateRunbook(runbook, { file: join(options.folder, "runbook.yaml"), programs });
    const keptOf = new Map(written.map(({ step, kept }) => [step.id, kept]));
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const [error] = errors;
    if (error && (round > MOST_ROUNDS || error.rule === "limit-exceeded"))
      throw new UsageError(`the work cannot be made into a runbook: ${error.message} (${error.rule})`);
    let isFinal = !error;
    for (const { step = "", message, rule, severity } of diagnostics) {
      const kept = keptOf.get(step);
      if (kept && severity === "error") forced.set(kept, forced.get(kept) ?? message);
      else if (kept && isKeptCommand(kept) && kept.title && rule === "title-not-imperative") {
        Object.assign(kept, { description: kept.title, title: undefined });
        isFinal = false;
      } else desk.note("review", rule === "too-many-steps" ? undefined : kept?.entry, `${message} (${rule})`);
    }
    if (isFinal) {
      const test = testOf(data, written);
      notePossibleKey("runbook.yaml", runbook, desk);
      notePossibleKey("runbook.test.yaml", test, desk);
      return { runbook, test, notes: desk.notesInOrder };
    }
    if (error && round === MOST_ROUNDS)
      for (const kept of work) forced.set(kept, forced.get(kept) ?? "it may rely on a step that rbk cannot run");
  }
}

function notePossibleKey(file: string, text: string, desk: Desk): void {
  for (const word of possibleKeysIn(text).slice(0, MOST_KEYS_NOTED))
    desk.note(
      "review",
      undefined,
      `${file} has a word that looks random, ${shown(`${word.slice(0, 4)}…`)}: if it is a secret, take it out`,
    );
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
function inputsOf(steps: StepData[], work: Kept[], desk: Desk): Record<string, Declared> | undefined {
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
  for (const { command, entry } of work.filter(isKeptCommand))
    if (/^export /.test(command) && [...command.matchAll(MARK)].some(([, ref = ""]) => !used.has(ref)))
      desk.note(
        "review",
        entry,
        `no program is known to read the secret of ${shown(command)}, so no step gets it: if one needs it, add a secret input to its \`env\``,
      );
  return listOf(inputs) && Object.fromEntries(inputs);
}
