import { readFileSync } from "node:fs";
import { type Diagnostic, SourceFile, type Validation, type ValidatorOptions, validateRunbook } from "../src/index.js";

const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");

/** Valid, with no warning. */
export const EVERY_KIND = fixture("every-kind.runbook.yaml");
const HOST = new SourceFile("host.runbook.yaml", fixture("host.runbook.yaml"));

export function validate(text: string, options?: ValidatorOptions): Validation {
  const resolve = (reference: string) => (reference === HOST.file ? HOST : { fault: "there is no such file" });
  return validateRunbook(text, { resolve, ...options });
}

export const errorsOf = ({ diagnostics }: Validation) => diagnostics.filter(({ severity }) => severity === "error");
export const rulesOf = ({ diagnostics }: Validation) => diagnostics.map(({ rule }) => rule);

/** The text under a diagnostic's caret. */
export function underlined(source: SourceFile, { line, column, endLine, endColumn }: Diagnostic): string {
  return source.text.slice(source.lineStart(line) + column - 1, source.lineStart(endLine) + endColumn - 1);
}

export const check = (id: string, more?: object) => ({
  id,
  kind: "check",
  title: "Look",
  run: "true",
  expect: "Fine.",
  on_fail: "abort",
  ...more,
});

export const call = (id: string, runbook: string, more?: object) => ({
  id,
  kind: "call",
  title: "Call",
  runbook,
  on_fail: "abort",
  ...more,
});

export const runbookOf = (steps: unknown[], more?: object) =>
  JSON.stringify({ rbk: 1, id: "test", title: "Test", ...more, steps });

/** A YAML runbook of one check, which these lines finish. */
export const checkWith = (lines: string, top = "") =>
  `rbk: 1\nid: test\ntitle: Test\n${top}steps:\n  - id: a\n    kind: check\n    title: Look\n    expect: Fine.\n    on_fail: abort\n    ${lines}\n`;

export const times = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, at) => make(at));
