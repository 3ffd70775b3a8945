// The hook protocols of Claude Code and Cursor: what an event asks, and how it is answered.
import type { ToolCall } from "rbk/supervisor";
import { UsageError } from "rbk/validator";
import { claudeCodeCalls } from "./claude-code.js";
import { cursorCalls } from "./cursor.js";
import { type Fields, fieldsOf, isOwnTool, SERVER_NAME } from "./translate.js";

export type Harness = "claude-code" | "cursor";

export interface HookEvent {
  /** Whose protocol it follows. Cursor calls Claude Code's hooks too. */
  harness: Harness;
  name: string;
  calls: ToolCall[];
  /** Where the agent works. */
  folders: string[];
  conversation?: string;
  /** Not every event of a call has it. */
  callId?: string;
}

const STARTS_RBK = /(^|\/|^npx( -\S+)* )rbk(\.js)? mcp( |$)/;

const textOf = (value: unknown) => (typeof value === "string" && value !== "" ? value : undefined);

export const readEvent = (installedFor: Harness, text: string): HookEvent => eventOf(installedFor, parse(text));

/** An event that follows a call, with the calls that the event before it had. Any other event has none. */
export function readResultEvent(installedFor: Harness, text: string): { event: HookEvent; payload: Fields } {
  const payload = parse(text);
  const isResult = /^postToolUse(Failure)?$/i.test(textOf(payload.hook_event_name) ?? "");
  return { event: eventOf(installedFor, { ...payload, hook_event_name: isResult ? "preToolUse" : "other" }), payload };
}

function eventOf(installedFor: Harness, payload: Fields): HookEvent {
  const harness = payload.cursor_version === undefined ? installedFor : "cursor";
  const name =
    textOf(payload.hook_event_name) ?? (payload.tool_name || !payload.command ? "preToolUse" : "beforeShellExecution");
  const roots = [payload.workspace_roots].flat().flatMap((root) => textOf(root) ?? []);
  const cwd = textOf(payload.cwd) ?? roots[0];
  const calls = callsOf(harness, name, payload, cwd);
  return {
    harness,
    name,
    calls,
    folders: [...roots, ...[cwd, calls[0]?.cwd].flatMap((folder) => folder ?? [])],
    conversation: textOf(payload.conversation_id) ?? textOf(payload.session_id),
    callId: textOf(payload.tool_use_id),
  };
}

function parse(text: string): Fields {
  if (text.trim() === "") throw new UsageError("its input is empty, and must be the harness's event as JSON");
  try {
    const payload: unknown = JSON.parse(text);
    if (payload === fieldsOf(payload) && !Array.isArray(payload)) return fieldsOf(payload);
  } catch {
    // The parser's message quotes the input, which may hold a secret.
  }
  throw new UsageError("its input is not a JSON object");
}

function callsOf(harness: Harness, event: string, payload: Fields, cwd: string | undefined): ToolCall[] {
  const toolName = () => {
    const name = textOf(payload.tool_name);
    if (name === undefined) throw new UsageError("its input has no `tool_name`");
    return name;
  };
  switch (event.toLowerCase()) {
    case "pretooluse":
      return (harness === "cursor" ? cursorCalls : claudeCodeCalls)({
        name: toolName(),
        input: payload.tool_input,
        cwd,
      });
    case "beforeshellexecution":
      return cursorCalls({ name: "Shell", input: { command: payload.command }, cwd });
    case "beforereadfile":
      return cursorCalls({ name: "Read", input: { file_path: payload.file_path }, cwd });
    case "subagentstart":
      return harness === "cursor" ? cursorCalls({ name: "Task", input: {}, cwd }) : [];
    case "beforemcpexecution":
      return isOwnTool(toolName()) && isOwnServer(payload) ? [] : [{ tool: `MCP:${toolName()}`, cwd }];
    default:
      return [];
  }
}

/** Versions of Cursor differ in how they name the server. */
function isOwnServer({ mcp_server_name, command, url, mcp_server_url }: Fields): boolean {
  if (url || mcp_server_url) return false;
  return (mcp_server_name ?? command) === SERVER_NAME || STARTS_RBK.test(textOf(command)?.slice(0, 4096) ?? "");
}

/** What Cursor must be told for the event to go on. With no `permission`, the user's own approval settings decide. */
function goOn(event: string): object {
  if (event === "beforeSubmitPrompt") return { continue: true };
  return /^(preToolUse|subagentStart|before(Tab)?(ReadFile|FileRead))$/i.test(event) ? { permission: "allow" } : {};
}

export interface HookReply {
  exitCode: 0 | 2;
  stdout: string;
  stderr: string;
}

/** Claude Code would take an "allow" as leave to skip the user's own prompts. */
export const passing = ({ harness, name }: HookEvent): HookReply => ({
  exitCode: 0,
  stdout: harness === "cursor" ? `${JSON.stringify(goOn(name))}\n` : "",
  stderr: "",
});

export function blocking(harness: Harness, reason: string): HookReply {
  const denial = { permission: "deny", user_message: reason, agent_message: reason };
  return { exitCode: 2, stdout: harness === "cursor" ? `${JSON.stringify(denial)}\n` : "", stderr: `${reason}\n` };
}
