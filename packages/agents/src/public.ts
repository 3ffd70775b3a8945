// `rbk/agents` as users get it. docs/library.md lists these names, and every later release keeps them.
// The other packages get index.ts.
export {
  AgentSession,
  type AgentTool,
  INSTRUCTIONS,
  type Learning,
  learn,
  type SessionOptions,
  TOOLS,
  type ToolResult,
} from "./index.js";
