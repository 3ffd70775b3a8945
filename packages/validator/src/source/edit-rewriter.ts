// Walks a file beside the data that it should hold, and writes again only what differs.
import { isDeepStrictEqual } from "node:util";
import type { DataPath } from "../diagnostic.js";
import { isMapping } from "../plain-data.js";
import type { Span } from "../span.js";
import { joinBlock, joinFlow, outdent, type Piece } from "./edit-collections.js";
import { blanks, type Collection, type Entry, hasBreak, isBlockScalar, type Layout, linesOf } from "./edit-layout.js";
import { type Fields, matchItems } from "./edit-match.js";
import { Speller } from "./edit-speller.js";
import { mergedBy, type YamlNode } from "./yaml-tree.js";

interface Change {
  before: unknown;
  after: unknown;
  /** In the new data. */
  path: DataPath;
}

interface Part extends Piece, Change {
  entry?: Entry;
}

const SETS = new Set<unknown>(["capabilities", "uses", "tags", "approves"]);
const COMMENT = /[ \t]*(?<![^ \t\r\n])#[^\r\n]*/g;

export class Rewriter {
  readonly #speller: Speller;
  /** The anchors that the new text has defined so far. An alias stays only if its anchor still gives what it needs. */
  readonly #defined = new Map<string, { node: YamlNode; value: unknown; isChanged: boolean }>();

  /** A cautious one gives up block scalars and changed anchors, whose meaning depends on what is around them. */
  constructor(
    private readonly layout: Layout,
    private readonly model: Layout | undefined,
    private readonly isCautious: boolean,
  ) {
    this.#speller = new Speller(layout, model, isCautious);
  }

  rewrite(after: unknown): string {
    const { text, root, document } = this.layout;
    const change = { before: document.data(), after, path: [] };
    if (!this.#continues(root, after)) return text;
    if (this.layout.isFlow(root)) return text.slice(0, root.start) + this.#flow(root, change) + text.slice(root.end);
    const start = this.layout.lineStart(root.start);
    return text.slice(0, start) + this.#block(root, change, { start, end: text.length });
  }

  /** Whether this is a collection whose entries can be edited one by one. */
  #continues(node: YamlNode, after: unknown): node is Collection {
    if (!(node.kind === "list" ? Array.isArray(after) : node.kind === "map" && isMapping(after))) return false;
    if (this.layout.isFlow(node) && !this.layout.isBracketed(node)) return false;
    return this.layout.entries(node as Collection).length > 0 && Object.keys(after as object).length > 0;
  }

  #stays(node: YamlNode, { before, after }: Change): boolean {
    const isSame = isDeepStrictEqual(before, after);
    if (node.kind === "alias") {
      const anchor = this.#anchorOf(node);
      return anchor !== undefined && (anchor.isChanged ? isDeepStrictEqual(anchor.value, after) : isSame);
    }
    if (node.kind === "scalar") return isSame && !(this.isCautious && this.#keepsBlankLines(node));
    return isSame && !this.layout.linked.has(node) && !(this.isCautious && this.#continues(node, after));
  }

  #keepsBlankLines(node: YamlNode): boolean {
    const { text } = this.layout;
    return isBlockScalar(node) && /[|>]\d?\+/.test(text.slice(this.layout.lineStart(node.start - 1), node.start));
  }

  #anchorOf(alias: YamlNode) {
    const anchor = this.#defined.get(this.layout.text.slice(alias.start + 1, alias.end));
    const isUsable = alias.kind === "alias" && anchor?.node === alias.target && !(this.isCautious && anchor.isChanged);
    return isUsable ? anchor : undefined;
  }

  /** Writes a part, and notes its anchor for the aliases that follow. */
  #write(part: Part, write: () => string): string {
    const text = write();
    const node = part.entry?.value;
    const name = node && this.layout.anchors.get(node);
    if (name)
      this.#defined.set(name, { node, value: part.after, isChanged: !isDeepStrictEqual(part.before, part.after) });
    return text;
  }

  #parts(node: Collection, { before, after, path }: Change): Part[] {
    const entries = this.layout.entries(node);
    const part = (name: string | number, index: number | undefined): Part => {
      const entry = entries[index ?? -1];
      return {
        index,
        entry,
        before: entry && (before as Fields)[entry.name],
        after: (after as Fields)[name],
        path: [...path, name],
        isApart: entry ? undefined : this.#isApart([...path, name]),
      };
    };
    if (node.kind === "list")
      return matchItems(before as unknown[], after as unknown[], SETS.has(path.at(-1))).map((old, at) => part(at, old));

    // The file's order stays, and a new key comes after the key that it follows in the data.
    const inherited = this.#inherited(node, before as Fields, after as Fields);
    const written = new Set(entries.map(({ name }) => name));
    const followers = new Map<unknown, Part[]>([[undefined, []]]);
    let last: string | undefined;
    for (const name of Object.keys(after as Fields)) {
      if (written.has(name)) {
        last = name;
        followers.set(name, []);
      } else if (!inherited?.has(name)) followers.get(last)?.push(part(name, undefined));
    }
    const kept = entries.flatMap((entry, index): Part[] => {
      if (entry.isMerge) return inherited ? [{ index, entry, before: null, after: null, path }] : [];
      return followers.has(entry.name) ? [part(entry.name, index), ...(followers.get(entry.name) as Part[])] : [];
    });
    return [...(followers.get(undefined) as Part[]), ...kept];
  }

  /** The keys that the mapping's `<<` gives their right values. Nothing if it would bring a key that must go. */
  #inherited(node: Collection & { kind: "map" }, before: Fields, after: Fields): Set<string> | undefined {
    const seen = new Set<string>();
    const right = new Set<string>();
    for (const source of node.merges.flatMap(({ value }) => mergedBy(value))) {
      const anchor = this.#anchorOf(source);
      if (!anchor || !isMapping(anchor.value)) return undefined;
      for (const [name, value] of Object.entries(anchor.value)) {
        if (!Object.hasOwn(after, name)) return undefined;
        if (!seen.has(name) && isDeepStrictEqual(anchor.isChanged ? value : before[name], after[name])) right.add(name);
        seen.add(name);
      }
    }
    return right;
  }

  /** Whether the model has a blank line above this entry and its comments. */
  #isApart(path: DataPath): boolean | undefined {
    const { model } = this;
    const parent = model?.document.node(path.slice(0, -1));
    const name = path.at(-1);
    const node = parent?.kind === "map" ? parent.entries.get(name as string)?.key : model?.document.node(path);
    if (!model || !node) return undefined;
    const { source } = model.document;
    let line = source.position(node.start).line - 1;
    while (line > 0 && source.line(line).trimStart().startsWith("#")) line--;
    return line > 0 && source.line(line).trim() === "";
  }

  #flow(node: Collection, change: Change): string {
    const { layout } = this;
    const speller = this.#speller;
    return joinFlow(layout, node, speller.space, this.#parts(node, change), (part, indent) =>
      this.#write(part, () => {
        const { entry, after, path } = part;
        const spell = () => this.#lines(speller.inFlow(after, path, indent, entry?.value));
        if (!entry)
          return (node.kind === "map" ? `${speller.key(path.at(-1) as string)}:${speller.space}` : "") + spell();
        const { start, mark, end, value } = entry;
        if (entry.isMerge || this.#stays(value, part)) return layout.text.slice(start, end);
        if (value.start === value.end) return `${layout.text.slice(start, mark).replace(/:?$/, ":")} ${spell()}`;
        const head = layout.text.slice(start, mark) + layout.text.slice(mark, value.start).replace(/!!str\s+/, "");
        return head + (this.#continues(value, after) ? this.#flow(value, part) : spell());
      }),
    );
  }

  #block(node: Collection, change: Change, region: Span): string {
    return joinBlock(this.layout, node, region, this.#parts(node, change), (part, column, end) =>
      this.#write(part, () =>
        part.entry
          ? this.#entry(part.entry, part, column, end)
          : this.#lines(`${this.#speller.entry(part.after, part.path, column)}\n`),
      ),
    );
  }

  /** The lines of an entry, up to `end`. A dash of the list around it is given as a blank. */
  #entry(entry: Entry, change: Change, column: number, end: number): string {
    const { layout } = this;
    const { text } = layout;
    const { value } = entry;
    const upTo = (offset: number) => blanks(column) + text.slice(entry.start, offset);
    if (entry.isMerge || this.#stays(value, change)) return upTo(end);
    if (!this.#continues(value, change.after)) return this.#replace(entry, change, column, end);
    if (layout.isFlow(value)) return upTo(value.start) + this.#flow(value, change) + text.slice(value.end, end);
    const start = layout.nextLine(entry.mark);
    if (value.start >= start) return upTo(start) + this.#block(value, change, { start, end });
    return hang(upTo(value.start), this.#block(value, change, { start: layout.lineStart(value.start), end }));
  }

  /** Another value under the same key, with the anchor and the comments that were around the old one. */
  #replace(entry: Entry, { after, path }: Change, column: number, end: number): string {
    const { layout } = this;
    const { text, eol } = layout;
    const { value, mark } = entry;
    const head = blanks(column) + text.slice(entry.start, mark);
    const spelled = this.#speller.inBlock(after, path, column, value);
    const between = text.slice(mark, Math.max(mark, value.start));
    const isBlock = value.kind !== "scalar" && value.kind !== "alias" && !layout.isFlow(value);
    if (!hasBreak(spelled) && !isBlock && !isBlockScalar(value) && value.start >= mark)
      return head + between.replace(/!!str\s+/, "") + spelled.slice(1) + text.slice(value.end, end);

    const lineEnd = layout.nextLine(entry.end);
    const around = isBlock || isBlockScalar(value) ? between : `${between}\n${text.slice(entry.end, lineEnd)}`;
    const [beside = "", ...more] = around.match(COMMENT) ?? [];
    const anchor = /(?:^|\s)(&\S+)/.exec(around.replace(COMMENT, ""))?.[1];
    const above = more.map((comment) => blanks(column) + comment.trimStart() + eol).join("");
    const [first, ...rest] = spelled.split("\n");
    const opening = head + (anchor ? ` ${anchor}` : "") + first + beside.replace(/^#/, " #");
    const body = this.#lines(rest.map((line) => `${line}\n`).join(""));
    const isCompact = !entry.key && opening === head;
    const lines = isCompact ? head + body.slice(head.length) : opening + eol + body;
    const below = text.slice(lineEnd, end);
    return above + lines + (rest.length > 0 ? outdent(below, column) : below);
  }

  #lines(text: string): string {
    return text.replaceAll("\n", this.layout.eol);
  }
}

/** Puts a dash before the first entry of its collection. */
function hang(dash: string, collection: string): string {
  const lines = linesOf(collection);
  const first = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  return lines.with(first, dash + (lines[first] as string).slice(dash.length)).join("");
}
