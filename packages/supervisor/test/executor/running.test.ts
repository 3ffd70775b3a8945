import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { scratch } from "../../../../test/support/scratch.js";
import { openPipes } from "../../src/executor/pipes.js";
import { ProcessExecutor } from "../../src/executor/process-executor.js";
import { executor, isRunning, prepare, run } from "./support.js";

test("a command's streams and exit code are reported, and no file is left", async () => {
  const result = await run("echo out; echo err >&2; exit 7");
  expect(result).toMatchObject({
    ended: "exited",
    exitCode: 7,
    stdout: "out\n",
    stderr: "err\n",
    leftProcesses: false,
  });
  expect(readdirSync(result.execution.folder)).toEqual([]);
});

test("death by a signal is reported as a shell would", async () => {
  expect(await run("kill -USR1 $$")).toMatchObject({ ended: "exited", exitCode: 138 });
});

test("the standard streams can be opened by name, and input is empty", async () => {
  const result = await run("echo a > /dev/stderr; echo b | tee /dev/stdout; cat; cat /dev/stdin");
  expect(result).toMatchObject({ exitCode: 0, stdout: "b\nb\n", stderr: "a\n" });
});

test("nothing is inherited, and bash is found without the step's PATH", async () => {
  const { stdout } = await run("compgen -e", { env: { GIVEN: "1", PATH: "/nowhere" } });
  expect(stdout.split("\n").filter((name) => !/^(PWD|SHLVL|_|)$/.test(name))).toEqual([
    "GIVEN",
    "PATH",
    "RBK_EXECUTION",
  ]);
});

test("a script too long for one argument runs like any other", async () => {
  const result = await run(`# ${"é".repeat(200_000)}\necho "$0 $# $LINENO"; exit 3`);
  expect(result).toMatchObject({ exitCode: 3, stdout: "bash 0 2\n" });
  expect(readdirSync(result.execution.folder)).toEqual([]);
});

test.each([
  [{ cwd: "/no/such/folder" }, "/no/such/folder does not exist"],
  [{ shell: "no-such-shell" }, '"no-such-shell" was not found'],
  [{ env: { V: "hidden\0" } }, "variable V holds a NUL"],
  [{ env: { V: "hidden".repeat(500_000) } }, "too large"],
  [{ interactive: true }, "not a terminal"],
])("what cannot start says why: %#", async (changes, reason) => {
  const result = await run("echo ran", changes);
  expect(result).toMatchObject({ ended: "not_started", exitCode: null, stdout: "" });
  expect(result.explanation).toContain(reason);
  expect(result.explanation).not.toContain("hidden");
});

test("without a sandbox, a confined command does not run", async () => {
  const { execution, output } = prepare("echo ran", { confinement: { net: true, writable: ["/"], protected: [] } });
  const result = await new ProcessExecutor({ bubblewrap: "/no/bwrap" }).run(execution);
  expect(result).toMatchObject({ ended: "not_started", explanation: expect.stringContaining("cannot be confined") });
  expect(output.stdout).toBe("");
});

test("nothing starts after a stop", async () => {
  expect(await run("echo ran", { signal: AbortSignal.abort() })).toMatchObject({ ended: "stopped", stdout: "" });
});

test("nothing is read while the receiver is busy, and nothing is lost", async () => {
  const received = { stdout: 0, stderr: 0 };
  let busy = false;
  await run("head -c 900000 /dev/zero >&2 & head -c 1000000 /dev/zero; wait", {
    async onOutput(stream, chunk) {
      expect(busy).toBe(false);
      busy = true;
      received[stream] += chunk.length;
      await sleep(1);
      busy = false;
    },
  });
  expect(received).toEqual({ stdout: 1_000_000, stderr: 900_000 });
});

test("a daemon that holds the pipes neither hangs the run nor costs output", async () => {
  let received = 0;
  const result = await run("yes >&2 & sleep 600 & echo; sleep 0.05; head -c 60000 /dev/zero", {
    async onOutput(stream, chunk) {
      if (stream === "stdout") received += chunk.length;
      await sleep(stream === "stdout" && chunk.length === 1 ? 600 : 1);
    },
  });
  expect(result).toMatchObject({ ended: "exited", exitCode: 0, leftProcesses: true });
  expect(received).toBe(60_001);
  expect(await executor.survivors(result.execution)).toHaveLength(2);
  expect(await run("echo next")).toMatchObject({ stdout: "next\n", stderr: "" });
});

test("commands that run at once keep their output apart", async () => {
  const names = ["a", "b", "c", "d", "e"];
  const results = await Promise.all(names.map((name) => run(`echo ${name}; sleep 0.05; echo ${name}`)));
  expect(results.map(({ stdout }) => stdout)).toEqual(names.map((name) => `${name}\n${name}\n`));
});

test("commands that run in turn get all of their own output and no other, however slow the receiver", async () => {
  for (const [turn, size] of [1, 70_000, 0, 200_000, 3, 65_536, 0, 5].entries()) {
    const received = { stdout: "", stderr: "" };
    const print = `head -c ${size} /dev/zero | tr '\\0' ${turn}`;
    await run(`${print}; ${print} >&2`, {
      onOutput(stream, chunk) {
        received[stream] += chunk;
        return turn % 3 === 0 ? undefined : sleep(5);
      },
    });
    expect(received).toEqual({ stdout: String(turn).repeat(size), stderr: String(turn).repeat(size) });
  }
});

test("a command that starts while another waits for its pipes does not take them", async () => {
  const opening = [];
  for (let turn = 0; turn < 30; turn++) {
    opening.push(openPipes());
    await sleep(1);
  }
  const channels = await Promise.all(opening);
  for (const channel of channels) channel.close(true);
  // Left with sockets, a command could not open /dev/stdout.
  expect(channels.filter(({ stdio }) => stdio.includes("pipe"))).toEqual([]);
});

test("descriptors do not pile up", async () => {
  await run("true");
  const before = readdirSync("/proc/self/fd").length;
  for (let turn = 0; turn < 30; turn++) await run("echo");
  expect(readdirSync("/proc/self/fd").length).toBeLessThan(before + 5);
});

test("a receiver that fails ends the command and the run", async () => {
  let pid = 0;
  const failing = run("echo $$; sleep 600", {
    onOutput(_stream, chunk) {
      pid = Number(chunk.toString());
      return Promise.reject(new Error("disk full"));
    },
  });
  await expect(failing).rejects.toThrow("disk full");
  expect(isRunning(pid)).toBe(false);
});

test("hasProgram looks where a shell would", () => {
  const cwd = scratch({ "bin/plain": "" });
  expect(executor.hasProgram("bash", { cwd, path: process.env.PATH })).toBe(true);
  expect(executor.hasProgram("bash", { cwd, path: "bin" })).toBe(false);
  expect(executor.hasProgram("plain", { cwd, path: "bin" })).toBe(false);
  expect(executor.hasProgram("./bin", { cwd, path: undefined })).toBe(false);
});
