import type { DataPath, RuleFinding } from "../diagnostic.js";
import type { GivenCapture, ItemSpec } from "../generated/runbook-types.js";
import { LIMITS } from "../limits.js";
import { quote } from "../wording.js";
import { parseDuration } from "./duration.js";
import { regexFault } from "./regex.js";
import { parseValue, type ValueSpec } from "./value.js";

/** The type that an input or a capture declares, or undefined after reporting why it makes no sense. */
export function readValueSpec(declared: GivenCapture, path: DataPath, findings: RuleFinding[]): ValueSpec | undefined {
  const before = findings.length;
  const fault = (at: DataPath, message: string, help: string) =>
    findings.push({ rule: "schema", at: { path: at }, message, help });
  const isList = declared.type === "list";
  const items =
    typeof declared.items === "object" ? declared.items : ({ type: declared.items ?? "string" } as ItemSpec);
  const item = isList ? items : (declared as ItemSpec);
  const itemPath = isList && typeof declared.items === "object" ? [...path, "items"] : path;
  const pathOf = (key: keyof ItemSpec) => [...(item[key] === undefined ? path : itemPath), key];

  const bounds = (owner: ItemSpec | GivenCapture, at: DataPath) => {
    const [min, max] = (["min", "max"] as const).map((key) => {
      if (owner[key] === undefined) return undefined;
      const text = String(owner[key]).replace(/^(-?\d+)\.0+$/, "$1");
      const form = owner.type === "number" ? /^-?\d+(\.\d+)?$/ : owner.type === "integer" ? /^-?\d+$/ : /^\d+$/;
      const bound = owner.type === "duration" ? parseDuration(text) : form.test(text) ? Number(text) : undefined;
      const wanted = owner.type === "duration" ? "a duration" : owner.type === "number" ? "a number" : "a whole number";
      if (bound === undefined)
        fault([...at, key], `"${key}" must be ${wanted} here, not ${quote(text)}`, `write ${wanted}`);
      return bound;
    });
    if (min !== undefined && max !== undefined && min > max) fault([...at, "min"], '"min" is above "max"', "swap them");
    return { min, max };
  };

  const spec: ValueSpec = {
    type: item.type,
    values: (item.values ?? declared.values)?.map(String),
    pattern: item.pattern ?? declared.pattern,
    ...bounds(item, itemPath),
    secret: declared.secret === true,
    description: declared.description,
  };
  if (isList) {
    const { min, max } = bounds(declared, path);
    spec.list = { min: min ?? Math.min(1, max ?? 1), max: max ?? Math.max(LIMITS.listItems, min ?? 0) };
  } else if (declared.items)
    fault([...path, "items"], 'only a list has "items"', "use `type: list`, or remove `items`");

  if (spec.type === "enum" && !spec.values)
    fault([...path, "type"], 'an enum needs "values"', "list what it admits: `values: [a, b]`");
  if (spec.type !== "enum" && spec.values)
    fault(pathOf("values"), 'only an enum has "values"', "use `enum` as the type, or remove `values`");
  const badPattern = spec.pattern === undefined ? undefined : regexFault(spec.pattern);
  if (badPattern) fault(pathOf("pattern"), badPattern.message, badPattern.help);
  return findings.length === before ? spec : undefined;
}

const WIDER: Partial<Record<ValueSpec["type"], string[]>> = {
  integer: ["number", "name", "word", "path"],
  number: ["name", "word", "path"],
  boolean: ["name", "word", "path"],
  duration: ["name", "word", "path"],
  name: ["word", "path"],
  word: ["path"],
  string: ["path"],
};

/** Whether each value of one scalar type has the other's form too. Patterns and bounds are checked when it is passed. */
export function fitsType(from: ValueSpec, to: ValueSpec): boolean {
  if (from.type === "enum") {
    return parseValue({ ...to, list: { min: 0, max: Infinity } }, from.values ?? []).fault === undefined;
  }
  return from.type === to.type || to.type === "string" || (WIDER[from.type]?.includes(to.type) ?? false);
}
