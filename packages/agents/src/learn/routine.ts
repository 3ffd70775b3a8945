// Decides whether a task always ran the same commands.
import { dirname, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { MASK, shownValues } from "rbk/supervisor";
import {
  fillPlaceholders,
  findPlaceholders,
  identityOf,
  isWithin,
  quote,
  type Step,
  showCommand,
  type Value,
  valueText,
  valueWords,
} from "rbk/validator";
import type { TaskCommand } from "../record/run.js";
import type { StepEvidence, Visit } from "./evidence.js";
import type { Analyze } from "./rights.js";
import { fitTemplate } from "./template.js";

/** Why a task stays a task. */
export class Objection extends Error {
  constructor(
    message: string,
    readonly runs: string[] = [],
  ) {
    super(message);
  }
}

/** One attempt at the task. */
export interface Performance {
  run: string;
  folder: string;
  attempt: Visit["attempts"][number];
  values: Record<string, Value>;
  /** The commands that did not fail, and those that did. */
  kept: TaskCommand[];
  dropped: TaskCommand[];
  /** An agent did it, and the run went on to succeed. */
  isProof: boolean;
}

export interface RoutineCommand {
  run: string;
  /** As a step would write it. */
  cwd?: string;
  wasApproved: boolean;
  longestMs: number;
}

export const hasFailed = ({ exitCode = 0, isUnfinished }: TaskCommand): boolean =>
  exitCode !== 0 || isUnfinished === true;

/** Those that rbk saw. What a person did by hand is no evidence, for or against. */
export function performancesOf({ visits }: StepEvidence): Performance[] {
  return visits.flatMap(({ run, file, attempts, hasSucceeded }) =>
    attempts.flatMap((attempt) => {
      const { outcome, reporter, work } = attempt;
      if (!work) return [];
      if (reporter !== "agent" && work.commands.length + work.tools.length === 0) return [];
      const shown = Object.entries(shownValues(attempt.values ?? {}));
      return {
        run,
        folder: dirname(file),
        attempt,
        values: Object.fromEntries(shown.filter(([, value]) => !valueText(value).includes(MASK))),
        kept: work.commands.filter((command) => !hasFailed(command)),
        dropped: work.commands.filter(hasFailed),
        isProof: hasSucceeded && outcome === "passed" && reporter === "agent",
      };
    }),
  );
}

/** Throws an `Objection` to an attempt that steps could not have stood in for. */
export function refuseIrregular({ run, attempt, kept, dropped }: Performance, analyze: Analyze): void {
  const object = (why: string) => new Objection(why, [run]);
  const [tool] = attempt.work?.tools ?? [];
  if (tool) throw object(`the agent used the tool ${quote(tool.tool)}, which is no command`);
  const masked = kept.find(({ command }) => command.includes(MASK));
  if (masked) throw object(`a value in ${quote(masked.command)} is masked, so the command is not known`);
  if (attempt.report === "done" && kept.length === 0) throw object("the agent finished it with no command that passed");
  if (attempt.report === "failed" && !hasFailed(attempt.work?.commands.at(-1) ?? PASSED))
    throw object("the agent judged that it had failed where no command had, and steps would have gone on");
  const partial = dropped.find(
    ({ command }) =>
      /&&|[;\n]/.test(command.trim()) &&
      analyze(command).effect !== "read" &&
      !kept.some((other) => other.command === command),
  );
  if (partial && attempt.report === "done")
    throw object(`${quote(partial.command)} failed, but may have done a part of the work first`);
}

const PASSED = { exitCode: 0 } as TaskCommand;

/** `assumed` gets each value that never varied. Throws an `Objection` unless every attempt fits. */
export function routineOf(task: Step, all: Performance[], analyze: Analyze, assumed: Set<string>): RoutineCommand[] {
  const model = all.findLast(({ isProof }) => isProof) as Performance;
  for (const { run, kept, attempt } of all) {
    const mayStopShort = attempt.report !== "done";
    if (kept.length > model.kept.length || (kept.length < model.kept.length && !mayStopShort))
      throw new Objection(
        `the agent ran ${kept.length} of its commands to an end in one run, and ${model.kept.length} in another`,
        [run, model.run],
      );
  }
  return model.kept.map((_, index) => {
    const those = [model, ...all.filter((other) => other !== model && index < other.kept.length)];
    const commands = those.map(({ kept }) => kept[index] as TaskCommand);
    const fit = (texts: string[], isShell: boolean) => {
      const samples = those.map(({ values }, at) => ({ text: texts[at] as string, values }));
      const result = fitTemplate(samples, task.refs, isShell);
      if ("unsure" in result) throw new Objection(`${result.unsure}; one run with another value will tell`);
      if ("differs" in result) throw difference(texts, those, result.differs, isShell ? "ran" : "worked in");
      for (const ref of result.assumed) assumed.add(ref);
      return result.template;
    };
    const texts = commands.map(({ command }) => command.trim());
    const run = fit(texts, true);
    const misfit = those.findIndex(({ values }, at) => !isFillingOf(run, values, texts[at] as string, analyze));
    if (misfit >= 0)
      throw new Objection(`${quote(texts[misfit])} would not mean the same as ${quote(run)}`, [
        those[misfit]?.run ?? "",
      ]);
    const folders = those.map(({ folder }, at) => folderText(folder, (commands[at] as TaskCommand).cwd));
    const isAtHome = those.every((one, at) => isSameFolder(homeOf(task, one), (commands[at] as TaskCommand).cwd));
    return {
      run,
      cwd: isAtHome ? task.cwd : fit(folders, false),
      wasApproved: those.some(({ attempt }, at) => attempt.approved.includes((commands[at] as TaskCommand).command)),
      longestMs: commands.reduce((most, { durationMs = 0 }) => Math.max(most, durationMs), 0),
    };
  });
}

function difference(texts: string[], those: Performance[], index: number, verb: string): Objection {
  const runs = [index, 0].map((at) => (those[at] as Performance).run);
  return new Objection(
    `the agent ${verb} ${quote(texts[index])} in one run and ${quote(texts[0])} in another, which no input or capture explains`,
    runs,
  );
}

/** The template was found by a simple reading of quotes, which the shell's own grammar must bear out. */
function isFillingOf(template: string, values: Performance["values"], text: string, analyze: Analyze): boolean {
  if (findPlaceholders(template).some(({ ref }) => values[ref] === undefined)) return false;
  const filled = showCommand(template, (ref) => valueWords(values[ref] as Value));
  if (filled === text) return true;
  const [ours, theirs] = [filled, text].map(analyze).map(({ footprint, needs, effect }) => ({
    words: footprint?.words,
    needs: needs.map(({ capability }) => capability),
    effect,
  }));
  return isDeepStrictEqual(ours, theirs);
}

const homeOf = ({ cwd = "." }: Step, { folder, values }: Performance) =>
  resolve(
    folder,
    fillPlaceholders(cwd, (ref) => valueText(values[ref] ?? "")),
  );

const isSameFolder = (one: string, other: string) => one === other || identityOf(one) === identityOf(other);

const folderText = (folder: string, cwd: string) => (isWithin(folder, cwd) ? relative(folder, cwd) || "." : cwd);
