import type { Run } from "rbk/supervisor";
import { UsageError } from "rbk/validator";
import { printResult } from "../run/drive.js";
import { givenValues } from "../run/given.js";
import { supervisorFor } from "../run/supervisor.js";
import { oneLine, printJson } from "../run/text.js";

interface AnswerFlags {
  code?: string;
  note?: string;
  question?: number;
  json?: boolean;
  value?: string[];
  valuesFile?: string;
}

export async function answer(id: string, choice: string, flags: AnswerFlags): Promise<number> {
  const run = await supervisorFor().open(id);
  const { waiting } = await run.status();
  if (waiting?.for === "approval" && choice === "approve" && flags.code === undefined) {
    throw new UsageError(
      `an approval must quote its code; read the question with \`rbk status ${run.id}\`, then use \`rbk approve ${run.id} --code <code>\``,
    );
  }
  const wanted = (waiting?.values ?? []).map((value) => ({ ...value, list: value.type.startsWith("list of ") }));
  const values = givenValues(
    "--value",
    flags.value,
    flags.valuesFile,
    wanted,
    "give it with --values-file, or at the prompt of `rbk resume`",
  );
  const wasDriven = await run.isDriven();
  await run.answer({
    choice,
    code: flags.code,
    note: flags.note,
    values,
    question: flags.question ?? (waiting?.choices.includes(choice) ? waiting.id : undefined),
  });
  const next = wasDriven ? "The process that drives the run goes on." : `Go on with:\n  rbk resume ${run.id}`;
  return confirm(run, `Recorded "${oneLine(choice)}" for step "${waiting?.step}". ${next}\n`, flags);
}

async function confirm(run: Run, text: string, { json }: { json?: boolean }): Promise<number> {
  (json ? process.stderr : process.stdout).write(text);
  if (json) printJson(await run.status());
  return 0;
}

export const approve = (id: string, flags: AnswerFlags): Promise<number> => answer(id, "approve", flags);

export const deny = (id: string, flags: AnswerFlags): Promise<number> => answer(id, "deny", flags);

export async function note(id: string, words: string[], flags: { json?: boolean }): Promise<number> {
  const run = await supervisorFor().open(id);
  await run.note(words.join(" "));
  return confirm(run, `Noted in run ${run.id}.\n`, flags);
}

export async function abort(id: string, flags: { note?: string; json?: boolean }): Promise<number> {
  const run = await supervisorFor().open(id);
  printResult(await run.abort({ note: flags.note }), flags);
  return 0;
}
