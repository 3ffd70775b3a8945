import { spawnSync } from "node:child_process";

/** Runs git in a folder. A repository's own settings must not make it start a program. */
export function spawnGit(cwd: string, args: readonly string[], input = "") {
  // In a hook, these would point it at another folder or index.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG)/.test(name)));
  return spawnSync("git", ["--no-replace-objects", "-c", "core.fsmonitor=", ...args], {
    cwd,
    env: { ...env, GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" },
    input,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}
