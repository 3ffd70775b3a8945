import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  type Edge,
  programOf,
  type Step,
  stepOf,
  UsageError,
  type ValidRunbook,
  type Value,
  withCallees,
} from "rbk/validator";
import { firstStep } from "./core/calls.js";
import { isPlain, type Values } from "./core/held.js";
import { judgeDecision } from "./core/judge.js";
import { entryFor } from "./core/table.js";
import type { Executor } from "./executor/types.js";
import { type Environment, variablesOf } from "./policy/environment.js";
import { filesOf } from "./versions/digest.js";

/** Something that a step needs and that this machine lacks. */
export interface Lack {
  kind: "program" | "variable" | "file" | "terminal" | "sandbox";
  /** A whole clause. */
  message: string;
}

/** Programs or variables are missing. An earlier step might provide them, so the check can be waived. */
export class MissingOnMachineError extends UsageError {
  override readonly name = "MissingOnMachineError";

  constructor(readonly lacks: Lack[]) {
    super(lacks.map(({ message }) => message).join("\n"));
  }
}

/** The steps that a run can come to, as far as its inputs settle its decisions. */
function stepsInReach(runbook: ValidRunbook, inputs: Values): Step[] {
  const isKnown = (ref: string) => {
    const held = entryFor(inputs, ref);
    return held !== undefined && isPlain(held);
  };
  const edges = new Map<string, Edge[]>(runbook.steps.map(({ id }) => [id, []]));
  for (const edge of runbook.edges) edges.get(edge.from)?.push(edge);
  const reached = new Set([stepOf(runbook, firstStep(runbook))]);
  for (const step of reached) {
    const isSettled = step.cases[0]?.when && step.refs.every(isKnown);
    const choice = isSettled ? judgeDecision(step, (ref) => entryFor(inputs, ref) as Value, String) : undefined;
    for (const { to, label } of edges.get(step.id) ?? [])
      if (edges.has(to) && (choice?.outcome !== "passed" || choice.case === label)) reached.add(stepOf(runbook, to));
  }
  return runbook.steps.filter((step) => reached.has(step));
}

export async function findLacks(
  root: ValidRunbook,
  inputs: Values,
  executor: Executor,
  environment: Environment,
): Promise<Lack[]> {
  const lacks = new Map<string, Lack>();
  const checked = new Set<string>();
  const check = async (
    kind: Lack["kind"],
    name: string,
    find: () => Promise<string | false | undefined> | string | false,
  ) => {
    if (checked.has(`${kind} ${name}`)) return;
    checked.add(`${kind} ${name}`);
    const message = await find();
    if (message) lacks.set(`${kind} ${name}`, { kind, message });
  };

  for (const runbook of withCallees(root)) {
    for (const file of filesOf(runbook))
      await check(
        "file",
        file,
        () => !existsSync(file) && `the runbook lists ${file} under \`files\`, and it does not exist`,
      );
    for (const step of runbook === root ? stepsInReach(root, inputs) : runbook.steps) {
      if (!step.command) continue;
      const cwd = resolve(dirname(runbook.file), step.cwd ?? ".");
      for (const program of programsOf(step)) {
        await check("program", program.includes("/") ? resolve(cwd, program) : program, () => {
          const isThere = executor.hasProgram(program, { cwd, path: environment.forStep(step).PATH });
          return (
            !isThere &&
            `step "${step.id}" runs ${program}, which is ${program.includes("/") ? "not an executable file" : "not on the PATH"}`
          );
        });
      }
      for (const name of variablesOf(step))
        await check(
          "variable",
          name,
          () => environment.get(name) === undefined && `step "${step.id}" reads the variable ${name}, which is not set`,
        );
      const obstacle = (kind: Lack["kind"], why: Promise<string | undefined>) =>
        why.then((text) => text && `step "${step.id}" needs a ${kind}: ${text}`);
      if (step.command.interactive)
        await check("terminal", "", () => obstacle("terminal", executor.terminalObstacle()));
      if (step.confined) await check("sandbox", "", () => obstacle("sandbox", executor.confinementObstacle()));
    }
  }
  return [...lacks.values()];
}

/** Those that can be looked for: a script that changes its folder or its PATH, or that looks for a program itself, knows better. */
function programsOf({ command, scope, cwd }: Step): string[] {
  if (!command || scope.length === 0 || Object.hasOwn(command.env, "PATH")) return [];
  const { run, analysis, shell } = command;
  if (shell === "bash" && /\bPATH\+?=/.test(run)) return [];
  const mayMove = cwd?.includes("{{") || /\b(cd|pushd)\b/.test(run);
  const sought = new Set(
    Array.from(run.matchAll(/\b(?:command -[vV]|which|type(?: -\w)?|hash) +([^\s;|&)]+)/g), (match) => match[1]),
  );
  const granted = new Set(scope.map(programOf));
  return analysis.commands
    .filter(
      ({ local, program }) =>
        local && granted.has(program) && !sought.has(program) && !(mayMove && /^[^/].*\//.test(program)),
    )
    .map(({ program }) => program);
}
