import { count, formatDuration, printable, type Step } from "rbk/validator";
import type { ShownStep } from "./scope.js";

export type Fact = [label: string, text: string | undefined];

export const LABEL_WIDTH = 10;

/** Prose on one line, with nothing in it that could move the cursor. */
export function oneLine(text: string): string {
  if (!text.includes("\n")) return printable(text.trim());
  const lines = text.split("\n").map((line) => line.trim());
  return printable(lines.filter(Boolean).join(" "));
}

/** Each further line of a text is marked, so that no value can pass for a line of rbk's own. */
export function layOut(facts: Fact[]): string[] {
  return facts.flatMap(([label, text]) => {
    const lines = text?.trimEnd().split("\n") ?? [];
    return lines.map(
      (line, index) => `  ${(index === 0 ? label : "").padEnd(LABEL_WIDTH)}${lines.length > 1 ? "| " : ""}${line}`,
    );
  });
}

function describeRetries({ retry: { count: retries, delayMs, backoff } }: Step): string | undefined {
  if (retries === 0) return undefined;
  const pause =
    delayMs === 0
      ? ""
      : `, ${formatDuration(delayMs)} apart${backoff === 1 ? "" : ` and then ${backoff} times longer each time`}`;
  return `up to ${count(retries, "more attempt")}${pause}`;
}

/** What a step will do, as an approval and a dry run both show it. */
export function actionFacts(step: Step, shown: ShownStep): Fact[] {
  const shell = step.command?.shell ?? "bash";
  const unknown = step.command?.analysis.commands.find(({ effect }) => effect === "unknown");
  const claim = step.kind === "rollback" ? "its rights are" : `its risk (${step.risk}) and its rights are`;
  return [
    [shell === "bash" ? "runs" : shell, shown.command],
    ["asks", shown.instruction],
    ...Object.entries(shown.env).map(([name, text]): Fact => ["with", `${name}=${text}`]),
    ["claim", unknown && `${unknown.reason}, so ${claim} the author's word`],
    ["rights", shown.command === undefined && step.kind !== "task" ? undefined : shown.scope.join(", ") || "none"],
    ["retries", describeRetries(step)],
  ];
}
