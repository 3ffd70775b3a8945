import { sourcesOf, type Validation } from "rbk/validator";
import { formatPretty } from "./diagnostics/pretty.js";
import { styleFor } from "./style.js";

/** Says why a runbook is not valid, and what follows from that. Returns the exit code. */
export function refuseInvalid(validation: Validation, consequence: string): number {
  const faults = formatPretty(validation.diagnostics, sourcesOf(validation), styleFor(process.stderr));
  process.stderr.write(`${faults}rbk: the runbook is not valid, so ${consequence}\n`);
  return 1;
}
