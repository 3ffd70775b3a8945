import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { sha256 } from "./journal/codec.js";

/** What Linux says of a process. */
export interface ProcessStatus {
  pid: number;
  parent: number;
  group: number;
  session: number;
  /** Clock ticks since boot. With the pid, it names one process for good. */
  started: number;
  /** It has exited, and only waits to be reaped. */
  zombie: boolean;
}

interface Machine {
  hasProc: boolean;
  boot: string;
  namespace: string;
  host: string;
}

/** Without /proc, start times are wall-clock seconds, taken a moment apart by us and by the kernel. */
const START_TOLERANCE_SECONDS = 3;

let thisMachine: Machine | undefined;

function machine(): Machine {
  thisMachine ??= {
    hasProc: existsSync("/proc/self/stat"),
    boot: readProc("sys/kernel/random/boot_id").replaceAll("-", "").slice(0, 12),
    namespace: existsSync("/proc/self/ns/pid") ? readlinkSync("/proc/self/ns/pid").replace(/\D/g, "") : "",
    // A link of under 60 bytes needs no block of the disk, so a lock is quick to take, and can be on a full one.
    host: sha256(hostname()).slice(0, 12),
  };
  return thisMachine;
}

export function hasProc(): boolean {
  return machine().hasProc;
}

/** A file under /proc, or nothing if its process is gone or is not ours to read. */
export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

export function processStatus(pid: number): ProcessStatus | undefined {
  const line = readProc(`${pid}/stat`);
  if (line === "") return undefined;
  // The program's name comes before these, and may hold spaces and brackets.
  const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    started: Number(fields[19]),
    // A process whose first thread has exited shows as Z while its other threads work.
    zombie: (fields[0] === "Z" || fields[0] === "X") && Number(fields[17]) <= 1,
  };
}

/** Names a process that has run for `ageSeconds`, as `pid:start:boot:namespace:host`. */
export function identityOf(pid: number, ageSeconds = 0): string {
  const { boot, namespace, host } = machine();
  const started = hasProc() ? (processStatus(pid)?.started ?? 0) : Math.round(Date.now() / 1000 - ageSeconds);
  return `${pid}:${started}:${boot}:${namespace}:${host}`;
}

/** Names this process in one short line that no other process has had or will have. */
export function ownIdentity(): string {
  return identityOf(process.pid, process.uptime());
}

/** The process that an identity names, if it was started here since the last boot. */
export function locate(identity: string): { pid: number; started: number } | "before-boot" | "elsewhere" {
  const parts = /^([1-9]\d{0,8}):(\d+):(\w*):(\d*):([\w.-]*)$/.exec(identity);
  if (!parts) return "elsewhere";
  const [, pid, started, boot, namespace, host] = parts;
  const here = machine();
  if (boot !== here.boot) return host === here.host ? "before-boot" : "elsewhere";
  // A boot id names the machine better than its host name, which can change.
  if (namespace !== here.namespace || (boot === "" && host !== here.host)) return "elsewhere";
  return { pid: Number(pid), started: Number(started) };
}

/** Undefined when it cannot be told from here: the process belongs to another machine or pid namespace. */
export function isAlive(identity: string): boolean | undefined {
  const named = locate(identity);
  if (named === "elsewhere") return undefined;
  if (named === "before-boot") return false;
  const status = processStatus(named.pid);
  if (status) return status.started === named.started && !status.zombie;
  if (!exists(named.pid)) return false;
  return hasProc() ? undefined : startedAround(named.pid, named.started);
}

/** Whether a process, or for a negative number a process group, exists. */
export function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function startedAround(pid: number, seconds: number): boolean | undefined {
  try {
    const env = { LC_ALL: "C", TZ: "UTC" };
    const date = execFileSync("/bin/ps", ["-o", "lstart=", "-p", String(pid)], { env, encoding: "utf8" });
    const distance = Math.abs(Date.parse(`${date.trim()} UTC`) / 1000 - seconds);
    return Number.isNaN(distance) ? undefined : distance <= START_TOLERANCE_SECONDS;
  } catch {
    return undefined;
  }
}
