import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  inputRequired,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type Tool,
} from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { Supervisor } from "rbk/supervisor";
import { closest, didYouMean, quote, SettingsLoader, UsageError } from "rbk/validator";
import manifest from "../../../../package.json" with { type: "json" };
import { activeRun, markActive } from "../active-run.js";
import { AgentSession, INSTRUCTIONS, TOOLS } from "../tools/index.js";
import { line } from "../tools/text.js";
import { Elicitor } from "./elicitor.js";
import type { McpOptions, McpService } from "./index.js";

const FORM = "question";

export async function serve(options: McpOptions): Promise<McpService> {
  // A fault in the settings, the options or `run` is for the user to see now, and not for the agent to find.
  new SettingsLoader(options.env).forFolders(options.cwd ?? "");
  new Supervisor(options);
  const run = options.run === undefined ? undefined : await handOver(options, options.run);

  // The session is named after the client, which has no name before its first request.
  let elicitor: Elicitor | undefined;
  const elicitorFor = (name: string) => {
    const actor = { name, via: "mcp" };
    elicitor ??= new Elicitor(new AgentSession({ ...options, run, actor, stayAttached: true }), name);
    return elicitor;
  };

  const transport = new StdioServerTransport();
  const connection = serveStdio(() => createServer(elicitorFor), { transport, onerror: report });
  const closed = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  return {
    stopped: closed.then(() => elicitor?.session.close()),
    stop({ interrupt = false } = {}) {
      void connection.close();
      // `stopped` tells of a failure.
      if (interrupt) elicitor?.session.close({ interrupt }).catch(() => {});
    },
  };
}

async function handOver({ cwd = "", ...options }: McpOptions, id: string): Promise<string> {
  const supervisor = new Supervisor({ ...options, cwd });
  const run = await supervisor.open(id);
  await supervisor.checkHandOver(run.id);
  const active = await activeRun(supervisor, cwd);
  if (active !== undefined && active !== run.id)
    throw new UsageError(
      `an agent follows run ${active} in this folder; finish it, or end it with \`rbk abort ${active}\``,
    );
  markActive(supervisor, cwd, run.id);
  return run.id;
}

/** What follows a colon may cite the client's message, and so a secret. */
function report({ message }: Error): void {
  const cause = line(/^[\w ,()'-]*/.exec(message)?.[0] ?? "", 200);
  process.stderr.write(`rbk: a message could not be handled${cause && `: ${cause}`}\n`);
}

/** The tools check their own input, in words for a model, so they go on the SDK's plain server. */
function createServer(elicitorFor: (client: string) => Elicitor): Server {
  const server = new Server(
    { name: "rbk", version: manifest.version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", () => ({ tools: TOOLS.map(({ call: _, ...tool }) => tool as Tool) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const tool = TOOLS.find(({ name }) => name === params.name);
    if (!tool) {
      const meant = closest(
        params.name,
        TOOLS.map(({ name }) => name),
      );
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `there is no tool ${quote(params.name)}${didYouMean(meant)}`,
      );
    }
    // The newer revision has these in each request, and the older in its first.
    const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
    const client = (envelope[CLIENT_INFO_META_KEY] as Implementation | undefined) ?? server.getClientVersion();
    const { elicitation } =
      (envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined) ??
      server.getClientCapabilities() ??
      {};
    const response = inputResponse(mcpReq.inputResponses, FORM);

    const outcome = await elicitorFor(line(client?.name ?? "", 100) || "an MCP client").call(tool, params.arguments, {
      signal: mcpReq.signal,
      showsForms: elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined),
      ticket: mcpReq.requestState() as string | undefined,
      filled: response.kind === "elicit" && response.action === "accept" ? (response.content ?? {}) : undefined,
    });
    if ("form" in outcome)
      return inputRequired({
        inputRequests: { [FORM]: inputRequired.elicit(outcome.form) },
        requestState: outcome.ticket,
      });
    return {
      content: [{ type: "text", text: outcome.text }],
      structuredContent: outcome.data,
      isError: outcome.isError,
    };
  });
  return server;
}
