// Removes runs from a state folder, and what they and crashes leave there. Nothing here follows a link.
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  type Stats,
  unlinkSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { causeOf, errorCode } from "rbk/validator";
import { describeHolder, FileJournal, storeError } from "./file-journal.js";
import { Lock } from "./lock.js";
import { type Removal, RunBusyError, StoreError } from "./store.js";

/** A draft lives for milliseconds, so one of this age has lost its maker. */
const ABANDONED_MS = 3_600_000;
const RUN_DRAFT = /^\.\d{8}-\d{6}-[0-9a-f]{8}$/;
const PRUNED_RUN = /^\.\w[\w-]*\.pruned$/;
const MARKER = /^[0-9a-f]{64}$/;
/** As `putFile` names it. */
const MARKER_DRAFT = /^\.rbk-[\w-]+\.tmp$/;

const statusOf = (path: string): Stats | undefined => lstatSync(path, { throwIfNoEntry: false });

/** One rename takes the run out of every list. `sweep` deletes it, now or after a crash. */
export function removeRun(folder: string, { revision, dryRun }: Removal): void {
  const runs = dirname(folder);
  const releases: (() => void)[] = [];
  try {
    if (statusOf(runs)?.isSymbolicLink()) throw new StoreError(`${runs} is a link, and pruning follows none`);
    if (statusOf(folder)?.isDirectory())
      for (const name of ["driving", "writing"]) releases.push(hold(new Lock(join(folder, name)), dryRun));
    if (dryRun || !statusOf(folder)) return;
    if (revision !== undefined && new FileJournal(folder).revision() !== revision)
      throw new RunBusyError("it has just been written to");
    const aside = join(runs, `.${basename(folder)}.pruned`);
    deleteTree(aside);
    renameSync(folder, aside);
  } catch (error) {
    // Another process has pruned it.
    if (errorCode(error) === "ENOENT") return;
    throw errorCode(error) ? storeError(`cannot remove ${folder}`, error, "put that right, and prune again") : error;
  } finally {
    for (const release of releases) release();
  }
}

/** Where no link can be made, as on a full disk, nobody else can take the lock either, so it is enough to look. */
function hold(lock: Lock, onlyLook = false): () => void {
  let taken: ReturnType<Lock["take"]> | undefined;
  try {
    taken = onlyLook ? lock.holder : lock.take();
  } catch (error) {
    if (!["ENOSPC", "EDQUOT"].includes(errorCode(error) ?? "")) throw error;
    taken = lock.holder;
  }
  if (typeof taken === "object") throw new RunBusyError(`it is in use by ${describeHolder(taken)}`);
  return taken ?? (() => {});
}

/** Returns what could not be cleared, in words. */
export function sweep(home: string): string[] {
  const errors: string[] = [];
  const attempt = (path: string, work: (path: string) => void) => {
    try {
      work(path);
    } catch (error) {
      if (errorCode(error) !== "ENOENT" && !(error instanceof RunBusyError))
        errors.push(`cannot clear ${path}: ${causeOf(error)}`);
    }
  };
  const eachIn = (folder: string, clear: (path: string, name: string) => void) =>
    attempt(folder, () => {
      if (!statusOf(folder)?.isDirectory()) return;
      for (const name of readdirSync(folder)) attempt(join(folder, name), (path) => clear(path, name));
    });
  const isAbandoned = (path: string) => Date.now() - lstatSync(path).mtimeMs > ABANDONED_MS;

  eachIn(join(home, "runs"), (path, name) => {
    if (PRUNED_RUN.test(name) || (RUN_DRAFT.test(name) && isAbandoned(path))) deleteTree(path);
  });
  eachIn(join(home, "agents"), (path, name) => {
    if (MARKER_DRAFT.test(name) && isAbandoned(path)) unlinkSync(path);
    if (MARKER.test(name) && lstatSync(path).isFile()) clearMarker(path, join(home, "runs"));
  });
  return errors;
}

/** A marker names the run that holds an agent (16.8). Its lock keeps a new one from being taken for the old. */
function clearMarker(marker: string, runs: string): void {
  const isOrphan = () => {
    const run = readFileSync(marker, "utf8");
    return RUN_DRAFT.test(`.${run}`) && !statusOf(join(runs, run));
  };
  if (!isOrphan()) return;
  const release = hold(new Lock(`${marker}.marking`));
  try {
    if (isOrphan()) unlinkSync(marker);
  } finally {
    release();
  }
}

/** Unlike `rmSync`, it gets through a folder that a step left read-only. Paths are bytes, as a name need not be UTF-8. */
function deleteTree(path: string | Buffer): void {
  try {
    const status = lstatSync(path, { throwIfNoEntry: false });
    if (!status) return;
    if (status.isDirectory()) {
      if ((status.mode & 0o700) !== 0o700) chmodSync(path, 0o700);
      for (const name of readdirSync(path, "buffer"))
        deleteTree(Buffer.concat([Buffer.from(path), Buffer.from("/"), name]));
      rmdirSync(path);
    } else unlinkSync(path);
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
  }
}
