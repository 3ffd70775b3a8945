import type { Command } from "commander";

/** Every command, by what it is for. */
const GROUPS: [name: string, commands: string, purpose: string][] = [
  ["Find", "list show graph", "search, explain and draw runbooks"],
  ["Write", "new import record", "from scratch, Markdown or real work"],
  ["Check", "validate test diff", "prove one safe, test it, see a change"],
  ["Run", "run resume status log", "start or go on, and see what happened"],
  ["Answer", "approve deny answer note", "when a run waits for you"],
  ["Stop", "abort rollback", "end a run, or undo it"],
  ["Improve", "learn versions", "propose from past runs, then approve"],
  ["Share", "report unalias site export", "a run, the library or a skill"],
  ["Connect", "serve setup mcp hook", "a browser, or an agent's harness"],
  ["Tidy", "prune clear", "remove old runs, or output in a page"],
  ["Shell", "completion", "complete all of this with Tab"],
];

/** The program's own help, which fits on one screen. */
export function overview(program: Command): string {
  const rows = GROUPS.map(
    ([name, commands, purpose]) => `  ${name.padEnd(9)}${commands.replaceAll(" ", ", ").padEnd(31)}${purpose}`,
  );
  return `Usage: rbk <command> [options]

${program.description()}

${rows.join("\n")}

For example:
  rbk list 'no space left on device'
  rbk run std/disk-pressure-triage --input path=/var

\`rbk <command> --help\` explains a command. \`rbk --version\` gives the version.
`;
}
