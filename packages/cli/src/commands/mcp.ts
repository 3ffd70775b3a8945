import { serveMcp } from "rbk/agents";
import { causeOf, checkPatterns, parseDuration, quote, UsageError } from "rbk/validator";
import { environmentWith } from "../run/given.js";

export interface McpFlags {
  allow?: string[];
  deny?: string[];
  onlyApproved?: boolean;
  digest?: string[];
  run?: string;
  folder?: string;
  dotenv?: string;
  patience: string;
}

export async function mcp(flags: McpFlags): Promise<void> {
  const { allow = [], deny = [], run, folder = process.env.CLAUDE_PROJECT_DIR || undefined, dotenv, patience } = flags;
  const patienceMs = parseDuration(patience);
  if (!patienceMs) throw new UsageError(`--patience takes a duration such as 40s, and not ${quote(patience)}`);
  try {
    if (folder !== undefined) process.chdir(folder);
  } catch (error) {
    throw new UsageError(`cannot work in ${folder}: ${causeOf(error)}`);
  }
  const service = await serveMcp({
    allow: checkPatterns(allow, "--allow"),
    deny: checkPatterns(deny, "--deny"),
    env: environmentWith(dotenv),
    onlyApproved: flags.digest ? { digests: flags.digest, onThisMachine: flags.onlyApproved } : flags.onlyApproved,
    allowCommand: "rbk mcp",
    run,
    patienceMs,
  });
  if (process.stdin.isTTY)
    process.stderr.write("rbk: this is for an MCP client to start; `rbk setup` adds it to one. Ctrl-C ends it.\n");

  let signals = 0;
  const stop = () => service.stop({ interrupt: ++signals > 1 });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"]) process.on(signal, stop);
  await service.stopped;
  process.stdin.destroy();
}
