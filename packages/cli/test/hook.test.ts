import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { markActive } from "rbk/agents";
import { FileStore } from "rbk/supervisor";
import { describe, expect, test } from "vitest";
import { agentPlace, agentRunbook } from "../../../test/support/agent-place.js";
import { CLI, rbk } from "../../../test/support/cli.js";

type Fields = Record<string, unknown>;

async function held(task: Fields = {}) {
  const place = agentPlace(agentRunbook(task));
  const { folder, env } = place;
  const run = await place.start();
  markActive(place.supervisor(), folder, run.id);
  let ids = 0;
  const claude = (tool_name: string, tool_input: unknown, more: Fields = {}) => ({
    session_id: "s",
    cwd: folder,
    hook_event_name: "PreToolUse",
    tool_name,
    tool_input,
    tool_use_id: `call-${ids++}`,
    ...more,
  });
  const cursor = (hook_event_name: string, more: Fields) => ({
    conversation_id: "c",
    cursor_version: "3.15.6",
    workspace_roots: [folder],
    hook_event_name,
    ...more,
  });
  /** Leaves standard input open if there is no event. */
  const hook = async (args: string, event?: unknown, variables: Record<string, string> = {}) => {
    const child = spawn(process.execPath, [CLI, "hook", ...args.split(" ")], {
      cwd: env.HOME,
      env: { ...env, ...variables },
    });
    child.stdin.on("error", () => {});
    if (event !== undefined) child.stdin.end(typeof event === "string" ? event : JSON.stringify(event));
    const [stdout, stderr, [status]] = await Promise.all([
      child.stdout.toArray(),
      child.stderr.toArray(),
      once(child, "exit"),
    ]);
    return { status, stdout: stdout.join(""), stderr: stderr.join("") };
  };
  const allowed = async () =>
    (await place.supervisor().transcript(run.id)).records.filter(({ type }) => type === "call-allowed");
  const runFolder = join(env.RBK_HOME, "runs", run.id);
  return { ...place, run, claude, cursor, hook, allowed, runFolder };
}

const SILENT = { status: 0, stdout: "", stderr: "" };
const denied = (reason: string) => ({ status: 2, stderr: expect.stringContaining(reason) });

describe("rbk hook claude-code", () => {
  test("is silent with no run, whatever the settings, and once the run has ended", async () => {
    const { hook, claude, run, folder, env } = await held();
    const call = claude("Bash", { command: "rm -rf keep" });
    await run.abort();
    expect(await hook("claude-code", call)).toEqual(SILENT);
    expect(await hook(`claude-code --run ${run.id}`, call)).toMatchObject(denied("has ended"));
    writeFileSync(join(folder, "rbk.yaml"), "allow: [");
    expect(await hook("claude-code", call, { RBK_HOME: join(env.HOME, "none") })).toEqual(SILENT);
  });

  test("allows in silence, and denies with the reason", async () => {
    const { hook, claude, allowed, folder } = await held();
    expect(await hook("claude-code", `\ufeff${JSON.stringify(claude("Bash", { command: "df -h" }))}\r\n`)).toEqual(
      SILENT,
    );
    expect(await hook("claude-code", claude("Write", { file_path: join(folder, "out/é") }))).toEqual(SILENT);
    expect(await hook("claude-code", claude("Bash", { command: "df && touch m" }))).toMatchObject({
      ...denied("outside the paths"),
      stdout: "",
    });
    expect(await hook("claude-code", claude("Edit", { file_path: "out/keep-link" }))).toMatchObject(denied("keep"));
    expect(await allowed()).toMatchObject([
      { subject: "df -h", actor: { kind: "agent", via: "claude-code hook" } },
      { tool: "write" },
    ]);
  });

  test("holds an agent that has left the project's folder", async () => {
    const { hook, claude, folder, run } = await held();
    const call = claude("Bash", { command: "touch out/x" }, { cwd: "/" });
    expect(await hook("claude-code", call, { CLAUDE_PROJECT_DIR: folder })).toMatchObject(denied("/out/x"));
    expect(await hook(`claude-code --run ${run.id.slice(-8)}`, call)).toMatchObject(denied("/out/x"));
  });

  test("does nothing on other events", async () => {
    const { hook, claude, allowed } = await held();
    for (const hook_event_name of ["PostToolUse", "Stop", "SubagentStart"])
      expect(await hook("claude-code --run gone", claude("Bash", { command: "df" }, { hook_event_name }))).toEqual(
        SILENT,
      );
    expect(await allowed()).toEqual([]);
  });

  test("exits 2 on each error of its own", async () => {
    const { hook, claude, folder, runFolder } = await held();
    const call = claude("Bash", { command: "df" });
    const cases: [string, unknown, string][] = [
      ["claude-code", "", "is empty"],
      ["claude-code", '{"tool_name": "Ba', "not a JSON object"],
      ["claude-code", "[]", "not a JSON object"],
      ["claude-code", {}, "no `tool_name`"],
      ["claude-code", " ".repeat(65 * 1024 * 1024), "longer than 64 MiB"],
      ["claude-code", claude("Bash", { command: ["df"] }), "is no text"],
      ["claude-code --run nowhere", call, "there is no run"],
      ["claude-code --run=", call, "there is no run"],
      ["claude-code --run", call, "--run needs its"],
      ["claude-code --rum x", call, "unknown option"],
      ["claude", call, "claude-code or cursor"],
    ];
    for (const [args, event, reason] of cases) expect(await hook(args, event)).toMatchObject(denied(reason));
    writeFileSync(join(folder, "rbk.yaml"), "allow: [");
    expect(await hook("claude-code", call)).toMatchObject(denied("rbk.yaml"));
    appendFileSync(join(runFolder, "journal.jsonl"), "{}\n");
    expect(await hook("claude-code", call)).toMatchObject(denied("a person can remove"));
  });

  test("gives up by itself on an input that never ends, and on a held lock", async () => {
    const { hook, claude, runFolder, env, run, allowed } = await held();
    const release = await (await new FileStore(env.RBK_HOME).open(run.id)).claim();
    symlinkSync(readlinkSync(join(runFolder, "driving.0")), join(runFolder, "writing.0"));
    release();
    expect(
      await Promise.all([hook("claude-code"), hook("claude-code", claude("Bash", { command: "df" }))]),
    ).toMatchObject([denied("did not end within 4 seconds"), denied("did not release")]);
    expect(await allowed()).toEqual([]);
  }, 20_000);

  test("counts a call once when two hooks see it, and each of several equal calls", async () => {
    const { hook, claude, allowed } = await held({ max_commands: 3 });
    const call = claude("Bash", { command: "df" });
    const both = () => Promise.all(["user", "project"].map((scope) => hook(`claude-code --scope ${scope}`, call)));
    for (let round = 0; round < 3; round++) expect(await both()).toEqual([SILENT, SILENT]);
    expect(await both()).toMatchObject([denied("all 3"), denied("all 3")]);
    expect(await allowed()).toHaveLength(3);
  });
});

describe("rbk hook cursor", () => {
  test("always prints one JSON object, and leaves the user's own prompts in charge", async () => {
    const { hook, cursor, folder, run } = await held();
    const answer = async (event: unknown, harness = "cursor") => {
      const { status, stdout } = await hook(harness, event);
      return [status, JSON.parse(stdout)];
    };
    const deletion = cursor("preToolUse", { tool_name: "Delete", tool_input: { file_path: "keep" } });
    const denial = [2, expect.objectContaining({ permission: "deny", agent_message: expect.any(String) })];
    expect(await answer(deletion)).toEqual(denial);
    expect(await answer(deletion, "claude-code")).toEqual(denial);
    expect(await answer("{")).toEqual(denial);
    expect(await answer(cursor("beforeShellExecution", { command: "touch m", cwd: "" }))).toEqual(denial);
    expect(await answer(cursor("beforeShellExecution", { command: "df", cwd: folder }))).toEqual([0, {}]);
    expect(await answer(cursor("beforeSubmitPrompt", { prompt: "go" }))).toEqual([0, { continue: true }]);
    await run.abort();
    expect(await answer(deletion)).toEqual([0, { permission: "allow" }]);
  });

  test("spends one approval on a call, however many events it raises", async () => {
    const { hook, cursor, folder, run, allowed, env } = await held({ risk: "destructive" });
    const command = "rm out/.keep";
    const attempt = async (tool_use_id: string) => {
      const event = cursor("preToolUse", { tool_name: "Shell", tool_input: { command }, cwd: folder, tool_use_id });
      const first = await Promise.all([hook("cursor", event), hook("claude-code", event)]);
      if (first.some(({ status }) => status !== 0)) return first;
      return [...first, await hook("cursor", cursor("beforeShellExecution", { command, cwd: folder }))];
    };
    const asked = await attempt("a");
    const code = (await run.status()).waiting?.code as string;
    expect(asked).toMatchObject([denied("a person must approve"), denied("a person must approve")]);
    expect(JSON.stringify(asked)).not.toContain(code);
    expect(rbk(["approve", run.id, "--code", code], { env }).status).toBe(0);
    expect((await attempt("b")).map(({ status }) => status)).toEqual([0, 0, 0]);
    expect((await attempt("c")).map(({ status }) => status)).toEqual([2, 2]);
    expect(await allowed()).toHaveLength(1);
  });

  test("does not carry an answer past the end of the task", async () => {
    const { hook, cursor, folder, run } = await held();
    const command = "touch out/report";
    const event = cursor("preToolUse", { tool_name: "Shell", tool_input: { command }, cwd: folder });
    expect((await hook("cursor", event)).status).toBe(0);
    writeFileSync(join(folder, "out/report"), "2");
    await run.finishTask({ captures: { errors: 2 } });
    await run.advance();
    expect(await hook("cursor", cursor("beforeShellExecution", { command, cwd: folder }))).toMatchObject(
      denied("not at a task"),
    );
  });
});
