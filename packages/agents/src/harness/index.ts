export { claudeCodeCalls } from "./claude-code.js";
export { cursorCalls } from "./cursor.js";
export { blocking, type Harness, type HookEvent, type HookReply, passing, readEvent } from "./events.js";
export { type HookOptions, judgeEvent } from "./hook.js";
export { piCalls } from "./pi.js";
export { isOwnTool, SERVER_NAME, type ToolUse } from "./translate.js";
