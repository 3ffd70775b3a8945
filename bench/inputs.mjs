// The small and large inputs that several groups share.
import { join } from "node:path";
import { dump, load } from "js-yaml";
import { ScriptedExecutor, Supervisor } from "../dist/lib/supervisor.js";
import { loadRunbook } from "../dist/lib/validator.js";
import { chainRunbook, FIRST_SEED, PRINT, runbookText } from "./runbooks.mjs";
import { scratch } from "./scratch.mjs";
import { program, rbk } from "./timing.mjs";

export const sizes = (unit, ...counts) => ({ unit, counts });
export const ANY = sizes("", 1);
export const STEPS = sizes("steps", 12, 1000);
export const RUNBOOKS = sizes("runbooks", 10, 1000);
export const RUNS = sizes("runs", 10, 3000);

/** Makes each size once, for all the cases that only read it. */
export function shared(make) {
  const made = new Map();
  return (count) => made.get(count) ?? made.set(count, make(count)).get(count);
}

/** A case that runs rbk in the place that `input` makes. `args` is asked anew for each round, which is numbered. */
export const command = (title, sizes, input, args, { targets, rounds, expects } = {}) => ({
  ...{ title, sizes, targets, rounds },
  async make(count) {
    const place = await input(count);
    let round = 0;
    return program(async () => rbk(...(await args(place, round++))), place, expects?.(count));
  },
});

export const yaml = (data) => dump(data, { lineWidth: -1, noRefs: true });

/** The checks of many generated runbooks in one chain. Each passes on any output, so that a test need script none. */
export function longRunbook(count) {
  const sources = Array.from({ length: Math.max(count / 5, 60) }, (_, n) => load(runbookText(FIRST_SEED + n)));
  const checks = sources.flatMap(({ steps }) => steps.filter(({ id }) => id.startsWith("before-")));
  const assert = { path: "$.exit_code", eq: 0 };
  const steps = checks.slice(0, count).map((step, n) => ({ ...step, id: `step-${n}`, assert }));
  const capabilities = [...new Set(sources.flatMap((source) => source.capabilities))];
  return { ...sources[0], id: "long", capabilities, steps };
}

/** `runbook.yaml` with a test, and `changed.yaml`, in which every tenth step has a time limit. */
export function oneRunbook(count) {
  const place = scratch();
  const runbook = longRunbook(count);
  const changed = (timeout) =>
    yaml({ ...runbook, steps: runbook.steps.map((step, n) => (n % 10 ? step : { ...step, timeout })) });
  const steps = Object.fromEntries(runbook.steps.map(({ id }) => [id, { stdout: "ok" }]));
  place.save("runbook.yaml", yaml(runbook));
  place.save("changed.yaml", changed("30s"));
  place.save("runbook.test.yaml", yaml({ tests: [{ name: "passes", steps, expect: { status: "succeeded" } }] }));
  return { ...place, changed };
}

export function saveLibrary(place, count) {
  for (let n = 0; n < count; n++) place.save(`team-${n % 20}/${n}-job/runbook.yaml`, runbookText(FIRST_SEED + n));
  return place;
}
export const library = shared((count) => saveLibrary(scratch(), count));

const OUTPUT = "2031-04-05T06:07:08Z INFO served host=web-1.example.com address=192.0.2.7 status=200\n".repeat(20);

/** Gives a function that makes a stored run of the runbook, as far as it goes unaided. No command is really run. */
export async function starter({ cwd, env, save }, data, script = () => ({ stdout: OUTPUT })) {
  const runbook = await loadRunbook(join(cwd, save(`${data.id}.runbook.json`, data)));
  const supervisor = new Supervisor({ cwd, env, allow: ["*"], executor: new ScriptedExecutor(script) });
  return async (options) => {
    const run = await supervisor.start(runbook, options);
    await run.advance();
    return run;
  };
}

/** Actions, of which the first can be undone, and then a step that waits: by default a gate. */
export function waitingRunbook(count, last = { kind: "gate" }) {
  const runbook = chainRunbook("waiting", count - 2, PRINT);
  runbook.steps[0].rollback_ref = "undo";
  runbook.steps.push(
    { id: "last", title: "Review", ...last },
    { id: "undo", kind: "rollback", title: "Undo", run: "echo" },
  );
  return runbook;
}

/** Runs of eight steps. Every tenth waits for a person. */
export async function saveRuns(place, count) {
  const [ending, waiting] = [
    await starter(place, chainRunbook("ending", 8, PRINT)),
    await starter(place, waitingRunbook(8)),
  ];
  for (let n = 0; n < count; n++) await (n % 10 ? ending : waiting)();
  return place;
}
export const history = shared((count) => saveRuns(scratch(), count));
