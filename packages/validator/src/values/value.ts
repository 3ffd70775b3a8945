import { LIMITS } from "../limits.js";
import type { ValueShape } from "../shell/types.js";
import { closest, count, didYouMean, quote, series } from "../wording.js";
import { parseDuration } from "./duration.js";
import { compileRegex, regexFault } from "./regex.js";

export type Scalar = string | number | boolean;
export type Value = Scalar | Scalar[];
export type ScalarType = ValueShape["type"];

/** The type of a value and its limits. For a list, all but `list` describe each item. */
export interface ValueSpec {
  type: ScalarType;
  list?: { min: number; max: number };
  values?: string[];
  pattern?: string;
  /** A number, milliseconds, or a length. */
  min?: number;
  max?: number;
  secret: boolean;
  description?: string;
}

/** `fault` is a clause, such as `"x" is not an integer`. It never quotes a secret. */
export type Parsed<T = Value> = { value: T; fault?: undefined } | { fault: string; value?: undefined };

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?$/;

const FORMS: Partial<Record<ScalarType, { fits(text: string): boolean; wanted: string }>> = {
  name: { fits: (text) => /^[\w.-]*$/.test(text), wanted: "a name (letters, digits, `_`, `.` and `-`)" },
  word: { fits: (text) => /^[\w./:@+-]*$/.test(text), wanted: "a word (letters, digits and `_ . - / : @ +`)" },
  integer: { fits: (text) => /^(?:0|-?[1-9]\d*)$/.test(text), wanted: "an integer in plain decimal, such as 42" },
  number: { fits: (text) => NUMBER.test(text) && Number.isFinite(Number(text)), wanted: "a number, such as 0.5" },
  boolean: { fits: (text) => text === "true" || text === "false", wanted: "true or false" },
  url: {
    fits: (text) => /^[a-z][a-z\d+.-]*:\/\/[^\s\p{Cc}]+$/iu.test(text) && URL.canParse(text),
    wanted: "a URL, such as https://example.com/",
  },
  duration: { fits: (text) => parseDuration(text) !== undefined, wanted: "a duration, such as 30s or 1h30m" },
};

export const isNumeric = (type: ScalarType): boolean => type === "integer" || type === "number";

export function typeName(spec: ValueSpec): string {
  return spec.list ? `list of ${spec.type}` : spec.type;
}

/** Checks a value from any source against its type, and converts it. */
export function parseValue(spec: ValueSpec, given: unknown): Parsed {
  if (!spec.list) return parseScalar(spec, given, new Set(spec.values));
  if (!Array.isArray(given)) return { fault: `${spec.secret ? "the value" : quote(given)} is not a list` };
  const { min, max } = spec.list;
  if (given.length < min || given.length > max) {
    return { fault: `the list has ${count(given.length, "item")}, and must have ${min} to ${max}` };
  }
  const value: Scalar[] = [];
  const choices = new Set(spec.values);
  for (const item of given) {
    const parsed = parseScalar(spec, item, choices);
    if (parsed.fault !== undefined) return { fault: `in item ${value.length + 1}, ${parsed.fault}` };
    value.push(parsed.value);
  }
  return { value };
}

function parseScalar(spec: ValueSpec, given: unknown, choices: ReadonlySet<string>): Parsed<Scalar> {
  const refuse = (why: string) => ({ fault: `${spec.secret ? "the value" : quote(given)} ${why}` });
  if (given === null) return { fault: "its name has no value after it" };
  if (typeof given !== "string" && typeof given !== "number" && typeof given !== "boolean")
    return refuse("is not a single value");
  const text = scalarText(given);
  if (Buffer.byteLength(text) > LIMITS.valueBytes) return { fault: "the value is past the limit of 64 KiB" };
  if (/[\0\p{Cs}]/u.test(text)) return refuse("holds a NUL or half a character, which no command can be given");

  const { type, pattern } = spec;
  const form = FORMS[type];
  if (form && !form.fits(text)) return refuse(`is not ${form.wanted}`);
  if (type === "enum" && !choices.has(text)) {
    const values = spec.values ?? [];
    return refuse(`is not ${series(values.map(quote), "or")}${spec.secret ? "" : didYouMean(closest(text, values))}`);
  }
  if (pattern !== undefined) {
    if (!compileRegex(pattern).matchesWhole(text)) return refuse(`does not match the pattern ${pattern}`);
  } else if (type !== "enum") {
    if (text === "") return { fault: "the value is empty, which only a `pattern` can admit" };
    if (text.startsWith("-") && !mayStartWithDash(spec)) {
      const cure = isNumeric(type) ? "a `min` below zero" : "a `pattern`";
      return refuse(`starts with "-", so a program could take it for an option; only ${cure} can admit that`);
    }
  }

  const value = isNumeric(type) ? Number(text) : type === "boolean" ? text === "true" : text;
  if (isNumeric(type) && Math.abs(value as number) > Number.MAX_SAFE_INTEGER) {
    return refuse("is too large to hold exactly; declare it as a `name`");
  }
  const outside = boundFault(spec, text);
  return outside ? refuse(outside) : { value };
}

function boundFault({ type, min = -Infinity, max = Infinity }: ValueSpec, text: string): string | undefined {
  if (min === -Infinity && max === Infinity) return undefined;
  const size = isNumeric(type)
    ? Number(text)
    : type === "duration"
      ? (parseDuration(text) as number)
      : [...text].length;
  const unit = isNumeric(type) ? "" : type === "duration" ? "ms" : " characters";
  if (size < min) return `is below the minimum of ${min}${unit}`;
  return size > max ? `is above the maximum of ${max}${unit}` : undefined;
}

function mayStartWithDash({ type, pattern, secret, min, values }: ValueSpec): boolean {
  if (type === "enum") return values?.some((value) => value.startsWith("-")) ?? false;
  if (type === "boolean" || type === "url" || type === "duration") return false;
  if (isNumeric(type) && min !== undefined) return min < 0;
  return pattern === undefined ? secret : patternAdmitsDash(pattern);
}

const CLASS_OR_ESCAPE = /\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\\./gs;
const OPENING_ATOM = /^\^?(\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\\[dw./]|[\w/])/;
const MOST_GROUP_DEPTH = 8;

/** No only when sure: each alternative opens with a required atom that is not `-`, or a required group of such. */
function patternAdmitsDash(pattern: string, depth = 0): boolean {
  if (depth > MOST_GROUP_DEPTH || pattern.includes("\\Q")) return true;
  // As long as the pattern, with only its outermost structure left.
  let outline = pattern.replace(CLASS_OR_ESCAPE, (atom) => "x".repeat(atom.length)).replace(/[<>]/g, "x");
  for (let level = 0; level < MOST_GROUP_DEPTH; level++)
    outline = outline.replace(/\([^()]*\)/g, (group) => `<${"x".repeat(group.length - 2)}>`);
  if (outline.includes("(")) return true;
  return [...outline.matchAll(/(?<=^|\|)[^|]*/g)].some(({ 0: shape, index }) => {
    const alternative = pattern.slice(index, index + shape.length);
    const group = /^(\^?<)(x*)>(?![*?]|\{0)/.exec(shape);
    if (group) {
      const inside = alternative.slice(group[1]?.length, group[0].length - 1);
      return patternAdmitsDash(inside.replace(/^\?:/, ""), depth + 1);
    }
    const [whole = "", opening] = OPENING_ATOM.exec(alternative) ?? [];
    if (opening === undefined || /^(?:[*?]|\{0)/.test(alternative.slice(whole.length))) return true;
    return regexFault(opening) !== undefined || compileRegex(opening).matchesWhole("-");
  });
}

export function shapeOf(spec: ValueSpec): ValueShape {
  const dash = mayStartWithDash(spec);
  return {
    type: spec.type,
    list: spec.list !== undefined,
    mayBeEmpty: spec.list?.min === 0,
    secret: spec.secret,
    mayStartWithDash: dash,
    values: spec.type === "boolean" ? ["true", "false"] : spec.values,
    min: isNumeric(spec.type) ? (spec.min ?? (dash ? undefined : 0)) : undefined,
  };
}

function scalarText(value: Scalar): string {
  const text = String(value);
  if (typeof value !== "number" || !text.includes("e-")) return text;
  return value.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 21 });
}

/** A value as a shell gets it: one word, or one for each item. */
export function valueWords(value: Value): string | string[] {
  return Array.isArray(value) ? value.map(scalarText) : scalarText(value);
}

/** A value within prose. */
export function valueText(value: Value): string {
  return Array.isArray(value) ? value.map(scalarText).join(", ") : scalarText(value);
}
