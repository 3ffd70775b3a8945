import { Argument, type Command, Option } from "commander";
import type { Harness, HookOptions } from "rbk/agents";
import { collect, lazily } from "./run-commands.js";

const harness = () => new Argument("<harness>", "the agent's program").choices(["claude-code", "cursor"]);

export function addHookCommands(program: Command): void {
  program
    .command("setup")
    .description("install rbk's hook, MCP server and skill in a harness")
    .addArgument(harness())
    .option("--user", "for all your projects, in place of the one in this folder")
    .option("--allow <capability>", "let the MCP server's runs have a capability (repeatable)", collect)
    .option("--only-approved", "let the MCP server start only what `rbk versions` has approved")
    .option("--run <run>", "also hold the agent in this folder to a run that you started")
    .option("--absolute", "name Node and rbk by their paths, for a harness with another PATH")
    .option("--dry-run", "say what would change, and change nothing")
    .addOption(new Option("--undo", "take out what setup put in").conflicts(["allow", "onlyApproved", "run"]))
    .action(
      lazily(
        () => import("./commands/setup.js"),
        (m) => m.setup,
      ),
    );

  program
    .command("hook")
    .description("hold a harness's own tools to a run; the harness calls this")
    .addArgument(harness())
    .option("--run <run>", "by default the agent's active run in the project's folder")
    .option("--scope <name>", "tell this hook from another that sees the same calls")
    .option("--after", "take a call's result for `rbk record --hook`, and judge nothing")
    .addHelpText("after", "\nReads one event from standard input. Exit code: 0 no objection, 2 denied, or any error.")
    .action(async (name: Harness, flags: HookOptions & { after?: boolean }) => {
      if (flags.after) process.exitCode = await (await import("./commands/record.js")).takeResult(name);
      else await (await import("./commands/hook.js")).hook(name, flags);
    });
}
