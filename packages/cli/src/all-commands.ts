import type { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addBrowseCommands } from "./browse-commands.js";
import { addDiffCommand } from "./diff-command.js";
import { addExportCommand } from "./export-command.js";
import { addGraphCommands } from "./graph-commands.js";
import { addHookCommands } from "./hook-commands.js";
import { addImportCommand } from "./import-command.js";
import { addLearnCommand } from "./learn-command.js";
import { addMcpCommand } from "./mcp-command.js";
import { Program } from "./program.js";
import { addPruneCommand } from "./prune-command.js";
import { addRecordCommand } from "./record-command.js";
import { addReportCommands } from "./report-commands.js";
import { addRunCommands } from "./run-commands.js";
import { addServeCommand } from "./serve-command.js";
import { addStoredRunCommands } from "./stored-run-commands.js";
import { addTestCommands } from "./test-commands.js";
import { optimizeLater } from "./v8-flags.js";
import { addValidateCommand } from "./validate-command.js";
import { addVersionsCommand } from "./versions-command.js";

export function createProgram(): Command {
  const program = new Program("rbk")
    .description("Validate and run runbooks that an agent can be held to.")
    .version(manifest.version)
    .helpOption("-h, --help", "show this help")
    .helpCommand(false)
    // Or a `-V` anywhere, as in a reason or a pasted error, would print the version and exit 0.
    .enablePositionalOptions()
    .exitOverride();
  addValidateCommand(program);
  addTestCommands(program);
  addBrowseCommands(program);
  addImportCommand(program);
  addGraphCommands(program);
  addRunCommands(program);
  addStoredRunCommands(program);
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
