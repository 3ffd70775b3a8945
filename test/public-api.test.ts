import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.js";
import { publicNames, read } from "./support/docs.js";

const documented = publicNames();
const targets: Record<string, { types?: string }> = JSON.parse(read("package.json")).exports;

test("the docs list every entry point", () => {
  const entries = Object.keys(targets).filter((subpath) => targets[subpath].types);
  expect(documented.map(({ entry }) => entry.replace("rbk", ".")).sort()).toEqual(entries.sort());
});

test("each built entry point exports the values that the docs list, and no others", () => {
  const script = `const keys = async (entry) => Object.keys(await import(entry)).sort();
    console.log(JSON.stringify(await Promise.all(process.argv.slice(1).map(keys))));`;
  const args = ["--input-type=module", "-e", script, ...documented.map(({ entry }) => entry)];
  const exported = JSON.parse(execFileSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" }));
  expect(exported).toEqual(documented.map(({ values }) => values));
});

test.each(documented)("$entry exports the types that the docs list, and no others", ({ entry, types }) => {
  const declarations = targets[entry.replace("rbk", ".")].types as string;
  const source = read(declarations.replace("./dist/lib/types", "packages").replace(".d.ts", ".ts"));
  const exports = source.match(/^export (\{[^}]*\}|\w+ \w+)/gm)?.join() ?? "";
  const exported = exports.match(/(?<=\b(type|interface) )\w+/g) ?? [];
  expect(exported.sort()).toEqual(types);
});
