import type { Command } from "commander";
import { define, lazily } from "./define.js";
import { fromOption, RUNBOOKS, withFormats } from "./options.js";

export function addTestCommands(program: Command): void {
  const command = define(program, "test", {
    summary: "run runbooks' tests against scripted output, with no real command",
    examples: ["rbk test std/disk-pressure-triage", "rbk test --require-coverage --junit report.xml"],
    exits: {
      0: "all passed",
      1: "a test failed, or a file is not valid",
      2: "no test was found, or a path could not be used",
    },
  })
    .argument("[runbooks...]", `${RUNBOOKS}, or test files`, ["."])
    .option("-t, --name <text>", "run only the tests whose names have this text, in any case")
    .option("--require-coverage", "fail if an edge is not covered, or a runbook has no tests")
    .option("--junit <file>", "also write the results as JUnit XML")
    .option("--verbose", "list the tests that pass too, and the edges that do not count")
    .addOption(fromOption());
  withFormats(command).action(
    lazily(
      () => import("./commands/test.js"),
      (m) => m.test,
    ),
  );
}
