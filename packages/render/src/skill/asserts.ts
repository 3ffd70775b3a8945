// An assert in words, for an agent that must judge it by eye.
import { type Assert, solePlaceholder } from "rbk/validator";
import { code } from "../markdown/text.js";
import type { Values } from "./values.js";

const VERBS = {
  eq: "equals",
  ne: "does not equal",
  lt: "is less than",
  lte: "is at most",
  gt: "is more than",
  gte: "is at least",
  in: "is one of",
  contains: "contains",
  matches: "has a match for the regular expression",
  like: "is, line by line and with `{{any}}` standing for anything,",
} as const;

const WHOLES: Record<string, string> = {
  "$.exit_code": "the exit code",
  "$.stdout": "the output",
  "$.stderr": "the error output",
  "$.duration_ms": "the time taken, in milliseconds,",
  "$.lines": "the list of output lines",
  "$.lines.length": "the number of output lines",
  "$.lines[*]": "each output line",
  "$.lines[-1]": "the last output line",
  "$.json": "the output, read as JSON,",
};

/** What a path names. Within `some` and `every` it starts from the item. */
export function subject(path: string, values: Values, isInner = false): string {
  if (isInner) return path === "$" ? "it" : `its ${code(path.slice(1))}`;
  const line = /^\$\.lines\[(\d+)\]$/.exec(path)?.[1];
  if (line) return `output line ${Number(line) + 1}`;
  const ref = path.replace(/\[['"]([\w-]+)['"]\]/g, ".$1").slice(2);
  if (values.has(ref)) return code(`$${values.of(ref).variable}`);
  const list = ref.replace(/\.length$|\[\*\]$/, "");
  if (values.has(list))
    return `${ref.endsWith("]") ? "each item" : "the length"} of ${code(`$${values.of(list).variable}`)}`;
  if (WHOLES[path] || !/^\$\.json[.[]/.test(path)) return WHOLES[path] ?? code(path);
  return `${path.includes("[*]") ? "each " : ""}${code(path.slice("$.json".length))} in the JSON output`;
}

function operand(value: unknown, values: Values, isPattern: boolean): string {
  if (typeof value !== "string") return code(values.text(JSON.stringify(value)));
  const ref = solePlaceholder(value)?.ref;
  if (ref && values.has(ref)) return code(`$${values.of(ref).variable}`);
  if (!isPattern) return code(values.text(JSON.stringify(value)));
  // Quotes would double a pattern's backslashes. A group shows a space at its edge, and changes nothing.
  const pattern = value.replaceAll("\n", "\\n").replaceAll("\t", "\\t");
  return code(values.text(pattern.trim() === pattern ? pattern : `(?:${pattern})`));
}

export function assertWords(assert: Assert, values: Values, isInner = false): string {
  const group = (inner: Assert, within = isInner) => {
    const words = assertWords(inner, values, within);
    return Array.isArray(inner) || !inner.path || inner.some || inner.every ? `(${words})` : words;
  };
  if (Array.isArray(assert)) return assert.map((one) => group(one)).join(", and ");
  const what = subject(assert.path ?? "$", values, isInner);
  const among = what.replace(/^each output line/, "the output lines").replace(/^each (item of )?/, "");
  return [
    ...Object.entries(VERBS).map(([operator, verb]) => {
      const value = assert[operator as keyof typeof VERBS];
      return value !== undefined && `${what} ${verb} ${operand(value, values, operator === "matches")}`;
    }),
    assert.exists !== undefined && `${among} ${assert.exists ? "is present" : "is absent"}`,
    assert.some && `for at least one of ${among}, ${group(assert.some, true)}`,
    assert.every && `for every one of ${among}, ${group(assert.every, true)}`,
    assert.all && assertWords(assert.all, values, isInner),
    assert.any?.map((one) => group(one)).join(", or "),
    assert.not && `it is false that ${group(assert.not)}`,
  ]
    .filter(Boolean)
    .join(", and ");
}
