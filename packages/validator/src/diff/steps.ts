import type { Step } from "../model/runbook.js";
import { series } from "../wording.js";
import { type Comparison, widerIf } from "./comparison.js";
import { compareCases } from "./decisions.js";
import { acts, Flow, mayChange, routesOf, usesScratch } from "./flow.js";
import { unheardOf } from "./rights.js";
import { Routes } from "./routes.js";
import { couldLeak } from "./secrets.js";
import { compareFields } from "./step-fields.js";

const workOf = ({ command, instruction, call }: Step) => command?.run ?? instruction ?? call?.reference;
const nounOf = ({ kind, risk }: Step) =>
  `${risk === "destructive" ? "destructive " : ""}${kind}${kind === "manual" || kind === "rollback" ? " step" : ""}`;

export function compareSteps(comparison: Comparison): void {
  const { before, after, pairing, writtenOut, reportOn } = comparison;
  const routes = new Routes(comparison);
  const tasks = new Map([...writtenOut].flatMap(([task, chain]) => chain.map((step) => [step, task])));
  routes.compareStart();
  const whole = new Flow(before.runbook);
  for (const old of before.runbook.steps) {
    const chain = writtenOut.get(old);
    if (chain) {
      const ids = chain.map(({ id }) => id);
      const text = `this task is written out as ${series(ids, "and")}, within its rights and risk`;
      reportOn(old)("steps", "narrower", text, old.instruction, chain.flatMap((step) => workOf(step) ?? []).join("\n"));
    } else if (pairing.newId(old.id) === undefined) reportRemoved(old, comparison, whole);
  }
  for (const step of after.runbook.steps) {
    const [old, task] = [pairing.oldOf(step), tasks.get(step)];
    if (task) routes.compareStep(task, step);
    else if (!old) reportAdded(step, comparison);
    else {
      const matters = before.matters(old) || after.matters(step);
      const bearsOnChange = matters && (before.isNearChange(old) || after.isNearChange(step) || mayChange(step));
      const pair = { ...comparison, old, step, matters, bearsOnChange, report: reportOn(step) };
      compareFields(pair);
      if (step.kind === "decision") compareCases(pair, routes);
      else if (step.kind !== "rollback") routes.compareStep(old, step);
    }
  }
}

/** Why a new step widens, if it does. That it acts needs no words. */
function objectionTo(step: Step, { before, after, oldRights }: Comparison): string | undefined {
  if (acts(step)) return "";
  const rights = unheardOf(step, oldRights);
  if (rights.length > 0) return `, which needs ${series(rights, "and")}`;
  if (couldLeak(step, after.runbook)) return ", which can read a secret";
  return before.sharesScratch && usesScratch(step)
    ? ", which can alter what other steps keep in $RBK_SCRATCH"
    : undefined;
}

function reportAdded(step: Step, comparison: Comparison): void {
  const { after, reportOn } = comparison;
  const report = reportOn(step);
  const text = `a new ${nounOf(step)}`;
  // The step that it undoes answers for it.
  if (step.kind === "rollback") {
    report("rollbacks", "neutral", text, undefined, workOf(step));
    return;
  }
  const why = objectionTo(step, comparison);
  const direction = why !== undefined ? "wider" : after.matters(step) ? "narrower" : "neutral";
  report(step.kind === "gate" ? "approvals" : "steps", direction, text + (why ?? ""), undefined, workOf(step));
}

/** `before` knows only the changes that are kept, and `whole` all of them. */
function reportRemoved(old: Step, { before, reportOn }: Comparison, whole: Flow): void {
  const report = reportOn(old);
  const text = `this ${nounOf(old)} is removed`;
  const precedesChange = before.servesCaller || routesOf(old).some((route) => before.leadsToChange(route));
  const verifies = old.call
    ? before.hasChanged(old)
    : !!old.assert && old.onFail === "rollback" && before.owesRollback(old);
  if (old.kind === "rollback") report("rollbacks", "neutral", text, workOf(old));
  else if (old.kind === "gate") {
    const isSpent = whole.leadsToChange(old.id) && !precedesChange;
    report("approvals", widerIf(!isSpent), text);
  } else if (old.risk !== "read" && !verifies) {
    const why = precedesChange ? ", and a later change may rely on it" : "";
    report("steps", precedesChange ? "wider" : "narrower", text + why, workOf(old));
  } else if (!before.isNearChange(old)) {
    // What served a change may go with it.
    const counted = !whole.isNearChange(old) && (old.kind === "check" || whole.guards(old));
    report("steps", widerIf(counted), text, workOf(old));
  } else {
    const guards = before.guards(old);
    const role = before.servesCaller
      ? "its caller relies on it"
      : `it ${precedesChange ? "guarded" : "verified"} a change`;
    report("steps", widerIf(guards || old.kind === "check"), guards ? `${text}, and ${role}` : text, workOf(old));
  }
}
