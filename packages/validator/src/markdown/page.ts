import { stripVTControlCharacters } from "node:util";
import type { MarkdownIt, Token } from "markdown-it";
import { lazy } from "../lazy.js";
import { Document } from "../source/document.js";
import { SourceFile } from "../source/source-file.js";
import type { Span } from "../span.js";
import type { Block, Blocks, Code, Container, Heading, Inline, Line, Paragraph } from "./blocks.js";

export type * from "./blocks.js";

/** It spans its delimiters too. */
export interface FrontMatter extends Span {
  language: "yaml" | "toml";
  /** Between the delimiters. */
  body: Span;
  /** Every scalar is the text as typed. Undefined for TOML, and for what is no YAML mapping. */
  data: Record<string, unknown> | undefined;
}

export interface Page extends Blocks {
  source: SourceFile;
  frontMatter: FrontMatter | undefined;
  /** Those after the front matter. */
  lines: Line[];
}

const library = lazy<typeof import("markdown-it").default>("markdown-it");
let loaded: MarkdownIt | undefined;
const parser = () => (loaded ??= library()({ html: true }));

/** Text pasted from a wiki has a non-breaking space after the mark of a heading or an item. */
const MARK_THEN_NBSP = /^([ \t]*(?:#{1,6}|[-*+]|\d{1,9}[.)]))\u00a0/gm;

const pages = new WeakMap<SourceFile, Page>();

/** Parses a file once, however many readers ask. Do not change what it gives. */
export function pageOf(source: SourceFile): Page {
  let page = pages.get(source);
  if (page) return page;
  const every: Line[] = [];
  for (let number = 1; source.lineStart(number) < source.text.length; number++) {
    every.push({ text: source.line(number), start: source.lineStart(number) });
  }
  const frontMatter = readFrontMatter(source, every);
  const lines = frontMatter ? every.filter((line) => line.start >= frontMatter.end) : every;
  page = { source, frontMatter, lines, ...parseBlocks(lines) };
  pages.set(source, page);
  return page;
}

function readFrontMatter(source: SourceFile, lines: Line[]): FrontMatter | undefined {
  const [first, second] = lines;
  const mark = first?.text.trimEnd();
  if (!first || !second || (mark !== "---" && mark !== "+++")) return undefined;
  const last = lines.find((line) => line !== first && [mark, mark === "---" && "..."].includes(line.text.trimEnd()));
  if (!last) return undefined;
  const text = source.text.slice(second.start, last.start);
  const place = { start: first.start, end: endOf(last), body: { start: second.start, end: last.start } };
  if (mark === "+++") return { ...place, language: "toml", data: undefined };
  // A page may also open with a rule, and have another further down.
  const opening = text.split(/[\r\n]/).find((line) => /^\s*[^\s#]/.test(line));
  if (/^[ \t]*```/m.test(text) && !/^["']?[\w-]+["']?\s*:/.test(opening ?? "")) return undefined;
  if (opening !== undefined && !/^\s*["']?[\w .-]+["']?:/.test(opening)) return undefined;
  const data = Document.read(new SourceFile(source.file, text), () => false, [])?.data() ?? (opening ? undefined : {});
  const isMapping = typeof data === "object" && !Array.isArray(data);
  return { ...place, language: "yaml", data: isMapping ? (data as Record<string, unknown>) : undefined };
}

const endOf = (line: Line) => line.start + line.text.length;

/** The blocks of any lines of a file, such as the inside of another block. */
export function parseBlocks(lines: Line[]): Blocks {
  const tokens: Token[] = [];
  const text = `${lines.map((line) => line.text).join("\n")}\n`
    .replaceAll("\0", "\ufffd")
    .replace(MARK_THEN_NBSP, "$1 ");
  parser().block.parse(text, parser(), {}, tokens);
  const found: Blocks = { blocks: [], all: [] };
  let parent: Container | undefined;
  for (const [index, token] of tokens.entries()) {
    if (/^(?:bullet_list|ordered_list|list_item|blockquote)_close$/.test(token.type)) parent = parent?.parent;
    const block = token.map && toBlock(token, tokens[index + 1]?.content ?? "", lines, parent);
    if (!block) continue;
    ((parent?.children ?? found.blocks) as Block[]).push(block);
    found.all.push(block);
    if ("children" in block) parent = block;
  }
  return found;
}

function toBlock(token: Token, inline: string, lines: Line[], parent: Container | undefined): Block | undefined {
  const from = token.map?.[0] ?? 0;
  let to = Math.min(token.map?.[1] ?? 0, lines.length);
  while (to > from + 1 && lines[to - 1]?.text.trim() === "") to--;
  const first = lines[from];
  if (!first) return undefined;
  const placed = { start: first.start, end: endOf(lines[to - 1] ?? first), parent };
  const content = (text: string, at = from) => ({ text, lines: placeLines(text, lines, at) });
  const body = token.content.endsWith("\n") ? token.content.slice(0, -1) : token.content;
  switch (token.type) {
    case "heading_open":
      return { kind: "heading", ...placed, ...content(inline), level: Number(token.tag.slice(1)) };
    case "paragraph_open": {
      const isFirst = parent?.kind === "item" && parent.children.length === 0;
      const box = isFirst ? /^\[([ xX])\](?:[ \t]+|$)/.exec(inline) : null;
      if (box && parent?.kind === "item") parent.isChecked = box[1] !== " ";
      return { kind: "paragraph", ...placed, ...content(inline.slice(box?.[0].length ?? 0)) };
    }
    case "html_block":
      return { kind: "html", ...placed, ...content(body) };
    case "table_open": {
      const rows = lines.slice(from, to).map((line) => line.text.replace(/^[\s>]+/, ""));
      return { kind: "table", ...placed, ...content(rows.join("\n")) };
    }
    case "code_block": {
      const unfenced = { fence: "", isClosed: true, info: "", infoStart: first.start, language: "" };
      return { kind: "code", ...placed, ...content(body), ...unfenced };
    }
    case "fence": {
      const inside = token.content === "" ? { text: "", lines: [] } : content(body, from + 1);
      const isClosed = (token.map?.[1] ?? 0) - from - 1 > inside.lines.length;
      return { kind: "code", ...placed, ...inside, ...infoOf(token, first), isClosed };
    }
    case "hr":
      return { kind: "rule", ...placed };
    case "bullet_list_open":
    case "ordered_list_open":
      return { kind: "list", ...placed, isOrdered: token.tag === "ol", children: [] };
    case "list_item_open":
      return { kind: "item", ...placed, ...(token.info ? { number: Number(token.info) } : {}), children: [] };
    case "blockquote_open":
      return { kind: "quote", ...placed, children: [] };
    default:
      return undefined;
  }
}

function infoOf(token: Token, opening: Line): Pick<Code, "fence" | "info" | "infoStart" | "language"> {
  const info = token.info.trim();
  return {
    fence: token.markup,
    info,
    infoStart: opening.start + opening.text.trimEnd().length - info.length,
    language: /^(?:\{\s*)?\.?([\w+#-]*)/.exec(info)?.[1]?.toLowerCase() ?? "",
  };
}

/** markdown-it gives lines and no columns. What it keeps of a line is its end, but for a heading's closing `#`s. */
function placeLines(content: string, lines: Line[], from: number): Line[] {
  return content.split("\n").map((text, index) => {
    const whole = lines[from + index] ?? { text: "", start: lines.at(-1)?.start ?? 0 };
    const column = whole.text.endsWith(text) ? whole.text.length - text.length : whole.text.lastIndexOf(text);
    return { text, start: whole.start + Math.max(0, column) };
  });
}

const inlines = new WeakMap<object, Inline[]>();

/** The words and inline code of a block, with line breaks as spaces. */
export function inlinesOf(block: Pick<Heading | Paragraph, "text" | "lines" | "start">): Inline[] {
  let found = inlines.get(block);
  if (found) return found;
  found = [];
  const locate = codeLocator(block);
  let strong = 0;
  let isStruck = false;
  let href: string | undefined;
  const tokens = parser().parseInline(block.text, {})[0]?.children ?? [];
  for (const [index, token] of tokens.entries()) {
    const { type } = token;
    if (type === "strong_open" || type === "strong_close") strong += token.nesting;
    else if (type === "s_open" || type === "s_close") isStruck = type === "s_open";
    else if (type === "link_open" || type === "link_close") href = token.attrGet("href")?.toString();
    const text = type.endsWith("break") ? " " : token.content;
    if (text === "") continue;
    const isTagged = tokens[index - 1]?.content === "<code>" && tokens[index + 1]?.content === "</code>";
    const kind = type === "html_inline" ? "html" : type === "code_inline" || isTagged ? "code" : "text";
    const start = type === "code_inline" ? locate(token) : block.start;
    found.push({
      kind,
      text,
      start,
      isStrong: strong > 0,
      ...(isStruck && { isStruck }),
      ...(href === undefined ? {} : { href }),
    });
  }
  inlines.set(block, found);
  return found;
}

/** Finds each span of code after the one before it. */
function codeLocator({ text, lines, start }: Pick<Paragraph, "text" | "lines" | "start">): (code: Token) => number {
  const flat = text.replaceAll("\n", " ");
  let cursor = 0;
  let row = 0;
  let rowStart = 0;
  return ({ content, markup }) => {
    const open = flat.indexOf(markup, cursor);
    const at = open < 0 ? -1 : flat.indexOf(content, open + markup.length);
    cursor = at < 0 ? flat.length : flat.indexOf(markup, at + content.length) + markup.length;
    for (let line = lines[row]; line && at >= 0; line = lines[++row]) {
      if (at <= rowStart + line.text.length) return line.start + at - rowStart;
      rowStart += line.text.length + 1;
    }
    return start;
  };
}

/** What a reader sees of a block, on one line. */
export function plainText(block: Pick<Heading | Paragraph, "text" | "lines" | "start">): string {
  const hasMarkup = /[\\`*_~[<&\0]/.test(block.text);
  const words = hasMarkup
    ? inlinesOf(block).map((inline) => (inline.kind === "html" ? "" : inline.text))
    : [block.text];
  // Text pasted from a terminal brings its colours along.
  return stripVTControlCharacters(words.join("")).replace(/\s+/g, " ").trim();
}
