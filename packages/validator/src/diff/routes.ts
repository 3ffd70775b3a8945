// Each way out of a step must lead where it led, to a stop, or there through guards that are new.
import type { Step } from "../model/runbook.js";
import { series } from "../wording.js";
import { type Comparison, widerIf } from "./comparison.js";
import { acts, isStep, isStop, routesOf, usesScratch } from "./flow.js";
import { reorderedChecks } from "./reordered.js";
import type { Direction } from "./types.js";

const MOST_EXITS = 12;
const MOST_DETOUR = 8;

/** `failure` is a way out that is not the one for passing. */
export type Way = "pass" | "failure";

export class Routes {
  readonly #heads = new Map<string, string>();
  readonly #heirs = new Set<Step>();
  readonly #exits = new Map<string, string[] | undefined>();
  readonly #resumptions = new Map<string, string>();
  readonly #reordered: ReturnType<typeof reorderedChecks>;

  constructor(private readonly comparison: Comparison) {
    const { before, after, pairing, writtenOut } = comparison;
    this.#reordered = reorderedChecks(comparison);
    for (const [task, chain] of writtenOut) {
      this.#heads.set(task.id, (chain[0] as Step).id);
      for (const step of chain) this.#heirs.add(step);
    }
    for (const step of after.order.toReversed()) {
      if (pairing.oldOf(step) || this.#heirs.has(step)) continue;
      const exits = routesOf(step).flatMap((route) =>
        route === "ask" ? "abort" : (this.#exitsOf(route) ?? [undefined]),
      );
      const distinct = [...new Set(exits)];
      this.#exits.set(
        step.id,
        distinct.length > MOST_EXITS || distinct.includes(undefined) ? undefined : (distinct as string[]),
      );
    }
    for (const step of before.order.toReversed()) {
      if (this.#heirOf(step.id) !== undefined) continue;
      const onward = routesOf(step).find((route) => !isStop(route)) ?? step.next;
      this.#resumptions.set(step.id, this.#resumption(step.kind === "decision" ? onward : step.next));
    }
  }

  compareStart(): void {
    const { before, after, reportOn } = this.comparison;
    const direction = this.judge(undefined, before.start, after.start, "pass");
    if (direction) reportOn()("routes", direction, `now starts at ${after.start}, not at ${before.start}`);
  }

  /** `old` is the step of the old version that `step` is, or is a part of. */
  compareStep(old: Step, step: Step): void {
    const chain = this.comparison.writtenOut.get(old);
    if (this.#reordered.moved.has(old.id))
      this.comparison.reportOn(step)("steps", "neutral", "is moved among the checks beside it");
    if (!chain || step === chain.at(-1))
      this.compare(old, step, "on passing", this.#reordered.next.get(old.id) ?? old.next, step.next, "pass");
    // Like any check that is new, one that stands for a task may stop the run.
    const isFree = (route: string) => !!chain && step.kind === "gate" && isStop(route) && old.onFail !== "rollback";
    if (!isFree(step.onFail))
      this.compare(
        old,
        step,
        step.kind === "gate" ? "if denied or expired" : "on failing",
        old.onFail,
        step.onFail,
        "failure",
      );
    const isAsFailure = old.onError === old.onFail && step.onError === step.onFail;
    if (!isAsFailure) this.compare(old, step, "on breaking", old.onError, step.onError, "failure");
  }

  compare(old: Step, step: Step, when: string, from: string, to: string, way: Way): void {
    const direction = this.judge(old, from, to, way);
    if (!direction) return;
    const { pairing, reportOn } = this.comparison;
    const was = pairing.newId(from) ?? from;
    const exits = this.#exits.has(to) ? `, and from there to ${series(this.#exitsOf(to) ?? ["many steps"], "or")}` : "";
    const area = from === "rollback" || to === "rollback" ? "rollbacks" : "routes";
    reportOn(step)(area, direction, `${when}, goes to ${to}${exits}; it went to ${was}`);
  }

  /** Undefined if the route means what it meant, apart from steps that are reported as added or removed. */
  judge(old: Step | undefined, written: string, to: string, way: Way): Direction | undefined {
    const { before } = this.comparison;
    const entered =
      this.#reordered.next.get(old?.id ?? "") === written ? written : (this.#reordered.entry.get(written) ?? written);
    const from = this.#resumption(entered);
    const wanted = this.#heirOf(from) ?? from;
    const isRecovery = way === "failure" && isStep(written) && written !== old?.next && before.hasChanged(old);
    if (isRecovery && from !== entered) return "wider";
    const exits = this.#exitsOf(to);
    if (!exits) return widerIf(this.#isAtStake(old, from, to));
    const goesOn = exits.includes(wanted);
    const verdicts = exits.map((exit) =>
      exit === wanted ? undefined : this.#judgeExit({ old, from, wanted, way, isRecovery, goesOn }, exit),
    );
    if (verdicts.includes("wider")) return "wider";
    return goesOn ? undefined : verdicts.includes("neutral") ? "neutral" : "narrower";
  }

  #judgeExit(route: OldRoute, exit: string): Direction {
    const { before, after } = this.comparison;
    const { old, from, way, isRecovery, goesOn } = route;
    const hasChanged = before.hasChanged(old);
    const matters = !!old && before.matters(old);
    if (from === "rollback" && before.owesRollback(old)) return "wider";
    if (isStop(exit)) {
      if (!goesOn && (isRecovery || (way === "pass" && isStep(from) && hasChanged))) return "wider";
      if (!goesOn && way === "pass" && exit === "rollback" && before.owesRollback(old)) return "wider";
      if (!isStop(from)) return "narrower";
      // A callee's `abort` hands the run back to its caller, and its `escalate` ends it.
      if (before.servesCaller && (from === "escalate" || exit === "escalate")) return "wider";
      return exit === "rollback" && before.owesRollback(old) ? "narrower" : "neutral";
    }
    if (exit === "ask") return from === old?.next && old.kind === "check" ? "narrower" : widerIf(matters);
    if (exit === "done") {
      // Leaving a change undone is doing less. Leaving out only guards, or a repair, is succeeding more readily.
      const wasRepair = way === "failure" && from !== old?.next && !goesOn;
      return widerIf(hasChanged || wasRepair || !before.leadsToChange(from));
    }
    if (!isRecovery && this.#isDetour(exit, route.wanted)) return "narrower";
    return widerIf(this.#isAtStake(old, from, exit) || (old?.kind === "gate" && !!after.step(exit)));
  }

  #isAtStake(old: Step | undefined, from: string, to: string): boolean {
    const { before, after } = this.comparison;
    const maySucceedAnew = from !== "done" && after.leadsToDone(to);
    return before.hasChanged(old) || after.leadsToChange(to) || before.leadsToGate(from) || maySucceedAnew;
  }

  /** The route passes through checks and gates that it used to go around, and then arrives. */
  #isDetour(route: string, wanted: string): boolean {
    const { after } = this.comparison;
    let step = after.step(route);
    for (let length = 0; step && length < MOST_DETOUR && isStep(wanted); length++) {
      const isGuard = step.kind === "gate" || (step.kind === "check" && !acts(step) && !usesScratch(step));
      if (!isGuard || !isStop(step.onFail) || !isStop(step.onError)) return false;
      if (step.next === wanted) return true;
      step = after.step(step.next);
    }
    return false;
  }

  #heirOf(oldId: string): string | undefined {
    return this.comparison.pairing.newId(oldId) ?? this.#heads.get(oldId);
  }

  /** Where a route of the old version leads once the steps that are gone have passed. */
  #resumption(route: string): string {
    return this.#resumptions.get(route) ?? route;
  }

  /** Where a route of the new version may lead once past the steps that are new. Undefined for too many places. */
  #exitsOf(route: string): string[] | undefined {
    return this.#exits.has(route) ? this.#exits.get(route) : [route];
  }
}

interface OldRoute {
  old: Step | undefined;
  from: string;
  /** `from`, by its new name. */
  wanted: string;
  way: Way;
  /** It deals with a failure after a change. */
  isRecovery: boolean;
  /** The new route can still get there. */
  goesOn: boolean;
}
