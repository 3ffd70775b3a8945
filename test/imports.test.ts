// The rules of the map in CONTRIBUTING.md. They hold for imports of types too, which a bundler never sees.
import { readdirSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.js";
import { read } from "./support/docs.js";

const ORDER = ["validator", "supervisor", "render", "agents", "console", "cli"];
const FINDING = /^packages\/validator\/src\/(files\/|library\/|settings\.)/;
const CORE = /^packages\/supervisor\/src\/(core\/|generated\/journal-types\.)/;
const WITHOUT_FILES = ["node:buffer", "node:module", "node:os", "node:path", "node:url", "node:util"];
const IMPURE =
  /\b(Date\.now|Date\(\)|Math\.random|(process|performance|crypto|console|globalThis)\.\w+|(fetch|set(Timeout|Interval|Immediate))\()/g;

// As Biome formats them.
const IMPORT =
  /(?:\{([^{}]*)\}\s*)?\bfrom "([^"]+)"(?: with \{.*\})?;|^import "([^"]+)";|\b(?:import|require)\(\s*"([^"]+)"/gm;

/** `names` is absent where the whole module is taken. */
const importsOf = (file: string, text: string) =>
  Array.from(text.matchAll(IMPORT), ([, names, ...specifiers]) => {
    const specifier = specifiers.find(Boolean) as string;
    const path = specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier) : "";
    return { specifier, path, names: names?.match(/\w+/g)?.filter((word) => word !== "type" && word !== "as") };
  });

const INDEX = "packages/validator/src/index.ts";
const findingNames = importsOf(INDEX, read(INDEX)).flatMap(({ path, names }) => (FINDING.test(path) && names) || []);

function* faultsIn(file: string, text: string) {
  const own = file.split("/")[1];
  const staysOffFiles = own === "validator" && !FINDING.test(file);
  for (const { specifier, path, names } of importsOf(file, text)) {
    const sibling = /^rbk[/-](.*)/.exec(specifier)?.[1];
    if (path && path !== "package.json" && !path.startsWith(`packages/${own}/`))
      yield `${specifier} leaves the package by a relative path`;
    else if (sibling && !ORDER.slice(0, ORDER.indexOf(own)).some((name) => specifier === `rbk/${name}`))
      yield `${specifier} is not above ${own}`;
    else if (staysOffFiles && isBuiltin(specifier) && !WITHOUT_FILES.includes(specifier))
      yield `${specifier} is only for the code that finds runbooks`;
    else if (staysOffFiles && file !== INDEX && FINDING.test(path)) yield `${specifier} touches files`;
    else if (CORE.test(file) && !CORE.test(path)) {
      if (sibling !== "validator" || !names) yield `${specifier} is outside the core`;
      else for (const name of names) if (findingNames.includes(name)) yield `${name} touches files`;
    }
  }
  if (CORE.test(file))
    for (const [use] of text.replace(/^\s*(\/\/|\/?\*).*/gm, "").matchAll(IMPURE)) yield `${use} is impure`;
}

test("imports point only up the map, only finding touches files, and the core is pure", () => {
  expect(readdirSync(join(ROOT, "packages")).sort()).toEqual(ORDER.toSorted());
  const sources = [...ORDER.map((name) => `packages/${name}/src`), "packages/console/client"]
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => `${folder}/${name}`))
    .filter((file) => /\.[cm]?ts$/.test(file) && !file.includes("/generated/"));
  expect(sources).toContain("packages/supervisor/src/core/transition.ts");
  expect(sources.flatMap((file) => Array.from(faultsIn(file, read(file)), (fault) => `${file}: ${fault}`))).toEqual([]);
});

test.each([
  ["validator/src/a.ts", 'import type { Run } from "rbk/supervisor";', "is not above validator"],
  ["render/src/a.ts", 'export * from "rbk/agents";', "is not above render"],
  ["render/src/a.ts", 'import { layOut } from "rbk/render";', "is not above render"],
  ["agents/src/a.ts", 'type Options = import("rbk/console").ConsoleOptions;', "is not above agents"],
  ["agents/src/a.ts", 'import "rbk-cli/src/main.js";', "is not above agents"],
  ["cli/src/a.ts", 'import {\n  type A,\n  b,\n} from "../../validator/src/wording.js";', "leaves the package"],
  ["supervisor/src/a.ts", 'await import("../../cli/src/main.js");', "leaves the package"],
  ["validator/src/rules/a.ts", 'import { existsSync } from "node:fs";', "only for the code that finds"],
  ["validator/src/shell/a.ts", 'const { spawn } = require("child_process");', "only for the code that finds"],
  ["validator/src/rules/a.ts", 'import { readSource } from "../files/read-source.js";', "touches files"],
  ["supervisor/src/core/a.ts", 'import { randomUUID } from "node:crypto";', "outside the core"],
  ["supervisor/src/core/a.ts", 'import type { Store } from "../journal/store.js";', "outside the core"],
  ["supervisor/src/core/a.ts", 'import * as validator from "rbk/validator";', "outside the core"],
  ["supervisor/src/core/a.ts", 'import { loadRunbook, stepOf } from "rbk/validator";', "loadRunbook touches files"],
  ["supervisor/src/core/a.ts", "const now = Date.now();", "is impure"],
])("%s may not have %s", (file, text, fault) => {
  expect([...faultsIn(`packages/${file}`, text)]).toEqual([expect.stringContaining(fault)]);
});
