import { dirname, relative, resolve } from "node:path";
import { describeFailures, loadTests } from "rbk/supervisor";
import {
  count,
  type Diagnostic,
  InvalidFileError,
  resolveFile,
  SourceFile,
  summarize,
  UsageError,
  type Validation,
  Validator,
  validateFile,
} from "rbk/validator";
import { locate } from "./runbooks.js";
import { BOOLEAN, INTEGER, listOf, object, TEXT, TEXTS } from "./schema.js";
import type { AgentSession } from "./session.js";
import { block, clip, line } from "./text.js";
import { defineTool } from "./tool.js";

const MOST_DIAGNOSTICS = 30;
const MOST_FAILURES = 5;

export const DIAGNOSTICS = listOf(
  object({ file: TEXT, line: INTEGER, column: INTEGER, severity: TEXT, rule: TEXT, message: TEXT }),
);

/** Errors first. */
export function shownDiagnostics(session: AgentSession, all: readonly Diagnostic[]) {
  const [errors, warnings] = ["error", "warning"].map((kind) => all.filter(({ severity }) => severity === kind)) as [
    Diagnostic[],
    Diagnostic[],
  ];
  const diagnostics = [...errors, ...warnings].slice(0, MOST_DIAGNOSTICS).map((each) => ({
    file: line(relative(session.folder, each.file)),
    ...{ line: each.line, column: each.column, severity: each.severity, rule: each.rule },
    message: line(summarize(each), 1000),
  }));
  const lines = [
    ...diagnostics.map((d) => `${d.file}:${d.line}:${d.column}: ${d.severity} ${d.rule}: ${d.message}`),
    all.length > diagnostics.length && `These are the first ${diagnostics.length}.`,
  ];
  return { errors, warnings, diagnostics, lines };
}

export const validate = defineTool({
  name: "rbk_validate",
  title: "Validate a runbook",
  description:
    "Checks a runbook, from a file or from text, and gives each fault with its line and its cure. With `test`, also runs the test file beside it, on scripted output. No command is ever run.",
  acts: false,
  input: {
    path: { type: "string", description: "The runbook's file or name. With `text`, where that would be saved" },
    text: { type: "string", description: "A runbook that is not saved yet" },
    test: { type: "boolean", description: "Also run the saved runbook's tests" },
  },
  output: object(
    {
      valid: BOOLEAN,
      errors: INTEGER,
      warnings: INTEGER,
      diagnostics: DIAGNOSTICS,
      tests: object({ passed: BOOLEAN, total: INTEGER, failed: INTEGER, failures: TEXTS, untestedRoutes: TEXTS }),
      next: TEXT,
    },
    ["valid", "errors", "warnings", "diagnostics", "next"],
  ),
  async handle(session, { path, text, test }) {
    if (test && text !== undefined)
      throw new UsageError("Tests run only on a saved runbook. Save it and its tests, and give `path` without `text`.");
    const { runbook, diagnostics: all, source } = await validation(session, path, text);
    const { errors, warnings, diagnostics, lines } = shownDiagnostics(session, all);
    const tests = test && runbook ? await runTests(source.file) : undefined;
    const next = !runbook
      ? "Fix the errors, and validate again."
      : tests?.passed === false
        ? "Fix the runbook or its tests, and validate again."
        : warnings.length > 0
          ? "It can be run. Fix the warnings if you can."
          : "It can be run.";
    return {
      data: { valid: !!runbook, errors: errors.length, warnings: warnings.length, diagnostics, tests, next },
      lines: [
        `${runbook ? "Valid" : "Not valid"}: ${count(errors.length, "error")}, ${count(warnings.length, "warning")}`,
        ...lines,
        tests &&
          `Tests: ${tests.total ? `${tests.total - tests.failed} of ${tests.total} passed` : "none could be run"}`,
        ...(tests?.failures ?? []).map((failure) => block("Failed", failure)),
        block("Routes that no test takes", tests?.untestedRoutes.join("\n")),
        `Next: ${next}`,
      ],
    };
  },
});

async function validation(session: AgentSession, path?: string, text?: string): Promise<Validation> {
  if (text !== undefined) {
    const file = resolve(session.folder, path ?? "runbook.yaml");
    const settings = session.settings.forFolders(dirname(file));
    return new Validator({ ...settings, resolve: resolveFile }).validate(new SourceFile(file, text));
  }
  if (path === undefined) throw new UsageError("rbk_validate was not called: it needs `path` or `text`");
  return validateFile(await locate(session, path), { settings: session.settings });
}

async function runTests(file: string) {
  try {
    const { passed, tests, coverage } = await loadTests(file).run();
    const failed = tests.filter((test) => !test.passed);
    return {
      ...{ passed, total: tests.length, failed: failed.length },
      failures: failed.slice(0, MOST_FAILURES).map((test) => clip(`${test.name}\n${describeFailures(test)}`, 3000)),
      untestedRoutes: coverage.missed.slice(0, MOST_DIAGNOSTICS).map(({ name }) => line(name)),
    };
  } catch (error) {
    if (!(error instanceof UsageError || error instanceof InvalidFileError)) throw error;
    return { passed: false, total: 0, failed: 0, failures: [clip(error.message, 8000)], untestedRoutes: [] };
  }
}
