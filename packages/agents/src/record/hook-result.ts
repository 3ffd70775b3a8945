// What the events after a call say of it: Claude Code's PostToolUse and PostToolUseFailure, and Cursor's of those names.
import type { ToolCall } from "rbk/supervisor";
import { type Fields, fieldsOf } from "../harness/translate.js";
import type { RecordedCommand, RecordedEntry } from "./work.js";

type Result = Omit<RecordedCommand, "command" | "cwd">;

const EXIT_CODE = /^(?:Error: )?(?:Command failed with )?exit code:? (\d+)\.?\n?/i;
const CUT = /\.\.\. \[\d+ (lines|characters) truncated\] \.\.\./;
const HARNESS_NOTE = /\n?^Shell cwd was reset to .*$/m;
const INTERRUPTED = 130;

const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);
const numberOf = (value: unknown) => (typeof value === "number" ? value : undefined);
/** Claude Code takes the last newline off. */
const asPrinted = (text = "") => (text === "" || text.endsWith("\n") ? text : `${text}\n`);

/** Cursor gives JSON as text. */
function responseOf({ tool_response, tool_output }: Fields): Fields {
  const response = tool_response ?? tool_output;
  if (typeof response !== "string") return fieldsOf(response);
  try {
    const data: unknown = JSON.parse(response);
    if (data === fieldsOf(data)) return fieldsOf(data);
  } catch {
    // It is the output itself.
  }
  return { stdout: response };
}

function resultOf(payload: Fields, hasFailed: boolean): Result | undefined {
  const durationMs = numberOf(payload.duration_ms ?? payload.duration);
  if (hasFailed) {
    const error = textOf(payload.error ?? payload.error_message) ?? "";
    const [opening = "", code] = EXIT_CODE.exec(error) ?? [];
    const exitCode = code ? Number(code) : payload.is_interrupt ? INTERRUPTED : 1;
    return { exitCode, stdout: asPrinted(error.slice(opening.length)), stderr: "", durationMs, isOutputKnown: !!code };
  }
  const response = responseOf(payload);
  if (response.backgroundTaskId) return undefined;
  const stdout = textOf(response.stdout ?? response.output);
  // Claude Code calls it a success, with a remark, when a program such as grep or diff answers no.
  const implied = response.interrupted ? INTERRUPTED : response.returnCodeInterpretation ? 1 : 0;
  return {
    exitCode: numberOf(response.exitCode ?? response.exit_code) ?? implied,
    stdout: asPrinted(stdout),
    stderr: asPrinted(textOf(response.stderr)?.replace(HARNESS_NOTE, "")),
    durationMs,
    isOutputKnown: stdout !== undefined && !response.isImage,
    isOutputCut: response.persistedOutputPath !== undefined || CUT.test(stdout ?? ""),
  };
}

/** Nothing if the call has no result: it was denied, or runs on in the background. */
export function entryOf(call: ToolCall, cwd: string, payload: Fields): RecordedEntry | undefined {
  if (payload.failure_type === "permission_denied" || call.tool === "background shell") return undefined;
  const failed = /failure$/i.test(textOf(payload.hook_event_name) ?? "");
  if (call.tool === "shell") {
    const result = typeof call.command === "string" && resultOf(payload, failed);
    // In Claude Code only the folder carries over to the next command.
    const hasOwnShell = payload.cursor_version === undefined;
    return result ? { command: call.command as string, cwd, ...result, hasOwnShell } : undefined;
  }
  const input = fieldsOf(payload.tool_input);
  const paths = [call.path ?? []].flat().filter((path) => typeof path === "string");
  const given = call.path
    ? Object.entries(input).filter(([, value]) => !paths.includes(value as string))
    : Object.entries(input);
  const content =
    textOf(call.path && (input.content ?? input.contents)) ??
    (given.length > 0 ? JSON.stringify(Object.fromEntries(given), null, 2) : undefined);
  return { tool: call.tool, cwd, paths, url: textOf(input.url), content, failed };
}
