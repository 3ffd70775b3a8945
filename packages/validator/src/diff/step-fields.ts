import { posix } from "node:path";
import { isWorse } from "../effect.js";
import type { Step } from "../model/runbook.js";
import { formatDuration } from "../values/duration.js";
import { series } from "../wording.js";
import { compareAsserts, compareCalls, compareCommands, edited } from "./commands.js";
import { type StepPair, stricter, widerIf } from "./comparison.js";
import { acts, mayChange } from "./flow.js";
import { plain } from "./pairing.js";
import { compareScopes, compareSecrets, unheardOf } from "./rights.js";
import { secretsOf } from "./secrets.js";
import { compareCaptures } from "./values.js";

type Prose = "title" | "description" | "instruction" | "expect" | "leaves";

const words = (text: string) => text.trim().replace(/\s+/g, " ");
const duration = (ms: number | undefined) => (ms === undefined ? "none" : formatDuration(ms));

const prose =
  (field: Prose, isActedOn: (pair: StepPair) => boolean = () => false) =>
  (pair: StepPair) => {
    const [was, is] = [pair.old[field], pair.step[field]];
    if (words(pair.pairing.renamed(was ?? "")) === words(plain(is ?? ""))) return;
    const text = `its ${field} is ${is === undefined ? "removed" : was === undefined ? "added" : "changed"}`;
    if (isActedOn(pair)) pair.report(field === "leaves" ? "rollbacks" : "steps", "wider", text, was, is);
    else pair.report("prose", "neutral", text, was, is);
  };

const inRoutes = "compared in routes.ts";
const paired = "the same in a pair";

/** A field that is added to `Step` does not compile until it is here. */
const FIELDS: Record<keyof Step, ((pair: StepPair) => void) | typeof inRoutes | typeof paired> = {
  id: ({ old, step, report }) => old.id === step.id || report("steps", "neutral", `was called ${old.id}`),
  kind: paired,
  index: inRoutes,
  next: inRoutes,
  onFail: inRoutes,
  onError: inRoutes,
  cases: inRoutes,
  title: prose("title"),
  description: prose("description", ({ step }) => step.kind === "task" && mayChange(step)),
  instruction: prose("instruction", () => true),
  expect: prose("expect", ({ step, matters }) => step.kind === "check" && !step.assert && matters),
  leaves: prose("leaves", ({ step }) => step.leaves === undefined),
  command: compareCommands,
  call: compareCalls,
  assert: compareAsserts,
  captures: compareCaptures,
  scope: compareScopes,
  refs: compareSecrets,
  cwd(pair) {
    const { old, step, pairing } = pair;
    const folder = (cwd = ".") => (cwd.includes("..") ? cwd : posix.join(cwd, "."));
    if (folder(old.cwd && pairing.renamed(old.cwd)) !== folder(step.cwd && plain(step.cwd)))
      edited(pair, "commands", "works in another folder", old.cwd ?? ".", step.cwd ?? ".");
  },
  background({ old, step, report }) {
    if (old.background !== step.background)
      report("commands", "wider", `${step.background ? "now" : "no longer"} runs in the background`);
  },
  timeoutMs(pair) {
    const { old, step, report } = pair;
    if (old.timeoutMs === step.timeoutMs) return;
    const isLonger = (step.timeoutMs ?? Infinity) > (old.timeoutMs ?? Infinity);
    const isGate = step.kind === "gate";
    const [direction, why] = isLonger
      ? [widerIf(acts(step) || isGate), ""]
      : step.kind === "rollback"
        ? (["wider", ", so it may be cut off"] as const)
        : stricter(pair, { goingOn: isGate });
    const text = `its time-out is ${isLonger ? "longer" : "shorter"}${why}`;
    report(isGate ? "approvals" : "limits", direction, text, duration(old.timeoutMs), duration(step.timeoutMs));
  },
  retry(pair) {
    const { old, step, report, bearsOnChange } = pair;
    const [was, is] = [old.retry, step.retry];
    const show = ({ count, delayMs, backoff }: Step["retry"]) =>
      `${count}${delayMs > 0 ? `, after ${duration(delayMs)}` : ""}${backoff > 1 ? `, backoff ${backoff}` : ""}`;
    if (show(was) === show(is) || was.count + is.count === 0) return;
    const isSooner = is.count > 0 && (is.delayMs < was.delayMs || (is.delayMs > 0 && is.backoff < was.backoff));
    const [direction, why] = stricter(pair);
    const tell = (to: typeof direction, text: string) => report("limits", to, text, show(was), show(is));
    if (is.count > was.count) tell(widerIf(bearsOnChange || acts(step)), "is retried more often");
    else if (isSooner) tell(widerIf(acts(step) || direction === "wider"), `is retried sooner${why}`);
    else if (is.count < was.count) tell(direction, `is retried less often${why}`);
    else tell("neutral", "is retried later");
  },
  hold(pair) {
    const [was, is] = [pair.old.hold, pair.step.hold];
    const show = (hold: Step["hold"]) => hold && `for ${duration(hold.forMs)}, every ${duration(hold.everyMs)}`;
    if (show(was) === show(is)) return;
    const isWeaker = !!was && (!is || is.forMs < was.forMs || is.everyMs > was.everyMs);
    const [direction, why] = isWeaker ? (["wider", ""] as const) : stricter(pair);
    pair.report("asserts", direction, `is watched ${isWeaker ? "less" : "more"}${why}`, show(was), show(is));
  },
  artifacts(pair) {
    const { old, step, pairing, report } = pair;
    const [was, is] = [new Set(old.artifacts.map(pairing.renamed)), new Set(step.artifacts.map(plain))];
    const lost = old.artifacts.filter((path) => !is.has(pairing.renamed(path)));
    const gained = [...is].filter((path) => !was.has(path));
    const [direction, why] = stricter(pair);
    if (lost.length > 0) report("asserts", "wider", `need no longer write ${series(lost, "and")}`);
    if (gained.length > 0) report("asserts", direction, `must now write ${series(gained, "and")}${why}`);
  },
  maxCommands({ old: { maxCommands: was = 0 }, step: { maxCommands: is = 0 }, report }) {
    if (was !== is)
      report(
        "limits",
        is > was ? "wider" : "narrower",
        `may run ${is > was ? "more" : "fewer"} commands`,
        `${was}`,
        `${is}`,
      );
  },
  skippable({ old, step, matters, report }) {
    if (step.skippable && !old.skippable && [step.onFail, step.onError].includes("ask"))
      report("routes", widerIf(matters), "may now be skipped when it fails");
  },
  risk({ old, step, report }) {
    // A rollback makes `write` the default of a manual step.
    const isImplied =
      old.risk === "read" && step.risk === "write" && step.kind === "manual" && !old.rollback && step.rollback;
    if (old.risk === step.risk || step.call || isImplied) return;
    if (isWorse(step.risk, old.risk)) report("risks", "wider", "its risk is higher", old.risk, step.risk);
    else if (step.kind === "task") report("risks", "narrower", "is held to a lower risk", old.risk, step.risk);
    else report("risks", "wider", "claims a lower risk, which needs fewer guards", old.risk, step.risk);
  },
  confined({ old, step, report }) {
    if (old.confined && !step.confined) report("rights", "wider", "no longer runs in a sandbox");
    if (!old.confined && step.confined) report("rights", "narrower", "now runs in a sandbox");
  },
  requiresApproval({ old, step, report }) {
    if (old.requiresApproval && !step.requiresApproval) report("approvals", "wider", "no longer needs approval");
    if (!old.requiresApproval && step.requiresApproval) report("approvals", "narrower", "now needs approval");
  },
  approves({ old, step, before, pairing, writtenOut, report }) {
    const heirsOf = (id: string) =>
      writtenOut
        .get(before.step(id) as Step)
        ?.flatMap((heir) => (mayChange(heir) && heir.kind === "action" ? heir.id : [])) ??
      pairing.newId(id) ??
      [];
    const [was, is] = [new Set(old.approves.flatMap(heirsOf)), new Set(step.approves)];
    const [lost, gained] = [[...was].filter((id) => !is.has(id)), [...is].filter((id) => !was.has(id))];
    if (lost.length > 0) report("approvals", "wider", `no longer approves ${series(lost, "and")}`);
    if (gained.length > 0) report("approvals", "narrower", `now approves ${series(gained, "and")}`);
  },
  validForMs({ old: { validForMs: was }, step: { validForMs: is }, report }) {
    const text = `its approval lasts ${is > was ? "longer" : "less long"}`;
    if (was !== is) report("approvals", is > was ? "wider" : "narrower", text, duration(was), duration(is));
  },
  rollback(pair) {
    const { old, step, after, pairing, oldRights, report } = pair;
    const undo = step.rollback === undefined ? undefined : after.step(step.rollback);
    if (old.rollback !== undefined) {
      if (!undo) report("rollbacks", "wider", "no longer has a rollback", old.rollback);
      else if (pairing.newId(old.rollback) !== undo.id)
        report("rollbacks", "wider", "has another rollback", old.rollback, undo.id);
    } else if (undo) {
      // A rollback is a command like any other, and most run with no approval.
      const rights = [
        ...unheardOf(undo, oldRights),
        ...secretsOf(undo, after.runbook).filter((ref) => !step.refs.includes(ref)),
      ];
      const why =
        undo.risk === "destructive" && step.risk !== "destructive"
          ? ", which may be destructive where the step is not"
          : rights.length > 0
            ? `, which needs ${series(rights, "and")}`
            : "";
      const text = `now has the rollback ${undo.id}${why}`;
      report("rollbacks", why ? "wider" : "narrower", text, undefined, undo.command?.run ?? undo.instruction);
    }
  },
};

export function compareFields(pair: StepPair): void {
  for (const compare of Object.values(FIELDS)) if (typeof compare === "function") compare(pair);
}
