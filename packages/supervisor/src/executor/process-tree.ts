import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, unlinkSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { uptimeMs } from "../clock.js";
import { sha256 } from "../journal/codec.js";
import {
  exists,
  hasProc,
  identityOf,
  isAlive,
  locate,
  type ProcessStatus,
  processStatus,
  readProc,
} from "../process-identity.js";
import type { ExecutionHandle } from "./types.js";

export const MARKER_VARIABLE = "RBK_EXECUTION";

/** How long KILL is given to work. A process stuck in the kernel, or another user's, outlives it. */
const KILL_WAIT_MS = 2000;
/** Within this time pids cannot have gone all the way round, so a command's processes follow its own pid. */
const BRIEF_COMMAND_MS = 500;
const MOST_PIDS_TO_TRY = 500;
/** Most commands are over sooner, and need no file. Until then a later supervisor finds the tree by its markers. */
const RECORD_AFTER_MS = 25;

export function fileOf({ id, folder }: ExecutionHandle, extension: string): string {
  return resolve(folder, encodeURIComponent(id) + extension);
}

/**
 * A second marker, for daemons that clear or overwrite their environment: the soft limit on file locks.
 * Linux does not enforce that limit, but children inherit it and /proc shows it.
 */
export function markingCommand({ id }: ExecutionHandle): string {
  return hasProc() ? `ulimit -Sx ${markerNumber(id)} 2>/dev/null; ` : "";
}

/** Between 2^61 and 2^62, where no real limit lies. */
const markerNumber = (id: string): bigint => BigInt(`0x2${sha256(id).slice(0, 15)}`);

/** The processes of one execution, whichever supervisor started it. */
export class ProcessTree {
  readonly #handle: ExecutionHandle;
  readonly #record: string;
  /** The start time of each process known to belong, by pid. */
  readonly #known = new Map<number, number>();
  /** When the command itself started. No older process is looked into. */
  #began: number | undefined;
  /** The command's own identity, while it is not on disk yet. */
  #unrecorded: { identity: string; timer: NodeJS.Timeout } | undefined;

  constructor(handle: ExecutionHandle) {
    this.#handle = handle;
    this.#record = fileOf(handle, ".pids");
  }

  static recall(handle: ExecutionHandle): ProcessTree {
    const tree = new ProcessTree(handle);
    const identities = existsSync(tree.#record) ? readFileSync(tree.#record, "utf8").split("\n") : [];
    for (const identity of identities) {
      // Without /proc the pid stands for its group, unless another process has taken it since.
      if (hasProc() || isAlive(identity) || !exists(Number.parseInt(identity, 10) || process.pid)) tree.#know(identity);
    }
    return tree;
  }

  /** Notes the command's own process, here and for later supervisors. */
  begin(pid: number): void {
    const identity = identityOf(pid);
    this.#know(identity);
    this.#unrecorded = { identity, timer: setTimeout(() => this.#recordCommand(), RECORD_AFTER_MS) };
    if (!hasProc()) this.#recordCommand();
  }

  #recordCommand(): void {
    const identity = this.#takeUnrecorded();
    if (identity !== undefined) this.#append(identity);
  }

  #takeUnrecorded(): string | undefined {
    const { identity, timer } = this.#unrecorded ?? {};
    clearTimeout(timer);
    this.#unrecorded = undefined;
    return identity;
  }

  #append(identity: string): void {
    try {
      if (!existsSync(this.#handle.folder)) mkdirSync(this.#handle.folder, { recursive: true, mode: 0o700 });
      appendFileSync(this.#record, `${identity}\n`, { mode: 0o600 });
    } catch {
      // The disk may be full. The markers still find the tree.
    }
  }

  /**
   * Whether the command, which has just exited, left processes. It looks only at pids given out since it began.
   * `reapers` of them are a sandbox's own, which exit a moment after the last other process.
   */
  async outlives(leader: number, durationMs: number, reapers: number): Promise<boolean> {
    let left = hasProc() ? this.#members(pidsAfter(leader, durationMs), leader) : this.#groups();
    for (let pause = 1; left.length > 0 && left.length <= reapers && pause < KILL_WAIT_MS; pause *= 2) {
      await sleep(pause);
      left = this.#living();
    }
    if (left.length === 0) this.#forget();
    else this.#recordCommand();
    // A record must begin with the command itself, so one that could not be written is not begun now.
    if (hasProc() && left.length > 0 && existsSync(this.#record))
      for (const { pid } of left) this.#append(identityOf(pid));
    return left.length > 0;
  }

  survivors(): number[] {
    return this.#living().map(({ pid }) => pid);
  }

  /** Resolves with the processes that outlived TERM and KILL. */
  async stop(graceMs: number): Promise<number[]> {
    const living = this.#living();
    // Only once, so that what a TERM handler starts in order to clean up is left to finish.
    signal(living, "SIGTERM");
    signal(living, "SIGCONT");
    let left = living.length > 0 ? await this.#waitUntilGone(graceMs) : [];
    if (left.length > 0) left = await this.#waitUntilGone(KILL_WAIT_MS, "SIGKILL");
    if (left.length === 0) this.#forget();
    return left.map(({ pid }) => pid);
  }

  async #waitUntilGone(limitMs: number, repeated?: NodeJS.Signals): Promise<Member[]> {
    const deadline = uptimeMs() + limitMs;
    for (let pause = 2; ; pause = Math.min(pause * 2, 100)) {
      let living = this.#living();
      // One look can miss a process that forks and exits while /proc is being read.
      if (living.length === 0) living = this.#living();
      if (repeated) signal(living, repeated);
      if (living.length === 0 || uptimeMs() >= deadline) return living;
      await sleep(Math.min(pause, deadline - uptimeMs()));
    }
  }

  #living(): Member[] {
    return hasProc() ? this.#members(allPids()) : this.#groups();
  }

  #groups(): Member[] {
    return [...this.#known.keys()].filter((pid) => exists(-pid)).map((pid) => ({ pid, group: pid }));
  }

  /** A number alone proves nothing, as it may have been reused: a session counts only through a proven member. */
  #members(pids: Iterable<number>, provenSession?: number): Member[] {
    const candidates: ProcessStatus[] = [];
    for (const pid of pids) {
      const status = processStatus(pid);
      if (status && status.started >= (this.#began ?? 0)) candidates.push(status);
    }
    if (candidates.length === 0) return [];
    const members = new Set(
      candidates.filter(
        ({ pid, started, session }) =>
          this.#known.get(pid) === started || session === provenSession || this.#isMarked(pid),
      ),
    );
    const relatives = new Map<string, ProcessStatus[]>();
    for (const status of candidates) {
      for (const tie of [`parent ${status.parent}`, `session ${status.session}`]) {
        if (!relatives.get(tie)?.push(status)) relatives.set(tie, [status]);
      }
    }
    for (const { pid, session } of members) {
      // Session 0 stands for every session that began outside this pid namespace.
      for (const tie of session === 0 ? [`parent ${pid}`] : [`parent ${pid}`, `session ${session}`]) {
        for (const relative of relatives.get(tie) ?? []) members.add(relative);
        relatives.delete(tie);
      }
    }
    const living = [...members].filter(({ pid, zombie }) => !zombie && pid !== process.pid);
    for (const { pid, started } of living) this.#known.set(pid, started);
    return living;
  }

  #isMarked(pid: number): boolean {
    const { id } = this.#handle;
    const lockLimit = /^Max file locks +(\d+)/m.exec(readProc(`${pid}/limits`))?.[1];
    if (lockLimit !== undefined && BigInt(lockLimit) === markerNumber(id)) return true;
    return `\0${readProc(`${pid}/environ`)}`.includes(`\0${MARKER_VARIABLE}=${id}\0`);
  }

  #know(identity: string): void {
    const named = locate(identity);
    if (typeof named !== "object") return;
    this.#began ??= named.started;
    this.#known.set(named.pid, named.started);
  }

  #forget(): void {
    if (this.#takeUnrecorded() !== undefined) return;
    try {
      unlinkSync(this.#record);
    } catch {
      // It was never written, or another supervisor has removed it.
    }
  }
}

type Member = Pick<ProcessStatus, "pid" | "group">;

function allPids(): number[] {
  return readdirSync("/proc").map(Number).filter(Number.isInteger);
}

/** Lazy, and asks again at the end, so that a daemon which forks while it is being read is still seen. */
function* pidsAfter(first: number, elapsedMs: number): Iterable<number> {
  for (let tried = first; ; ) {
    const newest = Number(readProc("loadavg").split(" ")[4]);
    if (elapsedMs > BRIEF_COMMAND_MS || !(newest >= tried && newest - first <= MOST_PIDS_TO_TRY)) break;
    if (newest === tried) return;
    while (tried < newest) if (existsSync(`/proc/${++tried}`)) yield tried;
  }
  const listed = new Set(allPids());
  yield* listed;
  yield* allPids().filter((pid) => !listed.has(pid));
}

/** Signals whole groups, which also reaches a child that is being forked. */
function signal(members: Member[], name: NodeJS.Signals): void {
  const ownGroup = processStatus(process.pid)?.group;
  for (const target of new Set(members.map(({ pid, group }) => (group > 1 && group !== ownGroup ? -group : pid)))) {
    try {
      process.kill(target, name);
    } catch {
      // Gone already, or another user's: the next look tells which.
    }
  }
}
