import type { Command } from "commander";
import { fromOption } from "./from-option.js";
import { lazily } from "./run-commands.js";

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("write a runbook as an Agent Skill, and say what is no longer enforced")
    .argument("<runbook>", "its file, its folder, its id, or std/<id>")
    .requiredOption("--skill", "write an Agent Skill, for an agent that has no rbk")
    .option("-o, --out <folder>", "make the skill's folder in this one; nothing is overwritten", ".")
    .addOption(fromOption())
    .option("--dry-run", "say what would be written, and write nothing")
    .option("--json", "print the files and what is not enforced as JSON")
    .addHelpText("after", "\nExit code: 0 exported, 1 the runbook is not valid, 2 refused and nothing was written.")
    .action(
      lazily(
        () => import("./commands/export.part.js"),
        (m) => m.exportSkill,
      ),
    );
}
