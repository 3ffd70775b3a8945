// Runs the examples of docs/adapters.md as a user's own programs, beside the real SDKs.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { transformSync } from "esbuild";
import { onTestFinished } from "vitest";
import { ROOT } from "../../support/cli.js";
import { blocks } from "../../support/docs.js";
import { scratch } from "../../support/scratch.js";
import { NODE_LTS } from "../../support/services/tools.js";

export const SDKS = join(import.meta.dirname, "node_modules");
if (![SDKS, NODE_LTS].every(existsSync)) throw new Error("The SDKs are missing. Run scripts/install-services.sh.");

/** Packages that stand in for the newer ones of the same name. */
export const AI_6 = { ai: "ai-6", "@ai-sdk/anthropic": "ai-6-anthropic" };

export const example = (adapter: string) =>
  blocks("docs/adapters.md", "ts").find((code) => code.includes(`"rbk/${adapter}"`)) as string;

/** Gives the folder a node_modules with rbk and the SDKs. */
export function install(folder: string, aliases: Record<string, string> = {}): string {
  const names =
    "@anthropic-ai/claude-agent-sdk @earendil-works/pi-coding-agent @openai/agents @ai-sdk/anthropic ai zod";
  for (const name of ["rbk", ...names.split(" ")]) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(name === "rbk" ? ROOT : join(SDKS, aliases[name] ?? name), link);
  }
  return folder;
}

export const program = (code: string, aliases?: Record<string, string>): string =>
  join(install(scratch({ "agent.mjs": transformSync(code, { loader: "ts" }).code }), aliases), "agent.mjs");

/** Points every SDK at the model, and keeps it off the network and out of the home folder. */
export function sdkVariables(model: string) {
  const state = scratch({
    "pi/models.json": JSON.stringify({
      providers: { mock: { baseUrl: model, api: "anthropic-messages", apiKey: "none", models: [{ id: "scripted" }] } },
    }),
  });
  return {
    ANTHROPIC_BASE_URL: model,
    ANTHROPIC_API_KEY: "none",
    OPENAI_BASE_URL: `${model}/v1`,
    OPENAI_API_KEY: "none",
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_ERROR_REPORTING: "1",
    // The cases are each written for the project's folder.
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
    CLAUDE_CONFIG_DIR: join(state, "claude"),
    PI_CODING_AGENT_DIR: join(state, "pi"),
    PI_OFFLINE: "1",
    PI_TELEMETRY: "0",
    XDG_CACHE_HOME: join(state, "cache"),
    TMPDIR: state,
    SHELL: "/bin/bash",
  };
}

/** Resolves with what the program printed, or rejects with that if it fails. */
export function launch([command, ...args]: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  const child = spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], detached: true });
  const closed = once(child, "close");
  onTestFinished(async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-(child.pid as number), "SIGKILL");
    await closed;
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  return closed.then(([status]) => (status === 0 ? output : Promise.reject(new Error(`exit ${status}: ${output}`))));
}
