// The outer form of a command line: its list of commands, its last stage, and its `&`.
import { parse, type SyntaxNode } from "unbash";

function statementsOf(command: string) {
  try {
    const script = parse(command);
    return script.errors?.length ? [] : script.commands;
  } catch {
    // Too deep for the parser, which the analysis reports.
    return [];
  }
}

const textOf = (command: string, { pos, end }: SyntaxNode) => command.slice(pos, end);

/** The commands that `;`, `&&` and new lines join. A line that cannot be taken apart so is its own only part. */
export function partsOf(command: string): string[] {
  const statements = statementsOf(command);
  if (statements.length === 0 || command.includes("<<") || statements.some(({ background }) => background))
    return [command];
  return statements
    .flatMap(({ command: node }): readonly SyntaxNode[] =>
      node.type === "AndOr" && !node.operators.includes("||") ? node.commands : [node],
    )
    .map((node) => textOf(command, node));
}

/** Without a pager at its end, which a step has no terminal for. */
export function withoutPager(command: string): string {
  const [only, other] = statementsOf(command);
  if (other || only?.command.type !== "Pipeline" || command.includes("<<")) return command;
  const [before, last] = only.command.commands.slice(-2);
  const isPager =
    last && only.command.operators.at(-1) === "|" && /^(less|more|most)( +[-+]\S+)*$/.test(textOf(command, last));
  return before && isPager ? command.slice(0, before.end) : command;
}

/** The one command that the line puts in the background, if that is all it does. */
export function backgroundJob(command: string): string | undefined {
  const [only, other] = statementsOf(command);
  return only?.background && !other && !command.includes("<<") ? textOf(command, only.command) : undefined;
}

export const leavesJob = (command: string): boolean => statementsOf(command).some(({ background }) => background);
