import type { Command } from "commander";
import { type Definition, define, INVALID, lazily } from "./define.js";
import { codeOption, fromOption, RUNBOOK, whyOption, withFormats } from "./options.js";
import { forOnePass } from "./v8-flags.js";

const load = () => forOnePass(import("./commands/versions.part.js"));

const PROPOSAL = "a proposal's id, or a runbook that has one open proposal";
const DECIDED = { 0: "approved", 1: "it is not valid, its tests fail, or you said no", 3: "waiting for --code" };

export function addVersionsCommand(program: Command): void {
  const versions = define(program, "versions", {
    summary: "review proposed changes to a runbook, and bring back earlier versions",
    examples: ["rbk versions restart-web", "rbk versions promote restart-web"],
    exits: { 0: "done", 1: "it is not valid, or was not approved", 3: "waiting for --code" },
  })
    .usage("[runbook] | <command>")
    .helpCommand(false);
  const command = (name: string, summary: string, example: string, exits: Definition["exits"]) =>
    define(versions, name, { summary, examples: [`rbk versions ${name} ${example}`], exits }, name === "list");
  const deciding = (name: string, summary: string, example: string) =>
    withFormats(
      command(name, summary, example, DECIDED)
        .addOption(codeOption())
        .addOption(whyOption("note"))
        .option("--text", "also show the lines that change"),
    );

  withFormats(
    command("list", "show a runbook's versions and proposals; the default", "restart-web", { 0: "shown" })
      .argument("[runbook]", `${RUNBOOK} (default: each that has any on this machine)`)
      .addOption(fromOption()),
  ).action(lazily(load, (m) => m.list));
  withFormats(
    command("propose", "store a changed copy for review", "restart-web new.yaml --reason 'Wait longer'", {
      0: "stored",
      1: "it is not valid, or was stored with failing tests",
    })
      .argument("<runbook>", RUNBOOK)
      .argument("<file>", "the whole runbook, as it would be")
      .option("--tests <file>", "the whole of its test file, as it would be")
      .option("--base <digest>", "refuse unless the runbook still has this digest")
      .addOption(whyOption("reason")),
  ).action(lazily(load, (m) => m.propose));
  withFormats(
    command("show", "show a proposal, or an earlier version", "restart-web 2 --text", { 0: "shown" })
      .argument("<proposal>", PROPOSAL)
      .argument("[version]", "after a runbook, the number of a version")
      .option("--text", "print only the runbook's text")
      .option("--tests", "print only the text of its tests"),
  ).action(lazily(load, (m) => m.show));
  deciding("promote", "approve a proposal, and write it to the runbook", "restart-web")
    .argument("<proposal>", PROPOSAL)
    .action(lazily(load, (m) => m.promote));
  withFormats(
    command("reject", "close a proposal", "restart-web --note 'Too wide'", { 0: "closed" })
      .argument("<proposal>", PROPOSAL)
      .addOption(whyOption("note")),
  ).action(lazily(load, (m) => m.reject));
  deciding("restore", "bring back an earlier version, with its tests", "restart-web 2")
    .argument("<runbook>", RUNBOOK)
    .argument("[version]", "its number (default: the newest that differs from the files)")
    .action(lazily(load, (m) => m.restore));
  deciding("approve", "approve a runbook as it stands", "restart-web")
    .argument("<runbook>", RUNBOOK)
    .addOption(fromOption())
    .action(lazily(load, (m) => m.approve));
  withFormats(
    command("revoke", "end this machine's approval of a runbook", "restart-web", { 0: "ended" }).argument(
      "<runbook>",
      RUNBOOK,
    ),
  ).action(lazily(load, (m) => m.revoke));
  withFormats(
    command("digest", "print the digest that settings can approve", "restart-web", { 0: "printed", 1: INVALID })
      .argument("<runbook>", RUNBOOK)
      .addOption(fromOption()),
  ).action(lazily(load, (m) => m.digest));
}
