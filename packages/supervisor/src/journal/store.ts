import { UsageError } from "rbk/validator";
import type { OutputStream } from "../executor/types.js";

/** Keeps runs. It deals in lines of text: their meaning and their hash chain are not its concern. */
export interface Store {
  /** A folder that no sandboxed step may change. */
  readonly home?: string;
  create(run: string, firstLine: string): Promise<Journal>;
  open(run: string): Promise<Journal>;
  /** Spares a `list` when the whole id is known. */
  has?(run: string): Promise<boolean>;
  /** The ids of all runs, in any order. */
  list(): Promise<string[]>;
  /** Removes the whole run or none of it. Rejects with `RunBusyError` if it is in use. */
  remove?(run: string, removal: Removal): Promise<void>;
  /** Clears what removed runs and crashes have left. Resolves with what could not be cleared, in words. */
  sweep?(): Promise<string[]>;
}

export interface Removal {
  /** The journal's `revision` when it was judged. With another, the run counts as in use. */
  revision?: string;
  /** Only rejects as a removal would. */
  dryRun?: boolean;
}

export interface Addition {
  lines: string[];
  /** They must survive a loss of power before `append` resolves. */
  durable: boolean;
}

/** One reader's and writer's view of a run. Each line is handed to it once, by `read` or by `append`. */
export interface Journal {
  /** Where it is, for messages. */
  readonly location: string;
  /** A private folder for the executor. Its `scratch` folder is the steps' `$RBK_SCRATCH`. */
  readonly folder: string;
  read(): Promise<string[]>;
  /**
   * With every other writer shut out, passes the unread lines to `compose` and adds all the lines that it returns, or
   * none. `torn` is the length of an unfinished last line, which is dropped if anything is added.
   */
  append(compose: (unread: string[], torn: number) => Addition): Promise<void>;
  /** Takes the sole right to drive the run, and resolves with a function that gives it up. Rejects with `RunBusyError`. */
  claim(): Promise<() => void>;
  isClaimed(): Promise<boolean>;
  /** A text that changes whenever the journal does, and costs far less than reading it. */
  revision?(): string;
  /** The last line, if it is whole and short. It does not count as handed over. */
  peekLast?(): string | undefined;
  /** Keeps some JSON that describes the run as far as it has been read. A failure to keep it does no harm. */
  leaveBookmark?(data: object): void;
  /** Gives that back only if the journal has not changed since, and then counts every line as read. */
  openAtBookmark?(): unknown;
  addOutput(execution: number, stream: OutputStream, masked: Buffer): void;
  outputSize?(execution: number, stream: OutputStream): number;
  /** All of it, or at most its last `tail` bytes. */
  readOutput(execution: number, stream: OutputStream, tail?: number): AsyncIterable<Buffer>;
}

export class NoSuchRunError extends UsageError {
  override readonly name = "NoSuchRunError";
}

export class RunBusyError extends UsageError {
  override readonly name = "RunBusyError";
}

/** The run could not be read or written. Nothing that was recorded is lost. */
export class StoreError extends UsageError {
  override readonly name = "StoreError";
}
