// Turns a task that always ran the same commands into steps.
import { MASK, shownValues } from "rbk/supervisor";
import {
  count,
  fillPlaceholders,
  findPlaceholders,
  quote,
  type Step,
  type ValidRunbook,
  type Value,
  valueText,
} from "rbk/validator";
import { holdsValue } from "../record/whole-words.js";
import { type Reading, readingOf } from "./captures.js";
import { type Chain, chainOf, mustStayWhole, type Part, replaceTask } from "./chain.js";
import { type Evidence, runsOf, type StepEvidence } from "./evidence.js";
import type { Finding, Lesson } from "./finding.js";
import type { Analyze } from "./rights.js";
import {
  hasFailed,
  Objection,
  type Performance,
  performancesOf,
  type RoutineCommand,
  refuseIrregular,
  routineOf,
} from "./routine.js";
import { adaptTests } from "./task-tests.js";
import { THRESHOLDS } from "./thresholds.js";

export interface Study {
  runbook: ValidRunbook;
  evidence: Evidence;
  analyze: Analyze;
  /** Each step id in use, those of steps that are proposed too. */
  takenIds: Set<string>;
}

/** What a proof's commands printed, one text for each. Absent where that was not stored whole. */
type Outputs = (string | undefined)[];

export async function taskLesson(evidence: StepEvidence, study: Study): Promise<Lesson> {
  const task = evidence.step;
  const all = performancesOf(evidence);
  const proofs = all.filter(({ isProof }) => isProof);
  const runs = runsOf(proofs);
  const about: Omit<Finding, "verdict" | "text"> = { topic: "tasks", step: task.id, runs };
  const needs = THRESHOLDS.taskRuns - runs.length;
  const assumed = new Set<string>();
  try {
    for (const performance of all) refuseIrregular(performance, study.analyze);
    const routine = proofs.length > 0 ? routineOf(task, all, study.analyze, assumed) : [];
    if (needs > 0) {
      const text = "to tell whether an agent always runs the same commands, in runs that succeed";
      return { finding: { ...about, verdict: "too_little", text, needs } };
    }
    refuseUntried(task, routine, proofs);
    const chains = await chainsOf(task, routine, proofs, study);
    const edits = chains.flatMap((chain) =>
      (chain.links.length > 1 ? [true, false] : [false]).map((addsTests) => ({
        text: describe(chain, runs.length),
        runbook: replaceTask(chain),
        tests: adaptTests(chain, addsTests),
      })),
    );
    const notes = notesOn(task, routine, all, assumed);
    return { finding: { ...about, verdict: "proposed", text: "replace it with its commands", notes }, edits };
  } catch (error) {
    if (!(error instanceof Objection)) throw error;
    const cited = error.runs.length > 0 ? [...new Set(error.runs)].sort() : runs;
    return { finding: { ...about, verdict: "declined", text: `it stays a task: ${error.message}`, runs: cited } };
  }
}

/** The values that the instruction names and no command has. */
function ignoredBy(routine: RoutineCommand[], { instruction = "" }: Step): string[] {
  const refsIn = (text: string) => findPlaceholders(text).map(({ ref }) => ref);
  const used = routine.flatMap(({ run, cwd }) => refsIn(`${run} ${cwd}`));
  return [...new Set(refsIn(instruction))].filter((ref) => !used.includes(ref));
}

/** The agent may have chosen its commands by such a value, so that they suit that value alone. */
function refuseUntried(task: Step, routine: RoutineCommand[], proofs: Performance[]): void {
  for (const ref of ignoredBy(routine, task)) {
    const [only, other] = new Set(proofs.map(({ values }) => valueText(values[ref] ?? MASK)));
    if (other === undefined && only !== MASK)
      throw new Objection(
        `{{${ref}}} is in no command and was ${quote(only)} in every run; one run with another value will tell whether it matters`,
      );
  }
}

/** A step for each command where that keeps the task's meaning, and one step for them all. */
async function chainsOf(task: Step, routine: RoutineCommand[], proofs: Performance[], study: Study): Promise<Chain[]> {
  const outputs: Outputs[] = [];
  // Only a capture needs the output of more than one run.
  for (const { run, attempt } of task.captures.length > 0 ? proofs : proofs.slice(-1)) {
    const commands = (await study.evidence.withOutput(run, attempt.execution))?.commands ?? [];
    const kept = commands.filter((command) => !hasFailed(command));
    outputs.push(
      kept.map(({ stdout, isOutputKnown, isOutputCut }) => (isOutputKnown && !isOutputCut ? stdout : undefined)),
    );
  }
  const each = routine.map((_, index) => [index]);
  const chains: Chain[] = [];
  let objection: unknown;
  for (const groups of routine.length > 1 ? [each, [each.flat()]] : [each]) {
    try {
      const printed = groups.map((group) => outputs.map((texts) => joined(group.map((index) => texts[index]))));
      const { holder, readings } = capturesIn(task, printed, proofs);
      const parts = groups.map(
        (group, at): Part => ({
          commands: group.map((index) => routine[index] as RoutineCommand),
          stdout: printed[at]?.at(-1),
          readings: at === holder ? readings : undefined,
        }),
      );
      const chain = chainOf(task, parts, shownValues(proofs.at(-1)?.attempt.captures ?? {}), study);
      if (groups.length === 1 || !mustStayWhole(chain, study.runbook)) chains.push(chain);
    } catch (error) {
      if (!(error instanceof Objection)) throw error;
      objection = error;
    }
  }
  if (chains.length === 0) throw objection;
  return chains;
}

const joined = (texts: Outputs) => (texts.includes(undefined) ? undefined : texts.join(""));

/** `printed` has, for each step to be, its output in each proof. One step must give all the captures, under the task's id. */
function capturesIn({ captures }: Step, printed: Outputs[], proofs: Performance[]) {
  if (captures.length === 0) return {};
  const reported = proofs.map(({ attempt }) => shownValues(attempt.captures ?? {}));
  const found = captures.map((capture) => {
    const { name } = capture;
    if (capture.secret || reported.some((values) => valueText(values[name] ?? "").includes(MASK)))
      throw new Objection(`its capture ${quote(name)} is masked, so where it came from is not known`);
    const readings = printed.map((texts) => {
      const reports = texts.map((stdout, at) => ({ stdout: stdout as string, value: reported[at]?.[name] as Value }));
      return texts.includes(undefined) ? undefined : readingOf(capture, reports);
    });
    if (readings.some(Boolean)) return readings;
    throw new Objection(
      printed.some((texts) => texts.includes(undefined))
        ? `its capture ${quote(name)} may come from output that was not stored whole`
        : `its capture ${quote(name)} stands at no one place in the output, so it took the agent's judgement`,
    );
  });
  const holder = printed.findLastIndex((_, at) => found.every((readings) => readings[at]));
  if (holder < 0) throw new Objection("its captures come from different commands");
  return {
    holder,
    readings: Object.fromEntries(captures.map(({ name }, at) => [name, found[at]?.[holder] as Reading])),
  };
}

function describe({ links }: Chain, runs: number): string {
  const lines = links.map(
    ({ id, kind, run, isApproved }) =>
      `${id} (${kind}${isApproved ? ", with approval" : ""}): ${run.replaceAll("\n", "\n  ")}`,
  );
  const head = `replace the task with ${count(links.length, "step")}: the agent ran the same commands in ${count(runs, "run")} that succeeded`;
  return [head, ...lines].join("\n");
}

function notesOn(task: Step, routine: RoutineCommand[], all: Performance[], assumed: Set<string>): string[] {
  const { values } = all.findLast(({ isProof }) => isProof) as Performance;
  const literal = routine.map(({ run }) => fillPlaceholders(run, () => " ")).join("\n");
  const lookalikes = Object.keys(values).filter((ref) => holdsValue(literal, valueText(values[ref] as Value)));
  const dropped = new Set(all.flatMap(({ dropped }) => dropped.map(({ command }) => quote(command))));
  const isUnseen = all.some(({ kept }) => kept.some(({ execution }) => execution === undefined));
  const shown = (ref: string) => quote(valueText(values[ref] ?? ""));
  return [
    "Each step is judged by its exit code alone. Add an assert where the agent had to read the output.",
    ...[...assumed].map((ref) => `{{${ref}}} was ${shown(ref)} in every run. See that each use of it is meant.`),
    ...lookalikes.map((ref) => `${shown(ref)} stays as it is written, though {{${ref}}} had that value.`),
    ...ignoredBy(routine, task).map((ref) => `The instruction names {{${ref}}}, and no command uses it.`),
    ...(dropped.size > 0
      ? [
          `Left out, as they failed: ${[...dropped].slice(0, 3).join(", ")}${dropped.size > 3 ? ` and ${dropped.size - 3} more` : ""}.`,
        ]
      : []),
    ...(isUnseen ? ["The harness ran these commands, so rbk saw neither their exit codes nor their output."] : []),
    ...(task.retry.count > 0 && routine.some(({ wasApproved }) => wasApproved)
      ? ["Its retries go, since one approval would cover them all."]
      : []),
  ];
}
