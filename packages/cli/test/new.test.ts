import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT, rbk } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/scratch.js";
import { calling, VALID } from "./validate-runbooks.js";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

/** The file that an editor would load, which takes the address as a URL from the runbook's. */
const schemaOf = (file: string) =>
  fileURLToPath(new URL(/^# yaml-language-server: \$schema=(\S+)\r?\n/.exec(read(file))[1], pathToFileURL(file)));

test.each(["restart-web", "007", "null"])("the template for %s is valid, passes its tests, and runs as it is", (id) => {
  const cwd = scratch();
  expect(rbk(["new", id], { cwd }).status).toBe(0);
  expect(rbk(["validate", "--strict", "--profile", "R2", id], { cwd }).status).toBe(0);
  expect(rbk(["test", id], { cwd })).toMatchObject({ status: 0, stdout: expect.not.stringContaining("not covered") });
  expect(rbk(["run", id], { cwd }).status).toBe(0);
  expect(existsSync(schemaOf(join(cwd, id, "runbook.test.yaml")))).toBe(true);
  expect(schemaOf(join(cwd, id, "runbook.yaml"))).toBe(join(ROOT, "schemas", "runbook.schema.json"));
});

test("where rbk is installed in the project, the schema line is relative", () => {
  const cwd = scratch();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules", "rbk"));
  rbk(["new", "a", "--out", "ops/web"], { cwd });
  expect(read(cwd, "ops/web/a/runbook.yaml")).toContain("=../../../node_modules/rbk/schemas/runbook.schema.json\n");
  expect(existsSync(schemaOf(join(cwd, "ops/web/a/runbook.yaml")))).toBe(true);
});

test.each([
  ["taken", "already exists"],
  ["example", "already has the id"],
  ["Restart Web", "such as restart-web"],
  ["../up", "is not an id"],
])("%s is refused, and nothing is written", (id, words) => {
  const cwd = scratch({ "taken/notes": "mine", "runbook.yaml": VALID });
  expect(rbk(["new", id], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  expect(readdirSync(cwd, { recursive: true }).sort()).toEqual(["runbook.yaml", "taken", "taken/notes"]);
});

test("a copy from the library differs only in its id and its schema line, and passes its tests", () => {
  const cwd = scratch();
  expect(rbk(["new", "mine", "--copy", "std/disk-pressure-triage"], { cwd }).status).toBe(0);
  const body = (text: string) => text.slice(text.indexOf("\n"));
  expect(body(read(cwd, "mine/runbook.yaml"))).toBe(
    body(read(ROOT, "std/disk-pressure-triage/runbook.yaml")).replace("id: disk-pressure-triage", "id: mine"),
  );
  expect(rbk(["test", "mine"], { cwd }).status).toBe(0);
});

test("a copy keeps its comments, its line endings, its files and its calls", () => {
  const second = "  - { id: far, kind: call, title: Call, runbook: '../other', on_fail: abort } # why\n";
  const cwd = scratch({
    "lib/old/runbook.yaml": `\ufefffiles: [bin/x.sh]\n${calling("parts/near.yaml")}${second}`.replaceAll("\n", "\r\n"),
    "lib/old/bin/x.sh": "echo",
    "lib/old/parts/near.yaml": calling("../../other/runbook.yaml"),
    "lib/other/runbook.yaml": VALID,
  });
  chmodSync(join(cwd, "lib/old/bin/x.sh"), 0o555);
  const { status, stderr } = rbk(["new", "mine", "--copy", "lib/old"], { cwd });
  expect(status, stderr).toBe(0);
  expect(read(cwd, "mine/runbook.yaml")).toContain("runbook: '../lib/other/runbook.yaml', on_fail: abort } # why\r\n");
  expect(read(cwd, "mine/parts/near.yaml")).toContain("runbook: ../../lib/other/runbook.yaml\n");
  expect(statSync(join(cwd, "mine/bin/x.sh")).mode & 0o700).toBe(0o700);
});

test("a copy that would lose one of its files is refused", () => {
  const cwd = scratch({ "old/runbook.yaml": `files: [../x.sh]\n${VALID}`, "x.sh": "" });
  expect(rbk(["new", "mine", "--copy", "old"], { cwd }).stderr).toContain("outside its folder");
  expect(existsSync(join(cwd, "mine"))).toBe(false);
});
