// What each of the three decisions is about. Each throws where there is nothing to decide.
import { nameOf, series, shellWord, UsageError } from "rbk/validator";
import { sha256 } from "../journal/codec.js";
import { changedParts, hashOfText } from "./digest.js";
import type { StoredProposal, StoredText, StoredVersion } from "./history.js";
import type { Present } from "./present.js";
import type { Approved, Subject } from "./review.js";
import type { VersionStore } from "./store.js";

export class OutdatedProposalError extends UsageError {
  override readonly name = "OutdatedProposalError";
}

export const hashOfTests = ({ tests }: Present): string | undefined =>
  tests === undefined ? undefined : hashOfText(tests);

/** The files that have changed since a proposal was made. */
export function outdatedBy(proposal: StoredProposal, present: Present): string[] {
  const { identity, name, testFile } = present;
  const parts = changedParts(proposal.base_parts, identity?.parts);
  return [
    ...(identity?.digest === proposal.base ? [] : parts.length > 0 ? parts : [name]),
    ...(proposal.tests && proposal.base_tests !== hashOfTests(present) ? [testFile] : []),
  ];
}

export function promotion(store: VersionStore, present: Present, proposal: StoredProposal): Subject {
  const { id, promoted, rejected, source } = proposal;
  if (promoted || rejected)
    throw new UsageError(`proposal ${id} has been ${promoted ? "promoted" : "rejected"} already`);
  const changed = outdatedBy(proposal, present);
  if (changed.length > 0) {
    const cure =
      source === "learn"
        ? `Run \`rbk learn ${wordFor(present)}\` again`
        : `Make the change again on the runbook as it is now, and propose that; \`rbk versions show ${id} --text\` prints the candidate`;
    throw new OutdatedProposalError(
      `proposal ${id} is outdated: ${series(changed, "and")} ${changed.length > 1 ? "have" : "has"} changed since it was made. ${cure}`,
    );
  }
  present.refuseUnwritable();
  const candidate = present.rewritten(store.read(proposal.text), `proposal ${id}`);
  const tests = proposal.tests ? present.savedLikeTests(store.read(proposal.tests)) : present.tests;
  return { action: "promote", present, candidate, tests, before: present, approved: lastApproved(store, present) };
}

const wordFor = ({ file }: Present) => shellWord(nameOf(file, process.cwd()));

const holds = (stored: StoredText | undefined, text: string | undefined) =>
  stored?.sha256 === (text === undefined ? undefined : sha256(text));

/** Byte for byte. */
export const isPresent = (version: StoredVersion, { text, tests }: Present): boolean =>
  holds(version.text, text) && holds(version.tests, tests);

export function versionAt({ history: { versions } }: VersionStore, number: number, name: string): StoredVersion {
  const version = versions[number - 1];
  if (version) return version;
  const range = versions.length === 0 ? "rbk keeps none of it yet" : `the newest is ${versions.length}`;
  throw new UsageError(`${name} has no version ${number}; ${range}`);
}

/** With no number, the newest version that differs from the files. */
export function restoration(store: VersionStore, present: Present, wanted?: number): Subject {
  present.refuseUnwritable();
  const { name } = present;
  const number = wanted ?? store.history.versions.findLastIndex((version) => !isPresent(version, present)) + 1;
  if (wanted === undefined && number === 0)
    throw new UsageError(`rbk keeps no earlier version of ${name}; it keeps one at each promotion or approval`);
  const version = versionAt(store, number, name);
  if (version.translated)
    throw new UsageError(
      `version ${number} was in another format, and rbk keeps only its translation; use your own history, such as git`,
    );
  if (isPresent(version, present)) throw new UsageError(`${name} is version ${number} already`);
  const textOf = (stored: StoredText, now: string | undefined) => {
    if (holds(stored, now)) return now as string;
    if (!stored.masked) return store.read(stored);
    throw new UsageError(
      `version ${number} held a secret, which rbk did not keep; \`rbk versions show ${wordFor(present)} ${number} --text\` prints the rest`,
    );
  };
  const candidate = present.validate(textOf(version.text, present.text), `version ${number}`);
  const tests = version.tests && textOf(version.tests, present.tests);
  return {
    action: "restore",
    present,
    candidate,
    tests,
    before: present,
    approved: lastApproved(store, present),
    earlier: { number, parts: version.parts },
  };
}

/** The newest approved version, read with the callees that it had. */
function lastApproved(store: VersionStore, present: Present): Approved | undefined {
  const index = store.history.versions.findLastIndex(({ origin }) => origin !== "kept");
  const last = store.history.versions[index];
  if (!last) return undefined;
  const textOf = (stored: StoredText, now?: string) => (holds(stored, now) ? now : store.read(stored));
  const text = textOf(last.text, present.text) as string;
  const callees = new Map(Object.entries(last.callees ?? {}));
  const calleeText = (name: string) => {
    const stored = callees.get(name);
    return stored && !stored.masked ? store.read(stored) : undefined;
  };
  const { digest, parts } = last;
  const runbook = digest === present.identity?.digest ? present.runbook : present.earlier(text, calleeText);
  return { number: index + 1, digest, parts, text, runbook, tests: last.tests && textOf(last.tests, present.tests) };
}

export function approval(store: VersionStore, present: Present): Subject {
  const { tests } = present;
  const candidate = present.valid();
  const last = lastApproved(store, present);
  return { action: "approve", present, candidate, tests, before: last ?? { tests }, earlier: last };
}
