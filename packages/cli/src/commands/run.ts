import {
  MissingInputsError,
  MissingOnMachineError,
  NotAllowedError,
  type Run,
  readValue,
  type StartOptions,
  type Supervisor,
} from "rbk/supervisor";
import {
  type Format,
  type Profile,
  printable,
  readDataFile,
  typeName,
  UsageError,
  type ValidRunbook,
  validateFile,
} from "rbk/validator";
import { refuseInvalid } from "../invalid.js";
import { resolveRunbook } from "../resolve.js";
import { onlyChecks } from "../run/checks-only.js";
import { type DriveFlags, drive } from "../run/drive.js";
import { givenValues } from "../run/given.js";
import { allowFlags, formatPlan } from "../run/plan.js";
import { askValues, hasTerminal, readLine } from "../run/prompt.js";
import { formatValues } from "../run/summary.js";
import { type SupervisorFlags, supervisorFor } from "../run/supervisor.js";
import { indent, oneLine, printJson } from "../run/text.js";
import type { WriteFlags } from "../run/write-outputs.js";
import { styleFor } from "../style.js";
import { optimizeLater } from "../v8-flags.js";

interface ResumeFlags extends SupervisorFlags, DriveFlags, WriteFlags {
  ignoreMissing?: boolean;
}

interface RunFlags extends ResumeFlags {
  input?: string[];
  reason?: string;
  dryRun?: boolean;
  checksOnly?: boolean;
  profile?: Profile;
  from?: Format;
}

export async function run(reference: string, flags: RunFlags): Promise<number> {
  const supervisor = supervisorFor(flags);
  const validation = validateFile(await resolveRunbook(reference), { profile: flags.profile, from: flags.from });
  // Once a flag has changed, V8 rejects all cached code: that of Node's own modules, and of what validating loads.
  process.getBuiltinModule?.("node:child_process");
  await optimizeLater();
  const { runbook: whole, translation } = validation;
  const style = styleFor(process.stderr);
  if (!whole) return refuseInvalid(validation, "nothing ran");
  const safer = "give it with --inputs-file, through its variable, or at the prompt";
  const given = givenValues("--input", flags.input, flags.inputsFile, whole.inputs, safer);
  const { runbook, inputs } = flags.checksOnly
    ? onlyChecks(whole, given, translation)
    : { runbook: whole, inputs: given };
  const options = { inputs, reason: flags.reason, ignoreMissing: flags.ignoreMissing };

  if (flags.dryRun || flags.profile === "R0") {
    const plan = await supervisor.plan(runbook, options);
    if (flags.json) printJson(plan);
    else process.stdout.write(formatPlan(plan, styleFor(process.stdout)));
    return 0;
  }
  const write = (await writing(flags))?.prepareWriter(translation, flags);
  const started = await start(supervisor, runbook, options);
  process.stderr.write(
    `${style.bold(`Run ${started.id}`)} of ${runbook.id}: ${oneLine(runbook.title)}\n${formatValues(started.inputs)}\n`,
  );
  const exitCode = await drive(started, flags);
  return write ? write(supervisor, started, exitCode) : exitCode;
}

const writing = async ({ write, writeCopy }: WriteFlags) =>
  write || writeCopy ? await import("../run/write-outputs.js") : undefined;

/** At a terminal, asks for the inputs and the rights that are lacking. Elsewhere, says how to give them. */
async function start(supervisor: Supervisor, runbook: ValidRunbook, options: StartOptions): Promise<Run> {
  try {
    return await supervisor.start(runbook, options);
  } catch (error) {
    if (error instanceof MissingOnMachineError) {
      throw new UsageError(
        `${error.message}\nNothing ran. If an earlier step provides it, or this run will not come to that step, add --ignore-missing.`,
      );
    }
    if (error instanceof MissingInputsError && hasTerminal()) {
      const typed = await askValues(
        error.inputs.map((input) => ({
          ...input,
          type: input.values?.join(" | ") ?? typeName(input),
          faultOf: (text: string) => readValue(input, text).fault,
        })),
      );
      if (typed) return start(supervisor, runbook, { ...options, inputs: { ...options.inputs, ...typed } });
    }
    if (!(error instanceof NotAllowedError)) throw error;
    if (hasTerminal() && !options.allow && (await grants(runbook, error)))
      return start(supervisor, runbook, { ...options, allow: error.capabilities });
    throw new UsageError(`${error.message}\nNothing ran. To allow them, add: ${allowFlags(error.capabilities)}`);
  }
}

async function grants(runbook: ValidRunbook, { capabilities, noSandbox }: NotAllowedError): Promise<boolean> {
  const why = noSandbox ? `${printable(noSandbox)}; with "host" it runs without one.\n` : "";
  process.stderr.write(
    `${runbook.id} asks for capabilities that your allowlist lacks:\n${indent(capabilities.join("\n"), "  ")}${why}`,
  );
  return /^y(es)?$/i.test((await readLine("Allow them for this run? (yes or no): "))?.trim() ?? "");
}

async function open(id: string, flags: ResumeFlags): Promise<Run> {
  const opened = await supervisorFor(flags).open(id, flags);
  if (flags.inputsFile !== undefined) await opened.giveSecrets(readDataFile(flags.inputsFile));
  return opened;
}

export async function resume(id: string, flags: ResumeFlags): Promise<number> {
  const opened = await open(id, flags);
  const writer = await writing(flags);
  const write = writer?.prepareWriter(writer.pagesOf(opened.runbook), flags);
  const exitCode = await drive(opened, flags);
  return write ? write(supervisorFor(flags), opened, exitCode) : exitCode;
}

export async function rollback(id: string, flags: ResumeFlags & { skip?: string[]; note?: string }): Promise<number> {
  const opened = await open(id, flags);
  return drive(opened, flags, (options) => opened.rollback({ ...options, skip: flags.skip, note: flags.note }));
}
