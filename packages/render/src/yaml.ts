// A runbook as a person would type it. A general dumper cannot choose a style by what a key means.
import { printable, type Runbook } from "rbk/validator";

const WIDTH = 100;
const INDENT = "  ";
/** Its lines are never broken. */
const CODE_KEYS = new Set(["run", "match", "matches", "pattern", "like", "default", "cwd", "runbook"]);
/** These get a line for each entry, however short. */
const SPREAD_KEYS = new Set(["steps", "inputs", "when_to_use", "prerequisites"]);
const SECTIONS = new Set(["inputs", "capabilities", "steps", "outputs"]);

/** Words that YAML 1.1 or 1.2 takes for something other than text. */
const TYPED = /^(null|true|false|yes|no|on|off|y|n|\.inf|\.nan)$|^\.?\d(?!\d*(ms|s|m|h|d)$)[\da-fotxz_.:+ \t-]*$/i;
const PLAIN_IN_BLOCK = /^[\p{L}\d$/._(](?!.*(: |:$| #| $))[^\t\n]*$/u;
const PLAIN_IN_FLOW = /^[^,[\]{}]*$/;
/** What YAML forbids or a reader cannot see, besides what `printable` knows. */
const UNSEEN = /[\p{Cs}\ufffe\uffff]/u;

const isVisible = (text: string) => printable(text) === text && !UNSEEN.test(text);
const isPlain = (text: string) =>
  PLAIN_IN_BLOCK.test(text) && !TYPED.test(text) && !text.startsWith("...") && text.trim() === text && isVisible(text);
const isCollection = (value: unknown): value is object => typeof value === "object" && value !== null;
const entriesOf = (value: object) => Object.entries(value).filter(([, item]) => item !== undefined);

/** The text reads back as the same data, with its keys in the order given. */
export function renderYaml(runbook: Runbook | Record<string, unknown>): string {
  const sections = entriesOf(runbook).map(([key, value]) => (SECTIONS.has(key) ? "\n" : "") + entry(key, value, ""));
  return `${sections.join("\n")}\n`;
}

function entry(key: string, value: unknown, indent: string): string {
  const head = `${indent}${inline(key)}:`;
  return head + node(value, key, head.length, indent + INDENT);
}

/** What follows a key's colon or an item's dash, which ends at `column`. */
function node(value: unknown, key: string, column: number, indent: string): string {
  if (typeof value === "string") return ` ${text(value, key, column, indent)}`;
  const short = inline(value);
  if (!isCollection(value) || entriesOf(value).length === 0) return ` ${short}`;
  const isSpread = indent === INDENT && SPREAD_KEYS.has(key);
  if (!isSpread && column + short.length < WIDTH && !short.includes("\\n")) return ` ${short}`;
  if (!Array.isArray(value)) return `\n${mapping(value, indent)}`;
  const items = value.map((item) => {
    const below =
      key === "steps" ? `\n${mapping(item, indent + INDENT)}` : node(item, key, indent.length + 1, indent + INDENT);
    return `${indent}-${below.startsWith("\n") ? ` ${below.trimStart()}` : below}`;
  });
  return `\n${items.join(key === "steps" ? "\n\n" : "\n")}`;
}

function mapping(value: object, indent: string): string {
  return entriesOf(value)
    .map(([key, item]) => entry(key, item, indent))
    .join("\n");
}

function inline(value: unknown): string {
  if (typeof value === "string") return isPlain(value) && PLAIN_IN_FLOW.test(value) ? value : quoted(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isCollection(value)) return String(value);
  const pairs = entriesOf(value).map(([key, item]) => `${inline(key)}: ${inline(item)}`);
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}

function text(value: string, key: string, column: number, indent: string): string {
  const isOneLine = !value.includes("\n");
  const fits = column + value.length < WIDTH;
  if (isPlain(value) && (fits || CODE_KEYS.has(key) || !value.includes(" "))) return value;
  // A block cannot show blank lines or a tab at its edges.
  const isBlockable =
    isVisible(value) && value.trim() !== "" && !/^ *[\n\t]/.test(value) && !/\n./s.test(tailOf(value));
  if (!isBlockable || (isOneLine && fits && key !== "run")) return quoted(value);

  const isFolded = isOneLine && !CODE_KEYS.has(key) && !value.startsWith(" ");
  const lines = isFolded ? folded(value, WIDTH - indent.length) : value.replace(/\n$/, "").split("\n");
  const header = `${isFolded ? ">" : "|"}${value.startsWith(" ") ? INDENT.length : ""}${value.endsWith("\n") ? "" : "-"}`;
  return [header, ...lines.map((line) => (line === "" ? "" : indent + line))].join("\n");
}

const tailOf = (value: string) => value.slice(value.trimEnd().length);

/** Broken only at single spaces, which are what a reader puts back. */
function folded(value: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of value.split(/(?<=\S) (?=\S)/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function quoted(value: string): string {
  if (/["\\]/.test(value) && !/['\t\n]/.test(value) && isVisible(value)) return `'${value}'`;
  return JSON.stringify(value).replace(/[^ -~]/gu, (character) =>
    isVisible(character) ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
