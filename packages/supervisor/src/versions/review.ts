// All that a person is shown before a version is approved.
import { dirname } from "node:path";
import {
  count,
  type Diagnostic,
  type Difference,
  diffRunbooks,
  nameOf,
  SourceFile,
  series,
  type ValidRunbook,
} from "rbk/validator";
import { calleesOf, changedParts, hashOfText, type Identity, identify, UNREADABLE } from "./digest.js";
import { compareTests, type Examination, examine, type TestChanges } from "./examine.js";
import type { Present, Valid } from "./present.js";

export interface Review {
  action: "promote" | "restore" | "approve";
  file: string;
  /** The number of the version that comes back. */
  restores?: number;
  /** The candidate. */
  runbook: ValidRunbook;
  digest: string;
  /** From the file as it is, or for `approve` from the last approved version. Absent if that cannot be told. */
  difference?: Difference;
  /** If the files were edited since the last approval: all that differs from that version, where it can be told. */
  sinceApproval?: { version: number; difference?: Difference };
  text: { before?: string; after: string };
  warnings: Diagnostic[];
  tests: {
    file: string;
    before?: string;
    after?: string;
    /** Absent if there are no tests. */
    result?: Examination;
    /** Absent if they stay as they are. */
    changes?: TestChanges;
  };
  /** What else the approver should know. */
  cautions: string[];
  /** Why it cannot be approved. */
  obstacles: string[];
  /** What approves exactly this. It is absent where there is an obstacle, and always for an agent. */
  code?: string;
}

export interface Approved extends Partial<Identity> {
  number: number;
  text: string;
  tests?: string;
  /** Absent if it is no longer valid. */
  runbook?: ValidRunbook;
}

export interface Subject {
  action: Review["action"];
  present: Present;
  candidate: Valid;
  tests?: string;
  before: { text?: string; tests?: string; runbook?: ValidRunbook };
  /** For a promotion or a restore, the newest approved version. */
  approved?: Approved;
  /** The callees and `files` of the earlier version that this goes by. */
  earlier?: { number: number; parts?: Identity["parts"] };
}

export const isSameText = (a?: string, b?: string): boolean =>
  a === undefined || b === undefined ? a === b : hashOfText(a) === hashOfText(b);

export async function reviewOf(subject: Subject): Promise<{ review: Review; identity: Identity }> {
  const { action, present, candidate, tests, before } = subject;
  const { runbook, diagnostics: warnings } = candidate;
  const identity = identify(runbook);
  const sourceOf = (text?: string) => (text === undefined ? undefined : new SourceFile(present.testFile, text));
  const [oldTests, newTests] = [sourceOf(before.tests), sourceOf(tests)];
  const result = newTests && (await examine(runbook, newTests));
  const changes = isSameText(before.tests, tests) ? undefined : await compareTests(runbook, oldTests, newTests);
  const unreadable = Object.keys(identity.parts).filter((name) => identity.parts[name] === UNREADABLE);
  const obstacles = [
    result?.passed === false && "its tests do not pass",
    present.isStrict &&
      warnings.length > 0 &&
      `it has ${count(warnings.length, "warning")}, and the settings are strict`,
    unreadable.length > 0 && `it lists ${series(unreadable, "and")} under \`files\`, which cannot be read`,
  ];
  const difference = differenceOf(subject, identity);
  const review: Review = {
    action,
    file: present.file,
    restores: action === "restore" ? subject.earlier?.number : undefined,
    runbook,
    digest: identity.digest,
    difference,
    sinceApproval: unreviewedIn(subject, identity),
    text: { before: before.text, after: runbook.text },
    warnings,
    tests: { file: present.testFile, before: before.tests, after: tests, result, changes },
    cautions: cautionsOf(subject, identity, difference).filter((text) => typeof text === "string"),
    obstacles: obstacles.filter((text) => typeof text === "string"),
  };
  return { review, identity };
}

function differenceOf({ action, candidate: { runbook }, before, earlier }: Subject, identity: Identity) {
  if (action === "approve") return differenceSince({ ...before, ...earlier }, runbook, identity);
  return before.runbook && diffRunbooks(before.runbook, runbook);
}

function differenceSince(old: Partial<Approved>, runbook: ValidRunbook, { parts }: Identity) {
  if (!old.runbook) return undefined;
  // Where today's callee stands in for one that was not kept, a change in it would pass for none.
  if (calleesOf(old.runbook).some(([name, { text }]) => old.parts?.[name] !== hashOfText(text))) return undefined;
  const hashIn =
    (hashes: Identity["parts"] = {}) =>
    (file: string) =>
      hashes[nameOf(file, dirname(runbook.file))];
  return diffRunbooks(old.runbook, runbook, { files: { before: hashIn(old.parts), after: hashIn(parts) } });
}

/** An edit that nobody approved must not ride along with a harmless proposal. */
function unreviewedIn({ approved, present, candidate }: Subject, identity: Identity): Review["sinceApproval"] {
  if (!approved || [present.identity?.digest, identity.digest].includes(approved.digest)) return undefined;
  return { version: approved.number, difference: differenceSince(approved, candidate.runbook, identity) };
}

function cautionsOf(
  { action, present, candidate, tests, before, earlier }: Subject,
  { parts }: Identity,
  difference?: Difference,
) {
  const compared = new Map(action === "approve" && difference && before.runbook ? calleesOf(before.runbook) : []);
  const changed = changedParts(earlier?.parts, parts).filter((name) => !compared.has(name));
  const added = Object.keys(parts).filter((name) => !Object.hasOwn(present.identity?.parts ?? parts, name));
  const secrets = present.secrets(candidate.runbook);
  const holders = [
    secrets.lineIn(present.text ?? "", "runbook") && present.name,
    secrets.lineIn(present.tests ?? "", "tests") && present.testFile,
  ].filter((name) => typeof name === "string");
  return [
    tests === undefined && "It has no tests. Only the validator and your reading vouch for it.",
    action === "restore" &&
      !before.runbook &&
      `${present.name} is ${present.validation ? "not valid" : "missing"} now, so there is no telling what changes in meaning.`,
    action === "approve" &&
      earlier &&
      !before.runbook &&
      `Version ${earlier.number} is no longer valid, so there is no telling what has changed in meaning.`,
    changed.length > 0 &&
      `Changed since version ${earlier?.number}, and not shown here: ${changed.join(", ")}. You approve each as it is now.`,
    added.length > 0 && `It comes to depend on ${series(added, "and")}. You approve each as it is now.`,
    holders.length > 0 &&
      `What looks like a secret is in ${series(holders, "and")}. The copy that rbk keeps has it masked, and cannot be restored.`,
  ];
}
