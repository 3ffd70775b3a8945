import fc from "fast-check";
import { covers, diffRunbooks, loadRunbook, validateRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { action, book, check, step } from "../../../../test/support/runs.js";
import { history, type Play, task } from "./history.js";

const USES = ["exec:ls", "exec:curl", "exec:./own.sh", "net", "fs:write:out", "env:TOKEN_FILE", "tool:WebFetch"];
const open = () => history({ "runbook.yaml": book([task({ uses: USES })], { capabilities: USES }) });

test.each<[string, (n: number) => Play["calls"], string[]]>([
  ["known programs", (n) => [`ls ${n}`], ["exec:ls", "env:TOKEN_FILE", "tool:WebFetch"]],
  ["a hook that was watching", (n) => [{ tool: "shell", command: `ls ${n}` }], ["exec:ls", "env:TOKEN_FILE"]],
  ["a program that rbk cannot read", (n) => [`./own.sh ${n}`], USES.slice(2)],
  [
    "a use in one run, which failed",
    (n) => (n === 0 ? [["curl localhost", { exitCode: 7 }], "ls"] : [`ls ${n}`]),
    ["exec:ls", "exec:curl", "net", "env:TOKEN_FILE", "tool:WebFetch"],
  ],
])("rights that were never used go: %s", async (_, calls, left) => {
  const past = open();
  await past.repeat(3, (n) => ({ calls: calls(n) }));
  const { next } = await past.learn();
  expect([next.steps[0].uses, next.capabilities]).toEqual([left, left]);
});

test("a task that nobody did in rbk's sight keeps its rights", async () => {
  const past = open();
  await past.repeat(3, { byPerson: true });
  await past.repeat(3, { calls: [] });
  await past.repeat(3, { stopAt: "task" });
  const { on, proposal } = await past.learn();
  expect(on("rights")).toMatchObject([{ verdict: "too_little", needs: 3 }]);
  expect(proposal).toBeUndefined();
});

test("budgets are cut with a margin after 20 runs, but not where that is dangerous", async () => {
  const rights = ["exec:rm", "fs:write"];
  const steps = [
    check("poll", "true", { on_fail: { retry: 30, delay: "2s" } }),
    check("bake", "true", { hold: { for: "1m", every: "1m" }, on_fail: "retry(30)", timeout: "1m" }),
    action("build", "echo", { timeout: "2h" }),
    action("wipe", "rm old", { rollback_ref: "undo", timeout: "2h", on_fail: "retry(30)" }),
    step("rollback", "undo", { run: "echo", timeout: "2h" }),
  ];
  const spent = {
    name: "never ready",
    steps: { poll: { exit_code: 1 } },
    expect: { status: "aborted", attempts: { poll: 31 } },
  };
  const past = history({
    "runbook.yaml": book(steps, { capabilities: rights }),
    "runbook.test.json": JSON.stringify({ tests: [spent] }),
  });
  const results = { poll: [{ exitCode: 1 }, { exitCode: 1 }, { durationMs: 20_000 }], build: { durationMs: 50_000 } };
  await past.repeat(19, { results });
  expect((await past.learn()).on("budgets").map(({ needs }) => needs)).toEqual([1, 1, 1]);
  await past.play();
  const { next, proposal } = await past.learn();
  expect(next.steps).toMatchObject([
    { timeout: "2m", on_fail: { retry: 6, delay: "2s" } },
    steps[1],
    { timeout: "10m" },
    steps[3],
    steps[4],
  ]);
  expect(JSON.parse(proposal.tests).tests[0].expect.attempts).toEqual({ poll: 7 });
});

test("a budget that is too small is raised for a check, and is advice for a change", async () => {
  const more = { timeout: "10s", on_fail: "retry(1)" };
  const past = history({ "runbook.yaml": book([action("push", "echo", more), check("probe", "true", more)]) });
  const slow = [{ timedOut: true, durationMs: 10_000 }, {}];
  const runs = await past.repeat(2, { results: { push: slow, probe: slow } });
  expect((await past.learn()).on("budgets")[0]).toMatchObject({ verdict: "too_little", needs: 3 });
  await past.repeat(3);
  const { on, next } = await past.learn();
  expect(on("budgets").slice(0, 3)).toMatchObject([
    { step: "push", verdict: "advice", runs },
    { step: "push", verdict: "advice" },
    { step: "probe", verdict: "proposed", runs },
  ]);
  expect(next.steps).toMatchObject([more, { timeout: "20s" }]);
});

test("a cut that would lead to a change more readily is dropped, with the reason", async () => {
  const steps = [check("probe", "true", { on_fail: "mend", next: "done" }), action("mend", "echo")];
  const past = history({ "runbook.yaml": book(steps) });
  await past.repeat(20);
  const { on, proposal } = await past.learn();
  expect(on("budgets")[0]).toMatchObject({ verdict: "declined", notes: [expect.stringContaining("would widen")] });
  expect(proposal).toBeUndefined();
});

test("no proposal widens a right or drops a guard", async () => {
  const uses = ["exec:ls", "exec:mkdir", "exec:rm", "exec:./own.sh", "net", "fs:write:out"];
  const commands = ["ls NAME", "mkdir out/NAME", "rm -r out/NAME", "./own.sh NAME", "ls > out/list", "cd out && ls"];
  const shapes = fc.record({
    risk: fc.constantFrom("read", "write", "destructive"),
    guards: fc.subarray(["gate", "approval", "rollback"], { minLength: 1 }),
    undo: fc.constantFrom("mkdir out/a", "rm -r out/a"),
    on_fail: fc.constantFrom("abort", "ask", "rollback", "retry(2)", "last", "done"),
    timeout: fc.constantFrom(undefined, "1m", "1h"),
    calls: fc.shuffledSubarray(commands, { minLength: 1, maxLength: 3 }),
    isErratic: fc.constantFrom(false, false, true),
  });
  let [proposals, replaced] = [0, 0];
  const property = fc.asyncProperty(shapes, async ({ guards, undo, calls, isErratic, ...fields }) => {
    const [isGated, asks, isUndone] = ["gate", "approval", "rollback"].map((guard) => guards.includes(guard));
    const steps = [
      ...(isGated ? [step("gate", "approve", { approves: ["work"] })] : []),
      task({ ...fields, uses, requires_approval: asks, rollback_ref: isUndone ? "undo" : undefined }),
      check("last", "true"),
      ...(isUndone ? [step("rollback", "undo", { run: undo, uses: ["fs:write:out"] })] : []),
    ];
    const text = book(steps, { inputs: { name: { type: "name" } }, capabilities: uses });
    fc.pre(validateRunbook(text).runbook !== undefined);
    const past = history({ "runbook.yaml": text });
    await past.repeat(3, (n) => ({
      inputs: { name: `item-${n}` },
      calls: [...calls.map((command) => command.replace("NAME", `item-${n}`)), ...(isErratic ? [`ls ${n}`] : [])],
    }));
    const { proposal } = await past.learn();
    if (!proposal) return;
    const before = await loadRunbook(past.file);
    const after = validateRunbook(proposal.text, { file: past.file }).runbook;
    expect(diffRunbooks(before, after).widens).toBe(false);

    // The same again, without the comparison that `learn` itself relies on.
    const { scope } = before.steps.find(({ id }) => id === "work");
    const heirs = after.steps.filter(({ id }) => !["approve", "last", "undo"].includes(id));
    for (const right of after.capabilities) expect(uses.some((held) => covers(held, right))).toBe(true);
    for (const heir of heirs) {
      for (const right of heir.scope) expect(scope.some((held) => covers(held, right))).toBe(true);
      if (heir.command?.run.includes("rm ")) expect([heir.requiresApproval, heir.retry.count]).toEqual([true, 0]);
      if (heir.kind === "check") continue;
      if (isGated) expect(after.steps[0].approves).toContain(heir.id);
      if (asks) expect(heir.requiresApproval).toBe(true);
      if (isUndone) expect(heir.rollback).toBe("undo");
    }
    proposals++;
    if (heirs[0].kind !== "task") replaced++;
  });
  await fc.assert(property, { seed: 8, numRuns: 60 });
  expect([proposals > 40, replaced > 15]).toEqual([true, true]);
}, 60_000);
