// Measures `rbk learn` over 1,000 runs, alone and among 9,000 of other runbooks. Run it after a build: `node bench/learn.mjs`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ScriptedExecutor, Supervisor } from "../dist/lib/supervisor.js";
import { loadRunbook } from "../dist/lib/validator.js";
import { compare } from "./measure.mjs";
import { runbookText } from "./runbooks.mjs";

const RBK = fileURLToPath(new URL("../dist/rbk.js", import.meta.url));
const [RUNS, OTHER_RUNS, OTHER_RUNBOOKS, CHECKS, ROUNDS, TARGET_MS] = [1000, 9000, 30, 8, 5, 3000];

const folder = mkdtempSync(join(tmpdir(), "rbk-bench-"));
process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
process.once("SIGINT", () => process.exit(130));
const env = { PATH: process.env.PATH, HOME: folder, RBK_HOME: join(folder, "state") };

function save(id, more) {
  const file = join(folder, `${id}.runbook.json`);
  writeFileSync(file, JSON.stringify({ rbk: 1, id, title: "Measure learning", ...more }, null, 2));
  return loadRunbook(file);
}

const checks = Array.from({ length: CHECKS }, (_, n) => ({
  id: `look-${n}`,
  kind: "check",
  title: "Look at the queue",
  run: "cat {{inputs.queue}}",
  expect: "It can be read.",
  assert: { path: "$.exit_code", eq: 0 },
  on_fail: "retry(10)",
}));
const rights = ["exec:cat", "exec:ls", "exec:wc", "exec:df"];
const task = {
  id: "count",
  kind: "task",
  title: "Count the jobs",
  instruction: "Count the jobs in {{inputs.queue}}.",
  risk: "read",
  uses: rights,
  capture: { jobs: { type: "integer" } },
  on_fail: "abort",
};
const runbook = await save("drain", {
  inputs: { queue: { type: "name" } },
  capabilities: rights,
  steps: [...checks, task],
});

let jobs = 0;
const executor = new ScriptedExecutor(({ step }) => ({
  stdout: step === "count" ? `${jobs}\n` : "",
  durationMs: jobs % 900,
}));
const supervisor = new Supervisor({ env, executor, allow: ["*"] });
for (; jobs < RUNS; jobs++) {
  const queue = `queue-${jobs}`;
  const run = await supervisor.start(runbook, { inputs: { queue } });
  await run.advance();
  for (const command of [`ls -l ${queue}`, `wc -l < ${queue}`]) await run.exec(command);
  await run.finishTask({ captures: { jobs } });
  await run.advance();
}

const LEARN = [RBK, "learn", runbook.file];
function measure() {
  const { runs, proposal } = JSON.parse(execFileSync(process.execPath, [...LEARN, "--json"], { env }));
  if (runs.read !== RUNS || !proposal?.id || proposal.text.includes('"task"'))
    throw new Error("the runs did not lead to the proposal that is to be measured");
  return compare([["-e", ""], LEARN], ROUNDS, { env });
}

const results = [[`${RUNS} runs of ${CHECKS + 1} steps`, measure()]];
const others = [];
// The key gives each the size of a real runbook.
for (let n = 0; n < OTHER_RUNBOOKS; n++)
  others.push(
    await save(`other-${n}`, { "x-text": runbookText(n), steps: [{ id: "review", kind: "gate", title: "Review" }] }),
  );
for (let n = 0; n < OTHER_RUNS; n++) await supervisor.start(others[n % OTHER_RUNBOOKS]);
results.push([`the same, among ${OTHER_RUNS} of other runbooks`, measure()]);

const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
console.log(`Node ${process.version}, load ${loadavg()[0]}\n`);
row("case", "time", "ratio to Node's start", "peak memory", "target");
row(...Array(5).fill("---"));
for (const [title, [floor, { ms, mib }]] of results)
  row(
    title,
    `${ms.toFixed(0)} ms`,
    `${(ms / floor.ms).toFixed(1)}x`,
    `${mib.toFixed(0)} MiB`,
    `3 s: ${ms < TARGET_MS ? "met" : "missed"}`,
  );
