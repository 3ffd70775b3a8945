import { closeSync, constants, openSync, readSync } from "node:fs";
import { Socket, type SocketConstructorOpts } from "node:net";
import { type Intake, type OutputPump, READ_SIZE } from "./output.js";
import type { OutputStream } from "./types.js";

/** One for what the command left in the pipe, and one to find its end. */
const MOST_READS = 2;

/** A pipe that serves one command after another. Its reader is costly to make, and lasts while a write end is open. */
export class Pipe {
  /** For the next command. Undefined once the pipe can serve no other. */
  writeEnd: number | undefined;
  readonly #readEnd: number;
  readonly #reader: Socket;
  readonly #buffer = Buffer.allocUnsafeSlow(READ_SIZE);
  #intake: Intake | undefined;

  /** Opening a pipe through /proc gives a new end of it. */
  constructor(path: string) {
    this.#readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const onread = { buffer: this.#buffer, callback: (length: number) => this.#deliver(length) };
    const close = () => this.#intake?.close();
    this.#reader = new Socket({ fd: this.#readEnd, writable: false, onread } as SocketConstructorOpts);
    this.#reader.on("end", close).on("error", close).unref();
    this.#openWriteEnd();
  }

  connect(name: OutputStream, pump: OutputPump): void {
    this.#intake = pump.attach(name, this.#reader);
  }

  /** If no process holds the pipe now, it is made ready again before its reader can see the end. */
  finish(): void {
    this.retire();
    const intake = this.#intake;
    try {
      for (let reads = 0; reads < MOST_READS && intake?.isReady() && !this.#reader.destroyed; reads++) {
        const length = readSync(this.#readEnd, this.#buffer);
        if (length === 0) {
          this.#openWriteEnd();
          this.#intake = undefined;
          intake.close();
          return;
        }
        this.#deliver(length);
      }
    } catch {
      // Another process can still write to it, so the reader goes on to the end.
    }
  }

  /** The reader closes itself when the last writer has gone. */
  retire(): void {
    if (this.writeEnd !== undefined) closeSync(this.writeEnd);
    this.writeEnd = undefined;
  }

  #deliver(length: number): boolean {
    return this.#intake?.deliver(this.#buffer.subarray(0, length)) ?? true;
  }

  #openWriteEnd(): void {
    this.writeEnd = openSync(`/proc/self/fd/${this.#readEnd}`, constants.O_WRONLY);
  }
}
