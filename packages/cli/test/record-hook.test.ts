import { execFile } from "node:child_process";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { recordingPlace } from "../../../test/support/recording.js";

/** A project that is set up for both harnesses. Cursor calls the hooks of both, at once. */
function underCursor() {
  const place = recordingPlace();
  for (const harness of ["cursor", "claude-code"]) place.cli(["setup", harness]);
  const own = JSON.parse(place.read("project/.cursor/hooks.json")).hooks;
  const claude = JSON.parse(place.read("project/.claude/settings.json")).hooks;
  const run = (command: string, event: object) =>
    new Promise((resolve) => {
      const options = { cwd: place.folder, env: place.env };
      const child = execFile("sh", ["-c", command], options, (_, stdout, stderr) =>
        resolve({ status: child.exitCode, stdout, stderr }),
      );
      child.stdin?.end(JSON.stringify(event));
    });
  const raise = (name: string, id: string, tool_name: string, tool_input: object, more = {}) => {
    const common = { cursor_version: "3", conversation_id: "c", workspace_roots: [place.folder], cwd: place.folder };
    const event = { ...common, hook_event_name: name, tool_use_id: id, tool_name, tool_input, ...more };
    const hooks = [own[name][0], claude[`P${name.slice(1)}`][0].hooks[0]];
    return Promise.all(hooks.map(({ command }) => run(command, event)));
  };
  const ran = (id: string, command: string, stdout: string, exitCode = 0) =>
    raise("postToolUse", id, "Shell", { command }, { tool_output: JSON.stringify({ exitCode, stdout }), duration: 5 });
  const stored = () => place.all().find((path) => path.endsWith("recording.json")) as string;
  return { ...place, raise, ran, stored };
}

test("Cursor's calls count once, only with a result, and are never stored with a secret", async () => {
  const { cli, raise, ran, stored, read, holding, root, all } = underCursor();
  expect(await ran("0", "echo before", "before\n")).toMatchObject(Array(2).fill({ status: 0, stdout: "", stderr: "" }));
  expect(cli(["record", "work", "--hook"]).stderr).not.toContain("Warning");
  expect(cli(["record", "other", "--hook"])).toMatchObject({ status: 2 });
  await Promise.all([
    ran("1", "export API_TOKEN=hush-exported", ""),
    raise("preToolUse", "2", "Shell", { command: "sleep 99" }),
  ]);
  await ran("3", "grep -c ERROR logs/app.log", "1 hush-exported\n");
  await raise("postToolUse", "6", "Shell", { command: "sleep 98" }, { tool_response: { backgroundTaskId: "b" } });
  await ran("4", "ls missing", "", 2);
  await raise("postToolUseFailure", "5", "Shell", { command: "rm -r logs" }, { failure_type: "permission_denied" });

  expect(JSON.parse(read(stored())).work.entries.map(({ exitCode }) => exitCode)).toEqual([0, 0, 2]);
  expect(holding(/hush-/)).toEqual([]);
  expect([stored(), dirname(stored())].map((path) => statSync(join(root, path)).mode & 0o777)).toEqual([0o600, 0o700]);

  mkdirSync(join(root, "project/work"));
  expect(cli(["record", "--stop"])).toMatchObject({ status: 2, stderr: expect.stringContaining("recording is kept") });
  const { status, stderr } = cli(["record", "renamed", "--stop"]);
  expect(status, stderr).toBe(0);
  expect(stderr).toContain("No result came for 3 calls");
  expect(read("project/renamed/runbook.yaml")).not.toMatch(/sleep|rm -r|before/);
  expect(cli(["test", "renamed"])).toMatchObject({ status: 0 });
  expect(all()).not.toContain("state/recordings");
}, 60_000);

test("a damaged recording changes no decision, and can be discarded", async () => {
  const { cli, raise, ran, stored, root, all } = underCursor();
  const ask = () =>
    Promise.all(
      ["ls", "rbk approve run --code 1"].map((command) => raise("preToolUse", command, "Shell", { command })),
    );
  const usual = await ask();
  expect(usual.flat()).toMatchObject([0, 0, 2, 2].map((status) => ({ status })));
  cli(["record", "work", "--hook"]);
  writeFileSync(join(root, stored()), "{");
  expect(await ask()).toEqual(usual);
  expect(await ran("1", "ls", "")).toMatchObject(
    Array(2).fill({ status: 1, stderr: expect.stringContaining("damaged") }),
  );
  expect(cli(["record", "--discard"])).toMatchObject({ status: 0 });
  expect(all()).not.toContain("state/recordings");
}, 60_000);

test("it says when no hook is installed, and when nothing was seen", () => {
  const { cli } = recordingPlace();
  expect(cli(["record", "work", "--hook"]).stderr).toContain("no hook that records was found");
  expect(cli(["record", "--stop"])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/saw no call.*rbk setup/s),
  });
});
