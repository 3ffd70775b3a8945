import { operatorsOf } from "../asserts/evaluate.js";
import { OBSERVED } from "../asserts/observation.js";
import { asNumber } from "../asserts/operators.js";
import { parsePath } from "../asserts/path.js";
import { walkAssert } from "../asserts/walk.js";
import type { DataPath, Finding } from "../diagnostic.js";
import type { Assert, Predicate } from "../generated/runbook-types.js";
import type { Draft, Node } from "../model/draft.js";
import type { Capture } from "../model/runbook.js";
import { valueAtPath } from "../model/uses.js";
import { fillPlaceholders, findPlaceholders, solePlaceholder } from "../values/placeholders.js";
import { compileRegex, regexFault } from "../values/regex.js";
import { isNumeric, type ValueSpec } from "../values/value.js";
import { closest, didYouMean, quote, series } from "../wording.js";
import type { Rule } from "./rule.js";

/** What a path or an operand is known to give. */
type Kind = "text" | "number" | "boolean" | "list" | "unknown";
type Root = "observation" | "values";

const OBSERVED_KINDS: Record<string, Kind> = {
  exit_code: "number",
  duration_ms: "number",
  stdout: "text",
  stderr: "text",
  lines: "list",
};
const COMBINERS = ["all", "any", "not"];
const ORDERINGS = ["lt", "lte", "gt", "gte"];
const PATH_HELP = "a path is `$` followed by `.name`, `['name']`, `[n]`, `[*]` or `.length`";
const WORDS: Record<Kind, string> = {
  text: "text",
  number: "a number",
  boolean: "true or false",
  list: "a list",
  unknown: "unknown",
};

export const invalidAssert: Rule = {
  severity: "error",
  summary: "An assert, a `when` or a capture's path is malformed, or could never be decided.",

  *check(draft) {
    for (const node of draft.nodes) {
      const findings = findingsIn(node, draft);
      if (findings.length > 0) yield* findings;
    }
  },
};

function findingsIn({ step, declared, path }: Node, draft: Draft): Finding[] {
  const findings: Finding[] = [];
  if (step.assert) checkAssert(step.assert, [...path, "assert"], "observation", draft, findings);
  declared.cases?.forEach(({ when }, index) => {
    if (when) checkAssert(when, [...path, "cases", index, "when"], "values", draft, findings);
  });
  for (const capture of step.captures) checkCapture(capture, [...path, "capture", capture.name], findings);
  return findings;
}

function checkCapture({ path, list, type, match }: Capture, at: DataPath, findings: Finding[]): void {
  const report = (key: string, message: string, help: string) =>
    findings.push({ at: { path: [...at, key] }, message, help });
  const fault = path === undefined ? undefined : pathFault(path, [...at, "path"], "observation");
  if (fault) findings.push(fault);
  else if (path !== undefined && !list && observedKind(path) === "list") {
    const help = "pick one line, as in `$.lines[0]`, or use `type: list`";
    report("path", `this path gives a list, which is never a ${type}`, help);
  }
  if (match === undefined) return;
  const unusable = regexFault(match);
  if (findPlaceholders(match).length > 0) {
    const help = "pick the line in the command, where a value can go, and capture from that";
    report("match", "a placeholder is not filled in here", help);
  } else if (unusable) report("match", unusable.message, unusable.help);
  else if (compileRegex(match).re2.groupCount() === 0)
    report("match", "this expression has no group to keep", "put `( )` around the part to capture");
}

function checkAssert(assert: Assert, at: DataPath, root: Root, draft: Draft, findings: Finding[]): void {
  walkAssert(assert, at, (predicate, path, outer) => {
    const operators = operatorsOf(predicate);
    const tested = predicate.path;
    const fault =
      formFault(operators, tested, path) ??
      (tested === undefined ? undefined : pathFault(tested, [...path, "path"], outer ? undefined : root));
    if (fault) return void findings.push(fault);
    const operator = operators[0] as keyof Predicate;
    const wrong = operandFault(operator, predicate, outer ? "unknown" : kindAt(tested, root, draft), draft);
    if (wrong) findings.push({ at: { path: [...path, operator] }, ...wrong });
  });
}

function formFault(operators: string[], tested: string | undefined, path: DataPath): Finding | undefined {
  const first = operators[0];
  const second = operators[1];
  if (first === undefined)
    return {
      at: { path },
      message: "this test has no operator",
      help: "add one, such as `eq`, `gt`, `contains` or `exists`",
    };
  if (second !== undefined) {
    const message = `a test has one operator, and this has "${first}" and "${second}"`;
    return { at: { path: [...path, second], key: true }, message, help: "write a list of tests: a list means `all`" };
  }
  if (COMBINERS.includes(first) === (tested === undefined)) return undefined;
  return tested === undefined
    ? {
        at: { path },
        message: `a test with "${first}" needs "path"`,
        help: "say what it tests, such as `path: $.stdout`",
      }
    : {
        at: { path: [...path, "path"], key: true },
        message: `"${first}" takes no "path"`,
        help: "move the path into the tests under it",
      };
}

function pathFault(text: string, path: DataPath, root: Root | undefined): Finding | undefined {
  const parsed = parsePath(text);
  if (!parsed.segments)
    return { at: { path, within: { start: parsed.offset, end: text.length } }, message: parsed.fault, help: PATH_HELP };
  if (root === "values" && !valueAtPath(text)) {
    return {
      at: { path },
      message: "a decision can test only an input or a capture",
      help: "start the path with `$.inputs.<name>` or `$.steps.<id>.<capture>`",
    };
  }
  if (root !== "observation") return undefined;
  const field = fieldOf(text);
  if (!OBSERVED.includes(field)) {
    const message = `the observation has no ${field ? quote(field) : "such part"}${didYouMean(closest(field, OBSERVED))}`;
    return {
      at: { path },
      message,
      help: `start with ${series(
        OBSERVED.map((name) => `\`$.${name}\``),
        "or",
      )}`,
    };
  }
  if (observedKind(text) !== undefined) return undefined;
  return {
    at: { path },
    message: `this path can never match, since $.${field} is ${WORDS[OBSERVED_KINDS[field] as Kind]}`,
    help: "use `$.json` for the fields of JSON output, and `$.lines[n]` for a line",
  };
}

/** The part of the observation that a path starts with. */
function fieldOf(path: string): string {
  const first = parsePath(path).segments?.[0];
  return first?.kind === "name" ? first.name : first?.kind === "length" ? "length" : "";
}

/** Follows a path from a part whose kind is known. Undefined if it cannot match. */
function follow(path: string, skip: number, start: Kind, item: Kind): Kind | undefined {
  if (start === "unknown") return start;
  let kind: Kind | undefined = start;
  for (const segment of parsePath(path).segments?.slice(skip) ?? []) {
    if (kind === "unknown" || kind === undefined) break;
    if (segment.kind === "length") kind = kind === "text" || kind === "list" ? "number" : undefined;
    else kind = kind === "list" && segment.kind !== "name" ? item : undefined;
  }
  return kind;
}

const observedKind = (path: string) => follow(path, 1, OBSERVED_KINDS[fieldOf(path)] ?? "unknown", "text");

function kindOf(spec: ValueSpec | undefined): Kind {
  if (!spec) return "unknown";
  return spec.list ? "list" : isNumeric(spec.type) ? "number" : spec.type === "boolean" ? "boolean" : "text";
}

function kindAt(path: string | undefined, root: Root, { values }: Draft): Kind {
  if (path === undefined) return "unknown";
  if (root === "observation") return observedKind(path) ?? "unknown";
  const value = valueAtPath(path);
  const spec = value && values.get(value.ref);
  return follow(path, value?.stepId ? 3 : 2, kindOf(spec), kindOf(spec && { ...spec, list: undefined })) ?? "unknown";
}

function operandFault(
  operator: keyof Predicate,
  predicate: Predicate,
  seen: Kind,
  { values }: Draft,
): Omit<Finding, "at"> | undefined {
  const operand: unknown = predicate[operator];
  const sole = typeof operand === "string" ? solePlaceholder(operand) : undefined;
  const isTemplate = typeof operand === "string" && findPlaceholders(operand).length > 0;
  const literal = Array.isArray(operand)
    ? "list"
    : ({ string: "text", number: "number", boolean: "boolean" } as const)[typeof operand as "string"];
  const wanted: Kind = sole ? kindOf(values.get(sole.ref)) : (literal ?? "unknown");
  const couldBeNumber =
    wanted === "unknown" ||
    wanted === "number" ||
    (wanted === "text" && (isTemplate || asNumber(operand) !== undefined));
  const never = (help: string) => ({
    message: `this test can never be decided: ${predicate.path} is ${WORDS[seen]}`,
    help,
  });

  if (ORDERINGS.includes(operator)) {
    if (!couldBeNumber || typeof operand === "object")
      return {
        message: `"${operator}" compares numbers, and ${quote(operand)} is not one`,
        help: "give a number, or a placeholder for one",
      };
    if (seen === "list" || seen === "boolean")
      return never(seen === "list" ? "add `.length` for its size, or `[*]` for its items" : "use `eq`");
  } else if (operator === "in") {
    if ((wanted !== "list" && wanted !== "unknown") || (Array.isArray(operand) && operand.length === 0))
      return {
        message: '"in" needs a list with something in it',
        help: "write `in: [a, b]`, or give a placeholder for a list",
      };
    if (seen === "list") return never("add `[*]` to test its items");
  } else if (operator === "eq" || operator === "ne") {
    if (seen !== "unknown" && typeof operand === "object" && !Array.isArray(operand))
      return never(`compare it with ${WORDS[seen]}${operand === null && seen === "text" ? ', such as `""`' : ""}`);
    const comparable =
      seen === wanted ||
      seen === "unknown" ||
      wanted === "unknown" ||
      (seen === "number" && couldBeNumber) ||
      (seen === "text" && wanted === "number");
    if (!comparable)
      return never(
        seen === "text" && !sole
          ? `compare it with text: \`${operator}: "${operand}"\``
          : `compare it with ${WORDS[seen]}`,
      );
  } else if (operator === "contains" || operator === "matches" || operator === "like") {
    if (wanted === "list")
      return { message: `"${operator}" takes one value, not a list`, help: "use `in` to test against a list" };
    const unusable =
      operator === "matches" ? regexFault(fillPlaceholders(operand as string, () => "(?:x)")) : undefined;
    if (unusable) return unusable;
    if (seen === "number" || seen === "boolean") return never("use `eq` or `in`");
    if (seen === "list" && operator !== "contains") return never("test its items with `[*]` and `some` or `every`");
  } else if ((operator === "some" || operator === "every") && seen === "list") {
    return {
      message: `"${operator}" tests the matches of a path, and ${predicate.path} has only one: the whole list`,
      help: `write \`path: "${predicate.path}[*]"\``,
    };
  }
  return undefined;
}
