import { ScriptedClock, Supervisor } from "rbk/supervisor";
import { loadRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { ALLOW_ALL, action, book, check, manual, outcomes, step, workplace } from "../../../test/support/runs.js";

/** The arguments of the printed command that holds `word`. */
const printed = (text: string, word: string) =>
  (text.split("\n").find((line) => line.startsWith("  rbk ") && line.includes(word)) ?? "").trim().split(" ").slice(1);

const gated = book(
  [
    check("look", "echo 3", { capture: { n: { path: "$.stdout", type: "integer" } } }),
    step("gate", "approve", { approves: ["drop"] }),
    action("drop", "rm data", { risk: "destructive", rollback_ref: "restore" }),
    step("rollback", "restore", { run: "echo {{steps.look.n}} > data", leaves: "The old text is lost." }),
  ],
  { capabilities: ["exec:rm", "fs:write"], outputs: { n: "{{steps.look.n}}" } },
);

test("a gate waits, the printed command approves it once, and the ended run can be read and undone", () => {
  const place = workplace({ "runbook.yaml": gated, data: "old" });
  const { status, summary, stderr } = place.run(["--reason", "disk alert"]);
  const { run } = summary;
  expect(status).toBe(3);
  expect(summary).toMatchObject({
    status: "waiting",
    steps: [{ id: "look", attempt: 1, outcome: "passed" }],
    waiting: { for: "approval", step: "approve", choices: ["approve", "deny"] },
  });
  expect(summary.waiting?.text).toMatch(/rm data[\s\S]*echo 3 > data[\s\S]*old text is lost/);
  expect(place.rbk(["approve", run, "--code", "WRONG"]).status).toBe(2);
  expect(place.rbk(printed(stderr, "approve")).status).toBe(0);
  expect(place.rbk(printed(stderr, "approve")).status).toBe(2);
  expect(place.has("data")).toBe(true);
  expect(place.json(["resume", run])).toMatchObject({ status: 0, summary: { status: "succeeded", outputs: { n: 3 } } });
  expect(place.has("data")).toBe(false);

  place.rbk(["note", run, "see", "*ticket*"]);
  expect(place.json(["status"]).summary).toMatchObject([{ run, status: "succeeded" }]);
  expect(place.rbk(["status", run.slice(-8)]).stdout).toMatch(/disk alert[\s\S]*passed +drop/);
  expect(place.rbk(["log", run]).stdout).toMatch(/answered "approve"[\s\S]*rm data[\s\S]*see \*ticket\*/);
  expect(place.rbk(["log", run, "--format", "markdown"]).stdout).toMatch(/^# Run[\s\S]*see \\\*ticket\\\*/);
  expect(place.rbk(["log", run, "--verify"]).stdout).toContain("is intact");
  expect(place.json(["rollback", run])).toMatchObject({ status: 1, summary: { status: "rolled_back" } });
  expect(place.read("data")).toBe("3\n");
});

test("with --wait, a denial from another process ends the run", async () => {
  const place = workplace({ "runbook.yaml": gated, data: "old" });
  const waiting = place.start(["run", "runbook.yaml", "--wait", ...ALLOW_ALL]);
  await expect.poll(waiting.text, { timeout: 20_000 }).toContain("rbk deny");
  expect(place.rbk(printed(waiting.text(), "deny")).status).toBe(0);
  expect(await waiting.status).toBe(1);
  expect(waiting.text()).toContain('step "approve" was not approved');
  expect(place.has("data")).toBe(true);
});

test("a person does, decides, judges and skips", () => {
  const place = workplace({
    "runbook.yaml": book(
      [
        manual("count", { capture: { n: { type: "integer" } } }),
        step("task", "tidy", { instruction: "Tidy.", risk: "read", uses: [], on_fail: "abort" }),
        step("decision", "pick", {
          cases: [
            { label: "stop", next: "abort" },
            { label: "go on", next: "look" },
          ],
        }),
        check("look", "echo saw {{steps.count.n}}", { assert: undefined }),
        action("try", "exit 7", { on_fail: "ask" }),
      ],
      { outputs: { n: "{{steps.count.n}}" } },
    ),
  });
  let result = place.run();
  const { run } = result.summary;
  expect(place.rbk(["answer", run, "done", "--value", "n=many"]).status).toBe(2);
  for (const [kind, ...answer] of [
    ["manual", "done", "--value", "n=4"],
    ["task", "done"],
    ["decision", "go on"],
    ["judgement", "pass"],
    ["failure", "skip"],
  ]) {
    expect(result.summary.waiting?.for).toBe(kind);
    expect(place.rbk(["answer", run, ...answer])).toMatchObject({ status: 0 });
    result = place.json(["resume", run]);
  }
  expect(result).toMatchObject({ status: 0, summary: { outputs: { n: 4 } } });
});

test("a printed answer that is run again does not answer the next question", () => {
  const place = workplace({ "runbook.yaml": book([manual("one"), manual("two")]) });
  const { stderr, summary } = place.run();
  expect(place.rbk(printed(stderr, " done")).status).toBe(0);
  place.rbk(["resume", summary.run]);
  expect(place.rbk(printed(stderr, " done")).status).toBe(2);
});

test("a call runs once an item and gives its outputs, and a hold samples", () => {
  const place = workplace({
    "runbook.yaml": book(
      [
        step("call", "each", {
          runbook: "./one.yaml",
          for_each: { in: "{{inputs.nodes}}", as: "node" },
          on_fail: "abort",
        }),
        check("bake", "true", { hold: { for: "1s", every: "500ms" } }),
      ],
      { inputs: { nodes: { type: "list", items: "name" } }, outputs: { seen: "{{steps.each.seen}}" } },
    ),
    "one.yaml": book(
      [check("see", "echo {{inputs.node}}!", { capture: { s: { path: "$.stdout", type: "string" } } })],
      {
        id: "one",
        inputs: { node: { type: "name" } },
        outputs: { seen: "{{steps.see.s}}" },
      },
    ),
  });
  const { summary } = place.run(["--input", "nodes=a,b"]);
  expect(summary.outputs).toEqual({ seen: ["a!", "b!"] });
  expect(place.records(summary.run)).toContainEqual(expect.objectContaining({ step: "bake", sample: 2 }));
});

test("an artifact must be new and not empty", () => {
  const write = (id: string, run: string, next: string) => action(id, run, { artifacts: [id], on_fail: next });
  const steps = [
    write("stale", "true", "empty"),
    write("empty", ": >> empty", "absent"),
    write("absent", "true", "fresh"),
    write("fresh", "echo x > fresh", "abort"),
  ];
  const place = workplace({ "runbook.yaml": book(steps, { capabilities: ["fs:write"] }), stale: "old" });
  expect(outcomes(place.run().summary)).toEqual(["stale failed", "empty failed", "absent failed", "fresh passed"]);
});

test("a failure early in a script or a pipe is never a pass", () => {
  const steps = [
    action("early", "false\necho ok", { on_fail: "seven" }),
    action("seven", "exit 7", { on_fail: "count" }),
    check("count", "cat missing.log | grep -c ERROR", { assert: { path: "$.stdout", eq: 0 } }),
  ];
  const place = workplace({ "runbook.yaml": book(steps, { capabilities: ["exec:cat", "exec:grep"] }) });
  const { status, summary } = place.run();
  expect([status, ...outcomes(summary)]).toEqual([1, "early failed", "seven failed", "count broken"]);
  expect(place.records(summary.run)).toContainEqual(expect.objectContaining({ step: "seven", exit_code: 7 }));
});

test("an invalid runbook exits 1, and a run that does not exist 2", () => {
  const place = workplace({ "runbook.yaml": book([action("a", "true", { next: "nowhere" })]) });
  expect(place.rbk(["run", "runbook.yaml"])).toMatchObject({ status: 1, stdout: "" });
  expect(place.rbk(["resume", "nothing"])).toMatchObject({ status: 2, stdout: "" });
});

test("an expired question offers no answer, and the plan says when it expires", () => {
  const place = workplace({ "runbook.yaml": book([step("gate", "review", { timeout: "500ms" })]) });
  expect(place.rbk(["run", "runbook.yaml", "--dry-run"]).stdout).toMatch(/expires +after 500ms with no answer/);
  const { run } = place.run().summary;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
  const { stdout } = place.rbk(["status", run]);
  expect(stdout).toContain("It can no longer be answered.");
  expect(stdout).not.toContain("rbk approve");
});

test("each round of a for_each names its item, in the journal and in what can be undone", () => {
  const name = { type: "name" };
  const each = { runbook: "./node.yaml", for_each: { in: "{{inputs.nodes}}", as: "node" }, on_fail: "escalate" };
  const place = workplace({
    "runbook.yaml": book([step("call", "each", { ...each, next: "escalate" })], {
      inputs: { nodes: { type: "list", items: "name", default: ["a", "b"] } },
    }),
    "node.yaml": book(
      [action("mark", "echo {{inputs.node}}", { rollback_ref: "unmark" }), step("rollback", "unmark", { run: "true" })],
      { id: "node", inputs: { node: name } },
    ),
  });
  const { run, ending } = place.run().summary;
  expect(ending?.offered.map(({ item }) => item)).toEqual(["node=b", "node=a"]);
  const skipping = (name: string) => ["rollback", run, "--skip", name];
  expect(place.rbk(skipping("each/mark")).stderr).toContain("nothing to roll back but what is skipped");
  expect(place.rbk(skipping("each/mark:node=c")).stderr).toContain("no rollback is on offer");
  expect(place.json(skipping("each/mark:node=b")).summary.ending).toMatchObject({
    owed: [],
    offered: [{ item: "node=b" }],
  });
  const records = place.rbk(["log", run, "--format", "json"]).stdout;
  // Two marks, the two on offer, the one undone, and the one still on offer.
  expect(records.match(/(?<="item": ?"node=)\w/g)?.join("")).toBe("abbaab");
});

test("an approval that is shown again says how old it is, even after a note", async () => {
  const place = workplace({ "runbook.yaml": gated, data: "old" });
  expect(place.run().all).not.toContain("This was asked");
  const clock = new ScriptedClock(Date.now() - 2 * 3_600_000);
  const supervisor = new Supervisor({ allow: ["*"], env: place.env, cwd: place.folder, clock });
  const run = await supervisor.start(await loadRunbook(place.folder));
  await run.advance();
  place.rbk(["note", run.id, "still waiting"]);
  for (const command of ["status", "resume"])
    expect(place.rbk([command, run.id]).stdout).toMatch(/\(1s ago\).*This was asked 2h(1m)? ago/s);
});

test("an answer with a value of another name is told the names", () => {
  const place = workplace({ "runbook.yaml": book([manual("count", { capture: { lines: { type: "integer" } } })]) });
  expect(place.rbk(["answer", place.run().summary.run, "done", "--value", "errors=2"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no value "errors"; it takes "lines"'),
  });
});
