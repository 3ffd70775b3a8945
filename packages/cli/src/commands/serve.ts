import { serveConsole } from "rbk/console";
import { checkPatterns } from "rbk/validator";
import { unexpected } from "../diagnostics/text.js";
import { environmentWith } from "../run/given.js";

export interface ServeFlags {
  port?: number;
  allow?: string[];
  deny?: string[];
  dotenv?: string;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

export async function serve({ port, allow = [], deny = [], dotenv }: ServeFlags): Promise<void> {
  const server = await serveConsole({
    port,
    allow: checkPatterns(allow, "--allow"),
    deny: checkPatterns(deny, "--deny"),
    env: environmentWith(dotenv),
    onFault: (error) => process.stderr.write(`rbk: ${unexpected(error)}\n`),
  });
  const signalled = new Promise((resolve) => {
    for (const signal of SIGNALS) process.on(signal, resolve);
  });
  process.stdout.write(`${server.address}\n`);
  process.stderr.write("Open that address. Whoever has it can run and approve as you. Ctrl-C stops the server.\n");

  await signalled;
  const resumes = (await server.stop()).map((run) => `  rbk resume ${run}\n`);
  if (resumes.length > 0) process.stderr.write(`Stopped. Go on from a new page, or with:\n${resumes.join("")}`);
}
