// How to take a value from a command's output again. Only where the output leaves no doubt which part it is.

export interface Source {
  path: string;
  match?: string;
  /** What the output calls it. */
  label?: string;
}

export function parseJson(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** A regular expression that matches just this text. */
export const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const DEEPEST = 12;

export function sourceOf(value: string, stdout: string): Source | undefined {
  const text = stdout.replace(/\n$/, "");
  if (text === value) return { path: "$.stdout" };
  if (text.trim() === value || text === `"${value}"`)
    return { path: "$.stdout", match: String.raw`^[\s"]*([^\s"]+)[\s"]*$` };
  if (text.split(value).length !== 2) return undefined;
  const json = parseJson(text);
  if (json !== undefined) return inJson(json, value, "$.json", 0);

  const rows = text.split("\n");
  const [head = "", row] = rows;
  // A table with one row. With more rows the match fails, so that no run picks one by chance.
  if (rows.length === 2 && /^[A-Z][A-Z ()_-]+$/.test(head) && row?.startsWith(`${value} `))
    return { path: "$.stdout", match: String.raw`^[^\n]*\n(\S+) [^\n]*$` };
  const [before = "", after = ""] = text.split(value);
  // One line of fixed words around it, such as "Submitted batch job 4711".
  const isSentence =
    /^[A-Za-z][A-Za-z ._-]{1,60}[ :=/#]+"?$/.test(before) && /^(?:[" .][A-Za-z .]{0,60})?$/.test(after);
  if (!isSentence || text.includes("\n")) return undefined;
  return {
    path: "$.stdout",
    match: `^${escaped(before)}(\\S+)${escaped(after)}$`,
    label: /([A-Za-z_]+)[^A-Za-z_]*$/.exec(before)?.[1],
  };
}

/** An item of a list is no sure place, unless it is the only one. `[*]` then fails if a later run finds several. */
function inJson(data: unknown, value: string, path: string, depth: number): Source | undefined {
  if (typeof data !== "object" || data === null)
    return String(data) === value ? { path, label: /(\w+)\W*$/.exec(path)?.[1] } : undefined;
  if (depth > DEEPEST) return undefined;
  if (Array.isArray(data)) return data.length === 1 ? inJson(data[0], value, `${path}[*]`, depth + 1) : undefined;
  for (const [key, item] of Object.entries(data)) {
    const found = /^[A-Za-z_]\w*$/.test(key) ? inJson(item, value, `${path}.${key}`, depth + 1) : undefined;
    if (found) return found;
  }
  return undefined;
}
