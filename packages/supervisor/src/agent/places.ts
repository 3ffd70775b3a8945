// Works out which files a command's words stand for, from the folders as they are now.
import { accessSync, constants, lstatSync, readdirSync } from "node:fs";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import { type CommandAnalysis, type FileChange, type Footprint, isFolder } from "rbk/validator";
import { expandHome, startingAt } from "./files.js";
import type { Variables } from "./reach.js";

const MOST_MATCHES = 1000;
const BEFORE_FIRST_FOLDER = /^\s*cd[ \t]+$/;
const AFTER_FIRST_FOLDER = /^[ \t]*(&&|;|\n|\|\|\s*exit\b|$)/;
/** Elsewhere, as in quotes or after `--output=`, the shell may leave a `~` as it is. */
const DOUBTFUL_TILDE = /[^\s<>]~(\/|$)|(^|[\s<>"'])~[^\s/]/;

export interface Places {
  /** Where the command works, after a leading `cd`. */
  cwd: string;
  /** It may also work elsewhere. */
  moves: boolean;
  /** With absolute paths and no patterns. */
  changes: FileChange[];
  /** The files that its patterns may match. Some, such as hidden ones, probably will not be. */
  matched: FileChange[];
  /** It changes no other file. */
  isExact: boolean;
}

export function placesOf(
  command: string,
  { commands, footprint }: CommandAnalysis,
  start: string,
  env: Variables,
): Places {
  const { enters, changes, carried, moves: movesLater } = footprint as Footprint;
  const entered = enters && folderEntered(command, enters, start, env);
  const cwd = entered ?? start;
  const moves = movesLater || (enters !== undefined && entered === undefined);
  const absolute = (path: string) => startingAt(cwd, expandHome(path, env));
  const places: Places = { cwd, moves, changes: [], matched: [], isExact: true };
  /** Says whether that is all that the change touches. */
  const place = ({ path, of, from, recurses }: FileChange): boolean => {
    if (path === undefined || (!isAbsolute(expandHome(path, env)) && (moves || of === "other"))) return false;
    const sources = from === undefined ? [] : matches(absolute(from));
    const copiesFolder = recurses && !sources.every(holdsNoLink);
    const targets = matches(absolute(path)).flatMap((target) => (from ? copiesIn(target, from, sources) : target));
    for (const [index, target] of targets.entries()) {
      const list = index === 0 ? places.changes : places.matched;
      list.push({ path: target, of }, ...(copiesFolder ? [{ path: target, of: "entry" as const }] : []));
    }
    // A copy into a folder that is there already goes through whatever links that holds.
    const merges = copiesFolder && (changes.length > 1 || sources.length > 1 || targets.some(isFolder));
    return of !== "other" && !moves && !merges && ![path, from ?? ""].some((text) => isDoubtful(text, command));
  };
  for (const change of changes) if (!succeeds(() => place(change))) places.isExact = false;
  if (commands.filter(({ effect }) => effect !== "read").length > 1)
    places.isExact &&= succeeds(() => carried.flatMap((path) => matches(absolute(path))).every(holdsNoLink));
  return places;
}

function succeeds(look: () => unknown): boolean {
  try {
    return look() !== false;
  } catch {
    return false;
  }
}

const isDoubtful = (path: string, command: string) => path.startsWith("~") && DOUBTFUL_TILDE.test(command);

/** The folder of a `cd` that comes first, and is sure to succeed. */
function folderEntered(
  command: string,
  { path, span }: NonNullable<Footprint["enters"]>,
  start: string,
  env: Variables,
): string | undefined {
  const leads =
    BEFORE_FIRST_FOLDER.test(command.slice(0, span.start)) && AFTER_FIRST_FOLDER.test(command.slice(span.end));
  const named = expandHome(path, env);
  // Where `..` leads depends on the links by which the shell came to its folder.
  const isPlain = !/^[-+]|(^|\/)\.\.(\/|$)/.test(named) && (isAbsolute(named) || !env.CDPATH);
  if (!leads || !isPlain || isDoubtful(path, command)) return undefined;
  const folder = resolve(start, named);
  return succeeds(() => accessSync(`${folder}/.`, constants.X_OK)) ? folder : undefined;
}

function copiesIn(target: string, from: string, sources: string[]): string[] {
  if (!isFolder(target)) return [target];
  // A source that the command itself makes is not there yet, but what it would replace is.
  const replaced = matches(`${target}/${basename(from)}`);
  return [...new Set([...replaced, ...sources.map((source) => `${target}/${basename(source)}`)])];
}

/** A path that stands for a new file, and then those that the pattern may match, whatever the shell's settings. */
function matches(path: string): string[] {
  if (!path.includes("\0")) return [path];
  const folder = dirname(path);
  const pieces = basename(path).toLowerCase().split("\0");
  const names = isFolder(folder) ? readdirSync(folder).filter((name) => fits(name.toLowerCase(), pieces)) : [];
  if (names.length > MOST_MATCHES) throw new Error("too many files match");
  return [path.replaceAll("\0", "*"), ...names.map((name) => `${folder}/${name}`)];
}

function fits(name: string, [first = "", ...rest]: string[]): boolean {
  let at = name.startsWith(first) ? first.length : -1;
  for (const piece of rest) if (at >= 0) at = name.includes(piece, at) ? name.indexOf(piece, at) + piece.length : -1;
  return at >= 0 && name.endsWith(rest.at(-1) ?? "");
}

const holdsNoLink = (path: string) => lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? true;
