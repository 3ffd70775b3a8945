// Turns the work that was kept into steps, through the validator's assembly.
import { loadAssembly, type SequencePart, type StepData } from "rbk/validator";
import { type Desk, isKeptCommand, type Kept, type KeptCommand, shown, withPlaceholders } from "./desk.js";
import { expectationOf } from "./expectations.js";
import { type Folder, foldersOf, pathFrom, projectOf, readsFile, withRootedSource } from "./folders.js";
import type { Variables } from "./given.js";
import { commandPart, inFolder, isDestructiveByHand, manualPart, obstacleOf } from "./parts.js";
import { ReliedOutput } from "./relied-output.js";
import { isChange, onlySets } from "./sift.js";
import { titleOf } from "./titles.js";
import { partOfCall, titleOfCall } from "./tool-calls.js";
import { type FoundValue, findValues, idOf, withMarks } from "./values.js";

export interface StepOptions {
  /** The runbook's own folder. */
  folder: string;
  takenIds: string[];
  /** The texts that must not become inputs or captures. Absent if none may. */
  literal?: ReadonlySet<string>;
  /** The shell variables that hold a value from the start, each with its placeholder. */
  variables: Variables;
  /** Work that must be left to a person, and why. */
  forced: ReadonlyMap<Kept, string>;
}

export interface Written {
  step: StepData;
  kept: Kept;
  /** An assert or a capture reads the recorded output. */
  readsOutput: boolean;
}

export interface Steps {
  written: Written[];
  values: FoundValue[];
  capabilitiesOf(steps: StepData[]): string[];
}

/** How a piece of work is called, and its command with a mark for each value. */
interface Named {
  kept: Kept;
  id: string;
  title: string;
  text: string;
}

interface Plan {
  folders: Map<KeptCommand, Folder>;
  /** Why rbk cannot run a command. */
  obstacles: Map<Kept, string | undefined>;
  relied: ReliedOutput;
}

const isIdle = (kept: Kept, desk: Desk): boolean => isKeptCommand(kept) && onlySets(kept.command, desk);

export function writeSteps(work: Kept[], desk: Desk, options: StepOptions): Steps {
  const { forced, takenIds, literal, variables } = options;
  const commands = work.filter(isKeptCommand);
  const folders = foldersOf(commands, desk);
  const obstacles: Plan["obstacles"] = new Map(
    commands.map((kept) => [kept, forced.get(kept) ?? obstacleOf(kept, folders.get(kept)?.cwd, desk)]),
  );
  const relied = new ReliedOutput((kept) => !obstacles.get(kept) && !isIdle(kept, desk));
  const found = literal ? findValues(commands, desk, literal, (kept) => relied.add(kept)) : [];
  const { named, values } = nameAll(work, found, desk, takenIds);
  const parts = partsOf(named, desk, options, { folders, obstacles, relied });
  const { steps, notes, capabilitiesOf } = loadAssembly().assembleSequence({
    parts,
    values: desk.values,
    variables,
    takenIds,
    catalog: desk.catalog,
  });

  for (const { part, kind, message } of notes) {
    const { entry, command } = work[part] as KeptCommand;
    const text = message.startsWith("this block is left")
      ? message.replace("this block", () => shown(command))
      : message.replace(/\bblock(?=s?[ ,]|s?$)/g, "command");
    desk.note(kind === "added" ? "changed" : "review", entry, text);
  }
  const stepOf = new Map(work.map((kept, index) => [kept, steps[index]?.[0] as StepData]));
  // What the assembly left to a person needs its folder and its gate too.
  for (const kept of commands) {
    const step = stepOf.get(kept);
    if (step?.kind !== "manual" || obstacles.get(kept)) continue;
    const { cwd, followsMoves } = folders.get(kept) as Folder;
    step.instruction = String(step.instruction).replace(
      /(?<=^|\n)Run this yourself(?=:)/,
      (order) => order + inFolder(followsMoves ? undefined : cwd),
    );
    if (isDestructiveByHand(kept.command, desk)) Object.assign(step, { risk: "destructive", requires_approval: true });
  }
  for (const { name, declared, printedBy } of values) {
    const step = printedBy && stepOf.get(printedBy.command);
    if (step)
      step.capture = {
        ...(step.capture as object),
        [name]: { path: printedBy.source.path, match: printedBy.source.match, ...declared },
      };
  }

  const repeated = new Set(notes.flatMap(({ part, kind }) => (kind === "added" && part < work.length - 1 ? part : [])));
  const written = work.flatMap((kept, index): Written[] => {
    const own = steps[index] as StepData[];
    const isSpare =
      isKeptCommand(kept) &&
      isIdle(kept, desk) &&
      !own[0]?.capture &&
      !obstacles.get(kept) &&
      (!readsFile(kept.command, desk) || repeated.has(index));
    if (!isSpare)
      return own.map((step, at) => ({ step, kept, readsOutput: at === 0 && isKeptCommand(kept) && relied.has(kept) }));
    const why = kept.recorded.hasOwnShell ? "it had a shell of its own" : "later steps get what it sets";
    desk.note("changed", kept.entry, `${shown(kept.command)} needs no step: ${why}`);
    return [];
  });
  return { written, values, capabilitiesOf };
}

/** Gives each step its title and its id, and puts those ids into the values. */
function nameAll(
  work: Kept[],
  found: FoundValue[],
  desk: Desk,
  takenIds: string[],
): { named: Named[]; values: FoundValue[] } {
  const nextId = loadAssembly().stepIds(takenIds);
  const texts = withMarks(work.filter(isKeptCommand), found, desk);
  const named = work.map((kept): Named => {
    const text = (isKeptCommand(kept) && texts.get(kept)) || "";
    const title = isKeptCommand(kept) ? titleOf({ ...kept, command: text }, desk) : titleOfCall(kept.call);
    const id = nextId(isIdle(kept, desk) ? "set up" : title.replace(/\b(?:the|a) /g, ""));
    return { kept, id, title: title.replaceAll("{{", "{ {"), text };
  });
  const ids = new Map(named.map(({ kept, id }) => [idOf(kept), id]));
  const withIds = (text: string) =>
    text.replace(/(?<=^steps\.|\0steps\.|^Chosen [^"]*")entry-\d+/g, (standIn) => ids.get(standIn) ?? standIn);
  for (const { ref, declared } of found)
    desk.values.set(withIds(ref), { ...declared, description: declared.description && withIds(declared.description) });
  return {
    named: named.map((each) => ({ ...each, text: withIds(each.text) })),
    values: found.map((value) => ({ ...value, ref: withIds(value.ref) })),
  };
}

function partsOf(
  named: Named[],
  desk: Desk,
  { folder, forced }: StepOptions,
  { folders, obstacles, relied }: Plan,
): SequencePart[] {
  const visited = new Set(named.map(({ kept }) => (isKeptCommand(kept) ? kept.recorded : kept.call).cwd));
  const project = projectOf(folder, [...visited]);
  const place = (path: string) => pathFrom(folder, path, project);
  let hasChanged = false;
  return named.map(({ kept, id, title, text }) => {
    const followsChange = hasChanged;
    hasChanged ||= isChange(kept, desk);
    if (!isKeptCommand(kept)) return partOfCall(kept.call, id, place, forced.has(kept));
    const { cwd, followsMoves } = folders.get(kept) as Folder;
    const obstacle = obstacles.get(kept);
    if (obstacle) {
      desk.note("review", kept.entry, `${shown(kept.command)} is left to a person: ${obstacle}`);
      return manualPart(id, title, text, followsMoves ? undefined : cwd, desk);
    }
    const isLook =
      desk.onlyReads(kept.command) && !kept.isBackground && !loadAssembly().readScript(withPlaceholders(text))?.isQuiet;
    const expectation = isLook ? expectationOf(kept, desk, followsChange, relied.isSound(kept)) : undefined;
    if (Array.isArray(expectation?.assert)) relied.add(kept);
    else if (kept.polled?.hasOnlyPassed && !kept.outcome)
      desk.note(
        "review",
        kept.entry,
        `${shown(kept.command)} was repeated, but rbk cannot tell what was awaited: give "${id}" an assert for it`,
      );
    const command = visited.size === 1 ? text : withRootedSource({ ...kept, command: text }, desk);
    return {
      ...commandPart(id, title, kept, command, desk, expectation),
      cwd: cwd === undefined || cwd === folder ? undefined : place(cwd),
      ignoresMoves: !followsMoves,
    };
  });
}
