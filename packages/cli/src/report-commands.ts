import { type Command, Option } from "commander";
import { define, lazily } from "./define.js";
import { outFileOption, outFolderOption, RUN, repeatable } from "./options.js";
import { forOnePass } from "./v8-flags.js";

const reporting = () => forOnePass(import("./commands/report.part.js"));

export function addReportCommands(program: Command): void {
  define(program, "report", {
    summary: "print a run as one file to hand on",
    notes: `Without --format, the name of --out decides (.html, .md), or else it is html,
or markdown with --pseudonymize.`,
    examples: ["rbk report 3f9a --out incident.html", "rbk report 3f9a --format markdown --pseudonymize"],
    exits: { 0: "printed", 2: "refused, as when the leak check finds something" },
  })
    .argument("<run>", RUN)
    .option("--pseudonymize", "swap hosts, addresses, namespaces and users for aliases, and check for leaks")
    .addOption(repeatable("--hide <name>", "with --pseudonymize, give this name an alias too"))
    .addOption(repeatable("--redact <pattern>", "mask what this RE2 expression matches"))
    .addOption(repeatable("--omit <step>", "leave this step's output out"))
    .addOption(outFileOption())
    .addOption(new Option("--format <format>", "how to print it").choices(["html", "markdown"]))
    .action(lazily(reporting, (m) => m.report));
  define(program, "unalias", {
    summary: "map the aliases in a reply to a pseudonymized report back",
    examples: ["rbk unalias reply.md"],
    exits: { 0: "mapped", 1: "some aliases are unknown, and were left" },
  })
    .argument("[file]", "the reply, or - for standard input", "-")
    .action(lazily(reporting, (m) => m.unalias));
  define(program, "site", {
    summary: "write the library as a static site with search",
    examples: ["rbk site --out public"],
    exits: { 0: "written" },
  })
    .addOption(outFolderOption("write it to this folder").default("rbk-site"))
    .action(lazily(reporting, (m) => m.site));
}
