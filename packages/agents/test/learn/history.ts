import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type LearnOptions, learn } from "rbk/agents";
import { type Run, ScriptedClock, ScriptedExecutor, type ScriptedResult, Supervisor } from "rbk/supervisor";
import { dataOf, loadRunbook, SourceFile } from "rbk/validator";
import { step } from "../../../../test/support/runs.js";
import { scratch } from "../../../../test/support/scratch.js";

type Fields = Record<string, unknown>;

export const task = (more: Fields = {}): Fields =>
  step("task", "work", { instruction: "Do the work.", risk: "write", uses: [], on_fail: "abort", ...more });

export interface Play {
  runbook?: string;
  inputs?: Fields;
  /** By step. A list has one for each execution, and its last repeats. */
  results?: Record<string, ScriptedResult | ScriptedResult[]>;
  /** What the agent does in a task: a command, one with its result, or a call that its harness makes. */
  calls?: (string | [string, ScriptedResult] | { tool: string; command?: string; path?: string })[];
  captures?: Fields;
  failed?: boolean;
  byPerson?: boolean;
  /** How long a person takes to answer. */
  waitMs?: number;
  /** The kind of question at which the run is left. */
  stopAt?: string;
}

/** A project with a store of its own. The real supervisor makes its runs, with scripted commands and a scripted clock. */
export function history(files: Record<string, string>) {
  const folder = scratch(files);
  const env = { HOME: folder, RBK_HOME: join(folder, "state") };
  const file = join(folder, Object.keys(files)[0]);
  const clock = new ScriptedClock(Date.UTC(2030, 0));

  async function play(script: Play = {}): Promise<string> {
    const { results = {}, calls = [], waitMs = 0 } = script;
    const queues = new Map(Object.entries(results).map(([id, list]) => [id, [list].flat()]));
    let ofAgent: ScriptedResult | undefined;
    const executor = new ScriptedExecutor(({ step: id }) => {
      const queue = queues.get(id) ?? [];
      const result = ofAgent ?? (queue.length > 1 ? queue.shift() : queue[0]) ?? {};
      clock.time += result.durationMs ?? 0;
      return result;
    });
    clock.time += 60_000;
    const supervisor = new Supervisor({ env, cwd: folder, clock, executor, allow: ["*"] });
    const runbook = await loadRunbook(script.runbook ? join(folder, script.runbook) : file);
    const run = await supervisor.start(runbook, { inputs: script.inputs, ignoreMissing: true });
    const answer = async () => {
      const { choices, code } = (await run.status()).waiting;
      clock.time += waitMs;
      await run.answer({ choice: choices[0], code, values: choices[0] === "done" ? script.captures : undefined });
    };
    const call = async (given: Play["calls"][number]) => {
      const [command, result = {}] = [given].flat();
      ofAgent = result as ScriptedResult;
      const make = () =>
        typeof command === "string" ? run.exec(command) : run.admit(command as Parameters<Run["admit"]>[0]);
      if ((await make()).decision === "ask") await answer().then(make);
      ofAgent = undefined;
    };
    for (
      let { waiting } = await run.advance();
      waiting && waiting.for !== script.stopAt;
      { waiting } = await run.advance()
    ) {
      if (waiting.for !== "task" || script.byPerson) await answer();
      else {
        for (const given of calls) await call(given);
        await run.finishTask({ captures: script.captures, failed: script.failed });
      }
    }
    return run.id;
  }

  return {
    folder,
    file,
    env,
    play,
    open: (run: string) => new Supervisor({ env, clock, executor: new ScriptedExecutor(() => ({})) }).open(run),
    async repeat(times: number, script: Play | ((n: number) => Play) = {}): Promise<string[]> {
      const runs: string[] = [];
      for (let n = 0; n < times; n++) runs.push(await play(typeof script === "function" ? script(n) : script));
      return runs;
    },
    async learn(options: LearnOptions = {}) {
      const learning = await learn(file, { env, dryRun: true, ...options });
      const read = (text?: string) => text && dataOf(new SourceFile(file, text));
      const on = (topic: string) => learning.findings.filter((finding) => finding.topic === topic);
      return { ...learning, on, next: read(learning.proposal?.text), nextTests: read(learning.proposal?.tests) };
    },
    edit: (from: string, to: string) => writeFileSync(file, readFileSync(file, "utf8").replace(from, to)),
    journalOf: (run: string) => join(env.RBK_HOME, "runs", run, "journal.jsonl"),
  };
}
