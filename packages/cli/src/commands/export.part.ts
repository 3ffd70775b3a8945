import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { renderSkill } from "rbk/render";
import { count, type Format, printable, UsageError, validateFile } from "rbk/validator";
import { refuseInvalid } from "../invalid.js";
import { writeNewFolder } from "../new-folder.js";
import { resolveRunbook } from "../resolve.js";
import { printJson } from "../run/text.js";

interface ExportFlags {
  out?: string;
  from?: Format;
  dryRun?: boolean;
  json?: boolean;
}

const CURE = "remove it, or give another folder with --out";

export async function exportSkill(name: string, flags: ExportFlags): Promise<number> {
  const validation = validateFile(await resolveRunbook(name), { from: flags.from });
  const { runbook } = validation;
  if (!runbook) return refuseInvalid(validation, "nothing was exported");
  const skill = renderSkill(runbook, { from: flags.from });
  const folder = join(flags.out ?? ".", skill.name);
  for (const { from } of skill.files.values())
    if (from !== undefined && !(existsSync(from) && statSync(from).isFile()))
      throw new UsageError(
        `${from} is in the runbook's \`files\`, and there is no such file; restore it, or take it out`,
      );
  if (!flags.dryRun) writeNewFolder(resolve(folder), folder, skill.files, CURE);
  else if (existsSync(folder)) throw new UsageError(`${folder} already exists; ${CURE}`);

  const { notEnforced, command } = skill;
  const files = [...skill.files.keys()];
  if (flags.json) printJson({ name: skill.name, folder, files, written: !flags.dryRun, notEnforced, command });
  else {
    const lines = [
      `${flags.dryRun ? "Would write" : "Wrote"} ${join(folder, "SKILL.md")} and ${count(files.length - 1, "other file")}.`,
      "",
      "As a skill, this is advice to an agent. No longer enforced:",
      ...notEnforced.map(({ what, text }) => `  ${what}: ${text}`),
      "",
      "To have all of it enforced:",
      `  ${command}`,
    ];
    process.stdout.write(`${printable(lines.join("\n"))}\n`);
  }
  return 0;
}
