import type { Command } from "commander";
import { define, lazily } from "./define.js";
import { fromOption, withFormats } from "./options.js";

export function addImportCommand(program: Command): void {
  const command = define(program, "import", {
    summary: "convert Markdown runbooks to YAML, and say what was guessed or left out",
    examples: ["rbk import restart.md --out restart.runbook.yaml", "rbk import wiki --out runbooks"],
    exits: { 0: "imported", 1: "a runbook is not valid", 2: "a path could not be used" },
  })
    .argument("<path>", "a Markdown file, a folder of them, or - for standard input")
    .option("-o, --out <path>", "write to this folder or .yaml file, and not to standard output")
    .addOption(fromOption());
  withFormats(command).action(
    lazily(
      () => import("./commands/import.js"),
      (m) => m.importRunbooks,
    ),
  );
}
