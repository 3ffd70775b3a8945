import { relative } from "node:path";
import type { Finding, Learning, Spread, StepStatistics, Tally, Topic } from "rbk/agents";
import { learn } from "rbk/agents";
import {
  count,
  type Format,
  formatDuration,
  printable,
  resolveRunbook,
  series,
  shellWord,
  validateFile,
} from "rbk/validator";
import { pad } from "../fit.js";
import { refuseInvalid } from "../invalid.js";
import { indent, printJson } from "../run/text.js";
import { type Style, styleFor } from "../style.js";

interface LearnFlags {
  only?: Topic;
  from?: Format;
  dryRun?: boolean;
  json?: boolean;
}

const MOST_SHOWN = 3;
const MOST_DAMAGED = 10;
const HEADINGS = { proposed: "Proposed", advice: "Advice", declined: "Not proposed" };

export async function learnFromRuns(name: string, { only, from, dryRun, json }: LearnFlags): Promise<number> {
  const file = await resolveRunbook(name);
  const validation = validateFile(file, { from });
  if (!validation.runbook) return refuseInvalid(validation, "nothing was learnt");
  const learning = await learn(file, {
    topics: only && [only],
    from,
    dryRun,
    actor: { via: "command" },
  });
  if (json) printJson(learning);
  else process.stdout.write(formatLearning(learning, name, styleFor(process.stdout)));
  return 0;
}

function formatLearning(learning: Learning, name: string, style: Style): string {
  const { runbook, runs, steps, findings } = learning;
  const among = (verdict: string) => findings.filter((finding) => finding.verdict === verdict);
  const section = (heading: string, text: string) => text && `${style.bold(heading)}\n${text}`;
  const parts = [
    `${style.bold(runbook)}: ${runsText(runs)}`,
    runs.read > 0 ? table(steps, style) : "",
    ...Object.entries(HEADINGS).map(([verdict, heading]) =>
      section(
        heading,
        among(verdict)
          .map((finding) => findingText(finding, style))
          .join(""),
      ),
    ),
    section("Too little evidence", wanting(among("too_little"))),
    closing(learning, name),
  ];
  return parts.filter(Boolean).join("\n");
}

function runsText({ read, unfinished, asCallee, earlier, checksOnly, namesakes, damaged }: Tally): string {
  const kinds = [
    unfinished > 0 && `${unfinished} unfinished`,
    asCallee > 0 && `${asCallee} as a callee`,
    earlier > 0 && `${earlier} of another version`,
  ].filter(Boolean);
  const lines = [
    `${count(read, "run")}${kinds.length > 0 ? ` (${kinds.join(", ")})` : ""}`,
    checksOnly > 0 && `Left out: ${count(checksOnly, "run")} of its checks only.`,
    namesakes > 0 && `Left out: ${count(namesakes, "run")} of another file with this id.`,
    ...damaged.slice(0, MOST_DAMAGED).map(({ run, reason }) => printable(`Skipped ${run}: ${reason}.`)),
    damaged.length > MOST_DAMAGED && `Skipped ${damaged.length - MOST_DAMAGED} more, which --json lists.`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

function table(steps: StepStatistics[], style: Style): string {
  const times = (spread?: Spread) =>
    spread ? [spread.median, spread.p95, spread.max].map(formatDuration) : ["-", "-", "-"];
  const remarks = ({ waiting, timeouts, interrupted, outdated }: StepStatistics) => [
    waiting && `waited for a person: median ${formatDuration(waiting.median)}, max ${formatDuration(waiting.max)}`,
    timeouts > 0 && count(timeouts, "time-out"),
    interrupted > 0 && `${interrupted} interrupted`,
    outdated > 0 && `changed since ${count(outdated, "run")}`,
  ];
  const rows = [
    ["step", "runs", "failed", "retries", "median", "p95", "max", ""],
    ...steps.map((step) => [
      step.id,
      String(step.runs),
      step.failureRate === undefined ? "-" : percent(step.failureRate),
      step.runs === 0 ? "-" : String(step.retries.total),
      ...times(step.duration),
      remarks(step).filter(Boolean).join("; "),
    ]),
  ];
  const widths = (rows[0] as string[]).map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0)));
  const lines = rows.map(([id = "", ...cells]) => {
    const figures = cells.slice(0, -1).map((cell, at) => cell.padStart(widths[at + 1] as number));
    return [pad(id, widths[0] as number), ...figures, cells.at(-1)].join("  ").trimEnd();
  });
  return `${[style.dim(lines[0] as string), ...lines.slice(1)].join("\n")}\n`;
}

/** Rounding hides neither a lone failure nor a lone pass. */
function percent(share: number): string {
  if (share > 0 && share < 0.01) return "<1%";
  return share < 1 && share > 0.99 ? ">99%" : `${Math.round(share * 100)}%`;
}

function findingText({ step, text, notes = [], runs }: Finding, style: Style): string {
  const more = runs.length > MOST_SHOWN ? ` and ${runs.length - MOST_SHOWN} more` : "";
  return [
    indent(step ? `${step}: ${text}` : text, "  ", "      "),
    ...notes.map((note) => indent(note, "    - ", "      ")),
    runs.length > 0 ? `    ${style.dim(`Runs: ${runs.slice(-MOST_SHOWN).join(", ")}${more}`)}\n` : "",
  ].join("");
}

/** Steps that want the same share a line. */
function wanting(findings: Finding[]): string {
  const steps = new Map<string, string[]>();
  for (const { step = "", text, needs = 0 } of findings) {
    const want = `${count(needs, "more run")} ${text}`;
    steps.set(want, [...(steps.get(want) ?? []), step]);
  }
  return [...steps].map(([want, ids]) => indent(`${series(ids, "and")}: ${want}`, "  ")).join("");
}

function closing({ runs, proposal, file }: Learning, name: string): string {
  const line = (text: string) => indent(text, "");
  if (runs.read === 0) return line(`There is nothing to learn from yet. Start with \`rbk run ${shellWord(name)}\`.`);
  if (!proposal) return line("There is nothing to propose.");
  const { id, unstored, isRejected, tests } = proposal;
  if (unstored) return line(`No proposal was stored: ${unstored}`);
  if (!id) return line("This was a dry run, so no proposal was stored.");
  if (isRejected) return line(`This is proposal ${id}, which has been rejected. See \`rbk versions show ${id}\`.`);
  return line(
    [
      `Proposal ${id} is stored${tests === undefined ? "" : ", with the tests adapted"}. ${relative("", file)} has not changed.`,
      `  Review it:   rbk versions show ${id}`,
      `  Promote it:  rbk versions promote ${id}`,
    ].join("\n"),
  );
}
