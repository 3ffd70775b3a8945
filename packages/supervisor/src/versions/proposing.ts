import { type Difference, UsageError } from "rbk/validator";
import { sha256 } from "../journal/codec.js";
import { hashOfText, type Identity } from "./digest.js";
import type { Deed, StoredProposal } from "./history.js";
import { type ProposalSummary, summaryOf } from "./overview.js";
import type { Present } from "./present.js";
import { isSameText, type Review, reviewOf, type Subject } from "./review.js";
import type { VersionStore } from "./store.js";
import { hashOfTests, OutdatedProposalError, outdatedBy } from "./subjects.js";

/** More than a person will read. It also bounds what an agent can store. */
const MOST_OPEN = 50;
const LONGEST_REASON = 20_000;

export interface Candidate {
  /** The whole runbook, as it would be. */
  text: string;
  /** The whole of its test file, if that changes too. */
  tests?: string;
  reason: string;
  source: StoredProposal["source"];
  /** What supports it, such as the ids of runs. */
  evidence?: string[];
  /** The digest of the runbook that `text` was made from, if that was read earlier. */
  base?: string;
  /** What diagnostics call `text`. */
  origin?: string;
}

export interface Proposal extends ProposalSummary {
  difference: Difference;
  /** It has no code. */
  review: Review;
}

/** Throws unless the candidate is valid, changes something and holds no secret. */
export function subjectOf(present: Present, base: string, candidate: Candidate): Subject {
  const { name, identity, testFile } = present;
  present.refuseUnwritable();
  if (identity?.digest !== base || (candidate.base ?? base) !== base)
    throw new OutdatedProposalError(
      `${name} has changed since it was read; read it again, and make the change on that`,
    );
  if (candidate.reason.trim() === "" || candidate.reason.length > LONGEST_REASON)
    throw new UsageError(`a proposal needs a reason, of at most ${LONGEST_REASON} characters`);

  const rewritten = present.rewritten(candidate.text, candidate.origin ?? "the candidate");
  const tests = candidate.tests === undefined ? present.tests : present.savedLikeTests(candidate.tests);
  if (isSameText(rewritten.source.text, present.text) && isSameText(tests, present.tests))
    throw new UsageError(
      `the candidate means what ${name} does already, so there is nothing to propose; to change comments or layout, edit the file`,
    );
  const secrets = present.secrets(rewritten.runbook);
  const refuse = (line: number | undefined, where: string, cure: string) => {
    if (line)
      throw new UsageError(`line ${line} of ${where} holds what looks like a secret, and rbk stores none; ${cure}`);
  };
  const asInput = "make it an input with `secret: true`";
  refuse(secrets.lineIn(candidate.text, "runbook"), candidate.origin ?? "the candidate", asInput);
  refuse(secrets.lineIn(rewritten.source.text, "runbook"), name, asInput);
  if (tests !== present.tests)
    refuse(secrets.lineIn(tests ?? "", "tests"), `the new ${testFile}`, "use a plain stand-in");
  return { action: "promote", present, candidate: rewritten, tests, before: present };
}

export async function record(
  store: VersionStore,
  subject: Subject,
  candidate: Candidate,
  made: Deed,
): Promise<Proposal> {
  const { present } = subject;
  const { proposals } = store.history;
  const { digest: base, parts: base_parts } = present.identity as Identity;
  const { review } = await reviewOf(subject);
  const text = review.text.after;
  const tests = review.tests.changes && review.tests.after;
  const base_tests = tests === undefined ? undefined : hashOfTests(present);
  const hashes = [text, tests].map((each) => each && hashOfText(each));
  const id = sha256(JSON.stringify([store.history.file, base, base_tests, hashes])).slice(0, 8);
  const source = made.actor.kind === "agent" ? "agent" : candidate.source;

  let proposal = proposals.find((other) => other.id === id);
  // Only a person overrules a rejection. One that was promoted is met again once its base is restored.
  if (!proposal || proposal.promoted || (proposal.rejected && source === "person")) {
    const open = proposals.filter((other) => !other.promoted && !other.rejected && !outdatedBy(other, present)[0]);
    if (open.length >= MOST_OPEN)
      throw new UsageError(
        `${present.name} has ${MOST_OPEN} open proposals, the limit; a person must promote or reject some`,
      );
    if (proposal) proposals.splice(proposals.indexOf(proposal), 1);
    const secrets = present.secrets(review.runbook);
    proposal = {
      ...{ id, made, source, base, base_parts, base_tests },
      reason: secrets.prose(candidate.reason),
      evidence: (candidate.evidence ?? []).map((each) => secrets.prose(each)),
      text: store.keep(text),
      tests: tests === undefined ? undefined : store.keep(tests),
    };
    proposals.push(proposal);
    store.save();
  }
  return { ...summaryOf(proposal, present), difference: review.difference as Difference, review };
}
