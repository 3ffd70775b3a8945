import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative } from "node:path";
import { FileStore, sha256 } from "rbk/supervisor";
import { causeOf, packageRoot, UsageError } from "rbk/validator";
import type { Harness } from "../harness/events.js";
import { apply, type Change, missingFolders, readText, removeFolders } from "./files.js";
import type { Setup, SetupOptions } from "./index.js";
import { valueAt } from "./json-text.js";
import { findLaunch } from "./launch.js";
import { LAYOUTS, type Layout, type SettingsFile } from "./layouts.js";
import { install, settingsIn, type Trail, trailOf, uninstall } from "./settings.js";

/** What earlier setups made here. It is kept with rbk's state, and not in the project. */
interface Made {
  settings: Record<string, Trail>;
  /** The digest of each file of the skill. */
  skill: Record<string, string>;
  folders: string[];
}

type Planned = Change & { part: Setup["files"][number]["part"]; isKept?: boolean };

export function plan(harness: Harness, { user, absolute, allow = [], onlyApproved, undo }: SetupOptions): Setup {
  const { env } = process;
  const scope = user ? "user" : "project";
  const root = realpathSync(user ? env.HOME || homedir() : ".");
  const launch = findLaunch(user || absolute ? undefined : root, env.PATH, undo);
  const layout = LAYOUTS[harness]({ scope, root, launch, allow, onlyApproved, env });
  const file = join(new FileStore().home, "setups", sha256(`${layout.hooks.file}\0${layout.servers.file}`));
  const before = about(file, () => readText(file));
  const known: Made | undefined = about(file, () => before && JSON.parse(before));
  const made: Made = known ?? { settings: {}, skill: {}, folders: [] };

  const planned = undo ? undoing(layout, known) : installing(layout, made);
  const changes = planned
    .filter((change) => change.before !== change.after)
    .map((change) => ({ ...change, isPrivate: user }));
  made.folders = [...new Set([...made.folders, ...changes.flatMap((change) => missingFolders(change.file))])];
  const record = { file, before, after: undo ? undefined : JSON.stringify(made), isPrivate: true };
  return {
    launch: launch.kind,
    files: planned.map((change) => ({ file: change.file, part: change.part, action: actionOf(change) })),
    warnings: undo ? [] : warningsOf(planned),
    apply() {
      if (!undo) return changes.length > 0 ? apply([record, ...changes]) : undefined;
      apply(before === undefined ? changes : [...changes, record]);
      removeFolders(known?.folders ?? changes.flatMap((change) => foldersBetween(root, change.file)));
    },
  };
}

function actionOf({ before, after, isKept }: Planned): Setup["files"][number]["action"] {
  if (before === after) return isKept ? "keep" : "none";
  return before === undefined ? "create" : after === undefined ? "remove" : "change";
}

/** Adds to `made` what it plans to make. */
function installing({ hooks, servers, skill }: Layout, made: Made): Planned[] {
  const edit = (part: Planned["part"], settings: SettingsFile) =>
    planned(part, settings.file, (before) => {
      const after = install(settings, before);
      const trail = made.settings[settings.file];
      const original = trail && before !== undefined ? uninstall(settings, before, trail) : before;
      if (after !== before) made.settings[settings.file] = trailOf(settings, original, after);
      return after;
    });
  const copies = skillFiles(skill).map(({ file, text }) => {
    const copy = planned("skill", file, (before) => {
      if (before !== undefined && sha256(before) !== made.skill[file]) return before;
      made.skill[file] = sha256(text);
      return text;
    });
    return { ...copy, isKept: copy.after !== text };
  });
  return [edit("hook", hooks), edit("MCP server", servers), ...copies];
}

/** With no record, as in another clone of the project, setup's own hook is the sign that the rest is setup's too. */
function undoing({ hooks, servers, skill }: Layout, made: Made | undefined): Planned[] {
  const hasHook = () => hooks.entries.some(({ find }) => find(settingsIn(readText(hooks.file))));
  if (!made && !about(hooks.file, hasHook)) return [];
  const edit = (part: Planned["part"], settings: SettingsFile) =>
    planned(part, settings.file, (before) => {
      const trail = made?.settings[settings.file];
      return before === undefined || (made && !trail) ? before : uninstall(settings, before, trail);
    });
  const digests = made?.skill ?? Object.fromEntries(skillFiles(skill).map(({ file, text }) => [file, sha256(text)]));
  const copies = Object.entries(digests).map(([file, digest]) => {
    const copy = planned("skill", file, (before) => (sha256(before ?? "") === digest ? undefined : before));
    return { ...copy, isKept: copy.after !== undefined };
  });
  return [edit("hook", hooks), edit("MCP server", servers), ...copies];
}

function planned(part: Planned["part"], file: string, edit: (before?: string) => string | undefined): Planned {
  return about(file, () => {
    const before = readText(file);
    return { part, file, before, after: edit(before) };
  });
}

function about<T>(file: string, use: () => T): T {
  try {
    return use();
  } catch (error) {
    throw new UsageError(
      `cannot use ${file}: ${causeOf(error)}. Nothing was changed; put that right, and run this again`,
    );
  }
}

function skillFiles(folder: string): { file: string; text: string }[] {
  const source = join(packageRoot(), "skills", "rbk");
  return readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(source, name)).isFile())
    .sort()
    .map((name) => ({ file: join(folder, name), text: readFileSync(join(source, name), "utf8") }));
}

function foldersBetween(root: string, file: string): string[] {
  const folder = dirname(file);
  return /^(\.\.(\/|$)|$)/.test(relative(root, folder)) ? [] : [folder, ...foldersBetween(root, folder)];
}

/** What would keep the harness from calling the hook. */
function warningsOf(changes: Planned[]): string[] {
  return changes.flatMap(({ part, file, after = "" }) => {
    if (part === "skill") return [];
    if (valueAt(settingsIn(after), ["disableAllHooks"]) === true)
      return [`${file} has \`disableAllHooks\`, so the hook will not be called until you take that out.`];
    try {
      JSON.parse(after.trim());
      return [];
    } catch {
      return [`${file} has comments or trailing commas. A harness that wants plain JSON may ignore all of it.`];
    }
  });
}
