import { type Command, Option } from "commander";
import { define, INVALID, lazily } from "./define.js";
import { fromOption, outFileOption, RUNBOOK } from "./options.js";

export function addGraphCommands(program: Command): void {
  define(program, "graph", {
    summary: "draw a runbook, or the way that a run took through it",
    notes: "Without --format, the name of --out decides (.svg, .mmd), or else it is svg.",
    examples: ["rbk graph std/disk-pressure-triage --out disk.svg", "rbk graph --run 3f9a --format mermaid"],
    exits: { 0: "drawn", 1: INVALID },
  })
    .argument("[runbook]", `${RUNBOOK}; not needed with --run`)
    .option("--run <run>", "show this run's path, its attempts and where it waits")
    .addOption(outFileOption())
    .addOption(fromOption())
    .addOption(new Option("--format <format>", "how to print it").choices(["svg", "mermaid"]))
    .action(
      lazily(
        () => import("./commands/graph.js"),
        (m) => m.graph,
      ),
    );
}
