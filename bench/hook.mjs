// A run that holds an agent to a task, and a call of the hook as a harness makes it.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { markActive } from "../dist/lib/agents.js";
import { Supervisor } from "../dist/lib/supervisor.js";
import { shared, starter } from "./inputs.mjs";
import { CHECK, chainRunbook } from "./runbooks.mjs";
import { scratch } from "./scratch.mjs";
import { execute, program, rbk } from "./timing.mjs";

const PROGRAMS = "df du ls grep tail sort head mkdir kubectl".split(" ");
const USES = [...PROGRAMS.map((name) => `exec:${name}`), "net", "fs:write:out"];
const TASK = { kind: "task", instruction: "Look.", risk: "write", uses: USES, max_commands: 10_000, on_fail: "abort" };
const HOOK = rbk("hook", "claude-code", "--scope", "project");

export const shell = (command) => ({ tool_name: "Bash", tool_input: { command } });
export const PIPELINE = shell("du -sk logs/* | sort -rn | head -5");

/** The run has made `calls` calls. There are as many other runs, and a tenth as many steps. */
export const atTask = shared(async (calls) => {
  const place = scratch();
  const { cwd, env } = place;
  mkdirSync(join(cwd, "out"));
  const runbook = chainRunbook("held", Math.max(1, calls / 10), CHECK, { capabilities: USES });
  runbook.steps[0] = { id: "look", title: "Look", ...TASK };
  const run = await (await starter(place, runbook))();
  markActive(new Supervisor({ cwd, env }), cwd, run.id);
  for (let n = 0; n < calls; n++) {
    await run.admit({ tool: "shell", command: n % 2 ? `ls ${n}` : `rm ${n}` });
    mkdirSync(join(env.RBK_HOME, "runs", `20200101-000000-${n}`));
  }
  return { ...place, run };
});

/** Where there is a run, the hook must first deny a planted deletion. */
export function hookCall(place, call) {
  const input = (call) =>
    JSON.stringify({ session_id: "bench", hook_event_name: "PreToolUse", cwd: place.cwd, ...call });
  const isDenied = (result) => result.status === 2 || /"deny"/.test(result.stdout);
  if (place.run && !isDenied(execute(HOOK, place, { input: input(shell("rm -rf logs")) })))
    throw new Error("the hook let a deletion through");
  return program(HOOK, place, { input: input(call), shows: /"deny"/, times: 0 });
}
