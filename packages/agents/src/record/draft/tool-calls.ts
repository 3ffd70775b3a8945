// An agent's use of a tool that is no shell. rbk cannot repeat it, so it becomes a task with the rights that it took.
import { basename, resolve } from "node:path";
import { MASK } from "rbk/supervisor";
import { fenceFor, type SequencePart, series } from "rbk/validator";
import type { RecordedToolCall } from "../work.js";

const LOOKS = /fetch|search|(?:^|_)(?:get|list|read|query|describe)(?:_|$)/i;
const MOST_SHOWN = 4000;

export function titleOfCall({ tool, paths = [], url }: RecordedToolCall): string {
  const files =
    paths.length > 2
      ? `${paths.length} files`
      : series(
          paths.map((path) => basename(path)),
          "and",
        );
  if (files && (tool === "write" || tool === "delete")) return `${tool === "write" ? "Write" : "Delete"} ${files}`;
  return url && LOOKS.test(tool)
    ? `Fetch ${url.replace(/^\w+:\/\/|[?#].*/g, "")}`
    : `Use ${tool.replace(/^mcp_+/, "")}`;
}

/** `place` gives a path as the runbook names it. */
export function partOfCall(
  call: RecordedToolCall,
  id: string,
  place: (path: string) => string,
  isManual: boolean,
): SequencePart {
  const { tool, cwd, url, content } = call;
  const paths = (call.paths ?? []).map((path) => place(resolve(cwd, path)));
  const isOnFiles = tool === "write" || tool === "delete";
  const subjects = series(
    [...paths, ...(url ? [url] : [])].map((text) => `\`${text}\``),
    "and",
  );
  const order = isOnFiles
    ? `${tool === "write" ? "Write" : "Delete"} ${subjects || "the files"}.`
    : `Use the tool \`${tool}\`${subjects && ` on ${subjects}`}.`;
  const shown =
    content && content.length > MOST_SHOWN ? `${content.slice(0, MOST_SHOWN).replace(/\p{Cs}$/u, "")}…` : content;
  const fence = fenceFor(shown ?? "", 3);
  // A brace that is set apart can never make a placeholder of recorded text.
  const instruction = (
    shown ? `${order} When it was recorded, this was given:\n\n${fence}\n${shown.trimEnd()}\n${fence}` : order
  ).replace(/\{\{(?=\s*(?:inputs|steps)\.)/g, "{ {");
  const risk = tool === "write" ? "write" : !isOnFiles && LOOKS.test(tool) ? "read" : "destructive";
  const title = titleOfCall(call).replaceAll("{{", "{ {");
  const canBeGranted = isOnFiles
    ? paths.length > 0 && !paths.some((path) => path.includes(MASK) || /^ |[*\p{Cc}]|\{\{/u.test(path))
    : /^[\w.:-]+$/.test(tool);
  if (isManual || !canBeGranted)
    return { id, kind: "manual", title, instruction, destructive: risk === "destructive", onFailure: "abort" };
  const uses = isOnFiles ? paths.map((path) => `fs:write:${path}`) : [`tool:${tool}`, ...(url ? ["net"] : [])];
  return {
    id,
    kind: "task",
    title,
    instruction,
    risk,
    uses,
    artifacts: tool === "write" && content !== "" ? paths : undefined,
    onFailure: "abort",
  };
}
