import type { Command } from "commander";
import { define, INVALID, lazily } from "./define.js";
import { dryRunOption, fromOption, outFolderOption, RUNBOOK, withFormats } from "./options.js";

export function addExportCommand(program: Command): void {
  const command = define(program, "export", {
    summary: "write a runbook as an Agent Skill, and say what is no longer enforced",
    examples: ["rbk export std/disk-pressure-triage --skill --out .claude/skills"],
    exits: { 0: "written", 1: INVALID },
  })
    .argument("<runbook>", RUNBOOK)
    .requiredOption("--skill", "write an Agent Skill, for an agent that has no rbk")
    .addOption(outFolderOption())
    .addOption(dryRunOption())
    .addOption(fromOption());
  withFormats(command).action(
    lazily(
      () => import("./commands/export.part.js"),
      (m) => m.exportSkill,
    ),
  );
}
