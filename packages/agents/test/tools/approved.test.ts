import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { digestOf, NotApprovedError, Supervisor } from "rbk/supervisor";
import { checksOf, loadRunbook, validateRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { rbk } from "../../../../test/support/cli.js";
import { mcpClient } from "../../../../test/support/mcp.js";
import { book, check, step } from "../../../../test/support/runs.js";
import { RUNBOOK, saying, TESTS, versioned } from "../../../../test/support/versions.js";
import { agentIn } from "./support.js";

const LOCAL = "only_approved: { on_this_machine: true }";
const TASK = book([
  step("task", "look", { instruction: "Look.", risk: "read", uses: [], on_fail: "abort" }),
  check("verify", "true"),
]);
const hook = ({ folder, env }, command: string, ...args: string[]) =>
  rbk(["hook", "claude-code", ...args], {
    ...{ cwd: folder, env },
    input: JSON.stringify({ session_id: "s", cwd: folder, tool_name: "Bash", tool_input: { command } }),
  });

test("an agent proposes, and is given the faults, the tests and the diff, but no code", async () => {
  const place = versioned();
  const { call } = agentIn(place);
  const propose = (text: string, more = {}) => call("propose", { runbook: "greet", text, reason: "Why not", ...more });
  expect(await propose(saying("{{inputs.x}}"))).toMatchObject({ valid: false, diagnostics: [{ line: 15 }] });
  const escalating = saying("hi").replace("on_fail: abort", "on_fail: escalate");
  expect(await propose(escalating)).toMatchObject({
    tests: { passed: false },
    next: expect.stringContaining("cannot"),
  });
  expect((await propose(escalating, { base: "0" })).text).toContain("has changed since it was read");
  const { digest } = await call("show", { runbook: "greet" });
  const result = await propose(escalating, { tests: TESTS.replace("aborted", "escalated"), base: digest });
  expect(result).toMatchObject({
    tests: { passed: true, oldTestsFailed: ["says hello"] },
    text: expect.stringContaining("echo hi"),
  });
  const { code } = await place.versions.review({ promote: result.proposal });
  expect(JSON.stringify(result)).not.toContain(code);
  expect(await place.versions.proposal(result.proposal)).toMatchObject({
    source: "agent",
    made: { actor: { kind: "agent" } },
  });
  expect(place.read("runbook.yaml")).toBe(RUNBOOK);
});

test("an agent starts only the newest approved version, while a person starts any", async () => {
  const place = versioned({ "rbk.yaml": LOCAL, "page.md": "# Look\n\n```sh\ndf\n```\n", "sub/keep": "" });
  const agent = new Supervisor({ env: place.env, cwd: place.folder, actor: { kind: "agent" } });
  const runbook = await loadRunbook(place.file);
  const page = join(place.folder, "page.md");
  for (const each of [runbook, checksOf(runbook), await loadRunbook(page), validateRunbook(TASK).runbook])
    await expect(agent.start(each)).rejects.toThrow(
      `Its digest is ${digestOf(each)}. A person can review it with \`rbk versions approve`,
    );
  expect(place.run().summary.status).toBe("waiting");

  for (const file of [place.file, page]) await place.accept({ approve: file });
  for (const each of [runbook, checksOf(runbook), await loadRunbook(page)]) await agent.start(each);
  symlinkSync(place.file, join(place.folder, "sub/runbook.yaml"));
  await expect(agent.start(await loadRunbook(join(place.folder, "sub")))).rejects.toThrow(NotApprovedError);

  const { id } = await agent.start(runbook);
  await place.promote(saying("hi"));
  await agent.start(await loadRunbook(place.file));
  await expect(agent.start(runbook)).rejects.toThrow(NotApprovedError);
  const opened = await agent.open(id);
  await place.versions.revoke(place.file);
  for (const attempt of [() => agent.open(id), () => opened.advance()])
    await expect(attempt()).rejects.toThrow(`rbk abort ${id}`);
});

test("every limit counts, so a project can only narrow", () => {
  const place = versioned({}, { RBK_CONFIG: "user.yaml" });
  place.write("user.yaml", "");
  const digest = place.rbk(["versions", "digest", "."]).stdout.trim();
  const under = (user: string, project: string) => {
    place.write("user.yaml", `only_approved: { for: everyone, ${user} }`);
    place.write("rbk.yaml", `only_approved: { for: everyone, ${project} }`);
    return place.rbk(["run", "."]);
  };
  const listed = `digests: [${digest}]`;
  expect(under(listed, listed).status).toBe(3);
  expect(under("digests: []", listed)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("`only_approved` in user.yaml"),
  });
  expect(under(listed, "digests: []").status).toBe(2);
  expect(under(listed, "digests: [abc]").stderr).toContain("all 64 characters");
  expect(under(listed, "on_this_machine: true").status).toBe(2);
  expect(place.rbk(["run", ".", "--dry-run"]).stdout).toContain("A run would be refused");
  const { code } = JSON.parse(place.rbk(["versions", "approve", ".", "--json"]).stdout);
  place.rbk(["versions", "approve", ".", "--code", code]);
  expect(under(listed, "digests: [], on_this_machine: true").status).toBe(3);
  expect(under(listed, "digests: []").status).toBe(2);
});

test("a person's run of what is not approved cannot be handed to an agent in any way", async () => {
  const place = versioned({ "runbook.yaml": TASK });
  const { run } = place.run().summary;
  expect(hook(place, "echo a", "--run", run).status).toBe(0);
  for (const args of [["mcp"], ["setup", "claude-code"]])
    expect(place.rbk([...args, "--run", run, "--only-approved"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("not approved"),
    });
  const person = () => new Supervisor({ env: place.env, cwd: place.folder }).open(run);
  for (const given of [run, await person()]) {
    const { call } = agentIn(place, { run: given, onlyApproved: true });
    for (const tool of ["current_step", "finish_task"]) expect((await call(tool)).text).toContain("not approved");
  }
  place.write("rbk.yaml", LOCAL);
  expect(hook(place, "echo b", "--run", run)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not approved"),
  });
  expect(await (await person()).exec("echo c")).toMatchObject({ decision: "deny" });
  await expect((await person()).finishTask()).rejects.toThrow(NotApprovedError);
  expect(place.rbk(["abort", run]).status).toBe(0);
});

test("the server that setup installs marks and refuses what is not approved", async () => {
  const place = versioned();
  for (const more of [["--only-approved"], ["--only-approved"], []]) place.rbk(["setup", "claude-code", ...more]);
  const { args } = JSON.parse(place.read(".mcp.json")).mcpServers.rbk;
  expect(args.slice(args.indexOf("mcp") + 1)).toEqual(["--only-approved"]);
  const { call } = await mcpClient(place, { args: ["--only-approved"] });
  expect((await call("search", { query: "greet" })).text).toContain("not approved: cannot be started");
  expect((await call("start", { runbook: "greet", dry_run: true })).plan.ready).toBe(false);
  expect((await call("start", { runbook: "greet" })).text).toMatch(
    /Nothing ran.*[0-9a-f]{64}.*rbk versions approve runbook.yaml/,
  );
  await place.accept({ approve: place.file });
  expect((await call("search", { query: "greet" })).text).not.toMatch(/runbook.yaml.*not approved/);
  expect(await call("start", { runbook: "greet" })).toMatchObject({ status: "waiting" });
  expect(place.rbk(["mcp", "--digest", "abc"]).stderr).toContain("is not a digest");
});

test.each([
  [2, "rbk versions promote 0123abcd --code ACDEFH"],
  [2, "cd ops && npx rbk versions  'restore' ."],
  [2, "sh -c 'node dist/rbk.js versions approve .'"],
  [2, "./node_modules/.bin/rbk versions reject 0123abcd"],
  [2, "rbk approve 1234 --code ACDEFH"],
  [0, "rbk versions propose . new.yaml"],
  [0, "npm test && rbk validate && git commit -m 'Explain rbk versions promote here'"],
])("between runs the hook exits %i for %s", (status, command) => {
  expect(hook(versioned(), command).status).toBe(status);
});
