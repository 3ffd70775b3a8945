import * as fs from "node:fs";
import { join } from "node:path";
import { markActive } from "rbk/agents";
import { FileStore, MemoryStore, ScriptedExecutor, Supervisor, sha256 } from "rbk/supervisor";
import { loadRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { rbk } from "../../../test/support/cli.js";
import { validRunbook } from "../../../test/support/runbooks.js";
import { action, book, check, manual, step, workplace } from "../../../test/support/runs.js";
import { scratch } from "../../../test/support/scratch.js";

const DAY = 86_400_000;
const LOOKING = [check("look", "true")];

/** Stores runs in this process, each at its own time. */
function stored() {
  const place = workplace();
  const home = place.env.RBK_HOME as string;
  const store = new FileStore(home);
  const supervisorAt = (daysAgo: number) =>
    new Supervisor({
      store,
      env: place.env,
      cwd: place.folder,
      allow: ["*"],
      clock: { now: () => Date.now() - daysAgo * DAY, sleepUntil: async () => {} },
    });
  async function add(daysAgo: number, steps = LOOKING, signal?: () => AbortSignal) {
    const file = join(place.folder, "runbook.yaml");
    fs.writeFileSync(file, book(steps, { capabilities: ["exec:sleep"] }));
    const run = await supervisorAt(daysAgo).start(await loadRunbook(file));
    await run.advance({ signal: signal?.() });
    return run;
  }
  const folderOf = ({ id }: { id: string }) => join(home, "runs", id);
  const prune = (...args: string[]) => {
    const { status, summary } = place.json(["prune", ...args]);
    const removed = summary.removed.map(({ run }) => run);
    return { status, removed, spared: Object.fromEntries(summary.spared.map(({ run, because }) => [run, because])) };
  };
  return { ...place, home, store, supervisorAt, add, folderOf, prune, left: () => fs.readdirSync(join(home, "runs")) };
}

test("it needs a criterion, and one that it can read", async () => {
  const place = stored();
  const { id } = await place.add(9);
  for (const args of [
    [],
    ["--dry-run"],
    ["--keep", "-1"],
    ["--keep", ""],
    ["--older-than", "7"],
    ["--older-than", "6m"],
    [id, "--keep", "0"],
    [id, "nope"],
  ])
    expect(place.rbk(["prune", ...args]).status).toBe(2);
  for (const options of [{}, { keep: Number.NaN }, { olderThanMs: -1 }])
    await expect(place.supervisorAt(0).prune(options)).rejects.toThrow(/give|must be/);
  expect(place.left()).toEqual([id]);
});

test("a run goes only if each criterion lets it, and its age is that of its last record", async () => {
  const place = stored();
  const [noted, oldest, old, recent] = [
    await place.add(40),
    await place.add(30),
    await place.add(20),
    await place.add(1),
  ];
  place.rbk(["note", noted.id, "still of interest"]);
  expect(place.prune("--keep", "1", "--dry-run").removed).toEqual([old.id, oldest.id, noted.id]);
  expect(place.left()).toHaveLength(4);
  expect(place.prune("--older-than", "7d", "--keep", "2").removed).toEqual([oldest.id]);
  expect(place.rbk(["prune", "--older-than", "7d"]).stdout).toBe(
    `Removed 1 run:\n  ${old.id}  succeeded    trial\n2 runs left.\n`,
  );
  expect(place.left()).toEqual([noted.id, recent.id]);
});

test("a run that needs someone stays even if it is named, and a damaged one unless it is", async () => {
  const place = stored();
  const cutShort = () => place.add(9, [action("slow", "sleep 30")], () => AbortSignal.timeout(400));
  const waiting = await place.add(9, [manual("wait")]);
  const owing = await place.add(9, [
    action("change", "false", { rollback_ref: "undo", on_fail: "rollback" }),
    step("rollback", "undo", { run: "false" }),
  ]);
  const [unknown, answered] = [await cutShort(), await cutShort()];
  await unknown.abort();
  place.rbk(["resume", answered.id, "--allow", "*"]);
  place.rbk(["answer", answered.id, "done"]);
  expect(place.rbk(["resume", answered.id, "--allow", "*"]).status).toBe(0);
  const [locked, interrupted, damaged, later] = [
    await place.add(9),
    await place.add(9),
    await place.add(9),
    await place.add(9),
  ];
  const release = await (await place.store.open(locked.id)).claim();
  const edit = (run: { id: string }, change: (text: string) => string) => {
    const file = join(place.folderOf(run), "journal.jsonl");
    fs.writeFileSync(file, change(fs.readFileSync(file, "utf8")));
  };
  edit(interrupted, (text) => `${text.split("\n", 2).join("\n")}\n`);
  edit(damaged, (text) => text.replace("Try it", "Tried"));
  edit(later, (text) => text.replace('"format":1', '"format":2'));

  const needy = {
    [waiting.id]: "unfinished",
    [interrupted.id]: "unfinished",
    [owing.id]: "owes_rollback",
    [unknown.id]: "unknown_outcome",
    [locked.id]: "locked",
  };
  const outcome = {
    status: 0,
    removed: [answered.id],
    spared: { ...needy, [damaged.id]: "damaged", [later.id]: "damaged" },
  };
  expect(place.prune("--keep", "0", "--dry-run")).toEqual(outcome);
  expect(place.prune("--keep", "0")).toEqual(outcome);
  expect(place.prune(...place.left())).toMatchObject({ status: 1, spared: needy });
  expect(place.left()).toEqual(Object.keys(needy).sort());
  release();
});

test("a run that is written to after it was judged stays", async () => {
  const place = stored();
  const run = await place.add(9);
  const revision = (await place.store.open(run.id)).revision?.();
  await run.note("not yet");
  await expect(place.store.remove(run.id, { revision })).rejects.toThrow("just been written to");
  expect(place.left()).toEqual([run.id]);
});

test("no link is followed", async () => {
  const place = stored();
  const outside = scratch({ precious: "x" });
  const [inside, moved] = [await place.add(9), await place.add(8)];
  fs.symlinkSync(outside, join(place.folderOf(inside), "scratch", "link"));
  fs.renameSync(place.folderOf(moved), join(outside, "run"));
  fs.symlinkSync(join(outside, "run"), place.folderOf(moved));
  fs.symlinkSync(outside, join(place.home, "runs", ".planted.pruned"));
  const before = fs.readdirSync(outside, { recursive: true });

  const other = scratch();
  fs.symlinkSync(join(place.home, "runs"), join(other, "runs"));
  expect(place.rbk(["prune", "--keep", "0"], { RBK_HOME: other })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("is a link"),
  });
  expect(place.left()).toHaveLength(3);

  expect(place.prune("--keep", "0").removed).toHaveLength(2);
  expect([place.left(), fs.readdirSync(outside, { recursive: true })]).toEqual([[], before]);
});

test("it clears what a removed run or a crash left, and nothing that is in use", async () => {
  const place = stored();
  const supervisor = place.supervisorAt(0);
  const [ended, waiting, half] = [await place.add(9), await place.add(9, [manual("wait")]), await place.add(9)];
  const elsewhere = scratch();
  markActive(supervisor, place.folder, ended.id);
  markActive(supervisor, elsewhere, waiting.id);
  fs.renameSync(place.folderOf(half), join(place.home, "runs", `.${half.id}.pruned`));
  const [abandoned, fresh] = [".20200101-000000-0000000a", ".20200101-000000-0000000b"];
  for (const name of [abandoned, fresh]) fs.mkdirSync(join(place.home, "runs", name));
  fs.utimesSync(join(place.home, "runs", abandoned), 0, 0);
  expect(place.json(["status"]).summary).toHaveLength(2);

  expect(place.prune("--keep", "0").removed).toEqual([ended.id]);
  expect(place.left()).toEqual([fresh, waiting.id]);
  expect(fs.readdirSync(join(place.home, "agents"))).toEqual([sha256(elsewhere)]);

  const hook = (cwd: string, command: string, ...args: string[]) => {
    const event = { hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } };
    return rbk(["hook", "claude-code", ...args], { cwd, env: place.env, input: JSON.stringify(event) }).status;
  };
  expect(hook(place.folder, "touch x")).toBe(0);
  expect(hook(elsewhere, "touch x")).toBe(2);
  expect(hook(place.folder, "touch x", "--run", ended.id)).toBe(2);
  expect(hook(place.folder, "npx rbk prune --keep 0")).toBe(2);
  expect(hook(place.folder, "rbk prune --keep 0")).toBe(2);
});

test("a program prunes any store, unless it acts for an agent", async () => {
  const options = { store: new MemoryStore(), executor: new ScriptedExecutor() };
  const supervisor = new Supervisor(options);
  const run = await supervisor.start(validRunbook(JSON.parse(book([manual("wait")]))));
  await run.abort();
  await expect(new Supervisor({ ...options, actor: { kind: "agent" } }).prune({ keep: 0 })).rejects.toThrow(
    "only a person",
  );
  expect(await supervisor.prune({ keep: 0 })).toMatchObject({ removed: [{ run: run.id }], remaining: 0 });
  expect(await supervisor.list()).toEqual([]);
});
