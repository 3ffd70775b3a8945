import * as crypto from "node:crypto";
import type { Actor, JournalRecord, RunEvent } from "../core/events.js";
import { validate } from "../generated/journal-check.js";
import { StoreError } from "./store.js";

export const JOURNAL_FORMAT = 1;

/** The last record, as far as the next one depends on it. */
export type Head = Pick<JournalRecord, "seq" | "hash">;
export const NO_RECORD: Head = { seq: 0, hash: "" };

const RECORD_START = '{"seq":';
const HASH_END = /,"hash":"[0-9a-f]{64}"\}/g;
const HASH_END_LENGTH = 75;

/** The call that needs no object is twice as fast, and came with Node 20.12. */
export const sha256 = (data: string | Buffer): string =>
  crypto.hash?.("sha256", data) ?? crypto.createHash("sha256").update(data).digest("hex");

/** Whether the text after the last line feed is what an unfinished write leaves. A loss of power can pad that with NULs. */
export function isTorn(tail: string): boolean {
  const padding = tail.indexOf("\0");
  const text = padding < 0 ? tail : tail.slice(0, padding);
  if (!RECORD_START.startsWith(text.slice(0, RECORD_START.length))) return false;
  // A capture may be called `hash`, so only parsing tells whether the record ends there.
  const end = [...text.matchAll(HASH_END)].at(-1);
  try {
    JSON.parse(end ? text.slice(0, end.index + HASH_END_LENGTH) : "");
    return false;
  } catch {
    return true;
  }
}

/** A record that does not fit would make the whole journal unreadable. */
export function refuseMisfit(record: JournalRecord): void {
  const { type } = record;
  if (!validate(record))
    throw new StoreError(
      `a "${type}" record does not fit the journal's schema, and was not stored; check the actor, the clock and the executor that the supervisor was given`,
    );
}

let lastTime = { now: Number.NaN, text: "" };

/** Records often share their millisecond, and writing a time costs as much as hashing one. */
function timeText(now: number): string {
  if (now !== lastTime.now) lastTime = { now, text: new Date(now).toISOString() };
  return lastTime.text;
}

export function encode(
  event: RunEvent,
  now: number,
  actor: Actor,
  previous: Head,
): { line: string; record: JournalRecord } {
  const record = Object.assign({ seq: previous.seq + 1, at: timeText(now), actor }, event) as JournalRecord;
  const body = JSON.stringify(record);
  record.hash = sha256(previous.hash + body);
  return { line: `${body.slice(0, -1)},"hash":"${record.hash}"}`, record };
}

export class DamagedJournalError extends StoreError {
  constructor(location: string, line: number, cause: string) {
    super(
      `${location} is damaged at line ${line}: ${cause}. rbk will not act on it; restore it from a copy, or read it to see what was done and start a new run`,
    );
  }
}

export function decode(text: string, previous: Head, location: string): JournalRecord {
  const seq = previous.seq + 1;
  const damaged = (cause: string) => new DamagedJournalError(location, seq, cause);
  let record: JournalRecord;
  try {
    record = JSON.parse(text);
  } catch {
    throw damaged(
      text.startsWith("\ufeff") ? "it starts with a byte order mark, as if saved by an editor" : "it is not JSON",
    );
  }
  const format = (record as { format?: unknown } | null)?.format;
  if (seq === 1 && typeof format === "number" && format > JOURNAL_FORMAT) {
    throw new StoreError(
      `${location} is in format ${format}, and this rbk reads format ${JOURNAL_FORMAT}; upgrade rbk`,
    );
  }
  if (!validate(record)) throw damaged("it is not a journal record");
  if (record.seq !== seq) throw damaged(`it holds record ${record.seq}, so records are missing or out of order`);
  if (/\s$/.test(text.slice(-1))) throw damaged("it ends in a space or a carriage return, as if saved by an editor");
  if (record.hash !== sha256(`${previous.hash}${text.slice(0, -HASH_END_LENGTH)}}`))
    throw damaged("its hash does not match, so it has been changed");
  if ((record.type === "run-started") !== (seq === 1))
    throw damaged("a journal has one run-started record, on its first line");
  return record;
}
