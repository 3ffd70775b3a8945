import { formatDuration, quote, type Step, type Value, valueWords } from "rbk/validator";
import type { Observed, StepFinished, Held as StoredValue } from "../core/events.js";
import { type Held, MASK, showText } from "../core/held.js";
import { type Cite, type Judgement, judgeCommand } from "../core/judge.js";
import { isChange, nameOf, type Site, stepAt } from "../core/state.js";
import { entryFor } from "../core/table.js";
import type { ExecutionResult } from "../executor/types.js";
import type { Redactor } from "../redaction/redactor.js";
import { withArtifacts } from "./artifacts.js";
import { handleOf, type RunContext } from "./context.js";
import { OutputCollector, type OutputOptions } from "./output.js";
import type { Launch } from "./scope.js";

export const lookupIn =
  ({ vault }: RunContext, site: Site) =>
  (ref: string) =>
    vault.reveal(entryFor(site.values, ref) as Held);

export function citing(redactor: Redactor, isHidden: (value: unknown) => boolean = () => false): Cite {
  return (value) => {
    if (isHidden(value)) return MASK;
    if (typeof value === "string") return quote(redactor.text(value));
    const text = redactor.text(JSON.stringify(value) ?? "nothing");
    return text.length > 120 ? `${text.slice(0, 117)}...` : text;
  };
}

/** A password looks like any word once it is taken out of its line, so this asks whether it is masked where it stands. */
function maskedIn(redactor: Redactor, ...streams: (string | undefined)[]): (value: unknown) => boolean {
  let pairs: [string, string][] | undefined;
  const isMasked = (value: unknown): boolean => {
    if (typeof value === "object" && value !== null) return Object.values(value).slice(0, 200).some(isMasked);
    if (typeof value !== "string" || redactor.text(value) !== value) return false;
    pairs ??= streams
      .map((raw = ""): [string, string] => [raw, redactor.text(raw)])
      .filter(([raw, masked]) => raw !== masked);
    const forms = [value, JSON.stringify(value).slice(1, -1)];
    return pairs.some(([raw, masked]) => forms.some((form) => raw.includes(form) && !masked.includes(form)));
  };
  return isMasked;
}

export interface Attempt {
  result: ExecutionResult;
  output: OutputCollector;
}

/** Runs a command to its end. Without `execution`, nothing of its output is stored or shown. */
export async function runCommand(
  context: RunContext,
  launch: Launch,
  name: number | string,
  signal: AbortSignal,
  options: Omit<OutputOptions, "step" | "interactive">,
): Promise<Attempt> {
  const output = new OutputCollector(context, { step: launch.step, interactive: launch.interactive, ...options });
  const execution = Object.assign(handleOf(context, name), launch, { signal, onOutput: output.accept });
  try {
    return { result: await context.executor.run(execution), output };
  } finally {
    output.end();
  }
}

export const capturesSecret = (step: Step): boolean => step.captures.some(({ secret }) => secret);

/** Judges a command that exited. `isMasked` tells which of its values must stay out of the journal. */
export function judge(
  context: RunContext,
  site: Site,
  { result, output }: Attempt,
): Judgement & { isMasked(value: unknown): boolean } {
  const step = stepAt(context.runbook, site);
  const [stdout, stderr] = [output.text("stdout"), output.text("stderr")];
  const isMasked = maskedIn(context.redactor, stdout, stderr);
  const cite = citing(context.redactor, capturesSecret(step) ? () => true : isMasked);
  const judgement = judgeCommand(
    step,
    { exitCode: result.exitCode as number, stdout, stderr, durationMs: result.durationMs },
    lookupIn(context, site),
    cite,
  );
  const garbled =
    judgement.outcome === "passed" &&
    Object.entries(judgement.captures).find(([, value]) => String(valueWords(value)).includes("\ufffd"));
  if (!garbled) return Object.assign(judgement, { isMasked });
  return {
    outcome: step.kind === "check" ? "broken" : "failed",
    reason: `the capture "${garbled[0]}" does not fit: it is not UTF-8`,
    isMasked,
  };
}

/** Puts captured secrets in the vault, and gives what the journal may hold. */
export function holdCaptures(
  context: RunContext,
  step: Step,
  owner: string,
  values: Record<string, Value>,
  isMasked: (value: unknown) => boolean = () => false,
): Record<string, StoredValue> | undefined {
  if (step.captures.length === 0) return undefined;
  // Secrets first, so that another capture that holds one is seen to.
  const captures = step.captures.toSorted((a, b) => Number(b.secret) - Number(a.secret));
  return Object.fromEntries(
    captures.map(({ name, ref, secret }) => [
      name,
      context.vault.hold(`${ref}#${owner}`, values[name] as Value, secret || isMasked(values[name])),
    ]),
  );
}

/** The event that reports an attempt. */
export async function report(
  context: RunContext,
  site: Site,
  execution: number,
  attempt: Attempt,
): Promise<StepFinished | Observed> {
  const step = stepAt(context.runbook, site);
  const { result, output } = attempt;
  const facts = {
    execution,
    exit_code: result.exitCode ?? undefined,
    duration_ms: result.durationMs,
    output: output.stored.stdout || output.stored.stderr ? output.stored : undefined,
    output_withheld: capturesSecret(step) || undefined,
  };
  const notPassed = (outcome: StepFinished["outcome"], reason?: string): StepFinished => {
    const explanation = result.explanation && context.redactor.text(result.explanation);
    return {
      type: "step-finished",
      step: nameOf(site),
      outcome,
      ...facts,
      reason: [reason, explanation].filter(Boolean).join("; ") || undefined,
      expected: step.expect && showText(step.expect, site.values).trim(),
    };
  };

  switch (result.ended) {
    case "not_started":
      return notPassed(step.kind === "check" ? "broken" : "failed", "it could not be started");
    case "timed_out":
      return notPassed("timed_out", `it ran for more than ${formatDuration(step.timeoutMs ?? 0)}`);
    case "stopped":
      if (context.ledger.state.aborting) return notPassed("stopped", "the run was aborted");
      return notPassed(isChange(step) ? "unknown" : "stopped", "it was interrupted");
    case "exited": {
      const judgement = judge(context, site, attempt);
      if (judgement.outcome !== "passed")
        return { ...notPassed(judgement.outcome, judgement.reason), evidence: judgement.evidence };
      const captures = holdCaptures(context, step, String(execution), judgement.captures, judgement.isMasked);
      if (step.kind === "check" && !step.assert)
        return { type: "observed", ...facts, captures, excerpt: output.excerpt };
      return withArtifacts(context, site, {
        type: "step-finished",
        step: nameOf(site),
        outcome: "passed",
        ...facts,
        captures,
      });
    }
  }
}
