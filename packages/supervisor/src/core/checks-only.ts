import { stepOf, type ValidRunbook } from "rbk/validator";
import { current, nameOf, runbookAt, type State } from "./state.js";
import { entryFor } from "./table.js";

/** How many misses an ending lists. The journal has each one that ran. */
const LISTED = 20;

/** In a run of checks only, a failure is noted and the run goes on. Gives the route to take in place of `route`. */
export function routeAmongChecks(root: ValidRunbook, state: State, route: string, hasFailed: boolean): string {
  const frame = current(state);
  const runbook = runbookAt(root, frame);
  const miss = (what: string) => {
    frame.hasMissed = true;
    if ((state.missed?.length ?? 0) <= LISTED) state.missed = [...(state.missed ?? []), what];
  };
  if (route === "abort") return route;
  if (hasFailed) miss(state.trouble as string);

  let next = route;
  while (next !== "done") {
    const step = stepOf(runbook, next);
    const unset = step.refs.find((ref) => entryFor(frame.values, ref) === undefined);
    if (unset === undefined) return next;
    miss(`"${nameOf({ ...frame, step: next })}" needs {{${unset}}}, and was not run`);
    next = step.next;
  }
  if (state.frames.length > 1) return frame.hasMissed ? "abort" : "done";

  const notRun = (root.checksOnly?.notRun ?? []).map((what) => `${what}, and was not run`);
  const missed = [...(state.missed ?? []), ...notRun];
  if (missed.length === 0) return "done";
  state.trouble = `not every check passed: ${missed.slice(0, LISTED).join("; ")}${missed.length > LISTED ? "; and more" : ""}`;
  return "abort";
}
