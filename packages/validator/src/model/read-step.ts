import { testsExitCode } from "../asserts/walk.js";
import type { RuleFinding } from "../diagnostic.js";
import type { Capture as DeclaredCapture, GivenCapture } from "../generated/runbook-types.js";
import { LIMITS } from "../limits.js";
import { badRetryCount, type Shape } from "../shape/read-runbook.js";
import type { CommandAnalysis } from "../shell/types.js";
import { parseDuration } from "../values/duration.js";
import { readValueSpec } from "../values/spec.js";
import { type DeclaredStep, itemsOf, type Node } from "./draft.js";
import type { Capture, Command, Step } from "./runbook.js";
import { unanalysed } from "./scope.js";

export const COMMAND_TIMEOUT_MS = 10 * 60_000;
const APPROVAL_VALID_MS = 60 * 60_000;
const MAX_COMMANDS = 100;
const RETRY_CALL = /^retry(?:\s*\((.*?)\)?|[\s:=].*)?$/s;

const ms = (duration: string | undefined) => (duration === undefined ? undefined : parseDuration(duration));

/** Fills in a step's defaults. Its routes, scope and risk depend on other steps, and are settled later. */
export function readStep(
  written: DeclaredStep | undefined,
  index: number,
  shape: Shape,
  findings: RuleFinding[],
): Node {
  const path = ["steps", index];
  const opaque = written?.kind === undefined;
  const declared: DeclaredStep = written?.kind
    ? written
    : { id: typeof written?.id === "string" ? written.id : undefined };
  const id = declared.id ?? `#${index + 1}`;
  const { hold, kind = "manual" } = declared;

  const captures: Capture[] = [];
  for (const name in declared.capture) {
    const capture = declared.capture[name] as Partial<DeclaredCapture>;
    const at = [...path, "capture", name];
    const spec = shape.isDamaged(...at) ? undefined : readValueSpec(capture as GivenCapture, at, findings);
    if (spec) captures.push({ name, ref: `steps.${id}.${name}`, path: capture.path, match: capture.match, ...spec });
  }

  const { retry, onFail } = readOnFail(declared, (fault) =>
    findings.push({ ...fault, at: { path: [...path, "on_fail"] } }),
  );
  const step: Step = {
    id,
    index,
    kind,
    title: declared.title ?? "",
    description: declared.description,
    instruction: declared.instruction,
    expect: declared.expect,
    leaves: declared.leaves,
    command: undefined,
    cwd: declared.cwd,
    timeoutMs: ms(declared.timeout) ?? (declared.run && !declared.background ? COMMAND_TIMEOUT_MS : undefined),
    assert: declared.assert,
    captures,
    artifacts: declared.artifacts ?? [],
    hold: hold?.for && hold.every ? { forMs: ms(hold.for) as number, everyMs: ms(hold.every) as number } : undefined,
    background: declared.background === true,
    maxCommands: kind === "task" ? (declared.max_commands ?? MAX_COMMANDS) : undefined,
    cases: declared.cases ? itemsOf(declared.cases).map(([{ label, when, next }]) => ({ label, when, next })) : [],
    call: undefined,
    next: "done",
    retry,
    onFail,
    onError: onFail,
    skippable: true,
    risk: "read",
    requiresApproval: declared.requires_approval === true,
    approves: declared.approves ?? [],
    validForMs: ms(declared.valid_for) ?? APPROVAL_VALID_MS,
    rollback: declared.rollback_ref,
    scope: [],
    confined: false,
    refs: [],
  };
  return {
    step,
    declared,
    path,
    opaque,
    needs: [],
    needsAreUnsure: opaque,
    approves: [],
    gates: [],
    rollback: undefined,
  };
}

export function readCommand(
  declared: DeclaredStep,
  run: string,
  analyzeBash: (run: string, env: Command["env"]) => CommandAnalysis,
): Command {
  const shell = declared.shell ?? "bash";
  const env = (declared.env ?? {}) as Command["env"];
  return {
    analysis: shell === "bash" ? analyzeBash(run, env) : unanalysed(shell),
    run,
    shell,
    env,
    exitCodes: declared.exit_codes ?? (declared.assert && testsExitCode(declared.assert) ? undefined : [0]),
    interactive: declared.interactive === true,
  };
}

export const isRetryCall = (onFail: unknown): boolean =>
  typeof onFail === "string" && onFail.startsWith("retry") && RETRY_CALL.test(onFail) && onFail !== "retry";

function readOnFail(
  { kind, on_fail }: DeclaredStep,
  report: (fault: Omit<RuleFinding, "at">) => void,
): Pick<Step, "retry" | "onFail"> {
  const spent = kind === "rollback" || kind === "decision" ? "escalate" : "abort";
  if (typeof on_fail === "object") {
    const retry = { count: on_fail.retry ?? 0, delayMs: ms(on_fail.delay) ?? 0, backoff: on_fail.backoff ?? 1 };
    return { retry, onFail: on_fail.then ?? spent };
  }
  const retry = { count: 0, delayMs: 0, backoff: 1 };
  if (!isRetryCall(on_fail)) return { retry, onFail: on_fail ?? spent };

  const written = /^retry\((\d+)\)$/.exec((on_fail as string).replaceAll(" ", ""))?.[1];
  if (written !== undefined && Number(written) <= LIMITS.retries) retry.count = Number(written);
  else report(badRetryCount(written === undefined ? RETRY_CALL.exec(on_fail as string)?.[1] : Number(written)));
  return { retry, onFail: spent };
}
