import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import { findRunbooks, InvalidFileError, isMarkdownName, pathOf, readDataFile } from "rbk/validator";

const TEST_EXTENSIONS = [".yaml", ".yml", ".json"];
/** A page comes after its import, and a pi folder's procedure after its `runbook.json`. */
const RUNBOOK_EXTENSIONS = [TEST_EXTENSIONS, [".md", ".markdown", ".mdx"]];
const TEST_SUFFIX = /\.test\.(?:yaml|yml|json)$/;
/** Other tools' files end in `.test.yaml` too, so a search takes only these. */
const TEST_NAME = /^(?!\._)(?:.*\.)?runbook\.test\.(?:yaml|yml|json)$/s;

export interface FoundTests {
  /** Test files, in a stable order. */
  files: string[];
  /** Runbooks with no test file beside them. */
  untested: string[];
  /** What kept any part of the path from being searched. */
  faults: { path: string; message: string }[];
}

const existing = (stem: string, extensions: string[]) =>
  extensions.map((extension) => stem + extension).filter((file) => existsSync(file));

const stemOf = (file: string) => file.slice(0, file.length - extname(file).length);

/** What a runbook's test file is called, if it were to have one. */
export const testFileFor = (runbook: string): string => `${stemOf(runbook)}.test.yaml`;

/** The test files that go with a runbook by their names. */
export const testsBeside = (runbook: string): string[] => existing(`${stemOf(runbook)}.test`, TEST_EXTENSIONS);

/** The runbooks that a test file's name could mean. */
export function runbooksBeside(file: string): string[] {
  if (!TEST_SUFFIX.test(file)) return [];
  const ranks = RUNBOOK_EXTENSIONS.map((extensions) => existing(file.replace(TEST_SUFFIX, ""), extensions));
  return ranks.find((files) => files.length > 0) ?? [];
}

/** The test files under a folder, those of a runbook, or the test file itself. */
export function findTests(reference: string): FoundTests {
  const path = pathOf(reference);
  const { files: found, faults } = findRunbooks(path, { isWantedToo: (name) => TEST_NAME.test(name) });
  const [files, untested] = [new Set<string>(), [] as string[]];
  for (const file of found) {
    const isTest = TEST_SUFFIX.test(basename(file));
    const tests = isTest ? [file] : testsBeside(file);
    if (tests.length === 0 && file === path && holdsTests(file)) tests.push(file);
    if (tests.length === 0) untested.push(file);
    for (const test of tests) files.add(test);
  }
  return { files: [...files], untested, faults };
}

/** A file that is named outright may have any name. One that cannot be read is tried too, so that its fault is shown. */
function holdsTests(file: string): boolean {
  if (isMarkdownName(file)) return false;
  try {
    const data = readDataFile(file);
    return "tests" in data || !("rbk" in data || "steps" in data || "schemaVersion" in data);
  } catch (error) {
    if (error instanceof InvalidFileError) return true;
    throw error;
  }
}
