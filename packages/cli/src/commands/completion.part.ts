import type { Command } from "commander";
import { printable } from "rbk/validator";
import { type Candidate, candidatesFor } from "../completion/candidates.js";
import { lineOf } from "../completion/line.js";
import { SCRIPTS, type Shell } from "../completion/scripts.js";
import { quotedFor, wordsOf } from "../completion/words.js";

export async function printScript(shell: Shell): Promise<number> {
  process.stdout.write(SCRIPTS[shell]);
  return 0;
}

/** Prints "files" if the shell should complete a file's name itself, or else "words" and then one to a line. */
export async function complete(program: Command, shell: Shell, given: string[]): Promise<void> {
  const words = typedWords(shell, given);
  // A fault, printed in the middle of a command line, would help no one.
  const found = await candidatesFor(lineOf(program, words)).catch(() => []);
  if (found === "files") return void process.stdout.write("files\n");
  const typeable = found.filter(({ word }) => printable(word) === word && !/[\t\n]/.test(word));
  const distinct = [...new Map(typeable.map((one) => [one.word, one])).values()];
  const lines = shell === "bash" ? forBash(distinct, words.at(-1) ?? "", given) : distinct.map(described);
  process.stdout.write(`${["words", ...lines].join("\n")}\n`);
}

/** The words after `rbk`, up to the cursor and without their quotes. */
function typedWords(shell: Shell, given: string[]): string[] {
  if (shell === "bash") return wordsOf(given[0] ?? "").words.slice(1);
  return shell === "zsh" ? given : [...given.slice(0, -1), ...wordsOf(given.at(-1) ?? "").words.slice(-1)];
}

/** bash neither filters nor quotes. It replaces only `replaced`: what follows the last `=`, `:` or open quote. */
function forBash(candidates: Candidate[], typed: string, [line = "", replaced = ""]: string[]): string[] {
  const { words, quote } = wordsOf(line.slice(0, line.length - replaced.length));
  const kept = words.at(-1)?.length ?? 0;
  return candidates
    .filter(({ word }) => word.startsWith(typed))
    .map(({ word }) => quotedFor(word.slice(kept), quote) + (quote || /[/=]$/.test(word) ? "" : " "));
}

const described = ({ word, about = "" }: Candidate) => `${word}\t${printable(about.replace(/\s+/g, " "))}`;
