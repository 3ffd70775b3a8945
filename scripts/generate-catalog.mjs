// Checks packages/validator/catalog/ and compiles it to JSON for each program, parsed on first use.
import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import { load } from "js-yaml";
import { readSchema, write, writeTypes } from "./codegen.mjs";

const folder = new URL("../packages/validator/catalog/", import.meta.url);
const check = new Ajv({ strictTypes: false }).compile(readSchema("catalog"));
const words = (list) => list.trim().split(/\s+/);
const faults = [];
const entries = [];
const index = new Map();

/** Of the alternatives that failed, the one that got furthest is the one that the author meant. */
function explain(errors) {
  const depth = (error) => error.instancePath.length + (error.keyword === "additionalProperties" ? 0.5 : 0);
  const error = errors.reduce((a, b) => (depth(b) > depth(a) ? b : a));
  return `${error.instancePath.slice(1)}: ${error.message} ${JSON.stringify(error.params)}`;
}

function readFamily(file) {
  try {
    return load(readFileSync(new URL(file, folder), "utf8"));
  } catch (error) {
    faults.push(`${file}: ${error.message}`);
    return {};
  }
}

for (const file of readdirSync(folder).sort()) {
  for (const [names, entry] of Object.entries(readFamily(file))) {
    if (!check({ [names]: entry })) {
      faults.push(`${file}: ${explain(check.errors)}`);
      continue;
    }
    for (const name of words(names)) {
      if (index.has(name)) faults.push(`${file}: ${name} is also in ${entries[index.get(name)].file}`);
      else index.set(name, entries.length);
    }
    entries.push({ file, entry });
  }
}

function checkLikes(file, entry) {
  if (entry.like && !index.has(words(entry.like)[0])) faults.push(`${file}: like: ${entry.like} names no program`);
  for (const command of Object.values(entry.commands ?? {})) checkLikes(file, command);
}
for (const { file, entry } of entries) checkLikes(file, entry);

// Two long strings load at no cost. Lists and objects with as much in them take time at each start.
let data = "";
const places = entries.map(({ entry }) => {
  const start = data.length;
  data += JSON.stringify(entry);
  return `${start} ${data.length}`;
});
const isPattern = (name) => /[*?]/.test(name);
const lines = [...index].map(([name, at]) => `\n${name} ${places[at]}`);
write(
  "validator",
  "catalog-data.ts",
  `export const DATA: string = ${JSON.stringify(data)};
/** A line for each name or pattern, with the start and the end of its entry in DATA. */
export const INDEX: string = ${JSON.stringify(`${lines.join("")}\n`)};
export const PATTERNS: readonly string[] = ${JSON.stringify([...index.keys()].filter(isPattern))};\n`,
);
await writeTypes("validator", "catalog");

for (const fault of faults) console.error(`packages/validator/catalog/${fault}`);
if (faults.length > 0) process.exitCode = 1;
