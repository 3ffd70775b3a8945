// Where each harness keeps its settings, and what rbk adds to them.
import { join, resolve } from "node:path";
import { UsageError } from "rbk/validator";
import type { Harness } from "../harness/events.js";
import { fieldsOf, SERVER_NAME } from "../harness/translate.js";
import { type JsonPath, valueAt } from "./json-text.js";
import type { Launch } from "./launch.js";

/** One value of rbk's in a settings file. */
export interface Entry {
  /** Where it is, if it is there. */
  find(data: unknown): JsonPath | undefined;
  /** Given what is there now, if anything. */
  value(present: unknown): unknown;
  /** Where to put it otherwise, and what goes round it there. */
  home: JsonPath;
  wrap?(value: unknown): unknown;
}

export interface SettingsFile {
  file: string;
  entries: Entry[];
  /** What the harness requires of any such file. */
  required?: Record<string, unknown>;
}

export interface Layout {
  hooks: SettingsFile;
  servers: SettingsFile;
  skill: string;
}

export interface Site {
  scope: "project" | "user";
  /** The project's folder, or the user's home. */
  root: string;
  launch: Launch;
  allow: readonly string[];
  onlyApproved?: boolean;
  env: Readonly<Record<string, string | undefined>>;
}

/** In seconds, and well past the hook's own deadline. */
const TIMEOUT = 30;
const END = Number.POSITIVE_INFINITY;

const listAt = (data: unknown, path: JsonPath) =>
  [valueAt(data, path)].flatMap((list) => (Array.isArray(list) ? list : []));

/** A hook that someone wrote by hand has no such `--scope`, and is left alone. */
function findHook(data: unknown, path: JsonPath, harness: Harness): JsonPath | undefined {
  const installed = new RegExp(`rbk(\\.js'?)? hook ${harness} --scope (project|user)\\b`);
  const index = listAt(data, path).findIndex((hook) => installed.test(String(fieldsOf(hook).command)));
  return index < 0 ? undefined : [...path, index];
}

/** Only `rbk record --hook` needs a call's result. So the shell looks for a recording, and with none starts no Node. */
function afterCall({ launch, scope }: Site, harness: Harness) {
  const recordings = `"\${RBK_HOME:-\${XDG_STATE_HOME:-$HOME/.local/state}/rbk}/recordings"`;
  const hook = `${launch.line} hook ${harness} --scope ${scope} --after`;
  return { command: `(test -d ${recordings} && exec ${hook}; cat >/dev/null)`, timeout: TIMEOUT };
}

function server({ launch, allow, onlyApproved }: Site, project: string, defaults: Record<string, string> = {}): Entry {
  const home = ["mcpServers", SERVER_NAME];
  return {
    home,
    find: (data) => (valueAt(data, home) === undefined ? undefined : home),
    value(present) {
      const { command: before } = fieldsOf(present);
      const given = listAt(present, ["args"]);
      if (present !== undefined && !(given.includes("mcp") && [before, ...given].join().includes("rbk")))
        throw new UsageError(`it has a server named "${SERVER_NAME}" that is not \`rbk mcp\`, which needs that name`);
      const flags = given.slice(given.indexOf("mcp") + 1);
      const isAllowing = (flag: unknown, at: number) =>
        /^--allow(=|$)/.test(String(flag)) || flags[at - 1] === "--allow";
      const [command, ...args] = [
        ...launch.words(project),
        "mcp",
        ...flags.filter((flag, at) => allow.length === 0 || !isAllowing(flag, at)),
        ...Object.entries(defaults).flatMap((flag) => (flags.includes(flag[0]) ? [] : flag)),
        ...(onlyApproved && !flags.includes("--only-approved") ? ["--only-approved"] : []),
        ...allow.flatMap((capability) => ["--allow", capability]),
      ];
      return { type: "stdio", ...fieldsOf(present), command, args };
    },
  };
}

function claudeCode(site: Site): Layout {
  const { scope, root, launch, env } = site;
  const moved = scope === "user" && env.CLAUDE_CONFIG_DIR ? resolve(env.CLAUDE_CONFIG_DIR) : undefined;
  const folder = moved ?? join(root, ".claude");
  // Versions without `onFailure` block on exit code 2 alone. The brackets are for Cursor, which adds a redirection.
  const command = `(${launch.line} hook claude-code --scope ${scope} || exit 2)`;
  const hook = (event: string, handler: object): Entry => ({
    find: (data) =>
      listAt(data, ["hooks", event])
        .map((_, index) => findHook(data, ["hooks", event, index, "hooks"], "claude-code"))
        .find(Boolean),
    value: () => ({ type: "command", ...handler }),
    home: ["hooks", event, END],
    wrap: (value) => ({ matcher: "*", hooks: [value] }),
  });
  const entries = [
    hook("PreToolUse", { command, timeout: TIMEOUT, onFailure: "block" }),
    ...["PostToolUse", "PostToolUseFailure"].map((event) => hook(event, afterCall(site, "claude-code"))),
  ];
  return {
    hooks: { file: join(folder, "settings.json"), entries },
    servers: {
      file: scope === "user" ? join(moved ?? root, ".claude.json") : join(root, ".mcp.json"),
      entries: [server(site, `\${CLAUDE_PROJECT_DIR:-.}`)],
    },
    skill: join(folder, "skills", "rbk"),
  };
}

function cursor(site: Site): Layout {
  const folder = join(site.root, ".cursor");
  const workspace = `\${workspaceFolder}`;
  const command = `${site.launch.line} hook cursor --scope ${site.scope}`;
  const hook = (event: string, handler: object): Entry => ({
    find: (data) => findHook(data, ["hooks", event], "cursor"),
    value: () => handler,
    home: ["hooks", event, END],
  });
  // The first event sees every tool, and only the second knows an MCP tool's server.
  const entries = [
    ...["preToolUse", "beforeMCPExecution"].map((event) =>
      hook(event, { command, timeout: TIMEOUT, failClosed: true }),
    ),
    ...["postToolUse", "postToolUseFailure"].map((event) => hook(event, afterCall(site, "cursor"))),
  ];
  return {
    hooks: { file: join(folder, "hooks.json"), entries, required: { version: 1 } },
    servers: { file: join(folder, "mcp.json"), entries: [server(site, workspace, { "--folder": workspace })] },
    skill: join(folder, "skills", "rbk"),
  };
}

export const LAYOUTS: Record<Harness, (site: Site) => Layout> = { "claude-code": claudeCode, cursor };
