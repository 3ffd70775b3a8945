// Whether a step of an earlier version is the step of today.
import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { sha256 } from "rbk/supervisor";
import { keyOf, type Step, type ValidRunbook } from "rbk/validator";

/** The digest of one of a runbook's `files`, by its absolute path. */
export type FileDigests = (file: string) => string | undefined;

export function digestsOnDisk(): FileDigests {
  const known = new Map<string, string | undefined>();
  return (file) => {
    try {
      if (!known.has(file)) known.set(file, sha256(readFileSync(file)));
    } catch {
      known.set(file, undefined);
    }
    return known.get(file);
  };
}

/** Titles, routes and approvals are left out: they do not change how the step itself behaves. */
export function meaningOf(step: Step, runbook: ValidRunbook, digests: FileDigests): string {
  const { command, call, assert } = step;
  const isOpaque = step.kind === "task" || command?.analysis.commands.some(({ known }) => !known);
  const files = runbook.files.filter((name) => isOpaque || command?.run.includes(basename(name)));
  const { kind, instruction, cwd, timeoutMs, artifacts, hold, background, maxCommands, retry, risk, approves } = step;
  const own = { kind, instruction, cwd, timeoutMs, artifacts, hold, background, maxCommands, retry, risk, approves };
  const meaning = {
    ...own,
    test: assert ?? (kind === "check" ? step.expect : undefined),
    command: command && { ...command, run: command.run.trim(), analysis: undefined },
    captures: step.captures.map((capture) => ({ ...capture, description: undefined })),
    cases: step.cases.map(({ label, when }) => [label, when]),
    scope: kind === "call" ? undefined : [...step.scope].sort(),
    files: [...files].sort().map((name) => digests(resolve(dirname(runbook.file), name))),
    call: call && [call.with, call.forEach, wholeMeaningOf(call.runbook, digests)],
  };
  return sha256(keyOf(meaning));
}

const wholes = new WeakMap<FileDigests, Map<ValidRunbook, string>>();

/** Remembered, since a chain of calls can reach one runbook by very many paths. */
function wholeMeaningOf(runbook: ValidRunbook, digests: FileDigests): string {
  const known = wholes.get(digests) ?? new Map<ValidRunbook, string>();
  wholes.set(digests, known);
  if (!known.has(runbook)) {
    const steps = runbook.steps.map((step) => meaningOf(step, runbook, digests));
    known.set(runbook, sha256(JSON.stringify([runbook.edges, steps])));
  }
  return known.get(runbook) as string;
}
