import { describeRunbook, digestOf, layOut } from "rbk/supervisor";
import { openLibrary, validateFile } from "rbk/validator";
import { load, RUNBOOK } from "./runbooks.js";
import { BOOLEAN, INTEGER, listOf, object, TEXT, TEXTS } from "./schema.js";
import type { AgentSession } from "./session.js";
import { FROM, PAGE, pageOf } from "./steps.js";
import { block, bounded, line } from "./text.js";
import { defineTool } from "./tool.js";

function isRefused({ supervisor, settings }: AgentSession, file: string): boolean {
  if (!supervisor.isLimitedAt(file)) return false;
  const { runbook } = validateFile(file, { settings });
  return !runbook || supervisor.refusal(runbook) !== undefined;
}

export const search = defineTool({
  name: "rbk_search",
  title: "Search runbooks",
  description:
    "Finds runbooks in this project and in rbk's standard library, best first. Search before you improvise an operational fix. Describe the symptom, or paste the alert or the error.",
  acts: false,
  input: {
    query: { type: "string", description: 'Words, "a phrase" or tag:name. Without it, all are listed' },
    limit: { type: "integer", minimum: 1, maximum: 100, description: "Default: 5, or 50 without a query" },
  },
  output: object(
    {
      runbooks: listOf(object({ name: TEXT, title: TEXT, match: TEXT, risk: TEXT, valid: BOOLEAN, approved: BOOLEAN })),
      total: INTEGER,
      next: TEXT,
    },
    ["runbooks", "total", "next"],
  ),
  async handle(session, { query = "", limit = query.trim() ? 5 : 50 }) {
    const library = await openLibrary(session.folder);
    const { hits, total } = library.search(query, { limit });
    const runbooks = library.check(hits, { settings: session.settings }).map((hit) => ({
      name: hit.name,
      title: line(hit.title, 200),
      match: hit.snippet && hit.snippet.text !== hit.title ? line(hit.snippet.text) : undefined,
      risk: hit.valid ? hit.risk : undefined,
      valid: hit.valid,
      approved: hit.valid && isRefused(session, hit.file) ? false : undefined,
    }));
    const advice =
      total === 0
        ? "No runbook matches. Try other words, or no query for the whole list."
        : "Read one with rbk_show, and check that it fits before you start it.";
    const next = library.gap ? `${advice} Some may be missing, since ${line(library.gap)}.` : advice;
    return {
      data: { runbooks, total, next },
      lines: [
        ...runbooks.map(
          ({ name, title, match, risk, approved }) =>
            `- ${line(name)} (${risk ?? "not valid"}${approved === false ? ", not approved: cannot be started" : ""}): ${title}${match ? ` | ${match}` : ""}`,
        ),
        total > hits.length && `These are the first ${hits.length} of ${total}.`,
        `Next: ${next}`,
      ],
    };
  },
});

export const show = defineTool({
  name: "rbk_show",
  title: "Show a runbook",
  description:
    "Describes a runbook: when to use it, its inputs, the rights that it needs, what it changes and what guards each change, and its steps. Runs nothing.",
  acts: false,
  input: { runbook: RUNBOOK, from: FROM },
  required: ["runbook"],
  output: object(
    {
      name: TEXT,
      title: TEXT,
      digest: TEXT,
      summary: TEXT,
      whenToUse: TEXTS,
      prerequisites: TEXTS,
      blastRadius: TEXT,
      inputs: listOf(object({ name: TEXT, type: TEXT, required: BOOLEAN, secret: BOOLEAN, notes: TEXT })),
      outputs: listOf(object({ name: TEXT, type: TEXT })),
      capabilities: TEXTS,
      changes: listOf(object({ step: TEXT, risk: TEXT, guards: TEXT })),
      ...PAGE,
      next: TEXT,
    },
    ["name", "title", "inputs", "steps", "next"],
  ),
  async handle(session, { runbook, from }) {
    const valid = await load(session, runbook);
    const digest = digestOf(valid);
    const whole = describeRunbook(valid, { cwd: session.folder });
    const { name, title, summary, whenToUse, prerequisites, blastRadius, outputs, changes } = whole;
    const inputs = whole.inputs.map(({ name, type, required, secret, description, notes }) => ({
      ...{ name, type, required, secret },
      notes: [
        description?.replace(/\.$/, ""),
        ...notes.map((note) => note.replace(/^secret:.*/, "secret: never give it")),
      ]
        .filter(Boolean)
        .join("; "),
    }));
    const capabilities = whole.capabilities.map(({ capability }) => capability);
    const about = bounded(
      { name, title, summary, whenToUse, prerequisites, blastRadius, inputs, outputs, capabilities, changes },
      2000,
    );
    const page = pageOf(
      whole.steps.map((step) => ({
        ...step,
        details: layOut([
          ["about", step.description],
          ...step.facts.map(({ label, text }): [string, string] => [label, text]),
        ]),
      })),
      from,
    );
    const refusal = session.supervisor.refusal(valid);
    const next = refusal
      ? `It cannot be started. Tell the user: ${line(refusal.message, 2000)}`
      : "If it fits, call rbk_start with its inputs and `dry_run`.";
    const rows = <T>(items: T[], row: (item: T) => string) => items.map(row).join("\n");
    return {
      data: { ...about, digest, ...page.data, next },
      lines: [
        `${line(about.name)}: ${line(about.title)}`,
        `Digest: ${digest}`,
        block("Summary", about.summary),
        block("When to use", about.whenToUse.join("\n")),
        block("Prerequisites", about.prerequisites.join("\n")),
        block(
          "Inputs",
          rows(about.inputs, (input) => `${input.name} (${input.type}): ${input.notes}`),
        ),
        block(
          "Outputs",
          rows(about.outputs, (output) => `${output.name} (${output.type})`),
        ),
        block("Rights", about.capabilities.join(", ")),
        block(
          "Changes",
          rows(about.changes, (change) => `${change.step} (${change.risk}): ${change.guards}`),
        ),
        block("Blast radius", about.blastRadius),
        ...page.lines,
        `Next: ${next}`,
      ],
    };
  },
});
