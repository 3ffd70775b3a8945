import type { Plan, PlannedStep } from "rbk/supervisor";
import { count, printable } from "rbk/validator";
import type { Style } from "../style.js";
import { formatValues } from "./summary.js";
import { indent, oneLine, shellWord } from "./text.js";

export const allowFlags = (capabilities: string[]): string =>
  capabilities.map((capability) => `--allow ${shellWord(capability)}`).join(" ");

export function stepHeading({ id, kind, risk, title }: Omit<PlannedStep, "details">, style: Style): string {
  const nature = risk === "read" ? kind : `${kind}, ${risk === "destructive" ? style.red(risk) : risk}`;
  return `${style.bold(id)}  ${oneLine(title)} (${nature})`;
}

export function formatPlan(plan: Plan, style: Style): string {
  const parts = [`${style.bold(`Plan of ${plan.runbook}`)}: ${oneLine(plan.title)}\n`, formatValues(plan.inputs)];
  for (const { details, ...step } of plan.steps)
    parts.push(`\n${stepHeading(step, style)}\n`, details.length > 0 ? `${printable(details.join("\n"))}\n` : "");

  const rights = plan.capabilities.map(({ capability, verdict }) => `${capability} (${verdict})`);
  const refused = plan.capabilities
    .filter(({ verdict }) => verdict === "not allowed")
    .map(({ capability }) => capability);
  parts.push(`\n${style.bold("Capabilities:")}\n${indent(rights.join("\n") || "none", "  ")}`);
  if (refused.length > 0) parts.push(indent(allowFlags(refused), "A run would need: "));
  if (plan.missing.length > 0)
    parts.push(
      `${style.bold(style.yellow("Missing on this machine:"))}\n${indent(plan.missing.map(({ message }) => message).join("\n"), "  ")}`,
    );
  if (plan.notApproved) parts.push(indent(plan.notApproved, style.yellow("A run would be refused: "), "  "));
  parts.push(`\nA run makes at most ${count(plan.maxExecutions, "execution")}. Nothing was run.\n`);
  return parts.join("");
}
