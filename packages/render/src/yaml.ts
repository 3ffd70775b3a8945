// A runbook as a person would type it. A general dumper cannot choose a style by what a key means.
import { type Runbook, yamlScalars } from "rbk/validator";

const { CODE_KEYS, folded, isPlain, quoted, suitsBlock, suitsFlow } = yamlScalars;
const WIDTH = 100;
const INDENT = "  ";
/** These get a line for each entry, however short. */
const SPREAD_KEYS = new Set(["steps", "inputs", "when_to_use", "prerequisites"]);
const SECTIONS = new Set(["inputs", "capabilities", "steps", "outputs"]);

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
  if (typeof value === "string") return isPlain(value) && suitsFlow(value) ? value : quoted(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isCollection(value)) return String(value);
  const pairs = entriesOf(value).map(([key, item]) => `${inline(key)}: ${inline(item)}`);
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}

function text(value: string, key: string, column: number, indent: string): string {
  const isOneLine = !value.includes("\n");
  const fits = column + value.length < WIDTH;
  if (isPlain(value) && (fits || CODE_KEYS.has(key) || !value.includes(" "))) return value;
  if (!suitsBlock(value) || (isOneLine && fits && key !== "run")) return quoted(value);

  const isFolded = isOneLine && !CODE_KEYS.has(key) && !value.startsWith(" ");
  const lines = isFolded ? folded(value, WIDTH - indent.length) : value.replace(/\n$/, "").split("\n");
  const header = `${isFolded ? ">" : "|"}${value.startsWith(" ") ? INDENT.length : ""}${value.endsWith("\n") ? "" : "-"}`;
  return [header, ...lines.map((line) => (line === "" ? "" : indent + line))].join("\n");
}
