// The steps that take a task's place, with its routes, approvals, rollback, artifacts and captures.
import { dirname } from "node:path";
import {
  analyzeCommand,
  COMMAND_TIMEOUT_MS,
  type CommandAnalysis,
  catalogOf,
  fillPlaceholders,
  formatDuration,
  isEnding,
  programOf,
  quote,
  type Runbook,
  type Step,
  stepOf,
  type ValidRunbook,
  type Value,
  type ValueSpec,
  writePath,
} from "rbk/validator";
import { stepsFor } from "../record/draft/index.js";
import type { Reading } from "./captures.js";
import { type Fields, writtenStep } from "./finding.js";
import { isOpaque, mayUse } from "./rights.js";
import { Objection, type RoutineCommand } from "./routine.js";
import type { Study } from "./tasks.js";

/** The commands that are to be one step. */
export interface Part {
  commands: RoutineCommand[];
  /** What they printed in the latest run, masked. */
  stdout?: string;
  /** Where the task's captures are, on the part that gives them. */
  readings?: Record<string, Reading>;
}

export interface Link extends Part {
  id: string;
  kind: "check" | "action";
  title: string;
  run: string;
  cwd?: string;
  analysis: CommandAnalysis;
  /** A person approved one of its commands each time, and will go on doing so. */
  isApproved: boolean;
}

export interface Chain {
  task: Step;
  /** A gate lists it. */
  isGated: boolean;
  /** One has the task's id. */
  links: Link[];
  /** The captures of the latest run. */
  captured: Record<string, Value>;
}

export function chainOf(task: Step, parts: Part[], captured: Chain["captured"], study: Study): Chain {
  const links = parts.map((part) => linkOf(task, part, parts.length === 1, study));
  const heir = links.find(({ readings }) => readings) ?? links.find(({ kind }) => kind === "action") ?? links[0];
  (heir as Link).id = task.id;
  const isGated = study.runbook.steps.some(({ approves }) => approves.includes(task.id));
  return { task, isGated, links, captured };
}

function linkOf(task: Step, part: Part, isAlone: boolean, { runbook, takenIds }: Study): Link {
  const [first, ...others] = part.commands as [RoutineCommand, ...RoutineCommand[]];
  if (others.some(({ cwd }) => cwd !== first.cwd))
    throw new Objection("its commands would have to be one step, and they ran in different folders");
  if (task.artifacts.length > 0 && isAlone && first.cwd !== task.cwd)
    throw new Objection("its artifacts are named from another folder than the one that its commands ran in");
  const run = others.length === 0 ? first.run : part.commands.map(({ run }) => isolated(run)).join("\n");
  const values = new Map<string, ValueSpec>([
    ...runbook.inputs.map((input) => [`inputs.${input.name}`, input] as const),
    ...runbook.steps.flatMap(({ captures }) => captures.map((capture) => [capture.ref, capture] as const)),
  ]);
  const folder = dirname(runbook.file);
  const command = { command: run, cwd: folder, exitCode: 0, stdout: "", stderr: "", isOutputKnown: false };
  const { steps, notes } = stepsFor([command], { folder, takenIds, values, programs: runbook.programs });
  const drafted = steps.find(({ kind }) => kind === "check" || kind === "action");
  if (!drafted) throw new Objection(notes[0]?.text ?? `${quote(run)} makes no step`);
  if (!isAlone) takenIds.add(drafted.id);

  const analysis = analyzeCommand(run, { catalog: catalogOf(runbook.programs) });
  const isApproved = part.commands.some(({ wasApproved }) => wasApproved);
  const mustAct = isAlone && (task.requiresApproval || task.rollback !== undefined || task.artifacts.length > 0);
  const isCheck = (analysis.effect === "read" || task.risk === "read") && !isApproved && !mustAct;
  if (!isCheck && task.risk === "read")
    throw new Objection("it only reads, and a check cannot have its approval, its rollback or its artifacts");
  const title = isAlone ? task.title : String(drafted.title);
  return {
    ...part,
    id: drafted.id,
    kind: isCheck ? "check" : "action",
    title,
    run,
    cwd: first.cwd,
    analysis,
    isApproved,
  };
}

const SIMPLE =
  /^(?!(!|\w+=|(cd|pushd|popd|exit|exec|set|shopt|export|unset|declare|umask|trap|source|\.)(\s|$)))[^\n;&(){}]*$/;

/** Each had a shell of its own. In a subshell it also stops the script if it fails, which `a && b` by itself would not. */
const isolated = (run: string) => (SIMPLE.test(fillPlaceholders(run, () => "x")) ? run : `(\n${run}\n)`);

/** Whether several steps would not behave as the task did, when it is retried, skipped, approved or undone. */
export function mustStayWhole({ task, isGated, links }: Chain, runbook: ValidRunbook): boolean {
  if (task.retry.count > 0 || task.onFail === "ask") return true;
  const actions = links.filter(({ kind }) => kind === "action");
  const [action] = actions;
  if (!action && isGated) return true;
  if (!task.requiresApproval && task.rollback === undefined && task.artifacts.length === 0) return false;
  if (!action || actions.length > 1 || (task.artifacts.length > 0 && action.cwd !== task.cwd)) return true;
  if (task.requiresApproval && action !== links[0]) return true;
  // A destructive rollback asks first only if its own step did not pass.
  return (
    task.rollback !== undefined && stepOf(runbook, task.rollback).risk === "destructive" && action !== links.at(-1)
  );
}

export function replaceTask(chain: Chain): (data: Runbook) => void {
  const { task, links } = chain;
  return (data) => {
    const written = writtenStep(data, task.id);
    const steps = data.steps as unknown as Fields[];
    const [entry, actions] = [links[0]?.id, links.filter(({ kind }) => kind === "action").map(({ id }) => id)];
    const reroute = (holder: unknown, ...keys: string[]) => {
      for (const key of keys) if ((holder as Fields | undefined)?.[key] === task.id) (holder as Fields)[key] = entry;
    };
    for (const step of steps) {
      reroute(step, "next", "on_fail", "on_error", "else");
      reroute(step.on_fail, "then");
      for (const one of (step.cases ?? []) as Fields[]) reroute(one, "next");
      if (Array.isArray(step.approves) && actions.length > 0)
        step.approves = step.approves.flatMap((id) => (id === task.id ? actions : id));
    }
    steps.splice(steps.indexOf(written), 1, ...links.map((link) => stepFor(link, chain, written)));
  };
}

function stepFor(link: Link, { task, links }: Chain, written: Fields): Fields {
  const { id, kind, title, run, cwd, analysis, readings, isApproved } = link;
  const isCheck = kind === "check";
  const isUnsure = isOpaque(analysis);
  const needs = analysis.needs.map(({ capability }) => capability);
  // What the command's text shows, it gets by itself. A path must be repeated, since it narrows.
  const uses = task.scope.filter(
    (right) =>
      !programOf(right) &&
      mayUse(analysis, right) &&
      !needs.includes(right) &&
      !(isCheck && (right === "fs:write" || writePath(right) !== undefined)),
  );
  const wantedMs = 2 * link.commands.reduce((sum, { longestMs }) => sum + longestMs, 0);
  const isLong = wantedMs > COMMAND_TIMEOUT_MS;
  const given = (written.capture ?? {}) as Record<string, Fields>;
  const hasBranch = task.onFail === "done" || (!isEnding(task.onFail) && task.onFail !== "ask");
  const step = {
    id,
    kind,
    title,
    description: link === links[0] ? (written.description ?? written.instruction) : undefined,
    risk: !isCheck && (isUnsure || analysis.effect === "destructive") ? task.risk : undefined,
    run,
    cwd,
    uses: uses.length > 0 || isUnsure ? uses : undefined,
    timeout:
      isLong || (task.timeoutMs ?? Infinity) < COMMAND_TIMEOUT_MS
        ? (written.timeout ?? formatDuration(wantedMs))
        : undefined,
    ...(isCheck
      ? { expect: "The command succeeds.", assert: { path: "$.exit_code", eq: 0 } }
      : {
          artifacts: written.artifacts,
          requires_approval: isApproved || task.requiresApproval || undefined,
          rollback_ref: task.rollback,
        }),
    capture:
      readings && Object.fromEntries(Object.entries(readings).map(([name, at]) => [name, { ...at, ...given[name] }])),
    on_fail: isApproved && task.retry.count > 0 ? task.onFail : structuredClone(written.on_fail),
    on_error: isCheck && hasBranch ? task.onFail : undefined,
    next: link === links.at(-1) ? written.next : undefined,
    ...(id === task.id && Object.fromEntries(Object.entries(written).filter(([key]) => key.startsWith("x-")))),
  };
  return Object.fromEntries(Object.entries(step).filter(([, value]) => value !== undefined));
}
