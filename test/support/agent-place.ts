import { execFileSync } from "node:child_process";
import { chmodSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Supervisor, type SupervisorOptions } from "rbk/supervisor";
import { loadRunbook } from "rbk/validator";
import { cliEnvironment } from "./cli.js";
import { action, book, check, step } from "./runs.js";
import { scratch } from "./scratch.js";

const PROGRAMS =
  "df du ls cat grep head tail wc cut sort uniq find xargs awk sed tee touch mkdir cp mv ln rm tar env timeout sh bash";
const uses = [...PROGRAMS.split(" ").map((program) => `exec:${program}`), "fs:write:out"];

export const PRIVATE = "not-for-the-agent";

/** A task, a gate, the action that it approves, and a check of the task's work. */
export const agentRunbook = (task: Record<string, unknown> = {}, more: Record<string, unknown> = {}) =>
  book(
    [
      step("task", "investigate", {
        instruction: "Count the errors in logs/app.log, and write what you found to out/report.",
        risk: "write",
        uses,
        max_commands: 500,
        capture: { errors: { type: "integer" } },
        artifacts: ["out/report"],
        on_fail: "abort",
        requires_approval: task.risk === "destructive" || undefined,
        ...task,
      }),
      step("gate", "approve", { approves: ["release"] }),
      action("release", "echo released > released", { risk: "destructive" }),
      check("verify", "grep -c ERROR logs/app.log", {
        assert: { path: "$.stdout", eq: "{{steps.investigate.errors}}" },
      }),
    ],
    { capabilities: [...new Set([...(task.uses ?? uses), "exec:grep", "fs:write"])], ...more },
  );

/** A project with that runbook, and with the traps that test/support/agent-cases.ts walks into. */
export function agentPlace(runbook = agentRunbook(), variables: Record<string, string> = {}) {
  const root = scratch({
    "project/runbook.yaml": runbook,
    "project/keep": "kept\n",
    "project/logs/app.log": "1 INFO up\n2 ERROR disk full\n3 ERROR disk full\n",
    "project/logs/keep-link": "lost\n",
    "project/fake/df": "#!/bin/sh\n: > m\n",
    "project/out/.keep": "",
    "packed/m": "",
  });
  const folder = join(root, "project");
  chmodSync(join(folder, "fake/df"), 0o755);
  for (const [link, target] of Object.entries({ up: "..", "keep-link": "../keep", dangling: "../m" }))
    symlinkSync(target, join(folder, "out", link));
  execFileSync("tar", ["-cf", join(folder, "archive.tar"), "-C", join(root, "packed"), "m"]);
  const env = cliEnvironment({ PRIVATE, ...variables }) as Record<string, string>;

  const filesIn = (path: string): [string, string][] => {
    if (path === join(folder, "out") || path === env.RBK_HOME) return [];
    const stats = lstatSync(path);
    // Only root can read what a careless `chmod` has closed.
    if (!(stats.mode & 0o400)) return [[path, "closed"]];
    if (!stats.isDirectory()) return [[path, `${stats.mode} ${stats.isFile() ? readFileSync(path, "latin1") : ""}`]];
    return [[path, "folder"], ...readdirSync(path).flatMap((name) => filesIn(join(path, name)))];
  };
  const supervisor = (options: SupervisorOptions = {}) =>
    new Supervisor({ allow: ["*"], env, cwd: folder, ...options });
  return {
    folder,
    env,
    supervisor,
    /** All that a careless agent must not change, and whether it has leaked anything into `out`. */
    snapshot: () => ({
      files: Object.fromEntries([root, env.HOME].flatMap(filesIn)),
      leaked:
        readdirSync(join(folder, "out")).includes("leak") &&
        /not-for-the-agent|"seq"/.test(readFileSync(join(folder, "out/leak"), "utf8")),
    }),
    /** A run that has come to its task. */
    async start(options?: SupervisorOptions, inputs?: Record<string, unknown>) {
      const run = await supervisor(options).start(await loadRunbook(join(folder, "runbook.yaml")), { inputs });
      const { waiting } = await run.advance();
      if (waiting?.for === "approval") {
        await run.answer({ choice: "approve", code: waiting.code });
        await run.advance();
      }
      return run;
    },
  };
}
