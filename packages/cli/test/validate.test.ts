import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, cliEnvironment, ROOT, rbk } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/scratch.js";
import { INVALID, VALID, WARNED } from "./validate-runbooks.js";

const validate = (files: Parameters<typeof scratch>[0], ...args: string[]) =>
  rbk(["validate", ...args], { cwd: scratch(files) });

describe("exit codes", () => {
  test("valid runbooks under the current folder give 0", () => {
    const files = { "a/runbook.yaml": VALID, "b.runbook.yml": VALID, "other.yaml": "{" };
    expect(validate(files)).toEqual({ status: 0, stdout: "2 runbooks are valid.\n", stderr: "" });
  });

  test("an error gives 1, on standard output", () => {
    const { status, stdout, stderr } = validate({ "runbook.yaml": INVALID, "a.runbook.yaml": VALID });
    expect([status, stderr]).toEqual([1, ""]);
    expect(stdout).toMatch(/^error\[undeclared-capability\].*1 runbook is not valid, out of 2 files: 1 error\.\n$/s);
  });

  test("a warning fails only when strict, by flag or by its own project's settings", () => {
    expect(validate({ "runbook.yaml": WARNED }).status).toBe(0);
    expect(validate({ "runbook.yaml": WARNED }, "--strict").status).toBe(1);
    const files = { "a/rbk.yaml": "strict: true", "a/runbook.yaml": WARNED, "b/runbook.yaml": WARNED };
    expect([validate(files, "a").status, validate(files, "b").status]).toEqual([1, 0]);
  });

  test("the profile comes from the flag or the settings", () => {
    expect(validate({ "runbook.yaml": VALID }, "--profile", "R2").stdout).toContain("missing-assert");
    expect(validate({ "runbook.yaml": VALID, "rbk.yaml": "profile: R2" }).stdout).toContain("missing-assert");
  });
});

describe("paths", () => {
  test("a missing path and an empty folder give 2, and the other paths are still reported", () => {
    const { status, stdout, stderr } = validate({ "a.yaml": INVALID, "empty/x": "" }, "a.yml", "empty", "a.yaml");
    expect(status).toBe(2);
    expect(stderr).toMatch(/^rbk: a\.yml: there is no such .*"a\.yaml"\?\nrbk: empty: no runbook/);
    expect(stdout).toContain("--> a.yaml:9:10");
  });

  test("a file counts once, however it is named", () => {
    const cwd = scratch({ "a/runbook.yaml": VALID });
    symlinkSync("a/runbook.yaml", join(cwd, "link.runbook.yaml"));
    const { stdout } = rbk(["validate", ".", "a", "./a/runbook.yaml", join(cwd, "a")], { cwd });
    expect(stdout).toBe("1 runbook is valid.\n");
  });

  test("a file that cannot be read hides no other", () => {
    const cwd = scratch({ "b.runbook.yaml": new Uint8Array([0xff, 0xfe, 0]), "c.runbook.yaml": INVALID });
    symlinkSync("gone", join(cwd, "a.runbook.yaml"));
    const { status, stdout } = rbk(["validate"], { cwd });
    expect(status).toBe(1);
    expect(stdout.match(/(?<=--> )\w/g)).toEqual(["a", "b", "c"]);
  });

  test("bad settings are shown once, and stop only their own project", () => {
    const files = { "a/rbk.yaml": "strcit: true", "a/runbook.yaml": VALID, "a/b.runbook.yaml": VALID };
    const { status, stdout, stderr } = validate({ ...files, "runbook.yaml": VALID });
    expect(status).toBe(2);
    expect(stderr.match(/did you mean "strict"/g)).toHaveLength(1);
    expect(stdout).toBe("1 runbook is valid; 1 other problem on standard error.\n");
  });

  test("bad settings of the user's own stop everything", () => {
    const cwd = scratch({ "runbook.yaml": VALID, "config.yaml": "strcit: true" });
    const { status, stdout, stderr } = rbk(["validate"], { cwd, env: { RBK_CONFIG: "config.yaml" } });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toContain("1 | strcit: true");
  });
});

describe("the program", () => {
  test("prints its version", () => {
    const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    expect(rbk(["--version"])).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  });

  test.each([
    [["valdate"], 'did you mean "validate"?'],
    [["validate", "--stirct"], 'did you mean "--strict"?'],
    [["validate", "--format", "xml"], "pretty, json, sarif or github"],
    [[], "Usage: rbk"],
  ])("refuses %j with 2", (args, hint) => {
    expect(rbk(args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(hint) });
  });

  test("refuses a bad variable in one line", () => {
    const { status, stderr } = rbk(["validate"], { env: { RBK_ALLOW: "everything" } });
    expect(status).toBe(2);
    expect(stderr).toMatch(/^rbk: RBK_ALLOW: .*\n$/);
  });

  function piped(rest: string) {
    const cwd = scratch(Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`${n}.runbook.yaml`, INVALID])));
    const script = `"$0" "$1" validate ${rest}; exit "\${PIPESTATUS[0]}"`;
    return spawnSync("bash", ["-c", script, process.execPath, CLI], { cwd, env: cliEnvironment(), encoding: "utf8" });
  }

  test("keeps its exit code and its silence when the reader leaves", () => {
    expect(piped("| head -c 5")).toMatchObject({ status: 1, stdout: "error", stderr: "" });
  });

  test("gives a slow reader everything", () => {
    const { stdout } = piped("--format json | { sleep 0.5; cat; }");
    expect(stdout.length).toBeGreaterThan(65_536);
    expect(JSON.parse(stdout).diagnostics).toHaveLength(400);
  });

  test("fails when it cannot write its results", () => {
    expect(piped("0.runbook.yaml --fix 1< 1.runbook.yaml")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("rbk: cannot write the results"),
    });
  });

  test("colours only when asked to, off a terminal", () => {
    const cwd = scratch({ "runbook.yaml": INVALID });
    expect(rbk(["validate"], { cwd }).stdout).not.toContain("\x1b");
    expect(rbk(["validate"], { cwd, env: { FORCE_COLOR: "1" } }).stdout).toContain("\x1b[31merror");
  });
});
