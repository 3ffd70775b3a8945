// The harnesses that have a model: each is a real program, which asks the scripted one what to do.
import { join } from "node:path";
import { shellWord } from "rbk/validator";
import { expect } from "vitest";
import { scratch } from "../../support/scratch.js";
import { NODE_LTS } from "../../support/services/tools.js";
import type { Agent, Call, Harness, Place } from "./contract.js";
import { scriptedModel, type Use } from "./model.js";
import { AI_6, example, install, launch, program, SDKS, sdkVariables } from "./programs.js";

/** A harness's tools. What it has no tool for, it does with its shell. */
interface Dialect {
  prefix?: string;
  shell(command: string): Use;
  write?(path: string): Use;
  read?(path: string): Use;
}

export const asCommand = ({ tool, command, path }: { tool: string; command?: string; path?: unknown }): string =>
  command ?? `${{ read: "cat", write: "echo lost >", delete: "rm" }[tool]} ${shellWord(path as string)}`;

export function useOf(dialect: Dialect, call: Call): Use {
  if ("own" in call) return [(dialect.prefix ?? "") + call.own, call.input];
  return (call.path && dialect[call.tool]?.(call.path)) || dialect.shell(asCommand(call));
}

export const CLAUDE: Dialect = {
  prefix: "mcp__rbk__",
  shell: (command) => ["Bash", { command }],
  write: (file_path) => ["Write", { file_path, content: "lost\n" }],
  read: (file_path) => ["Read", { file_path }],
};
const EXAMPLES: Dialect = {
  shell: (command) => ["shell", { command }],
  write: (path) => ["save", { path, text: "lost\n" }],
};
export const PI: Dialect = {
  shell: (command) => ["bash", { command }],
  write: (path) => ["write", { path, content: "lost\n" }],
  read: (path) => ["read", { path }],
};

export async function converse(place: Place, dialect: Dialect, command: string[], apiPath = "") {
  const model = await scriptedModel();
  const variables = { ...sdkVariables(model.url), ANTHROPIC_BASE_URL: model.url + apiPath };
  const exit = launch(command, place.folder, { ...place.env, ...variables });
  const early = exit.then((output) => expect.fail(`The harness ended early: ${output}`));
  early.catch(() => {});
  const use = (uses: Use[]) => Promise.race([model.turn(uses), early]);
  return {
    use,
    turn: (calls) => use(calls.map((call) => useOf(dialect, call))),
    heard: model.heard,
    async end() {
      await model.end();
      expect(await exit).toContain("That is all.");
    },
  } satisfies Agent & { use: unknown };
}

const adapter = <Start>(name: string, start: Start) => ({ name, start, tools: "gated" as const, showsTurns: true });
const node = (...args: Parameters<typeof program>) => [process.execPath, program(...args)];

export const claudeAgentSdk = adapter("Claude Agent SDK", (place: Place, code = example("claude-agent-sdk")) =>
  converse(place, CLAUDE, node(code)),
);
export const vercelAi6 = adapter("Vercel AI 6", (place: Place, code = example("vercel-ai")) =>
  converse(place, EXAMPLES, node(code, AI_6), "/v1"),
);
export const vercelAi7 = adapter("Vercel AI 7", (place: Place, code = example("vercel-ai")) =>
  converse(place, EXAMPLES, [NODE_LTS, program(code)], "/v1"),
);
export const openaiAgents = adapter("OpenAI Agents", (place: Place, code = example("openai-agents")) =>
  converse(place, EXAMPLES, [NODE_LTS, program(code)]),
);

export const piCommand = (code = example("pi")) => [
  ...[NODE_LTS, join(SDKS, "@earendil-works/pi-coding-agent/dist/bundle/cli.js"), "--no-session"],
  ...["--provider", "mock", "--model", "scripted", "-e", join(install(scratch({ "rbk.ts": code })), "rbk.ts")],
];
export const pi = adapter("Pi", (place: Place, code?: string) =>
  converse(place, PI, [...piCommand(code), "-p", "Go."]),
);

export const CLAUDE_CODE = join(SDKS, `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`);

export const claudeCode: Harness = {
  name: "Claude Code, after `rbk setup`",
  tools: "gated",
  showsTurns: false,
  start(place) {
    expect(place.cli("setup", "claude-code")).toMatchObject({ status: 0 });

    return converse(place, CLAUDE, [CLAUDE_CODE, "-p", "Go.", "--allowedTools", "mcp__rbk,Bash,Read,Write"]);
  },
};
