import { dirname, isAbsolute, resolve } from "node:path";
import {
  closest,
  didYouMean,
  type Input,
  parseValue,
  quote,
  series,
  typeName,
  UsageError,
  type ValidRunbook,
  type Value,
  type ValueSpec,
} from "rbk/validator";
import { realPath } from "./links.js";

/** The only fault is that these inputs have no value. */
export class MissingInputsError extends UsageError {
  override readonly name = "MissingInputsError";

  constructor(readonly inputs: Input[]) {
    super(inputs.map(describeMissing).join("\n"));
  }
}

function describeMissing(input: Input): string {
  const { name, secret, env, description } = input;
  const ways = [secret ? "" : `--input ${name}=...`, env ? `the variable ${env}` : "", "--inputs-file"].filter(Boolean);
  return `the ${secret ? "secret " : ""}input "${name}" (${typeName(input)}${description ? `: ${description.trim()}` : ""}) has no value; give it with ${series(ways, "or")}`;
}

/** Types whose values cannot hold a comma, so that a list of them can be written with commas. */
const COMMA_FREE = new Set(["name", "word", "integer", "number", "boolean", "duration"]);

/** Checks a value that a person gave. As text, a list is a JSON array, or one item, or where that is safe `a,b`. */
export function readValue(spec: ValueSpec, given: unknown): ReturnType<typeof parseValue> {
  if (!spec.list || typeof given !== "string") return parseValue(spec, given);
  if (given.trimStart().startsWith("[")) {
    try {
      return parseValue(spec, JSON.parse(given));
    } catch {
      return { fault: 'the value starts as a JSON array, but is not one; write it as ["a", "b"]' };
    }
  }
  if (!given.includes(",")) return parseValue(spec, given === "" ? [] : [given]);
  const splits = COMMA_FREE.has(spec.type) || spec.values?.every((value) => !value.includes(","));
  return splits
    ? parseValue(
        spec,
        given.split(",").map((item) => item.trim()),
      )
    : { fault: 'its commas may or may not separate items; write the list as ["a", "b"]' };
}

export interface InputSources {
  given: Readonly<Record<string, unknown>>;
  env: Readonly<Record<string, string | undefined>>;
  cwd: string;
}

/** Each input that has a value, and those that have none. Throws for every other fault at once. */
export function resolveInputs(
  runbook: ValidRunbook,
  { given, env, cwd }: InputSources,
): { values: Map<Input, Value>; missing: Input[] } {
  const names = runbook.inputs.map(({ name }) => name);
  const faults = Object.keys(given)
    .filter((name) => !names.includes(name))
    .map(
      (name) =>
        `the runbook has no input ${quote(name)}${didYouMean(closest(name, names)) || `; it takes ${series(names, "and") || "none"}`}`,
    );
  const values = new Map<Input, Value>();
  const missing: Input[] = [];

  for (const input of runbook.inputs) {
    const isGiven = Object.hasOwn(given, input.name) && given[input.name] !== undefined;
    const found = isGiven ? given[input.name] : input.env === undefined ? undefined : env[input.env];
    const { value, fault } = found === undefined ? { value: input.default, fault: undefined } : readValue(input, found);
    if (fault !== undefined)
      faults.push(`the input "${input.name}"${isGiven ? "" : ` (from ${input.env})`} does not fit: ${fault}`);
    else if (value === undefined) missing.push(input);
    else
      values.set(
        input,
        found !== undefined && input.type === "path" ? fromFolder(value, cwd, dirname(runbook.file)) : value,
      );
  }
  if (faults.length > 0) throw new UsageError(faults.join("\n"));
  return { values, missing };
}

/** Commands run in the runbook's folder, where a path that was relative to the user's would mean something else. */
function fromFolder(value: Value, cwd: string, runbookFolder: string): Value {
  if (realPath(resolve(cwd)) === realPath(runbookFolder)) return value;
  const anchor = (path: string) => (path === "" || isAbsolute(path) ? path : resolve(cwd, path));
  return Array.isArray(value) ? value.map((item) => anchor(item as string)) : anchor(value as string);
}

/** The variables that secret inputs are read from. */
export const secretVariablesOf = ({ inputs }: ValidRunbook): string[] =>
  inputs.flatMap(({ secret, env }) => (secret && env ? [env] : []));
