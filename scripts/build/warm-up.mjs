// V8 compiles a function when it is first called, so a code cache holds only what these uses of the program call.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { runbookText } from "../../bench/runbooks.mjs";

const USES = ["exec:grep", "exec:sort", "exec:tee", "fs:write:out"];
const RUNBOOK = `rbk: 1
id: warm-up
title: Warm the cache
inputs:
  word: { type: name, default: ok }
capabilities: [${USES.join(", ")}]
steps:
  - id: read
    kind: check
    title: Read the word
    run: echo {{inputs.word}} | sort
    expect: It is there.
    assert: { path: "$.stdout", eq: ok }
    capture:
      word: { path: "$.lines[0]", type: name }
    on_fail: abort
  - { id: say, kind: action, title: Say it, run: "echo {{steps.read.word}}", on_fail: abort }
  - { id: look, kind: task, title: Look, instruction: Look., risk: write, uses: [${USES.join(", ")}], on_fail: abort }
`;
const PAGE = `# Free the disk

Use this when **the disk** is [full](#steps).

## Steps

1. Look at it.

   \`\`\`sh
   df -h <path>
   \`\`\`

2. Remove the \`old\` logs.

   \`\`\`sh
   rm /var/log/old.log
   \`\`\`
`;
const COMMAND = `grep -c "a b" logs/*.log 2>/dev/null | sort -rn | tee out/a && echo 'done' > out/b`;
const EXAMPLE = "std/disk-pressure-triage";

/** Writes dist/**.cache, working in an empty folder. */
export async function warmUp(cwd) {
  /** Fails the build on an exit code that is not `expected`, if that is given. */
  async function rbk(args, { input = "", expected } = {}) {
    const env = { HOME: cwd, PATH: process.env.PATH };
    const child = spawn(process.execPath, [resolve("scripts/build/code-cache.mjs"), ...args], { cwd, env });
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    if (expected !== undefined && status !== expected)
      throw new Error(`the built \`rbk ${args[0]}\` fails:\n${stderr}`);
    return { status, stdout };
  }

  mkdirSync(join(cwd, "many"), { recursive: true });
  // Its line ends send it past the short cut for everyday YAML.
  const faulty = runbookText(0).replace("on_fail: abort", "on_fial: abrot").replaceAll("\n", "\r\n");
  for (let seed = 0; seed < 20; seed++) writeFileSync(join(cwd, `many/${seed}.runbook.yaml`), runbookText(seed));
  writeFileSync(join(cwd, "many/runbook.yaml"), faulty);
  writeFileSync(join(cwd, "runbook.yaml"), RUNBOOK);
  writeFileSync(join(cwd, "changed.yaml"), RUNBOOK.replace("| sort", "| sort -u"));
  writeFileSync(join(cwd, "page.md"), PAGE);
  // Validating it validates them too.
  const steps = readdirSync("std")
    .filter((name) => !name.includes("."))
    .map((id) => ({ id, kind: "call", title: "Call it", runbook: `std/${id}`, on_fail: "abort" }));
  writeFileSync(join(cwd, "calls.json"), JSON.stringify({ rbk: 1, id: "calls", title: "Call them all", steps }));

  // Two uses of one bundle take turns, since each adds to what the last one left.
  async function ownBundles() {
    await rbk(["validate", "many", "calls.json"], { expected: 1 });
    await rbk(["run", "calls.json"]);
    const started = await rbk(["run", "runbook.yaml", "--allow", "*", "--ignore-missing", "--json"]);
    // Where no run can start, a cache that is less warm still serves.
    const flags = started.status === 3 ? ["--run", JSON.parse(started.stdout).run] : [];
    const input = JSON.stringify({ session_id: "build", cwd, tool_name: "Bash", tool_input: { command: COMMAND } });
    await rbk(["hook", "claude-code", ...flags], { input, expected: 0 });
    return flags[1];
  }
  async function wholeProgram() {
    await rbk(["validate", "page.md", "calls.json"], { expected: 1 });
    await rbk(["test", EXAMPLE]);
    await rbk(["diff", "many/0.runbook.yaml", "many/1.runbook.yaml"]);
    await rbk(["list", "disk", "is", "fulll"]);
    await rbk(["show", "warm-up"]);
    await rbk(["graph", "many/0.runbook.yaml"]);
    await rbk(["versions", "propose", "runbook.yaml", "changed.yaml"]);
    await rbk(["mcp"], { input: MCP_SESSION });
  }
  const [run] = await Promise.all([ownBundles(), wholeProgram()]);
  if (!run) return;
  await rbk(["report", run, "--pseudonymize"]);
  await rbk(["learn", "runbook.yaml"]);
}

const MCP_SESSION = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "build", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
]
  .map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`)
  .join("");
