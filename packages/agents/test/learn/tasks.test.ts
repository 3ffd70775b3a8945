import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Versions } from "rbk/supervisor";
import { expect, test } from "vitest";
import { book, check, step } from "../../../../test/support/runs.js";
import { history, type Play, task } from "./history.js";

const USES = ["exec:ls", "exec:cp", "exec:rm", "exec:cat", "exec:mkdir", "fs:write:out"];
const inputs = { name: { type: "string", default: "report" } };
const project = (more = {}, before = [], after = [], files = {}) =>
  history({
    "runbook.yaml": book([...before, task({ uses: USES, ...more }), ...after], { inputs, capabilities: USES }),
    ...files,
  });
const NAMES = ["alpha", "ls", "two words"];

test("three runs make steps, with inputs and captures as placeholders and failed attempts left out", async () => {
  const read = check("read", "echo", { capture: { tag: { path: "$.stdout", type: "name" } }, next: "work" });
  const past = project({ on_fail: "last" }, [read], [check("last", "true")]);
  const script = (n: number): Play => {
    const word = n === 2 ? `"${NAMES[n]}"` : NAMES[n];
    const slips = n === 1 ? [["ls nowhere", { exitCode: 2 }]] : [];
    return {
      inputs: { name: NAMES[n] },
      results: { read: { stdout: `v${n}` } },
      calls: [...slips, `ls  ${word}`, `cp ${word} out/copy-v${n}`],
    };
  };
  const runs = await past.repeat(2, script);
  expect((await past.learn()).on("tasks")).toMatchObject([{ verdict: "too_little", needs: 1 }]);

  runs.push(await past.play(script(2)));
  const { on, next } = await past.learn();
  expect(on("tasks")).toMatchObject([
    { verdict: "proposed", runs, notes: expect.arrayContaining([expect.stringContaining("ls nowhere")]) },
  ]);
  expect(next.steps).toMatchObject([
    { next: next.steps[1].id },
    { kind: "check", run: "ls {{inputs.name}}", on_fail: "last", on_error: "last" },
    {
      id: "work",
      kind: "action",
      run: "cp {{inputs.name}} out/copy-{{steps.read.tag}}",
      uses: ["fs:write:out"],
      on_fail: "last",
    },
    { id: "last" },
  ]);
  expect(next.capabilities).toEqual(["exec:ls", "exec:cp", "fs:write:out"]);
});

test("a gate goes on to cover each action, and a command that a person approved stays approved", async () => {
  const past = project({ risk: "destructive" }, [step("gate", "approve", { approves: ["work"] })]);
  await past.repeat(3, { calls: ["mkdir out/new", "rm out/old"] });
  const [gate, make, remove] = (await past.learn()).next.steps;
  expect(gate.approves).toEqual([make.id, remove.id]);
  expect([make.requires_approval, remove.requires_approval, remove.risk]).toEqual([undefined, true, "destructive"]);
});

test("commands that are retried or undone together stay together, each in its own shell", async () => {
  const undo = step("rollback", "undo", { run: "rm -r out/new", uses: ["fs:write:out"] });
  const past = project({ rollback_ref: "undo", on_fail: { retry: 1, then: "rollback" } }, [], [undo]);
  await past.repeat(3, { calls: ["ls a && ls b", "mkdir out/new"] });
  expect((await past.learn()).next.steps[0]).toMatchObject({
    id: "work",
    run: "(\nls a && ls b\n)\nmkdir out/new",
    rollback_ref: "undo",
    on_fail: { retry: 1, then: "rollback" },
  });
});

test.each([
  [(n: number) => `${n}\n`, { path: "$.stdout" }],
  [(n: number) => JSON.stringify({ spare: 1, queue: { size: n } }), { path: "$.json.queue.size" }],
  [(n: number) => `spare: 1\nqueue size: ${n}\n`, { path: "$.stdout", match: "queue size:\\s*(\\S+)" }],
  [(n: number) => `  ${n} jobs.txt\n`, { path: "$.lines[0]", match: "^\\s*(\\S+)" }],
])("a capture is read from where it always stood: %#", async (print, reading) => {
  const past = project({ capture: { size: { type: "integer" } } });
  await past.repeat(3, (n) => ({
    calls: [["cat queue", { stdout: print(n) }], "mkdir out/new"],
    captures: { size: n },
  }));
  expect((await past.learn()).next.steps[0]).toMatchObject({
    id: "work",
    capture: { size: { ...reading, type: "integer" } },
  });
});

test.each<[string, object, (n: number) => Play]>([
  ["no input or capture explains", {}, (n) => ({ calls: [`ls part-${n}`] })],
  ["2 of its commands", {}, (n) => ({ calls: n === 0 ? ["ls", "ls out"] : ["ls"] })],
  ["whether it matters", { instruction: "Tidy {{inputs.name}}." }, () => ({ calls: ["ls rep"] })],
  ["no command that passed", {}, (n) => ({ calls: n === 0 ? [] : ["ls"] })],
  ["which is no command", {}, () => ({ calls: ["ls", { tool: "write", path: "out/a" }] })],
  ["is masked", {}, () => ({ calls: [`ls ghp_${"a1B2".repeat(9)}`] })],
  ["judged that it had failed", {}, (n) => ({ calls: ["ls"], failed: n === 3 })],
  ["a part of the work", {}, () => ({ calls: [["mkdir out/a && ls b", { exitCode: 2 }], "ls"] })],
  ["no input or capture explains", {}, (n) => ({ inputs: { name: `*.${n}` }, calls: [`ls *.${n}`] })],
  ["more than once", { instruction: "List {{inputs.name}}." }, () => ({ inputs: { name: "1" }, calls: ["ls -w 1 1"] })],
  [
    "the agent's judgement",
    { capture: { healthy: { type: "boolean" } } },
    () => ({ calls: [["cat health", { stdout: '{"paused":true}' }]], captures: { healthy: true } }),
  ],
])("it stays a task: %s", async (why, more, script) => {
  const past = project(more);
  await past.repeat(4, script);
  const { on, next } = await past.learn({ topics: ["tasks"] });
  expect(on("tasks")).toMatchObject([{ verdict: "declined", text: expect.stringContaining(why) }]);
  expect(on("tasks")[0].runs.length).toBeGreaterThan(0);
  expect(next).toBeUndefined();
});

test("a value that never varied becomes its placeholder, and the reviewer is told", async () => {
  const past = project();
  await past.repeat(3, { calls: ["ls report reports"] });
  const { next, on } = await past.learn();
  expect(next.steps[0].run).toBe("ls {{inputs.name}} reports");
  expect(on("tasks")[0].notes.join()).toContain('was "report" in every run');
});

test("a slight value that the task does not name stays as written, and the reviewer is told", async () => {
  const past = project();
  await past.repeat(3, { inputs: { name: "1" }, calls: ["ls -w 1"] });
  const { next, on } = await past.learn();
  expect(next.steps[0].run).toBe("ls -w 1");
  expect(on("tasks")[0].notes.join()).toContain('"1" stays as it is written');
});

test("another folder and the task's artifacts are kept", async () => {
  const past = project({ cwd: "out", artifacts: ["{{inputs.name}}.txt"] }, [], [], { "out/sub/a": "" });
  for (const name of ["one", "two", "three"]) {
    const run = await past.play({ inputs: { name }, stopAt: "task" });
    const open = await past.open(run);
    await open.exec("ls", { cwd: "sub" });
    await open.exec(`cp sub/a ${name}.txt`);
    writeFileSync(join(past.folder, "out", `${name}.txt`), "made");
    await open.finishTask();
    await open.advance();
  }
  expect((await past.learn()).next.steps).toMatchObject([
    { kind: "check", cwd: "out/sub" },
    { id: "work", cwd: "out", artifacts: ["{{inputs.name}}.txt"] },
  ]);
});

test("a Markdown runbook gets its figures and findings, and no stored proposal", async () => {
  const past = history({ "01-look.md": "# Look\n\n## List the files\n\n```sh\nls\n```\n" });
  await past.repeat(20);
  const { steps, proposal } = await past.learn({ dryRun: false });
  expect(steps[0].runs).toBe(20);
  expect(proposal).toMatchObject({ unstored: expect.stringContaining("rbk import") });
});

test("a person's work, and a run that went on to fail, prove nothing", async () => {
  const past = project({}, [], [check("verify", "true")]);
  await past.repeat(3, { byPerson: true });
  await past.repeat(3, { calls: ["ls"], results: { verify: { exitCode: 1 } } });
  expect((await past.learn()).on("tasks")).toMatchObject([{ verdict: "too_little", needs: 3 }]);
});

test.each([
  [
    "a gate",
    [step("gate", "ok", { approves: ["work"] })],
    {},
    { ok: "approve", work: ["failed", "retry", "approve", "done"] },
  ],
  ["a rollback", [], { rollback_ref: "undo" }, { work: ["failed", "retry", "done"] }],
])("a test in which a person retries the task goes on passing, with %s", async (_, before, more, answers) => {
  const tests = [{ name: "retried", answers, expect: { status: "succeeded", attempts: { work: 2 } } }];
  const after = "rollback_ref" in more ? [step("rollback", "undo", { run: "ls" })] : [];
  const files = { "runbook.test.json": JSON.stringify({ tests }) };
  const past = project({ risk: "destructive", on_fail: "ask", ...more }, before, after, files);
  await past.repeat(3, { calls: ["ls", "rm out/old"] });
  expect((await past.learn()).on("tasks")).toMatchObject([{ verdict: "proposed" }]);
});

const TESTS = `# Kept by hand.
tests:
  - name: it works
    answers:
      work: { choice: done, values: { size: 42 } }
    expect:
      status: succeeded
      path: [work, last]
      commands: { last: echo 42 }
  - name: the agent gives up # rare
    answers:
      work: failed
    expect: { status: aborted, not_run: [last] }
  - name: nobody comes
    answers:
      work: wait
    expect: { status: waiting }
`;

test("the proposal changes no file, and can be promoted with the tests that it brings", async () => {
  const last = check("last", "echo {{steps.work.size}}");
  const tests = TESTS.replace("tests:", "defaults:\n  steps:\n    last: {}\ntests:");
  const more = { capture: { size: { type: "integer" } }, risk: "destructive", rollback_ref: "undo" };
  const past = project(more, [], [last, step("rollback", "undo", { run: "mkdir out/old", uses: ["fs:write:out"] })], {
    "runbook.test.yaml": tests,
  });
  const before = readFileSync(past.file, "utf8");
  await past.repeat(3, (n) => ({
    calls: ["rm -r out/old", ["cat queue", { stdout: `size: ${n}\n` }]],
    captures: { size: n },
  }));
  const { proposal, nextTests, next, on } = await past.learn({ dryRun: false });
  expect(readFileSync(past.file, "utf8")).toBe(before);
  expect(proposal.tests).toMatch(/^# Kept by hand.*# rare/s);
  expect(nextTests.tests[0]).toMatchObject({
    steps: { work: { stdout: "size: 42\n" } },
    expect: { path: [next.steps[0].id, "work", "last"] },
  });
  expect(on("tasks")[0].notes.at(-1)).toContain("nobody comes");
  expect((await past.learn({ dryRun: false })).proposal.id).toBe(proposal.id);

  const review = await new Versions({ env: past.env }).review({ promote: proposal.id });
  expect(review).toMatchObject({
    obstacles: [],
    difference: { widens: false },
    tests: { result: { passed: true, total: 3 } },
  });
});
