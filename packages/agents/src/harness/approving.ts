import { basename } from "node:path";
import type { Decision, ToolCall } from "rbk/supervisor";
import { analyzeCommand } from "rbk/validator";

const APPROVES =
  /(?:^|[\s/])rbk(?:\.js|@\S*)? (?:approve|prune|versions (?:promote|restore|approve|reject|revoke))(?: |$)/;
const RUNNERS = /^(rbk(\.js)?|node|npx|npm|pnpm|yarn|bunx?)$/;

const DENIAL: Decision = {
  decision: "deny",
  reason:
    "Denied: only a person approves, promotes, restores, rejects or prunes. Tell the user what to run in a terminal of their own.",
};

/** Between runs the hook objects only to an agent that plainly answers for a person. Within one, 20.2 covers this. */
export const denyApproving = (calls: readonly ToolCall[]): Decision | undefined =>
  calls.some(({ command = "" }) => isApproving(command)) ? DENIAL : undefined;

function isApproving(command: string): boolean {
  if (!command.includes("rbk")) return false;
  const pieces = command
    .replace(/\\\n|["'\\]/g, "")
    .split(/[;&|()`\n]/)
    .map((piece) => piece.replace(/\s+/g, " "))
    .filter((piece) => APPROVES.test(piece));
  // It may only be mentioned, as in a commit message or a search.
  return (
    pieces.length > 0 &&
    analyzeCommand(command).commands.some(
      ({ program, effect }) =>
        (effect === "unknown" || effect === "destructive") &&
        RUNNERS.test(basename(program)) &&
        pieces.some((piece) => piece.includes(program)),
    )
  );
}
