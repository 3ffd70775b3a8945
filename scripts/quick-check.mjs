// Compiles a schema to code that says only yes or no. ajv's code, which says what is wrong, is ten times as long, and
// a valid file need not wait for it. test/quick-check.test.ts holds the two to the same answers.

const NOTES = new Set(["$schema", "$defs", "title", "description", "examples"]);
const OF_MEMBERS = ["properties", "patternProperties", "additionalProperties", "propertyNames"];

const TYPES = {
  string: (value) => `typeof ${value} === "string"`,
  boolean: (value) => `typeof ${value} === "boolean"`,
  number: (value) => `Number.isFinite(${value})`,
  integer: (value) => `Number.isInteger(${value})`,
  null: (value) => `${value} === null`,
  array: (value) => `Array.isArray(${value})`,
  object: (value) => `isObject(${value})`,
};

const all = (tests) => (tests.length > 0 ? `(${tests.join(" && ")})` : "true");
const any = (tests) => `(${tests.join(" || ")})`;

function literal(value) {
  if (typeof value === "object" && value !== null) throw new Error("only a scalar can be a `const` or in an `enum`");
  return JSON.stringify(value);
}

/** The source of a module that declares `check(data)`. A keyword that is not known here fails the build. */
export function quickCheck(name, readSchema) {
  const declarations = new Map();
  const definitions = new Map();
  const lines = ['const isObject = (data) => typeof data === "object" && data !== null && !Array.isArray(data);'];

  /** The name of a constant, which the same code shares. */
  function declare(code) {
    if (!declarations.has(code)) {
      declarations.set(code, `part${declarations.size}`);
      lines.push(`const ${declarations.get(code)} = ${code};`);
    }
    return declarations.get(code);
  }
  const matches = (pattern, value) => `${declare(String(new RegExp(pattern, "u")))}.test(${value})`;

  function follow(reference, from) {
    const [, file = from, pointer = ""] = /^(?:(\w+)\.schema\.json)?#?(.*)$/.exec(reference);
    const keys = pointer.split("/").slice(1);
    return { file, id: `${file}#${pointer}`, schema: keys.reduce((outer, key) => outer[key], readSchema(file)) };
  }

  function functionFor(reference, from) {
    const { file, id, schema } = follow(reference, from);
    if (!definitions.has(id)) {
      definitions.set(id, `fits_${id.replace(/\W+/g, "_")}`);
      lines.push(`const ${definitions.get(id)} = (data) => ${test(schema, "data", file)};`);
    }
    return definitions.get(id);
  }

  /** Goes by the keys that the data has, which are fewer than those that it may have. */
  function membersTest({ properties = {}, patternProperties = {}, additionalProperties = true, propertyNames }, file) {
    const must = (schema, value = "value") => `if (!(${test(schema, value, file)})) return false;`;
    const patterns = Object.entries(patternProperties).map(([pattern, schema]) => [matches(pattern, "key"), schema]);
    const cases = Object.entries(properties).map(
      ([key, schema]) => `case ${literal(key)}: if (value !== undefined) ${must(schema)} break;`,
    );
    return declare(`(data) => { for (const key in data) {
      const value = data[key];
      ${propertyNames === undefined ? "" : must(propertyNames, "key")}
      ${patterns.map(([isMatch, schema]) => (schema === true ? "" : `if (${isMatch}) ${must(schema)}`)).join("")}
      switch (key) { ${cases.join("\n")}
        default: if (${all(patterns.map(([isMatch]) => `!${isMatch}`))}) ${must(additionalProperties)} }
    } return true; }`);
  }

  /** Where an object must have a key such as `kind`, that alone rules out most alternatives. */
  function exactlyOne({ oneOf, type, required: [tag] = [] }, value, file) {
    const counts = oneOf.map((branch) => {
      const tagSchema =
        type === "object" && (branch.$ref ? follow(branch.$ref, file).schema : branch).properties?.[tag];
      const isCandidate = tagSchema && !tagSchema.$ref ? [test(tagSchema, `${value}[${literal(tag)}]`, file)] : [];
      return `(${all([...isCandidate, test(branch, value, file)])} ? 1 : 0)`;
    });
    return `${counts.join(" + ")} === 1`;
  }

  function test(schema, value, file) {
    if (typeof schema === "boolean") return String(schema);
    const ifIt = (type, code) => (schema.type === type ? code : `(!(${TYPES[type](value)}) || ${code})`);
    const each = (schemas) => schemas.map((inner) => test(inner, value, file));
    // In this order, since the later ones rely on `type` and `required`.
    const keywords = {
      type: (types) => any([types].flat().map((type) => TYPES[type](value))),
      const: (only) => `${value} === ${literal(only)}`,
      enum: (choices) => any(choices.map((choice) => `${value} === ${literal(choice)}`)),
      pattern: (pattern) => ifIt("string", matches(pattern, value)),
      minimum: (least) => ifIt("number", `${value} >= ${least}`),
      maximum: (most) => ifIt("number", `${value} <= ${most}`),
      minItems: (least) => ifIt("array", `${value}.length >= ${least}`),
      items: (item) => {
        const loop = `(data) => { for (let at = 0; at < data.length; at++) if (!(${test(item, "data[at]", file)})) return false; return true; }`;
        return ifIt("array", `${declare(loop)}(${value})`);
      },
      required: (keys) => ifIt("object", all(keys.map((key) => `${value}[${literal(key)}] !== undefined`))),
      $ref: (reference) => `${functionFor(reference, file)}(${value})`,
      allOf: (schemas) => all(each(schemas)),
      anyOf: (schemas) => any(each(schemas)),
      oneOf: () => exactlyOne(schema, value, file),
    };
    for (const key of Object.keys(schema)) {
      if (!Object.hasOwn(keywords, key) && !NOTES.has(key) && !OF_MEMBERS.includes(key))
        throw new Error(`${file}.schema.json uses "${key}", which scripts/quick-check.mjs does not know`);
    }
    const tests = Object.entries(keywords).flatMap(([key, code]) => (key in schema ? code(schema[key]) : []));
    if (OF_MEMBERS.some((key) => key in schema)) tests.push(ifIt("object", `${membersTest(schema, file)}(${value})`));
    return all(tests);
  }

  const root = functionFor("#", name);
  return `${lines.join("\n")}\nconst check = ${root};`;
}
