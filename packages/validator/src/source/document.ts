import { parseEvents, SCALAR_STYLE, YAMLException } from "js-yaml";
import type { DataPath, Place, RuleFinding } from "../diagnostic.js";
import { LIMITS } from "../limits.js";
import type { Span } from "../span.js";
import { readEverydayYaml } from "./everyday-yaml.js";
import { ScalarOffsets } from "./scalar-offsets.js";
import type { SourceFile } from "./source-file.js";
import { explainYamlError } from "./yaml-errors.js";
import { type ScalarNode, TreeBuilder, Unreadable, unalias, type YamlNode } from "./yaml-tree.js";

/** Whether an unquoted `1.10` or `true` at this path is a number or a boolean. Elsewhere it is the text as typed. */
export type IsTyped = (path: DataPath) => boolean;

const TYPED = /^(?:(true|True|TRUE)|(false|False|FALSE)|(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?))$/;
const NULLS = new Set(["", "~", "null", "Null", "NULL"]);

/** Most text is ruled out by its first character. Every text starts with the empty one. */
const mayBeTyped = (text: string) => "tTfFnN~-0123456789".includes(text.charAt(0));

/** YAML or JSON as plain data, with the means to find any part of it in the file. */
export class Document {
  readonly #offsets = new Map<ScalarNode, ScalarOffsets>();

  private constructor(
    readonly source: SourceFile,
    readonly root: YamlNode,
    readonly isTyped: IsTyped,
  ) {}

  /** Faults go to `findings`. After some of them there is still a document. */
  static read(source: SourceFile, isTyped: IsTyped, findings: RuleFinding[]): Document | undefined {
    try {
      if (source.isTooLarge) throw new Unreadable(FILE_TOO_LARGE);
      // The parser counts a level or two more in some styles, so the tree makes the exact count.
      const everyday = readEverydayYaml(source.text);
      if (everyday) return new Document(source, everyday, isTyped);
      const events = parseEvents(source.text, { maxDepth: LIMITS.nesting + 10 });
      if (events.length === 0) {
        return new Document(source, { kind: "scalar", start: 0, end: 0, text: "", plain: true, style: 0 }, isTyped);
      }
      const builder = new TreeBuilder(source, events);
      const root = builder.document();
      for (const finding of builder.findings) findings.push(finding);
      return new Document(source, root, isTyped);
    } catch (error) {
      if (error instanceof Unreadable) findings.push(error.finding);
      else if (error instanceof YAMLException)
        findings.push(explainYamlError(source, error.reason, error.mark?.position ?? 0));
      else throw error;
      return undefined;
    }
  }

  /** A fresh copy, with aliases expanded. */
  data(): unknown {
    return this.#value(this.root, []);
  }

  #value(node: YamlNode, path: (string | number)[]): unknown {
    switch (node.kind) {
      case "alias":
        return this.#value(node.target, path);
      case "scalar": {
        if (!node.plain) return node.text;
        if (!mayBeTyped(node.text)) return node.text;
        if (node.text.length < 5 && NULLS.has(node.text)) return null;
        const typed = TYPED.exec(node.text);
        if (!typed || !this.isTyped(path)) return node.text;
        return typed[3] === undefined ? typed[1] !== undefined : Number(node.text);
      }
      case "list":
        return node.items.map((item, index) => this.#child(item, path, index));
      case "map": {
        const object: Record<string, unknown> = {};
        node.entries.forEach(({ value }, name) => {
          object[name] = this.#child(value, path, name);
        });
        return object;
      }
    }
  }

  #child(node: YamlNode, path: (string | number)[], key: string | number): unknown {
    path.push(key);
    const value = this.#value(node, path);
    path.pop();
    return value;
  }

  /** The node at a path, through aliases. */
  node(path: DataPath): YamlNode | undefined {
    let node: YamlNode | undefined = this.root;
    for (const key of path) node = node && childOf(unalias(node), key)?.value;
    return node && unalias(node);
  }

  /** A fault in an aliased value is put where the alias is used. A place that does not exist gives its parent. */
  locate(place: Place | Span): Span {
    if (!("path" in place)) return place;
    let node = this.root;
    let key: ScalarNode | undefined;
    for (const name of place.path) {
      const child = childOf(node, name);
      if (!child) return node.kind === "alias" ? node : (key ?? this.#opening(node));
      ({ key, value: node } = child);
    }
    if (key && (place.key || node.start === node.end)) return key;
    if (node.kind !== "scalar") return this.#opening(node);
    const isBlock = node.style === SCALAR_STYLE.LITERAL_BLOCK || node.style === SCALAR_STYLE.FOLDED_BLOCK;
    if (!place.within && !isBlock) return node;
    const offsets = this.#offsets.get(node) ?? new ScalarOffsets(this.source.text, node);
    this.#offsets.set(node, offsets);
    return offsets.locate(place.within ?? { start: Math.max(0, node.text.search(/\S/)), end: node.text.length });
  }

  /** A collection is shown by its first line. */
  #opening({ start, end }: Span): Span {
    const nextLine = this.source.lineStart(this.source.position(start).line + 1);
    return end < nextLine
      ? { start, end }
      : { start, end: start + this.source.text.slice(start, nextLine).trimEnd().length };
  }

  /** Reads a misspelt key or word as what was meant, so that it causes no further faults. */
  correct(path: DataPath, key: string, meant: { key: string } | { text: string }): void {
    const map = this.node(path);
    const entry = map?.kind === "map" ? map.entries.get(key) : undefined;
    if (map?.kind !== "map" || !entry) return;
    if ("key" in meant) {
      map.entries.delete(key);
      map.entries.set(meant.key, entry);
    } else {
      const { start, end } = entry.value;
      entry.value = { kind: "scalar", start, end, text: meant.text, plain: false, style: SCALAR_STYLE.PLAIN };
    }
  }
}

export const FILE_TOO_LARGE: RuleFinding = {
  rule: "limit-exceeded",
  at: { start: 0, end: 0 },
  message: "the file is past the limit of 4 MiB",
  help: "split it, and keep long scripts in files of their own",
};

function childOf(node: YamlNode, key: string | number): { key?: ScalarNode; value: YamlNode } | undefined {
  if (node.kind === "map") return node.entries.get(String(key));
  const value = node.kind === "list" ? node.items[Number(key)] : undefined;
  return value && { value };
}
