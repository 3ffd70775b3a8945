import type { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addBrowseCommands } from "./browse-commands.js";
import { addCompletionCommand } from "./completion-command.js";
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
  addBrowseCommands(program);
  addGraphCommands(program);
  addImportCommand(program);
  addRecordCommand(program);
  addValidateCommand(program);
  addTestCommands(program);
  addDiffCommand(program);
  addRunCommands(program);
  addStoredRunCommands(program);
  addLearnCommand(program);
  addVersionsCommand(program);
  addReportCommands(program);
  addExportCommand(program);
  addServeCommand(program);
  addHookCommands(program);
  addMcpCommand(program);
  addPruneCommand(program);
  addCompletionCommand(program);
  return program;
}
