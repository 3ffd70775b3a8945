import type { DataPath, Finding } from "../diagnostic.js";
import { LIMITS } from "../limits.js";
import type { Document } from "../source/document.js";
import { closest, didYouMean, quote, series } from "../wording.js";
import { describeType } from "./type-errors.js";

interface Schema {
  title?: string;
  description?: string;
  properties?: Record<string, Schema>;
  patternProperties?: object;
  oneOf?: object[];
  examples?: unknown[];
}

/** An error from a checker that ajv compiled with `verbose`. */
export interface SchemaError {
  keyword: string;
  instancePath: string;
  params: Record<string, unknown>;
  parentSchema: Schema;
  data: unknown;
}

export interface Checker {
  (data: unknown): boolean;
  errorsOf(data: unknown): SchemaError[];
}

/** A schema error in words. */
export interface ShapeFault extends Finding {
  keyword: string;
  /** The value at fault. For a missing key, where it should be. */
  path: DataPath;
  data: unknown;
  /** What was probably meant. */
  meant?: { key: string } | { text: string };
}

/** These only repeat that a nested check failed. */
const ECHOES = new Set(["if", "discriminator", "propertyNames", "anyOf", "oneOf"]);

/** For keys that other tools have, whose job is done here in another way. */
const RETRY = "put it in `on_fail`: `retry(3)`, or `{ retry: 3, delay: 5s }`";
const BRANCH = "branch with a `decision` step before this one";
const OTHER_WAYS = new Map(
  Object.entries({
    retry: RETRY,
    retries: RETRY,
    if: BRANCH,
    when: BRANCH,
    required: "remove it: an input is required unless it has a `default`",
  }),
);

/** One fault for each value that the schema refuses. `synonyms` maps other tools' keys to ours. */
export function shapeFaults(
  check: Checker,
  data: unknown,
  document: Document,
  synonyms: ReadonlyMap<string, string[]> = new Map(),
): ShapeFault[] {
  if (check(data)) return [];
  const faults = new Map<string, ShapeFault>();
  const errors = check.errorsOf(data);
  for (const [index, error] of errors.entries()) {
    if (ECHOES.has(error.keyword)) continue;
    const path = pathOf(error, data);
    const isAboutKey = errors[index + 1]?.keyword === "propertyNames";
    const fault = isAboutKey ? describeKey(error, path) : describe(error, path, document, synonyms);
    const key = JSON.stringify(fault.path);
    if (!faults.has(key)) faults.set(key, fault);
    if (faults.size === LIMITS.diagnostics) break;
  }
  return [...faults.values()];
}

function pathOf(error: SchemaError, root: unknown): DataPath {
  let parent = root;
  return error.instancePath
    .split("/")
    .slice(1)
    .map((part) => {
      const key = Array.isArray(parent) ? Number(part) : part.replaceAll("~1", "/").replaceAll("~0", "~");
      parent = (parent as Record<string | number, unknown>)[key];
      return key;
    });
}

function describe(
  error: SchemaError,
  path: DataPath,
  document: Document,
  synonyms: ReadonlyMap<string, string[]>,
): ShapeFault {
  const { keyword, params, parentSchema: schema, data } = error;
  const subject = subjectOf(path);
  const fault = (message: string, help: string): ShapeFault => ({ keyword, path, data, at: { path }, message, help });
  const atKey = (key: string) => ({ path: [...path, key], at: { path: [...path, key], key: true } });

  switch (keyword) {
    case "required": {
      const key = params.missingProperty as string;
      // A step's other keys are checked only once its kind is known, so nothing else would point out the slip.
      const slip =
        schema.oneOf &&
        Object.keys(data as object).find((name) => synonyms.get(name)?.includes(key) || closest(name, [key]));
      if (slip) {
        const message = `${schema.title ?? subject} has no key ${quote(slip)}${didYouMean(key)}`;
        return { ...fault(message, `rename it to \`${key}\``), ...atKey(slip), meant: { key } };
      }
      const about = asHelp(schema.properties?.[key]?.description);
      const at = { path: Object.hasOwn(data as object, "id") && path.length > 0 ? [...path, "id"] : [...path, key] };
      return {
        ...fault(`${schema.title ?? subject} needs "${key}"`, `add \`${key}\`${about ? `: ${about}` : ""}`),
        path: [...path, key],
        at,
      };
    }
    case "additionalProperties": {
      const key = params.additionalProperty as string;
      const known = Object.keys(schema.properties ?? {}).filter((name) => name !== "$schema");
      const meant = synonyms.get(key)?.find((name) => known.includes(name)) ?? closest(key, known);
      const own = schema.patternProperties ? "; a key of your own starts with `x-`" : "";
      const isFree = meant !== undefined && !Object.hasOwn(data as object, meant);
      const otherWay = path.length === 2 && (key === "required") === (path[0] === "inputs") && OTHER_WAYS.get(key);
      const help = isFree
        ? `rename it to \`${meant}\``
        : otherWay || `remove it. The keys here are ${series(known, "and")}${own}`;
      const message = `${schema.title ?? subject} has no key ${quote(key)}${didYouMean(meant)}`;
      return { ...fault(message, help), ...atKey(key), meant: isFree ? { key: meant } : undefined };
    }
    case "enum": {
      const allowed = (params.allowedValues as unknown[]).map(String);
      const meant =
        typeof data === "string"
          ? (synonyms.get(data)?.find((name) => allowed.includes(name)) ?? closest(data, allowed))
          : undefined;
      const help = `use ${series(
        allowed.map((value) => `\`${value}\``),
        "or",
      )}`;
      return {
        ...fault(`${subject} cannot be ${quote(data)}${didYouMean(meant)}`, help),
        meant: meant ? { text: meant } : undefined,
      };
    }
    case "const":
      return fault(
        `${subject} must be ${quote(params.allowedValue)}, not ${quote(data)}`,
        `write \`${path.at(-1)}: ${params.allowedValue}\``,
      );
    case "type": {
      const types = [params.type].flat().join().split(",");
      const { message, help } = describeType(types, data, schema.examples?.[0], document, path);
      return fault(`${subject} ${message}`, help);
    }
    case "pattern":
      return fault(
        `${subject} must be ${schema.title ?? "in another form"}, and ${quote(data)} is not`,
        patternCure(String(data), schema),
      );
    case "minimum":
    case "maximum": {
      const bound = `${keyword === "minimum" ? "at least" : "at most"} ${params.limit}`;
      return fault(`${subject} must be ${bound}, not ${data}`, `use ${bound}`);
    }
    case "minItems":
      return fault(`${subject} must not be empty`, "add an item");
    default:
      return fault(`${subject} cannot be ${quote(data)}`, asHelp(schema.description) ?? "see the schema for its form");
  }
}

function patternCure(text: string, { title, description }: Schema): string {
  if (text.includes("{{") && !text.startsWith("fs:")) return "write the value out: a placeholder is not filled in here";
  const form = asHelp(description) ?? "fill it in";
  if (title !== "an id") return form;
  const spaced = text
    .slice(0, 100)
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2");
  const words = spaced.toLowerCase().match(/[a-z0-9]+/g);
  return words ? `write \`${words.join("-")}\`: ${form}` : form;
}

function describeKey({ keyword, data, parentSchema }: SchemaError, parent: DataPath): ShapeFault {
  const path = [...parent, String(data)];
  const message = `${quote(data)} is not ${parentSchema.title ?? "allowed as a key here"}`;
  return {
    keyword,
    path,
    data,
    at: { path, key: true },
    message,
    help: asHelp(parentSchema.description) ?? "rename it",
  };
}

function subjectOf(path: DataPath): string {
  const name = path.findLast((key) => typeof key === "string");
  if (name === undefined) return "the file";
  return typeof path.at(-1) === "number" ? `an item of ${quote(name)}` : quote(name);
}

function asHelp(description: string | undefined): string | undefined {
  return description && (description[0] as string).toLowerCase() + description.slice(1).replace(/\.$/, "");
}
