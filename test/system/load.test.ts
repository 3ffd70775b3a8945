// Results under load, within generous caps on memory and time. How fast it is, is for bench/ to say.
import { getEventListeners, setMaxListeners } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Supervisor } from "rbk/supervisor";
import { loadRunbook } from "rbk/validator";
import { expect, test, vi } from "vitest";
import { serve } from "../support/console.js";
import { capped, copyRun, HEAP_CAP, largeGraph, times } from "../support/loads.js";
import { mcpClient } from "../support/mcp.js";
import { action, book, check, manual, workplace } from "../support/runs.js";

const MANY = 10_000;
const AT_ONCE = 50;

function cappedPlace(files: Record<string, string> = {}) {
  const place = workplace(files, { NODE_OPTIONS: HEAP_CAP });
  const rbk = (...args: string[]) => capped(place, args);
  const json = (...args: string[]) => {
    const { stdout, stderr } = rbk(...args, "--json");
    return stdout ? JSON.parse(stdout) : expect.fail(stderr);
  };
  return { ...place, rbk, json, home: place.env.RBK_HOME as string };
}

test("10,000 runbooks are validated, listed, searched, tested, shown and run", async () => {
  const place = cappedPlace();
  for (let team = 0; team < 100; team++) mkdirSync(join(place.folder, `team${team}`));
  const pathOf = (n: number, ending: string) => join(place.folder, `team${n % 100}`, `svc-${n}.runbook.${ending}`);
  for (let n = 0; n < MANY; n++) {
    const title = n === 7777 ? "Drain the aardvark queue" : `Check service ${n}`;
    writeFileSync(pathOf(n, "json"), book([check("look", `echo ${n}`)], { id: `svc-${n}`, title }));
  }
  for (const n of [5, 9999])
    writeFileSync(
      pathOf(n, "test.yaml"),
      "tests: [{ name: passes, steps: { look: {} }, expect: { status: succeeded } }]",
    );

  expect(JSON.parse(place.rbk("validate", "--format", "json").stdout)).toEqual({ files: MANY, diagnostics: [] });
  expect(place.rbk("list").stdout.match(/svc-\d+/g)?.length).toBeGreaterThanOrEqual(MANY);
  expect(place.rbk("list", "aardvark").stdout).toContain("svc-7777");
  expect(place.rbk("test")).toMatchObject({ status: 0, stdout: expect.stringMatching(/\b2 (tests )?passed/) });
  expect(place.rbk("show", "svc-7777").stdout).toContain("aardvark");
  expect(place.json("run", "svc-7777")).toMatchObject({ status: "succeeded", runbook: "svc-7777" });
  expect((await (await mcpClient(place)).call("search", { query: "aardvark" })).text).toContain("svc-7777");
  expect((await (await serve(place)).get("/?q=aardvark")).text).toContain("svc-7777");
});

test("10,000 stored runs are listed, found, learnt from, served and pruned", async () => {
  const place = cappedPlace({ "runbook.yaml": book([check("look", "true"), manual("confirm")]) });
  const { run: original } = place.json("run", "runbook.yaml");
  const untilAsked = place.records(original).length;
  place.rbk("answer", original, "done");
  place.rbk("resume", original);
  const copies = copyRun(place.home, original, MANY - 1, (n) => (n % 2500 === 3 ? untilAsked : Infinity));
  const waiting = copies.filter((_, n) => n % 2500 === 3).reverse();
  const newest = [original, ...copies.toReversed()];

  const { stdout } = place.rbk("status");
  expect(stdout.match(/^\d\S+/gm)).toEqual([...newest.slice(0, 20), ...waiting]);
  expect(stdout).toContain("9,976 older runs");
  expect(place.json("status").map(({ run }) => run)).toEqual(newest);
  expect(place.json("status", "--recent", "2")).toHaveLength(2 + waiting.length);
  expect(place.json("status", copies[0].slice(-8)).run).toBe(copies[0]);
  expect(place.json("learn", "runbook.yaml", "--dry-run").runs).toMatchObject({ read: MANY, unfinished: 4 });
  const input = JSON.stringify({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } });
  expect(capped(place, ["hook", "claude-code", "--run", waiting[0].slice(-8)], { input }).stderr).toContain(
    "not at a task",
  );

  const page = await serve(place);
  const inbox = (await page.get("/inbox")).text;
  expect(waiting.filter((run) => inbox.includes(run))).toEqual(waiting);
  expect((await page.get(`/history?runbook=trial&skip=${MANY - 10}`)).text).toContain(copies[0]);

  const { run: latest } = place.json("run", "runbook.yaml");
  expect(place.json("prune", "--keep", "3").removed).toHaveLength(MANY + 1 - 3 - waiting.length);
  expect(readdirSync(join(place.home, "runs")).sort()).toEqual([latest, ...newest.slice(0, 2), ...waiting].sort());
  await vi.waitFor(
    async () => expect((await page.get("/history?runbook=trial")).text).not.toContain(newest[5]),
    60_000,
  );
  expect((await page.get(`/runs/${copies[0]}`)).status).toBe(404);
});

test.each([
  ["straight", false, 1000],
  ["branching", true, 750],
])("a %s graph of 1,000 steps goes through every command", (_shape, branches, executions) => {
  const graph = largeGraph(1000, branches);
  const steps = Object.fromEntries(JSON.parse(graph).steps.flatMap(({ id, run }) => (run ? [[id, {}]] : [])));
  const place = cappedPlace({
    "runbook.json": graph,
    "runbook.test.json": JSON.stringify({ tests: [{ name: "passes", steps, expect: { status: "succeeded" } }] }),
    "new.json": largeGraph(1000, branches, "new"),
  });
  const last = /\bs999\b/;
  expect(place.rbk("validate", "runbook.json").status).toBe(0);
  const summary = place.json("run", "runbook.json", "--quiet");
  expect(summary.status).toBe("succeeded");
  expect(summary.steps.filter(({ id }) => id in steps)).toHaveLength(executions);
  expect(place.rbk("graph", "--run", summary.run).stdout).toMatch(last);
  expect(place.rbk("diff", "runbook.json", "new.json").stdout).toMatch(last);
  expect(place.rbk("test").status).toBe(0);
  expect(place.rbk("show", "runbook.json").stdout).toMatch(last);
  expect(place.rbk("export", "--skill", "runbook.json").status).toBe(0);
  expect(readFileSync(join(place.folder, "trial/references/steps.md"), "utf8")).toMatch(last);
  expect(place.rbk("report", summary.run).stdout).toMatch(last);
});

/** Each run waits until all have started, so that they truly overlap. */
const MEETING = book(
  [
    action("arrive", "echo {{inputs.name}} >> arrived"),
    check("wait", `until [ "$(wc -l < arrived)" -ge ${AT_ONCE} ]; do sleep 1; done`),
    check("say", 'echo {{inputs.name}}; echo "$TOKEN" >&2', {
      env: { TOKEN: "{{inputs.token}}" },
      capture: { said: { path: "$.stdout", type: "name" } },
    }),
  ],
  {
    capabilities: ["fs:write", "exec:wc", "exec:sleep"],
    inputs: { name: { type: "name" }, token: { type: "string", secret: true, env: "TOKEN" } },
    outputs: { said: "{{steps.say.said}}" },
  },
);
const inputsOf = (n: number) => ({ name: `guest-${n}-of-all`, token: `hidden-${n}-value` });

function expectApart(place: ReturnType<typeof cappedPlace>, summaries: { run: string }[]): void {
  expect(summaries).toMatchObject(
    times(AT_ONCE, (n) => ({ status: "succeeded", outputs: { said: inputsOf(n).name } })),
  );
  for (const [n, { run }] of summaries.entries()) {
    const folder = join(place.home, "runs", run);
    const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = files.map(({ name }) => readFileSync(join(folder, name), "utf8")).join("\n");
    expect(new Set(stored.match(/guest-\d+-of-all|hidden-\d+/g))).toEqual(new Set([inputsOf(n).name]));
  }
}

test("50 runs at once in one process keep apart, and leave no listener or descriptor", async () => {
  const place = cappedPlace({ "runbook.json": MEETING });
  const supervisor = new Supervisor({ allow: ["*"], env: place.env, cwd: place.folder });
  const runbook = await loadRunbook(join(place.folder, "runbook.json"));
  const held = () => ({
    descriptors: readdirSync("/proc/self/fd").length,
    listeners: ["SIGINT", "SIGTERM", "SIGHUP", "exit"].map((name) => process.listenerCount(name)),
  });
  const alone = workplace({ "runbook.json": book([check("look", "echo once")]) });
  await (
    await new Supervisor({ env: alone.env }).start(await loadRunbook(join(alone.folder, "runbook.json")))
  ).advance();
  const before = held();
  const warned = vi.spyOn(process, "emitWarning");
  const { signal } = new AbortController();
  setMaxListeners(AT_ONCE, signal);
  const summaries = await Promise.all(
    times(AT_ONCE, async (n) => (await supervisor.start(runbook, { inputs: inputsOf(n) })).advance({ signal })),
  );
  expectApart(place, summaries);
  expect([warned.mock.calls, getEventListeners(signal, "abort")]).toEqual([[], []]);
  expect(held().listeners).toEqual(before.listeners);
  // A few pipes are kept for the next commands.
  await vi.waitFor(() => expect(held().descriptors).toBeLessThanOrEqual(before.descriptors + 16), 10_000);
});

test("50 processes share one state folder, also while it is pruned", async () => {
  const place = cappedPlace({ "runbook.json": MEETING });
  const started = times(AT_ONCE, (n) => {
    writeFileSync(join(place.folder, `${n}.json`), JSON.stringify(inputsOf(n)));
    return place.start(["run", "runbook.json", "--allow", "*", "--inputs-file", `${n}.json`]);
  });
  await vi.waitUntil(() => place.has("arrived"), 100_000);
  expect(place.json("prune", "--older-than", "1h")).toMatchObject({ removed: [], spared: [], errors: [] });
  expect(await Promise.all(started.map(({ status }) => status))).toEqual(times(AT_ONCE, () => 0));
  const all = place.json("status");
  expect(all).toHaveLength(AT_ONCE);
  expectApart(
    place,
    started.map(({ text }) => all.find(({ run }) => text().includes(run))),
  );
});
