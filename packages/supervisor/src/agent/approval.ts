import { formatDuration, printable, type Step } from "rbk/validator";
import type { Asked } from "../core/events.js";
import { showText } from "../core/held.js";
import { current, nameOf, runbookAt } from "../core/state.js";
import { sha256 } from "../journal/codec.js";
import { type ApprovalSubject, checksSoFar, readVariables, targetsOf } from "../run/approval.js";
import { newCode } from "../run/codes.js";
import type { RunContext } from "../run/context.js";
import { layOut, oneLine } from "../run/describe.js";
import type { ShownStep } from "../run/scope.js";
import { subjectOf, type ToolCall } from "./calls.js";
import type { Permit } from "./ruling.js";

/** `step` is the task, with the call's command as its own. `where` says how it would run. */
export async function callSubject(
  context: RunContext,
  step: Step,
  shown: ShownStep,
  call: ToolCall,
  { needsApproval, where }: Permit & { where: string },
): Promise<ApprovalSubject> {
  const site = current(context.ledger.state);
  const text = layOut([
    [call.tool === "shell" ? "runs" : "deletes", context.redactor.secretsOnly(subjectOf(call))],
    ["why ask", context.redactor.text(needsApproval as string)],
    ["folder", shown.cwd],
    ["where", where],
    ["rights", shown.scope.join(", ") || "none"],
    ...readVariables(context, step),
    ...(await targetsOf(context, site, step, shown, new AbortController().signal)),
  ]).join("\n");
  return { text, digest: sha256(JSON.stringify([context.id, site.execution, text])) };
}

export function askForCall(context: RunContext, step: Step, { text, digest }: ApprovalSubject): Asked {
  const { state, history } = context.ledger;
  const site = current(state);
  const runbook = runbookAt(context.runbook, site);
  const lines = [
    `An agent asks to do this once, in the task "${nameOf(site)}" (${oneLine(showText(step.title, site.values))})`,
    ...layOut([
      ["runbook", `${runbook.id}: ${oneLine(runbook.title)}`],
      ["reason", history.start.reason],
      ["valid for", `${formatDuration(step.validForMs)} once approved`],
    ]),
    "",
    text,
    "",
    ...checksSoFar(context),
  ];
  const expires = history.task?.expires;
  return {
    type: "asked",
    question: {
      id: state.questions + 1,
      for: "approval",
      step: nameOf(site),
      text: printable(lines.join("\n")),
      choices: ["approve", "deny"],
      code: newCode(),
      // What rbk cannot rate may be destructive too.
      destructive: true,
      ...(expires && { expires }),
    },
    digests: { [step.id]: digest },
  };
}
