import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { agentPlace } from "../../../test/support/agent-place.js";
import { CLI, cliEnvironment, ROOT, rbk } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/scratch.js";

const HARNESSES = ["claude-code", "cursor"];
const SETTINGS = ".claude/settings.json";

function project(files: Record<string, string | Uint8Array> = {}, variables = {}) {
  const cwd = scratch(files);
  const env = cliEnvironment(variables);
  const read = (name: string) => fs.readFileSync(join(cwd, name), "utf8");
  return {
    cwd,
    env,
    read,
    json: (name: string) => JSON.parse(read(name).trim()),
    write: (name: string, text: string) => fs.writeFileSync(join(cwd, name), text),
    setup: (...args: string[]) => rbk(["setup", ...args], { cwd, env }),
    tree: (folder = cwd) =>
      Object.fromEntries(
        fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
          const stats = fs.lstatSync(join(folder, name));
          return [name, [stats.mode, stats.isFile() && fs.readFileSync(join(folder, name), "latin1")]];
        }),
      ),
  };
}

const theirs = { matcher: "Bash", hooks: [{ type: "command", command: "./lint é" }] };
const THEIRS = {
  [SETTINGS]: `\ufeff${JSON.stringify({ model: "x", hooks: { PreToolUse: [theirs] } }, null, "\t").replaceAll("\n", "\r\n")}`,
  ".mcp.json": '{"mcpServers":{"db":{"command":"db"}},"big":12345678901234567890}',
  ".cursor/hooks.json": '{\n    "hooks": {\n        "preToolUse": [] // none yet\n    },\n}\n',
  ".cursor/mcp.json": "",
};

describe.each(HARNESSES)("rbk setup %s", (harness) => {
  test.each([
    ["an empty project", {}],
    ["one with settings", THEIRS],
  ])("in %s: twice gives the same bytes, and undo the first ones", (_, files) => {
    const { setup, tree } = project(files);
    const original = tree();
    expect(setup(harness, "--dry-run").stdout).toContain("to create");
    expect(tree()).toEqual(original);
    expect(setup(harness)).toMatchObject({ status: 0, stdout: expect.stringContaining("do not commit them") });
    const installed = tree();
    expect(Object.keys(installed).join()).toContain("skills/rbk/references/format.md");
    expect(setup(harness).stdout).not.toMatch(/^(created|changed)/m);
    expect(tree()).toEqual(installed);
    expect(setup(harness, "--allow", "net").status).toBe(0);
    expect(setup(harness, "--undo").status).toBe(0);
    expect(tree()).toEqual(original);
    expect(setup(harness, "--undo").stdout).toContain("is not set up");
  });

  test("with --user changes only the home folder", () => {
    const { setup, tree, env } = project({}, { RBK_HOME: scratch() });
    expect(setup(harness, "--user").status).toBe(0);
    expect(Object.keys(tree(env.HOME))).toContain(harness === "cursor" ? ".cursor/mcp.json" : ".claude.json");
    expect(tree()).toEqual({});
    setup(harness, "--user", "--undo");
    expect(tree(env.HOME)).toEqual({});
  });

  test("is undone in another clone of the project", () => {
    const { setup, tree, cwd } = project();
    setup(harness);
    expect(rbk(["setup", harness, "--undo"], { cwd }).status).toBe(0);
    expect(tree()).toEqual({});
  });
});

test("keeps the user's settings, their layout, and a link and its mode", () => {
  const { setup, read, json, cwd } = project({ ...THEIRS, "shared.json": THEIRS[".mcp.json"] });
  fs.chmodSync(join(cwd, "shared.json"), 0o640);
  fs.rmSync(join(cwd, ".mcp.json"));
  fs.symlinkSync("shared.json", join(cwd, ".mcp.json"));
  setup("claude-code", "--allow", "exec:*");
  setup("claude-code");
  const hooks = [{ type: "command", command: expect.any(String), timeout: 30, onFailure: "block" }];
  const after = [
    { matcher: "*", hooks: [{ type: "command", command: expect.stringContaining("--after"), timeout: 30 }] },
  ];
  expect(json(SETTINGS)).toEqual({
    model: "x",
    hooks: { PreToolUse: [theirs, { matcher: "*", hooks }], PostToolUse: after, PostToolUseFailure: after },
  });
  expect(read(SETTINGS)).toBe(`\ufeff${JSON.stringify(json(SETTINGS), null, "\t").replaceAll("\n", "\r\n")}`);
  expect(json("shared.json").mcpServers.rbk.args).toEqual([CLI, "mcp", "--allow", "exec:*"]);
  expect(read("shared.json")).toContain("12345678901234567890");
  expect(fs.statSync(join(cwd, "shared.json")).mode & 0o777).toBe(0o640);
  expect(setup("cursor").stdout).toContain("has comments or trailing commas");
  expect(read(".cursor/hooks.json")).toContain("// none yet");
});

test("undo keeps what the user has added or edited since, and their own entry for rbk", () => {
  const server = { command: "npx", args: ["rbk", "mcp"], env: { A: "1" } };
  const { setup, read, write, json, tree } = project({ ".mcp.json": JSON.stringify({ mcpServers: { rbk: server } }) });
  setup("claude-code");
  const settings = json(SETTINGS);
  settings.hooks.PreToolUse[0].hooks.push(...theirs.hooks);
  write(SETTINGS, JSON.stringify(settings));
  write(".mcp.json", read(".mcp.json").replace("{", '{"new":1,'));
  write(".claude/skills/rbk/SKILL.md", "mine");
  expect(setup("claude-code").stdout).toMatch(/^kept .*SKILL.md/m);
  setup("claude-code", "--undo");
  expect(json(SETTINGS)).toEqual({ hooks: { PreToolUse: [{ ...theirs, matcher: "*" }] } });
  expect(json(".mcp.json")).toEqual({ new: 1, mcpServers: { rbk: server } });
  expect(Object.keys(tree()).filter((name) => name.includes("rbk/"))).toEqual([".claude/skills/rbk/SKILL.md"]);
});

test.each([
  [{ ".mcp.json": '{\n"a": 1\n"b": 2}' }, ".mcp.json: line 3 is not JSON (comma expected)"],
  [{ ".mcp.json": "[]" }, "does not hold a JSON object"],
  [{ ".mcp.json": Buffer.from("\ufeff{}", "utf16le") }, "is not UTF-8"],
  [{ ".mcp.json": '{"mcpServers":{"rbk":{"url":"http://localhost"}}}' }, "is not `rbk mcp`"],
  [{ [SETTINGS]: '{"hooks":{"PreToolUse":{}}}' }, "`hooks.PreToolUse` is not a list"],
  [{ ".mcp.json/x": "" }, "not a regular file"],
  [{ ".claude/skills": "" }, "not a folder"],
])("refuses %j, and changes nothing", (files, cause) => {
  const { setup, tree } = project(files);
  const original = tree();
  expect(setup("claude-code")).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(tree()).toEqual(original);
});

test("takes back what it has written when a later file cannot be", () => {
  const { setup, tree, cwd } = project({ [SETTINGS]: "{}" });
  fs.symlinkSync("nowhere/at/all", join(cwd, ".claude/skills"));
  const original = tree();
  expect(setup("claude-code")).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot write") });
  expect(tree()).toEqual(original);
});

test.each(["absolute", "path", "dependency"])(
  "a run is handed over, and held by the hook's command (%s)",
  async (kind) => {
    const { folder, env, start } = agentPlace();
    const run = await start();
    const copy = join(scratch(), "it's a $path");
    for (const name of ["dist", "skills", "schemas"])
      fs.cpSync(join(ROOT, name), join(copy, name), { recursive: true, filter: (path) => !path.endsWith("/dist/lib") });
    fs.symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
    const program = join(copy, "dist/rbk.js");
    const bin = kind === "dependency" ? join(folder, "node_modules/.bin") : join(copy, "bin");
    fs.mkdirSync(bin, { recursive: true });
    fs.symlinkSync(program, join(bin, "rbk"));
    const PATH =
      { absolute: "/nowhere", path: `${bin}:${dirname(process.execPath)}` }[kind] ?? dirname(process.execPath);
    const options = { env: { ...env, PATH, CLAUDE_PROJECT_DIR: folder }, encoding: "utf8" } as const;
    const { stdout } = spawnSync(process.execPath, [program, "setup", "claude-code", "--run", run.id], {
      ...options,
      cwd: folder,
    });
    expect(stdout).toContain(`rbk resume ${run.id}`);
    const settings = fs.readFileSync(join(folder, SETTINGS), "utf8");
    expect((settings + fs.readFileSync(join(folder, ".mcp.json"))).includes(dirname(copy))).toBe(kind === "absolute");

    const { command } = JSON.parse(settings).hooks.PreToolUse[0].hooks[0];
    const event = (line: string) => JSON.stringify({ tool_name: "Bash", tool_input: { command: line }, cwd: "/" });
    const exitCodes = (line: string) => [
      spawnSync("/bin/sh", ["-c", command], { ...options, input: event(line) }).status,
      // As Cursor does it.
      spawnSync("/bin/sh", ["-c", `${command} <<'END'\n${event(line)}\nEND`], options).status,
    ];
    expect(exitCodes("df")).toEqual([0, 0]);
    expect(exitCodes("touch m")).toEqual([2, 2]);
    fs.rmSync(program);
    expect(exitCodes("df")).toEqual([2, 2]);
  },
);

test("with no MCP server, a person finishes the task that was handed over", async () => {
  const { folder, env, start } = agentPlace();
  const { id } = await start();
  const cli = (line: string, input?: string) => rbk(line.split(" "), { cwd: folder, env, input });
  const write = JSON.stringify({ tool_name: "Write", tool_input: { file_path: "out/report" }, cwd: folder });
  cli(`setup claude-code --run ${id}`);
  expect(cli("hook claude-code", write).status).toBe(0);
  fs.writeFileSync(join(folder, "out/report"), "2");
  expect(cli(`answer ${id} done --value errors=2`).status).toBe(0);
  expect(cli(`resume ${id}`).status).toBe(3);
  expect(cli("hook claude-code", write)).toMatchObject({ status: 2, stderr: expect.stringContaining("can approve") });
});
