import type { Step } from "../model/runbook.js";
import type { Comparison } from "./comparison.js";
import { acts, type Flow, isStop, usesScratch } from "./flow.js";

/** Rows of checks that all must pass, none of which waits. Their order means nothing. */
function rowsOf(flow: Flow, isPaired: (step: Step) => boolean): Step[][] {
  const rows = new Map<string, Step[]>();
  for (const step of flow.order) {
    const isPlain = step.kind === "check" && !acts(step) && !usesScratch(step) && !step.hold && step.retry.count === 0;
    if (!isPlain || !isPaired(step) || !isStop(step.onFail) || !isStop(step.onError)) continue;
    const [source, other] = flow.sourcesOf(step.id);
    const endsAlike = !flow.hasChanged(step) || (source?.onFail === step.onFail && source.onError === step.onError);
    const row = (source && !other && endsAlike && rows.get(source.id)) || [];
    row.push(step);
    rows.set(step.id, row);
  }
  return [...new Set(rows.values())];
}

/** The routes that the old version would have, were its rows of checks in the order of the new. */
export function reorderedChecks({ before, after, pairing }: Comparison) {
  const [entry, next, moved] = [new Map<string, string>(), new Map<string, string>(), new Set<string>()];
  const oldRows = rowsOf(before, ({ id }) => pairing.newId(id) !== undefined);
  const rowOf = new Map(oldRows.flatMap((row) => row.map((step) => [step, row])));
  const exits = new Map<string, string>();
  for (const row of rowsOf(after, (step) => !!pairing.oldOf(step))) {
    const order = row.map((step) => pairing.oldOf(step) as Step);
    const old = rowOf.get(order[0] as Step);
    if (old?.length !== order.length || order.some((step) => rowOf.get(step) !== old)) continue;
    entry.set((old[0] as Step).id, (order[0] as Step).id);
    exits.set((order.at(-1) as Step).id, (old.at(-1) as Step).next);
    for (const [index, step] of order.entries()) {
      if (step !== old[index]) moved.add(step.id);
      if (index > 0) next.set((order[index - 1] as Step).id, step.id);
    }
  }
  for (const [id, route] of exits) next.set(id, entry.get(route) ?? route);
  return { entry, next, moved };
}
