// Whether a harness will tell rbk of its calls' results.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { foldersAbove } from "../active-run.js";
import { readText } from "../setup/files.js";

const PROJECT_FILES = [".claude/settings.json", ".claude/settings.local.json", ".cursor/hooks.json"];

function hasHook(file: string): boolean {
  try {
    return / hook (claude-code|cursor) [^\n"]*--after\b/.test(readText(file) ?? "");
  } catch {
    return false;
  }
}

const isSetUp = (folder: string) => PROJECT_FILES.some((name) => hasHook(join(folder, name)));

/** The project is the nearest folder in which the hook is set up, and otherwise this one. */
export function findHook(folder: string): { project: string; isInstalled: boolean } {
  const home = existsSync(homedir()) ? realpathSync(homedir()) : homedir();
  const project = foldersAbove(folder).find((above) => above !== home && isSetUp(above));
  if (project) return { project, isInstalled: true };
  const moved = process.env.CLAUDE_CONFIG_DIR;
  return {
    project: realpathSync(folder),
    isInstalled: isSetUp(home) || (!!moved && hasHook(join(moved, "settings.json"))),
  };
}
