// The catalog's rules, in the form in which they are applied.
import { type Effect, worst } from "../effect.js";
import type { CatalogRule, CatalogRules } from "../generated/catalog-types.js";
import { listOf } from "./patterns.js";

/** Every key is present, so that all rules have one shape for the engine that runs this code. */
export type Rule = Omit<CatalogRule, "when" | "with" | "without"> & {
  when: { patterns: string; rules: Rule[] }[];
  with: Wanted[] | undefined;
  without: Wanted[] | undefined;
};
export type Role = NonNullable<Rule["is"]>;

/** An option that a condition asks about, and the pattern of its value if it has one. */
export interface Wanted {
  written: string;
  pattern: string | undefined;
}

export const EFFECTS = ["read", "write", "unknown", "destructive"] as const;
export const NO_RULES: Rule[] = [];

export const isEffect = (word: string): word is Effect => (EFFECTS as readonly string[]).includes(word);

function wantedIn(list: string | undefined): Wanted[] | undefined {
  if (!list) return undefined;
  return listOf(list).map((word) => {
    const [written = "", pattern] = word.split(/=(.*)/s);
    return { written, pattern };
  });
}

function compileRule(rule: CatalogRule): Rule {
  const { value, at, from, join, literal, effect, sets, dryRun, is, after, net, writes, remote, prints } = rule;
  const when = Object.entries(rule.when ?? {}).map(([patterns, rules]) => ({ patterns, rules: rulesOf(rules) }));
  return {
    value,
    at,
    from,
    join,
    with: wantedIn(rule.with),
    without: wantedIn(rule.without),
    literal,
    effect,
    sets,
    dryRun,
    is,
    after,
    when,
    net,
    writes,
    remote,
    prints,
  };
}

export function rulesOf(rules: CatalogRules | undefined): Rule[] {
  if (rules === undefined) return NO_RULES;
  if (typeof rules !== "string") return Array.isArray(rules) ? rules.map(compileRule) : [compileRule(rules)];
  if (rules === "dry-run") return [compileRule({ dryRun: true })];
  return [compileRule(isEffect(rules) ? { effect: rules } : { is: rules })];
}

export const isCommand = (rule: Rule) => rule.is === "command";

/** Whether a rule can make a command seem more harmless, which it may do only when it surely applies. */
export const needsCertainty = ({ sets, dryRun, remote, prints, when }: Rule): boolean =>
  Boolean(sets || dryRun || remote || prints) || when.some(({ rules }) => rules.some(needsCertainty));

/** The worst that a rule can make of a command when it is not spelled out. */
export function reach(rule: Rule): Effect {
  if (rule.literal) return "read";
  const role = rule.is === undefined || rule.is === "text" ? "read" : rule.is === "output" ? "write" : "unknown";
  const inner = rule.when.flatMap(({ rules }) => rules.map(reach));
  const own: Effect[] = [role, rule.effect ?? "read", rule.sets ?? "read", rule.writes ? "write" : "read"];
  return [...own, ...inner].reduce(worst);
}
