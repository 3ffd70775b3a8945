// `rbk learn`, over runs whose task always took the same two commands.
import { command, sizes, starter } from "../inputs.mjs";
import { chainRunbook, runbookText } from "../runbooks.mjs";
import { scratch } from "../scratch.mjs";
import { under } from "../table.mjs";

const RIGHTS = ["exec:cat", "exec:ls", "exec:wc", "exec:df"];
const LOOK = {
  kind: "check",
  run: "cat {{inputs.queue}}",
  expect: "It can be read.",
  assert: { path: "$.exit_code", eq: 0 },
  on_fail: "retry(10)",
};
const RUNBOOK = chainRunbook("drain", 8, LOOK, { inputs: { queue: { type: "name" } }, capabilities: RIGHTS });
RUNBOOK.steps.push({
  id: "count",
  kind: "task",
  title: "Count the jobs",
  instruction: "Count the jobs in {{inputs.queue}}.",
  risk: "read",
  uses: RIGHTS,
  capture: { jobs: { type: "integer" } },
  on_fail: "abort",
});

async function drained(count) {
  const place = scratch();
  let jobs = 0;
  const start = await starter(place, RUNBOOK, ({ step }) => ({
    stdout: step === "count" ? `${jobs}\n` : "",
    durationMs: jobs % 900,
  }));
  for (; jobs < count; jobs++) {
    const queue = `queue-${jobs}`;
    const run = await start({ inputs: { queue } });
    for (const command of [`ls -l ${queue}`, `wc -l < ${queue}`]) await run.exec(command);
    await run.finishTask({ captures: { jobs } });
    await run.advance();
  }
  // The key gives each of the others the size of a real runbook.
  const other = await starter(place, chainRunbook("other", 1, { kind: "gate" }, { "x-text": runbookText(0) }));
  for (let n = 0; n < 3 * count; n++) await other();
  return place;
}

export default {
  learn: command(
    "`learn`, among thrice as many other runs",
    sizes("runs", 10, 1000),
    drained,
    () => ["learn", "drain", "--json"],
    {
      targets: { "3 s": under(3000) },
      expects: (count) => ({ shows: `"read": ?${count}\\b[^]*"proposal": ?\\{` }),
    },
  ),
};
