import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ScriptedExecutor, Supervisor } from "rbk/supervisor";
import { checksOf, loadRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { action, book, check, step } from "../../../../test/support/runs.js";
import { history, task } from "./history.js";

test("gives failure rates, retries and durations, with waiting told apart", async () => {
  const past = history({
    "runbook.yaml": book([
      check("probe", "true", { on_fail: "retry(2)" }),
      action("change", "echo", { requires_approval: true }),
      step("gate", "review"),
    ]),
  });
  const fails = { exitCode: 1, durationMs: 50 };
  await past.play({ results: { probe: { durationMs: 10 }, change: { durationMs: 700 } }, waitMs: 90_000 });
  await past.play({ results: { probe: [fails, { durationMs: 20 }], change: { durationMs: 900 } }, waitMs: 30_000 });
  await past.play({ results: { probe: fails } });
  await past.play({ results: { probe: { durationMs: 30 } }, stopAt: "approval" });
  const { steps, runs } = await past.learn();
  expect(runs).toMatchObject({ read: 4, unfinished: 1 });
  expect(steps).toMatchObject([
    {
      runs: 4,
      failureRate: 0.25,
      retries: { visits: 2, total: 3, most: 2 },
      duration: { samples: 7, median: 50, max: 50 },
    },
    { runs: 2, failureRate: 0, duration: { median: 700, p95: 900 }, waiting: { median: 30_000, max: 90_000 } },
    { runs: 2, duration: undefined, waiting: { samples: 2, max: 90_000 } },
  ]);
});

test("a hold is one attempt, and a task's time leaves out the approval of its commands", async () => {
  const uses = ["exec:rm", "fs:write"];
  const past = history({
    "runbook.yaml": book(
      [
        check("bake", "true", { hold: { for: "1m", every: "30s" } }),
        task({ risk: "destructive", uses, requires_approval: true }),
      ],
      { capabilities: uses },
    ),
  });
  await past.play({ calls: [["rm old", { durationMs: 400 }]], waitMs: 5000 });
  await past.play({ stopAt: "task" });
  expect((await past.learn()).steps).toMatchObject([
    { runs: 2, visits: 2, retries: { total: 0 }, duration: { samples: 6 } },
    { runs: 1, visits: 1, interrupted: 0, duration: { max: 400 }, waiting: { max: 5000 } },
  ]);
});

test("goes by the file: through a link and as a callee, but not by its id, nor for checks only", async () => {
  const text = book([check("probe", "true")]);
  const call = step("call", "each", { runbook: "runbook.yaml", on_fail: "abort" });
  const past = history({
    "runbook.yaml": text,
    "copy/runbook.yaml": text,
    "caller.yaml": book([call], { id: "caller" }),
  });
  symlinkSync(past.folder, join(past.folder, "link"));
  for (const runbook of ["link/runbook.yaml", "copy/runbook.yaml", "caller.yaml"]) await past.play({ runbook });
  const supervisor = new Supervisor({ env: past.env, executor: new ScriptedExecutor(() => ({})) });
  await (await supervisor.start(checksOf(await loadRunbook(past.file)))).advance();
  const { runs, steps } = await past.learn();
  expect(runs).toMatchObject({ read: 2, asCallee: 1, namesakes: 1, checksOnly: 1, damaged: [] });
  expect(steps[0].runs).toBe(2);
});

test("names a damaged journal and goes on", async () => {
  const past = history({ "runbook.yaml": book([check("probe", "true")]) });
  const [edited, emptied] = await past.repeat(3);
  writeFileSync(past.journalOf(edited), readFileSync(past.journalOf(edited), "utf8").replace('"passed"', '"failed"'));
  writeFileSync(past.journalOf(emptied), "");
  writeFileSync(join(past.env.RBK_HOME, "runs", "stray file"), "");
  const { runs, steps } = await past.learn();
  expect(runs.damaged).toMatchObject([{ run: edited, reason: expect.stringContaining("hash") }, { run: emptied }]);
  expect(steps[0]).toMatchObject({ runs: 1, failed: 0 });
});

test("an earlier version counts only for the steps that mean the same", async () => {
  const script = action("script", "./job.sh", { risk: "write", uses: [] });
  const past = history({
    "runbook.yaml": book([check("kept", "echo one"), check("altered", "echo two"), script], {
      files: ["job.sh"],
      capabilities: ["exec:./job.sh"],
    }),
    "job.sh": "true",
  });
  await past.repeat(2);
  past.edit("Do kept", "Read it");
  past.edit("echo two", "echo three");
  writeFileSync(join(past.folder, "job.sh"), "false");
  await past.play();
  const { runs, steps } = await past.learn();
  expect(runs.earlier).toBe(2);
  expect(steps.map(({ runs, outdated }) => [runs, outdated])).toEqual([
    [3, 0],
    [1, 2],
    [1, 2],
  ]);
});
