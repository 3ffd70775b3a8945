import { relative } from "node:path";
import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import {
  closest,
  didYouMean,
  type Entry,
  type Health,
  type Hit,
  type Library,
  openLibrary,
  printable,
  quote,
  type Snippet,
  shellWord,
} from "rbk/validator";
import { widthOf } from "../diagnostics/text.js";
import { clip, pad, terminalWidth } from "../fit.js";
import { goesById } from "../goes-by-id.js";
import { type Style, styleFor } from "../style.js";
import { LARGE_BATCH, tuneForBatch } from "../v8-flags.js";

interface ListFlags {
  tag?: string[];
  limit?: number;
  json?: boolean;
}

type Listed = Hit & Health;

const HEADINGS = { project: "This project", std: "Standard library" };
/** A longer name pushes its own title along, and not every title. */
const WIDEST_NAMES = 46;

const flat = (text: string) => printable(text.replace(/\s+/g, " ").trim());

export async function list(words: string[], flags: ListFlags, command: Command): Promise<number> {
  const option = words.find((word) => /^--[a-z-]+(=\S*)?$/.test(word));
  const known = command.options.flatMap(({ long }) => long ?? []);
  if (option) command.error(`error: unknown option ${quote(option)}${didYouMean(closest(option, known))}`);
  const query = words.join(" ") === "-" ? await readAll(process.stdin) : words.join(" ");
  const library = await openLibrary();
  if (library.entries.filter(({ origin }) => origin === "project").length >= LARGE_BATCH) await tuneForBatch();
  const { hits, total } = library.search(query, { tags: flags.tag, limit: flags.limit });
  const listed = library.check(hits);

  if (flags.json) {
    const plain = listed.map(({ snippet, ...rest }) => ({ ...rest, snippet: snippet?.text, marks: snippet?.marks }));
    process.stdout.write(`${JSON.stringify(plain, null, 2)}\n`);
  } else process.stdout.write(formatList(listed, labeller(library), styleFor(process.stdout), terminalWidth()));

  const notes = [
    library.gap && `rbk: some runbooks may be missing, since ${library.gap}; run this from their folder`,
    total === 0 &&
      `No runbook matches${tagHint([...(flags.tag ?? []), ...(query.match(/(?<=\btag:)\S+/g) ?? [])], library)}`,
    total > hits.length && `These are the first ${hits.length} of ${total}; --limit shows more.`,
  ];
  for (const note of notes) if (note) process.stderr.write(`${flat(note)}\n`);
  return 0;
}

function tagHint(asked: string[], { entries }: Library): string {
  const known = new Set(entries.flatMap(({ tags }) => tags.map((tag) => tag.toLowerCase())));
  const unknown = asked.find((tag) => !known.has(tag.toLowerCase()));
  return unknown === undefined
    ? "; `rbk list` shows them all."
    : `: none has the tag ${quote(unknown)}${didYouMean(closest(unknown, known)) || "."}`;
}

/** A runbook of the project goes by its id, wherever typing that would give this runbook. */
function labeller(library: Library): (entry: Entry) => string {
  const hasOwnId = goesById(library);
  return (entry) => (entry.origin === "project" && hasOwnId(entry) ? entry.id : shellWord(entry.name));
}

function formatList(listed: Listed[], labelOf: (entry: Entry) => string, style: Style, width: number): string {
  const isRanked = listed.some(({ score }) => score !== undefined);
  const groups = isRanked
    ? [listed]
    : ["project", "std"].map((origin) => listed.filter((one) => one.origin === origin));
  return groups
    .filter((group) => group.length > 0)
    .map((group) => {
      const numbers = isRanked ? 0 : group.reduce((most, { number = "" }) => Math.max(most, number.length), 0);
      const rows = group.map((one) => ({
        one,
        label: `${numbers ? pad(one.number ?? "", numbers + 2) : ""}${labelOf(one)}`,
      }));
      const column = rows.reduce((most, { label }) => Math.max(most, Math.min(widthOf(label), WIDEST_NAMES)), 0);
      const lines = rows.flatMap(({ one, label }) => linesOf(one, isRanked ? label : pad(label, column), style, width));
      const heading = isRanked ? [] : [style.dim(HEADINGS[(group[0] as Listed).origin])];
      return [...heading, ...lines].map((line) => `${line.trimEnd()}\n`).join("");
    })
    .join("\n");
}

/** A name and a command are there to be copied, so they are never cut. */
function linesOf(one: Listed, label: string, style: Style, width: number): string[] {
  const margin = "    ";
  const under = (text: string) => clip(text, width - margin.length);
  const title = clip(flat(one.title), width - widthOf(label) - (one.valid ? 2 : "  broken  ".length));
  const lines = [`${style.bold(label)}  ${one.valid ? "" : `${style.red("broken")}  `}${title}`];
  if (one.snippet) {
    const facts = [
      one.valid && (one.risk === "read" ? "read-only" : one.risk),
      one.tags.join(", "),
      one.origin === "project" && one.name,
    ];
    if (one.snippet.text !== one.title) lines.push(margin + marked(one.snippet, under, style));
    lines.push(margin + style.dim(under(flat(facts.filter(Boolean).join(" · ")))));
  }
  if (!one.valid) {
    const { file, line, message } = one.error;
    lines.push(margin + under(flat(`${file === one.file ? "line " : `${relative("", file)}:`}${line}: ${message}`)));
    lines.push(`${margin}rbk validate ${shellWord(one.name)}`);
  }
  return lines;
}

function marked({ text, marks }: Snippet, cut: (text: string) => string, style: Style): string {
  const words = new Set(marks.map(({ start, end }) => text.slice(start, end)));
  return cut(printable(text)).replace(/[\p{L}\p{N}\p{M}]+/gu, (word) => (words.has(word) ? style.yellow(word) : word));
}
