import { Argument, type Command, Option } from "commander";
import type { Harness, HookOptions } from "rbk/agents";
import { define, lazily } from "./define.js";
import { allowOption, dryRunOption, onlyApprovedOption } from "./options.js";

const harness = () => new Argument("<harness>", "the agent's program").choices(["claude-code", "cursor"]);

export function addHookCommands(program: Command): void {
  define(program, "setup", {
    summary: "install rbk's hook, MCP server and skill in a harness",
    examples: ["rbk setup claude-code --allow exec:kubectl --allow net", "rbk setup cursor --undo"],
    exits: { 0: "done" },
  })
    .addArgument(harness())
    .option("--user", "for all your projects, in place of the one in this folder")
    .addOption(allowOption())
    .addOption(onlyApprovedOption())
    .option("--run <run>", "also hold the agent in this folder to a run that you started")
    .option("--absolute", "name Node and rbk by their paths, for a harness with another PATH")
    .addOption(dryRunOption())
    .addOption(new Option("--undo", "take out what setup put in").conflicts(["allow", "onlyApproved", "run"]))
    .action(
      lazily(
        () => import("./commands/setup.js"),
        (m) => m.setup,
      ),
    );

  define(program, "hook", {
    summary: "hold a harness's own tools to a run; the harness calls this",
    notes: "It reads one event from standard input.",
    examples: ["rbk hook claude-code < event.json"],
    exits: { 0: "no objection", 1: "with --after, the call was not recorded", 2: "denied, or any error" },
  })
    .addArgument(harness())
    .option("--run <run>", "judge by this run (default: the agent's active run in the project's folder)")
    .option("--scope <name>", "tell this hook from another that sees the same calls")
    .option("--after", "take a call's result for `rbk record --hook`, and judge nothing")
    .action(async (name: Harness, flags: HookOptions & { after?: boolean }) => {
      if (flags.after) process.exitCode = await (await import("./commands/record.js")).takeResult(name);
      else await (await import("./commands/hook.js")).hook(name, flags);
    });
}
