// `rbk mcp` as its client sees it: the first call of each tool, in the order of an agent's work.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { RUNBOOKS, STEPS, saveLibrary, shared, sizes } from "../inputs.mjs";
import { CHECK, chainRunbook } from "../runbooks.mjs";
import { scratch } from "../scratch.mjs";
import { RBK, settings, timed, typical } from "../timing.mjs";

const LINES = sizes("lines", 10, 1_000_000);
const ROUNDS = 3;
const runbook = "runbook.json";

/** Checks, of which the first reads the log, and then a task and a decision. */
function runbookOf(count, title = "Mend the queue") {
  const data = chainRunbook("mend", count - 2, CHECK, { title, capabilities: ["exec:cat"] });
  Object.assign(data.steps[0], { run: "cat log", assert: { path: "$.exit_code", eq: 0 } });
  data.steps.push(
    {
      id: "read",
      kind: "task",
      title: "Read the log",
      instruction: "Read it.",
      risk: "read",
      uses: ["exec:cat"],
      on_fail: "abort",
    },
    {
      id: "route",
      kind: "decision",
      title: "Choose a way",
      cases: ["done", "escalate"].map((next) => ({ label: next, next })),
    },
  );
  return data;
}

const proposal = (steps, round) => ({
  runbook,
  text: JSON.stringify(runbookOf(steps, `Mend queue ${round}`), null, 2),
  reason: "Clearer",
});

/** By the case's name: what grows, the tool, its arguments, and words for the title. */
const CALLS = {
  search: [RUNBOOKS, "search", () => ({ query: "the queue is stuck" })],
  show: [STEPS, "show", () => ({ runbook })],
  validate: [STEPS, "validate", () => ({ path: runbook })],
  propose: [STEPS, "propose", proposal],
  plan: [STEPS, "start", () => ({ runbook, dry_run: true }), ", dry"],
  start: [STEPS, "start", () => ({ runbook }), ", running its checks"],
  current: [STEPS, "current_step", () => ({})],
  status: [LINES, "status", () => ({ step: "step-0" })],
  advance: [STEPS, "advance", () => ({})],
  command: [LINES, "run_command", () => ({ command: "cat log" })],
  finish: [STEPS, "finish_task", () => ({})],
  choose: [STEPS, "choose_case", () => ({ label: "done" })],
};

async function session({ cwd, env }, steps, round) {
  const client = new Client({ name: "bench", version: "1" });
  const args = [RBK, "mcp", "--allow", "host", "--patience", "10m"];
  const times = {};
  try {
    times.connect = await timed(async () => {
      await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
      await client.listTools();
    });
    for (const [name, [, tool, argumentsFor]] of Object.entries(CALLS)) {
      const request = { name: `rbk_${tool}`, arguments: argumentsFor(steps, round) };
      times[name] = await timed(async () => {
        const { isError, content } = await client.callTool(request, { timeout: 600_000 });
        if (isError) throw new Error(content[0].text);
      });
    }
  } finally {
    await client.close();
  }
  return times;
}

/** A call depends on those before it, so all are measured at once: 0 for the small sizes, 1 for the large. */
const sessions = shared(async (size) => {
  const place = saveLibrary(scratch(), RUNBOOKS.counts[size] - 1);
  place.save(runbook, runbookOf(STEPS.counts[size]));
  place.save("log", "one line of log\n".repeat(LINES.counts[size]));
  const all = [];
  for (let round = 0; round < Math.min(ROUNDS, settings.rounds ?? ROUNDS) || round === 0; round++)
    all.push(await session(place, STEPS.counts[size], round));
  return all;
});

const tool = (name, title, sizes) => [
  `mcp-${name}`,
  {
    title,
    sizes,
    async make(count) {
      const ms = typical((await sessions(sizes.counts.indexOf(count))).map((times) => times[name].ms));
      return () => ({ ms });
    },
  },
];

export default Object.fromEntries([
  tool("connect", "`mcp`, until it has listed its tools", RUNBOOKS),
  ...Object.entries(CALLS).map(([name, [sizes, called, , manner = ""]]) =>
    tool(name, `\`rbk_${called}\`${manner}`, sizes),
  ),
]);
