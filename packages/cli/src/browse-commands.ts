import { type Command, InvalidArgumentError } from "commander";
import { FORMATS, series } from "rbk/validator";
import { define, INVALID, lazily } from "./define.js";
import {
  fromOption,
  inputOption,
  NEW_ID,
  outFolderOption,
  RUNBOOK,
  repeatable,
  wholeNumber,
  withFormats,
} from "./options.js";

export function addBrowseCommands(program: Command): void {
  const list = define(program, "list", {
    summary: "list or search the project's runbooks and the standard library",
    notes: "`rbk search` is the same command.",
    examples: ["rbk list", "rbk list 'no space left on device'"],
    exits: { 0: "listed, even if none matches" },
  })
    .alias("search")
    .argument("[query...]", 'words, a pasted alert or error, "a phrase" or tag:<tag>; - for standard input')
    .addOption(repeatable("--tag <tag>", "only runbooks with this tag"))
    .option("--limit <n>", "the most results to show (default: 10 for a query with words)", wholeNumber(1))
    // A pasted error may start with a hyphen: "-bash: ...", "-ERR ...".
    .allowUnknownOption();
  withFormats(list).action(
    lazily(
      () => import("./commands/list.js"),
      (m) => m.list,
    ),
  );

  const show = define(program, "show", {
    summary: "explain a runbook, and give the command that runs it",
    examples: ["rbk show std/disk-pressure-triage --input path=/var"],
    exits: { 0: "shown", 1: INVALID },
  })
    .argument("<runbook>", RUNBOOK)
    .addOption(inputOption())
    .addOption(fromOption());
  withFormats(show, ["text", "json", "markdown"]).action(
    lazily(
      () => import("./commands/show.js"),
      (m) => m.show,
    ),
  );

  define(program, "new", {
    summary: "start a runbook and its test, in a folder named after it",
    examples: ["rbk new restart-web", "rbk new our-disks --copy std/disk-pressure-triage --out runbooks"],
    exits: { 0: "written", 1: "the runbook to copy, or its copy, is not valid" },
  })
    .argument("<id>", NEW_ID)
    .option("--copy <runbook>", `start from a copy of ${RUNBOOK}`)
    .addOption(outFolderOption())
    .addOption(fromOption().argParser(formatToCopy))
    .action(
      lazily(
        () => import("./commands/new.js"),
        (m) => m.create,
      ),
    );
}

/** `--from <runbook>` is an easy guess. */
function formatToCopy(text: string): string {
  if ((FORMATS as readonly string[]).includes(text)) return text;
  throw new InvalidArgumentError(`use --copy to copy a runbook, or give ${series(FORMATS, "or")}`);
}
