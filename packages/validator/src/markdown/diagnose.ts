// Faults are found in the runbook that a page became, and shown in the page.
import { type Diagnostic, type Finding, locationOf, type RuleFinding, toDiagnostic } from "../diagnostic.js";
import type { Runbook } from "../generated/runbook-types.js";
import { LIMITS } from "../limits.js";
import { RULES } from "../rules/registry.js";
import type { SourceFile } from "../source/source-file.js";
import type { Span } from "../span.js";
import type { CommandPart, Note, Origin } from "./outline.js";
import type { Translation } from "./translation.js";

/** These are about how the graph is written, which is not in the hands of the page's author. */
export const HIDDEN_WARNINGS = Object.entries(RULES).flatMap(([rule, { severity }]) =>
  severity === "warning" && rule !== "secret-in-argv" ? rule : [],
);

export function diagnose(translation: Translation, findings: RuleFinding[], silenced: readonly string[]): Diagnostic[] {
  const { runbook, notes, sources } = translation;
  const located = (origin: Origin) => locationOf(origin.source, origin);
  const ofNotes = notes
    .filter(({ kind }) => kind === "error" || (kind === "unsupported" && !silenced.includes("unsupported-markdown")))
    .map((note) => toDiagnostic(findingOf(note), (at) => located(firstLine(at as Origin))));
  const ofGraph = findings.map((finding) =>
    toDiagnostic(
      { ...finding, related: [] },
      (at) => located(originOf(at, translation)),
      (index) => runbook.steps[index]?.id,
    ),
  );
  const all = [...ofNotes, ...ofGraph];
  const rank = (file: string) => sources.findIndex((source) => source.file === file);
  return [...all.filter(isError), ...all.filter((each) => !isError(each))]
    .slice(0, LIMITS.diagnostics)
    .sort((a, b) => rank(a.file) - rank(b.file) || a.line - b.line || a.column - b.column);
}

const isError = ({ severity }: Diagnostic) => severity === "error";

function findingOf({ kind, rule, at, message, help }: Note): RuleFinding {
  return kind === "error"
    ? { rule: rule ?? "invalid-markdown", at, message, help: help ?? "correct it, or name the format with `--from`" }
    : {
        rule: "unsupported-markdown",
        at,
        message,
        help: help ?? "rbk goes on without it; remove it, or do it by hand",
      };
}

function originOf(at: Finding["at"], { runbook, parts, inputs, sources }: Translation): Origin {
  const top = { source: sources[0] as SourceFile, start: 0, end: 0 };
  if (!("path" in at)) return top;
  const [section, key, field] = at.path;
  if (section === "inputs") return firstLine(inputs.get(String(key)) ?? top);
  const step = section === "steps" ? runbook.steps[Number(key)] : undefined;
  const part = step && parts.get(step.id);
  if (!step || !part) return top;
  const inside = part.kind === "command" && field === "run" && at.within && inStep(step, part, at.within);
  return inside || firstLine(part.at);
}

/** A step's script has the lines of the block, and lines of rbk's own around them. */
function inStep(step: Runbook["steps"][number], part: CommandPart, { start, end }: Span): Origin | undefined {
  const script = "run" in step ? (step.run ?? "") : "";
  const whole = script.lastIndexOf(part.run.trimEnd());
  const lineStart = script.lastIndexOf("\n", start - 1) + 1;
  const [line] = script.slice(lineStart).split("\n", 1);
  const inRun = `\n${part.run}\n`.indexOf(`\n${line}\n`);
  if (whole < 0 ? inRun < 0 : start < whole) {
    // In a line that hands the block a variable, the fault is where the block uses it.
    const name = /^(?:export )?(\w+)=/.exec(line ?? "")?.[1];
    const use = name && new RegExp(`\\$\\{?${name}\\b\\}?`).exec(part.run);
    return use ? inBlock(part, { start: use.index, end: use.index + use[0].length }) : undefined;
  }
  const shift = whole < 0 ? lineStart - inRun : whole;
  return inBlock(part, { start: start - shift, end: end - shift });
}

/** The place in the file of a piece of a block's script. Where the reader rewrote the line, it is the whole line. */
function inBlock({ run, lines, at }: CommandPart, { start, end }: Span): Origin {
  const before = run.slice(0, Math.max(0, start)).split("\n");
  const lineStart = start < 0 || start > run.length ? undefined : lines?.[before.length - 1];
  if (lineStart === undefined) return firstLine(at);
  const { source } = at;
  const lead = before.at(-1) as string;
  const [piece = ""] = run.slice(start, end).split("\n", 1);
  if (!source.text.startsWith(lead + piece, lineStart)) return firstLine({ source, start: lineStart, end: Infinity });
  return { source, start: lineStart + lead.length, end: lineStart + lead.length + piece.length };
}

function firstLine({ source, start, end }: Origin): Origin {
  const { line } = source.position(start);
  return { source, start, end: Math.max(start, Math.min(end, source.lineStart(line) + source.line(line).length)) };
}
