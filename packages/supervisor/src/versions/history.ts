// Reads what is kept of a runbook. A history is replaced whole, so reading needs no lock.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { errorCode } from "rbk/validator";
import { validate } from "../generated/versions-check.js";
import type { Versions as History, StoredVersion } from "../generated/versions-types.js";
import { sha256 } from "../journal/codec.js";
import { storeError } from "../journal/file-journal.js";
import { StoreError } from "../journal/store.js";
import { realPath } from "../links.js";

export type { Deed, StoredProposal, StoredText, StoredVersion } from "../generated/versions-types.js";
export type { History };

export const VERSIONS_FORMAT = 1;
export const HISTORY_FILE = "history.json";

export class DamagedVersionsError extends StoreError {
  constructor(file: string, cause: string, folder: string) {
    super(
      `${file} is damaged: ${cause}. rbk will not act on it; restore it from a copy, or move ${folder} away, which forgets that runbook's versions and approvals`,
    );
  }
}

export const folderOf = (home: string, runbook: string): string =>
  join(home, "versions", sha256(realPath(resolve(runbook))));

export function allFolders(home: string): string[] {
  const root = join(home, "versions");
  try {
    return readdirSync(root).flatMap((name) => (/^[0-9a-f]{64}$/.test(name) ? [join(root, name)] : []));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw storeError(`cannot list the versions in ${home}`, error, "check RBK_HOME");
  }
}

/** Undefined if there is no such file. */
export function readStored(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw storeError(`cannot read ${file}`, error, "check RBK_HOME");
  }
}

export function readHistory(folder: string): History | undefined {
  const file = join(folder, HISTORY_FILE);
  const text = readStored(file);
  if (text === undefined) return undefined;
  let history: History;
  try {
    history = JSON.parse(text);
  } catch {
    throw new DamagedVersionsError(file, "it is not JSON", folder);
  }
  const format = (history as { format?: unknown } | null)?.format;
  if (typeof format === "number" && format > VERSIONS_FORMAT)
    throw new StoreError(`${file} is in format ${format}, and this rbk reads format ${VERSIONS_FORMAT}; upgrade rbk`);
  if (!validate(history)) throw new DamagedVersionsError(file, "it is not a history of versions", folder);
  if (!folder.endsWith(sha256(history.file))) throw new DamagedVersionsError(file, "it is of another runbook", folder);
  return history;
}

/**
 * The versions whose approval counts for a run that starts at this time: the last before it, and any given since.
 * With no time, that is the newest alone.
 */
export function approvedVersions(history: History | undefined, started?: string): StoredVersion[] {
  const approved = history?.versions.filter(({ origin }) => origin !== "kept") ?? [];
  const last = approved.findLastIndex(({ made }) => started === undefined || made.at < started);
  return approved.slice(Math.max(last, 0)).filter(({ revoked }) => !revoked);
}

/** Where a runbook's steps run. Through a link to its file, that is another folder, with other scripts in it. */
export const folderFor = (runbook: string): string => realPath(dirname(resolve(runbook)));
