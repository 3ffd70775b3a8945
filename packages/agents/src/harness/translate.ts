// What each harness's tools mean to the supervisor. Nothing here decides a permission, or touches a file.
import type { Decision, ToolCall } from "rbk/supervisor";

/** One use of a tool, in the harness's own words. */
export interface ToolUse {
  name: string;
  input: unknown;
  /** What the harness resolves relative paths against. */
  cwd?: string;
}

export type Fields = Readonly<Record<string, unknown>>;
export type Translation = (input: Fields) => ToolCall[];

/** The name under which rbk's MCP server must be registered for its tools to be known as rbk's. */
export const SERVER_NAME = "rbk";

const OWN_TOOLS = "search show validate propose start current_step advance run_command finish_task choose_case status"
  .split(" ")
  .map((name) => `rbk_${name}`);

/** These are not put to the supervisor, because each goes through it by itself. */
export const isOwnTool = (name: string): boolean => OWN_TOOLS.includes(name);

export const fieldsOf = (value: unknown): Fields =>
  typeof value === "object" && value !== null ? (value as Fields) : {};

/** For a tool that only talks to the user, or keeps the agent's own notes. */
export const harmless: Translation = () => [];

export const each = (names: string, translation: Translation): Record<string, Translation> =>
  Object.fromEntries(names.split(" ").map((name) => [name, translation]));

/** What runs on after its call could outlive the task, so it goes by a name that no task can grant. */
export const shell: Translation = ({ command, run_in_background, is_background, block_until_ms }) => [
  {
    tool: run_in_background || is_background || block_until_ms === 0 ? "background shell" : "shell",
    command: command as string,
  },
];

/** Every path that the input names under these keys. What is no text is kept, for the supervisor to refuse. */
export function pathsIn(input: Fields, keys: readonly string[], respell = (path: string) => path.trim()): string[] {
  const paths = keys.flatMap((key) => input[key] ?? []) as string[];
  return [...new Set(paths.flatMap((path) => (typeof path === "string" ? [path, respell(path)] : [path])))];
}

/** A search that names no path reads the folder that it starts in. */
export const reading = (paths: string[]): ToolCall[] => {
  const named = paths.filter((path) => path !== "");
  return [{ tool: "read", path: named.length > 0 ? named : ["."] }];
};

const KINDS = ["shell", "read", "write", "delete"];

/** A tool that the table lacks keeps its name, and so needs `tool:<name>`. */
export function translate(table: Readonly<Record<string, Translation>>, { name, input, cwd }: ToolUse): ToolCall[] {
  const known = Object.hasOwn(table, name) ? table[name] : undefined;
  const calls = known?.(fieldsOf(input)) ?? [{ tool: KINDS.includes(name) ? `other:${name}` : name }];
  return cwd ? calls.map((call) => ({ ...call, cwd })) : calls;
}

/** Puts the calls of one tool use to `admit` in turn. The first that is not allowed decides. */
export async function admitEach(
  calls: readonly ToolCall[],
  admit: (call: ToolCall) => Promise<Decision>,
): Promise<Decision> {
  let decision: Decision = { decision: "allow", reason: "The tool needs no right." };
  for (const call of calls) {
    decision = await admit(call);
    if (decision.decision !== "allow") break;
  }
  return decision;
}
