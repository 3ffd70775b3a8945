// The checks that scripts/quick-check.mjs compiles must give the answers that ajv gives for the same schemas.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { quickCheck } from "../scripts/quick-check.mjs";
import { ROOT } from "./support/cli.js";

const NAMES = readdirSync(join(ROOT, "schemas")).flatMap((file) => /^\w+(?=\.schema\.json$)/.exec(file) ?? []);
const SCHEMAS = Object.fromEntries(
  NAMES.map((name) => [name, JSON.parse(readFileSync(join(ROOT, "schemas", `${name}.schema.json`), "utf8"))]),
);
const ajv = new Ajv({ strictTypes: false, inlineRefs: false });
for (const name of NAMES) ajv.addSchema(SCHEMAS[name], `${name}.schema.json`);

const compiled = (schemaOf: (name: string) => object, name = "") =>
  new Function(`${quickCheck(name, schemaOf)}\nreturn check;`)();

const TEXTS = [
  "a",
  "a-b",
  "A_1",
  "5s",
  "0s",
  "net",
  "exec:x",
  "x-a",
  "",
  " ",
  "a".repeat(64),
  "2026-01-02T03:04:05.678Z",
];
const STRAYS = [...TEXTS, null, true, 0, 1, -1, 1.5, 256, 1001, Number.POSITIVE_INFINITY, [], ["a"], {}, { a: 1 }];

/** Data that follows a schema, but for a slip now and then. */
function sampler() {
  let state = 1;
  const below = (count: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = <T>(list: T[]) => list[below(list.length)];
  const slips = () => below(40) === 0;
  return function sample(schema, file: string, depth = 0): unknown {
    if (typeof schema !== "object" || depth > 12 || slips()) return pick(STRAYS);
    const inner = (part) => sample(part, file, depth + 1);
    if (schema.$ref) {
      const [, other = file, name] = /^(?:(\w+)\.schema\.json)?(?:#\/\$defs\/(\w+))?$/.exec(schema.$ref);
      return sample(name ? SCHEMAS[other].$defs[name] : SCHEMAS[other], other, depth);
    }
    if (schema.allOf) return Object.assign({}, ...schema.allOf.map(inner));
    if (schema.anyOf ?? schema.oneOf) return inner(pick(schema.anyOf ?? schema.oneOf));
    if ("const" in schema) return schema.const;
    if (schema.enum) return pick(schema.enum);
    const type = pick([schema.type].flat());
    if (type === "string") return pick(TEXTS.filter((text) => new RegExp(schema.pattern ?? "", "u").test(text))) ?? "";
    if (type === "integer" || type === "number") return (pick([schema.minimum, schema.maximum]) ?? 1) + below(3) - 1;
    if (type === "boolean") return below(2) === 0;
    if (type === "array") return Array.from({ length: below(3) }, () => inner(schema.items));
    if (type !== "object") return pick(STRAYS);
    const entries = Object.entries(schema.properties ?? {})
      .filter(([key]) => (schema.required?.includes(key) ? !slips() : below(5) === 0))
      .map(([key, part]) => [key, inner(part)]);
    if (schema.additionalProperties || slips()) entries.push([pick(TEXTS), inner(schema.additionalProperties)]);
    return Object.fromEntries(entries);
  };
}

test.each(NAMES)("the quick check of the %s schema agrees with ajv", (name) => {
  const [quick, full] = [compiled((other) => SCHEMAS[other], name), ajv.getSchema(`${name}.schema.json`)];
  const sample = sampler();
  const samples = Array.from({ length: 4000 }, () => sample(SCHEMAS[name], name));
  expect(samples.filter((data) => quick(data) !== full(data)).slice(0, 3)).toEqual([]);
  const valid = samples.filter(quick).length;
  expect(Math.min(valid, samples.length - valid)).toBeGreaterThan(200);
});

test("a keyword that it does not know fails the build", () => {
  expect(() => compiled(() => ({ type: "string", maxLength: 3 }))).toThrow('"maxLength"');
});
