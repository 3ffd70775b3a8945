// Proves, where it can, that one assert is true whenever another is.
import { operatorsOf } from "../asserts/evaluate.js";
import { asNumber, OPERATORS, type Operator } from "../asserts/operators.js";
import { parsePath, type Segment } from "../asserts/path.js";
import type { Assert, Predicate } from "../generated/runbook-types.js";
import { valueAtPath } from "../model/uses.js";
import { keyOf } from "../plain-data.js";
import { fillPlaceholders } from "../values/placeholders.js";

interface Test {
  path: string;
  operator: string;
  operand: unknown;
  isNegated: boolean;
  /** For `some` and `every`. */
  inner?: Formula;
  key: string;
}

interface Group {
  join: "all" | "any";
  parts: Formula[];
  key: string;
}

/** Two asserts with one `key` always have the same verdict. */
export type Formula = Test | Group;

const OPPOSITES: Record<string, string> = { eq: "ne", ne: "eq", lt: "gte", gte: "lt", gt: "lte", lte: "gt" };
const MOST_TRIES = 20_000;

/** `nameOf` gives the name under which a value is compared. */
export function formulaOf(assert: Assert, nameOf: (ref: string) => string = (ref) => ref): Formula {
  const fill = (operand: unknown): unknown =>
    JSON.parse(JSON.stringify(operand), (_, value) =>
      typeof value === "string" ? fillPlaceholders(value, (ref) => `{{${nameOf(ref)}}}`) : value,
    );

  const read = (node: Assert, isNegated: boolean, isInner: boolean): Formula => {
    const { all, any, not } = Array.isArray(node) ? ({ all: node } as Predicate) : node;
    if (not) return read(not, !isNegated, isInner);
    const items = (all ?? any) as Assert[] | undefined;
    if (!items) return readTest(node as Predicate, isNegated, isInner);
    const parts = items.map((item) => read(item, isNegated, isInner));
    return group(!!all !== isNegated ? "all" : "any", parts);
  };

  const readTest = (predicate: Predicate, negated: boolean, isInner: boolean): Test => {
    let operator = operatorsOf(predicate)[0] as string;
    const written = predicate[operator as Operator];
    const segments = parsePath(predicate.path as string).segments as Segment[];
    const value = isInner ? undefined : valueAtPath(predicate.path);
    const path = keyOf(value ? [nameOf(value.ref), segments.slice(value.stepId ? 3 : 2)] : [isInner, segments]);
    const inner = operator === "some" || operator === "every" ? read(written as Assert, false, true) : undefined;
    let operand = inner ? inner.key : fill(written);
    let isNegated = negated;
    const opposite = segments.some(({ kind }) => kind === "wildcard") ? undefined : OPPOSITES[operator];
    if (negated && operator === "exists") [operand, isNegated] = [!operand, false];
    else if (negated && opposite) [operator, isNegated] = [opposite, false];
    if (operator === "in" && Array.isArray(operand))
      operand = operand.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
    const key = `${isNegated ? "!" : ""}${path}${operator}(${inner?.key ?? keyOf(operand)})`;
    return { path, operator, operand, isNegated, inner, key };
  };
  return read(assert, false, false);
}

function group(join: Group["join"], items: Formula[]): Formula {
  const flat = items.flatMap((item) => ("join" in item && item.join === join ? item.parts : item));
  const byKey = new Map(flat.map((part) => [part.key, part]));
  if (byKey.size === 1) return flat[0] as Formula;
  return { join, parts: [...byKey.values()], key: `${join}(${[...byKey.keys()].sort()})` };
}

/** False also means that no proof was found. */
export function implies(premise: Formula, conclusion: Formula): boolean {
  let tries = 0;
  const keysOf = (formula: Formula, join: Group["join"]) =>
    new Set(("join" in formula && formula.join === join ? formula.parts : [formula]).map(({ key }) => key));
  const proves = (a: Formula, b: Formula): boolean => {
    if (a.key === b.key) return true;
    if (++tries > MOST_TRIES) return false;
    if ("join" in b && b.join === "all") {
      const given = keysOf(a, "all");
      return b.parts.every((part) => given.has(part.key) || proves(a, part));
    }
    if ("join" in a && a.join === "any") {
      const wanted = keysOf(b, "any");
      return a.parts.every((part) => wanted.has(part.key) || proves(part, b));
    }
    if ("join" in a && a.parts.some((part) => proves(part, b))) return true;
    if ("join" in b) return b.parts.some((part) => proves(a, part));
    if ("join" in a || a.path !== b.path || a.isNegated || b.isNegated) return false;
    if (b.operator === "exists") return b.operand === true && a.operator !== "exists";
    if (a.inner && b.inner) return (a.operator === "every" || b.operator === "some") && proves(a.inner, b.inner);
    return !a.inner && !b.inner && testImplies(a, b);
  };
  return proves(premise, conclusion);
}

const TEXT_PATHS = new Set(["stdout", "stderr"].map((name) => keyOf([false, [{ kind: "name", name }]])));
const isOrdering = (operator: string) => /^[lg]te?$/.test(operator);

function testImplies(a: Test, b: Test): boolean {
  if (a.operator === `${b.operator}`.replace(/^([lg]t)e$/, "$1") && keyOf(a.operand) === keyOf(b.operand)) return true;
  if (keyOf([a.operand, b.operand]).includes("{{")) return false;
  if (a.operator === "eq") return passes(a.operand, b);
  if (a.operator === "in") return (a.operand as unknown[]).every((item) => passes(item, b));
  if (a.operator === "contains" && b.operator === "contains")
    return TEXT_PATHS.has(a.path) && String(a.operand).includes(String(b.operand));
  if (!isOrdering(a.operator) || !isOrdering(b.operator) || a.operator[0] !== b.operator[0]) return false;
  const [bound, wanted] = [asNumber(a.operand), asNumber(b.operand)];
  if (bound === undefined || wanted === undefined) return false;
  if (bound === wanted) return a.operator.length <= b.operator.length;
  return a.operator[0] === "l" ? bound < wanted : bound > wanted;
}

/** Whether all that equals this value passes the test. A number equals many texts: `1`, `1.0`, ` 1`. */
function passes(value: unknown, { operator, operand }: Test): boolean {
  if (operator === "in" && (operand as unknown[]).some((item) => keyOf(item) === keyOf(value))) return true;
  if (typeof value === "object" && value !== null) return false;
  const isByNumber = isOrdering(operator) || (/^(eq|ne)$/.test(operator) && typeof operand === "number");
  if (operator === "like" || (asNumber(value) !== undefined && !isByNumber)) return false;
  return OPERATORS[operator as Operator](value, operand) === true;
}
