// A runbook's whole life, on real files and through the built program.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { mcpClient } from "../support/mcp.js";
import { recordingPlace } from "../support/recording.js";

const SERVICES = { billing: 2, web: 3, mail: 5, search: 7, queue: 11 };
const LOGS = Object.fromEntries(
  Object.entries(SERVICES).map(([name, lines]) => [`project/logs/${name}.log`, `${name} is up\n`.repeat(lines)]),
);
const SECRET = "hush-0f3a9c71d2";
const WORK = [
  `export API_TOKEN=${SECRET}`,
  "ls log/billing.log",
  "ls logs/billing.log",
  "mkdir -p archive",
  "du logs/billing.log",
];

const TASK = `
  # Nobody has written this part down yet.
  - id: pack
    kind: task
    title: Pack the log
    instruction: Count the lines of {{inputs.file}}, and add it to archive/all.gz.
    risk: write
    uses: [exec:wc, exec:gzip, exec:curl, net, fs:write:../archive]
    cwd: ..
    capture:
      lines: { type: integer }
    on_fail: escalate # The storage team is on call.

  - id: verify
    kind: check
    title: Test the archive
    cwd: ..
    run: gzip -t archive/all.gz
    expect: It is whole.
    assert: { path: $.exit_code, eq: 0 }
    on_fail: abort

outputs:
  lines: "{{steps.pack.lines}}"
`;

test("record, run with an agent, learn, review, promote, run without one, restore", async () => {
  const place = recordingPlace(LOGS);
  const { folder, env, cli } = place;
  const json = (args: string[], status = 0) => {
    const result = cli([...args, "--json"]);
    expect(result.status, result.stdout + result.stderr).toBe(status);
    return JSON.parse(result.stdout);
  };
  const files = () => ["runbook.yaml", "runbook.test.yaml"].map((name) => place.read(`project/archive-log/${name}`));
  const save = (name: string, text: string) => {
    writeFileSync(join(folder, name), text);
    return name;
  };
  /** As a person does it: the first call shows the change and its code, and changes nothing. */
  const approve = (...args: string[]) => {
    const before = files();
    const { code } = json(["versions", ...args], 3);
    expect(files()).toEqual(before);
    json(["versions", ...args, "--code", code]);
  };
  const run = (service: string, status: number) =>
    json(["run", "archive-log", "--input", `file=logs/${service}.log`, "--allow", "*"], status);

  // Record.
  const recorded = cli(["record", "archive-log"], WORK.join("\n"));
  expect(recorded.status, recorded.stderr).toBe(0);
  const [draft, draftTests] = files();
  expect(draft).toContain("ls {{inputs.file}}");
  expect(draft).not.toContain("ls log/");
  expect(cli(["test", "archive-log"]).status).toBe(0);

  // A person adds the task, as a proposal that is seen to widen.
  const withTask =
    draft.replace("capabilities: [", "# Reviewed each spring.\ncapabilities: [exec:wc, exec:gzip, exec:curl, net, ") +
    TASK;
  const testsWithTask = draftTests
    .replace("  steps:\n", "  answers:\n    pack: { choice: done, values: { lines: 40 } }\n  steps:\n    verify: {}\n")
    .replace(/(path: \[.*)\]/, "$1, pack, verify], outputs: { lines: 40 }");
  const propose = (text: string, ...more: string[]) =>
    json(["versions", "propose", "archive-log", save("new.yaml", text), ...more]);
  const added = propose(withTask, "--tests", save("new-tests.yaml", testsWithTask));
  expect(added.review.difference.widens).toBe(true);
  approve("promote", added.id);
  const byAgent = files();

  // An agent does it three times, and slips once.
  const { call } = await mcpClient({ folder, env });
  for (const [index, service] of ["billing", "web", "mail"].entries()) {
    expect(json(["learn", "archive-log"]).findings[0]).toMatchObject({ verdict: "too_little", needs: 3 - index });
    const file = `logs/${service}.log`;
    const started = await call("start", { runbook: "archive-log", inputs: { file } });
    expect(started.status, started.text).toBe("waiting");
    if (service === "web")
      expect(await call("run_command", { command: "wc -l web.log" })).toMatchObject({ exitCode: 1 });
    const counted = await call("run_command", { command: `wc -l ${file}` });
    await call("run_command", { command: `gzip -c ${file} >> archive/all.gz` });
    const finished = await call("finish_task", { captures: { lines: Number.parseInt(counted.untrusted.stdout, 10) } });
    expect(finished.status, finished.text).toBe("succeeded");
  }

  // Learn. Someone else proposes a change meanwhile.
  const rival = propose(byAgent[0].replace("Pack the log", "Pack it up"));
  const learnt = cli(["learn", "archive-log"]);
  const [, id] = /rbk versions promote (\w+)\n$/.exec(learnt.stdout) ?? [learnt.stdout + learnt.stderr];
  expect(learnt.stdout).toMatch(/3 runs.*replace the task with 2 steps.*wc -l web\.log.*drop exec:curl and net/s);
  expect(files()).toEqual(byAgent);

  // Review.
  const shown = cli(["versions", "show", id]).stdout;
  expect(shown).toMatch(/\+ +run: gzip -c \{\{inputs\.file\}\} >> archive\/all\.gz/);
  const candidate = save("archive-log/candidate.yaml", cli(["versions", "show", id, "--text"]).stdout);
  expect(cli(["diff", "archive-log/runbook.yaml", candidate])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("exec:curl"),
  });
  expect(cli(["diff", candidate, "archive-log/runbook.yaml"]).status).toBe(1);

  // Promote. The rival is stale now.
  approve("promote", id);
  const promoted = files();
  for (const comment of withTask.match(/#.*/g)) expect(promoted[0]).toContain(comment);
  expect(promoted[0]).not.toContain("kind: task");
  expect(cli(["test", "archive-log"]).status).toBe(0);
  expect(cli(["versions", "promote", rival.id])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/outdated|changed/),
  });
  expect(files()).toEqual(promoted);

  // It runs with no agent, on a value that it has never seen.
  expect(run("search", 0)).toMatchObject({ status: "succeeded", outputs: { lines: SERVICES.search } });
  expect(String(gunzipSync(readFileSync(join(folder, "archive/all.gz"))))).toBe(
    Object.values(LOGS).slice(0, 4).join(""),
  );

  // Restore.
  approve("restore", "archive-log");
  expect(files()).toEqual(byAgent);
  expect(run("queue", 3).waiting).toMatchObject({ for: "task", step: "pack" });
  expect(place.holding(new RegExp(SECRET))).toEqual([]);
});
