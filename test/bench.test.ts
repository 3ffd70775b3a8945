import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SHAPES, shapedRunbook } from "../bench/graph-runbooks.mjs";
import { FIRST_SEED, runbookText } from "../bench/runbooks.mjs";
import { check } from "../bench/timing.mjs";
import { cliEnvironment, ROOT, rbk } from "./support/cli.js";
import { scratch } from "./support/scratch.js";

const texts = (repeats: boolean) => Array.from({ length: 100 }, (_, n) => runbookText(FIRST_SEED + n, { repeats }));

function bench(...args: string[]) {
  const env = cliEnvironment({ RBK_BENCH_CACHE: scratch({}) });
  return spawnSync(process.execPath, [join(ROOT, "bench/run.mjs"), ...args], { env, encoding: "utf8" });
}

test("the generated runbooks are valid", () => {
  const shapes = Object.keys(SHAPES).map((shape) => JSON.stringify(shapedRunbook(shape, 12)));
  const all = [...texts(false), ...texts(true), ...shapes];
  const cwd = scratch(Object.fromEntries(all.map((text, n) => [`${n}.runbook.yaml`, text])));
  const { stdout } = rbk(["validate", "--format", "json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ files: all.length, diagnostics: [] });
});

test("their commands differ, or repeat when that is asked for", () => {
  const distinct = (repeats: boolean) =>
    new Set(
      texts(repeats)
        .join("")
        .match(/(?<=run: (\|\s+)?)\w.*/g),
    ).size;
  expect(distinct(false)).toBeGreaterThan(990);
  expect(distinct(true)).toBeLessThan(400);
});

test("it measures rbk where no peer is installed", () => {
  const { status, stdout, stderr } = bench(..."one twenty call test --no-install --small --rounds 0".split(" "));
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).toMatch(/^\| validate one 12-step file \| [\d.]+ m?s \| `node -e 0` \| [\d.]+ m?s \|/m);
  expect(stdout).toMatch(/^\| run 20 actions \| [\d.]+ m?s \| Ansible \| not installed \|/m);
  expect(stdout).toMatch(/^\| `test` \| 12 steps \| [\d.]+ m?s \|/m);
});

test("it refuses a name that it does not know, and a program that did not do the work", () => {
  expect(bench("nothing")).toMatchObject({ status: 2, stdout: "" });
  expect(() => check(["peer"], { status: 1, text: "" })).toThrow("peer exited with 1, not 0");
  expect(() => check(["peer"], { status: 0, text: "ok\n" }, { shows: /^ok$/, times: 2 })).toThrow("1 times");
});
