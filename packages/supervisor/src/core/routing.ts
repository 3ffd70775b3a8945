import { type Call, type Edge, type Step, stepOf, type ValidRunbook } from "rbk/validator";
import { callInputs, firstStep, inputValues, outputsOf } from "./calls.js";
import { routeAmongChecks } from "./checks-only.js";
import type { Outcome, RunEnded } from "./events.js";
import { type Held, secretsIn, shownValues, showText } from "./held.js";
import { itemAt, sizeOf, withItem } from "./pile.js";
import {
  type Approval,
  type Change,
  current,
  type Frame,
  isKept,
  nameOf,
  newFrame,
  runbookAt,
  type Site,
  type State,
  stepAt,
} from "./state.js";
import { entryFor, withEntry } from "./table.js";

const LONGEST_PAUSE_MS = 365 * 86_400_000;

/** What the router does in the course of one event: it leaves a step by an edge, or comes to a step. */
export type Move =
  | { type: "leave"; site: Site; by: Edge["kind"]; label?: string }
  | { type: "arrive"; site: Site /** It is the first step of a round of a call. */; isCalled?: boolean };

export type Watcher = (move: Move) => void;

/** Moves a run along its graph. It works on a private copy of the state, whose frames it may change in place. */
export class Router {
  constructor(
    readonly root: ValidRunbook,
    readonly state: State,
    private readonly watch?: Watcher,
  ) {}

  get frame(): Frame {
    return current(this.state);
  }

  get step(): Step {
    return stepAt(this.root, this.frame);
  }

  /** `by` is the kind of the edge, where the route is one that the runbook gives. */
  follow(given: string, by?: Edge["kind"], label?: string): void {
    const { root, state, frame } = this;
    const route = root.checksOnly ? routeAmongChecks(root, state, given, by !== "next") : given;
    if (by) this.watch?.({ type: "leave", site: frame, by, label });
    const isCalled = state.frames.length > 1;
    if (route === "ask") state.phase = { is: "asking", for: "failure" };
    else if (route === "escalate") this.end("escalated");
    else if (route === "rollback") this.unwind();
    else if (route === "abort") isCalled ? this.#failCall("was aborted") : this.end("aborted");
    else if (route === "done") isCalled ? this.#returnFromCall() : this.end("succeeded");
    else {
      frame.step = route;
      frame.attempts = frame.retries = frame.chosenRetries = 0;
      frame.change = undefined;
      this.watch?.({ type: "arrive", site: frame });
      this.approach();
    }
  }

  /** Gets ready to start an attempt at the current step, by way of an approval if it needs one. */
  approach(notBefore?: number): void {
    this.frame.hold = undefined;
    const mustAsk = this.needsApproval && !this.approval;
    this.state.phase = mustAsk ? { is: "asking", for: "approval" } : { is: "starting", notBefore };
  }

  get approval() {
    const { approvals, step } = this.frame;
    return entryFor(approvals, step);
  }

  setApproval(step: string, approval: Approval | null): void {
    this.frame.approvals = withEntry(this.frame.approvals, step, approval);
  }

  get needsApproval(): boolean {
    const { step, frame } = this;
    if (frame.undoes !== undefined)
      return step.risk === "destructive" && !itemAt(this.state.changes, frame.undoes)?.passed;
    if (step.requiresApproval || this.approval !== undefined) return true;
    return step.risk === "destructive" && step.kind !== "call" && step.rollback === undefined;
  }

  pass(captures: Record<string, Held> | undefined, route = this.step.next, label?: string): void {
    const { state, frame, step } = this;
    if (frame.undoes !== undefined) {
      state.changes = withItem(state.changes, frame.undoes, null);
      const leaves = step.leaves && showText(step.leaves, frame.values);
      if (leaves && !state.leaves.includes(leaves)) state.leaves = [...state.leaves, leaves];
      state.frames.pop();
      this.unwind(frame.undoes);
      return;
    }
    if (step.captures.length > 0) this.#bind(captures ?? {});
    if (frame.change !== undefined) this.listChange(true);
    if (step.kind !== "decision" && step.onFail !== route) state.trouble = undefined;
    this.follow(route, step.kind !== "decision" ? "next" : label === undefined ? "else" : "case", label);
  }

  /** Puts the current visit among the changes, or brings its entry up to date. */
  listChange(passed: boolean): void {
    const { state, frame } = this;
    const change = { calls: frame.calls, step: frame.step, values: frame.values, passed, rollback: this.step.rollback };
    frame.change ??= sizeOf(state.changes);
    state.changes = withItem(state.changes, frame.change, change);
  }

  #bind(captures: Record<string, Held>): void {
    const { state, frame, step } = this;
    let { values } = frame;
    for (const { name, ref } of step.captures) {
      const held = captures[name] as Held;
      values = withEntry(values, ref, held);
      for (const key of step.call ? [] : secretsIn(held)) {
        state.secrets = {
          ...state.secrets,
          [key]: { calls: frame.calls, step: frame.step, values: frame.values, name, held },
        };
      }
    }
    frame.values = values;
  }

  /** Retries the step if it has retries left, or takes its route. */
  fail(outcome: Outcome, now: number): void {
    const { frame, step } = this;
    const { count, delayMs, backoff } = step.retry;
    if (frame.retries < count) {
      const pause = delayMs === 0 ? 0 : Math.min(delayMs * backoff ** frame.retries, LONGEST_PAUSE_MS);
      frame.retries++;
      this.approach(pause > 0 ? now + Math.ceil(pause) : undefined);
      return;
    }
    const couldNotTell = step.kind === "check" && outcome !== "failed";
    const what =
      step.kind === "gate"
        ? "was not approved"
        : ({ broken: "could not be decided", timed_out: "timed out" }[outcome as string] ?? "failed");
    this.giveUp(what, couldNotTell ? "on_error" : "on_fail");
  }

  /** Takes a failure route with no more retries. */
  giveUp(what: string, by: "on_fail" | "on_error" = "on_fail"): void {
    this.state.trouble = `${this.frame.undoes === undefined ? "step" : "the rollback"} "${nameOf(this.frame)}" ${what}`;
    this.follow(by === "on_fail" ? this.step.onFail : this.step.onError, by);
  }

  /** A person's retry is a new visit as far as approval goes. */
  retryByChoice(): void {
    const { frame } = this;
    frame.chosenRetries++;
    if (this.needsApproval) this.setApproval(frame.step, null);
    this.approach();
  }

  /** Enters the next round of the current call, or passes the call if there is none. */
  continueCall(): void {
    const { state, frame, step } = this;
    const call = step.call as Call;
    const { index, items, outputs } = frame.loop as NonNullable<Frame["loop"]>;
    if (index >= items) {
      const rounds = outputs.flat();
      const gather = (name: string) => (call.forEach ? rounds.map((round) => round[name]) : rounds[0]?.[name]) as Held;
      state.pending = Object.fromEntries(step.captures.map(({ name }) => [name, gather(name)]));
      state.phase = { is: "concluding", outcome: "passed" };
      return;
    }
    const values = inputValues(callInputs(call, frame.values, index));
    state.frames.push(
      newFrame({ calls: [...frame.calls, step.id], step: firstStep(call.runbook), values }, sizeOf(state.changes)),
    );
    this.watch?.({ type: "arrive", site: this.frame, isCalled: true });
    this.approach();
  }

  #returnFromCall(): void {
    const callee = this.state.frames.pop() as Frame;
    const { index, items, outputs } = this.frame.loop as NonNullable<Frame["loop"]>;
    this.frame.loop = {
      index: index + 1,
      items,
      outputs: withItem(outputs, index, outputsOf(runbookAt(this.root, callee), callee.values)),
    };
    this.continueCall();
  }

  #failCall(what: string): void {
    const { state } = this;
    const { id } = runbookAt(this.root, state.frames.pop() as Frame);
    state.phase = {
      is: "concluding",
      outcome: "failed",
      reason: `"${id}" ${what}${state.trouble ? `: ${state.trouble}` : ""}`,
    };
  }

  /** Starts on the newest rollback that the current frame owes below that index, or finishes when it owes none. */
  unwind(below = sizeOf(this.state.changes)): void {
    const { state } = this;
    const { firstChange } = this.frame;
    const isOwed = (change?: Change | null) => change?.rollback !== undefined && !isKept(this.root, state.kept, change);
    let undoes = below - 1;
    while (undoes >= firstChange && !isOwed(itemAt(state.changes, undoes))) undoes--;
    const change = undoes >= firstChange ? itemAt(state.changes, undoes) : undefined;
    if (!change) {
      if (state.frames.length > 1) this.#failCall("was rolled back");
      else this.end("rolled_back");
      return;
    }
    const rollback = stepOf(runbookAt(this.root, change), change.rollback as string);
    state.frames.push({ ...newFrame({ ...change, step: rollback.id }, firstChange), undoes });
    this.watch?.({ type: "leave", site: change, by: "rollback_ref" });
    this.watch?.({ type: "arrive", site: this.frame });
    const unset = rollback.refs.find((ref) => entryFor(change.values, ref) === undefined);
    if (unset === undefined) this.approach();
    else this.giveUp(`needs {{${unset}}}, which was never captured`);
  }

  end(status: RunEnded["status"]): void {
    const { state, root, frame } = this;
    if (status === "succeeded") {
      state.phase = { is: "ending", status, outputs: shownValues(outputsOf(root, frame.values)) };
      return;
    }
    // The innermost runbook that says whom to turn to knows best.
    const owner =
      status === "escalated" ? state.frames.findLast((site) => runbookAt(root, site).escalation) : undefined;
    const escalation = owner && showText(runbookAt(root, owner).escalation as string, owner.values);
    state.phase = { is: "ending", status, reason: state.trouble ?? `step "${nameOf(frame)}" led here`, escalation };
  }
}
