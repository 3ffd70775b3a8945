import { DATA, INDEX, PATTERNS } from "../generated/catalog-data.js";
import type { CatalogCommand, CatalogEntry, Programs } from "../generated/catalog-types.js";
import { ownCopy } from "../shell/memo.js";
import { commandOf, Entry, inherit, resolveLike, subcommandsOf } from "./entry.js";
import { firstMatch, type Glob, globMatches, globOf, isPattern, listOf } from "./patterns.js";

export type { Programs };

type Finder = (name: string) => CatalogEntry | undefined;

const MAX_LIKES = 8;
/** Of those whose descriptions, or lack of any, are kept at hand. */
const MOST_NAMES = 2000;
const LONGEST_NAME = 200;

let builtinPatterns: Glob[] | undefined;

function entryNamed(name: string): CatalogEntry | undefined {
  const line = /\s/.test(name) ? -1 : INDEX.indexOf(`\n${name} `);
  if (line < 0) return undefined;
  const [, start, end] = INDEX.slice(line + 1, INDEX.indexOf("\n", line + 1)).split(" ");
  return JSON.parse(DATA.slice(Number(start), Number(end)));
}

function findBuiltin(name: string): CatalogEntry | undefined {
  if (name.includes("/")) return undefined;
  const exact = /[*?]/.test(name) ? undefined : entryNamed(name);
  if (exact !== undefined) return exact;
  builtinPatterns ??= PATTERNS.map(globOf);
  const pattern = firstMatch(builtinPatterns, name);
  return pattern === undefined ? undefined : entryNamed(pattern);
}

/** One set of descriptions, compiled as they are asked for. */
class Layer {
  readonly #compiled = new Map<string, Entry>();
  readonly #find: Finder;
  readonly #findBase: Finder;

  constructor(find: Finder, findBase: Finder = find) {
    this.#find = find;
    this.#findBase = findBase;
  }

  get(name: string): Entry | undefined {
    let entry = this.#compiled.get(name);
    if (entry) return entry;
    const found = this.#find(name);
    if (found === undefined) return undefined;
    entry = new Entry(found, (path) => this.#resolve(path, 0));
    this.#compiled.set(name, entry);
    return entry;
  }

  /** A subcommand that `like` names keeps the settings and options of the commands above it. */
  #resolve(path: string, depth: number): CatalogCommand | undefined {
    if (depth > MAX_LIKES) return undefined;
    let command: CatalogCommand | undefined;
    for (const word of listOf(path)) {
      const found = command ? subcommandsOf(command).get(word) : this.#findBase(word);
      if (found === undefined) return undefined;
      const own = resolveLike(commandOf(found), (next) => this.#resolve(next, depth + 1));
      command = command ? inherit(command, own) : own;
    }
    return command;
  }
}

function projectLayer(programs: Programs): Layer {
  const named = Object.entries(programs).flatMap(([names, entry]) => listOf(names).map((n) => [n, entry] as const));
  const exact = new Map(named);
  const patterns = named.filter(([name]) => isPattern(name));
  const find: Finder = (name) => exact.get(name) ?? patterns.find(([pattern]) => globMatches(pattern, name))?.[1];
  return new Layer(find, (name) => findBuiltin(name) ?? find(name));
}

export class Catalog {
  readonly #layers: readonly Layer[];
  readonly #found = new Map<string, readonly Entry[]>();

  /** The built-in catalog, or `base` with more programs. */
  constructor(extension?: { programs: Programs; base: Catalog }) {
    this.#layers = extension ? [...extension.base.#layers, projectLayer(extension.programs)] : [new Layer(findBuiltin)];
  }

  /** Every description of a program, the built-in one first. The worst of them counts. */
  lookUp(program: string): readonly Entry[] {
    let entries = this.#found.get(program);
    if (entries) return entries;
    entries = this.#layers.map((layer) => layer.get(program)).filter((entry) => entry !== undefined);
    if (this.#found.size >= MOST_NAMES) this.#found.clear();
    if (program.length <= LONGEST_NAME) this.#found.set(ownCopy(program), entries);
    return entries;
  }
}

export const builtinCatalog: Catalog = new Catalog();

/** Adds a project's own programs, which the caller has checked against the schema. */
export function extendCatalog(programs: Programs, base: Catalog = builtinCatalog): Catalog {
  return new Catalog({ programs, base });
}

export const catalogOf = (programs: readonly Programs[]): Catalog =>
  programs.reduce((base, own) => extendCatalog(own, base), builtinCatalog);
