import { findingsOf, valueLines } from "rbk/render";
import type { Question, RunSummary } from "rbk/supervisor";
import { formatDuration, printable, type Value } from "rbk/validator";
import type { Style } from "../style.js";
import { indent, oneLine, paint, plainTime, shellWord } from "./text.js";
import type { WriteFlags } from "./write-outputs.js";

export function exitCodeOf({ status }: RunSummary): number {
  return status === "succeeded" ? 0 : status === "waiting" ? 3 : 1;
}

export const formatValues = (values: Record<string, Value>): string =>
  Object.keys(values).length > 0 ? indent(valueLines(values), "  ") : "";

function describeExpiry(expires: string): string {
  const seconds = Math.ceil((Date.parse(expires) - Date.now()) / 1000);
  const when = `${plainTime(expires)} UTC`;
  return seconds > 0
    ? `This question expires in ${formatDuration(seconds * 1000)}, at ${when}.`
    : `This question expired at ${when}.`;
}

/** An approval gives its checks' ages as of when it was asked, and may be shown again hours later. */
function describeAge(asked: string): string | undefined {
  const minutes = Math.floor((Date.now() - Date.parse(asked)) / 60_000);
  if (minutes < 1) return undefined;
  return `This was asked ${formatDuration(minutes * 60_000)} ago. What it shows, with the age of each check, is as of then.`;
}

export function formatQuestion(question: Question, style: Style, asked?: string): string {
  const [heading = "", ...rest] = printable(question.text).split("\n");
  const notes = [
    asked && question.for === "approval" && describeAge(asked),
    question.expires && describeExpiry(question.expires),
  ].filter(Boolean);
  return `\n${[style.bold(style.yellow(heading)), ...rest, ...(notes.length > 0 ? ["", ...notes] : [])].join("\n")}\n\n`;
}

/** The exact commands that answer a question, and no later one if they are run again. */
export function answerCommands(run: string, question: Question): string {
  const values = question.values ?? [];
  if (question.for === "secret") {
    return `Set each variable, or put ${values.map(({ name }) => name).join(", ")} in a file, and run:\n  rbk resume ${run} [--inputs-file <file>]\n`;
  }
  const flags = values.some(({ secret }) => secret)
    ? " --values-file <file>"
    : values.map(({ name, type }) => ` --value ${name}=<${type.replaceAll(" ", "")}>`).join("");
  const answer = (choice: string) =>
    `rbk answer ${run} --question ${question.id} ${choice.startsWith("-") ? "-- " : ""}${shellWord(choice)}${choice === "done" ? flags : ""}`;
  const commands =
    question.for === "approval"
      ? [
          `rbk approve ${run} --code ${question.code}${flags}`,
          `rbk deny ${run}`,
          ...question.choices.filter((choice) => choice === "skip").map(answer),
        ]
      : question.choices.map(answer);
  return `Answer with one of:\n${indent(commands.join("\n"), "  ")}`;
}

export interface SummaryOptions extends WriteFlags {
  /** Another process drives the run, so nobody has to resume it. */
  isAttached?: boolean;
  /** The id of a question that is on the screen already. */
  seen?: number;
  dotenv?: string;
  inputsFile?: string;
}

/** How a run stands, and what can be done next. */
export function formatSummary(
  summary: RunSummary,
  style: Style,
  { isAttached = false, seen, dotenv, inputsFile, write, writeCopy, keep }: SummaryOptions = {},
): string {
  const { run, status, ending, outputs, waiting, asked } = summary;
  // No run stores what these files hold, so whoever goes on needs them again.
  const files = Object.entries({ "--dotenv": dotenv, "--inputs-file": inputsFile })
    .map(([flag, file]) =>
      file === undefined || /^\/(dev|proc)\//.test(file) ? "" : ` ${flag} ${printable(shellWord(file))}`,
    )
    .join("");
  const writing = writeCopy ? " --write-copy" : keep ? ` --keep ${keep}` : write ? " --write" : "";
  const resume = `  rbk resume ${run}${files}${writing}\n`;
  const parts = [
    `${style.bold(`Run ${run}`)} ${paint(status, style)}${ending?.reason ? `: ${oneLine(ending.reason)}` : ""}\n`,
  ];

  if (outputs) parts.push(formatValues(outputs));
  if (waiting?.expires !== undefined && Date.parse(waiting.expires) <= Date.now())
    parts.push(
      waiting.id === seen ? "" : formatQuestion(waiting, style, asked),
      `It can no longer be answered.${isAttached ? "\n" : ` Go on, as the runbook says for that case, with:\n${resume}`}`,
    );
  else if (waiting)
    parts.push(
      waiting.id === seen ? "" : formatQuestion(waiting, style, asked),
      answerCommands(run, waiting),
      isAttached || waiting.for === "secret" ? "" : `and then go on with:\n${resume}`,
    );
  else if (status === "waiting") parts.push(`No question is open. Go on with:\n${resume}`);
  else if (status === "interrupted") parts.push(`Go on with:\n${resume}`);
  if (!ending || status === "succeeded") return parts.join("");

  for (const { label, text } of findingsOf(summary)) parts.push(`${style.bold(label)}\n${indent(text, "  ")}`);
  if (ending.owed.length + ending.offered.length > 0) parts.push(`Undo with:\n  rbk rollback ${run}${files}\n`);
  return parts.join("");
}
