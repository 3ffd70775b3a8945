// What no agent may change, whatever its task grants: whatever holds it to the run, and the programs that checks rely on.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isWrite, packageRoot, writePath } from "rbk/validator";
import type { Confinement } from "../executor/types.js";
import { isUnder, linkFollower, realPath } from "../links.js";
import type { Post } from "./post.js";

export type Variables = Readonly<Record<string, string | undefined>>;

/** The part of a post that says which files are whose. */
export type Ground = Pick<Post, "folder" | "scratch" | "home" | "guarded"> & {
  task?: { scope: string[]; cwd: string };
};

export interface Surroundings {
  post: Ground;
  env: Variables;
}

const HARNESS_FOLDERS = [".claude", ".cursor", ".pi"];
const PROJECT_FILES = [...HARNESS_FOLDERS, ".mcp.json", "rbk.yaml", ".git/config", ".git/hooks"];
const HOME_FILES = `.claude.json .bashrc .bash_aliases .bash_profile .bash_login .bash_logout .profile
  .zshrc .zshenv .zprofile .zlogin .zlogout .gitconfig .config/git/config`.split(/\s+/);
const MANAGED_SETTINGS = ["/etc/claude-code", "/etc/cursor"];
/** The same settings in any other project. */
const SETTINGS_ANYWHERE = /\/(\.claude\/settings[^/]*|\.cursor\/(hooks|mcp)\.json|\.mcp\.json|rbk\.yaml)$/i;

export const homeOf = (env: Variables): string => env.HOME || homedir();

let own: string[] | undefined;
/** The node_modules that holds rbk has its dependencies too, and the link that a hook starts. */
function ownFolders(): string[] {
  own ??= [
    ...["dist", "std", "node_modules"].map((name) => join(packageRoot(), name)),
    ...(/^.*?\/node_modules(?=\/)/.exec(packageRoot()) ?? []),
  ];
  return own;
}

interface Guarded {
  /** Kept from being made, too. */
  folders: string[];
  files: string[];
}

/** Only names are kept. Where their links lead is looked up for each call. */
const named = new WeakMap<Ground, Guarded & { env: Variables }>();

function namedPaths(ground: Ground, env: Variables): Guarded {
  const known = named.get(ground);
  if (known?.env === env) return known;
  const { task, folder, guarded } = ground;
  const home = homeOf(env);
  const projects = new Set([folder, task?.cwd ?? folder].flatMap(withParents));
  // A project may itself lie in a harness's folder, as a work tree does.
  const isApart = (path: string) => !isUnder(folder, path);
  const folders = [
    ...[folder, home].flatMap((root) => HARNESS_FOLDERS.map((name) => join(root, name))),
    ...(env.CLAUDE_CONFIG_DIR ? [resolve(env.CLAUDE_CONFIG_DIR)] : []),
  ].filter(isApart);
  const files = [
    ...guarded,
    ...[...projects].flatMap((root) => PROJECT_FILES.map((name) => join(root, name))).filter(isApart),
    ...HOME_FILES.map((name) => join(home, name)),
    ...MANAGED_SETTINGS,
    ...ownFolders(),
  ];
  named.set(ground, { env, folders, files });
  return { folders, files };
}

function guardedPaths(ground: Ground, env: Variables, follow = realPath): Guarded {
  const { folders, files } = namedPaths(ground, env);
  const granted = ground.task?.scope.flatMap((capability) => writePath(capability) ?? []) ?? [];
  // To name such a folder in `uses` is to mean it.
  const programs = (env.PATH ?? "")
    .split(delimiter)
    .filter((path) => isAbsolute(path) && !granted.includes(follow(path)) && !isUnder(ground.folder, path));
  return { folders: [...folders, ...programs], files };
}

/** A sandbox can hold only what exists, or a folder that it makes for the while. */
export function withGuards(confinement: Confinement, { post, env }: Surroundings): Confinement {
  const { folders, files } = guardedPaths(post, env);
  const paths = [...confinement.protected, ...folders, ...files.filter((file) => existsSync(file))];
  return { ...confinement, protected: paths, hidden: post.home };
}

/** Says why a real path may not be changed. With `whole`, all that is under it changes too. */
export function writeObstacles(post: Ground, env: Variables): (real: string, whole: boolean) => string | undefined {
  const follow = linkFollower();
  const { folders, files } = guardedPaths(post, env, follow);
  const guarded: string[] = [];
  for (const path of folders.concat(files)) {
    // Both spellings, since a link to a guarded place must not be replaced either.
    const real = follow(path);
    guarded.push(path.toLowerCase());
    if (real !== path) guarded.push(real.toLowerCase());
  }
  const scratch = follow(post.scratch);
  const granted = (post.task?.scope ?? []).filter(isWrite).map((capability) => writePath(capability) ?? "/");
  return (real, whole) => {
    if (real !== scratch && isUnder(real, scratch)) return undefined;
    if (!granted.some((folder) => isUnder(real, folder))) return `${real} is outside the paths that the task may write`;
    // Some file systems take a name in any case.
    const folded = real.toLowerCase();
    const touches = (path: string) => isUnder(folded, path) || (whole && isUnder(path, folded));
    return SETTINGS_ANYWHERE.test(real) || guarded.some(touches)
      ? `${real} holds settings, state or programs that the run depends on, and no agent may change it`
      : undefined;
  };
}

/** Whether the path, by its text, lies in rbk's state and outside the run's scratch folder. */
export function isState({ home, scratch }: Ground, path: string): boolean {
  return home !== undefined && isUnder(path, home) && !isUnder(path, scratch);
}

function withParents(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...withParents(dirname(folder))];
}
