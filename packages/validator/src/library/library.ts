import { FileValidator, type LoadOptions } from "../files/load.js";
import { SettingsLoader } from "../settings.js";
import { collect } from "./collect.js";
import type { Entry, Searchable } from "./entry.js";
import { type Health, healthOf } from "./health.js";
import { Searcher } from "./searcher.js";
import { shippedHealth } from "./shipped.js";

/** The runbooks of a project and of the standard library, as they were when it was opened. */
export class Library extends Searcher {
  /** The project's, then the standard library's. */
  readonly entries: readonly Entry[];
  /** Why some of the project's runbooks may be missing, as a clause. */
  readonly gap: string | undefined;
  /** The entries with all the words that they are found by. */
  readonly searchable: readonly Searchable[];

  constructor(folder: string) {
    const { runbooks, gap } = collect(folder);
    super(runbooks);
    this.searchable = runbooks;
    this.entries = runbooks.map(({ entry }) => entry);
    this.gap = gap;
  }

  /** Validates these now, from their files. It costs far more than a search, so give it only what is to be shown. */
  check<Some extends Entry>(entries: readonly Some[], options: LoadOptions = {}): (Some & Health)[] {
    const settings = options.settings ?? new SettingsLoader();
    // A fault in the user's own settings is no fault of a runbook's.
    settings.forFolders();
    const validator = new FileValidator({ ...options, settings });
    return entries.map((entry) => ({
      ...entry,
      ...(shippedHealth(entry.file, { ...options, settings }) ?? healthOf(entry.file, validator)),
    }));
  }
}
