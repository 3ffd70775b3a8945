import { Argument, type Command } from "commander";
import { define, lazily } from "./define.js";

const load = () => import("./commands/completion.part.js");
const shell = () => new Argument("<shell>", "your shell").choices(["bash", "zsh", "fish"]);

export function addCompletionCommand(program: Command): void {
  define(program, "completion", {
    summary: "print the script that makes a shell complete rbk's command lines",
    examples: [
      'eval "$(rbk completion bash)"     # in ~/.bashrc',
      'eval "$(rbk completion zsh)"      # in ~/.zshrc, after compinit',
      "rbk completion fish > ~/.config/fish/completions/rbk.fish",
    ],
    exits: { 0: "printed" },
  })
    .addArgument(shell())
    .action(lazily(load, (m) => m.printScript));

  // Installed scripts call this, so what it takes and prints must not change.
  program
    .command("__complete", { hidden: true })
    .addArgument(shell())
    .argument("[words...]")
    .action(async (name: "bash" | "zsh" | "fish", words: string[]) => (await load()).complete(program, name, words));
}
