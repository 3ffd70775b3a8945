import type { OnReadOpts } from "node:net";
import type { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Execution, OutputStream } from "./types.js";

export const READ_SIZE = 64 * 1024;
/** After a command exits, how long a helper such as `>(tee log)` has to finish writing. */
const LINGER_MS = 250;
/** Enough to empty the largest pipe or a terminal's buffer. What comes later is a daemon's. */
const READS_TO_EMPTY = 40;

interface Source {
  stream: Readable & { unref?(): void };
  reads: number;
  closed: boolean;
}

/** How one stream hands its output to the pump. */
export interface Intake {
  /** Whether the receiver can take a chunk now. */
  isReady(): boolean;
  /** Returns whether it can take another. */
  deliver(chunk: Buffer): boolean;
  close(): void;
}

/** Carries a command's output to its receiver, reading nothing while the receiver is busy. */
export class OutputPump {
  readonly #receive: Execution["onOutput"];
  readonly #onFailure: (error: unknown) => void;
  readonly #sources: Source[] = [];
  #busy: Promise<void> | undefined;
  #discarding = false;
  #onAllClosed: (() => void) | undefined;

  constructor(receive: Execution["onOutput"], onFailure: (error: unknown) => void) {
    this.#receive = receive;
    this.#onFailure = onFailure;
  }

  get allClosed(): boolean {
    return this.#sources.every(({ closed }) => closed);
  }

  /** `open` should pass on `onread`: one reused buffer keeps memory flat however much is printed. */
  add(name: OutputStream, open: (onread: OnReadOpts) => Readable): void {
    const buffer = Buffer.allocUnsafeSlow(READ_SIZE);
    const stream = open({ buffer, callback: (length): boolean => deliver(buffer.subarray(0, length)) });
    const { deliver, close } = this.attach(name, stream);
    stream.on("data", deliver).on("end", close).on("error", close);
  }

  /** For a stream whose owner passes its output on. The pump only pauses and resumes it. */
  attach(name: OutputStream, stream: Readable): Intake {
    const source: Source = { stream, reads: 0, closed: false };
    this.#sources.push(source);
    return {
      isReady: () => this.#busy === undefined,
      deliver: (chunk) => {
        source.reads++;
        if (!this.#discarding) this.#deliver(name, chunk);
        return this.#busy === undefined;
      },
      close: () => {
        source.closed = true;
        if (this.allClosed) this.#onAllClosed?.();
      },
    };
  }

  /** Delivers all that was written before the command exited, even if a daemon keeps the pipes open. */
  async drain(): Promise<void> {
    if (this.allClosed && !this.#busy) return;
    if (!this.allClosed) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, LINGER_MS);
        this.#onAllClosed = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    for (const source of this.#sources) await this.#empty(source);
    // A daemon would die of SIGPIPE if nobody read.
    this.#discarding = true;
    await this.#busy;
    for (const { stream, closed } of this.#sources) if (!closed) stream.unref?.();
  }

  async #empty(source: Source): Promise<void> {
    const others = this.#sources.filter((other) => other !== source);
    const limit = source.reads + READS_TO_EMPTY;
    while (!source.closed && source.reads < limit) {
      while (this.#busy) await this.#busy;
      // A chatty daemon on one stream must not starve the other.
      for (const { stream } of others) stream.pause();
      const before = source.reads;
      // Two turns have a whole poll between them.
      await nextTurn();
      await nextTurn();
      if (source.reads === before) break;
    }
    if (!this.#busy) for (const { stream } of others) stream.resume();
  }

  #deliver(name: OutputStream, chunk: Buffer): void {
    const fail = (error: unknown) => {
      this.#discarding = true;
      this.#onFailure(error);
    };
    try {
      const pending = this.#receive(name, chunk);
      if (!pending) return;
      for (const { stream } of this.#sources) stream.pause();
      this.#busy = pending.catch(fail).then(() => {
        this.#busy = undefined;
        for (const { stream } of this.#sources) stream.resume();
      });
    } catch (error) {
      fail(error);
    }
  }
}
