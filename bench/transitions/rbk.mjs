// `core`: the pure function, given the events of a real run. `journal`: a whole supervisor, with nothing on disk.
import { join } from "node:path";
import { begin, MemoryStore, ScriptedExecutor, Supervisor, transition } from "../../dist/lib/supervisor.js";
import { loadRunbook } from "../../dist/lib/validator.js";
import { CHECK, chainRunbook } from "../runbooks.mjs";
import { scratch } from "../scratch.mjs";
import { report, STEPS } from "./harness.mjs";

const { cwd, env, save } = scratch();
const runbook = await loadRunbook(join(cwd, save("runbook.json", chainRunbook("chain", STEPS, CHECK))));
const executor = new ScriptedExecutor(() => ({ stdout: "ok\n" }));

async function supervise() {
  const supervisor = new Supervisor({ cwd, env, executor, store: new MemoryStore() });
  const run = await supervisor.start(runbook);
  const { status, steps } = await run.advance();
  if (status !== "succeeded" || steps.length !== STEPS)
    throw new Error(`the run is ${status} after ${steps.length} steps`);
  return () => supervisor.transcript(run.id);
}

if (process.argv[2] === "journal") await report(STEPS, supervise);
else {
  const [start, ...events] = (await (await supervise())()).records;
  await report(events.length, () => {
    let { state } = begin(runbook, start.inputs);
    for (const event of events) {
      const next = transition(runbook, state, event);
      if (next.refused) throw new Error(next.refused);
      state = next.state;
    }
    if (state.executions !== STEPS || state.phase.is !== "ended") throw new Error("the run did not end");
  });
}
