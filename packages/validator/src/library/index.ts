// The rest of this folder loads on first use, so that naming a runbook by its path costs nothing.
import { lstatSync } from "node:fs";
import { resolve } from "node:path";
import { isLibraryName } from "../files/find.js";
import { fileAt } from "../files/load.js";
import type { Library } from "./library.js";

export type { Entry } from "./entry.js";
export type { Health } from "./health.js";
export type { Library } from "./library.js";
export type { Hit, SearchOptions } from "./searcher.js";
export type { Snippet } from "./snippet.js";

/** Reads the runbooks of the project that a folder is in, and of the standard library. Names are from that folder. */
export async function openLibrary(folder = ""): Promise<Library> {
  return new (await import("./library.js")).Library(resolve(folder));
}

/** The text of dist/std.json. */
export const summarizeStd = async (): Promise<string> => (await import("./shipped.js")).summarizeStd();

/** Whether a name is taken for an id or a number. Whatever exists is a path, even a link that leads nowhere. */
export function isLookedUp(name: string): boolean {
  return /^\w[\w-]{0,200}$/.test(name) && !isLibraryName(name) && isAbsent(name);
}

/**
 * The file that a path, `std/<id>`, an id or the number at the start of a file's name means, from the current folder.
 * Rejects with a `UsageError` unless that is exactly one.
 */
export async function resolveRunbook(name: string): Promise<string> {
  if (!isLookedUp(name)) return fileAt(name);
  const { lookUp } = await import("./lookup.js");
  const entry = lookUp(name, process.cwd());
  return entry.origin === "std" ? entry.file : entry.name;
}

function isAbsent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    // Loading it as a path says why.
    return false;
  }
}
