import type { Command } from "commander";
import type { McpFlags } from "./commands/mcp.js";
import { define } from "./define.js";
import { onlyApprovedOption, repeatable, withPolicy } from "./options.js";

export function addMcpCommand(program: Command): void {
  const command = define(program, "mcp", {
    summary: "serve runbooks to an agent, over MCP on standard input and output",
    examples: ["rbk mcp --allow exec:kubectl --allow net"],
    exits: { 0: "the client left, or a signal stopped it" },
  });
  withPolicy(command)
    .addOption(onlyApprovedOption())
    .addOption(repeatable("--digest <digest>", "let an agent start only the runbook with this digest"))
    .option("--run <run>", "hand a run that is already started to the agent")
    .option("--folder <folder>", "the project's folder, if the client starts rbk elsewhere")
    .option("--patience <duration>", "the longest that a tool waits before it answers `running`", "40s")
    .action(async (flags: McpFlags) => (await import("./commands/mcp.js")).mcp(flags));
}
