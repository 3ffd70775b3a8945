import { formatDuration, printable, type Step, typeName } from "rbk/validator";
import { choiceThatGives, type Effect } from "../core/effects.js";
import type { Asked, Question } from "../core/events.js";
import { showText } from "../core/held.js";
import { nameOf, runbookAt, stepAt } from "../core/state.js";
import { checksSoFar, subjectOf } from "./approval.js";
import { newCode } from "./codes.js";
import type { RunContext } from "./context.js";
import { actionFacts, type Fact, layOut, oneLine } from "./describe.js";
import { showStep } from "./scope.js";

type Ask = Extract<Effect, { type: "ask" }>;

/** Words the question that the core asks for. The text is all that any display shows, and is recorded. */
export async function ask(context: RunContext, effect: Ask, signal: AbortSignal): Promise<Asked> {
  const { site, id, choices } = effect;
  const step = stepAt(context.runbook, site);
  const { lines, digests, destructive } =
    effect.for === "approval"
      ? await approvalText(context, effect, step, signal)
      : { lines: plainText(context, effect, step), digests: undefined, destructive: undefined };
  const isTimed = effect.for === "task" || (effect.for === "approval" && step.kind === "gate");
  const question: Question = {
    id,
    for: effect.for,
    step: nameOf(site),
    text: printable(lines.join("\n")),
    choices,
    code: effect.for === "approval" ? newCode() : undefined,
    destructive,
    expires:
      isTimed && step.timeoutMs !== undefined
        ? new Date(Math.min(context.clock.now() + step.timeoutMs, Date.UTC(9999, 0))).toISOString()
        : undefined,
    values: choiceThatGives(effect.for, step)
      ? step.captures.map((capture) => ({
          name: capture.name,
          type: capture.values?.join(" | ") ?? typeName(capture),
          secret: capture.secret,
          description: capture.description,
        }))
      : undefined,
  };
  // As it will be read back from the journal, so that it is the same in every process.
  return { type: "asked", question: JSON.parse(JSON.stringify(question)), digests };
}

async function approvalText(context: RunContext, { site, undoes }: Ask, step: Step, signal: AbortSignal) {
  const runbook = runbookAt(context.runbook, site);
  const isGate = step.kind === "gate";
  const prose = (text: string | undefined) => text && showText(text, site.values);
  const heading = isGate
    ? oneLine(prose(step.title) as string)
    : undoes
      ? `Step "${nameOf(undoes)}" did not pass, and its rollback is destructive`
      : `Approve step "${nameOf(site)}"`;
  const lines = [
    heading,
    ...layOut([
      ["runbook", `${runbook.id}: ${oneLine(runbook.title)}`],
      ["reason", context.ledger.history.start.reason],
      ["about", prose(step.description)],
      ["affects", runbook.blastRadius],
      [
        "valid for",
        isGate && step.approves.length === 0 ? undefined : `${formatDuration(step.validForMs)} once approved`,
      ],
    ]),
  ];
  const digests: Record<string, string> = {};
  let destructive = false;
  for (const id of new Set(isGate ? step.approves : [step.id])) {
    const approved = { ...site, step: id };
    const { text, digest } = await subjectOf(context, approved, signal);
    lines.push("", text);
    digests[id] = digest;
    destructive ||= stepAt(context.runbook, approved).risk === "destructive";
  }
  if (isGate && step.approves.length === 0) lines.push("", "This is a review. It authorises no step.");
  return { lines: [...lines, "", ...checksSoFar(context)], digests, destructive };
}

function plainText({ runbook, ledger, machine }: RunContext, { site, for: kind, undoes }: Ask, step: Step): string[] {
  const prose = (text: string | undefined) => text && showText(text, site.values);
  const shown = showStep(runbookAt(runbook, site), step, site.values, machine);
  const name = `"${nameOf(site)}" (${oneLine(prose(step.title) as string)})`;
  const about: Fact = ["about", prose(step.description)];
  switch (kind) {
    case "judgement":
      return [
        `Judge check ${name}`,
        ...layOut([
          about,
          ["ran", shown.command],
          ["output", ledger.history.excerpt || "(none shown)"],
          ["expected", prose(step.expect)],
        ]),
      ];
    case "decision":
      return [
        `Decide ${name}`,
        ...layOut([about, ...step.cases.map(({ label, next }): Fact => ["case", `${prose(label)} -> ${next}`])]),
      ];
    case "failure": {
      const last = ledger.history.executions.at(-1);
      const why =
        last?.id === nameOf(site) && ledger.state.trouble?.endsWith("denied") === false
          ? last.reason
          : ledger.state.trouble;
      return [
        `Step ${name} did not pass`,
        ...layOut([
          ["ran", shown.command],
          ["expected", prose(step.expect)],
          ["why", why],
        ]),
      ];
    }
    case "unknown_outcome":
      return [
        `Step ${name} started and never ended, so rbk cannot tell whether it took effect`,
        ...layOut([
          ["ran", shown.command],
          ["expected", prose(step.expect)],
        ]),
        "",
        "Look at the system, then answer:",
        ...layOut([
          ["done", "it took effect; go on"],
          ["failed", "it did not work; take its on_fail route"],
          ["retry", "run it again"],
          ["abort", "end the run"],
        ]),
      ];
    default: {
      const facts: Fact[] = [
        about,
        ...actionFacts(step, shown),
        ["writes", step.artifacts.map(prose).join("\n") || undefined],
        ["leaves", prose(step.leaves)],
      ];
      return [undoes ? `Undo step "${nameOf(undoes)}" by hand: ${name}` : `Do step ${name}`, ...layOut(facts)];
    }
  }
}
