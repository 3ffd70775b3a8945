import type { DescribedStep, Description } from "rbk/supervisor";
import { count } from "rbk/validator";
import { code, codeBlock, escapeMarkdown, paragraph, table } from "./text.js";

export interface MarkdownOptions {
  /** The address of the runbook's graph, from the page. */
  graph?: string;
  /** The caller's own Markdown, to stand after the summary. */
  note?: string;
}

export const bullets = (items: string[]) => items.map((item) => `- ${item}`).join("\n");
const strong = (risk: string) => (risk === "destructive" ? `**${risk}**` : risk);

export function section(heading: string, ...blocks: (string | undefined)[]): string[] {
  const present = blocks.filter((block): block is string => Boolean(block));
  return present.length > 0 ? [`## ${heading}`, ...present] : [];
}

/** A page for GitHub and its like. Whatever the runbook's author wrote stays text. */
export function renderMarkdown(runbook: Description, { graph, note }: MarkdownOptions = {}): string {
  const { inputs, outputs, capabilities, changes } = runbook;
  const inputRows = inputs.map(({ name, type, description = "", notes }) => [
    code(name),
    type,
    escapeMarkdown(description),
    escapeMarkdown(notes.join("; ")),
  ]);
  const rights = capabilities.map(({ capability, builtIn }) => `${code(capability)}${builtIn ? " (built in)" : ""}`);
  const blocks = [
    `# ${escapeMarkdown(runbook.title)}`,
    runbook.summary && paragraph(runbook.summary),
    runbook.tags.length > 0 && `Tags: ${runbook.tags.map(code).join(", ")}`,
    note,
    ...section("When to use", bullets(runbook.whenToUse.map(paragraph))),
    ...section("Prerequisites", bullets(runbook.prerequisites.map(paragraph))),
    ...section(
      "Run it",
      codeBlock(runbook.run.command, "sh"),
      inputs.length > 0 ? table(["input", "type", "meaning", "value"], inputRows) : undefined,
      `Rights: ${rights.join(", ") || "none"}.`,
      outputs.length > 0 ? `Outputs: ${outputs.map(({ name }) => code(name)).join(", ")}.` : undefined,
    ),
    ...section(
      "Risks",
      bullets(changes.map(({ step, risk, guards }) => `${code(step)} (${strong(risk)}): ${guards}`)) ||
        "No step changes anything.",
      runbook.blastRadius && `Blast radius: ${escapeMarkdown(runbook.blastRadius)}`,
    ),
    ...section(
      "Steps",
      graph && `![The graph of ${runbook.id}](${encodeURI(graph).replace(/[()]/g, "\\$&")})`,
      `A run makes at most ${count(runbook.maxExecutions, "execution")}.`,
    ),
    ...runbook.steps.flatMap(stepBlocks),
    ...section("If it escalates", runbook.escalation && paragraph(runbook.escalation)),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function stepBlocks({ id, kind, risk, title, description, command, facts }: DescribedStep): (string | undefined)[] {
  // The first fact of a step with a command is that command, labelled with its shell unless that is bash.
  const label = facts[0]?.label ?? "";
  const rest = facts.slice(command === undefined ? 0 : 1);
  const shell = label === "runs" ? "sh" : label.replace(/.*\W/s, "");
  return [
    `### ${escapeMarkdown(title)}`,
    `${code(id)} (${risk === "read" ? kind : `${kind}, ${strong(risk)}`})${description ? `: ${escapeMarkdown(description)}` : ""}`,
    command && codeBlock(command, shell),
    bullets(rest.map(({ label, text, isProse }) => `${label}: ${isProse ? escapeMarkdown(text) : code(text)}`)),
  ];
}
