import {
  appendFileSync,
  closeSync,
  constants,
  createReadStream,
  fdatasyncSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf, errorCode, putFile } from "rbk/validator";
import type { OutputStream } from "../executor/types.js";
import { isTorn, sha256 } from "./codec.js";
import { type Holder, Lock } from "./lock.js";
import { type Addition, type Journal, RunBusyError, StoreError } from "./store.js";

/** What a stream would give in one piece, at several times the cost. */
const ONE_CHUNK = 64 * 1024;

export const JOURNAL_FILE = "journal.jsonl";
const LOCK_WAIT_MS = 10_000;
/** A pipe in the journal's place must not make a reader wait for ever. */
const OPEN_FLAGS = { r: constants.O_RDONLY | constants.O_NONBLOCK, "r+": constants.O_RDWR };
const PEEK_BYTES = 4000;
const LINE_FEED = 10;

export function storeError(what: string, error: unknown, cure: string): StoreError {
  return new StoreError(`${what}: ${causeOf(error)}; ${cure}`, { cause: error });
}

export const describeHolder = ({ pid, link, isElsewhere }: Holder) =>
  isElsewhere ? `process ${pid} of another machine or container; if that is gone, remove ${link}` : `process ${pid}`;

/** No file stays open between calls, so a journal needs no closing. */
export class FileJournal implements Journal {
  readonly location: string;
  readonly #writing: Lock;
  readonly #driving: Lock;
  readonly #bookmark: string;
  /** The end of the last whole record that was read or written. */
  #offset = 0;
  #torn = 0;
  /** That record lacks only its line feed. */
  #unterminated = false;
  #foldersAreDurable = false;

  constructor(readonly folder: string) {
    this.location = join(folder, JOURNAL_FILE);
    this.#bookmark = join(folder, "bookmark");
    this.#writing = new Lock(join(folder, "writing"));
    this.#driving = new Lock(join(folder, "driving"));
  }

  async read(): Promise<string[]> {
    return this.#withFile("r", (file) => this.#readOn(file));
  }

  async append(compose: (unread: string[], torn: number) => Addition): Promise<void> {
    const deadline = Date.now() + LOCK_WAIT_MS;
    let taken = this.#take(this.#writing);
    for (; typeof taken !== "function"; taken = this.#take(this.#writing)) {
      if (Date.now() > deadline) throw new RunBusyError(`${this.location} is locked by ${describeHolder(taken)}`);
      await sleep(2);
    }
    try {
      this.#withFile("r+", (file) => this.#write(file, compose(this.#readOn(file), this.#torn)));
    } finally {
      taken();
    }
  }

  async claim(): Promise<() => void> {
    const taken = this.#take(this.#driving);
    if (typeof taken === "function") return taken;
    throw new RunBusyError(`the run is already being driven by ${describeHolder(taken)}`);
  }

  async isClaimed(): Promise<boolean> {
    try {
      return this.#driving.holder !== undefined;
    } catch (error) {
      throw storeError(`cannot read ${this.folder}`, error, "check the run's folder");
    }
  }

  revision(): string {
    try {
      return this.#stamp().stamp;
    } catch {
      // Reading it says why.
      return "";
    }
  }

  peekLast(): string | undefined {
    return this.#withFile("r", (file) => {
      const tail = Buffer.allocUnsafe(PEEK_BYTES);
      const end = readSync(file, tail, 0, PEEK_BYTES, Math.max(0, fstatSync(file).size - PEEK_BYTES)) - 1;
      const before = end > 0 && tail[end] === LINE_FEED ? tail.lastIndexOf(LINE_FEED, end - 1) : -1;
      return before < 0 ? undefined : tail.toString("utf8", before + 1, end);
    });
  }

  leaveBookmark(data: object): void {
    try {
      const { size, stamp } = this.#stamp();
      if (size !== this.#offset || this.#unterminated) return;
      const json = JSON.stringify(data);
      putFile(this.#bookmark, `${sha256(stamp + json)}${json}`, 0o600);
    } catch {
      // The next reader reads the journal itself.
    }
  }

  openAtBookmark(): unknown {
    try {
      const text = readFileSync(this.#bookmark, "utf8");
      const json = text.slice(text.indexOf("{"));
      const { size, stamp } = this.#stamp();
      if (text !== `${sha256(stamp + json)}${json}`) return undefined;
      this.#offset = size;
      return JSON.parse(json);
    } catch {
      return undefined;
    }
  }

  /** Any write to the journal changes it, as does putting another file in its place. */
  #stamp(): { size: number; stamp: string } {
    const { ino, size, ctimeNs } = statSync(this.location, { bigint: true });
    return { size: Number(size), stamp: `${ino}:${size}:${ctimeNs}` };
  }

  addOutput(execution: number, stream: OutputStream, masked: Buffer): void {
    try {
      appendFileSync(this.#outputFile(execution, stream), masked, { mode: 0o600 });
    } catch (error) {
      throw this.#unwritable(error);
    }
  }

  outputSize(execution: number, stream: OutputStream): number {
    return statSync(this.#outputFile(execution, stream), { throwIfNoEntry: false })?.size ?? 0;
  }

  async *readOutput(execution: number, stream: OutputStream, tail = Infinity): AsyncIterable<Buffer> {
    const file = this.#outputFile(execution, stream);
    const size = this.outputSize(execution, stream);
    try {
      if (!size || tail <= 0) return;
      const start = Math.max(0, size - tail);
      if (size <= ONE_CHUNK) yield readFileSync(file).subarray(start, size);
      else yield* createReadStream(file, { start, end: size - 1 });
    } catch (error) {
      throw storeError(`cannot read ${file}`, error, "put that right, or remove it to see the run without this output");
    }
  }

  #outputFile(execution: number, stream: OutputStream): string {
    return join(this.folder, `${execution}.${stream}`);
  }

  #readOn(file: number): string[] {
    const length = fstatSync(file).size - this.#offset;
    if (length < 0)
      throw new StoreError(`${this.location} has been cut short while in use; restore it, or start a new run`);
    this.#torn = 0;
    if (length === 0) return [];
    const buffer = Buffer.allocUnsafe(length);
    const bytes = buffer.subarray(0, readSync(file, buffer, 0, length, this.#offset));
    const lines = bytes.toString("utf8").split("\n");
    if (this.#unterminated && lines[0] === "") lines.shift();
    this.#unterminated = !isTorn(lines.at(-1) ?? "");
    if (!this.#unterminated) {
      lines.pop();
      this.#torn = bytes.length - bytes.lastIndexOf("\n") - 1;
    }
    this.#offset += bytes.length - this.#torn;
    return lines;
  }

  #write(file: number, { lines, durable }: Addition): void {
    if (lines.length === 0) return;
    const bytes = Buffer.from(`${this.#unterminated ? "\n" : ""}${lines.join("\n")}\n`);
    try {
      if (this.#torn > 0) ftruncateSync(file, this.#offset);
      for (let done = 0; done < bytes.length; )
        done += writeSync(file, bytes, done, bytes.length - done, this.#offset + done);
      if (durable) this.#sync(file);
    } catch (error) {
      ftruncateSync(file, this.#offset);
      throw error;
    }
    this.#offset += bytes.length;
    this.#unterminated = false;
  }

  #sync(file: number): void {
    fdatasyncSync(file);
    if (this.#foldersAreDurable) return;
    for (const path of [this.folder, dirname(this.folder), dirname(dirname(this.folder))]) {
      const folder = openSync(path, "r");
      try {
        fsyncSync(folder);
      } finally {
        closeSync(folder);
      }
    }
    this.#foldersAreDurable = true;
  }

  #withFile<T>(flags: "r" | "r+", use: (file: number) => T): T {
    let file: number | undefined;
    try {
      file = openSync(this.location, OPEN_FLAGS[flags]);
      return use(file);
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      throw flags === "r"
        ? storeError(`cannot read ${this.location}`, error, "check the run's folder")
        : this.#unwritable(error);
    } finally {
      if (file !== undefined) closeSync(file);
    }
  }

  #take(lock: Lock): ReturnType<Lock["take"]> {
    try {
      return lock.take();
    } catch (error) {
      throw this.#unwritable(error);
    }
  }

  #unwritable(error: unknown): StoreError {
    return storeError(
      `cannot write in ${this.folder}`,
      error,
      "the run stops here, and can be resumed once that is put right",
    );
  }
}
