import { findPlaceholders } from "rbk/validator";
import type { Desk, Kept } from "./desk.js";
import { type StepOptions, type Steps, type Written, writeSteps } from "./steps.js";

const MOST_TRIES = 4;

const natureOf = ({ step }: Written) => JSON.stringify([step.kind, step.risk, step.uses]);

/** The steps with as many inputs and captures as leave each step what it is without them. */
export function writeWithValues(work: Kept[], desk: Desk, options: StepOptions): Steps {
  const undo = desk.checkpoint();
  const plain = new Map(
    writeSteps(work, desk, options)
      .written.toReversed()
      .map((each) => [each.kept, each]),
  );
  const literal = new Set<string>();
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    undo();
    const result = writeSteps(work, desk, { ...options, literal });
    const byRef = new Map(result.values.map((value) => [value.ref, value]));
    const harmful = result.values.filter(
      ({ printedBy }) => printedBy && plain.get(printedBy.command)?.step.kind === "manual",
    );
    for (const [index, each] of result.written.entries()) {
      const before = plain.get(each.kept);
      if (!before || result.written[index - 1]?.kept === each.kept || natureOf(before) === natureOf(each)) continue;
      const held = findPlaceholders(JSON.stringify(each.step)).flatMap(({ ref }) => byRef.get(ref) ?? []);
      const carried = held.filter(({ isSet }) => isSet);
      harmful.push(...([carried, held, result.values].find(({ length }) => length > 0) ?? []));
    }
    if (harmful.length === 0) return result;
    for (const { text } of harmful) literal.add(text);
  }
  undo();
  return writeSteps(work, desk, options);
}
