import { type DescribedStep, type Description, describeRunbook } from "rbk/supervisor";
import {
  count,
  type Diagnostic,
  type Entry,
  nameOf,
  type SourceFile,
  shellWord,
  sourcesOf,
  type Validation,
  type ValidRunbook,
} from "rbk/validator";
import { renderSvg } from "../svg/draw.js";
import { type Content, type Html, html } from "./markup.js";
import {
  badge,
  bulletList,
  codeBlock,
  dataTable,
  factList,
  graphFigure,
  pageHeading,
  section,
  stateBadge,
} from "./pieces.js";
import { inlineProse, prose } from "./prose.js";

export interface RunbookBodyOptions {
  /** Buttons beside the title. */
  actions?: Content;
  /** What stands between the title and the rest. */
  lead?: Content;
  /** The folder from which files are named. Default: this process's. */
  cwd?: string;
}

const MOST_DIAGNOSTICS = 100;
const LONGEST_LINE = 240;

/** The risk of its worst step, rollbacks aside. */
export function stateOf(runbook: ValidRunbook | undefined): string {
  const risks = runbook?.steps.filter(({ kind }) => kind !== "rollback").map(({ risk }) => risk);
  return risks ? ((["destructive", "write"] as const).find((risk) => risks.includes(risk)) ?? "read") : "broken";
}

/** A runbook's page, or for one that is not valid, its faults. */
export async function runbookBody(
  entry: Pick<Entry, "id" | "name" | "title" | "summary" | "tags">,
  validation: Pick<Validation, "diagnostics"> & Partial<Validation>,
  { actions, lead, cwd = process.cwd() }: RunbookBodyOptions = {},
): Promise<Html> {
  const { runbook, diagnostics, source } = validation;
  const described = runbook && describeRunbook(runbook, { cwd });
  const { title, summary, tags } = described ?? entry;
  const size = runbook && html`<span>${count(runbook.steps.length, "step")}</span>`;
  const meta = [stateBadge(stateOf(runbook)), size, tags.map((tag) => html`<span class="tag">${tag}</span>`)];
  const faults = diagnosticList(diagnostics, source ? sourcesOf(validation as Validation) : [], cwd);
  const top = html`${pageHeading({ title: title || entry.id, above: html`<code>${entry.name}</code>`, meta, actions })}
    <div class="lead">${prose(summary)}</div>${lead}
    ${section(runbook ? "Warnings" : "Why it cannot run", faults)}`;
  if (!runbook || !described) return top;
  const graph = graphFigure(await renderSvg(runbook, { stylesheet: false }));
  return html`${top}<div class="columns"><div>${overview(described)}</div><div>${section("Graph", graph)}</div></div>
    ${section("Steps", html`<ol class="steps">${described.steps.map(stepItem)}</ol>`)}`;
}

function overview(runbook: Description): Html {
  const { inputs, outputs, capabilities, changes, blastRadius } = runbook;
  const inputRows = inputs.map(({ name, type, description, notes }) => [
    html`<code>${name}</code>`,
    html`${prose(description)}<span class="muted">${[type, ...notes].join(" · ")}</span>`,
  ]);
  const rights = capabilities.map(
    ({ capability, builtIn }) =>
      html`<li><code>${capability}</code>${builtIn && html` <span class="muted">built in</span>`}</li>`,
  );
  // A line may break between its words, and not at the hyphens of an option.
  const words = runbook.run.args.map((word, at) => html`${at > 0 && " "}<span>${shellWord(word)}</span>`);
  const risks = changes.map(
    ({ step, risk, guards }) =>
      html`<a href="#step-${step}"><code>${step}</code></a> ${stateBadge(risk)} <span class="muted">${guards}</span>`,
  );
  return html`${[
    section("When to use", bulletList(runbook.whenToUse.map((text) => inlineProse(text)))),
    section("Prerequisites", bulletList(runbook.prerequisites.map((text) => inlineProse(text)))),
    section("Risks", [
      risks.length > 0 ? bulletList(risks) : html`<p>No step changes anything.</p>`,
      blastRadius && html`<p><strong>Blast radius.</strong> ${inlineProse(blastRadius)}</p>`,
      html`<p class="muted">A run makes at most ${count(runbook.maxExecutions, "execution")}.</p>`,
    ]),
    section("Inputs", dataTable(["Name", "Meaning"], inputRows)),
    section("Rights", rights.length > 0 ? html`<ul class="chips">${rights}</ul>` : html`<p>None.</p>`),
    section("Outputs", factList(outputs.map(({ name, type }) => [name, type]))),
    section("If it escalates", prose(runbook.escalation)),
    section("From a terminal", html`<pre class="copy"><code>${words}</code></pre>`),
  ]}`;
}

function stepItem({ id, kind, risk, title, description, command, facts }: DescribedStep): Html {
  // The first fact of a step with a command is that command, labelled with its shell unless that is bash.
  const shell = command !== undefined && facts[0]?.label !== "runs" && facts[0]?.label;
  const rows = facts
    .slice(command === undefined ? 0 : 1)
    .map(
      ({ label, text, isProse }) => [label, isProse ? prose(text) : html`<code class="bare">${text}</code>`] as const,
    );
  return html`<li class="card" id="step-${id}">
    <div class="card-head"><h3>${title}</h3><code class="bare muted">${id}</code>
    <span class="end">${shell && badge(shell)}${stateBadge(kind)}${risk !== "read" && stateBadge(risk)}</span></div>
    ${prose(description)}${command !== undefined && codeBlock(command.trimEnd())}${factList(rows)}</li>`;
}

function diagnosticList(diagnostics: readonly Diagnostic[], sources: readonly SourceFile[], cwd: string): Html {
  if (diagnostics.length === 0) return html``;
  const items = diagnostics.slice(0, MOST_DIAGNOSTICS).map((diagnostic) => {
    const { severity, rule, message, help, path, file, line, column } = diagnostic;
    const source = sources.find((each) => each.file === file);
    return html`<li class="callout ${severity === "error" ? "red" : "amber"}">
      <p><strong>${severity}:</strong> ${message}</p>
      <p class="muted"><code class="bare">${nameOf(file, cwd)}:${line}:${column}</code> · ${rule}</p>
      ${source && markedLine(source.line(line), diagnostic)}
      ${path && html`<p>Path: <code>${path.join(" → ")}</code></p>`}<p>Help: ${inlineProse(help)}</p></li>`;
  });
  const rest = diagnostics.length - items.length;
  return html`<ul class="stack">${items}</ul>${rest > 0 && html`<p>And ${rest} more, which <code>rbk validate</code> lists.</p>`}`;
}

function markedLine(text: string, { line, column, endLine, endColumn }: Diagnostic): Content {
  const start = column - 1;
  const end = Math.min(endLine === line ? endColumn - 1 : text.length, start + LONGEST_LINE);
  const [before, after] = [text.slice(Math.max(0, start - LONGEST_LINE), start), text.slice(end, end + LONGEST_LINE)];
  return (
    text.trim() && html`<pre><code>${before.trimStart()}<mark>${text.slice(start, end)}</mark>${after}</code></pre>`
  );
}
