import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";

const MOST_LINKS = 40;
const NOT_NORMAL = /^[^/]|\/\.{0,2}(\/|$)/;

export interface Resolved {
  named: string;
  real: string;
  links: { path: string; target: string; stats: Stats }[];
}

/** For absolute paths without `.` or `..`. */
export function isUnder(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || folder === "/" || path[folder.length] === "/");
}

/** Like `realpath`, but the end of the path may be missing, and the links on the way are kept. */
export function resolveLinks(named: string): Resolved {
  if (!isAbsolute(named) || named.includes("\0")) throw new Error(`${JSON.stringify(named)} is not an absolute path`);
  const links: Resolved["links"] = [];
  const parts = named.split("/");
  let real = "/";
  for (let part = parts.shift(); part !== undefined; part = parts.shift()) {
    if (part === "" || part === ".") continue;
    const path = part === ".." ? dirname(real) : `${real === "/" ? "" : real}/${part}`;
    const stats = statsOf(path);
    if (!stats?.isSymbolicLink()) {
      real = path;
      continue;
    }
    const target = readlinkSync(path);
    if (links.push({ path, target: resolve(real, target), stats }) > MOST_LINKS) {
      throw new Error(`the links in ${named} form a loop`);
    }
    parts.unshift(...target.split("/"));
    if (isAbsolute(target)) real = "/";
  }
  return { named, real, links };
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** An absolute path with its links followed. One that leads nowhere, as through a loop, is left as it is. */
export function realPath(path: string): string {
  try {
    return resolveLinks(path).real;
  } catch {
    return path;
  }
}

/** What lies on the way to a path. */
type Found = "plain" | "missing" | "linked";

/** As `realPath`, for many paths at one moment. They share most of their folders, and each is looked at once. */
export function linkFollower(): (path: string) => string {
  const known = new Map<string, Found>([["", "plain"]]);
  const look = (path: string): Found => {
    let found = known.get(path);
    if (found) return found;
    found = look(path.slice(0, path.lastIndexOf("/")));
    if (found === "plain") {
      const stats = statsOf(path);
      found = !stats ? "missing" : stats.isSymbolicLink() ? "linked" : "plain";
    }
    known.set(path, found);
    return found;
  };
  const followed = new Map<string, string>();
  return (path) => {
    if (!NOT_NORMAL.test(path) && look(path) !== "linked") return path;
    const real = followed.get(path) ?? realPath(path);
    followed.set(path, real);
    return real;
  };
}
