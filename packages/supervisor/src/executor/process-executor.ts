import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { uptimeMs } from "../clock.js";
import { type Launch, prepareLaunch } from "./launch.js";
import { OutputPump } from "./output.js";
import { type Channel, openPipes } from "./pipes.js";
import { ProcessTree } from "./process-tree.js";
import { findProgram } from "./programs.js";
import type { Sandbox } from "./sandbox/sandbox.js";
import type { Execution, ExecutionHandle, ExecutionResult, Executor } from "./types.js";

export interface ProcessExecutorOptions {
  /** The time between TERM and KILL. 5 s by default. */
  graceMs?: number;
  /** The path of `bwrap`, where it is not in one of the system's folders. */
  bubblewrap?: string;
}

/** The longest delay that `setTimeout` takes, about 25 days. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const STOPPED_BEFORE_START = "it was stopped before it started";

export const loadTerminal = () => import("./terminal.js");

/** Runs commands as processes of this machine. */
export class ProcessExecutor implements Executor {
  readonly #graceMs: number;
  readonly #bubblewrap: string | undefined;
  #probe: Promise<string | undefined> | undefined;

  constructor({ graceMs = 5000, bubblewrap }: ProcessExecutorOptions = {}) {
    this.#graceMs = graceMs;
    this.#bubblewrap = bubblewrap;
  }

  async run(execution: Execution): Promise<ExecutionResult> {
    let script: ReturnType<typeof prepareLaunch> | undefined;
    let channel: (Channel & { device?: string }) | undefined;
    let sandbox: Sandbox | undefined;
    let result: ExecutionResult | undefined;
    let reusable = false;
    try {
      let child: ChildProcess;
      try {
        const obstacle = execution.confinement && (await this.confinementObstacle());
        if (obstacle) throw new Error(`it cannot be confined: ${obstacle}`);
        script = prepareLaunch(execution);
        channel = await (execution.interactive ? (await loadTerminal()).openTerminal() : openPipes());
        if (execution.confinement) {
          const { Sandbox } = await import("./sandbox/sandbox.js");
          const options = { bubblewrap: this.#bubblewrap, terminal: channel.device };
          sandbox = new Sandbox(execution, execution.confinement, options);
        }
        if (execution.signal.aborted) return { ...notStarted(STOPPED_BEFORE_START), ended: "stopped" };
        child = start(channel.adapt(sandbox?.enclose(script) ?? script), execution.cwd, [
          ...channel.stdio,
          ...(sandbox?.stdio ?? []),
        ]);
        if (child.pid === undefined) throw (await once(child, "error"))[0];
      } catch (error) {
        return notStarted(whyNotStarted(error as NodeJS.ErrnoException, execution));
      }
      ({ result, reusable } = await this.#supervise(execution, child, channel, sandbox));
      if (sandbox) result = await sandbox.interpret(result);
      return result;
    } finally {
      channel?.close(reusable);
      sandbox?.cleanUp(result);
      script?.cleanUp();
    }
  }

  async survivors(execution: ExecutionHandle): Promise<number[]> {
    return ProcessTree.recall(execution).survivors();
  }

  async stop(execution: ExecutionHandle): Promise<number[]> {
    return ProcessTree.recall(execution).stop(this.#graceMs);
  }

  confinementObstacle(): Promise<string | undefined> {
    this.#probe ??= import("./sandbox/probe.js").then(({ probeSandbox }) => probeSandbox(this.#bubblewrap));
    return this.#probe;
  }

  async terminalObstacle(): Promise<string | undefined> {
    return (await loadTerminal()).terminalObstacle();
  }

  hasProgram(program: string, where: { cwd: string; path: string | undefined }): boolean {
    return findProgram(program, where) !== undefined;
  }

  async #supervise(execution: Execution, child: ChildProcess, channel: Channel, sandbox: Sandbox | undefined) {
    const began = uptimeMs();
    const pid = child.pid as number;
    const tree = new ProcessTree(execution);
    tree.begin(pid);

    const ending = watchEnding(child, execution);
    let failure: { error: unknown } | undefined;
    const fail = (error: unknown) => {
      failure ??= { error };
      ending.stop();
    };
    const pump = new OutputPump((stream, chunk) => {
      sandbox?.observe(stream, chunk);
      return execution.onOutput(stream, chunk);
    }, fail);
    try {
      channel.connect(child, pump);
      sandbox?.connect(child);
      execution.onSpawn?.();
    } catch (error) {
      fail(error);
    }

    const ended = await ending.reason;
    const unkillable = ended === "exited" ? [] : await tree.stop(this.#graceMs);
    if (unkillable.includes(pid)) child.unref();
    else await ending.exit;
    const durationMs = Math.round(uptimeMs() - began);
    channel.onExit?.();
    await pump.drain();
    if (failure) {
      await tree.stop(this.#graceMs);
      throw failure.error;
    }

    const leftProcesses =
      ended === "exited" ? await tree.outlives(pid, uptimeMs() - began, sandbox ? 1 : 0) : unkillable.length > 0;
    const exitCode = child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"];
    const result: ExecutionResult = { ended, exitCode, durationMs, leftProcesses };
    if (unkillable.length > 0) result.explanation = `these processes outlived KILL: ${unkillable.join(", ")}`;
    return { result, reusable: pump.allClosed && !leftProcesses };
  }
}

function start({ argv: [program, ...args], env }: Launch, cwd: string, stdio: Channel["stdio"]): ChildProcess {
  // Node would otherwise pass its own NODE_V8_COVERAGE on.
  return spawn(program, args, { cwd, env: { NODE_V8_COVERAGE: undefined, ...env }, stdio, detached: true });
}

/** The first of the command's exit, its time-out and a stop. */
function watchEnding(child: ChildProcess, { timeoutMs, signal }: Execution) {
  let settle: (reason: "exited" | "timed_out" | "stopped") => void;
  let timer: NodeJS.Timeout | undefined;
  const stop = () => settle("stopped");
  const reason = new Promise<"exited" | "timed_out" | "stopped">((resolve) => {
    settle = (first) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
      resolve(first);
    };
  });
  const wait = (ms: number) => {
    const onTime = () => (ms > LONGEST_TIMER_MS ? wait(ms - LONGEST_TIMER_MS) : settle("timed_out"));
    timer = setTimeout(onTime, Math.min(ms, LONGEST_TIMER_MS));
  };
  if (timeoutMs !== undefined) wait(timeoutMs);
  signal.addEventListener("abort", stop);
  const exit = new Promise((resolve) => child.once("exit", resolve)).then(() => settle("exited"));
  return { reason, exit, stop };
}

function notStarted(explanation: string): ExecutionResult {
  return { ended: "not_started", exitCode: null, durationMs: 0, explanation, leftProcesses: false };
}

function whyNotStarted({ code, syscall, message }: NodeJS.ErrnoException, { cwd }: Execution): string {
  if (!syscall?.startsWith("spawn")) return message;
  if (code === "E2BIG") return "its variables are too large for this system; pass large values in a file";
  if (code === "EACCES") return `this user may not enter the working folder ${cwd}`;
  return `the system could not start a process (${code})`;
}
