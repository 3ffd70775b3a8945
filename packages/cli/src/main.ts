import { Command, CommanderError, Option } from "commander";
import { InvalidFileError, printable, UsageError } from "rbk/validator";
import manifest from "../../../package.json" with { type: "json" };
import { addBrowseCommands } from "./browse-commands.js";
import type { ValidateOptions } from "./commands/validate.js";
import { formatPretty } from "./diagnostics/pretty.js";
import { unexpected } from "./diagnostics/text.js";
import { addDiffCommand } from "./diff-command.js";
import { addExportCommand } from "./export-command.js";
import { fromOption } from "./from-option.js";
import { addGraphCommands } from "./graph-commands.js";
import { addHookCommands } from "./hook-commands.js";
import { addImportCommand } from "./import-command.js";
import { addLearnCommand } from "./learn-command.js";
import { addMcpCommand } from "./mcp-command.js";
import { withOverview } from "./overview.js";
import { addPruneCommand } from "./prune-command.js";
import { addRecordCommand } from "./record-command.js";
import { addReportCommands } from "./report-commands.js";
import { addRunCommands } from "./run-commands.js";
import { addServeCommand } from "./serve-command.js";
import { surviveLostOutput } from "./standard-streams.js";
import { styleFor } from "./style.js";
import { addTestCommands } from "./test-commands.js";
import { optimizeLater } from "./v8-flags.js";
import { addVersionsCommand } from "./versions-command.js";

const REFUSED = 2;

function createProgram(): Command {
  const program = withOverview(new Command("rbk"))
    .description("Validate and run runbooks that an agent can be held to.")
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Add --help for usage.")
    .configureOutput({ outputError: (text, write) => write(printable(text.replace(/^error:/, "rbk:"))) });
  program
    .command("validate")
    .description("check runbooks without running them")
    .argument("[paths...]", "files, folders to search, std/<id>, ids or numbers", ["."])
    .addOption(
      new Option("--format <format>", "how to print the results")
        .choices(["pretty", "json", "sarif", "github"])
        .default("pretty"),
    )
    .addOption(new Option("--profile <profile>", "R2 requires an assert on every check").choices(["R0", "R1", "R2"]))
    .addOption(fromOption())
    .option("--strict", "fail on warnings too")
    .option("--fix", "rewrite `capabilities` to what the steps use")
    .addHelpText("after", "\nExit code: 0 valid, 1 invalid, 2 a path or a setting could not be used.")
    .action(async (paths: string[], options: ValidateOptions) => {
      const { validate } = await import("./commands/validate.js");
      process.exitCode = await validate(paths, options);
    });
  addTestCommands(program);
  addBrowseCommands(program);
  addImportCommand(program);
  addGraphCommands(program);
  addRunCommands(program);
  addServeCommand(program);
  addReportCommands(program);
  addMcpCommand(program);
  addHookCommands(program);
  addExportCommand(program);
  addLearnCommand(program);
  addRecordCommand(program);
  addVersionsCommand(program);
  addDiffCommand(program);
  addPruneCommand(program);
  return program.hook("preAction", (_, command) => (command.name() === "run" ? optimizeLater() : undefined));
}

function explain(error: unknown): string {
  if (error instanceof InvalidFileError)
    return formatPretty(error.diagnostics, error.sources, styleFor(process.stderr));
  if (error instanceof UsageError) return `rbk: ${printable(error.message)}\n`;
  if (process.env.RBK_DEBUG && error instanceof Error) return `rbk: ${printable(error.stack ?? error.message)}\n`;
  return `rbk: ${unexpected(error)}\n`;
}

surviveLostOutput(REFUSED);
process.on("uncaughtException", (error) => process.stderr.write(explain(error), () => process.exit(REFUSED)));
// Setting the exit code, unlike calling exit, lets output that is still queued reach its pipe.
createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) process.stderr.write(explain(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : REFUSED;
  });
