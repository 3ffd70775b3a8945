// Commands that work on stored runs. Each step of these has printed 20 lines.
import { command, history, RUNS, STEPS, shared, starter, waitingRunbook } from "../inputs.mjs";
import { scratch } from "../scratch.mjs";
import { check, execute, program, rbk } from "../timing.mjs";

const runs = (last) => async (count) => {
  const place = scratch();
  return { ...place, start: await starter(place, waitingRunbook(count, last)) };
};
const oneRun = shared(async (count) => {
  const place = await runs()(count);
  return { ...place, id: (await place.start()).id };
});

const reading = (title, args, shows) =>
  command(title, STEPS, oneRun, ({ id }) => [...args, id], { expects: () => ({ shows }) });

/** Each round has a new run, which waits at its last step. */
const changing = (title, args, { last, ...expected } = {}) =>
  command(title, STEPS, runs(last), async ({ start }) => args(await start()), {
    rounds: 1,
    expects: () => expected,
  });
const MANUAL = { kind: "manual", instruction: "Look at it." };

export default {
  runs: command("`status`, all runs", RUNS, history, () => ["status"], { expects: () => ({ shows: /succeeded/ }) }),
  status: reading("`status`, one run", ["status"], /waiting/),
  log: reading("`log`", ["log"], /step-9/),
  report: reading("`report`", ["report"], /step-9/),
  pseudonymize: reading("`report --pseudonymize`", ["report", "--pseudonymize"], /step-9/),
  unalias: {
    title: "`unalias`, a whole report",
    sizes: STEPS,
    async make(count) {
      const place = await oneRun(count);
      const report = rbk("report", place.id, "--pseudonymize");
      const result = execute(report, place);
      check(report, result);
      return program(rbk("unalias"), place, { input: result.stdout, shows: /192\.0\.2\.7/ });
    },
  },
  "graph-run": reading("`graph --run`", ["graph", "--run"], /step-9/),
  note: command("`note`", STEPS, oneRun, ({ id }) => ["note", id, "Seen."]),
  approve: changing("`approve`", async (run) => ["approve", run.id, "--code", (await run.status()).waiting.code]),
  deny: changing("`deny`", ({ id }) => ["deny", id]),
  answer: changing("`answer`", ({ id }) => ["answer", id, "done"], { last: MANUAL }),
  resume: changing("`resume`", ({ id }) => ["resume", id], { status: 3 }),
  abort: changing("`abort`", ({ id }) => ["abort", id]),
  rollback: changing("`rollback`", async (run) => ["rollback", (await run.abort()).run], {
    status: 1,
    shows: /rolled back/,
  }),
};
