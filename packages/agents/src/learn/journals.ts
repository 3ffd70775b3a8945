// Finds the runs of one runbook among all that are stored, at the cost of one short read for each of the others.
import { closeSync, constants, openSync, readSync } from "node:fs";
import { identityOf, type ValidRunbook } from "rbk/validator";

const LINE_FEED = 10;
const chunk = Buffer.allocUnsafe(32 * 1024);
/** Inside a text every quote is escaped, so these match only the record's own keys. */
const PINNED_FILE = /\{"file":("(?:[^"\\]|\\.)*"),"text":/g;
const RUNBOOK_ID = /,"runbook":"([^"]*)"/;

/** A `namesake` has the runbook's id and another file. A first line that says neither is `unsure`. */
export type Kinship = "own" | "namesake" | "other" | "unsure";

export class Sieve {
  readonly #identity: string;
  readonly #isOwn = new Map<string, boolean>();

  constructor(private readonly runbook: ValidRunbook) {
    this.#identity = identityOf(runbook.file);
  }

  isOwn(file: string): boolean {
    if (!this.#isOwn.has(file)) this.#isOwn.set(file, identityOf(file) === this.#identity);
    return this.#isOwn.get(file) as boolean;
  }

  kinshipOf(journalFile: string): Kinship {
    try {
      const line = firstLine(journalFile);
      const files = Array.from(line.matchAll(PINNED_FILE), ([, file]) => JSON.parse(file as string) as string);
      if (files.length === 0) return "unsure";
      if (files.some((file) => this.isOwn(file))) return "own";
      return RUNBOOK_ID.exec(line)?.[1] === this.runbook.id ? "namesake" : "other";
    } catch {
      // Reading it whole says what is wrong.
      return "unsure";
    }
  }
}

function firstLine(path: string): string {
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const parts: Buffer[] = [];
    for (;;) {
      const read = chunk.subarray(0, readSync(file, chunk));
      const end = read.indexOf(LINE_FEED);
      if (end >= 0 || read.length === 0) return Buffer.concat([...parts, read.subarray(0, end)]).toString();
      parts.push(Buffer.from(read));
    }
  } finally {
    closeSync(file);
  }
}
