import { join } from "node:path";
import { expect, test } from "vitest";
import { recordingPlace } from "../../support/recording.js";
import { CLAUDE, CLAUDE_CODE, converse } from "./harnesses.js";

test("Claude Code's work is recorded, with each command's folder and result", async () => {
  const place = recordingPlace();
  const { cli, folder, read, all } = place;
  cli(["setup", "claude-code"]);
  expect(cli(["record", "work", "--hook"])).toMatchObject({ status: 0 });
  // Claude Code's default: a `cd` holds for the next call.
  const command = [
    "env",
    "-u",
    "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR",
    CLAUDE_CODE,
    "-p",
    "Go.",
    "--allowedTools",
    "Bash,Write",
  ];
  const agent = await converse(place, CLAUDE, command);
  for (const command of [
    "ls missing",
    "cd logs && grep -c ERROR app.log",
    "grep -c FATAL app.log",
    "API_TOKEN=hush-assigned printenv API_TOKEN",
  ])
    await agent.use([["Bash", { command }]]);
  await agent.use([["Write", { file_path: join(folder, "note"), content: "hush-assigned\n" }]]);
  await agent.use([["Bash", { command: "rm app.log" }]]);
  await agent.end();

  const logs = join(folder, "logs");
  expect(JSON.parse(read(all().find((path) => path.endsWith("recording.json")) as string)).work.entries).toMatchObject([
    { command: "ls missing", exitCode: 2, stdout: expect.stringContaining("No such file") },
    { cwd: folder, exitCode: 0, stdout: "1\n", durationMs: expect.any(Number) },
    { cwd: logs, exitCode: 1, stdout: "0\n" },
    { exitCode: 0 },
    { tool: "write", paths: [join(folder, "note")] },
    { command: "rm app.log", cwd: logs, exitCode: 0, stdout: "" },
  ]);
  expect(place.holding(/hush-/)).toEqual(["project/note"]);
  expect(cli(["record", "--stop"])).toMatchObject({ status: 0 });
  expect(cli(["test", "work"])).toMatchObject({ status: 0 });
  expect(place.holding(/hush-/)).toEqual(["project/note"]);
});
