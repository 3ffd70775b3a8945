import { dirname } from "node:path";
import {
  FileValidator,
  type Format,
  findRunbooks,
  InvalidFileError,
  identityOf,
  isLookedUp,
  type LoadOptions,
  type Profile,
  pathOf,
  SettingsLoader,
  sourcesOf,
  UsageError,
  type Validation,
} from "rbk/validator";
import { FORMATS } from "../diagnostics/formats.js";
import { withoutCommands } from "../diagnostics/github.js";
import { formatPretty } from "../diagnostics/pretty.js";
import type { Totals } from "../diagnostics/report.js";
import { oneLine, unexpected } from "../diagnostics/text.js";
import { resolveRunbook } from "../resolve.js";
import { print } from "../standard-streams.js";
import { styleFor } from "../style.js";
import { LARGE_BATCH, tuneForBatch } from "../v8-flags.js";

export interface ValidateOptions {
  format: keyof typeof FORMATS;
  profile?: Profile;
  from?: Format;
  strict?: boolean;
  fix?: boolean;
}

/** Reports what could not be done, and lets the rest go on. */
export type Complain = (problem: string) => void;

/** A validator keeps each runbook that is called, so one is used for only so many files. */
const FILES_PER_VALIDATOR = 100;

const tell = (text: string) => process.stderr.write(withoutCommands(text));

/** A folder stands for every runbook under it, so only what is no path is looked up. */
async function filesNamed(name: string, complain: Complain): Promise<string[]> {
  if (isLookedUp(name)) {
    try {
      return [await resolveRunbook(name)];
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      complain(error.message);
      return [];
    }
  }
  const { files, faults } = findRunbooks(pathOf(name));
  for (const fault of faults) complain(`${fault.path}: ${fault.message}`);
  return files;
}

/** Each runbook that the paths name, once, under the first name that it was found by. */
export async function filesIn(paths: readonly string[], complain: Complain): Promise<string[]> {
  const files = new Map<string, string>();
  for (const path of new Set(paths)) {
    for (const file of await filesNamed(path, complain)) {
      const identity = identityOf(file);
      if (!files.has(identity)) files.set(identity, file);
    }
  }
  return [...files.values()];
}

/** The files whose settings can be read. Each fault in the others' is told once. */
function withSettings(files: string[], settings: SettingsLoader, complain: Complain): string[] {
  const told = new Set<string>();
  return files.filter((file) => {
    try {
      return settings.forFolders(dirname(file));
    } catch (error) {
      if (!(error instanceof InvalidFileError)) throw error;
      if (!told.has(error.message)) {
        tell(formatPretty(error.diagnostics, error.sources, styleFor(process.stderr)));
        complain(`${error.sources[0]?.file} is not valid, so the runbooks under it were not validated`);
      }
      told.add(error.message);
      return false;
    }
  });
}

/** A fault of rbk's own on one file must not hide the others, nor leave a report half written. */
function* validateEach(files: readonly string[], options: LoadOptions, complain: Complain): Iterable<Validation> {
  let validator = new FileValidator(options);
  for (const [index, file] of files.entries()) {
    try {
      yield validator.validate(file);
    } catch (error) {
      if (process.env.RBK_DEBUG) throw error;
      complain(`cannot validate ${file}: ${unexpected(error)}`);
    }
    if ((index + 1) % FILES_PER_VALIDATOR === 0) validator = new FileValidator(options);
  }
}

export async function validate(paths: readonly string[], options: ValidateOptions): Promise<number> {
  const totals: Totals = { files: 0, errors: 0, warnings: 0, invalid: 0, problems: [] };
  const complain: Complain = (problem) => {
    totals.problems.push(problem);
    tell(`rbk: ${oneLine(problem)}\n`);
  };
  const settings = new SettingsLoader();
  // A fault in the user's own settings would be a fault for every file.
  settings.forFolders();
  const files = withSettings(await filesIn(paths, complain), settings, complain);
  if (files.length >= LARGE_BATCH) await tuneForBatch();
  const loadOptions = { profile: options.profile, from: options.from, settings };

  if (options.fix) {
    const { fix, fixOrder } = await import("./validate-fix.js");
    for (const validation of validateEach(fixOrder(files, complain), loadOptions, complain)) {
      const change = fix(validation, complain);
      if (change !== undefined) tell(`Fixed ${oneLine(`${validation.source.file}: ${change}`)}\n`);
    }
  }

  const report = FORMATS[options.format]();
  if (report.start) await print(report.start());
  for (const validation of validateEach(files, loadOptions, complain)) {
    const { diagnostics, source } = validation;
    totals.files++;
    if (diagnostics.length === 0) continue;
    const errors = diagnostics.filter(({ severity }) => severity === "error").length;
    totals.errors += errors;
    totals.warnings += diagnostics.length - errors;
    if (errors > 0 || options.strict || settings.forFolders(dirname(source.file)).strict) totals.invalid++;
    await print(report.file(diagnostics, sourcesOf(validation)));
  }
  await print(report.end(totals));
  return totals.problems.length > 0 ? 2 : totals.invalid > 0 ? 1 : 0;
}
