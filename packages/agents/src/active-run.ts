import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Lock, NoSuchRunError, StoreError, type Supervisor, sha256 } from "rbk/supervisor";
import { causeOf, errorCode, placeAndCauseOf, putFile, UsageError } from "rbk/validator";

const RUN_ID = /^\d{8}-\d{6}-[0-9a-f]{8}$/;
const NAP_MS = 5;
const MOST_NAPS = 400;

const markersOf = ({ home }: Supervisor) => home && join(home, "agents");
const realFolder = (folder: string) => (existsSync(folder) ? realpathSync.native(folder) : resolve(folder));
const markerOf = (markers: string, folder: string) => join(markers, sha256(realFolder(folder)));

/** The folder itself, with its links followed, and then each one above it. */
export function foldersAbove(start: string): string[] {
  const folders: string[] = [];
  for (let folder = realFolder(start); folder !== folders.at(-1); folder = dirname(folder)) folders.push(folder);
  return folders;
}

/** Call it before the run is first advanced. It does nothing where runs are not stored in files. */
export function markActive(supervisor: Supervisor, folder: string, run: string): void {
  const markers = markersOf(supervisor);
  if (!markers) return;
  const marker = markerOf(markers, folder);
  writingIn(markers, () => {
    // Pruning holds this for a moment, while it removes the marker of a run that is gone.
    const lock = new Lock(`${marker}.marking`);
    let release = lock.take();
    for (let naps = 0; typeof release !== "function" && naps < MOST_NAPS; naps++) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, NAP_MS);
      release = lock.take();
    }
    try {
      putFile(marker, run, 0o600);
    } finally {
      if (typeof release === "function") release();
    }
  });
}

function writingIn<T>(markers: string, write: () => T): T {
  try {
    mkdirSync(markers, { recursive: true, mode: 0o700 });
    return write();
  } catch (error) {
    throw new StoreError(
      `cannot write in ${markers}: ${causeOf(error)}; put that right, or set RBK_HOME to a folder that can be written`,
    );
  }
}

/** Keeps two processes from each finding no active run in a folder, and each starting one. */
export async function asOnlyStarter<T>(supervisor: Supervisor, folder: string, start: () => Promise<T>): Promise<T> {
  const markers = markersOf(supervisor);
  if (!markers) return start();
  const release = writingIn(markers, () => new Lock(`${markerOf(markers, folder)}.starting`).take());
  if (typeof release !== "function")
    throw new UsageError(
      `Another run is starting here, in process ${release.pid}. Call rbk_current_step. If that process is gone, the user can remove ${release.link}.`,
    );
  return start().finally(release);
}

/** The first run that has not ended, in one of these folders or above it. Rejects if that cannot be told. */
export async function activeRun(supervisor: Supervisor, ...folders: string[]): Promise<string | undefined> {
  const markers = markersOf(supervisor);
  if (!markers || !isThere(markers)) return undefined;
  for (const folder of folders.flatMap(foldersAbove)) {
    const run = await runAt(supervisor, join(markers, sha256(folder)));
    if (run) return run;
  }
  return undefined;
}

async function runAt(supervisor: Supervisor, marker: string): Promise<string | undefined> {
  if (!isThere(marker)) return undefined;
  try {
    const run = readFileSync(marker, "utf8").trim();
    if (!RUN_ID.test(run)) throw new Error("the marker of the active run is damaged");
    if (!(await supervisor.hasEnded(run))) return run;
  } catch (error) {
    if (!(error instanceof NoSuchRunError))
      throw new UsageError(`${placeAndCauseOf(error)}. To free the agent from this run, a person can remove ${marker}`);
  }
  return undefined;
}

/** Unlike `existsSync`, it does not take what it may not see for absent: that would free the agent. */
function isThere(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    if (errorCode(error) === "ENOTDIR") return false;
    throw new StoreError(`whether a run is active cannot be told: ${placeAndCauseOf(error)}; check RBK_HOME`);
  }
}
