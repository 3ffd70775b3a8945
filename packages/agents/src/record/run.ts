// The work that a run's tasks did, as its journal and its stored output tell it.
import type { Journal, JournalRecord, Outcome } from "rbk/supervisor";
import { BoundedOutput, OUTPUT_BYTES } from "./bounded-output.js";
import type { RecordedCommand } from "./work.js";

/** A command of a task. Its secrets were masked before it reached the journal. */
export interface TaskCommand extends RecordedCommand {
  /** The number that its output is stored under. Absent if the harness ran it, and then nothing is known of its result. */
  execution?: number;
  /** It ran out of time, was stopped, or could not start. */
  isUnfinished?: boolean;
}

/** One attempt at a task. */
export interface TaskWork {
  /** The step's id, after those of the calls that led to it, joined by `/`. */
  step: string;
  execution: number;
  attempt: number;
  /** Absent while it is open. */
  outcome?: Outcome;
  commands: TaskCommand[];
  /** The allowed calls of other tools. `after` is how many of the commands came first. */
  tools: { tool: string; subject?: string; cwd: string; after: number }[];
  /** How many calls were denied. */
  denied: number;
}

interface StoredRun {
  records: readonly JournalRecord[];
  journal: Pick<Journal, "readOutput">;
}

/** Every attempt at a task, in order. Without `output` it reads no file, and each `isOutputKnown` is false. */
export async function commandsOfTasks({ records, journal }: StoredRun, { output = true } = {}): Promise<TaskWork[]> {
  const tasks: TaskWork[] = [];
  const running = new Map<number, TaskCommand>();
  let folder = "";
  let task: TaskWork | undefined;
  for (const record of records) {
    if (record.type === "run-started") folder = record.folder;
    else if (record.type === "step-started" && record.kind === "task") {
      const { step, execution, attempt } = record;
      task = { step, execution, attempt, commands: [], tools: [], denied: 0 };
      tasks.push(task);
    } else if (record.type === "step-finished" && record.execution === task?.execution) {
      task.outcome = record.outcome;
      task = undefined;
    } else if (record.type === "call-denied" && task) task.denied++;
    else if (record.type === "call-allowed" && task) {
      const { tool, subject, cwd = folder, execution } = record;
      if (tool !== "shell") {
        task.tools.push({ tool, subject, cwd, after: task.commands.length });
        continue;
      }
      const unknown = { exitCode: undefined, stdout: "", stderr: "", isOutputKnown: false };
      const command: TaskCommand = { command: subject ?? "", cwd, ...unknown };
      task.commands.push(command);
      if (execution !== undefined) running.set(execution, Object.assign(command, { execution, isUnfinished: true }));
    } else if (record.type === "call-finished") {
      const command = running.get(record.execution);
      if (!command) continue;
      command.exitCode = record.exit_code;
      command.durationMs = record.duration_ms;
      command.isUnfinished = record.ended !== "exited";
      if (output && !record.output_withheld) await addOutput(command, journal, record.execution, record.output);
    }
  }
  return tasks;
}

async function addOutput(
  command: TaskCommand,
  journal: StoredRun["journal"],
  execution: number,
  sizes: Record<string, number> = {},
): Promise<void> {
  command.isOutputKnown = true;
  for (const stream of ["stdout", "stderr"] as const) {
    const size = sizes[stream];
    if (!size) continue;
    const kept = new BoundedOutput();
    for await (const chunk of journal.readOutput(execution, stream)) if (!kept.add(chunk)) break;
    command[stream] = kept.text();
    if (size > OUTPUT_BYTES) command.isOutputCut = true;
    // Its file has been removed.
    if (kept.isEmpty) command.isOutputKnown = false;
  }
}
