import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { hasProc } from "../process-identity.js";
import { type Launch, NO_STARTUP_FILES } from "./launch.js";
import type { OutputPump } from "./output.js";
import { Pipe } from "./pipe.js";
import { findBash } from "./programs.js";

/** A command's standard input, output and error. */
export interface Channel {
  stdio: ("ignore" | "pipe" | number)[];
  /** What has to be started so that `launch` runs on this channel. */
  adapt(launch: Launch): Launch;
  connect(child: ChildProcess, pump: OutputPump): void;
  /** Called when the command is over, before the pump is drained. */
  onExit?(): void;
  /** `reusable` if no process can still hold it. */
  close(reusable: boolean): void;
}

const STREAMS = ["stdout", "stderr"] as const;

/** Each holds two descriptors, which a burst of runs must not keep for good. */
const MOST_IDLE = 8;
const idlePipes: Pipe[] = [];

/**
 * Node gives a child sockets, and Linux cannot open a socket as /dev/stdout. Node cannot make a pipe either,
 * so bash makes a few and they serve one command after another. No disk is needed: it may be full.
 */
export async function openPipes(): Promise<Channel> {
  if (!hasProc()) return socketChannel();
  const pipes = idlePipes.length < STREAMS.length ? await makePipes() : idlePipes.splice(0, STREAMS.length);
  if (pipes.length < STREAMS.length) {
    for (const pipe of pipes) pipe.retire();
    return socketChannel();
  }

  return {
    stdio: ["ignore", ...pipes.map((pipe) => pipe.writeEnd as number)],
    adapt: (launch) => launch,
    connect(_child, pump) {
      for (const [index, name] of STREAMS.entries()) pipes[index]?.connect(name, pump);
    },
    onExit() {
      for (const pipe of pipes) pipe.finish();
    },
    close(reusable) {
      for (const pipe of pipes) {
        if (reusable && pipe.writeEnd !== undefined && idlePipes.length < MOST_IDLE) idlePipes.push(pipe);
        else pipe.retire();
      }
    },
  };
}

/** They are the caller's alone: among the idle ones, another command could take them first. */
function makePipes(): Promise<Pipe[]> {
  const pipes: Pipe[] = [];
  // The wait lets the writers go, so that the pipes can later report their end.
  const script = "exec 3< <(:) 4< <(:) && { read -u 3; read -u 4; echo; read; }";
  return new Promise((resolve) => {
    const maker = spawn(findBash(), [...NO_STARTUP_FILES, "-c", script], {
      env: {},
      cwd: "/",
      detached: true,
      stdio: ["pipe", "pipe", "ignore"],
    });
    maker.on("error", () => resolve(pipes)).on("close", () => resolve(pipes));
    maker.stdout?.once("data", () => {
      try {
        for (const fd of [3, 4]) pipes.push(new Pipe(`/proc/${maker.pid}/fd/${fd}`));
      } catch {
        // This /proc does not open pipes, so sockets have to do.
      }
      maker.stdin.destroy();
    });
  });
}

function socketChannel(): Channel {
  return {
    stdio: ["ignore", "pipe", "pipe"],
    adapt: (launch) => launch,
    connect(child, pump) {
      for (const name of STREAMS) pump.add(name, () => child[name] as Socket);
    },
    close() {},
  };
}
