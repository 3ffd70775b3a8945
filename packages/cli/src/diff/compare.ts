import { join, relative } from "node:path";
import {
  type Difference,
  diffRunbooks,
  fileAt,
  InvalidFileError,
  series,
  UsageError,
  type ValidRunbook,
} from "rbk/validator";
import type { Job, Place } from "./arguments.js";

export interface Compared {
  /** Absent where two runbooks were named outright. */
  runbook?: string;
  difference: Difference;
}

interface Found {
  name: string;
  runbook: ValidRunbook | InvalidFileError;
}

export interface Outcome {
  compared: Compared[];
  invalid: InvalidFileError[];
}

export function compare({ before, after, common }: Job, { compared, invalid }: Outcome): void {
  const kinds = [before, after].map(({ side, path }) => side.kindOf(path));
  if (kinds.every((kind) => kind === undefined)) throw new UsageError(`neither version holds ${common}`);
  const isSingle = kinds.includes("file");
  const [old, found] = [before, after].map((place, index) => {
    const files = kinds[index] === undefined ? [] : isSingle ? [fileAt(place.path)] : allUnder(place);
    return files.map((file) => load(place, file, join(common ?? "", isSingle ? "" : relative(place.path, file))));
  }) as [Found[], Found[]];
  if (old.length + found.length === 0) throw new UsageError(`no runbook is in ${before.path} or ${after.path}`);

  const pairs = pairUp(old, found, isSingle || common === undefined);
  const files = { before: before.side.digest, after: after.side.digest };
  for (const item of found) {
    const [was, is] = [pairs.get(item), item.runbook];
    const runbook = isSingle && common === undefined ? undefined : item.name;
    if (was?.runbook instanceof InvalidFileError) invalid.push(was.runbook);
    if (is instanceof InvalidFileError) invalid.push(is);
    else if (!was) compared.push({ runbook, difference: added(is) });
    else if (!(was.runbook instanceof InvalidFileError)) {
      const difference = diffRunbooks(was.runbook, is, { files });
      if (was.name !== item.name)
        difference.changes.push({ area: "files", direction: "neutral", text: `was ${was.name}` });
      compared.push({ runbook, difference });
    }
  }
  const kept = new Set(pairs.values());
  for (const item of old) if (!kept.has(item)) compared.push({ runbook: item.name, difference: REMOVED });
}

const allUnder = ({ side, path, isOwn = () => true }: Place) => side.runbooksUnder(path).filter(isOwn);

function load({ side }: Place, file: string, name: string): Found {
  try {
    return { name, runbook: side.load(file) };
  } catch (error) {
    if (error instanceof InvalidFileError) return { name, runbook: error };
    throw error;
  }
}

/** By path, then by id. `mayBeAny` pairs two lone runbooks that share neither. */
function pairUp(old: Found[], found: Found[], mayBeAny: boolean): Map<Found, Found> {
  const pairs = new Map<Found, Found>();
  const free = new Set(old);
  const idOf = ({ runbook }: Found) => (runbook instanceof InvalidFileError ? undefined : runbook.id);
  const lone = () => (mayBeAny && old.length === 1 && found.length === 1 ? "" : undefined);
  for (const keyOf of [({ name }: Found) => name, idOf, lone]) {
    const byKey = new Map(Array.from(free, (item) => [keyOf(item), item]));
    for (const item of found) {
      const was = pairs.has(item) || keyOf(item) === undefined ? undefined : byKey.get(keyOf(item));
      if (was && free.delete(was)) pairs.set(item, was);
    }
  }
  return pairs;
}

function added({ capabilities, steps }: ValidRunbook): Difference {
  const rights = capabilities.length > 0 ? `, and declares ${series(capabilities, "and")}` : "";
  const changes = steps
    .filter(({ risk }) => risk !== "read")
    .map(({ id, kind, risk, command, instruction, call }) => ({
      area: "steps" as const,
      step: id,
      direction: "wider" as const,
      text: `a new ${kind} step, with the risk ${risk}`,
      after: command?.run ?? instruction ?? call?.reference,
    }));
  return { widens: true, changes: [{ area: "files", direction: "wider", text: `is new${rights}` }, ...changes] };
}

const REMOVED: Difference = { widens: false, changes: [{ area: "files", direction: "narrower", text: "is removed" }] };
