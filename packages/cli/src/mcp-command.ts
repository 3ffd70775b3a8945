import type { Command } from "commander";
import type { McpFlags } from "./commands/mcp.js";
import { collect } from "./run-commands.js";

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("serve runbooks to an agent, over MCP on standard input and output")
    .option("--allow <capability>", "allow a capability; * stands for any text (repeatable)", collect)
    .option("--deny <capability>", "deny a capability, whatever allows it (repeatable)", collect)
    .option("--only-approved", "start only what `rbk versions` has approved on this machine")
    .option("--digest <digest>", "start only the runbook with this digest (repeatable)", collect)
    .option("--run <run>", "hand a run that is already started to the agent")
    .option("--folder <folder>", "the project's folder, if the client starts rbk elsewhere")
    .option("--dotenv <file>", "read more variables, such as secrets, from an env file")
    .option("--patience <duration>", "the longest that a tool waits before it answers `running`", "40s")
    .action(async (flags: McpFlags) => (await import("./commands/mcp.js")).mcp(flags));
}
