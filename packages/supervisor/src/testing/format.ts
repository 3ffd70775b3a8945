import { CheckedData, type DataPath, findStep, type SourceFile, type Step, type ValidRunbook } from "rbk/validator";
import { validate } from "../generated/test-check.js";
import type * as Declared from "../generated/test-types.js";

export type { Expectation, FullAnswer, Result, TestCase as Test, Text, Values } from "../generated/test-types.js";

export type TestFile = CheckedData<Declared.Test>;

const TYPED_KEYS = new Set<unknown>(["exit_code", "timed_out", "interrupted", "missing_artifacts"]);

const SYNONYMS = new Map(
  Object.entries({
    cases: ["tests"],
    title: ["name"],
    it: ["name"],
    mocks: ["steps"],
    stubs: ["steps"],
    expected: ["expect"],
    assert: ["expect"],
    ending: ["status"],
    output: ["stdout", "outputs"],
    exit: ["exit_code"],
    code: ["exit_code"],
    rc: ["exit_code"],
    status: ["exit_code"],
    timeout: ["timed_out"],
    duration_ms: ["duration"],
    answer: ["choice", "answers"],
    capture: ["values", "outputs"],
    captures: ["values", "outputs"],
    done: ["succeeded"],
    success: ["succeeded"],
    passed: ["succeeded"],
    abort: ["aborted"],
    escalate: ["escalated"],
    rollback: ["rolled_back"],
  }),
);

export function isTyped(path: DataPath): boolean {
  const [section, name, ...rest] = path.slice(path[0] === "tests" ? 2 : 1);
  const key = rest[typeof rest[0] === "number" ? 1 : 0];
  if (section === "expect") return name === "attempts";
  return section === "rollback" || (section !== "inputs" && (key === "json" || TYPED_KEYS.has(key)));
}

export const readTestFile = (source: SourceFile): TestFile =>
  new CheckedData(source, { check: validate, isTyped, synonyms: SYNONYMS });

/** The step that a name such as `drain/cordon` means. */
export function stepNamed(root: ValidRunbook, name: string): Step | undefined {
  let runbook: ValidRunbook | undefined = root;
  let step: Step | undefined;
  for (const id of name.split("/")) {
    step = runbook && findStep(runbook, id);
    runbook = step?.call?.runbook;
  }
  return step;
}

/** The items of what may be one thing or a list, each with its place. */
export function itemsAt<T>(value: T | T[], path: DataPath): { item: T; path: DataPath }[] {
  return Array.isArray(value)
    ? value.map((item, index) => ({ item, path: [...path, index] }))
    : [{ item: value, path }];
}

export const inFull = (answer: string | Declared.FullAnswer): Declared.FullAnswer =>
  typeof answer === "string" ? { choice: answer } : answer;
