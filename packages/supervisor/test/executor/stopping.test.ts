import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../../test/support/scratch.js";
import { fileOf } from "../../src/executor/process-tree.js";
import { identityOf, isAlive, ownIdentity } from "../../src/process-identity.js";
import { buildHost, executor, isRunning, prepare, run } from "./support.js";

/** Orphaned, in a session of its own, with no environment and none of our pipes. */
const DAEMON = `"${process.execPath}" -e '
  const child = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore", env: {} });
  child.unref();
  console.log(String(child.pid))'`;

/** Prints the pids of four processes that are hard to stop, and then "ready". */
const STUBBORN = `
  (trap '' TERM; exec sleep 600) & echo $!
  (sleep 600 & echo $!)
  set -m; sleep 600 & echo $!; set +m
  ${DAEMON}
  echo ready; wait`;

const pidsIn = (text: string) => (text.match(/^\d+$/gm) ?? []).map(Number);
const patiently = { timeout: 30_000 };

test("a stop ends the whole tree", async () => {
  const { execution, output, stopper } = prepare(STUBBORN);
  const running = executor.run(execution);
  await expect.poll(() => output.stdout, patiently).toContain("ready");
  expect(pidsIn(output.stdout).filter(isRunning)).toHaveLength(4);
  stopper.abort();
  expect(await running).toMatchObject({ ended: "stopped", exitCode: 143, leftProcesses: false });
  expect(pidsIn(output.stdout).filter(isRunning)).toEqual([]);
});

test("TERM comes first, even for a suspended command, and its last words are kept", async () => {
  const { execution, output, stopper } = prepare("trap 'echo cleaned; exit 3' TERM; echo $$; kill -STOP $$");
  const running = executor.run(execution);
  await expect.poll(() => readFileSync(`/proc/${output.stdout.trim()}/stat`, "utf8"), patiently).toContain(") T ");
  stopper.abort();
  expect(await running).toMatchObject({ ended: "stopped", exitCode: 3 });
  expect(output.stdout).toContain("cleaned");
});

test("a time-out ends a command, and one of 40 days does not fire early", async () => {
  expect(await run("sleep 600", { timeoutMs: 20 })).toMatchObject({ ended: "timed_out", leftProcesses: false });
  expect(await run("sleep 0.1", { timeoutMs: 40 * 86_400_000 })).toMatchObject({ ended: "exited" });
});

test("a daemon is reported, and lives until it is stopped", async () => {
  const { execution, stdout, leftProcesses } = await run(DAEMON);
  expect(leftProcesses).toBe(true);
  expect(await executor.survivors(execution)).toEqual(pidsIn(stdout));
  expect(await executor.stop(execution)).toEqual([]);
  expect(pidsIn(stdout).filter(isRunning)).toEqual([]);
});

test.each(["recorded", "not yet recorded"])("a killed supervisor's tree is found and ended: %s", async (record) => {
  const { execution } = prepare(STUBBORN);
  const host = spawn(process.execPath, [buildHost(scratch()), JSON.stringify(execution)]);
  let printed = "";
  host.stdout.on("data", (chunk) => {
    printed += chunk;
  });
  await expect.poll(() => printed, patiently).toContain("ready");
  await expect.poll(() => existsSync(fileOf(execution, ".pids")), patiently).toBe(true);
  host.kill("SIGKILL");
  await once(host, "exit");
  if (record !== "recorded") rmSync(fileOf(execution, ".pids"));

  expect(pidsIn(printed)).toHaveLength(4);
  expect(await executor.survivors(execution)).toEqual(expect.arrayContaining(pidsIn(printed)));
  expect(await executor.stop(execution)).toEqual([]);
  expect(pidsIn(printed).filter(isRunning)).toEqual([]);
});

test("a process that took over a recorded pid is left alone", async () => {
  const stranger = spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
  onTestFinished(() => void stranger.kill());
  const { execution } = prepare("");
  writeFileSync(fileOf(execution, ".pids"), `${identityOf(stranger.pid as number).replace(/:\d+/, ":1")}\n`);
  expect(await executor.survivors(execution)).toEqual([]);
  await executor.stop(execution);
  expect(isRunning(stranger.pid as number)).toBe(true);
});

test("a zombie is not alive", async () => {
  const { execution, output } = prepare("sleep 0.2 & echo $!; exec sleep 600");
  void executor.run(execution);
  await expect.poll(() => readFileSync(`/proc/${output.stdout.trim()}/stat`, "utf8"), patiently).toContain(") Z ");
  expect(await executor.survivors(execution)).toHaveLength(1);
  expect(isAlive(identityOf(Number(output.stdout)))).toBe(false);
});

test("an identity tells a living process from a dead, a reused or a distant one", () => {
  const [pid, started, boot, namespace, host] = ownIdentity().split(":");
  expect(isAlive(ownIdentity())).toBe(true);
  expect(host).toHaveLength(12);
  expect(isAlive([pid, 1, boot, namespace, host].join(":"))).toBe(false);
  expect(isAlive([999_999_999, started, boot, namespace, host].join(":"))).toBe(false);
  expect(isAlive([pid, started, "earlier", namespace, host].join(":"))).toBe(false);
  expect(isAlive([pid, started, boot, 1, host].join(":"))).toBeUndefined();
  expect(isAlive([pid, started, "other", namespace, "elsewhere"].join(":"))).toBeUndefined();
  expect(isAlive("damaged")).toBeUndefined();
});
