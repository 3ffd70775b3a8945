// One call can reach several hooks: Cursor raises more than one event for it and runs Claude Code's hooks too, and a
// hook may be installed for both a user and a project. The first leaves a receipt, and the others give its answer.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import type { Decision, Journal } from "rbk/supervisor";
import { errorCode } from "rbk/validator";
import type { HookEvent } from "./events.js";

const MOST_RECEIPTS = 32;
const VALID_MS = 60_000;
/** A lock that is older than this was left by a hook that was killed. Breaking it can only count a call twice. */
const ABANDONED_MS = 2500;
const LONGEST_TAIL = 1024 * 1024;

interface Receipt {
  digest: string;
  callId?: string;
  /** Each hook sees a call once, so one that is listed here has a new call before it. */
  seenBy: string[];
  at: number;
  /** The journal's length before the call. */
  offset: number;
  decision: Decision;
}

/** Resolves with what `admit` does, or did when another hook than `hook` had the same call. */
export async function admitOnce(
  journal: Journal,
  { conversation, calls, callId }: HookEvent,
  hook: string,
  admit: () => Promise<Decision>,
): Promise<Decision> {
  if (conversation === undefined || calls.every(({ tool }) => tool === "read")) return admit();
  const digest = createHash("sha256")
    .update(JSON.stringify([conversation, calls]))
    .digest("hex");
  const file = join(journal.folder, "receipts");
  const release = await lock(`${file}.lock`);
  try {
    const now = Date.now();
    let receipts = readReceipts(file).filter(({ at }) => at <= now && now < at + VALID_MS);
    let receipt = receipts.findLast(
      (earlier) =>
        earlier.digest === digest &&
        (!callId || !earlier.callId || earlier.callId === callId) &&
        !earlier.seenBy.includes(hook) &&
        onlyCallsSince(journal, earlier.offset),
    );
    if (!receipt) {
      const offset = fs.statSync(journal.location).size;
      receipt = { digest, callId, seenBy: [], at: now, offset, decision: await admit() };
      // A call that was refused raises no later event, and its answer must not be given to the next one's.
      receipts = receipts.filter((earlier) => earlier.digest !== digest || earlier.decision.decision === "allow");
      receipts.push(receipt);
    }
    receipt.seenBy.push(hook);
    writeReceipts(file, receipts.slice(-MOST_RECEIPTS));
    return receipt.decision;
  } finally {
    release();
  }
}

function writeReceipts(file: string, receipts: Receipt[]): void {
  try {
    fs.writeFileSync(file, JSON.stringify(receipts), { mode: 0o600 });
  } catch {
    // The journal has the decision, so it stands. At worst the next hook counts the call again.
  }
}

function readReceipts(file: string): Receipt[] {
  try {
    return [...JSON.parse(fs.readFileSync(file, "utf8"))];
  } catch {
    return [];
  }
}

/** An answer does not outlast anything else that happens in the run, such as the end of the task. */
function onlyCallsSince({ location }: Journal, offset: number): boolean {
  const descriptor = fs.openSync(location, "r");
  try {
    const length = fs.fstatSync(descriptor).size - offset;
    if (length > LONGEST_TAIL) return false;
    const tail = Buffer.alloc(length);
    fs.readSync(descriptor, tail, 0, length, offset);
    const lines = tail.toString().split("\n").slice(0, -1);
    return lines.every((line) => ["call-allowed", "call-denied"].includes(JSON.parse(line).type));
  } catch {
    return false;
  } finally {
    fs.closeSync(descriptor);
  }
}

export async function lock(link: string, abandonedMs = ABANDONED_MS): Promise<() => void> {
  const release = () => {
    try {
      fs.unlinkSync(link);
    } catch {
      // Another hook took it for abandoned.
    }
  };
  for (;;) {
    try {
      fs.symlinkSync(String(process.pid), link);
      return release;
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
    const taken = fs.lstatSync(link, { throwIfNoEntry: false })?.mtimeMs;
    if (taken !== undefined && Math.abs(Date.now() - taken) > abandonedMs) release();
    await new Promise((wake) => setTimeout(wake, 2));
  }
}
