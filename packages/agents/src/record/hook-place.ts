// Where a recording of an agent's calls is kept. This is all of recording that the judging hook holds.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FileStore, sha256 } from "rbk/supervisor";
import { foldersAbove } from "../active-run.js";
import type { HookEvent } from "../harness/events.js";
import { foldersOf } from "../harness/hook.js";

/** It exists only while something is being recorded. The hooks that setup installs look for it too. */
export const recordingsFolder = (): string => join(new FileStore().home, "recordings");

/** The folder of the recording for one of these folders, or for one above. */
export function recordingFor(folders: readonly string[]): string | undefined {
  const recordings = recordingsFolder();
  if (!existsSync(recordings)) return undefined;
  return folders
    .flatMap(foldersAbove)
    .map((folder) => join(recordings, sha256(folder)))
    .find((place) => existsSync(place));
}

export const startFile = (place: string, { conversation, callId }: HookEvent): string =>
  join(place, `${sha256(`${conversation} ${callId}`)}.start`);

/** The event after a command names the folder in which it ended, so the one in which it starts is noted. Never throws. */
export function noteStart(event: HookEvent): void {
  try {
    const [call] = event.calls;
    const place = call?.tool === "shell" && event.callId && recordingFor(foldersOf(event));
    if (place) writeFileSync(startFile(place, event), call.cwd ?? "", { mode: 0o600 });
  } catch {
    // A recording has no say in whether a call may run.
  }
}
