// Changes what is kept of one runbook, and writes an approved version to its files.
import { randomBytes } from "node:crypto";
import { closeSync, fsyncSync, mkdirSync, openSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, errorCode, replaceFile, UsageError } from "rbk/validator";
import { sha256 } from "../journal/codec.js";
import { describeHolder, storeError } from "../journal/file-journal.js";
import { Lock } from "../journal/lock.js";
import { StoreError } from "../journal/store.js";
import { realPath } from "../links.js";
import {
  DamagedVersionsError,
  folderOf,
  HISTORY_FILE,
  type History,
  readHistory,
  readStored,
  type StoredText,
  type StoredVersion,
  VERSIONS_FORMAT,
} from "./history.js";

const LOCK_WAIT_MS = 20_000;

/** A runbook's history, while every other process is shut out of it. */
export class VersionStore {
  readonly history: History;

  private constructor(
    private readonly folder: string,
    file: string,
  ) {
    const salt = randomBytes(16).toString("hex");
    this.history = readHistory(folder) ?? { format: VERSIONS_FORMAT, file, salt, versions: [], proposals: [] };
  }

  /** First finishes or drops what a crash left halfway. */
  static async hold<T>(home: string, runbook: string, work: (store: VersionStore) => T | Promise<T>): Promise<T> {
    const folder = folderOf(home, runbook);
    const release = await lock(folder);
    try {
      const store = new VersionStore(folder, realPath(resolve(runbook)));
      store.#recover();
      return await work(store);
    } finally {
      release();
    }
  }

  save(): void {
    this.#write(join(this.folder, HISTORY_FILE), `${JSON.stringify(this.history, null, 2)}\n`);
  }

  /** Stores `masked` in the text's place, if it differs. */
  keep(text: string, masked = text): StoredText {
    const stored: StoredText = { sha256: sha256(text), masked: masked === text ? undefined : true };
    this.#write(this.#fileOf(stored), masked);
    return stored;
  }

  read(stored: StoredText): string {
    const file = this.#fileOf(stored);
    const text = readStored(file);
    if (text === undefined) throw new DamagedVersionsError(file, "it is missing", this.folder);
    if (!stored.masked && sha256(text) !== stored.sha256)
      throw new DamagedVersionsError(file, "its hash does not match, so it has been changed", this.folder);
    return text;
  }

  add(version: StoredVersion): void {
    const { history } = this;
    history.versions.push(version);
    history.pending = undefined;
    const proposal = history.proposals.find(({ id }) => id === version.proposal);
    if (proposal) proposal.promoted = version.made;
    this.save();
  }

  /**
   * Writes a version's files and adds it. Once the runbook is swapped, a crash is finished by the next `hold`, and until
   * then it is dropped. `version.tests_name` names the test file, also where the version has none and removes it.
   */
  install(version: StoredVersion, before: Texts, after: Texts): void {
    const { history } = this;
    history.pending = { version, tests_before: before.tests === undefined ? undefined : sha256(before.tests) };
    this.save();
    let isSwapped = false;
    try {
      swap(history.file, before.text, after.text);
      isSwapped = true;
      if (version.tests_name) swap(join(version.folder, version.tests_name), before.tests, after.tests);
    } catch (error) {
      if (isSwapped) swap(history.file, after.text, before.text);
      history.pending = undefined;
      this.save();
      throw new UsageError(`${causeOf(error)}; nothing was changed`);
    }
    this.add(version);
  }

  #recover(): void {
    const { history } = this;
    if (!history.pending) return;
    const { version, tests_before } = history.pending;
    const hashOf = (text?: string) => (text === undefined ? undefined : sha256(text));
    if (hashOf(readStored(history.file)) !== version.text.sha256) {
      history.pending = undefined;
      this.save();
      return;
    }
    const file = version.tests_name && join(version.folder, version.tests_name);
    const tests = file && readStored(file);
    // Tests that somebody has edited since are theirs.
    if (file && hashOf(tests) === tests_before && tests_before !== version.tests?.sha256)
      swap(file, tests, version.tests && this.read(version.tests));
    this.add(version);
  }

  #fileOf({ sha256, masked }: StoredText): string {
    return join(this.folder, "texts", masked ? `${sha256}.masked` : sha256);
  }

  #write(file: string, text: string): void {
    const before = readStored(file);
    try {
      if (before === text) return;
      replaceFile(file, before, text, 0o600);
      syncFolderOf(file);
    } catch (error) {
      throw unwritable(this.folder, error);
    }
  }
}

/** Undefined where there is no file. */
export interface Texts {
  text?: string;
  tests?: string;
}

function swap(file: string, before: string | undefined, after: string | undefined): void {
  if (before === after) return;
  try {
    if (after !== undefined) replaceFile(file, before, after);
    else if (readStored(file) === before) rmSync(file);
    else throw new UsageError("it has changed since rbk read it");
    syncFolderOf(file);
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${causeOf(error)}`);
  }
}

/** So that after a loss of power the renames have happened in their order. */
function syncFolderOf(file: string): void {
  const folder = openSync(dirname(realPath(file)), "r");
  try {
    fsyncSync(folder);
  } catch (error) {
    // Some file systems cannot sync a folder.
    if (errorCode(error) !== "EINVAL") throw error;
  } finally {
    closeSync(folder);
  }
}

const unwritable = (folder: string, error: unknown) =>
  storeError(`cannot write in ${folder}`, error, "put that right, or set RBK_HOME to a folder that can be written");

async function lock(folder: string): Promise<() => void> {
  const take = () => {
    try {
      mkdirSync(join(folder, "texts"), { recursive: true, mode: 0o700 });
      return new Lock(join(folder, "lock")).take();
    } catch (error) {
      throw unwritable(folder, error);
    }
  };
  for (const deadline = Date.now() + LOCK_WAIT_MS; ; await sleep(10)) {
    const taken = take();
    if (typeof taken === "function") return taken;
    if (Date.now() > deadline) throw new StoreError(`${folder} is locked by ${describeHolder(taken)}`);
  }
}
