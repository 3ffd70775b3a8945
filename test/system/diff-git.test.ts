import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { CLI } from "../support/cli.js";
import { blocks } from "../support/docs.js";
import { GIT_INIT, shell, succeed } from "../support/package.js";
import { completed } from "../support/runbooks.js";
import { scratch } from "../support/scratch.js";

const PAGE = "docs/reviewing.md";
const [RUNBOOK, WORKFLOW] = blocks(PAGE, "yaml");
const LOOSEN = "sed -i 's/lte: 0/lte: 3/'";
const COMMIT = "git add -A && git commit -qm Change";

const book = (id, step, top) =>
  JSON.stringify(completed({ id, ...top, steps: [{ id: "only", on_fail: "abort", ...step }] }));

function repository(files) {
  const [folder, bin, temporary] = [scratch(files), scratch(), scratch()];
  symlinkSync(CLI, join(bin, "rbk"));
  succeed(`${GIT_INIT} && git checkout -qb main && ${COMMIT}`, folder);
  const run = (script, env) =>
    shell(script, folder, { PATH: bin + delimiter + process.env.PATH, TMPDIR: temporary, ...env });
  return { folder, temporary, run };
}

test("the guide's example prints what the guide shows, and leaves no scratch folder", () => {
  const { run, temporary } = repository({ "runbook.yaml": RUNBOOK });
  expect(run(blocks(PAGE, "sh")[0])).toEqual({ status: 1, output: blocks(PAGE, "text")[0] });
  expect(readdirSync(temporary)).toEqual([]);
});

test("the guide's pull request step judges the branch alone, and fails once it widens", () => {
  const { run, folder } = repository({
    "ops/runbook.yaml": RUNBOOK,
    "old/runbook.json": book("old", { kind: "action" }),
  });
  run(`git checkout -qb topic && git mv ops ops-moved && git rm -qr old && ${COMMIT}`);
  run(`git checkout -q main && sed -i 's/retry(2)/abort/' ops/runbook.yaml && ${COMMIT} && git checkout -q topic`);
  const env = { BASE: "main", GITHUB_STEP_SUMMARY: join(scratch(), "summary") };
  const step = load(WORKFLOW)[0].run;
  expect(run(step, env)).toEqual({ status: 0, output: "" });
  writeFileSync(join(folder, "new.runbook.json"), book("new", { kind: "action" }));
  run(`${LOOSEN} ops-moved/runbook.yaml && ${COMMIT}`);
  expect(run(step, env)).toEqual({ status: 1, output: "" });
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, "utf8")).toMatch(
    /none widens.*is removed.*3 changed in meaning, and 2 widen.*`new.runbook.json`.*is new.*its assert is looser/s,
  );
});

test("each way to name two versions finds the same widening", () => {
  const { run } = repository({ "on call/é/runbook.yaml": RUNBOOK });
  run(`git tag v1.0 && ${LOOSEN} 'on call/é/runbook.yaml' && ${COMMIT}`);
  const forms = [
    "rbk diff HEAD~1",
    "rbk diff v1.0 HEAD",
    "rbk diff v1.0..main",
    "rbk diff HEAD^ HEAD -- 'on call'",
    "rbk diff HEAD~1 clear-cache",
    "rbk diff 'HEAD~1:on call/é/runbook.yaml' 'HEAD:on call/é'",
    "rbk diff 'HEAD~1:on call/é/runbook.yaml' HEAD",
    "cd 'on call/é' && rbk diff HEAD~1 runbook.yaml",
    "cd 'on call/é' && rbk diff HEAD~1:./runbook.yaml runbook.yaml",
  ];
  for (const form of forms)
    expect(run(form), form).toEqual({ status: 1, output: expect.stringContaining("is looser") });
  expect(run("rbk diff HEAD HEAD~1").status).toBe(0);
});

test("a revision's callees, links, files and settings are its own", () => {
  const programs = (effect) => JSON.stringify({ programs: { acme: { effect } } });
  const { run, folder } = repository({
    "ops/runbook.json": book(
      "top",
      { kind: "call", runbook: "../shared/inner.json" },
      { capabilities: ["exec:acme", "fs:write"] },
    ),
    "lib/inner.json": book(
      "inner",
      { kind: "action", run: "acme", requires_approval: true },
      { capabilities: ["exec:acme", "fs:write"], files: ["data.sql"] },
    ),
    "lib/data.sql": "select 1",
    "rbk.yaml": programs("destructive"),
  });
  run(`ln -s lib shared && ${COMMIT}`);
  const after = (edit) => run(`git checkout -q . && ${edit} && rbk diff HEAD ops`);
  expect(after("true")).toMatchObject({ status: 0 });
  expect(after("sed -i s/true/false/ lib/inner.json && sed -i s/destructive/write/ rbk.yaml").output).toMatch(
    /only\/only: its command is rated lower.*no longer needs approval/s,
  );
  expect(after("echo drop > lib/data.sql")).toEqual({
    status: 1,
    output: expect.stringContaining("data.sql has other"),
  });
  run(`git checkout -q . && ln -sfn ${join(folder, "lib")} shared && ${COMMIT}`);
  expect(after("true")).toEqual({ status: 2, output: expect.stringContaining("leads out of the repository") });
});

test("what git ignores is no new runbook, and a deleted one is named by its path", () => {
  const { run } = repository({ "a/runbook.yaml": RUNBOOK, ".gitignore": "build\n", "build/runbook.yaml": RUNBOOK });
  expect(run("rbk diff HEAD").status).toBe(0);
  expect(run("rm -r a && rbk diff HEAD a/runbook.yaml")).toEqual({
    status: 0,
    output: expect.stringContaining("is removed"),
  });
});

test("a folder that is named through a link is compared", () => {
  const { run } = repository({ "ops/runbook.yaml": RUNBOOK });
  const { status, output } = run(`ln -s ops link && ${COMMIT} && ${LOOSEN} ops/runbook.yaml && rbk diff HEAD link`);
  expect([status, output]).toEqual([1, expect.stringContaining("is looser")]);
});

test("what cannot be compared is refused with its cause", () => {
  const { run } = repository({ "ops/runbook.yaml": RUNBOOK.replace("abort", "nowhere") });
  run("git branch ops");
  const refusals = {
    "rbk diff HEAD": "--> HEAD:ops/runbook.yaml:12:14",
    "rbk diff ops HEAD": "both a revision and",
    "rbk diff mian HEAD": "git knows no such revision",
    "rbk diff HEAD~9...HEAD": "fetch it first",
    "rbk diff HEAD HEAD nothing/here": "neither version holds",
    "rbk diff HEAD:gone.yaml HEAD": 'HEAD holds no "gone.yaml"',
    "rbk diff -- --output=x:ops HEAD": "git knows no revision",
  };
  for (const [command, cause] of Object.entries(refusals))
    expect(run(command), command).toEqual({ status: 2, output: expect.stringContaining(cause) });
});

test("reading a revision starts no program that the repository's settings name", () => {
  const { run, folder } = repository({ "runbook.yaml": RUNBOOK, ".gitattributes": "*.yaml diff=x filter=x\n" });
  for (const key of ["diff.x.textconv", "filter.x.smudge", "filter.x.clean", "core.fsmonitor", "core.pager"])
    run(`git config ${key} 'touch ${join(folder, "ran")}; cat'`);
  expect(run("touch runbook.yaml && rbk diff HEAD").status).toBe(0);
  expect(existsSync(join(folder, "ran"))).toBe(false);
});
