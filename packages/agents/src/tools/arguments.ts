import { closest, didYouMean, isMapping, quote, series, UsageError } from "rbk/validator";

interface Types {
  string: string;
  integer: number;
  boolean: boolean;
  object: Record<string, unknown>;
}

/** The JSON Schema of one argument. */
interface Parameter {
  type: keyof Types;
  description: string;
  minimum?: number;
  maximum?: number;
  additionalProperties?: true;
}

export type Parameters = Record<string, Parameter>;

export type Arguments<P extends Parameters, Required extends keyof P> = {
  [Name in keyof P]?: Types[P[Name]["type"]];
} & { [Name in Required]: Types[P[Name]["type"]] };

/** Nothing if the value fits, and otherwise what would. The value is never cited, as it could be a secret. */
function wanted({ type, minimum = 0, maximum = Number.MAX_SAFE_INTEGER }: Parameter, value: unknown) {
  switch (type) {
    case "string":
      return typeof value === "string" ? undefined : "text";
    case "boolean":
      return typeof value === "boolean" ? undefined : "true or false";
    case "object":
      return isMapping(value) ? undefined : 'an object, such as {"name": "value"}';
    case "integer":
      return Number.isInteger(value) && Number(value) >= minimum && Number(value) <= maximum
        ? undefined
        : `a whole number from ${minimum} to ${maximum}`;
  }
}

/** Models send null or empty text for an argument that they mean to leave out. Throws for every fault at once. */
export function checkArguments<P extends Parameters, Required extends keyof P & string>(
  tool: string,
  parameters: P,
  required: readonly Required[],
  given: unknown,
): Arguments<P, Required> {
  const names = Object.keys(parameters);
  const takes = `it takes ${series(names, "and")}`;
  if (!isMapping(given ?? {}))
    throw new UsageError(`${tool} was not called: its arguments must be an object; ${takes}`);
  const entries = Object.entries(given ?? {}).filter(([, value]) => (value ?? "") !== "");
  const faults = entries.flatMap(([name, value]) => {
    if (!names.includes(name))
      return `it has no argument ${quote(name)}${didYouMean(closest(name, names)) || `; ${takes}`}`;
    const kind = wanted(parameters[name] as Parameter, value);
    return kind ? `\`${name}\` must be ${kind}` : [];
  });
  const checked = Object.fromEntries(entries);
  for (const name of required)
    if (!Object.hasOwn(checked, name)) faults.push(`it needs \`${name}\` (${parameters[name]?.description})`);
  if (faults.length > 0) throw new UsageError(`${tool} was not called: ${faults.slice(0, 10).join("; ")}`);
  return checked as Arguments<P, Required>;
}
