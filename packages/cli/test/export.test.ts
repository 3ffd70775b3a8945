import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, cliEnvironment, rbk } from "../../../test/support/cli.js";
import { blocks } from "../../../test/support/docs.js";
import { scratch } from "../../../test/support/scratch.js";
import { INVALID } from "./validate-runbooks.js";

const RUNBOOK = `rbk: 1
id: greet
title: Greet people
files: [lib/greeting.txt, ../shared.txt]
inputs:
  text: { type: string }
  names: { type: list, items: string }
  times: { type: integer, default: 1, max: 3 }
  token: { type: string, secret: true, env: GREET_TOKEN }
capabilities: [exec:cat, exec:seq, exec:head, exec:sh]
steps:
  - id: say
    kind: check
    title: Say it
    env: { ALL: "{{inputs.times}} times", TOKEN: "{{inputs.token}}" }
    run: |
      seq 100000 | head -n {{inputs.times}}
      cat lib/greeting.txt ../shared.txt
      printf '<%s>' 'a {{inputs.text}}' {{inputs.names}} "$ALL" "\${#TOKEN}"
    expect: It is said.
    on_fail: abort
  - { id: approve, kind: gate, title: Approve it, approves: [other] }
  - { id: other, kind: action, title: Use sh, shell: sh, run: 'echo "$T"', env: { T: "{{inputs.text}}" }, risk: write, uses: [], on_fail: abort }
`;
const FILES = { "ops/runbook.yaml": RUNBOOK, "ops/lib/greeting.txt": "hello\n", "shared.txt": "all\n" };
const EXPORT = ["export", "--skill", "ops", "-o", "my skills"];

test("the scripts run without rbk or the runbook, and values stay data", () => {
  const cwd = scratch(FILES);
  const { status, stdout, stderr } = rbk(EXPORT, { cwd, env: { GREET_TOKEN: "hunter2-hunter2" } });
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(/Approvals: .*"approve".*"other".*Masking: .*"token".*rbk run ops/s);
  rmSync(join(cwd, "ops"), { recursive: true });
  expect(spawnSync("grep", ["-r", "hunter2", "my skills"], { cwd }).status).toBe(1);

  const text = 'it\'s $(touch x) `a` "*"\nb';
  const values = { INPUT_TEXT: text, INPUT_NAMES: "a b\n*\n", INPUT_TIMES: "2", GREET_TOKEN: "four" };
  const run = (step: string, more = {}) =>
    spawnSync("bash", [`my skills/greet/steps/${step}.sh`], {
      cwd,
      env: cliEnvironment({ ...values, ...more }),
      encoding: "utf8",
    });
  expect(run("say")).toMatchObject({ status: 0, stdout: `1\n2\nhello\nall\n<a ${text}><a b><*><2 times><4>` });
  expect(run("other")).toMatchObject({ status: 0, stdout: `${text}\n` });
  for (const wrong of [
    { INPUT_TIMES: "1+1" },
    { INPUT_TIMES: "4" },
    { INPUT_TEXT: undefined },
    { INPUT_NAMES: "a\n-f" },
    { INPUT_NAMES: "" },
  ])
    expect(run("say", wrong)).toMatchObject({
      status: 126,
      stdout: "",
      stderr: expect.stringContaining(Object.keys(wrong).join()),
    });
});

test("nothing is overwritten, and a dry run writes nothing", () => {
  const cwd = scratch({ ...FILES, "my skills/greet/SKILL.md": "mine" });
  for (const more of [[], ["--dry-run"]])
    expect(rbk([...EXPORT, ...more], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("already exists"),
    });
  expect(readFileSync(join(cwd, "my skills/greet/SKILL.md"), "utf8")).toBe("mine");
  const planned = JSON.parse(rbk(["export", "--skill", "ops", "--dry-run", "--json"], { cwd }).stdout);
  expect(planned).toMatchObject({ written: false, files: expect.arrayContaining(["scripts/shared.txt"]) });
  expect(existsSync(join(cwd, "greet"))).toBe(false);
});

test("an invalid runbook, or one that lacks a file, is not exported", () => {
  const cwd = scratch({ "ops/runbook.yaml": RUNBOOK, "bad/runbook.yaml": INVALID });
  expect(rbk(EXPORT, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("greeting.txt") });
  expect(rbk(["export", "--skill", "bad"], { cwd }).status).toBe(1);
  expect(readdirSync(cwd)).toEqual(["bad", "ops"]);
});

test("the guide's commands work", () => {
  const script = `set -e; rbk() { "$NODE" "$CLI" "$@"; }; ${blocks("docs/exporting.md", "sh").join("\n")}`;
  const env = cliEnvironment({ NODE: process.execPath, CLI });
  const { stdout, stderr } = spawnSync("bash", ["-c", script], { cwd: scratch(), env, encoding: "utf8" });
  expect(stdout, stderr).toMatch(/No longer enforced.*\n\d+$/s);
});
