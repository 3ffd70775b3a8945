// A runbook's steps as orders to an agent that has no supervisor.
import type { DescribedStep, Description } from "rbk/supervisor";
import {
  type Capture,
  type Command,
  formatDuration,
  isEnding,
  type Step,
  series,
  stepOf,
  typeName,
  type ValidRunbook,
} from "rbk/validator";
import { bullets } from "../markdown/page.js";
import { code, codeBlock, escapeMarkdown } from "../markdown/text.js";
import { assertWords, subject } from "./asserts.js";
import { commandText, type Home, settingLines, usesScratch, variablesOf } from "./script.js";
import type { Values } from "./values.js";

/** One of the runbooks in a skill. */
export interface Chapter {
  runbook: ValidRunbook;
  description: Description;
  values: Values;
  home: Home;
  /** Its page, and the folder of its steps' scripts, from the skill's folder. */
  page: string;
  scripts: string;
}

export type Chapters = Map<ValidRunbook, Chapter>;
type Line = string | false | undefined;

/** The facts of a description that hold without rbk too, and what they are called here. */
const FACTS: Record<string, string> = {
  expects: "Expected",
  holds: "Repeat it, and it must pass each time",
  retries: "If it does not pass, try again",
  expires: "It counts as refused",
  leaves: "What this cannot undo",
};

const list = (...lines: Line[]) => bullets(lines.filter((line): line is string => Boolean(line)));

function route(to: string): string {
  if (to === "ask") return "**stop and ask** the user whether to try again or to end with **abort**";
  return isEnding(to) ? `end with **${to}**` : `go to ${code(to)}`;
}

export function stepBlocks(chapter: Chapter, chapters: Chapters): string[] {
  const described = new Map(chapter.description.steps.map((step) => [step.id, step]));
  return chapter.runbook.steps.flatMap((step) => {
    const { values } = chapter;
    const { facts, approvedAt } = described.get(step.id) as DescribedStep;
    const kind = step.risk === "read" ? step.kind : `${step.kind}, ${step.risk}`;
    const blocks: Line[] = [
      `### ${code(step.id)}: ${values.prose(step.title)} (${kind})`,
      step.description && `Note: ${values.prose(step.description)}`,
      ...approval(step, approvedAt),
      ...orders(step, chapter, chapters),
      list(
        ...facts.map(
          ({ label, text }) => FACTS[label] && `${FACTS[label]}: ${values.prose(text).replace(/(?<=\w)$/, ".")}`,
        ),
        ...step.artifacts.map((path) => `It passes only if it has written ${code(values.text(path))}, not empty.`),
        step.command && !step.background && passing(step, step.command, values),
        step.timeoutMs !== undefined &&
          step.kind !== "gate" &&
          !step.background &&
          `Time limit: ${formatDuration(step.timeoutMs)}.`,
        ...(step.call ? [] : step.captures.map((capture) => keeping(step, capture, values))),
        step.rollback && `Undone by ${code(step.rollback)}, if the run ends with **rollback** after this has started.`,
        ...routes(step, values),
      ),
    ];
    return blocks.filter((block): block is string => Boolean(block));
  });
}

function approval({ id, kind, risk, requiresApproval }: Step, approvedAt: string[]): Line[] {
  const gates = approvedAt.filter((gate) => gate !== id).map(code);
  return [
    gates.length > 0 &&
      `**Needs the user's yes** from ${gates.join(" or ")}. If you have none for these values, stop and ask.`,
    requiresApproval &&
      "**Stop and ask** the user first. Show what this step will do, with its values. A no fails the step, with no retry.",
    kind === "rollback" &&
      `Only for the ending **rollback**.${risk === "destructive" ? " If the step that it undoes did not pass, **stop and ask** the user first." : ""}`,
  ];
}

function orders(step: Step, { runbook, values, scripts }: Chapter, chapters: Chapters): Line[] {
  const { command, call, instruction = "", approves } = step;
  if (command) {
    const names = [
      ...variablesOf(step, values).map(({ variable }) => variable),
      ...(usesScratch(step) ? ["RBK_SCRATCH"] : []),
    ];
    const given = names.length > 0 ? ` with ${names.map(code).join(", ")} set` : "";
    const start = `${code(`bash ${scripts}/${step.id}.sh`)}${given}`;
    const settings = settingLines(step, values).join("\n");
    const text = commandText(command, values, true).trimEnd();
    const how = command.interactive
      ? `It needs a terminal, so ask the user to run ${start}.`
      : `Run ${start}${step.background ? ", in the background. Stop it before a rollback and at any ending" : ""}.`;
    if (command.shell === "bash")
      return [`${how} It runs:`, codeBlock(settings ? `${settings}\n${text}` : text, "bash")];
    return [
      `${how} It gives this to ${code(command.shell)}:`,
      codeBlock(text, "text"),
      settings && `After:\n\n${codeBlock(settings, "bash")}`,
    ];
  }
  if (call) {
    const callee = chapters.get(call.runbook) as Chapter;
    const input = (name: string) => code(callee.values.of(`inputs.${name}`).variable);
    const shown = (value: unknown) => code(values.text(typeof value === "string" ? value : JSON.stringify(value)));
    const each =
      call.forEach &&
      ` once for each item of ${shown(call.forEach.in)}, in order, with the item as ${input(call.forEach.as)}. Stop at the first that fails`;
    return [
      `Follow [${callee.page}](${callee.page})${each ?? ""}. Inputs that are not given here take their defaults.`,
      list(
        ...Object.entries(call.with).map(([name, value]) => `Set ${input(name)} to ${shown(value)}.`),
        ...step.captures.map(
          ({ name, ref }) =>
            `Keep its output ${code(name)} as ${code(values.of(ref).variable)}${call.forEach ? ", an item for each time" : ""}.`,
        ),
      ),
    ];
  }
  const asked = codeBlock(values.text(instruction).trim(), "text");
  switch (step.kind) {
    case "gate": {
      const steps = approves.map((id) => `${code(id)} (${stepOf(runbook, id).risk})`).join(", ");
      return [
        approves.length === 0
          ? "**Stop and ask** the user to review what the steps so far found, and whether to go on."
          : `**Stop and ask** the user to approve ${steps}. Show the commands with their values, what the checks found, and what can be undone. A yes serves once, for ${formatDuration(step.validForMs)}.`,
      ];
    }
    case "decision":
      return [
        step.cases.some(({ when }) => when)
          ? "Take the first case that is true."
          : "Choose the case that fits. If unsure, ask the user.",
      ];
    case "task":
      return [
        "Do this yourself, with commands of your choice:",
        asked,
        list(
          `Use only: ${step.scope.map((right) => code(values.text(right))).join(", ") || "no program"}, in at most ${step.maxCommands} commands.`,
          {
            read: `Change nothing${usesScratch(step) ? " outside `$RBK_SCRATCH`" : ""}.`,
            write: "Delete no data, and stop or restart nothing.",
            destructive: "**Stop and ask** before each command that deletes, stops or restarts something.",
          }[step.risk],
          step.cwd && `Work in ${code(values.text(step.cwd))}.`,
        ),
      ];
    default:
      return ["**Stop and ask** the user to do this, and wait for their word. Do not do it yourself.", asked];
  }
}

function passing({ assert, kind }: Step, { exitCodes }: Command, values: Values): string {
  const exit = Array.isArray(exitCodes) && `The exit code must be ${series(exitCodes.map(String), "or")}.`;
  const test = assert
    ? `It passes only if ${assertWords(assert, values)}.`
    : kind === "check" && "**Stop and ask** the user whether the output is as expected.";
  return [exit, test].filter(Boolean).join(" ") || "Any exit code will do.";
}

function keeping({ kind }: Step, capture: Capture, values: Values): string {
  const { name, ref, path, match, description, secret, pattern, values: choices } = capture;
  const type = [
    typeName(capture),
    choices && `one of ${choices.map(code).join(", ")}`,
    pattern && `matching ${code(pattern)}`,
  ];
  const source = path
    ? `${match ? `what the first group of ${code(match)} matches in ` : ""}${subject(path, values).replace(/,$/, "")}`
    : `${kind === "task" ? "your" : "the user's"} answer for ${code(name)}`;
  return [
    `Keep as ${code(values.of(ref).variable)} (${type.filter(Boolean).join(", ")}): ${source}.`,
    description && escapeMarkdown(description),
    secret && "It is a **secret**: it must go straight into the variable, and never be shown.",
  ]
    .filter(Boolean)
    .join(" ");
}

function routes({ kind, cases, next, onFail, onError, skippable }: Step, values: Values): Line[] {
  const failing = (to: string) => route(to) + (to === "ask" && skippable ? ", or to skip this step" : "");
  if (kind === "rollback")
    return ["If it fails, undo nothing more: say what is still to be undone, and end with **escalate**."];
  if (kind === "gate") return [`On a clear yes, ${route(next)}. On anything else, ${failing(onFail)}.`];
  if (kind === "decision")
    return [
      ...cases.map(
        ({ label, when, next: to }) =>
          `Case "${values.prose(label)}": ${when ? `if ${assertWords(when, values)}, ` : ""}${route(to)}.`,
      ),
      cases.some(({ when }) => when) &&
        `If none is true, ${route(next)}. If you cannot tell of one, ${route("escalate")}.`,
    ];
  const broken = kind === "check" && onError !== onFail ? ` If it is broken, ${failing(onError)}.` : "";
  return [`If it passes, ${route(next)}. If ${broken ? "it is false" : "not"}, ${failing(onFail)}.${broken}`];
}
