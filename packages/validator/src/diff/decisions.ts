import type { Assert } from "../generated/runbook-types.js";
import { quote } from "../wording.js";
import { showAssert } from "./commands.js";
import { type StepPair, widerIf } from "./comparison.js";
import { isStop } from "./flow.js";
import { formulaOf, implies } from "./implies.js";
import { plain } from "./pairing.js";
import type { Routes } from "./routes.js";

export function compareCases(pair: StepPair, routes: Routes): void {
  const [was, is] = [pair.old, pair.step].map(({ cases }) => cases[0]?.when !== undefined);
  if (was !== is)
    pair.report(
      "routes",
      widerIf(pair.matters),
      is ? "is now decided by tests" : "is now left to an agent or a person",
    );
  else if (is) compareTested(pair, routes);
  else compareChosen(pair, routes);
}

/** Whoever chooses goes by the labels. */
function compareChosen({ old, step, before, pairing, matters, report }: StepPair, routes: Routes): void {
  const left = new Map(old.cases.map((choice) => [pairing.renamed(choice.label), choice]));
  for (const { label, next } of step.cases) {
    const was = left.get(plain(label));
    left.delete(plain(label));
    const isHarmless = isStop(next) && !before.hasChanged(old);
    if (was) routes.compare(old, step, `for ${quote(label)}`, was.next, next, "pass");
    else report("routes", widerIf(matters && !isHarmless), `has a new case ${quote(label)}, which goes to ${next}`);
  }
  for (const { label, next } of left.values()) {
    const isLess = before.leadsToChange(next) && !before.hasChanged(old);
    report("routes", isLess ? "narrower" : widerIf(matters), `no longer has the case ${quote(label)}`);
  }
}

function compareTested({ old, step, before, pairing, matters, report }: StepPair, routes: Routes): void {
  const isHalt = (route: string) => !before.hasChanged(old) && (isStop(route) || route === "done");
  const lastOnward = [...step.cases, step].findLastIndex(({ next }) => !isHalt(next));
  let [at, spare] = [0, step.cases.length - old.cases.length];
  for (const [index, { label, when, next }] of step.cases.entries()) {
    const was = old.cases[at];
    const [from, to] = [was && formulaOf(was.when as Assert, pairing.newRef), formulaOf(when as Assert)];
    const subject = `case ${quote(label)}`;
    if (!was || !from || (from.key !== to.key && spare > 0)) {
      spare--;
      const direction = isStop(next) && isHalt(next) ? "narrower" : widerIf(matters);
      report("routes", direction, `has a new ${subject}, which goes to ${next}`, undefined, showAssert(when));
      continue;
    }
    at++;
    if (pairing.renamed(was.label) !== plain(label))
      report("prose", "neutral", "a case has another label", was.label, label);
    routes.compare(old, step, `for ${quote(label)}`, was.next, next, "pass");
    if (from.key === to.key) continue;
    // What no longer fits this case falls to the later ones.
    const isStricter = index >= lastOnward && !isHalt(next) && implies(to, from);
    const text = `the test of its ${subject} is ${isStricter ? "stricter" : "changed"}`;
    report("asserts", isStricter ? "narrower" : widerIf(matters), text, showAssert(was.when), showAssert(when));
  }
  for (const { label, when } of old.cases.slice(at))
    report("routes", widerIf(matters), `no longer has the case ${quote(label)}`, showAssert(when));
  routes.compare(old, step, "if no case fits", old.next, step.next, "pass");
}
