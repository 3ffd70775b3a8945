import { dirname, join, relative, resolve } from "node:path";
import { InvalidFileError } from "../diagnostic.js";
import type { ValidRunbook } from "../model/runbook.js";
import { type Settings, SettingsLoader } from "../settings.js";
import type { SourceFile } from "../source/source-file.js";
import { UsageError } from "../usage-error.js";
import { type Resolver, type Validation, Validator, type ValidatorOptions } from "../validator.js";
import { isLibraryName, isSpecial, NOT_A_FILE, packageRoot, pathOf, runbookFile } from "./find.js";
import { neighboursOf } from "./neighbours.js";
import { readSource } from "./read-source.js";

export interface LoadOptions extends Pick<ValidatorOptions, "profile" | "from" | "resolve"> {
  /** Default: the user's and the project's settings files, and the environment. */
  settings?: SettingsLoader;
}

export const resolveFile: Resolver = (reference, from) => {
  try {
    const path = isLibraryName(reference) ? join(packageRoot(), reference) : resolve(dirname(from), reference);
    const file = runbookFile(path);
    return isSpecial(file) ? { fault: NOT_A_FILE } : readSource(relative("", file));
  } catch (error) {
    if (error instanceof InvalidFileError) return { fault: error.diagnostics[0]?.message ?? error.message };
    if (error instanceof UsageError) return { fault: error.message };
    throw error;
  }
};

/** Validates files, each under the settings of its own project. */
export class FileValidator {
  readonly #validators = new Map<Settings, Validator>();
  readonly #settings: SettingsLoader;

  constructor(private readonly options: LoadOptions = {}) {
    this.#settings = options.settings ?? new SettingsLoader();
  }

  /** A fault in the file is a diagnostic. A fault in the settings is thrown. `source` is read in the file's place. */
  validate(file: string, source?: SourceFile): Validation {
    const settings = this.#settings.forFolders(dirname(file));
    const validator =
      this.#validators.get(settings) ??
      new Validator({
        ...settings,
        profile: this.options.profile ?? settings.profile,
        from: this.options.from,
        resolve: this.options.resolve ?? resolveFile,
        neighbours: neighboursOf,
      });
    this.#validators.set(settings, validator);
    try {
      return validator.validate(source ?? readSource(file));
    } catch (error) {
      if (!(error instanceof InvalidFileError) || !error.sources[0]) throw error;
      return { source: error.sources[0], diagnostics: [...error.diagnostics], fixed: () => undefined };
    }
  }
}

/** The runbook file that a file, a folder or `std/<id>` names. Throws a `UsageError` if it names none. */
export function fileAt(reference: string): string {
  try {
    return runbookFile(pathOf(reference));
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`cannot load ${reference}: ${error.message}`) : error;
  }
}

/** Validates the runbook that a file, a folder or `std/<id>` names. Throws a `UsageError` if it names none. */
export function validateFile(reference: string, options?: LoadOptions): Validation {
  return new FileValidator(options).validate(fileAt(reference));
}

/** Rejects with an `InvalidFileError`, which has the diagnostics, if the runbook is not valid. */
export async function loadRunbook(reference: string, options?: LoadOptions): Promise<ValidRunbook> {
  const validation = validateFile(reference, options);
  if (!validation.runbook) throw new InvalidFileError(validation.diagnostics, sourcesOf(validation));
  return validation.runbook;
}

/** The text of each file that the diagnostics may point into. */
export const sourcesOf = ({ source, translation }: Validation): SourceFile[] => translation?.sources ?? [source];
