import { type Decision, FileStore, Supervisor } from "rbk/supervisor";
import { activeRun } from "../active-run.js";
import { denyApproving } from "./approving.js";
import type { Harness, HookEvent } from "./events.js";
import { admitOnce } from "./receipts.js";
import { admitEach } from "./translate.js";

export interface HookOptions {
  /** Default: the run that is active where the agent works. */
  run?: string;
  /** Tells this hook from another one for the same harness, such as the user's from the project's. */
  scope?: string;
}

/** Where the agent works, by the harness's variables and by the event. */
export function foldersOf(event: HookEvent): string[] {
  const { CLAUDE_PROJECT_DIR, CURSOR_PROJECT_DIR } = process.env;
  const folders = [CLAUDE_PROJECT_DIR, CURSOR_PROJECT_DIR, ...event.folders, process.cwd()];
  return [...new Set(folders.flatMap((folder) => folder || []))];
}

/** Puts a hook's event to the supervisor. Resolves with nothing if the event needs no right, or there is no run to judge it by. */
export async function judgeEvent(
  installedFor: Harness,
  event: HookEvent,
  options: HookOptions,
): Promise<Decision | undefined> {
  if (event.calls.length === 0) return undefined;
  const store = new FileStore();
  const supervisor = new Supervisor({ store, actor: { kind: "agent", via: `${event.harness} hook` } });
  const run = options.run ?? (await activeRun(supervisor, ...foldersOf(event)));
  if (run === undefined) return denyApproving(event.calls);

  const admit = () => admitEach(event.calls, (call) => supervisor.admit(run, call));
  const id = (await store.has(run)) ? run : await wholeId(supervisor, store, run);
  const hook = [installedFor, options.scope, event.name].join(" ");
  return admitOnce(await store.open(id), event, hook, admit);
}

async function wholeId(supervisor: Supervisor, store: FileStore, part: string): Promise<string> {
  // This rejects unless exactly one run is meant, and does not read its journal.
  await supervisor.hasEnded(part);
  return (await store.list()).find((id) => id.startsWith(part) || id.endsWith(part)) ?? part;
}
