import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Supervisor } from "rbk/supervisor";
import { loadRunbook } from "rbk/validator";
import { expect, test, vi } from "vitest";
import { serve } from "../../../test/support/console.js";
import { action, book, check, manual, step, workplace } from "../../../test/support/runs.js";

const GATE = step("gate", "review");
const SECRET = "hunter2-correct-horse";
const TOUCHING = { capabilities: ["exec:touch", "fs:write"] };

async function stage(runbook: string, args: string[] = []) {
  const place = workplace({ "runbook.yaml": runbook });
  const supervisor = new Supervisor({ env: place.env });
  /** Resolves once the run is so. */
  const until = (run: string, wanted: object) =>
    vi.waitFor(async () => {
      const summary = await supervisor.status(run);
      expect(summary).toMatchObject(wanted);
      return summary;
    }, 20_000);
  return { place, supervisor, until, server: await serve(place, args) };
}

const asks = (kind: string) => ({ waiting: { for: kind } });

test("rights are accepted for the runbook that was shown, and a deny holds", async () => {
  const { place, server, supervisor, until } = await stage(book([action("make", "touch made")], TOUCHING));
  expect(await server.start({})).toMatchObject({ status: 400, html: expect.stringContaining("exec:touch") });
  expect((await server.start({ "dry-run": "on" })).html).toContain("touch made");
  expect((await server.start({ accept: "on", revision: "old" })).html).toContain("changed after this form");

  const denying = await serve(place, ["--deny", "exec:touch"]);
  expect((await denying.get("/start?name=runbook.yaml")).text).toContain("A policy denies");
  expect((await denying.start({ accept: "on", unconfined: "on" })).html).toContain("the policy denies");
  expect([await supervisor.list(), place.has("made")]).toEqual([[], false]);

  const { run } = await server.start({ accept: "on", reason: "INC-7" });
  await until(run, { status: "succeeded", reason: "INC-7", started: { by: { kind: "person", via: "page" } } });
  expect(place.has("made")).toBe(true);
});

test("a right whose path is an input is asked for, whatever the input may turn out to be", async () => {
  const uses = ["fs:write:{{inputs.out}}"];
  const more = { inputs: { out: { type: "path" } }, capabilities: [...uses, "exec:touch"] };
  const runbook = book([action("make", "touch {{inputs.out}}/made", { uses })], more);
  const { server } = await stage(runbook, ["--allow", "fs:write:.", "--allow", "exec:*"]);
  const { text } = await server.get("/start?name=runbook.yaml");
  expect(text).toMatch(/<code>fs:write:\{\{inputs.out\}\}<\/code>.*needs your consent.*name="accept"/s);
  expect((await server.start({ "input.out": "/elsewhere" })).html).toContain("not allowed: fs:write:/elsewhere");
});

test("a secret never comes back, and is asked for again after a restart; the token reaches no step", async () => {
  const inputs = { key: { type: "string", secret: true }, size: { type: "integer" } };
  const steps = [
    check("first", "echo {{inputs.key}} {{inputs.size}}; env", { uses: ["host"] }),
    GATE,
    check("second", "echo {{inputs.key}}"),
  ];
  const { place, server, until } = await stage(book(steps, { inputs, capabilities: ["host", "exec:env"] }));
  const form = { accept: "on", "secret.key": SECRET, reason: `with ${SECRET}` };
  const replies = [
    await server.start({ ...form, "input.size": "many" }),
    await server.start({ ...form, "input.size": SECRET }),
    await server.start({ ...form, "input.size": "3", "dry-run": "on" }),
    await server.start({ ...form, "input.size": " 3 " }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([400, 400, 200, 200]);
  expect(replies[0].atFields).toEqual({ "input.size": expect.stringContaining("does not fit") });
  const { run } = replies[3];
  const waiting = await until(run, asks("approval"));
  await server.post(`/runs/${run}/note`, { note: `it was ${SECRET}` });
  expect(await server.stop()).toMatchObject({ status: 0, logged: expect.stringContaining(`rbk resume ${run}`) });

  const later = await serve(place);
  await later.answer(waiting, "approve");
  replies.push(await later.answer(await until(run, asks("secret")), "", { "secret.key": SECRET }));
  await until(run, { status: "succeeded" });
  for (const path of [`/runs/${run}`, "/history", `/runs/${run}/output/1/stdout`]) replies.push(await later.get(path));
  expect(replies.at(-1).text).toContain("RBK_HOME");
  for (const hidden of [SECRET, server.token]) expect(JSON.stringify(replies) + place.stored()).not.toContain(hidden);
});

test("an answer names its question, and the run goes on in the process that is attached, or else here", async () => {
  const capture = { nodes: { type: "list", items: "name" } };
  const { place, server, until } = await stage(book([GATE, manual("pick", { capture }), step("gate", "again")]));
  const first = place.run().summary;
  const { run } = first;
  expect((await server.answer(first, "approve", { code: "WRONG" })).html).toContain("not the code");
  expect((await server.answer(first, "approve", { question: "" })).status).toBe(400);
  expect((await server.answer(first, "approve", { choice: "" })).status).toBe(400);
  expect((await server.answer(first, "approve")).said).toBe('Recorded "approve" for step "review".');
  await server.answer(await until(run, asks("manual")), "done", { "input.nodes": "a\r\n b\n" });
  const last = await until(run, asks("approval"));
  expect((await server.answer(first, "deny")).html).toContain("no longer open");
  expect(place.approve(last).stdout).toContain("The process that drives the run goes on");
  await until(run, { status: "succeeded" });
  expect(place.records(run)).toContainEqual(expect.objectContaining({ values: { nodes: ["a", "b"] } }));

  const attached = place.start(["run", "runbook.yaml", "--wait"]);
  await vi.waitFor(() => expect(attached.text()).toContain("rbk approve"), 20_000);
  const other = await until(/Run (\S+)/.exec(attached.text())?.[1] as string, asks("approval"));
  expect((await server.answer(other, "deny")).said).toContain("The process that drives");
  expect(await attached.status).toBe(1);
});

test("stopping the server interrupts a change as Ctrl-C does, and the run can be resumed", async () => {
  const steps = [action("slow", "touch began; sleep 60"), action("after", "touch after")];
  const { place, server, until } = await stage(book(steps, { capabilities: [...TOUCHING.capabilities, "exec:sleep"] }));
  const { run } = await server.start();
  await vi.waitFor(() => expect(place.has("began")).toBe(true), 20_000);
  await server.stop();
  const doubt = await until(run, asks("unknown_outcome"));
  await (await serve(place)).answer(doubt, "done");
  await until(run, { status: "succeeded" });
  expect(place.has("after")).toBe(true);
});

test("a run that needs a terminal, a variable or its agent is not taken over", async () => {
  const typed = action("type", "touch typed", { interactive: true });
  const { place, server, until, supervisor } = await stage(book([GATE, typed], TOUCHING));
  expect((await server.start()).html).toContain("needs a terminal");
  const begin = async (options: object) => {
    const own = new Supervisor({ env: { ...place.env, PLACE: "here" }, allow: ["*"], ...options });
    return (await own.start(await loadRunbook(place.folder))).advance();
  };
  const executor = { terminalObstacle: async () => undefined, hasProgram: () => true };
  const atTerminal = await begin({ executor });
  expect((await server.answer(atTerminal, "approve")).said).toContain("needs a terminal");
  expect((await server.get(`/runs/${atTerminal.run}`)).text).toContain(`rbk resume ${atTerminal.run}`);

  writeFileSync(
    join(place.folder, "runbook.yaml"),
    book([GATE, check("say", 'echo "$PLACE"')], { capabilities: ["env:PLACE"] }),
  );
  const lacking = await begin({});
  await server.answer(lacking, "approve");
  await vi.waitFor(
    async () => expect((await server.get(`/runs/${lacking.run}`)).text).toContain("needs PLACE"),
    20_000,
  );

  writeFileSync(join(place.folder, "runbook.yaml"), book([GATE, check("say", "echo hello")]));
  const agents = await begin({ actor: { kind: "agent" } });
  expect((await server.answer(agents, "approve")).said).toContain("the agent's next call");
  expect((await server.get("/inbox")).text).toContain("Waiting to be resumed");
  for (const { run } of [atTerminal, agents]) expect((await supervisor.status(run)).steps).toEqual([]);
  await server.post(`/runs/${agents.run}/resume`);
  await until(agents.run, { status: "succeeded" });
});

test("history compares runs and runbooks, and shows a damaged run as one", async () => {
  const runbook = (word: string) => book([check("say", `echo same; echo ${word}`)]);
  const { place, server } = await stage(runbook("before"));
  const first = place.run().summary.run;
  expect((await server.get(`/runs/${first}/changes`)).text).toContain("has not changed");
  writeFileSync(join(place.folder, "runbook.yaml"), runbook("after"));
  const second = place.run(["--reason", "second try"]).summary.run;
  expect((await server.get(`/compare?run=${second}&run=${first}`)).text).toContain(
    "<del>- before</del><ins>+ after</ins>",
  );
  expect((await server.get(`/runs/${first}/changes`)).text).toMatch(/<del>.*echo before.*<\/del><ins>.*echo after/);
  const filtered = (await server.get("/history?q=second+TRY")).text;
  expect([filtered.includes(first), filtered.includes(second)]).toEqual([false, true]);

  await server.get(`/runs/${first}`);
  appendFileSync(join(place.env.RBK_HOME as string, "runs", first, "journal.jsonl"), "{}\n");
  expect((await server.get("/history")).text).toContain("Runs that cannot be read");
  for (const _ of [1, 2]) expect((await server.get(`/runs/${first}`)).status).toBe(500);
});

test("a run that succeeded past a skipped step says so", async () => {
  const { place, server, until } = await stage(book([check("verify", "false", { on_fail: "ask" })]));
  const { summary } = place.run();
  await server.answer(summary, "skip");
  await until(summary.run, { status: "succeeded" });
  expect((await server.get(`/runs/${summary.run}`)).text).toMatch(/<h3>Skipped<\/h3><ul[^>]*><li><code>verify</);
});
