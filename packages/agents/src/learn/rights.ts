// Finds the rights of a task that its agent never used.
import {
  analyzeCommand,
  type Catalog,
  type CommandAnalysis,
  count,
  covers,
  isWrite,
  series,
  WRITE,
} from "rbk/validator";
import { runsOf, type StepEvidence, type Visit } from "./evidence.js";
import { type Finding, type Lesson, writtenStep } from "./finding.js";
import { THRESHOLDS } from "./thresholds.js";

export type Analyze = (command: string) => CommandAnalysis;

/** Runs repeat their commands, so each is read once. */
export function analyzer(catalog: Catalog): Analyze {
  const known = new Map<string, CommandAnalysis>();
  return (command) => {
    if (!known.has(command)) known.set(command, analyzeCommand(command, { catalog, footprint: true }));
    return known.get(command) as CommandAnalysis;
  };
}

/** rbk cannot tell all that it does. */
export const isOpaque = ({ commands, syntaxErrors }: CommandAnalysis): boolean =>
  syntaxErrors.length > 0 || commands.some(({ effect, known }) => effect === "unknown" || !known);

/** Whether the command used the right, or could have without a trace in its text. */
export function mayUse(analysis: CommandAnalysis, right: string): boolean {
  const needs = analysis.needs.map(({ capability }) => capability);
  if (needs.some((need) => covers(right, need) || (need === WRITE && isWrite(right)))) return true;
  if (right.startsWith("tool:")) return false;
  if (right.startsWith("exec:")) return analysis.syntaxErrors.length > 0;
  // Any program may read a variable, or need to see the whole machine.
  if (right === "host" || right.startsWith("env:")) return needs.some((need) => need.startsWith("exec:"));
  return isOpaque(analysis);
}

type Attempt = Visit["attempts"][number];

/** An agent that made no call at all may have worked with tools that rbk does not see. */
const isInSight = ({ reporter, outcome, work }: Attempt) =>
  reporter === "agent" && outcome === "passed" && work !== undefined && work.commands.length + work.tools.length > 0;

/** Only a hook tells rbk of the harness's own tools. */
const isHooked = ({ work }: Attempt) =>
  work !== undefined && (work.tools.length > 0 || work.commands.some(({ execution }) => execution === undefined));

export function rightsLesson({ step, visits }: StepEvidence, analyze: Analyze): Lesson | undefined {
  const calls = visits
    .flatMap(({ attempts }) => attempts)
    .flatMap(({ work, denied }) => [
      ...(work?.commands ?? []).map(({ command }) => ({ tool: "shell", subject: command })),
      ...(work?.tools ?? []),
      ...denied,
    ]);
  const commands = [...new Set(calls.flatMap(({ tool, subject }) => (tool === "shell" && subject) || []))].map(analyze);
  const tools = new Set(calls.map(({ tool }) => tool.toLowerCase()));
  const runsWhere = (test: (attempt: Attempt) => boolean) =>
    runsOf(visits.filter(({ attempts }) => attempts.some((attempt) => isInSight(attempt) && test(attempt))));
  const [runs, hooked] = [runsWhere(() => true), runsWhere(isHooked)];

  const isUsed = (right: string) =>
    right.startsWith("tool:")
      ? tools.has(right.slice("tool:".length).toLowerCase()) || hooked.length < THRESHOLDS.rightsRuns
      : commands.some((analysis) => mayUse(analysis, right)) ||
        (isWrite(right) && (tools.has("write") || tools.has("delete")));
  const unused = step.scope.filter((right) => !isUsed(right));
  if (unused.length === 0) return undefined;
  const finding: Omit<Finding, "verdict" | "text"> = { topic: "rights", step: step.id, runs };
  const needs = THRESHOLDS.rightsRuns - runs.length;
  if (needs > 0)
    return { finding: { ...finding, verdict: "too_little", text: "to tell which rights an agent needs", needs } };
  const text = `drop ${series(unused, "and")} from its rights: not used in ${count(runs.length, "run")}`;
  return {
    finding: { ...finding, verdict: "proposed", text },
    edits: [
      {
        runbook(data) {
          const written = writtenStep(data, step.id);
          written.uses = (written.uses as string[]).filter((right) => !unused.includes(right));
        },
      },
    ],
  };
}
