// Helpers that write packages/*/src/generated/ from schemas/.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import standalone from "ajv/dist/standalone/index.js";
import addFormats from "ajv-formats";
import { compile } from "json-schema-to-typescript";
import { quickCheck } from "./quick-check.mjs";

const root = new URL("../", import.meta.url);
const schemas = new URL("schemas/", root);

export const readSchema = (name) => JSON.parse(readFileSync(new URL(`${name}.schema.json`, schemas), "utf8"));

export function write(owner, file, text) {
  const folder = new URL(`packages/${owner}/src/generated/`, root);
  mkdirSync(folder, { recursive: true });
  writeFileSync(new URL(file, folder), text);
}

/** A copy of a schema with `change` applied to each object in it, innermost first. */
const rewrite = (schema, change) =>
  JSON.parse(JSON.stringify(schema), (_, node) => (node?.constructor === Object ? change(node) : node));

/**
 * The same schema, in a form that reports errors only from the alternative that the author meant:
 * an `anyOf` chooses by type, and a `oneOf` by its first required key.
 */
function withoutGuessing(schema) {
  const typeOf = (branch) => branch.type ?? schema.$defs?.[branch.$ref?.split("/").pop()]?.type;
  return rewrite(schema, (node) => {
    const tag = node.oneOf && node.required?.[0];
    if (tag) return { ...node, discriminator: { propertyName: tag } };
    const types = node.anyOf?.map?.(typeOf);
    if (!types?.every((type) => typeof type === "string") || new Set(types).size < types.length) return node;
    const { anyOf, ...rest } = node;
    return { ...rest, type: types, allOf: anyOf.map((then, at) => ({ if: { type: types[at] }, then })) };
  });
}

/** A quick check and, if it `explains`, a part that is read only to say what is wrong. */
export function writeChecker(owner, name, referenced = [], { explains = true } = {}) {
  const exported = explains
    ? `import { errorsOf } from "./${name}-errors.part.js";
export const validate: import("rbk/validator").Checker = Object.assign(check, { errorsOf });`
    : "export const validate: (data: unknown) => boolean = check;";
  write(owner, `${name}-check.ts`, `// @ts-nocheck\n${quickCheck(name, readSchema)}\n${exported}\n`);
  if (explains) writeExplainer(owner, name, referenced);
}

/** Compiled ahead of time, since compiling at start-up costs more than validating a runbook. */
function writeExplainer(owner, name, referenced) {
  const ajv = new Ajv({
    allErrors: true,
    verbose: true,
    messages: false,
    discriminator: true,
    strictTypes: false,
    inlineRefs: false,
    code: { source: true, esm: true },
  });
  addFormats(ajv);
  for (const other of referenced) ajv.addSchema(withoutGuessing(readSchema(other)), `${other}.schema.json`);
  const code = standalone(ajv, ajv.compile(withoutGuessing(readSchema(name))));
  if (code.includes("require(")) throw new Error(`${name}.schema.json uses a keyword that needs ajv at run time`);
  const body = code
    .replace("export const validate =", "const validate =")
    .replace(/export default \w+;/, "")
    // Copying the list for each error would take quadratic time on a file full of them.
    .replace(
      /vErrors\.concat\((\w+(?:\.validate)?\.errors)\)/g,
      "($1.forEach((error) => vErrors.push(error)), vErrors)",
    );
  const errorsOf = "export const errorsOf = (data: unknown) => (validate(data) ? [] : validate.errors);";
  write(owner, `${name}-errors.part.ts`, `// @ts-nocheck\n${body}\n${errorsOf}\n`);
}

const capitalize = (word) => word[0].toUpperCase() + word.slice(1);

export async function writeTypes(owner, name) {
  // A title in lower case is a phrase for messages, and words beside a `$ref` would make a copy of its type.
  const plain = rewrite(readSchema(name), (node) => {
    if (typeof node.$ref === "string" && !node.$defs) {
      const [, file, type] = /^(\w+)\.schema\.json#.*\/(\w+)$/.exec(node.$ref) ?? [];
      return file ? { tsType: `import("./${file}-types.js").${capitalize(type)}` } : { $ref: node.$ref };
    }
    if (typeof node.$ref === "string") return { $defs: node.$defs, allOf: [{ $ref: node.$ref }] };
    if (node.oneOf && node.required) return { oneOf: node.oneOf };
    const { title, patternProperties, ...rest } = node;
    return /^[a-z]/.test(typeof title === "string" ? title : "") ? rest : node;
  });
  const options = { additionalProperties: false, bannerComment: "", format: false, ignoreMinAndMaxItems: true };
  write(owner, `${name}-types.ts`, await compile(plain, name, options));
}
