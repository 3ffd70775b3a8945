import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, resolve } from "node:path";
import {
  causeOf,
  copyAt,
  type Format,
  findRunbooks,
  InvalidFileError,
  neighboursOf,
  type Resolver,
  readSource,
  resolveFile,
  type Settings,
  SettingsLoader,
  sourcesOf,
  UsageError,
  Validator,
  type ValidRunbook,
} from "rbk/validator";
import type { Snapshot } from "./snapshot.js";

/** Most runbooks are the same on both sides. These call nothing, and go by all that their validation depends on. */
const selfContained = new Map<string, ValidRunbook>();

/** The work tree, or a revision. A runbook's callees, files and settings come from the same one. */
export class Side {
  readonly #settings = new SettingsLoader();
  readonly #validators = new Map<Settings, Validator>();

  constructor(
    private readonly from: Format | undefined,
    private readonly snapshot?: Snapshot,
  ) {}

  kindOf(path: string): "folder" | "file" | undefined {
    this.snapshot?.fetch(path, true);
    if (!existsSync(path)) return undefined;
    return statSync(path).isDirectory() ? "folder" : "file";
  }

  runbooksUnder(folder: string): string[] {
    const { files, faults } = findRunbooks(folder);
    const fault = faults.find(({ message }) => !message.startsWith("no runbook is"));
    if (fault) throw new UsageError(`cannot search ${fault.path}: ${fault.message}`);
    return files;
  }

  /** Throws an `InvalidFileError` if it is not valid. */
  load(file: string): ValidRunbook {
    const settings = this.#settings.forFolders(dirname(file));
    const validator =
      this.#validators.get(settings) ??
      new Validator({ ...settings, from: this.from, resolve: this.#resolve, neighbours: this.#neighbours });
    this.#validators.set(settings, validator);
    const source = readSource(file);
    const key = `${JSON.stringify([basename(file), this.from, settings.profile, settings.programs])}\n${source.text}`;
    const original = selfContained.get(key);
    if (original) return copyAt(original, resolve(file));
    const validation = validator.validate(source);
    if (validation.runbook?.callDepth === 0 && !validation.translation) selfContained.set(key, validation.runbook);
    if (validation.runbook) return validation.runbook;
    const errors = validation.diagnostics.filter(({ severity }) => severity === "error");
    throw new InvalidFileError(errors, sourcesOf(validation));
  }

  readonly digest = (file: string): string | undefined => {
    this.snapshot?.fetch(file);
    try {
      const isFile = statSync(file, { throwIfNoEntry: false })?.isFile();
      return isFile ? createHash("sha256").update(readFileSync(file)).digest("hex") : undefined;
    } catch (error) {
      throw new UsageError(`cannot read ${file}: ${causeOf(error)}`);
    }
  };

  readonly #resolve: Resolver = (reference, from) => {
    if (this.snapshot?.holds(from) && !isAbsolute(reference)) this.snapshot.fetch(resolve(dirname(from), reference));
    return resolveFile(reference, from);
  };

  readonly #neighbours: typeof neighboursOf = (file) => {
    const [{ snapshot }, neighbours] = [this, neighboursOf(file)];
    if (!snapshot?.holds(file)) return neighbours;
    return {
      read(name) {
        snapshot.fetch(resolve(dirname(file), name));
        return neighbours.read(name);
      },
      list: (folder) => snapshot.list(resolve(dirname(file), folder)),
    };
  };
}
