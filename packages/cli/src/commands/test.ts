import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { findTests, loadTests, type TestResult, testFileFor } from "rbk/supervisor";
import {
  causeOf,
  type Format,
  InvalidFileError,
  identityOf,
  isLookedUp,
  quote,
  resolveRunbook,
  UsageError,
} from "rbk/validator";
import { withoutCommands } from "../diagnostics/github.js";
import { safeJson } from "../diagnostics/report.js";
import { oneLine, unexpected } from "../diagnostics/text.js";
import { saveFile } from "../save-file.js";
import { styleFor } from "../style.js";
import { optimizeLater } from "../v8-flags.js";
import { junitXml } from "./test-junit.js";
import { formatFile, formatTotals } from "./test-pretty.js";
import { exitCodeOf, type FileReport, type TestReport, totalsOf } from "./test-report.js";

export interface TestOptions {
  name?: string;
  requireCoverage?: boolean;
  from?: Format;
  junit?: string;
  json?: boolean;
  verbose?: boolean;
}

const print = (text: string) => process.stdout.write(withoutCommands(text));

const folded = (text: string) => text.normalize("NFC").toLowerCase();

/** Each file once, under the first name that it was found by. */
const distinct = (files: string[]) =>
  [...new Map(files.toReversed().map((file) => [identityOf(file), file])).values()].reverse();

async function search(paths: readonly string[]): Promise<{ files: string[]; untested: string[]; problems: string[] }> {
  const [files, untested, problems]: [string[], string[], string[]] = [[], [], []];
  for (const path of new Set(paths)) {
    try {
      const found = findTests(isLookedUp(path) ? await resolveRunbook(path) : path);
      files.push(...found.files);
      untested.push(...found.untested);
      problems.push(...found.faults.map((fault) => `${fault.path}: ${fault.message}`));
      const [first] = found.untested;
      if (first !== undefined && found.files.length === 0)
        problems.push(`${path}: no tests were found; write them in ${testFileFor(first)}`);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problems.push(error.message);
    }
  }
  return { files: distinct(files), untested: distinct(untested), problems };
}

async function runFile(file: string, { name, from }: TestOptions): Promise<Omit<FileReport, "seconds">> {
  try {
    const suite = loadTests(file, { from });
    const report = { file, runbook: suite.runbookFile, diagnostics: [], sources: [suite.source] };
    if (name === undefined) {
      const { tests, coverage } = await suite.run();
      return { ...report, tests, coverage };
    }
    const tests: TestResult[] = [];
    for (const test of suite.tests) if (folded(test.name).includes(folded(name))) tests.push(await test.run());
    return { ...report, tests };
  } catch (error) {
    if (!(error instanceof InvalidFileError)) throw error;
    const diagnostics = error.diagnostics.filter(({ severity }) => severity === "error");
    return { file, tests: [], diagnostics, sources: error.sources };
  }
}

function writeJunit(file: string, report: TestReport): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    saveFile(file, junitXml(report));
  } catch (error) {
    report.problems.push(`cannot write ${file}: ${causeOf(error)}`);
  }
}

export async function test(paths: readonly string[], options: TestOptions): Promise<number> {
  const { name, junit, json, verbose = false, requireCoverage: requiresCoverage = false } = options;
  if (name !== undefined && requiresCoverage)
    throw new UsageError("coverage is that of all a runbook's tests, so --require-coverage cannot go with --name");
  // `--junit runbook.test.yaml`, with the report's name forgotten, must not overwrite the tests.
  if (junit !== undefined && /\.(ya?ml|json|md)$/i.test(junit))
    throw new UsageError(
      `--junit takes the file to write, and ${quote(junit)} is not a name for XML; try --junit report.xml`,
    );

  // Tests end before most of what V8 would optimise is used again.
  await optimizeLater();
  const { files, untested, problems } = await search(paths);
  const report: TestReport = { files: [], untested, problems, requiresCoverage };
  const view = { style: styleFor(process.stdout), verbose, requiresCoverage };
  for (const file of files) {
    try {
      const start = performance.now();
      const result = { ...(await runFile(file, options)), seconds: (performance.now() - start) / 1000 };
      if (result.tests.length + result.diagnostics.length === 0) continue;
      report.files.push(result);
      if (!json) print(formatFile(result, view));
    } catch (error) {
      if (process.env.RBK_DEBUG) throw error;
      problems.push(`cannot test ${file}: ${error instanceof UsageError ? error.message : unexpected(error)}`);
    }
  }
  // A runbook may have its tests elsewhere, in a file that names it.
  const tested = new Set(report.files.flatMap(({ runbook }) => (runbook === undefined ? [] : identityOf(runbook))));
  report.untested = name === undefined ? untested.filter((file) => !tested.has(identityOf(file))) : [];
  if (report.files.length + problems.length === 0) problems.push(`no test has ${quote(name)} in its name`);
  if (junit !== undefined) writeJunit(junit, report);

  const code = exitCodeOf(report);
  if (json) {
    const results = report.files.map(({ sources: _, seconds: __, ...file }) => file);
    const all = { passed: code === 0, totals: totalsOf(report), files: results, untested: report.untested, problems };
    process.stdout.write(`${safeJson(all)}\n`);
  } else if (report.files.length > 0) print(formatTotals(report, view));
  for (const problem of problems) process.stderr.write(withoutCommands(`rbk: ${oneLine(problem)}\n`));
  return code;
}
