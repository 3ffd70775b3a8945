import { type Effect, worst } from "../effect.js";
import type { CatalogCommand, CatalogEntry } from "../generated/catalog-types.js";
import { firstMatch, type Glob, globOf, isPattern, listOf, Patterns } from "./patterns.js";
import { EFFECTS, isCommand, isEffect, NO_RULES, needsCertainty, type Rule, reach, rulesOf } from "./rule.js";

/** How to name what a command acts on. The lists are of keys in `options`. */
export interface Target {
  label: string;
  args: string | undefined;
  script: string | undefined;
  forward: string[];
  show: string[];
  namedBy: string[];
}

export interface Option {
  names: string[];
  /** How many words follow it. */
  value: number | "optional";
  rules: Rule[];
  /** The words after it are a command. */
  takesCommand: boolean;
  /** Some rule of it counts only if the option surely takes effect. */
  needsCertainty: boolean;
}

/** Finds what `like` names, with its own `like` already resolved. */
export type Resolver = (path: string) => CatalogCommand | undefined;

const LISTS = [...EFFECTS, "groups", "flags", "values", "variables"] as const;

export const commandOf = (entry: CatalogEntry): CatalogCommand =>
  typeof entry === "string" ? { effect: entry } : entry;

/** What is read for each command, again in one shape. */
function settingsOf(own: CatalogCommand, parent: CatalogCommand = {}) {
  return {
    effect: own.effect,
    other: own.other,
    optionsFirst: own.optionsFirst,
    runs: own.runs,
    prints: own.prints,
    ignoreCase: own.ignoreCase ?? parent.ignoreCase,
    syntax: own.syntax ?? parent.syntax,
    strict: own.strict ?? parent.strict,
    remote: own.remote ?? parent.remote,
    net: own.net ?? parent.net,
    writes: own.writes ?? parent.writes,
    target: own.target ?? parent.target,
    dataHelp: own.dataHelp ?? parent.dataHelp,
    secretHelp: own.secretHelp ?? parent.secretHelp,
  };
}

/** A subcommand by itself, with what it inherits. */
export function inherit(parent: CatalogCommand, own: CatalogCommand): CatalogCommand {
  const join = (key: "flags" | "variables") => `${parent[key] ?? ""} ${own[key] ?? ""}`;
  const redefined = new Set(listOf(`${own.flags ?? ""} ${own.values ?? ""}`));
  const kept = (list: string | undefined) =>
    listOf(list)
      .filter((name) => !redefined.has(name))
      .join(" ");
  const options = Object.entries(parent.options ?? {}).map(([names, rules]) => [kept(names), rules]);
  return {
    ...own,
    ...settingsOf(own, parent),
    flags: join("flags"),
    values: `${kept(parent.values)} ${own.values ?? ""}`,
    variables: join("variables"),
    options: { ...Object.fromEntries(options), ...own.options },
  };
}

/** Subcommands by pattern. Later definitions replace earlier ones. */
export function subcommandsOf(command: CatalogCommand): Map<string, CatalogEntry> {
  const found = new Map<string, CatalogEntry>();
  for (const effect of EFFECTS) for (const name of listOf(command[effect])) found.set(name, effect);
  for (const [names, entry] of Object.entries(command.commands ?? {})) {
    for (const name of listOf(names)) found.set(name, entry);
  }
  return found;
}

export function resolveLike(command: CatalogCommand, resolve: Resolver): CatalogCommand {
  if (command.like === undefined) return command;
  const base = resolve(command.like) ?? {};
  const merged: CatalogCommand = { ...base, ...command, like: undefined };
  for (const key of LISTS) merged[key] = isEffect(key) ? undefined : `${base[key] ?? ""} ${command[key] ?? ""}`;
  merged.options = { ...base.options, ...command.options };
  merged.commands = Object.fromEntries([...subcommandsOf(base), ...subcommandsOf(command)]);
  return merged;
}

/** A program or a subcommand, with all that it inherits. Subcommands are compiled on first use. */
export class Entry {
  readonly spec: ReturnType<typeof settingsOf>;
  readonly options: ReadonlyMap<string, Option>;
  readonly variables: readonly string[];
  readonly operandRules: Rule[];
  readonly commandRules: Rule[];
  readonly stdinRules: Rule[];
  readonly groups: string[];
  /** The names and patterns of its subcommands, longest first. */
  readonly verbs: string[];
  /** Some of its options have no `-`, as in `dd if=file`. */
  readonly hasBareOptions: boolean;
  readonly #patterns: Glob[];
  readonly #groupPatterns: Glob[];
  readonly #subcommands = new Map<string, CatalogEntry | Entry>();
  readonly #resolve: Resolver;
  #reach: Effect | undefined;
  #target: Target | undefined;
  #ruledNames: string[] | undefined;
  #lists: Map<string, Patterns> | undefined;

  constructor(entry: CatalogEntry, resolve: Resolver, parent?: Entry) {
    const own = resolveLike(commandOf(entry), resolve);
    this.spec = settingsOf(own, parent?.spec);
    this.#resolve = resolve;
    this.options = this.#compileOptions(own, parent?.options);
    const written = `${own.flags ?? ""} ${own.values ?? ""} ${Object.keys(own.options ?? {}).join(" ")}`;
    this.hasBareOptions = parent?.hasBareOptions || /(^|\s)([^-\s]|-(\s|$))/.test(written);
    this.variables = own.variables
      ? [...new Set([...(parent?.variables ?? []), ...listOf(own.variables)])]
      : (parent?.variables ?? []);
    this.operandRules = rulesOf(own.operands);
    this.commandRules = rulesOf(own.rules);
    this.stdinRules = rulesOf(own.stdin);
    this.groups = listOf(own.groups).map((group) => this.fold(group));
    for (const [name, subcommand] of subcommandsOf(own)) this.#subcommands.set(this.fold(name), subcommand);
    this.verbs = [...this.#subcommands.keys()].sort((a, b) => b.length - a.length);
    this.#patterns = this.verbs.filter(isPattern).map(globOf);
    this.#groupPatterns = this.groups.filter(isPattern).map(globOf);
  }

  fold(text: string): string {
    return this.spec.ignoreCase ? text.toLowerCase() : text;
  }

  /** The key of an option in `options`. */
  spelling(name: string): string {
    return this.spec.syntax === "go" && name.startsWith("--") ? name.slice(1) : name;
  }

  #keys(list: string | undefined): string[] {
    return this.spec.syntax === "go" ? listOf(list).map((name) => this.spelling(name)) : listOf(list);
  }

  names(word: string): boolean {
    return this.#subcommands.has(this.fold(word));
  }

  subcommand(word: string): Entry | undefined {
    const folded = this.fold(word);
    const exact = this.#subcommands.get(folded);
    if (exact instanceof Entry) return exact;
    const key = exact === undefined ? firstMatch(this.#patterns, folded) : folded;
    if (key === undefined) return undefined;
    const found = this.#subcommands.get(key) as CatalogEntry | Entry;
    if (found instanceof Entry) return found;
    const compiled = new Entry(found, this.#resolve, this);
    this.#subcommands.set(key, compiled);
    return compiled;
  }

  isGroup(word: string): boolean {
    const folded = this.fold(word);
    return this.groups.includes(folded) || firstMatch(this.#groupPatterns, folded) !== undefined;
  }

  /** A rule's list of patterns, in this entry's case. */
  patterns(list: string): Patterns {
    this.#lists ??= new Map();
    let patterns = this.#lists.get(list);
    if (!patterns) {
      patterns = new Patterns(listOf(this.fold(list)));
      this.#lists.set(list, patterns);
    }
    return patterns;
  }

  get target(): Target | undefined {
    if (this.#target || !this.spec.target) return this.#target;
    const { label = "", args, script, forward, show, namedBy } = this.spec.target;
    this.#target = {
      label,
      args,
      script,
      forward: this.#keys(forward),
      show: this.#keys(show),
      namedBy: this.#keys(namedBy),
    };
    return this.#target;
  }

  /** The options with rules that a long name may be short for. */
  completions(name: string): string[] {
    this.#ruledNames ??= [...this.options].filter(([, { rules }]) => rules.length > 0).map(([full]) => full);
    return this.#ruledNames.filter((full) => full.startsWith(name));
  }

  /** The worst that an unknown option could make of this command. */
  get reach(): Effect {
    this.#reach ??= [...this.options.values()]
      .flatMap((option) => option.rules)
      .concat([...this.operandRules, ...this.commandRules].filter((rule) => rule.with))
      .map(reach)
      .reduce(worst, this.spec.strict ? "unknown" : "read");
    return this.#reach;
  }

  #compileOptions(
    own: CatalogCommand,
    inherited: ReadonlyMap<string, Option> | undefined,
  ): ReadonlyMap<string, Option> {
    const { flags, values, options: described } = own;
    if (inherited && !flags && !values && !described) return inherited;
    const options = new Map(inherited);
    const define = (names: string[], value: Option["value"], rules: Rule[]) => {
      const option = {
        names,
        value,
        rules,
        takesCommand: rules.some(isCommand),
        needsCertainty: rules.some(needsCertainty),
      };
      for (let at = 0; at < names.length; at++) options.set(names[at] as string, option);
    };
    for (const name of this.#keys(flags)) define([name], 0, NO_RULES);
    for (const name of this.#keys(values)) define([name], 1, NO_RULES);
    for (const [names, written] of Object.entries(described ?? {})) {
      const rules = rulesOf(written);
      const value =
        rules.find((rule) => rule.value !== undefined)?.value ?? rules.some((rule) => rule.is || rule.when.length > 0);
      define(this.#keys(names), value === "optional" ? value : Number(value), rules);
    }
    return options;
  }
}
