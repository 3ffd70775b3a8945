// Holds a candidate to its tests, and tells how those differ from the ones that it replaces.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import {
  InvalidFileError,
  identityOf,
  resolveFile,
  SourceFile,
  summarize,
  UsageError,
  type ValidRunbook,
} from "rbk/validator";
import { readTestFile, type TestFile } from "../testing/format.js";
import { describeFailures } from "../testing/result.js";
import { suiteOf } from "../testing/suite.js";

export interface FailedTest {
  name: string;
  /** Its first fault, in a line. */
  cause: string;
  details: string;
}

export interface Examination {
  passed: boolean;
  total: number;
  failures: FailedTest[];
  /** The candidate's edges that no test takes. */
  untested: string[];
}

/** By the names of tests. */
export interface TestChanges {
  added: string[];
  removed: string[];
  changed: string[];
  /** `defaults` and `untestable`, which bear on every test, if they changed. */
  shared: string[];
  /** The old tests that the candidate fails. */
  failing: FailedTest[];
}

export async function examine(runbook: ValidRunbook, tests: SourceFile): Promise<Examination> {
  try {
    const file = readTestFile(tests);
    refuseOtherRunbook(file, runbook);
    const { passed, tests: results, coverage } = await suiteOf(file, runbook, runbook.file).run();
    const failures = results
      .filter((result) => !result.passed)
      .map((result) => ({
        name: result.name,
        cause: result.failures[0]?.message ?? "",
        details: describeFailures(result),
      }));
    return { passed, total: results.length, failures, untested: coverage.missed.map(({ name }) => name) };
  } catch (error) {
    if (!(error instanceof InvalidFileError || error instanceof UsageError)) throw error;
    const cause = error instanceof UsageError ? error.message : error.diagnostics.slice(0, 1).map(summarize).join();
    return { passed: false, total: 0, failures: [{ name: tests.file, cause, details: error.message }], untested: [] };
  }
}

/** Such a file would pass here, and from then on `rbk test` would hold something else to it. */
function refuseOtherRunbook(file: TestFile, runbook: ValidRunbook): void {
  if (file.data.runbook === undefined) return;
  const named = resolveFile(file.data.runbook, file.source.file);
  // A runbook that was deleted, and is being restored, cannot be found yet.
  if ("fault" in named ? !existsSync(runbook.file) : identityOf(named.file) === identityOf(runbook.file)) return;
  file.refuse([{ at: { path: ["runbook"] }, message: "these tests are of another runbook", help: "remove `runbook`" }]);
}

export async function compareTests(
  runbook: ValidRunbook,
  before?: SourceFile,
  after?: SourceFile,
): Promise<TestChanges> {
  const [old, now] = [dataIn(before), dataIn(after)];
  const [oldTests, newTests] = [old, now].map((data) => new Map(data?.tests.map((test) => [test.name, test]))) as [
    Map<string, unknown>,
    Map<string, unknown>,
  ];
  const failing = before && !old ? (await examine(runbook, before)).failures : [];
  // One at a time, since a test that names a step which is gone keeps its whole file from running.
  for (const test of old?.tests ?? []) {
    const alone = JSON.stringify({ defaults: old?.defaults, tests: [test] }, null, 2);
    const [failure] = (await examine(runbook, new SourceFile("<old test>", alone))).failures;
    if (failure) failing.push({ ...failure, name: test.name });
  }
  const names = [...oldTests.keys()];
  return {
    added: [...newTests.keys()].filter((name) => !oldTests.has(name)),
    removed: names.filter((name) => !newTests.has(name)),
    changed: names.filter((name) => newTests.has(name) && !isDeepStrictEqual(oldTests.get(name), newTests.get(name))),
    shared: (["defaults", "untestable"] as const).filter((key) => old && !isDeepStrictEqual(old[key], now?.[key])),
    failing,
  };
}

function dataIn(source: SourceFile | undefined): TestFile["data"] | undefined {
  try {
    return source && readTestFile(source).data;
  } catch (error) {
    if (error instanceof InvalidFileError) return undefined;
    throw error;
  }
}
