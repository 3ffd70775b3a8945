// The three sources of a recording, and the drafting that follows.
import { MASK, sha256, type Transcript } from "rbk/supervisor";
import { count, UsageError } from "rbk/validator";
import { secretOptions } from "./hook.js";
import { commandsOfTasks, type TaskWork } from "./run.js";
import { recordShell, type ShellOptions } from "./shell/index.js";
import { isCommand, type RecordedEntry, Recording } from "./work.js";

export { draftRunbook } from "./draft/index.js";
export { discardRecording, recordResult, startRecording, stopRecording } from "./hook.js";
export { findHook } from "./hook-search.js";

export interface Gathered {
  recording: Recording;
  /** What its source has to say of it. */
  remarks: string[];
}

export async function fromShell(options: ShellOptions): Promise<Gathered> {
  // Settings that cannot be read must be refused before the work.
  const { patterns } = secretOptions(process.cwd());
  const { commands, secrets, remarks } = await recordShell(options);
  const variables = [...secrets].flatMap(([value, name]) => (name ? [[name, value]] : []));
  const recording = new Recording({ patterns, env: { ...Object.fromEntries(variables), ...process.env } });
  for (const value of secrets.keys()) recording.addSecret(value);
  for (const command of commands) recording.add(command);
  return { recording, remarks };
}

export async function fromRun(transcript: Transcript): Promise<Gathered> {
  const { run, status, ending } = await transcript.summary();
  if (!ending) throw new UsageError(`run ${run} is ${status}; record it once it has ended`);
  const tasks = await commandsOfTasks(transcript);
  if (tasks.length === 0)
    throw new UsageError(`run ${run} came to no task, so its runbook already says all that it did`);
  const passed = tasks.filter(({ outcome }) => outcome === "passed");
  if (passed.length === 0) throw new UsageError(`no task of run ${run} passed, so there is no work to repeat`);
  const recording = new Recording(secretOptions(process.cwd()));
  for (const entry of passed.flatMap(entriesOf)) addMasked(recording, entry);

  const failed = tasks.length - passed.length;
  const denied = passed.reduce((sum, task) => sum + task.denied, 0);
  const unknown = passed.flatMap(({ commands }) => commands).filter(({ execution }) => execution === undefined).length;
  const remarks = [
    failed > 0 &&
      `Left out: ${count(failed, "attempt")} at a task that did not pass. What was changed there is missing here.`,
    denied > 0 && `Left out: ${count(denied, "call")} that the supervisor denied.`,
    unknown > 0 &&
      `The harness ran ${count(unknown, "command")} itself, so the journal has no result, and a failed try may be among the steps.`,
  ].filter((remark) => remark !== false);
  return { recording, remarks };
}

/** A mask whose place does not say what it hides, as `--password` would, is a secret of its own. */
function addMasked(recording: Recording, entry: RecordedEntry): void {
  const standIns: string[] = [];
  if (isCommand(entry) && entry.command.includes(MASK) && keepsMask(entry)) {
    const command = entry.command.replaceAll(MASK, (_, at) => {
      standIns.push(`x${sha256(`${at} ${entry.command}`)}`);
      return standIns.at(-1) as string;
    });
    recording.add({ ...entry, command });
  } else recording.add(entry);
  for (const standIn of standIns) recording.addSecret(standIn);
}

function keepsMask(entry: RecordedEntry): boolean {
  const trial = new Recording();
  trial.add(entry);
  return trial.toStored().entries.some((stored) => isCommand(stored) && stored.command.includes(MASK));
}

function entriesOf({ commands, tools }: TaskWork): RecordedEntry[] {
  const placed: [number, RecordedEntry][] = [
    ...tools.map(({ tool, subject, cwd, after }): [number, RecordedEntry] => [
      after,
      { tool, cwd, paths: subject?.split("\n") },
    ]),
    ...commands.map((command, index): [number, RecordedEntry] => [
      index,
      // One that was stopped has no exit code, and has failed.
      { ...command, exitCode: command.isUnfinished ? command.exitCode || 143 : command.exitCode, hasOwnShell: true },
    ]),
  ];
  return placed.sort(([a], [b]) => a - b).map(([, entry]) => entry);
}
