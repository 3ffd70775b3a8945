import type { Assert, Predicate } from "../generated/runbook-types.js";
import { fillPlaceholders, solePlaceholder } from "../values/placeholders.js";
import { quoteRegex, regexFault } from "../values/regex.js";
import { type Value, valueText } from "../values/value.js";
import { Unavailable } from "./observation.js";
import { combine, likeLines, negate, OPERATORS, type Operator, type Truth } from "./operators.js";
import { parsePath, type Segment, select } from "./path.js";

export type Lookup = (ref: string) => Value;

/** The test that settled a verdict, for showing what was expected beside what was seen. */
export interface Evidence {
  path: string;
  operator: string;
  /** The test stands under an odd number of `not`. */
  negated: boolean;
  /** With its placeholders filled in. */
  expected: unknown;
  seen?: unknown;
  /** Why nothing was seen. */
  absent?: string;
}

export interface Verdict {
  truth: Truth;
  evidence: Evidence;
}

const NO_MATCH = "the path has no match";

/** The matches of a path that the validator has admitted. */
export function matchesOf(path: string, root: unknown): unknown[] | Unavailable {
  const segments = parsePath(path).segments as Segment[];
  const top = select(segments.slice(0, 1), root);
  if (top[0] instanceof Unavailable) return top[0];
  return segments.length <= 1 ? top : top.flatMap((node) => select(segments.slice(1), node));
}

export function evaluate(assert: Assert, root: unknown, lookup: Lookup): Verdict {
  if (Array.isArray(assert)) return settle(assert, false, (item) => evaluate(item, root, lookup));
  const { all, any, not } = assert;
  if (all) return evaluate(all, root, lookup);
  if (any) return settle(any, true, (item) => evaluate(item, root, lookup));
  if (!not) return test(assert, root, lookup);
  const { truth, evidence } = evaluate(not, root, lookup);
  return { truth: negate(truth), evidence: { ...evidence, negated: !evidence.negated } };
}

/** Combines verdicts, of which there is at least one, and keeps the evidence of the first that explains the result. */
function settle<T>(items: readonly T[], decisive: boolean, judge: (item: T) => Verdict): Verdict {
  if (items.length === 1) return judge(items[0] as T);
  const first = new Map<Truth, Verdict>();
  const truth = combine(items, decisive, (item) => {
    const verdict = judge(item);
    if (!first.has(verdict.truth)) first.set(verdict.truth, verdict);
    return verdict.truth;
  });
  return first.get(truth) as Verdict;
}

export const operatorsOf = (predicate: Predicate): string[] =>
  Object.keys(predicate).filter((key) => key !== "path" && !key.startsWith("x-"));

function test(predicate: Predicate, root: unknown, lookup: Lookup): Verdict {
  const path = predicate.path as string;
  const operator = operatorsOf(predicate)[0] as Operator | "exists" | "some" | "every";
  const written = predicate[operator];
  const expected = operator === "some" || operator === "every" ? written : fill(written, lookup);
  const evidence: Evidence = { path, operator, negated: false, expected };
  const matches = matchesOf(path, root);

  if (matches instanceof Unavailable) return { truth: undefined, evidence: { ...evidence, absent: matches.reason } };
  if (matches.length === 0) {
    return { truth: operator === "exists" ? !written : undefined, evidence: { ...evidence, absent: NO_MATCH } };
  }
  if (operator === "exists") return { truth: written === true, evidence: { ...evidence, seen: matches[0] } };
  if (operator === "some" || operator === "every") {
    const inner = settle(matches, operator === "some", (match) => evaluate(written as Assert, match, lookup));
    return { truth: inner.truth, evidence: { ...inner.evidence, path: path + inner.evidence.path.slice(1) } };
  }
  const wanted =
    operator === "matches" || operator === "like" ? patternOf(operator, written as string, lookup) : expected;
  // The values that are filled in can take it past the limit.
  const unusable = operator === "matches" && regexFault(wanted as string);
  if (unusable) return { truth: undefined, evidence: { ...evidence, absent: unusable.message } };
  return settle(matches, false, (seen) => ({
    truth: OPERATORS[operator](seen, wanted),
    evidence: { path, operator, negated: false, expected, seen },
  }));
}

/** A value in a pattern stands for itself, whatever characters it has. */
function patternOf(operator: "matches" | "like", written: string, lookup: Lookup): unknown {
  const textOf = (ref: string) => valueText(lookup(ref));
  if (operator === "matches") return fillPlaceholders(written, (ref) => `(?:${quoteRegex(textOf(ref))})`);
  // No value can hold a NUL, so it can mark the wildcards.
  const marked = fillPlaceholders(written.replaceAll("{{any}}", "\0"), textOf);
  return likeLines(marked).map((line) => line.split("\0"));
}

function fill(operand: unknown, lookup: Lookup): unknown {
  if (Array.isArray(operand)) return operand.map((item) => fill(item, lookup));
  if (typeof operand === "object" && operand !== null)
    return Object.fromEntries(Object.entries(operand).map(([key, item]) => [key, fill(item, lookup)]));
  if (typeof operand !== "string") return operand;
  const sole = solePlaceholder(operand);
  return sole ? lookup(sole.ref) : fillPlaceholders(operand, (ref) => valueText(lookup(ref)));
}
