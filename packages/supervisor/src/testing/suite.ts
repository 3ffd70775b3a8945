import { basename, dirname, relative } from "node:path";
import {
  FileValidator,
  InvalidFileError,
  type LoadOptions,
  locatorOf,
  readSource,
  resolveFile,
  SettingsLoader,
  SourceFile,
  series,
  sourcesOf,
  type Translation,
  UsageError,
  type ValidRunbook,
} from "rbk/validator";
import { type Coverage, coverageOf, edgeName } from "./coverage.js";
import { mismatchesOf } from "./expectations.js";
import { faultsOf } from "./faults.js";
import { findTests, runbooksBeside, testFileFor } from "./find.js";
import { readTestFile, type Test, type TestFile } from "./format.js";
import { TestFailedError, type TestResult } from "./result.js";
import type { Mismatch } from "./script.js";
import { Stage } from "./stage.js";

export interface RunbookTest {
  name: string;
  /** Resolves whether it passed or not. */
  run(): Promise<TestResult>;
  /** Rejects with a `TestFailedError` unless it passes. */
  verify(): Promise<TestResult>;
}

export interface SuiteResult {
  passed: boolean;
  tests: TestResult[];
  coverage: Coverage;
}

export interface TestSuite {
  /** The test file. */
  source: SourceFile;
  runbook: ValidRunbook;
  /** The runbook's file, by a path like that of the test file. */
  runbookFile: string;
  tests: RunbookTest[];
  /** Runs every test. */
  run(): Promise<SuiteResult>;
}

/** Any value may be a number or a boolean, where the file would have it as text. */
type Loose<T> = T extends string
  ? string extends T
    ? string | number | boolean
    : T
  : T extends object
    ? { [Key in keyof T]: Loose<T[Key]> }
    : T;

/** A test as the file has it, but that it needs no name. */
export type TestDefinition = Loose<Omit<Test, "name">> & { name?: string };

/** The user's own settings would make a verdict depend on the machine. The project's travel with the runbook. */
const validator = ({ from }: LoadOptions) =>
  new FileValidator({ from, settings: new SettingsLoader({ XDG_CONFIG_HOME: "/dev/null" }) });

/**
 * Reads a test file, or that of a runbook given by its file, its folder or `std/<id>`.
 * Throws an `InvalidFileError` for a fault in either file, and a `UsageError` unless the path means one test file.
 */
export function loadTests(path: string, options: Pick<LoadOptions, "from"> = {}): TestSuite {
  const file = readTestFile(readSource(onlyTestFile(path)));
  const validation = validator(options).validate(runbookFileOf(file));
  const { runbook, diagnostics, source, translation } = validation;
  if (!runbook) throw new InvalidFileError(diagnostics, sourcesOf(validation));
  return suiteOf(file, runbook, source.file, translation);
}

/** Runs one test that is given as data. Rejects with a `TestFailedError` unless it passes. */
export async function testRunbook(runbook: ValidRunbook, test: TestDefinition): Promise<TestResult> {
  const text = JSON.stringify({ tests: [{ name: runbook.id, ...test }] }, null, 2);
  const { tests } = suiteOf(readTestFile(new SourceFile("<test>", text)), runbook, relative("", runbook.file));
  return (tests[0] as RunbookTest).verify();
}

function onlyTestFile(path: string): string {
  const { files, untested, faults } = findTests(path);
  const [[only, other], [fault]] = [files, faults];
  if (fault) throw new UsageError(`cannot load ${fault.path}: ${fault.message}`);
  if (only === undefined)
    throw new UsageError(`${path} has no tests; write them in ${testFileFor(untested[0] ?? path)}`);
  if (other !== undefined) throw new UsageError(`${path} has several test files; name ${series(files, "or")}`);
  return only;
}

function runbookFileOf(file: TestFile): string {
  const { source, data } = file;
  const refuse = (message: string, help: string) => {
    file.refuse([
      {
        at: { path: [data.runbook === undefined ? "tests" : "runbook"], key: data.runbook === undefined },
        message,
        help,
      },
    ]);
    return "";
  };
  if (data.runbook !== undefined) {
    const found = resolveFile(data.runbook, source.file);
    if (!("fault" in found)) return found.file;
    return refuse(`cannot test this runbook: ${found.fault}`, "give a path from this file's folder, or `std/<id>`");
  }
  const beside = runbooksBeside(source.file);
  if (beside.length === 1) return beside[0] as string;
  return refuse(
    beside.length === 0
      ? `no runbook in ${dirname(source.file)} goes with ${basename(source.file)}`
      : `these tests could be for ${series(beside, "or")}`,
    "name the file as its runbook is named, with `.test` before the extension, or add `runbook: <path>`",
  );
}

export function suiteOf(
  file: TestFile,
  runbook: ValidRunbook,
  runbookFile: string,
  translation?: Translation,
): TestSuite {
  file.refuse([...faultsOf(file, runbook)]);
  const tests = file.data.tests.map(({ name }, index): RunbookTest => {
    const run = () => runTest(file, index, runbook);
    const verify = async () => {
      const result = await run();
      if (!result.passed) throw new TestFailedError(result);
      return result;
    };
    return { name, run, verify };
  });
  const run = async () => {
    const results: TestResult[] = [];
    for (const test of tests) results.push(await test.run());
    const taken = new Set(results.flatMap(({ edges }) => edges));
    const coverage = coverageOf(
      runbook,
      locatorOf(runbook, runbookFile, translation),
      taken,
      file.data.untestable ?? {},
    );
    return { passed: results.every(({ passed }) => passed), tests: results, coverage };
  };
  return { source: file.source, runbook, runbookFile, tests, run };
}

async function runTest(file: TestFile, index: number, runbook: ValidRunbook): Promise<TestResult> {
  const { name, expect } = file.data.tests[index] as Test;
  const performance = await new Stage(file, index, runbook).perform();
  const { trace, summary, halt, unused } = performance;
  const edges = [...trace.edges].map(edgeName);
  const disproved = edges
    .filter((edge) => Object.hasOwn(file.data.untestable ?? {}, edge))
    .map(
      (edge): Mismatch => ({
        at: { path: ["untestable", edge], key: true },
        message: "the run took this edge",
        help: "remove it from `untestable`",
      }),
    );
  const mismatches = halt ? [halt] : [...mismatchesOf(expect, performance, ["tests", index, "expect"])];
  // A run that went astray leaves much unused, which would only hide the cause.
  const failures = mismatches.length > 0 ? mismatches : [...unused, ...disproved];
  return {
    name,
    file: file.source.file,
    line: file.locate({ path: ["tests", index, "name"] }).line,
    passed: failures.length === 0,
    failures: failures.map(({ at, ...failure }) => ({ ...file.locate(at), ...failure })),
    status: summary?.status as TestResult["status"],
    steps: trace.visits,
    outputs: summary?.outputs,
    edges,
  };
}
