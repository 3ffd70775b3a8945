import { resolve } from "node:path";
import type { ToolCall } from "rbk/supervisor";
import { UsageError } from "rbk/validator";
import { CLAUDE_CODE_TOOLS, writing } from "./claude-code.js";
import {
  each,
  fieldsOf,
  harmless,
  isOwnTool,
  pathsIn,
  reading,
  shell,
  type ToolUse,
  type Translation,
  translate,
} from "./translate.js";

const PATH_KEYS = ["file_path", "path", "paths", "target_file", "target_directory", "target_notebook", "notebook_path"];
const PATCH_HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;

/** A patch in another format names no path here, and is refused for that. */
const patching: Translation = (input) => {
  const written = pathsIn(input, PATH_KEYS);
  const deleted: string[] = [];
  const texts = Object.values(input).filter((value) => typeof value === "string");
  for (const [, verb, path = ""] of texts.join("\n").matchAll(PATCH_HEADER)) {
    const source = written.at(-1);
    if (verb === "Move to" && source) deleted.push(source);
    (verb === "Delete File" ? deleted : written).push(path.trim());
  }
  return [
    ...(written.length > 0 || deleted.length === 0 ? [{ tool: "write", path: written }] : []),
    ...(deleted.length > 0 ? [{ tool: "delete", path: deleted }] : []),
  ];
};

const TOOLS: Readonly<Record<string, Translation>> = {
  ...CLAUDE_CODE_TOOLS,
  Shell: shell,
  ...each("Write Edit MultiEdit StrReplace EditNotebook", writing(PATH_KEYS)),
  Delete: (input) => [{ tool: "delete", path: pathsIn(input, PATH_KEYS) }],
  ...each("ApplyPatch apply_patch", patching),
  ...each("Read Grep Glob LS List ReadLints", (input) => reading(pathsIn(input, PATH_KEYS))),
  AskQuestion: harmless,
};

/**
 * As `claudeCodeCalls`, for Cursor's `preToolUse`. That does not name an MCP tool's server, so a tool that is named as
 * one of rbk's passes here, and must be looked at again on `beforeMCPExecution`.
 */
export function cursorCalls({ name, input, cwd }: ToolUse): ToolCall[] {
  if (name.startsWith("MCP:") && isOwnTool(name.slice("MCP:".length))) return [];
  const fields = typeof input === "string" ? { patch: input } : fieldsOf(input);
  const folder = name === "Shell" ? fields.working_directory || fields.cwd : undefined;
  if (folder && typeof folder !== "string") throw new UsageError("the folder of its command is not text");
  return translate(TOOLS, { name, input: fields, cwd: folder ? resolve(cwd ?? "", folder as string) : cwd });
}
