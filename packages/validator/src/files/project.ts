import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { LIMITS } from "../limits.js";
import { isMarkdownName } from "../markdown/on-demand.js";
import { Discovery, isOwnName } from "./discovery.js";
import { SKIPPED } from "./find.js";
import { spawnGit } from "./git.js";

export interface Project {
  /** The top of the repository, or outside one the folder itself. */
  root: string;
  /** Its runbooks, as absolute paths in a stable order. */
  files: string[];
  /** False if there were too many folders to search them all. */
  isComplete: boolean;
}

/** The kernel's folders hold no runbook, and thousands of folders. */
const VIRTUAL = new Set(["/proc", "/sys", "/dev"]);

const CANDIDATES = ["*runbook.*", ":(icase)*.md", ":(icase)*.mdx", ":(icase)*.markdown"];

/** The project that an absolute folder is in. */
export function findProject(folder: string): Project {
  const top = repositoryOf(folder);
  // What git ignores is no part of the repository, so from within such a folder it is a project of its own.
  const isIgnored = top !== undefined && top !== folder && git(folder, "check-ignore", "-q", ".") !== undefined;
  const root = top === undefined || isIgnored ? folder : top;
  const listed = root === top ? listedByGit(root) : undefined;
  const { files, isComplete } = listed ? { files: listed, isComplete: true } : walk(root);
  const discovery = new Discovery();
  return { root, files: files.filter((file) => discovery.isRunbook(file) && isRegular(file)).sort(), isComplete };
}

export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder));
}

/** What git printed, if it is there and succeeded. */
function git(cwd: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnGit(cwd, args);
  return status === 0 ? String(stdout) : undefined;
}

/** Git is quick in a large repository, and leaves out the copies that a build makes. */
function listedByGit(root: string): string[] | undefined {
  const list = (...options: string[]) => git(root, "ls-files", "-z", "--cached", ...options, "--", ...CANDIDATES);
  const own = list("--others", "--exclude-standard");
  if (own === undefined) return undefined;
  const inSubmodules = existsSync(join(root, ".gitmodules")) ? (list("--recurse-submodules") ?? "") : "";
  return [...new Set((own + inSubmodules).split("\0"))]
    .filter((path) => !path.split("/").some((part) => SKIPPED.has(part)))
    .map((path) => join(root, path));
}

/** Breadth first, so that from a home folder or `/` the limit cuts off what is deepest. */
function walk(root: string): Omit<Project, "root"> {
  const files: string[] = [];
  const folders = [root];
  for (const [searched, folder] of folders.entries()) {
    if (searched === LIMITS.projectFolders) return { files, isComplete: false };
    for (const entry of entriesOf(folder)) {
      if (!entry.isDirectory()) {
        if (isOwnName(entry.name) || isMarkdownName(entry.name)) files.push(join(folder, entry.name));
      } else if (!SKIPPED.has(entry.name)) folders.push(join(folder, entry.name));
    }
  }
  return { files, isComplete: true };
}

function entriesOf(folder: string): Dirent[] {
  try {
    return VIRTUAL.has(folder) ? [] : readdirSync(folder, { withFileTypes: true });
  } catch {
    // Another user's folder is no part of this user's project.
    return [];
  }
}

/** Git also lists a file that has been deleted, and reading a pipe could wait for ever. */
function isRegular(file: string): boolean {
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    // It is listed as broken, with the cause.
    return true;
  }
}
