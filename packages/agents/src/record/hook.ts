// A recording of an agent's calls. Each call comes in a process of its own, so between them it is kept in a file.
import * as fs from "node:fs";
import { join } from "node:path";
import { sha256 } from "rbk/supervisor";
import { causeOf, count, errorCode, putFile, SettingsLoader, UsageError } from "rbk/validator";
import { type Harness, readResultEvent } from "../harness/events.js";
import { foldersOf } from "../harness/hook.js";
import { lock } from "../harness/receipts.js";
import { recordingFor, recordingsFolder, startFile } from "./hook-place.js";
import { entryOf } from "./hook-result.js";
import { Recording, type StoredRecording } from "./work.js";

export interface Intent {
  id: string;
  /** Where the draft's folder is to be made. */
  dir: string;
  project: string;
}

interface Kept extends Intent {
  /** A digest of each call's id, since several hooks may see one call. */
  seen: string[];
  withoutResult: number;
  pastLimit: number;
  work?: StoredRecording;
}

/** The file is written whole for each call, and a recording that was forgotten must not slow the agent for ever. */
const MOST_CALLS = 1000;
/** A harness gives up on the hook after 30 seconds. */
const ABANDONED_MS = 20_000;
const STARTS_OR_STOPS = /^\s*(\S*\/|npx )?rbk record [^;&|\n]*$/;

const fileIn = (place: string) => join(place, "recording.json");

export const secretOptions = (folder: string, env = process.env) => ({
  env,
  patterns: new SettingsLoader().forFolders(folder).redact,
});

function read(place: string): Kept {
  try {
    const kept: Kept = JSON.parse(fs.readFileSync(fileIn(place), "utf8"));
    const isWhole = [kept?.id, kept?.dir, kept?.project].every((text) => typeof text === "string");
    if (!isWhole || !Array.isArray(kept.seen)) throw new SyntaxError();
    return kept;
  } catch (error) {
    const cause = error instanceof SyntaxError ? "it is damaged" : causeOf(error);
    throw new UsageError(`cannot read ${fileIn(place)}: ${cause}. \`rbk record --discard\` removes it`);
  }
}

function write(place: string, kept: Kept): void {
  putFile(fileIn(place), JSON.stringify(kept), 0o600);
}

async function holding<T>(place: string, use: () => T | Promise<T>): Promise<T> {
  const release = await lock(join(place, "lock"), ABANDONED_MS);
  try {
    return await use();
  } finally {
    release();
  }
}

export function startRecording(intent: Intent): void {
  const other = recordingFor([intent.project]);
  if (other)
    throw new UsageError(
      `"${read(other).id}" is being recorded here already; end that with \`rbk record --stop\` or \`rbk record --discard\``,
    );
  const place = join(recordingsFolder(), sha256(intent.project));
  try {
    fs.mkdirSync(place, { recursive: true, mode: 0o700 });
    write(place, { ...intent, seen: [], withoutResult: 0, pastLimit: 0 });
  } catch (error) {
    if (fs.existsSync(place)) remove(place);
    throw new UsageError(`cannot start the recording in ${place}: ${causeOf(error)}`);
  }
}

/** Adds the call that an event tells the result of, if its project is being recorded. */
export async function recordResult(installedFor: Harness, text: string): Promise<void> {
  const { event, payload } = readResultEvent(installedFor, text);
  const place = event.calls.length > 0 && recordingFor(foldersOf(event));
  if (!place) return;
  await holding(place, () => {
    const kept = read(place);
    const start = startFile(place, event);
    const digest = sha256(start).slice(0, 16);
    if (event.callId && kept.seen.includes(digest)) return;
    const startedIn = fs.existsSync(start) ? fs.readFileSync(start, "utf8") : "";
    const recording = recordingOf(kept);
    if (recording.size >= MOST_CALLS) kept.pastLimit++;
    else {
      kept.seen.push(digest);
      for (const call of event.calls.filter(({ command }) => !STARTS_OR_STOPS.test(command ?? ""))) {
        const entry = entryOf(call, startedIn || call.cwd || kept.project, payload);
        if (entry) recording.add(entry);
        else kept.withoutResult++;
      }
    }
    write(place, { ...kept, work: recording.toStored() });
    fs.rmSync(start, { force: true });
  });
}

function recordingOf({ work, project }: Kept): Recording {
  return work ? Recording.fromStored(work, secretOptions(project)) : new Recording(secretOptions(project));
}

function placeAt(folder: string): string {
  const place = recordingFor([folder]);
  if (!place) throw new UsageError("no agent is being recorded here; start with `rbk record <id> --hook`");
  return place;
}

/** Hands the recording to `use`. It goes on if that throws, and is removed otherwise. */
export async function stopRecording<T>(
  folder: string,
  use: (intent: Intent, recording: Recording, remarks: string[]) => Promise<T>,
): Promise<T> {
  const place = placeAt(folder);
  return holding(place, async () => {
    const kept = read(place);
    const unanswered = kept.withoutResult + fs.readdirSync(place).filter((name) => name.endsWith(".start")).length;
    const remarks = [
      unanswered > 0 && `No result came for ${count(unanswered, "call")}: denied, in the background, or still running.`,
      kept.pastLimit > 0 && `It was full at ${count(MOST_CALLS, "call")}, and lacks those that came later.`,
    ].filter((remark) => remark !== false);
    const result = await use(kept, recordingOf(kept), remarks);
    remove(place);
    return result;
  });
}

export const discardRecording = (folder: string): void => remove(placeAt(folder));

function remove(place: string): void {
  fs.rmSync(place, { recursive: true, force: true, maxRetries: 3 });
  try {
    fs.rmdirSync(recordingsFolder());
  } catch (error) {
    if (errorCode(error) !== "ENOTEMPTY" && errorCode(error) !== "ENOENT") throw error;
  }
}
