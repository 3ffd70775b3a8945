// Turns the work that was kept into steps, through the validator's assembly.
import { loadAssembly, type SequencePart, type StepData } from "rbk/validator";
import { type Desk, isKeptCommand, type Kept, type KeptCommand, shown, withPlaceholders } from "./desk.js";
import { expectationOf } from "./expectations.js";
import { type Folder, foldersOf, pathFrom, projectOf, withRootedSource } from "./folders.js";
import { edited } from "./literals.js";
import { commandPart, manualPart, obstacleOf } from "./parts.js";
import { isChange, onlySets } from "./sift.js";
import { titleOf } from "./titles.js";
import { partOfCall, titleOfCall } from "./tool-calls.js";
import { type FoundValue, findValues, idOf } from "./values.js";

export interface StepOptions {
  /** The runbook's own folder. */
  folder: string;
  takenIds: string[];
  /** The texts that must not become inputs or captures. Absent if none may. */
  literal?: ReadonlySet<string>;
  /** The shell variables that hold a value from the start, each with its placeholder. */
  variables: Map<string, string>;
  /** Work that must be left to a person, and why. */
  forced: ReadonlyMap<Kept, string>;
}

export interface Written {
  step: StepData;
  kept: Kept;
  /** An assert or a capture reads the recorded output. */
  readsOutput: boolean;
}

/** Of all the output that asserts and captures rely on, which a test must hold whole. */
const MOST_RELIED_ON = 512 * 1024;

export function writeSteps(work: Kept[], desk: Desk, options: StepOptions) {
  const { stepIds, assembleSequence, readScript } = loadAssembly();
  const { folder, forced, takenIds } = options;
  const commands = work.filter(isKeptCommand);
  const folders = foldersOf(commands, desk);
  const project = projectOf(
    folder,
    work.map((kept) => (isKeptCommand(kept) ? kept.recorded : kept.call).cwd),
  );
  const place = (path: string) => pathFrom(folder, path, project);
  const obstacles = new Map(
    commands.map((kept) => [kept, forced.get(kept) ?? obstacleOf(kept, folders.get(kept)?.cwd, desk)]),
  );
  const isIdle = (kept: Kept) => isKeptCommand(kept) && onlySets(kept.command, desk);
  const isOneFolder = new Set(commands.map(({ recorded }) => recorded.cwd)).size === 1;

  const relied = new Set<KeptCommand>();
  let room = MOST_RELIED_ON;
  const mayRelyOn = (kept: KeptCommand) => {
    const { isOutputKnown, isOutputCut, wasPrompted, stdout } = kept.recorded;
    const isSound =
      isOutputKnown && !isOutputCut && !wasPrompted && !kept.isBackground && !kept.outcome && !obstacles.get(kept);
    return isSound && !isIdle(kept) && (relied.has(kept) || stdout.length <= room);
  };
  const relyOn = (kept: KeptCommand) => {
    if (!relied.has(kept)) room -= kept.recorded.stdout.length;
    relied.add(kept);
    return true;
  };

  const values = options.literal
    ? findValues(commands, desk, options.literal, (kept) => mayRelyOn(kept) && relyOn(kept))
    : [];
  const texts = new Map(commands.map((kept) => [kept, kept.command]));
  const own = valuesByCommand(values);
  for (const [kept, each] of own)
    texts.set(
      kept,
      edited(
        kept.command,
        each.flatMap(({ edits }) => edits.get(kept) ?? []),
      ),
    );
  const nextId = stepIds(takenIds);
  const titles = work.map((kept) =>
    isKeptCommand(kept) ? titleOf({ ...kept, command: texts.get(kept) as string }, desk) : titleOfCall(kept.call),
  );
  const ids = new Map(
    work.map((kept, index) => [kept, nextId(isIdle(kept) ? "set up" : titles[index]?.replace(/\bthe /g, ""))]),
  );
  const idsByEntry = new Map([...ids].map(([kept, id]) => [idOf(kept), id]));
  const withIds = (text: string) =>
    text.replace(/(?<=^steps\.|\0steps\.|step ")entry-\d+/g, (standIn) => idsByEntry.get(standIn) ?? standIn);
  for (const { ref, declared } of values)
    desk.values.set(withIds(ref), { ...declared, description: declared.description && withIds(declared.description) });

  let hasChanged = false;
  let readsFile = false;
  const parts = work.map((kept, index): SequencePart => {
    const [id, title] = [ids.get(kept) as string, (titles[index] as string).replaceAll("{{", "{ {")];
    const followsChange = hasChanged;
    hasChanged ||= isChange(kept, desk);
    if (!isKeptCommand(kept)) return partOfCall(kept.call, id, place, forced.has(kept));
    const { cwd: needed, followsMoves } = folders.get(kept) as Folder;
    readsFile ||= desk.read(kept.command).invocations.some(({ program }) => program === "source" || program === ".");
    const absolute = needed ?? (readsFile ? kept.recorded.cwd : undefined);
    const cwd = absolute === undefined || absolute === folder ? undefined : place(absolute);
    const text = withIds(texts.get(kept) as string);
    const obstacle = obstacles.get(kept);
    if (obstacle) {
      desk.note("review", kept.entry, `${shown(kept.command)} is left to a person: ${obstacle}`);
      return manualPart(id, title, text, followsMoves ? undefined : absolute, desk);
    }
    const isLook = desk.onlyReads(kept.command) && !kept.isBackground && !readScript(withPlaceholders(text))?.isQuiet;
    const expectation = isLook ? expectationOf(kept, desk, followsChange, mayRelyOn(kept)) : undefined;
    if (Array.isArray(expectation?.assert)) relyOn(kept);
    const command = isOneFolder ? text : withRootedSource({ ...kept, command: text }, desk);
    if (kept.polled && !kept.outcome && !Array.isArray(expectation?.assert) && kept.polled.hasOnlyPassed)
      desk.note(
        "review",
        kept.entry,
        `${shown(kept.command)} was repeated, but rbk cannot tell what was awaited: give "${id}" an assert for it`,
      );
    return {
      ...commandPart(id, title, kept, command, desk, expectation),
      description: kept.description,
      cwd,
      ignoresMoves: !followsMoves,
    };
  });

  const assembled = assembleSequence({
    parts,
    values: desk.values,
    variables: options.variables,
    takenIds,
    catalog: desk.catalog,
    analyze: desk.analyzeScript,
  });
  for (const { part, kind, message } of assembled.notes) {
    const { entry, command } = work[part] as KeptCommand;
    const isLeft = message.startsWith("this block is left");
    desk.note(
      kind === "added" ? "changed" : "review",
      entry,
      isLeft ? message.replace("this block", () => shown(command)) : message.replaceAll("block", "command"),
    );
  }

  const stepOf = new Map(work.map((kept, index) => [kept, assembled.steps[index]?.[0] as StepData]));

  for (const { name, declared, printedBy } of values) {
    const step = printedBy && stepOf.get(printedBy.command);
    if (!step) continue;
    const { path, match } = printedBy.source;

    step.capture = { ...(step.capture as object), [name]: { path, match, ...declared } };
  }

  const written = work.flatMap((kept, index): Written[] => {
    const steps = assembled.steps[index] as StepData[];
    const [first] = steps;
    if (
      isIdle(kept) &&
      !first?.capture &&
      (first?.kind !== "manual" || !obstacles.get(kept as KeptCommand)) &&
      !isLostSource(kept as KeptCommand, index)
    ) {
      const { entry, command, recorded } = kept as KeptCommand;
      desk.note(
        "changed",
        entry,
        `${shown(command)} needs no step: ${recorded.hasOwnShell ? "it had a shell of its own" : "later steps get what it sets"}`,
      );
      return [];
    }
    return steps.map((step) => ({ step, kept, readsOutput: step === first && relied.has(kept as KeptCommand) }));
  });
  return {
    written,
    values: values.map((value) => ({ ...value, ref: withIds(value.ref) })),
    capabilitiesOf: assembled.capabilitiesOf,
  };

  /** A file that is read, and that later steps will not read again. */
  function isLostSource({ command }: KeptCommand, index: number): boolean {
    const reads = desk.read(command).invocations.some(({ program }) => program === "source" || program === ".");
    return (
      reads &&
      (index === work.length - 1 || !assembled.notes.some(({ part, kind }) => part === index && kind === "added"))
    );
  }
}

function valuesByCommand(values: FoundValue[]): Map<KeptCommand, FoundValue[]> {
  const byCommand = new Map<KeptCommand, FoundValue[]>();
  for (const value of values)
    for (const kept of value.edits.keys()) byCommand.set(kept, [...(byCommand.get(kept) ?? []), value]);
  return byCommand;
}
