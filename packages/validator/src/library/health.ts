import { type Diagnostic, InvalidFileError } from "../diagnostic.js";
import { type Risk, worst } from "../effect.js";
import type { FileValidator } from "../files/load.js";

/** `risk` is that of its worst step, rollbacks aside. `error` is the first of its faults. */
export type Health =
  { valid: true; risk: Risk } | { valid: false; error: { file: string; line: number; rule: string; message: string } };

export function healthOf(path: string, validator: FileValidator): Health {
  let faults: readonly Diagnostic[];
  try {
    const { runbook, diagnostics } = validator.validate(path);
    const steps = runbook?.steps.filter(({ kind }) => kind !== "rollback");
    if (steps) return { valid: true, risk: steps.reduce<Risk>((most, { risk }) => worst(most, risk), "read") };
    faults = diagnostics;
  } catch (error) {
    // Its project's settings are at fault, and it cannot be run either.
    if (!(error instanceof InvalidFileError)) throw error;
    faults = error.diagnostics;
  }
  const { file, line, rule, message } = faults.find(({ severity }) => severity === "error") as Diagnostic;
  return { valid: false, error: { file, line, rule, message } };
}
