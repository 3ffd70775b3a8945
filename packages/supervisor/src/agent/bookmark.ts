// A harness starts a new process for each call. With a bookmark, that process need not read the journal or the runbook.
import { catalogOf, type Programs } from "rbk/validator";
import type { Client } from "../client.js";
import type { Actor } from "../core/events.js";
import { afterCall, isChangingCall } from "../core/task.js";
import { secretVariablesOf } from "../inputs.js";
import { encode, type Head, refuseMisfit } from "../journal/codec.js";
import type { Journal } from "../journal/store.js";
import { type Edition, editionOf } from "../policy/approved.js";
import type { RunContext } from "../run/context.js";
import { refuseChangedFiles } from "../run/pinning.js";
import type { Decision, ToolCall } from "./calls.js";
import { type Post, postOf } from "./post.js";
import { ALLOWED, allowance, denial, isCounted } from "./records.js";
import { rule } from "./ruling.js";

/** Raise it when a bookmark comes to mean something else. One of another version is ignored. */
const VERSION = 2;

interface Bookmark {
  version: number;
  head: Head;
  post: Post;
  edition: Edition;
  programs: Programs[];
  files: Record<string, string>;
  redact: string[];
  /** The variables that secret inputs are read from. */
  secrets: string[];
}

export function leaveBookmark(context: RunContext): void {
  const { ledger, runbook } = context;
  if (!ledger.journal.leaveBookmark) return;
  const bookmark: Bookmark = {
    version: VERSION,
    head: { seq: ledger.head.seq, hash: ledger.head.hash },
    post: postOf(context),
    edition: editionOf(ledger.history.start),
    programs: [...runbook.programs],
    files: ledger.history.start.files,
    redact: ledger.history.start.redact,
    secrets: secretVariablesOf(runbook),
  };
  ledger.journal.leaveBookmark(bookmark);
}

function openBookmark(journal: Journal): Bookmark | undefined {
  const bookmark = journal.openAtBookmark?.() as Bookmark | undefined;
  return bookmark?.version === VERSION ? bookmark : undefined;
}

/** As `Run.admit`. Resolves with nothing if that takes the whole run: there is no bookmark, or a person must be asked. */
export async function admitAtBookmark(client: Client, journal: Journal, call: ToolCall): Promise<Decision | undefined> {
  const bookmark = openBookmark(journal);
  if (!bookmark) return undefined;
  const { post, edition } = bookmark;
  const actor: Actor = { ...client.actor, kind: "agent" };
  const now = client.clock.now();
  const { policy, approvals, redact } = client.rulesFor(edition.file, [], {
    folder: post.folder,
    redact: bookmark.redact,
  });
  if (approvals.refusal(actor, () => edition)) return undefined;
  const ruling = rule(
    { post, catalog: catalogOf(bookmark.programs), policy, env: client.env, now, runner: "harness" },
    call,
  );
  if (!("denied" in ruling)) {
    if (ruling.needsApproval) return undefined;
    if (!isCounted(call)) return ALLOWED;
    refuseChangedFiles(bookmark.files);
  }

  const redactor = client.redactorFor(redact, bookmark.secrets);
  const event =
    "denied" in ruling ? denial(post, call, ruling.denied, redactor) : allowance(post, call, ruling, redactor);
  const decision: Decision = "denied" in ruling ? { decision: "deny", reason: redactor.text(ruling.denied) } : ALLOWED;
  if (!event) return decision;

  const { line, record } = encode(event, now, actor, bookmark.head);
  refuseMisfit(record);
  if (record.type === "call-allowed" && post.task) {
    const task = afterCall(post.task, record);
    if (typeof task === "string") return undefined;
    post.task = { ...post.task, ...task };
  } else post.denials++;

  let isStale = false;
  await journal.append((unread, torn) => {
    isStale = unread.length > 0 || torn > 0;
    return { lines: isStale ? [] : [line], durable: isChangingCall(event) };
  });
  if (isStale) return undefined;
  journal.leaveBookmark?.({ ...bookmark, head: { seq: record.seq, hash: record.hash } });
  return decision;
}

/** Undefined without a bookmark. */
export function hasEndedAtBookmark(journal: Journal): boolean | undefined {
  const turn = openBookmark(journal)?.post.turn;
  return turn && turn === "nobody";
}
