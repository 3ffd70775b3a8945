import { differenceMarkdown, differenceText, markdownCode } from "rbk/render";
import { oneLine } from "rbk/supervisor";
import { count, type Format, InvalidFileError, UsageError } from "rbk/validator";
import { formatPretty } from "../diagnostics/pretty.js";
import { Arguments } from "../diff/arguments.js";
import { type Compared, compare, type Outcome } from "../diff/compare.js";
import { styleFor } from "../style.js";

export interface DiffFlags {
  format: "text" | "json" | "markdown";
  from?: Format;
}

export async function diff(words: string[], flags: DiffFlags): Promise<number> {
  const given = new Arguments(flags.from);
  const outcome: Outcome = { compared: [], invalid: [] };
  try {
    for (const job of await given.jobs(words)) compare(job, outcome);
  } catch (error) {
    if (error instanceof UsageError) throw new UsageError(given.relabel(error.message));
    if (!(error instanceof InvalidFileError)) throw error;
    outcome.invalid.push(error);
  }
  if (outcome.invalid.length > 0) {
    const faults = outcome.invalid.map((error) =>
      formatPretty(error.diagnostics, error.sources, styleFor(process.stderr)),
    );
    const text = given.relabel([...new Set(faults)].join(""));
    process.stderr.write(`${text}rbk: a version is not valid, so there is no telling what changed\n`);
    return 2;
  }
  const compared = outcome.compared.toSorted((a, b) => Number(b.difference.widens) - Number(a.difference.widens));
  process.stdout.write(FORMATTERS[flags.format](compared));
  return compared[0]?.difference.widens ? 1 : 0;
}

const FORMATTERS: Record<DiffFlags["format"], (compared: Compared[]) => string> = {
  json(compared) {
    const changes = compared.flatMap(({ runbook, difference }) =>
      difference.changes.map((change) => ({ runbook, ...change })),
    );
    return `${JSON.stringify({ widens: compared.some(({ difference }) => difference.widens), changes }, null, 2)}\n`;
  },
  text(compared) {
    const style = styleFor(process.stdout);
    const heading = (name: string) => style.cyan(`== ${oneLine(name)}`);
    const parts = sections(compared, heading, (difference) => differenceText(difference, style));
    return [...parts, ...totalOf(compared)].join("\n");
  },
  markdown: (compared) =>
    [...totalOf(compared), ...sections(compared, (name) => `### ${markdownCode(name)}\n`, differenceMarkdown)].join(
      "\n",
    ),
};

function sections(
  compared: Compared[],
  heading: (name: string) => string,
  body: (difference: Compared["difference"]) => string,
): string[] {
  return compared
    .filter(({ difference }) => compared.length === 1 || difference.changes.length > 0)
    .map(({ runbook, difference }) => (runbook === undefined ? "" : `${heading(runbook)}\n`) + body(difference));
}

function totalOf(compared: Compared[]): string[] {
  if (compared.length === 1) return [];
  const changed = compared.filter(({ difference }) => difference.changes.length > 0).length;
  const wider = compared.filter(({ difference }) => difference.widens).length;
  const verdict = wider === 0 ? "none widens" : `${wider} ${wider === 1 ? "widens" : "widen"}`;
  return [`Of ${count(compared.length, "runbook")}, ${changed || "none"} changed in meaning, and ${verdict}.\n`];
}
