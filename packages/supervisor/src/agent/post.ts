import { type Risk, series, withCallees } from "rbk/validator";
import { current, nameOf, runbookAt, stepAt } from "../core/state.js";
import type { Task } from "../core/task.js";
import type { RunContext } from "../run/context.js";
import { showStep } from "../run/scope.js";

/** Where an agent stands in a run: all that its calls are judged by, as plain JSON. */
export interface Post {
  run: string;
  step?: string;
  turn: "agent" | "person" | "supervisor" | "nobody";
  /** What the agent is to do now. */
  next: string;
  task?: Task & { scope: string[]; risk: Risk; cwd: string };
  folder: string;
  scratch: string;
  /** Where runs are stored. */
  home?: string;
  /** rbk's state and settings, and the files that the run is made of. */
  guarded: string[];
  denials: number;
}

const WHAT_A_PERSON_DOES = {
  approval: "approve",
  manual: "carry out",
  judgement: "judge",
  failure: "say how to go on from",
  unknown_outcome: "say what came of",
  secret: "give a secret for",
};

export function postOf(context: RunContext): Post {
  const { id, runbook, ledger, protectedPaths, scratch, home } = context;
  const { state, history } = ledger;
  const site = current(state);
  const step = nameOf(site);
  const { phase } = state;
  const post = {
    run: id,
    step,
    folder: history.start.folder,
    scratch,
    home,
    guarded: [...protectedPaths, ...withCallees(runbook).map(({ file }) => file), ...Object.keys(history.start.files)],
    denials: state.denials,
  };
  if (phase.is === "ended")
    return { ...post, step: undefined, turn: "nobody", next: "The run has ended. Tell the user how it ended." };

  const waitsFor = phase.is === "waiting" ? phase.for : history.question?.for;
  if (waitsFor === "task" && state.task) {
    const { scope, cwd } = showStep(runbookAt(runbook, site), stepAt(runbook, site), site.values);
    const next = `Do the task "${step}" within its rights, then finish it, as failed if it cannot be done.`;
    return { ...post, turn: "agent", next, task: { ...state.task, scope, cwd, risk: stepAt(runbook, site).risk } };
  }
  if (waitsFor === "decision") {
    const cases = history.question?.choices.map((label) => JSON.stringify(label)) ?? [];
    return { ...post, turn: "agent", next: `Choose a case of the decision "${step}": ${series(cases, "or")}.` };
  }
  if (waitsFor === undefined || waitsFor === "task")
    return { ...post, turn: "supervisor", next: `rbk itself carries out step "${step}". Advance the run.` };
  const next = `Only a person can ${WHAT_A_PERSON_DOES[waitsFor]} step "${step}". Tell the user to see \`rbk status ${id}\` in a terminal of their own, and advance the run once they have answered.`;
  return { ...post, turn: "person", next };
}
