import { existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { errorCode, xdgFolder } from "rbk/validator";
import { FileJournal, JOURNAL_FILE, storeError } from "./file-journal.js";
import { removeRun, sweep } from "./removal.js";
import type { Journal, Removal, Store, StoreError } from "./store.js";

const PRIVATE_FOLDER = 0o700;
const NAME = /^\w[\w-]*$/;

/** A stray file is no run. One in the place of a run's folder is a damaged run. */
const isRun = (name: string, entry: { isDirectory(): boolean }) => entry.isDirectory() || /^\d{8}-\d{6}-/.test(name);

/** Keeps each run in `<home>/runs/<id>/`, readable by its owner alone. */
export class FileStore implements Store {
  readonly home: string;
  readonly #runs: string;

  constructor(home = defaultHome(process.env)) {
    this.home = resolve(home);
    this.#runs = join(this.home, "runs");
  }

  /** The store that these variables name. */
  static of(env: Readonly<Record<string, string | undefined>>): FileStore {
    return new FileStore(defaultHome(env));
  }

  async create(run: string, firstLine: string): Promise<Journal> {
    const folder = join(this.#runs, run);
    // Made aside and renamed, so that a crash leaves no run without its first record.
    const draft = join(this.#runs, `.${run}`);
    try {
      mkdirSync(join(draft, "scratch"), { recursive: true, mode: PRIVATE_FOLDER });
      writeFileSync(join(draft, JOURNAL_FILE), `${firstLine}\n`, { mode: 0o600, flag: "wx" });
      renameSync(draft, folder);
    } catch (error) {
      if (existsSync(draft)) rmSync(draft, { recursive: true, force: true });
      throw storeError(
        `cannot start a run in ${this.home}`,
        error,
        "set RBK_HOME to a folder that can be written, such as one under /dev/shm",
      );
    }
    return new FileJournal(folder);
  }

  async open(run: string): Promise<Journal> {
    return new FileJournal(join(this.#runs, run));
  }

  async has(run: string): Promise<boolean> {
    try {
      return NAME.test(run) && isRun(run, lstatSync(join(this.#runs, run)));
    } catch (error) {
      if (errorCode(error) === "ENOENT") return false;
      throw this.#unlistable(error);
    }
  }

  async list(): Promise<string[]> {
    try {
      return readdirSync(this.#runs, { withFileTypes: true })
        .filter((entry) => NAME.test(entry.name) && isRun(entry.name, entry))
        .map(({ name }) => name);
    } catch (error) {
      if (errorCode(error) !== "ENOENT") throw this.#unlistable(error);
      // As when the disk that holds the runs is not mounted.
      const link = [this.home, this.#runs].find(
        (path) => !existsSync(path) && lstatSync(path, { throwIfNoEntry: false }),
      );
      if (link) throw this.#unlistable(new Error(`${link} is a link that leads nowhere`));
      return [];
    }
  }

  async remove(run: string, removal: Removal): Promise<void> {
    if (await this.has(run)) removeRun(join(this.#runs, run), removal);
  }

  async sweep(): Promise<string[]> {
    return sweep(this.home);
  }

  #unlistable(error: unknown): StoreError {
    return storeError(`cannot list the runs in ${this.home}`, error, "check RBK_HOME");
  }
}

export function defaultHome(env: Readonly<Record<string, string | undefined>>): string {
  return env.RBK_HOME || xdgFolder(env, "XDG_STATE_HOME", ".local/state");
}
