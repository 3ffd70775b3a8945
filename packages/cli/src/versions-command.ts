import type { Command } from "commander";
import { fromOption } from "./from-option.js";
import { lazily } from "./run-commands.js";

const load = () => import("./commands/versions.part.js");

const RUNBOOK = "a file, a folder, std/<id>, an id or a number";
const PROPOSAL = "its id, or a runbook that has one open proposal";
const DONE = "0 done, 2 refused and nothing changed";
const DECIDED =
  "0 done, 1 not valid, its tests fail, or you said no,\n2 refused and nothing changed, 3 waiting for --code";

export function addVersionsCommand(program: Command): void {
  const versions = program
    .command("versions")
    .description("review proposed changes to a runbook, and bring back earlier versions")
    .usage("[runbook] | <command>");
  const command = (name: string, description: string, exitCodes = DONE, isDefault = false) =>
    versions.command(name, { isDefault }).description(description).addHelpText("after", `\nExit code: ${exitCodes}.`);
  const deciding = (name: string, description: string) =>
    command(name, description, DECIDED)
      .option("--code <code>", "approve what was shown with this code")
      .option("--note <text>", "record why")
      .option("--text", "also show the lines that change")
      .option("--json", "print JSON, and never ask");

  command("list", "show a runbook's versions and proposals; the default", DONE, true)
    .argument("[runbook]", "by default, each that has any on this machine")
    .addOption(fromOption())
    .option("--json", "print JSON")
    .action(lazily(load, (m) => m.list));
  command(
    "propose",
    "store a changed copy for review",
    "0 stored, 1 not valid, or stored with failing tests, 2 refused",
  )
    .argument("<runbook>", RUNBOOK)
    .argument("<file>", "the whole runbook, as it would be")
    .option("--tests <file>", "the whole of its test file, as it would be")
    .option("--reason <text>", "why, for whoever reviews it")
    .option("--base <digest>", "refuse unless the runbook still has this digest")
    .option("--json", "print JSON")
    .action(lazily(load, (m) => m.propose));
  command("show", "show a proposal, or an earlier version")
    .argument("<proposal>", PROPOSAL)
    .argument("[version]", "after a runbook, the number of a version")
    .option("--text", "print only the runbook's text")
    .option("--tests", "print only the text of its tests")
    .option("--json", "print JSON")
    .action(lazily(load, (m) => m.show));
  deciding("promote", "approve a proposal, and write it to the runbook")
    .argument("<proposal>", PROPOSAL)
    .action(lazily(load, (m) => m.promote));
  command("reject", "close a proposal")
    .argument("<proposal>", PROPOSAL)
    .option("--note <text>", "record why")
    .action(lazily(load, (m) => m.reject));
  deciding("restore", "bring back an earlier version, with its tests")
    .argument("<runbook>", RUNBOOK)
    .argument("[version]", "by default, the newest that differs from the files")
    .action(lazily(load, (m) => m.restore));
  deciding("approve", "approve a runbook as it stands")
    .argument("<runbook>", RUNBOOK)
    .addOption(fromOption())
    .action(lazily(load, (m) => m.approve));
  command("revoke", "end this machine's approval of a runbook")
    .argument("<runbook>", RUNBOOK)
    .action(lazily(load, (m) => m.revoke));
  command("digest", "print the digest that settings can approve", "0 printed, 1 not valid, 2 refused")
    .argument("<runbook>", RUNBOOK)
    .addOption(fromOption())
    .action(lazily(load, (m) => m.digest));
  versions.addHelpText("after", "\nExit code: 0 done, 1 not valid or not approved, 2 refused, 3 waiting for a person.");
}
