import type { Command } from "commander";
import type { ServeFlags } from "./commands/serve.js";
import { define } from "./define.js";
import { wholeNumber, withPolicy } from "./options.js";

export function addServeCommand(program: Command): void {
  const command = define(program, "serve", {
    summary: "browse, run and approve in a browser, on this machine only",
    examples: ["rbk serve", "rbk serve --port 8080 --allow 'exec:*'"],
    exits: { 0: "a signal stopped it" },
  }).option(
    "--port <n>",
    "listen on this port; 0 takes a free one (default: 7420, or else a free one)",
    wholeNumber(0, 65_535),
  );
  withPolicy(command).action(async (flags: ServeFlags) => (await import("./commands/serve.js")).serve(flags));
}
