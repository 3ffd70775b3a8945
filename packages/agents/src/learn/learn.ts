// `rbk learn` (25): what a runbook's runs show, and the one proposal that follows from it.
import { FileStore, Present, Versions, type VersionsOptions } from "rbk/supervisor";
import { catalogOf, type Format, SettingsLoader, series, UsageError, type ValidRunbook } from "rbk/validator";
import { budgetLessons } from "./budgets.js";
import { Candidate } from "./candidate.js";
import { type Evidence, gatherEvidence, runsOf, type Tally } from "./evidence.js";
import { type Edit, type Finding, type Lesson, TOPICS, type Topic } from "./finding.js";
import { analyzer, rightsLesson } from "./rights.js";
import { settle } from "./settle.js";
import { type StepStatistics, statisticsOf } from "./statistics.js";
import { taskLesson } from "./tasks.js";
import { THRESHOLDS } from "./thresholds.js";

export interface LearnOptions extends VersionsOptions {
  from?: Format;
  /** Default: all. */
  topics?: readonly Topic[];
  /** Stores no proposal. */
  dryRun?: boolean;
}

export interface Learning {
  runbook: string;
  file: string;
  runs: Tally;
  steps: StepStatistics[];
  findings: Finding[];
  /** Present if any finding is `proposed`. */
  proposal?: {
    /** Absent if it was not stored. `unstored` then says why, unless this was a dry run. */
    id?: string;
    unstored?: string;
    /** A person has rejected this very candidate before. */
    isRejected?: boolean;
    text: string;
    /** The text of the test file, if that changes. */
    tests?: string;
  };
}

const LONGEST_REASON = 4000;
const MOST_CITED = 100;

/** Throws an `InvalidFileError` if the runbook in this file is not valid. */
export async function learn(file: string, options: LearnOptions = {}): Promise<Learning> {
  const { env = process.env, from, topics = TOPICS } = options;
  const present = new Present(file, env, from);
  const { runbook } = present.valid();
  const evidence = await gatherEvidence(runbook, FileStore.of(env));
  const steps = [...evidence.steps.values()].map(statisticsOf);
  const learning: Learning = { runbook: runbook.id, file: runbook.file, runs: evidence.runs, steps, findings: [] };
  const candidate = new Candidate(present, new SettingsLoader(env));
  const findings = await study(runbook, evidence, candidate, topics);
  const proposed = findings.filter(({ verdict }) => verdict === "proposed");
  if (proposed.length === 0) return { ...learning, findings };

  const texts = { text: candidate.text, tests: candidate.tests === present.tests ? undefined : candidate.tests };
  try {
    present.refuseUnwritable();
    if (options.dryRun) return { ...learning, findings, proposal: texts };
    const lines = proposed.flatMap(({ step, text, notes = [] }) => [step ? `${step}: ${text}` : text, ...notes]);
    const { id, status } = await new Versions(options).propose(runbook, {
      ...texts,
      source: "learn",
      reason: lines.join("\n").slice(0, LONGEST_REASON),
      evidence: [...new Set(proposed.flatMap(({ runs }) => runs))].sort().slice(-MOST_CITED),
    });
    return { ...learning, findings, proposal: { id, isRejected: status === "rejected" || undefined, ...texts } };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { ...learning, findings, proposal: { unstored: error.message, ...texts } };
  }
}

async function study(runbook: ValidRunbook, evidence: Evidence, candidate: Candidate, topics: readonly Topic[]) {
  const analyze = analyzer(catalogOf(runbook.programs));
  const takenIds = new Set(runbook.steps.map(({ id }) => id));
  const steps = [...evidence.steps.values()];
  const findings: Finding[] = [];
  const lessons: Lesson[] = [];
  for (const one of steps) {
    if (one.step.kind === "task" && topics.includes("tasks")) {
      const [finding] = await settle([await taskLesson(one, { runbook, evidence, analyze, takenIds })], candidate);
      findings.push(finding as Finding);
      if (finding?.verdict === "proposed") continue;
    }
    if (one.step.kind === "task" && topics.includes("rights"))
      lessons.push(...[rightsLesson(one, analyze) ?? []].flat());
    if (topics.includes("budgets")) lessons.push(...budgetLessons(one));
  }
  findings.push(...(await settle(lessons, candidate)));

  const causes = findings.filter(({ verdict, topic }) => verdict === "proposed" && topic !== "budgets");
  const runs = causes.length > 0 ? causes.flatMap(({ runs }) => runs) : runsOf(steps.flatMap(({ visits }) => visits));
  if (causes.length > 0 || (topics.includes("rights") && runs.length >= THRESHOLDS.rightsRuns))
    findings.push(...(await settle(capabilityLessons(candidate, [...new Set(runs)].sort()), candidate)));
  return findings.sort((a, b) => TOPICS.indexOf(a.topic) - TOPICS.indexOf(b.topic));
}

function capabilityLessons({ capabilities: { declared, needed } }: Candidate, runs: string[]): Lesson[] {
  const gone = declared.filter((capability) => !needed.includes(capability));
  if (gone.length === 0) return [];
  const narrower = needed.filter((capability) => !declared.includes(capability));
  const instead = narrower.length > 0 ? ` more than ${series(narrower, "and")}` : gone.length > 1 ? " them" : " it";
  const text = `drop ${series(gone, "and")} from the capabilities: no step needs${instead}`;
  const edit: Edit = { runbook: (data) => void Object.assign(data, { capabilities: needed }) };
  return [{ finding: { topic: "rights", verdict: "proposed", text, runs }, edits: [edit] }];
}
