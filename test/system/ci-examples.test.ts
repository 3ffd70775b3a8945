// Runs the examples in docs/ci.md as they are printed there.
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { calling, INVALID, VALID } from "../../packages/cli/test/validate-runbooks.js";
import { CLI, ROOT } from "../support/cli.js";
import { GIT_INIT, shell, succeed } from "../support/package.js";
import { scratch } from "../support/scratch.js";

const page = readFileSync(join(ROOT, "docs", "ci.md"), "utf8");
const example = (language: string) => page.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";
const pathWith = (folder: string) => folder + delimiter + process.env.PATH;

function repositoryWithHook(files: Record<string, string>) {
  const [folder, bin] = [scratch(files), scratch()];
  symlinkSync(CLI, join(bin, "rbk"));
  succeed(GIT_INIT, folder);
  writeFileSync(join(folder, ".git", "hooks", "pre-commit"), example("sh"), { mode: 0o755 });
  return (staging: string) => shell(`${staging} && git commit -qm Change`, folder, { PATH: pathWith(bin) });
}

test("the hook judges what is staged, whatever the work tree holds", () => {
  const commit = repositoryWithHook({ "on call/runbook.yaml": INVALID, good: VALID, bad: INVALID });
  expect(commit("git add . && cp good 'on call/runbook.yaml'")).toEqual({
    status: 1,
    output: expect.stringContaining("--> on call/runbook.yaml:9:10"),
  });
  expect(commit("git add . && cp bad 'on call/runbook.yaml'")).toEqual({ status: 0, output: "1 runbook is valid.\n" });
});

test("the hook stops the removal of a runbook that another calls", () => {
  const commit = repositoryWithHook({ "a.runbook.yaml": calling("b.runbook.yaml"), "b.runbook.yaml": VALID });
  expect(commit("git add .").status).toBe(0);
  expect(commit("git rm -q b.runbook.yaml")).toEqual({ status: 1, output: expect.stringContaining("invalid-call") });
});

test("the hook judges a Markdown runbook too", () => {
  const commit = repositoryWithHook({ "runbooks/disk.md": "# Look\n\n```sh name=look timeout=soon\ndf\n```\n" });
  expect(commit("git add .")).toEqual({ status: 1, output: expect.stringContaining("--> runbooks/disk.md") });
});

test("the hook lets a repository without runbooks commit", () => {
  const commit = repositoryWithHook({ "not-a-runbook.yaml": "a: 1" });
  expect(commit("git add .")).toEqual({ status: 0, output: "" });
});

test("the workflow's scripts install rbk, and fail with an annotation until the runbook is valid", () => {
  const workflow = load(example("yaml")) as { jobs: { validate: { steps: { run?: string }[] } } };
  const [install = "", validate = ""] = workflow.jobs.validate.steps.flatMap(({ run }) => run ?? []);
  const [checkout, prefix] = [scratch({ "ops/runbook.yaml": INVALID }), scratch()];
  // A git URL would build rbk again, which package.test.ts does already.
  const packed = scratch();
  succeed('npm pack --ignore-scripts "$SOURCE" && mv rbk-*.tgz rbk.tgz', packed, { SOURCE: ROOT });
  const env = {
    RBK_SOURCE: join(packed, "rbk.tgz"),
    RUNNER_TEMP: scratch(),
    GITHUB_WORKSPACE: checkout,
    npm_config_prefix: prefix,
    NPM_CONFIG_PREFIX: prefix,
    PATH: pathWith(join(prefix, "bin")),
  };
  succeed(install, checkout, env);
  expect(succeed("command -v rbk", checkout, env)).toContain(prefix);
  expect(shell(validate, checkout, env)).toEqual({
    status: 1,
    output: expect.stringMatching(/^::error file=ops\/runbook.yaml,line=9,/),
  });
  writeFileSync(join(checkout, "ops", "runbook.yaml"), VALID);
  succeed(validate, checkout, env);
});
