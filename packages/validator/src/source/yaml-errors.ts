import type { RuleFinding } from "../diagnostic.js";
import { LIMITS } from "../limits.js";
import type { SourceFile } from "./source-file.js";

const KEY_BEFORE = /([\w-]+):[ \t]+$/;
const BLOCK_ENTRY = /^[ \t]*(?:-[ \t]+)*[\w-]+:[ \t]+(?=\S)/;
const FLOW_VALUE = /[{,][ \t]*[\w-]+:[ \t]+(?=[^\s"'[{]|\{\{)/g;
const CRAMPED_KEY = /^ *[a-z_]+:(?=[^\s/])/;
const OPEN_QUOTE = /^(?:'(?:[^']|'')*|"(?:[^"\\]|\\.)*)$/;
const LONGEST_HINT = 2000;

/** The cure for a value that YAML misreads: the same value, in quotes. It runs to the end of its line by default. */
export function quotedForm(source: SourceFile, start: number, end?: number): string {
  const { line, column } = source.position(start);
  const text = source.line(line);
  const value = text.slice(column - 1, column - 1 + Math.min((end ?? Infinity) - start, LONGEST_HINT)).trimEnd();
  const key = KEY_BEFORE.exec(text.slice(Math.max(0, column - 80), column - 1))?.[1];
  const quoted = /["\\]/.test(value) ? `'${value.replaceAll("'", "''")}'` : `"${value}"`;
  return `put the value in quotes: ${key ? `${key}: ` : ""}${quoted}`;
}

/** Says what the author probably did, since the parser's own reason seldom does. */
export function explainYamlError(source: SourceFile, reason: string, offset: number): RuleFinding {
  const position = Math.min(offset, source.text.length);
  const at = { start: position, end: Math.min(position + 1, source.text.length) };
  const fault = (message: string, help: string, where = at): RuleFinding => ({
    rule: "syntax",
    at: where,
    message,
    help,
  });

  if (reason.includes("maxDepth")) return tooDeep(at);
  if (reason.includes("null byte")) {
    return fault("the file holds a NUL byte, as UTF-16 text does", "save the file as UTF-8");
  }
  const { line, column } = source.position(position);
  const text = source.line(line).slice(0, LONGEST_HINT);
  if (/^ *\t/.test(text)) return fault("YAML does not allow a tab in indentation", "indent with spaces");
  if (/^(<{7}|={7}|>{7})/.test(text)) return fault("the file holds a merge conflict", "resolve the conflict");

  // A comment above the first `{` of JSON starts a text, which the parser refuses only at the first key.
  for (const near of [line, Math.max(1, line - 1), 1]) {
    const pasted = pastingFault(source, near);
    if (pasted) return pasted;
  }
  if (reason.includes("escape sequence")) {
    return fault(
      "inside double quotes, YAML reads `\\` as the start of an escape",
      "use single quotes, or write `\\\\`",
    );
  }
  // The parser may take the line for the start of a long key, and fail only on the next.
  for (const near of [line, Math.max(1, line - 1)]) {
    const cramped = reason.includes("key") && CRAMPED_KEY.exec(source.line(near).slice(0, LONGEST_HINT))?.[0].length;
    if (!cramped) continue;
    const start = source.lineStart(near) + cramped - 1;
    return fault("a key needs a space after its colon", "add the space", { start, end: start + 1 });
  }
  const opened = openQuoteAbove(source, line);
  if (opened !== undefined) {
    const help = "close it. A script of several lines is easier under `|`, with no quotes";
    return fault("this quote is not closed", help, { start: opened, end: opened + 1 });
  }

  const value = misreadValue(text, column - 1);
  if (value) {
    const [start, end] = [source.lineStart(line) + value.start, source.lineStart(line) + value.end];
    return fault(value.cause, quotedForm(source, start, end), { start, end });
  }
  const help = /indent/.test(reason)
    ? "line this up with the keys or items beside it, and check the line above for a missing `:` or an open quote"
    : "check the quotes, brackets and indentation here and just above";
  return fault(`this is not valid ${source.file.endsWith(".json") ? "JSON" : "YAML"}: ${reason}`, help);
}

const ODD_SPACE = "[\\u00a0\\u2000-\\u200b\\u202f\\u3000]";
const PASTED: [RegExp, string, string][] = [
  [
    new RegExp(`(?:^[ -]*|^[ -]*[\\w-]+:|[{,] *[\\w-]+:)(${ODD_SPACE})`, "d"),
    "this is a no-break or other special space, which YAML reads as a letter",
    "type an ordinary space in its place, here and wherever else it was pasted",
  ],
  [/^(```|~~~)/d, "this is a Markdown fence, and no part of a runbook", "remove it, and the one at the other end"],
  [/(?:^|[{[,]\s)\s*(\/\/|\/\*)/d, "neither JSON nor YAML has `//` or `/*` comments", "remove the comment"],
];

/** What came along on this line when the text was copied from a page or a chat. */
export function pastingFault(source: SourceFile, line: number): RuleFinding | undefined {
  const text = source.line(line).slice(0, LONGEST_HINT);
  for (const [form, message, help] of PASTED) {
    const [from, to] = form.exec(text)?.indices?.[1] ?? [];
    if (from === undefined || to === undefined) continue;
    const at = { start: source.lineStart(line) + from, end: source.lineStart(line) + to };
    return { rule: "syntax", at, message, help };
  }
  return undefined;
}

/** The parser gives up on an open quote only at the next line that is indented too little. */
function openQuoteAbove(source: SourceFile, line: number): number | undefined {
  const text = line > 1 ? source.line(line - 1) : "";
  const start = text.length > LONGEST_HINT ? undefined : BLOCK_ENTRY.exec(text)?.[0].length;
  return start !== undefined && OPEN_QUOTE.test(text.slice(start)) ? source.lineStart(line - 1) + start : undefined;
}

function misreadValue(line: string, failedAt: number): { start: number; end: number; cause: string } | undefined {
  const start = BLOCK_ENTRY.exec(line)?.[0].length;
  const value = line.slice(start);
  if (start !== undefined && failedAt >= start) {
    const whole = (cause: string) => ({ start, end: line.trimEnd().length, cause });
    if (value.startsWith("{{")) return whole("YAML reads an unquoted `{{` as a mapping");
    if (/^\[.*\]\s*[^\s#]|^\[\[? [-!$"]/.test(value)) return whole("YAML reads an unquoted `[` as a list");
    if (/^[@`%*&!|>]/.test(value)) return whole(`an unquoted value cannot start with ${value[0]}`);
    if (/^("[^"]*"|'[^']*')\s*[^\s#,]/.test(value)) return whole("the value goes on after its closing quote");
    if (/^[^"'[{].*:(\s|$)/.test(value)) return whole("YAML reads `: ` in an unquoted value as the start of a mapping");
  }
  const last = [...line.slice(0, failedAt + 2).matchAll(FLOW_VALUE)].at(-1);
  if (!last) return undefined;
  const from = last.index + last[0].length;
  const word = /^(?:\{\{[^}]*\}\}|\[[^\]]*\]|[^,}])+/.exec(line.slice(from))?.[0].trimEnd() ?? "";
  if (!/[[{]/.test(word)) return undefined;
  return {
    start: from,
    end: from + word.length,
    cause: "inside `{ }`, YAML does not allow brackets in an unquoted value",
  };
}

export function tooDeep(at: RuleFinding["at"]): RuleFinding {
  const message = `the file is past the limit of ${LIMITS.nesting} levels of nesting`;
  return { rule: "limit-exceeded", at, message, help: "flatten this value" };
}
