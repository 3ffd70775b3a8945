import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, cliEnvironment, ROOT } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/scratch.js";

const built = (name: string) => readFileSync(join(ROOT, "dist", name));
const edited = (name: string, from: string, to: string) =>
  Buffer.from(built(name).toString("latin1").replace(from, to), "latin1");

/** What a copy of the program, with these files changed, prints: whether it used its cache, and then its help. */
function start(changes: Record<string, Uint8Array> = {}): string {
  const files = Object.fromEntries(["rbk.js", "cli.js", "cli.cache"].map((name) => [name, built(name)]));
  const cwd = scratch({ ...files, "start.js": 'console.log(require("./rbk.js").loaded[0].isCached)', ...changes });
  const output = execFileSync(process.execPath, ["start.js", "--help"], {
    cwd,
    env: cliEnvironment(),
    encoding: "utf8",
  });
  expect(output).toContain("Usage: rbk");
  return output;
}

test("the code cache is used by the Node that built it", () => {
  expect(start()).toMatch(/^true$/m);
});

test("an edit to the program takes effect, even one that keeps its length", () => {
  const output = start({ "cli.js": edited("cli.js", "Validate and run", "VALIDATE and run") });
  expect(output).toMatch(/^false$/m);
  expect(output).toContain("VALIDATE and run");
});

test.each([
  ["from another Node", () => edited("cli.cache", "v", "w")],
  ["cut short", () => built("cli.cache").subarray(0, -1000)],
  ["empty", () => Buffer.alloc(0)],
])("a cache that is %s is passed over", (_, cache) => {
  expect(start({ "cli.cache": cache() })).toMatch(/^false$/m);
});

test.each([
  ["validate std/disk-pressure-triage", "validate"],
  ["run std/disk-pressure-triage --input path=/ --dry-run", "run"],
  ["hook claude-code", "hook"],
  ["list disk", "cli"],
])("`rbk %s` reads its own bundle first, and has a cache for it", (line, bundle) => {
  const script = `const { loaded: [first] } = require(${JSON.stringify(CLI)});
    require("fs").writeSync(1, require("path").basename(first.cacheFile) + " " + first.isCached + "\\n");`;
  const cwd = scratch({ "start.js": script });
  const options = { cwd, env: cliEnvironment(), input: "{}", encoding: "utf8" } as const;
  const { stdout } = spawnSync(process.execPath, ["start.js", ...line.split(" ")], options);
  expect(stdout.split("\n")).toContain(`${bundle}.cache true`);
});

test("a run reads the cache of its regular expressions before a V8 flag makes that useless", () => {
  const cwd = scratch({
    "start.js": `const { loaded } = require(${JSON.stringify(CLI)});
      process.on("exit", () => console.log(loaded.find(({ cacheFile }) => cacheFile.includes("re2js")).isCached));`,
  });
  const args = ["start.js", "run", "std/port-already-in-use", "--dry-run", "--input", "port=1"];
  const { stdout } = spawnSync(process.execPath, args, { cwd, env: cliEnvironment(), encoding: "utf8" });
  expect(stdout).toMatch(/^true$/m);
});
