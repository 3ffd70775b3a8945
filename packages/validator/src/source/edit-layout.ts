// Where a file's entries and comments are, and the habits of whoever wrote it.
import { SCALAR_STYLE } from "js-yaml";
import type { Span } from "../span.js";
import type { Document } from "./document.js";
import type { ListNode, MapNode, ScalarNode, YamlNode } from "./yaml-tree.js";

export type Collection = ListNode | MapNode;

/** A key with its value, or an item with its dash. */
export interface Entry extends Span {
  name: string | number;
  key?: ScalarNode;
  /** Just after the colon or the dash. */
  mark: number;
  value: YamlNode;
  isMerge?: boolean;
}

export const isCollection = (node: YamlNode): node is Collection => node.kind === "list" || node.kind === "map";
export const isBlockScalar = (node: YamlNode): boolean =>
  node.kind === "scalar" && (node.style === SCALAR_STYLE.LITERAL_BLOCK || node.style === SCALAR_STYLE.FOLDED_BLOCK);
export const hasBreak = (text: string) => /[\r\n]/.test(text);
/** Each with its ending. */
export const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
export const indentOf = (line: string) => line.search(/[^ \t]|$/);
export const blanks = (width: number) => " ".repeat(width);

const SPACE_OR_COMMENT = /[ \t\r\n]+|#[^\r\n]*/y;

export class Layout {
  readonly text: string;
  readonly root: YamlNode;
  readonly eol: string;
  readonly isJson: boolean;
  /** The nodes that an alias uses, with their names. */
  readonly anchors = new Map<YamlNode, string>();
  /** The nodes that are or hold an alias, or an anchor in use. */
  readonly linked = new Set<YamlNode>();
  readonly #entries = new Map<Collection, Entry[]>();
  readonly #flows = new Set<YamlNode>();

  constructor(readonly document: Document) {
    this.text = document.source.text;
    this.root = document.root;
    this.eol = /\r\n?|\n/.exec(this.text)?.[0] ?? "\n";
    this.isJson = this.text[this.root.start] === "{" && this.text[this.#token(this.root.start + 1)] === '"';
    this.#survey(this.root, false);
    this.#link(this.root);
  }

  #survey(node: YamlNode, inFlow: boolean): void {
    if (node.kind === "alias") this.anchors.set(node.target, this.text.slice(node.start + 1, node.end));
    if (!isCollection(node)) return;
    const isFlow = inFlow || (node.kind === "list" ? node.flow : this.text[node.start] === "{");
    if (isFlow) this.#flows.add(node);
    const written: Pick<Entry, "name" | "key" | "value" | "isMerge">[] =
      node.kind === "list" ? node.items.map((value, name) => ({ name, value })) : writtenIn(node);
    let end = node.start + (this.isBracketed(node) ? 1 : 0);
    const entries = written.map((entry): Entry => {
      const { key, value } = entry;
      this.#survey(value, isFlow);
      let start = this.#token(end);
      if (isFlow && this.text[start] === ",") start = this.#token(start + 1);
      const colon = key ? this.#token(key.end) : start;
      const mark = key ? (this.text[colon] === ":" ? colon + 1 : key.end) : start + (isFlow ? 0 : 1);
      end = Math.max(mark, this.#end(value));
      return { ...entry, start, mark, end };
    });
    this.#entries.set(node, entries);
  }

  #link(node: YamlNode): boolean {
    const holdsLink = isCollection(node) && this.entries(node).filter(({ value }) => this.#link(value)).length > 0;
    if (holdsLink || node.kind === "alias" || this.anchors.has(node)) this.linked.add(node);
    return this.linked.has(node);
  }

  /** The span of a block scalar takes in the blank lines after it, which are seldom a part of its text. */
  #end(node: YamlNode): number {
    if (isCollection(node) && !this.isFlow(node)) return (this.entries(node).at(-1) as Entry).end;
    if (node.kind !== "scalar" || !isBlockScalar(node)) return node.end;
    const lastLine = node.text.slice(node.text.lastIndexOf("\n", node.text.length - 2) + 1);
    const kept =
      lastLine.trim() === "" ? node.end : node.start + this.text.slice(node.start, node.end).trimEnd().length;
    return this.lineEnd(kept - 1);
  }

  #token(offset: number): number {
    let at = offset;
    for (SPACE_OR_COMMENT.lastIndex = at; SPACE_OR_COMMENT.test(this.text); ) at = SPACE_OR_COMMENT.lastIndex;
    return at;
  }

  /** In the order of the text, without those that a merge brings. */
  entries(node: Collection): Entry[] {
    return this.#entries.get(node) as Entry[];
  }

  isFlow(node: YamlNode): boolean {
    return this.#flows.has(node);
  }

  /** The mapping in `[a: b]` is not. */
  isBracketed(node: YamlNode): boolean {
    return this.isFlow(node) && (node.kind === "list" || this.text[node.start] === "{");
  }

  lineStart(offset: number): number {
    return offset - this.column(offset);
  }

  nextLine(offset: number): number {
    const { source } = this.document;
    return source.lineStart(source.position(offset).line + 1);
  }

  /** Before the line's ending. */
  lineEnd(offset: number): number {
    const next = this.nextLine(offset);
    return next - (/\r?\n$|\r$/.exec(this.text.slice(Math.max(0, next - 2), next))?.[0].length ?? 0);
  }

  column(offset: number): number {
    return this.document.source.position(offset).column - 1;
  }

  /** The blanks that start this offset's line. */
  indent(offset: number): string {
    const line = this.text.slice(this.lineStart(offset), offset);
    return line.slice(0, indentOf(line));
  }

  startsLine(offset: number): boolean {
    return this.indent(offset).length === this.column(offset);
  }

  /** Every entry in the order of the text, with the names that lead to it. */
  *walk(node = this.root, above: (string | number)[] = []): Generator<Entry & { path: (string | number)[] }> {
    for (const entry of isCollection(node) ? this.entries(node) : []) {
      const path = [...above, entry.name];
      yield { ...entry, path };
      yield* this.walk(entry.value, path);
    }
  }
}

function writtenIn(map: MapNode) {
  const holds = (outer: Span, key: Span) => key.start >= outer.start && key.end <= outer.end;
  const own = [...map.entries.values()].filter(
    ({ key }) => holds(map, key) && !map.merges.some(({ value }) => holds(value, key)),
  );
  return [...own, ...map.merges.map((merge) => ({ ...merge, isMerge: true }))]
    .sort((one, other) => one.key.start - other.key.start)
    .map((entry) => ({ ...entry, name: entry.key.text }));
}
