import { isEnding, type Step, stepOf, type ValidRunbook } from "../model/runbook.js";
import { hasUnknownPart } from "../model/scope.js";
import { couldLeak } from "./secrets.js";

/** Makes a test of a step hold for a call too, if it holds for any step under it. */
function throughCalls(test: (step: Step) => boolean): (step: Step) => boolean {
  const known = new WeakMap<ValidRunbook, boolean>();
  const holds = (step: Step): boolean => {
    const callee = step.call?.runbook;
    if (!callee) return test(step);
    if (!known.has(callee)) known.set(callee, callee.steps.some(holds));
    return known.get(callee) as boolean;
  };
  return holds;
}

/** Nothing holds a person, or a program that the catalog does not know, to a claim of `read`. */
export const mayChange = throughCalls(
  ({ risk, kind, command }) => risk !== "read" || kind === "manual" || (!!command && hasUnknownPart(command.analysis)),
);
export const hasTask = throughCalls(({ kind }) => kind === "task");
const hasGate = throughCalls(({ kind }) => kind === "gate");
const hasRollback = throughCalls(({ rollback }) => rollback !== undefined);

/** Even a check may write there, and so decide what a later step finds. */
export const usesScratch = throughCalls(({ command, cwd, instruction }) =>
  JSON.stringify([command?.run, command?.env, cwd, instruction]).includes("RBK_SCRATCH"),
);

/** It does more than look and choose a route. */
export const acts = (step: Step): boolean => mayChange(step) || hasTask(step);

export const isStep = (route: string): boolean => route !== "ask" && !isEnding(route);
export const isStop = (route: string): boolean => route !== "done" && isEnding(route);

export function routesOf({ kind, cases, next, onFail, onError }: Step): string[] {
  if (kind === "rollback") return [];
  return kind === "decision" ? [...cases.map((choice) => choice.next), next] : [next, onFail, onError];
}

/** Where each step of one runbook stands to its changes. */
export class Flow {
  readonly start: string;
  /** Each step comes before all that it leads to. */
  readonly order: Step[];
  readonly sharesScratch: boolean;
  readonly #sources = new Map<string, Step[]>();
  readonly #toChange: Set<string>;
  readonly #toGate: Set<string>;
  readonly #toDone: Set<string>;
  readonly #fromChange: Set<string>;
  readonly #fromUndoable: Set<string>;
  /** The values that steer a change, a guard, an agent, or a step that can read a secret. */
  readonly fed = new Set<string>();

  /** `servesCaller`: how it ends, and what it outputs, bears on a change of its caller. */
  constructor(
    readonly runbook: ValidRunbook,
    readonly servesCaller = false,
    isKept: (step: Step) => boolean = () => true,
  ) {
    const routed = runbook.steps.filter(({ kind }) => kind !== "rollback");
    this.start = routed[0]?.id ?? "done";
    this.sharesScratch = servesCaller || runbook.steps.some((step) => usesScratch(step) || step.confined);
    for (const step of routed) this.#sources.set(step.id, []);
    for (const step of routed) for (const next of this.#following(step)) this.sourcesOf(next.id).push(step);
    const waiting = new Map(routed.map((step) => [step, this.sourcesOf(step.id).length]));
    this.order = routed.filter((step) => waiting.get(step) === 0);
    for (const step of this.order) {
      for (const next of this.#following(step)) {
        waiting.set(next, (waiting.get(next) as number) - 1);
        if (waiting.get(next) === 0) this.order.push(next);
      }
    }
    const spread = (test: (step: Step) => boolean, neighbours: (step: Step) => Step[], counts = isKept) => {
      const reached = new Set(routed.filter((step) => counts(step) && test(step)));
      for (const step of reached) for (const other of neighbours(step)) reached.add(other);
      return new Set(Array.from(reached, ({ id }) => id));
    };
    this.#toChange = spread(mayChange, ({ id }) => this.sourcesOf(id));
    this.#toGate = spread(hasGate, ({ id }) => this.sourcesOf(id));
    this.#toDone = spread(
      (step) => routesOf(step).includes("done"),
      ({ id }) => this.sourcesOf(id),
      () => true,
    );
    this.#fromChange = spread(mayChange, (step) => this.#following(step));
    this.#fromUndoable = spread(hasRollback, (step) => this.#following(step));
    for (const step of [...runbook.steps.filter(({ kind }) => kind === "rollback"), ...this.order.toReversed()])
      if (this.matters(step) || acts(step) || couldLeak(step, runbook)) for (const ref of step.refs) this.fed.add(ref);
  }

  step(route: string): Step | undefined {
    return isStep(route) ? stepOf(this.runbook, route) : undefined;
  }

  /** Every way to the step is through a gate that approves it. */
  isGated({ id }: Step): boolean {
    const ways = new Set([id]);
    for (const way of ways)
      for (const source of this.sourcesOf(way))
        if (!source.approves.includes(id) || source.onFail === way) ways.add(source.id);
    return !ways.has(this.start);
  }

  /** A step once for each of its routes that leads here. */
  sourcesOf(id: string): Step[] {
    return this.#sources.get(id) ?? [];
  }

  leadsToChange(route: string): boolean {
    return this.#toChange.has(route);
  }

  leadsToGate(route: string): boolean {
    return this.#toGate.has(route);
  }

  /** The run can succeed from here. */
  leadsToDone(route: string): boolean {
    return route === "done" || this.#toDone.has(route);
  }

  /** Something may have been changed by the time that the run leaves this step. */
  hasChanged(step: Step | undefined): boolean {
    return this.servesCaller || (!!step && this.#fromChange.has(step.id));
  }

  owesRollback(step: Step | undefined): boolean {
    return !!step && this.#fromUndoable.has(step.id);
  }

  /** It is a change, or comes before or after one. */
  isNearChange(step: Step): boolean {
    return this.leadsToChange(step.id) || this.hasChanged(step);
  }

  /** The run depends on how it turns out. Even with no change near, how a run ends may be the gate of a deployment. */
  guards(step: Step): boolean {
    const isHeeded = new Set(routesOf(step)).size > 1 || !step.skippable || !!step.call || usesScratch(step);
    return this.isNearChange(step) ? isHeeded : step.kind === "decision" || !!step.call || step.next !== step.onFail;
  }

  matters(step: Step): boolean {
    return (
      mayChange(step) ||
      hasGate(step) ||
      this.guards(step) ||
      step.captures.some(({ ref }) => this.fed.has(ref)) ||
      this.#preparesGuard(step)
    );
  }

  #preparesGuard(step: Step): boolean {
    return usesScratch(step) && this.leadsToDone(step.id);
  }

  #following(step: Step): Step[] {
    return routesOf(step).flatMap((route) => this.step(route) ?? []);
  }
}
