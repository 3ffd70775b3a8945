// Journals whose records are changed and then hashed again, so that they get past the chain to all that reads them.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { learn } from "rbk/agents";
import {
  marginBlocks,
  readReport,
  renderMermaid,
  reportHtml,
  reportMarkdown,
  timelineOf,
  timelineText,
} from "rbk/render";
import {
  FileStore,
  type JournalRecord,
  MemoryStore,
  type Run,
  ScriptedClock,
  ScriptedExecutor,
  type Store,
  Supervisor,
  sha256,
} from "rbk/supervisor";
import { loadRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { storedOutput } from "../../packages/cli/src/report/stored-output.js";
import { formatSummary } from "../../packages/cli/src/run/summary.js";
import { styleFor } from "../../packages/cli/src/style.js";
import { validate } from "../../packages/supervisor/src/generated/journal-check.js";
import { action, book, check, manual, step } from "../support/runs.js";
import { changed, changes, position } from "./generators.js";
import { fuzz, place, unlessRefused } from "./harness.js";

const FILES = {
  "runbook.yaml": book(
    [
      check("look", "echo 1", {
        capture: { size: { path: "$.stdout", type: "integer" } },
        on_fail: { retry: 1, delay: "1s" },
      }),
      step("decision", "pick", {
        cases: [
          { label: "go", next: "dig" },
          { label: "stop", next: "done" },
        ],
      }),
      step("task", "dig", { instruction: "Dig.", risk: "read", uses: ["exec:ls"], on_fail: "ask" }),
      step("call", "each", {
        runbook: "./one.runbook.yaml",
        for_each: { in: "{{inputs.nodes}}", as: "node" },
        on_fail: "abort",
      }),
      step("gate", "agree", { approves: ["wipe"] }),
      action("wipe", "rm {{steps.look.size}}", { rollback_ref: "undo", on_fail: "rollback" }),
      manual("tell", { capture: { who: { type: "name" } }, on_fail: "rollback" }),
      check("bake", "echo {{steps.tell.who}}", { hold: { for: "2s", every: "1s" }, on_fail: "rollback" }),
      step("rollback", "undo", { run: "touch a" }),
    ],
    {
      inputs: { nodes: { type: "list", items: "name", default: ["a", "b"] } },
      capabilities: ["exec:ls", "exec:rm", "exec:touch", "fs:write"],
      outputs: { size: "{{steps.look.size}}" },
    },
  ),
  "one.runbook.yaml": book([check("probe", "echo {{inputs.node}}")], { inputs: { node: { type: "name" } } }),
};

/** The nth command fails, if there is one. */
function supervisorOn(store: Store, failing: number[] = []) {
  let count = 0;
  const executor = new ScriptedExecutor(() => ({ stdout: "1\n", exitCode: Number(failing.includes(count++)) }));
  return new Supervisor({
    store,
    executor,
    clock: new ScriptedClock(1e12),
    allow: ["*"],
    cwd: place(),
    env: { HOME: place() },
  });
}

async function driveToEnd(run: Run): Promise<void> {
  for (let turn = 0; turn < 12; turn++) {
    const { waiting } = await run.advance();
    await run.current();
    if (!waiting) return;
    if (waiting.for === "task") {
      await run.exec("ls");
      await run.admit({ tool: "shell", command: "rm a" });
      await run.note("Seen.");
      await run.finishTask();
    } else
      await run.answer({ choice: waiting.choices[0], code: waiting.code, values: waiting.values && { who: "me" } });
  }
}

let journals: JournalRecord[][];
/** The folder of their runbook. */
let journalsOf: string;

async function realJournals(): Promise<JournalRecord[][]> {
  if (journalsOf === place()) return journals;
  [journalsOf, journals] = [place(), []];
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(place(), name), text);
  const runbook = await loadRunbook(join(place(), "runbook.yaml"));
  for (const failing of [[], [0, 6], [4, 5]]) {
    const supervisor = supervisorOn(new MemoryStore(), failing);
    const run = await supervisor.start(runbook);
    await driveToEnd(run);
    journals.push((await supervisor.transcript(run.id)).records);
  }
  expect(journals.map((records) => records.at(-1)?.status)).toEqual(["succeeded", "rolled_back", "escalated"]);
  return journals;
}

function hashedAgain(records: unknown[]): string {
  let hash = "";
  const lines = records.map((given, index) => {
    const { seq: _seq, hash: _hash, ...event } = Object(given);
    const record = { seq: index + 1, ...event };
    hash = sha256(hash + JSON.stringify(record));
    return `${JSON.stringify({ ...record, hash })}\n`;
  });
  return lines.join("");
}

const LAYOUT = { entry: ({ text }) => text, ...marginBlocks(String, "", "") };

/** Resolves with the records, if they were read. */
async function readEveryWay(id: string, records: unknown[]): Promise<unknown> {
  const store = new FileStore(join(place(), "state"));
  const folder = join(store.home, "runs", id);
  rmSync(store.home, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "journal.jsonl"), hashedAgain(records));

  const supervisor = supervisorOn(store);
  expect(await supervisor.list()).toHaveLength(1);
  const transcript = await unlessRefused(() => supervisor.transcript(id));
  if (!transcript) return;
  await unlessRefused(() =>
    learn(join(place(), "runbook.yaml"), { env: { HOME: place(), RBK_HOME: store.home }, dryRun: true }),
  );
  formatSummary(await transcript.summary(), styleFor(process.stdout));
  for await (const text of timelineText(timelineOf(transcript.records), LAYOUT, storedOutput(transcript.journal)))
    expect(text).toBeTypeOf("string");
  await unlessRefused(async () => {
    const report = await readReport(transcript, { graph: false });
    reportHtml(report);
    for await (const part of reportMarkdown(report)) expect(part).toBeTypeOf("string");
  });
  await unlessRefused(async () => {
    const trace = await supervisor.trace(id);
    renderMermaid(trace.runbook, { trace });
  });
  const run = await unlessRefused(() => supervisor.open(id));
  if (!run) return transcript.records;
  await unlessRefused(() => driveToEnd(run));
  await unlessRefused(() => run.close());
  expect((await supervisor.status(id)).run).toBe(run.id);
  return transcript.records;
}

test("a journal that is only hashed again is read whole", async () => {
  const [records] = await realJournals();
  expect(await readEveryWay(records[0].run, records)).toEqual(records);
});

const lengths = fc.oneof(fc.noBias(fc.integer({ min: 1, max: 40 })), fc.constant(99));

fuzz(
  "a changed journal is read, shown and resumed, or refused",
  10,
  fc.tuple(fc.nat(2), lengths, changes),
  async ([which, length, list]) => {
    const records = (await realJournals())[which];
    await readEveryWay(records[0].run, changed(records.slice(0, length), list));
  },
);

const TRIES = 50;

fuzz(
  "so is one with a changed record that still fits the schema",
  15,
  fc.tuple(fc.nat(2), position, lengths, changes),
  async ([which, at, after, [[kind, here, there, odd]]]) => {
    const records = [...(await realJournals())[which]];
    const id = records[0].run;
    const index = at % 4 === 0 ? 0 : (at >> 2) % records.length;
    const before = JSON.stringify(records[index]);
    for (let turn = 0; turn < TRIES; turn++) {
      const record = changed(records[index], [[(kind + turn) % 3, here + (turn >> 3), there + turn, odd]]);
      if (!validate(record) || JSON.stringify(record) === before) continue;
      try {
        return await readEveryWay(id, records.with(index, record).slice(0, index + after));
      } catch (error) {
        const fields = Object.keys(records[index]).filter(
          (key) => !isDeepStrictEqual(record[key], records[index][key]),
        );
        error.message += `, where ${record.type} has ${JSON.stringify(record, (key, value) => (key in record && !fields.includes(key) ? undefined : value))}`;
        throw error;
      }
    }
  },
);

test.each([
  ["a text for a list input", /"nodes":\["a","b"\]/, '"nodes":"a"'],
  ["no value for an input", /"nodes":\["a","b"\]/, ""],
  ["a question about a step that there is not", /(?<="for":"manual","step":)"tell"/, '"a/b"'],
  ["an approval with an unknown answer", /"choice":"approve"/, '"choice":"constructor"'],
])("so is one with %s", async (_, part, slip) => {
  const [records] = await realJournals();
  const text = JSON.stringify(records);
  expect(text).toMatch(part);
  await readEveryWay(records[0].run, JSON.parse(text.replace(part, slip)));
});
