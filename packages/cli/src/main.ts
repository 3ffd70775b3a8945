import { CommanderError } from "commander";
import { InvalidFileError, printable, UsageError } from "rbk/validator";
import { createProgram } from "./all-commands.js";
import { formatPretty } from "./diagnostics/pretty.js";
import { unexpected } from "./diagnostics/text.js";
import { withHelpAsFlag } from "./program.js";
import { surviveLostOutput } from "./standard-streams.js";
import { styleFor } from "./style.js";

const REFUSED = 2;

function explain(error: unknown): string {
  if (error instanceof InvalidFileError)
    return formatPretty(error.diagnostics, error.sources, styleFor(process.stderr));
  if (error instanceof UsageError) return `rbk: ${printable(error.message)}\n`;
  if (process.env.RBK_DEBUG && error instanceof Error) return `rbk: ${printable(error.stack ?? error.message)}\n`;
  return `rbk: ${unexpected(error)}\n`;
}

surviveLostOutput(REFUSED);
process.on("uncaughtException", (error) => process.stderr.write(explain(error), () => process.exit(REFUSED)));
const program = createProgram();
// Setting the exit code, unlike calling exit, lets output that is still queued reach its pipe.
program.parseAsync(withHelpAsFlag(program, process.argv.slice(2)), { from: "user" }).catch((error: unknown) => {
  if (!(error instanceof CommanderError)) process.stderr.write(explain(error));
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : REFUSED;
});
