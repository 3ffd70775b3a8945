// A task that has become plain steps, each of which the agent could have chosen.
import { isWorse } from "../effect.js";
import type { Step } from "../model/runbook.js";
import { hasUnknownPart } from "../model/scope.js";
import { type Flow, isStep, mayChange, routesOf } from "./flow.js";
import { type Pairing, plain } from "./pairing.js";
import { Rights } from "./rights.js";
import { secretsOf } from "./secrets.js";
import { excess } from "./values.js";

interface Sides {
  before: Flow;
  after: Flow;
  pairing: Pairing;
}

export function findWrittenOut(sides: Sides): Map<Step, Step[]> {
  const { before, after, pairing } = sides;
  const found = new Map<Step, Step[]>();
  const taken = new Set<Step>();
  const isGone = (step?: Step) => step?.kind === "task" && pairing.newId(step.id) === undefined;
  const goneIds = new Set(before.order.filter(isGone).map(({ id }) => id));

  /** Where the new version goes, where the old went to this task. */
  const placeOf = (task: Step): string | undefined => {
    const [source] = before.sourcesOf(task.id);
    if (!source) return after.start;
    const heir = found.get(source)?.at(-1) ?? after.step(pairing.newId(source.id) ?? "done");
    return heir && routesOf(heir)[routesOf(source).indexOf(task.id)];
  };

  for (const task of before.order.filter(isGone)) {
    const chain: Step[] = [];
    const fits = fitsTask(task, sides);
    for (let step = after.step(placeOf(task) ?? "done"); step; step = after.step(step.next)) {
      const isEnteredAside = chain.length > 0 && after.sourcesOf(step.id).some((source) => source !== chain.at(-1));
      const isAnother = step.id !== task.id && goneIds.has(step.id);
      if (pairing.oldOf(step) || taken.has(step) || isEnteredAside || isAnother || !fits(step)) break;
      chain.push(step);
    }
    // Of two tasks in a row, the first must leave a step for the second.
    const rest = after.step(chain.at(-1)?.next ?? "done");
    if (isGone(before.step(task.next)) && (!rest || pairing.oldOf(rest))) chain.pop();
    while (chain.at(-1)?.kind === "gate") chain.pop();
    for (const step of chain) taken.add(step);
    if (chain.length === 0 || !keepsGuards(task, chain, pairing)) continue;
    found.set(task, chain);
    // The agent could have given any value that fits.
    const captures = new Map(chain.flatMap((step) => step.captures.map((capture) => [capture.name, capture])));
    for (const old of task.captures) {
      const capture = captures.get(old.name);
      if (capture && capture.secret === old.secret && !excess(capture, old)) pairing.equate(old, capture);
    }
  }
  return found;
}

function fitsTask(task: Step, { after, pairing }: Sides): (step: Step) => boolean {
  const rights = new Rights(task.scope.map(pairing.renamed));
  const rollback = task.rollback && pairing.newId(task.rollback);
  return (step) => {
    const { command } = step;
    if (!command) return step.kind === "gate";
    // In a task, a person approves each such command.
    const needsPerson =
      step.risk === "destructive" ||
      command.shell !== "bash" ||
      command.analysis.commands.some(({ effect, known }) => known && effect === "unknown");
    return (
      !isWorse(step.risk, task.risk) &&
      rights.lacks(step.scope).length === 0 &&
      (step.confined || !task.confined || !hasUnknownPart(command.analysis)) &&
      (!needsPerson || step.requiresApproval || after.isGated(step)) &&
      (step.rollback === undefined || step.rollback === rollback) &&
      (step.timeoutMs ?? Infinity) <= (task.timeoutMs ?? Infinity) &&
      step.retry.count <= task.retry.count &&
      !step.background &&
      !command.interactive &&
      secretsOf(step, after.runbook).length === 0
    );
  };
}

function keepsGuards(task: Step, chain: Step[], pairing: Pairing): boolean {
  const firstChange = chain.findIndex(mayChange);
  const opening = firstChange < 0 ? chain : chain.slice(0, firstChange + 1);
  const artifacts = new Set(chain.flatMap((step) => step.artifacts.map(plain)));
  const asks = (step: Step) =>
    (step.kind === "gate" || step.requiresApproval) && !(isStep(step.onFail) && step.onFail === step.next);
  return (
    chain.filter(({ command }) => command).length <= (task.maxCommands ?? 0) &&
    (!task.requiresApproval || opening.some(asks)) &&
    (task.rollback === undefined || firstChange < 0 || opening.some(({ rollback }) => rollback !== undefined)) &&
    task.artifacts.every((path) => artifacts.has(pairing.renamed(path)))
  );
}
