import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { ProcessExecutor } from "../../packages/supervisor/src/executor/process-executor.js";
import type { Confinement, Execution } from "../../packages/supervisor/src/executor/types.js";
import { buildHost, executor, isRunning, prepare, run } from "../../packages/supervisor/test/executor/support.js";
import { scratch } from "../support/scratch.js";

const NOBODY = 65534;
const NOTHING: Confinement = { net: false, writable: [], protected: [] };
const PATH = "/usr/bin:/bin:/usr/sbin";
const ownUid = process.getuid?.() as number;

async function listen(where: { port: number; host: string } | { path: string; writableAll: true }) {
  const server = createServer((socket) => socket.on("error", () => {}).end("hello\n")).listen(where);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return (server.address() as AddressInfo).port;
}

describe.each(ownUid === 0 ? [0, NOBODY] : [ownUid])("as user %i", (uid) => {
  const user = uid === ownUid ? {} : { uid, gid: uid };

  /** A folder of this user's, and a way to run confined commands in it from a supervisor of this user's. */
  function workplace(files: Record<string, string> = {}, setUp = "true") {
    const [cwd, tools] = [scratch(files), scratch()];
    const host = buildHost(tools);
    // Node may lie in a home that this user cannot enter. A copy is the last resort, as it can lose its libraries.
    const isReachable = spawnSync(process.execPath, ["--version"], { uid }).status === 0;
    const node = isReachable ? process.execPath : `${tools}/node`;
    if (!isReachable) copyFileSync(process.execPath, node);
    execFileSync("bash", ["--norc", "-c", `${setUp}; sleep 0.02`], { cwd });
    const folder = scratch();
    if (uid !== ownUid) execFileSync("chown", ["-R", `${uid}:${uid}`, cwd, tools, folder]);
    const absolute = (paths: string[] = []) => paths.map((path) => (path[0] === "/" ? path : `${cwd}/${path}`));

    async function confined(script: string, grant: Partial<Confinement> = {}, changes: Partial<Execution> = {}) {
      const confinement = {
        net: grant.net ?? false,
        writable: absolute(grant.writable),
        protected: absolute(grant.protected),
      };
      const { execution } = prepare(script, { cwd, folder, env: { PATH }, confinement, ...changes });
      const { stdout, stderr } = await promisify(execFile)(node, [host, JSON.stringify(execution)], { ...user, cwd });
      return { ...JSON.parse(stderr.trim().split("\n").at(-1) as string), stdout, stderr };
    }
    const read = (path: string) => (existsSync(`${cwd}/${path}`) ? readFileSync(`${cwd}/${path}`, "utf8") : undefined);
    return { cwd, confined, read };
  }

  test("it shows the same machine", async () => {
    const port = await listen({ port: 0, host: "127.0.0.1" });
    const { confined } = workplace();
    const script = `set -e; ps -o pid:9=,comm= -p 1,${process.pid}; ss -Hltn sport = :${port}; ls /dev /sys/block
      lsblk -o NAME,SIZE; df --output=source,size,target | sort; hostname; id -u; head -c 3 /dev/urandom | wc -c`;
    const outside = await confined(script, {}, { confinement: undefined });
    expect(outside.stdout).toContain(`:${port}`);
    expect(await confined(script)).toMatchObject({ exitCode: 0, stdout: outside.stdout });
  });

  test("the standard streams can be opened by name", async () => {
    const result = await workplace().confined("set -e; echo a >/dev/stderr; echo b | tee /dev/stdout /dev/null");
    expect(result).toMatchObject({ exitCode: 0, stdout: "b\nb\n", stderr: expect.stringMatching(/^a\n/) });
  });

  test("it writes only where it may, and a refusal names the capability", async () => {
    const { cwd, confined, read } = workplace({ "in/a": "", "out/a": "", file: "" });
    const result = await confined("echo 1 >in/b; echo 2 >file; echo 3 >out/b", { writable: ["in", "file"] });
    expect([read("in/b"), read("file"), read("out/b")]).toEqual(["1\n", "2\n", undefined]);
    expect(result.explanation).toContain(`fs:write:${cwd}/out would`);
    expect((await confined("rm file", { writable: ["file"] })).explanation).toContain(`fs:write:${cwd} would`);
    expect((await confined("echo no >&2; exit 1")).explanation).toBeUndefined();
  });

  test("/proc is no way round the mounts", async () => {
    const { cwd, confined, read } = workplace();
    const launcher = 'read -r _ _ _ _ _ session _ </proc/self/stat; echo "$session"';
    const result = await confined(`${launcher}; echo 1 >/proc/$session/root${cwd}/out`);
    expect(result.stderr).toContain("Permission denied");
    expect(read("out")).toBeUndefined();
  });

  test("a writable path need not exist, and its neighbours stay closed", async () => {
    const { cwd, confined, read } = workplace();
    const writable = ["new/deep", "report.txt", "unused.txt"];
    await confined("echo 1 >new/deep/a; echo 2 >report.txt; echo 3 >new/b; echo 4 >c", { writable });
    expect(["new/deep/a", "report.txt", "new/b", "c", "unused.txt"].map(read)).toEqual([
      "1\n",
      "2\n",
      undefined,
      undefined,
      undefined,
    ]);
    const result = await confined("echo 1 >plain", { writable: ["plain"] });
    expect(result.explanation).toContain("did not exist");
    expect(existsSync(`${cwd}/plain`)).toBe(false);
  });

  test("a standing link is followed, but not one that a step made or that lies in a writable folder", async () => {
    const { cwd, confined, read } = workplace({ "real/a": "", "other/a": "", "work/a": "" }, "ln -s real link");
    await confined("echo 1 >link/b", { writable: ["link"] });
    expect(read("real/b")).toBe("1\n");
    symlinkSync("../other", `${cwd}/work/out`);
    for (const writable of [["work/out"], ["work", "work/out"]]) {
      const result = await confined("echo 1 >work/out/b", { writable });
      expect(result).toMatchObject({ ended: "not_started", explanation: expect.stringContaining("through the link") });
    }
    await confined("echo 1 >work/out/b", { writable: ["work"] });
    expect(read("other/b")).toBeUndefined();
  });

  test.each([".", "/"])("protected paths stay as they are below the writable %s", async (top) => {
    const { confined, read } = workplace({ "state/runs/journal": "kept", "state/runs/scratch/a": "" });
    const script = `echo 1 >a; echo 2 >state/runs/scratch/b; mv state moved; mkdir -p policy; echo 3 >policy/file
      echo 4 >state/runs/journal`;
    const result = await confined(script, {
      writable: [top, "state/runs/scratch"],
      protected: ["state/runs", "policy"],
    });
    expect(["a", "state/runs/scratch/b", "state/runs/journal", "policy/file"].map(read)).toEqual([
      "1\n",
      "2\n",
      "kept",
      undefined,
    ]);
    expect(result.explanation).toContain("only host");
  });

  test("sockets need net, local ones too", async () => {
    const { cwd, confined } = workplace();
    const port = await listen({ port: 0, host: "127.0.0.1" });
    await listen({ path: `${cwd}/socket`, writableAll: true });
    const viaUnix = `python3 -c 'import socket; s = socket.socket(socket.AF_UNIX); s.connect("socket"); print(s.recv(5).decode())'`;
    for (const script of [`cat </dev/tcp/127.0.0.1/${port}`, viaUnix]) {
      expect(await confined(script, { net: true })).toMatchObject({ exitCode: 0, stdout: "hello\n" });
      expect(await confined(script)).toMatchObject({ stdout: "", explanation: expect.stringContaining("net would") });
    }
  });

  test("the filter refuses datagram pairs and io_uring, and keeps stream pairs", async () => {
    const script = `import ctypes, errno
libc = ctypes.CDLL(None, use_errno=True)
show = lambda result: print("ok" if result >= 0 else errno.errorcode[ctypes.get_errno()])
for kind in (1, 2): show(libc.socketpair(1, kind, 0, (ctypes.c_int * 2)()))
show(libc.syscall(425, 0, 0))`;
    expect((await workplace().confined(script, {}, { shell: "python3" })).stdout).toBe("ok\nEPERM\nENOSYS\n");
  });

  test("it signals its own processes and no others", async () => {
    const other = spawn("sleep", ["600"], { ...user, cwd: "/" });
    onTestFinished(() => void other.kill());
    const result = await workplace().confined(`sleep 600 & kill $! && echo own; wait; kill ${other.pid}`);
    expect(result).toMatchObject({ stdout: "own\n", explanation: expect.stringContaining("only host") });
    expect(isRunning(other.pid as number)).toBe(true);
  });

  test("it opens no device but the harmless ones", async () => {
    const result = await workplace().confined(": </dev/ptmx", { writable: ["/"] });
    expect(result).toMatchObject({ exitCode: 1, explanation: expect.stringContaining("opens no devices") });
  });

  test("a time-out ends all that is inside", async () => {
    const result = await workplace().confined("trap '' TERM; setsid sleep 600 & sleep 600", {}, { timeoutMs: 200 });
    expect(result).toMatchObject({ ended: "timed_out", leftProcesses: false });
  });
});

test("the supervisor's user reads inside what it reads outside, and sees the true owners", async () => {
  const cwd = scratch({ private: "text" });
  const owner = ownUid === 0 ? 12345 : ownUid;
  chmodSync(`${cwd}/private`, 0o600);
  if (ownUid === 0) chownSync(`${cwd}/private`, owner, owner);
  const result = await run("stat -c %u private; cat private", { cwd, confinement: NOTHING });
  expect(result.stdout).toBe(`${owner}\ntext`);
});

test("a step's variables neither choose bubblewrap, nor reach it, nor show in its arguments", async () => {
  const cwd = scratch({ bwrap: "#!/bin/sh\necho impostor" });
  chmodSync(`${cwd}/bwrap`, 0o755);
  const env = { PATH: `${cwd}:${PATH}`, LD_LIBRARY_PATH: cwd, WORD: "swordfish" };
  const { execution, output } = prepare('echo "$WORD"; sleep 600', { env, confinement: NOTHING });
  void executor.run(execution);
  await expect.poll(() => output.stdout, { timeout: 20_000 }).toBe("swordfish\n");
  const about = (pid: number, file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const launchers = (await executor.survivors(execution)).filter((pid) => about(pid, "comm") === "bwrap\n");
  expect(launchers).toHaveLength(2);
  for (const pid of launchers) expect(about(pid, "cmdline") + about(pid, "environ")).not.toMatch(/swordfish|LD_LIB/);
});

test("a confined command gets its TERM, and its daemon lives until stopped", async () => {
  const script = "(trap 'echo >cleaned; exit' TERM; echo >ready; sleep 600 & wait) & until [ -e ready ]; do :; done";
  const cwd = scratch();
  const { execution, leftProcesses } = await run(script, { cwd, confinement: { ...NOTHING, writable: [cwd] } });
  expect(leftProcesses).toBe(true);
  expect(await executor.stop(execution)).toEqual([]);
  expect(existsSync(`${cwd}/cleaned`)).toBe(true);
});

test("an ordinary confined command leaves nothing behind", async () => {
  for (let turn = 0; turn < 50; turn++) {
    expect(await run("exec >&- 2>&-", { confinement: NOTHING })).toMatchObject({ exitCode: 0, leftProcesses: false });
  }
});

test("bubblewrap's failure is told from a command that imitates it", async () => {
  const imitation = await run("echo 'bwrap: no' >&2; exit 1", { confinement: NOTHING });
  expect(imitation).toMatchObject({ ended: "exited", exitCode: 1 });
  const tooLarge = await run("true", { env: { V: "x".repeat(3_000_000) }, confinement: NOTHING });
  expect(tooLarge).toMatchObject({ ended: "not_started", explanation: expect.stringContaining("too long") });
});

test("the probe says why a sandbox does not work", async () => {
  expect(await executor.confinementObstacle()).toBeUndefined();
  const folder = scratch({
    refusing: "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1",
    idle: "#!/bin/sh\nexit 0",
  });
  mkdirSync(`${folder}/absent`);
  const obstacle = (name: string) => {
    chmodSync(`${folder}/${name}`, 0o755);
    return new ProcessExecutor({ bubblewrap: `${folder}/${name}` }).confinementObstacle();
  };
  expect(await obstacle("refusing")).toMatch(/No permissions.*allow user namespaces/);
  expect(await obstacle("idle")).toContain("without confining");
  expect(await obstacle("absent")).toContain("install the package bubblewrap");
});
