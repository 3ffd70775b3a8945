const MiB = 1024 * 1024;

export const LIMITS = {
  fileBytes: 4 * MiB,
  nesting: 100,
  steps: 1000,
  retries: 1000,
  /** How often a person may choose `retry` for one step. */
  askedRetries: 10,
  callDepth: 8,
  executions: 100_000,
  outputBytes: 16 * MiB,
  valueBytes: 64 * 1024,
  /** Of a regular expression, as written and with its counted repeats written out. */
  regexSize: 10_000,
  diagnostics: 2000,
  listItems: 100,
  /** How many folders are searched for a project's runbooks where git cannot list them. */
  projectFolders: 20_000,
} as const;
