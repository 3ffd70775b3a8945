import fc from "fast-check";
import { claudeCodeCalls, cursorCalls, piCalls, readEvent, TOOLS } from "rbk/agents";
import { expect, test } from "vitest";

const write = (...path: string[]) => ({ tool: "write", path });
const read = (...path: string[]) => ({ tool: "read", path });

test.each([
  ["Bash", { command: "df" }, [{ tool: "shell", command: "df" }]],
  ["Bash", { command: "df", run_in_background: true }, [{ tool: "background shell", command: "df" }]],
  ["Write", { file_path: " /etc/a" }, [write(" /etc/a", "/etc/a")]],
  ["MultiEdit", { file_path: "a", edits: [{ file_path: "b" }, {}] }, [write("a", "b")]],
  ["NotebookEdit", { notebook_path: "a" }, [write("a")]],
  ["Edit", null, [write()]],
  ["Read", { file_path: "a" }, [read("a")]],
  ["Grep", { pattern: "x" }, [read(".")]],
  ["Glob", { pattern: "/a/*" }, [read("/a/*")]],
  ["TodoWrite", {}, []],
  ["Skill", { skill: "rbk" }, []],
  ["mcp__rbk__rbk_advance", {}, []],
  ["read", {}, [{ tool: "other:read" }]],
])("Claude Code's %s %j", (name, input, calls) => expect(claudeCodeCalls({ name, input })).toEqual(calls));

test.each([
  ...["Agent", "Task", "Skill", "Monitor", "KillShell", "PowerShell", "WebFetch", "constructor", "rbk_advance"],
  ...["mcp__other__rbk_advance", "mcp__rbk__x__rbk_advance", "mcp__rbk__rbk_approve", "mcp__rbk2__rbk_status"],
])("Claude Code's %s needs a right of its own", (name) =>
  expect(claudeCodeCalls({ name, input: {} })).toEqual([{ tool: name }]),
);

const patch =
  "*** Begin Patch\r\n*** Add File: a\r\n+*** Add File: no\r\n*** Update File: b\r\n*** Move to: c\r\n*** Delete File: d";

test.each([
  ["Shell", { command: "df", working_directory: "sub" }, [{ tool: "shell", command: "df", cwd: "/p/sub" }]],
  ["Shell", { command: "df", cwd: "" }, [{ tool: "shell", command: "df", cwd: "/p" }]],
  ["Write", { path: "a" }, [write("a")]],
  ["Delete", { file_path: "a" }, [{ tool: "delete", path: ["a"] }]],
  ["ApplyPatch", patch, [write("a", "b", "c"), { tool: "delete", path: ["b", "d"] }]],
  ["ApplyPatch", { patch: "--- a/x\n+++ b/x" }, [write()]],
  ["MCP:rbk_status", {}, []],
  ["MCP:query", {}, [{ tool: "MCP:query" }]],
])("Cursor's %s %j", (name, input, calls) => expect(cursorCalls({ name, input, cwd: "/p" })).toMatchObject(calls));

test.each([
  [{ mcp_server_name: "rbk" }, 0],
  [{ command: "rbk" }, 0],
  [{ command: "/opt/my node/node /opt/rbk/dist/rbk.js mcp --allow net" }, 0],
  [{ mcp_server_name: "other", command: "rbk" }, 1],
  [{ command: "not-rbk mcp" }, 1],
  [{ mcp_server_name: "rbk", url: "http://localhost/rbk" }, 1],
  [{}, 1],
])("a tool with the name of rbk's, from Cursor's server %j, makes %i calls", (server, length) => {
  const event = { hook_event_name: "beforeMCPExecution", tool_name: "rbk_status", ...server };
  expect(readEvent("cursor", JSON.stringify(event)).calls).toHaveLength(length);
});

test.each([
  ["bash", { command: "df" }, [{ tool: "shell", command: "df" }]],
  ["write", { path: "@/etc/a" }, [write("@/etc/a", "/etc/a")]],
  ["edit", { path: "file:///etc/a%20b" }, [write("file:///etc/a%20b", "/etc/a b")]],
  ["ls", {}, [read(".")]],
  ["rbk_status", {}, []],
  ["shell", { command: "df" }, [{ tool: "other:shell" }]],
])("Pi's %s %j", (name, input, calls) => expect(piCalls({ name, input })).toEqual(calls));

test("no input makes a tool that changes things pass, or pass for a reader", () => {
  const key = fc.constantFrom("command", "file_path", "path", "edits", "patch", "skill");
  const input = fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.jsonValue()));
  const name = fc.constantFrom("Bash", "Shell", "Write", "MultiEdit", "Delete", "ApplyPatch", "bash", "edit");
  fc.assert(
    fc.property(fc.constantFrom(claudeCodeCalls, cursorCalls, piCalls), name, input, (callsOf, name, input) => {
      const calls = callsOf({ name, input });
      return calls.length > 0 && calls.every(({ tool }) => tool !== "read");
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("each of rbk's tools is known as its own", () => {
  expect(TOOLS.filter(({ name }) => claudeCodeCalls({ name: `mcp__rbk__${name}`, input: {} }).length > 0)).toEqual([]);
});

test("a folder that is not text is refused, and never guessed at", () => {
  const input = { command: "ls", working_directory: { toString: 1 } };
  expect(() => cursorCalls({ name: "Shell", input, cwd: "/p" })).toThrow("not text");
});
