import { basename } from "node:path";
import type { Decision, ToolCall } from "rbk/supervisor";
import { analyzeCommand } from "rbk/validator";

const APPROVES = /(?:^|[\s/])rbk(?:\.js|@\S*)? (?:approve|versions (?:promote|restore|approve|reject|revoke))(?: |$)/;

const RUNNERS = /^(rbk(\.js)?|node|npx|npm|pnpm|yarn|bunx?)$/;

/** Between runs the hook objects only to an agent that plainly answers for a person. Within one, 20.2 covers this. */
export function denyApproving(calls: readonly ToolCall[]): Decision | undefined {
  const isApproving = calls.some(({ command }) => {
    if (!command?.includes("rbk") || !APPROVES.test(command.replace(/["'\\]/g, "").replace(/[\s;&|()`]+/g, " ")))
      return false;
    // It may only be mentioned, as in a commit message or a search.
    return analyzeCommand(command).commands.some(({ program }) => RUNNERS.test(basename(program)));
  });
  const reason =
    "Denied: only a person approves, promotes, restores or rejects. Tell the user what to run in a terminal of their own.";
  return isApproving ? { decision: "deny", reason } : undefined;
}
