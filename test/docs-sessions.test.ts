// Types the shell examples that no test of their own feature runs.
import { spawnSync } from "node:child_process";
import { expect, test, vi } from "vitest";
import { CLI } from "./support/cli.js";
import { blocks } from "./support/docs.js";
import { book, step, workplace } from "./support/runs.js";

const program = (script: string) => `#!/bin/sh\n${script}\n`;

function terminal(files: Record<string, string> = {}) {
  const place = workplace({ ...files, "bin/rbk": program(`exec "${process.execPath}" "${CLI}" "$@"`) });
  const type = (script: string, input = "") => {
    const { status, stdout, stderr } = spawnSync("bash", ["-ec", script], { cwd: place.folder, env: place.env, input });
    return `${stderr}${stdout}[exit ${status}]`;
  };
  return { ...place, type };
}

function example(page: string, words: string): string {
  const found = blocks(page, "sh").find((block) => block.includes(words));
  if (!found) throw new Error(`${page} has no example with "${words}"`);
  return found;
}

test("the library is searched, shown, drawn and copied", () => {
  const { type, read } = terminal();
  expect(type(example("README.md", "rbk list"))).toMatch(/^std\/disk-.*Run it.*\[exit 0]$/s);
  expect(read("graph.svg")).toContain("Restart a Kubernetes Deployment");
  expect(type(example("std/README.md", "rbk list"))).toMatch(/Created our-disks.*\[exit 0]$/s);
});

test("the README's page is run and imported", () => {
  const { type } = terminal({ "runbooks/disk-full.md": "# The disk is full\n\n```sh\ndf -P .\n```\n" });
  expect(type(example("README.md", "rbk import"))).toMatch(/succeeded.*kind: check.*\[exit 0]$/s);
});

test("the README's work is recorded, learnt from, promoted and compared", () => {
  const { type } = terminal({ "cache/a": "" });
  const [record, learn, promote, diff] = example("README.md", "rbk record").split("\n");
  const git = "git -c user.name=a -c user.email=a@example.com";
  type(`git init -qb main; ${git} commit -qm Begin --allow-empty; git checkout -qb work`);
  expect(type(record, "ls cache\nrm -r cache\n")).toMatch(/Created clear-cache.*\[exit 0]$/s);
  expect(type(learn)).toMatch(/0 runs.*\[exit 0]$/s);
  type("sed 's/^title: .*/title: Empty it/' clear-cache/runbook.yaml > new; rbk versions propose clear-cache new");
  expect(type(promote)).toMatch(/--code \w+\n\[exit 3]$/);
  expect(type(`git add clear-cache; ${git} commit -qm Add; ${diff}`)).toMatch(
    /is new, and declares exec:ls.*\[exit 1]$/s,
  );
});

test("a run is started as far as its gate, a runbook's checks run alone, and runs are pruned", () => {
  const slot = { active: false, here: true, plugin: "physical", retained: "9 GB" };
  const { type } = terminal({ "bin/psql": program(`echo '${JSON.stringify(slot)}'`) });
  expect(type(example("docs/running.md", "--reason"))).toMatch(/pg_wal is at 91%.*rbk approve.*\[exit 3]$/s);
  expect(type(example("docs/running.md", "--checks-only"))).toMatch(/checks only.* passed .*confirm-gone.*\[exit 1]$/s);
  expect(type(example("docs/running.md", "rbk prune"))).toMatch(/2 runs would be left.*\[exit 0]$/s);
});

test("a harness is set up, handed a run, and recorded", () => {
  const task = { instruction: "Count.", risk: "read", uses: [], capture: { errors: { type: "integer" } } };
  const { type, read, run, folder } = terminal({
    "runbook.yaml": book([step("task", "count", { ...task, on_fail: "abort" })]),
  });
  expect(type(example("README.md", "rbk setup") + example("docs/harnesses.md", "--allow"))).toMatch(/\[exit 0]$/);
  expect(read(".mcp.json")).toContain("exec:kubectl");

  const handOver = example("docs/harnesses.md", "--run") + example("docs/harnesses.md", "rbk answer");
  expect(type(handOver.replaceAll("<run>", run().summary.run))).toMatch(/is now held.*succeeded\n\[exit 0]$/s);

  const [start, stop] = example("docs/recording.md", "--hook").split("\n");
  const call = { cwd: folder, tool_name: "Bash", tool_use_id: "1", tool_input: { command: "df -h ." } };
  const event = JSON.stringify({ ...call, hook_event_name: "PostToolUse", tool_response: { stdout: "", stderr: "" } });
  const hook = JSON.parse(read(".claude/settings.json")).hooks.PostToolUse[0].hooks[0].command;
  expect(type(`${start}\n${hook}\n${stop}`, event)).toMatch(/Created fix-disk.*\[exit 0]$/s);
});

test("the first runbook of the guide to writing runs", () => {
  const { type } = terminal({
    "runbook.yaml": blocks("docs/writing-a-runbook.md", "yaml")[0],
    "bin/df": program("printf 'Filesystem\\n/dev/a 100 42 58 42%% /\\n'"),
  });
  expect(type("rbk run . --input folder=/tmp")).toMatch(/percent: 42\n\[exit 0]$/);
});

test("the library is published, and served", async () => {
  const { type, read, start } = terminal();
  expect(type(example("docs/reports.md", "rbk site"))).toMatch(/\[exit 0]$/);
  expect(read("public/runbooks/index.html")).toContain("disk-pressure-triage");

  const server = start(example("docs/console.md", "rbk serve").trim().split(" ").slice(1));
  await vi.waitFor(() => expect(server.text()).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w+\n/), 30_000);
});
