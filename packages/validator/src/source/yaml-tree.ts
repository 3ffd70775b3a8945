import {
  type AliasEvent,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  getScalarValue,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import type { RuleFinding } from "../diagnostic.js";
import { LIMITS } from "../limits.js";
import type { Span } from "../span.js";
import { closest, didYouMean, quote } from "../wording.js";
import type { SourceFile } from "./source-file.js";
import { pastingFault, quotedForm, tooDeep } from "./yaml-errors.js";

export interface ScalarNode extends Span {
  kind: "scalar";
  text: string;
  /** Unquoted and untagged, so it may be a number, a boolean or null. */
  plain: boolean;
  style: number;
}

export interface ListNode extends Span {
  kind: "list";
  flow: boolean;
  items: YamlNode[];
}

export interface MapNode extends Span {
  kind: "map";
  entries: Map<string, { key: ScalarNode; value: YamlNode }>;
  /** Its `<<` entries. What they bring is in `entries`. */
  merges: readonly { key: ScalarNode; value: YamlNode }[];
}

export interface AliasNode extends Span {
  kind: "alias";
  target: YamlNode;
}

export type YamlNode = ScalarNode | ListNode | MapNode | AliasNode;

/** Reading cannot go on. */
export class Unreadable extends Error {
  constructor(readonly finding: RuleFinding) {
    super(finding.message);
  }
}

interface Anchor {
  /** Absent while its own content is being read. */
  node?: YamlNode;
  size: number;
  depth: number;
}

const ANY_SPACE = /[\s\u200b]/;

export const unalias = (node: YamlNode): YamlNode => (node.kind === "alias" ? node.target : node);

export const mergedBy = (value: YamlNode): YamlNode[] => (value.kind === "list" ? value.items : [value]);

/** Builds a tree with offsets from the parser's events. Aliases are measured here, and expanded only later. */
export class TreeBuilder {
  readonly findings: RuleFinding[] = [];
  readonly #anchors = new Map<string, Anchor>();
  #next = 1;
  /** The end of the last token, which is where an empty value stands. */
  #offset = 0;
  #aliasedSize = 0;
  #deepest = 0;

  constructor(
    private readonly source: SourceFile,
    private readonly events: Event[],
  ) {}

  document(): YamlNode {
    const root = this.#node(0);
    this.#next += 2;
    for (; this.#next < this.events.length; this.#next += 2) {
      const extra = this.#node(0);
      if (extra.kind === "scalar" && extra.text === "") continue;
      this.#fault(extra, "the file holds more than one YAML document", "move this one to a file of its own");
      break;
    }
    return root;
  }

  #node(depth: number): YamlNode {
    const event = this.events[this.#next++] as ScalarEvent | SequenceEvent | MappingEvent | AliasEvent;
    if (event.type === EVENT_ID.ALIAS) return this.#alias(event, depth);
    if (event.tagStart >= 0) this.#checkTag({ start: event.tagStart, end: event.tagEnd });
    const levels = event.type === EVENT_ID.SCALAR ? depth : depth + 1;
    if (levels > LIMITS.nesting)
      throw new Unreadable(tooDeep({ start: (event as SequenceEvent).start, end: (event as SequenceEvent).start + 1 }));
    this.#deepest = Math.max(this.#deepest, levels);
    if (event.anchorStart < 0) return this.#content(event, depth);

    const anchor: Anchor = { size: 0, depth: 0 };
    const [sizeBefore, deepestBefore] = [this.#aliasedSize, this.#deepest];
    this.#anchors.set(this.source.text.slice(event.anchorStart, event.anchorEnd), anchor);
    this.#deepest = levels;
    anchor.node = this.#content(event, depth);
    anchor.size = anchor.node.end - anchor.node.start + this.#aliasedSize - sizeBefore;
    anchor.depth = this.#deepest - depth;
    this.#deepest = Math.max(this.#deepest, deepestBefore);
    return anchor.node;
  }

  #content(event: ScalarEvent | SequenceEvent | MappingEvent, depth: number): YamlNode {
    if (event.type === EVENT_ID.SCALAR) return this.#scalar(event);
    this.#offset = event.start;
    return event.type === EVENT_ID.SEQUENCE ? this.#list(event, depth) : this.#map(event, depth);
  }

  #scalar(event: ScalarEvent): ScalarNode {
    const { style, valueStart, valueEnd } = event;
    const quotes = style === SCALAR_STYLE.SINGLE_QUOTED || style === SCALAR_STYLE.DOUBLE_QUOTED ? 1 : 0;
    const start = valueStart < 0 ? this.#offset : valueStart - quotes;
    if (valueStart >= 0) this.#offset = valueEnd + quotes;
    const plain = style === SCALAR_STYLE.PLAIN && event.tagStart < 0;
    return { kind: "scalar", start, end: this.#offset, text: getScalarValue(this.source.text, event), plain, style };
  }

  #list(event: SequenceEvent, depth: number): ListNode {
    const items: YamlNode[] = [];
    while (!this.#popped()) items.push(this.#node(depth + 1));
    const flow = event.style === COLLECTION_STYLE.FLOW;
    if (flow) this.#passCloser("]");
    return { kind: "list", start: event.start, end: this.#offset, flow, items };
  }

  #map(event: MappingEvent, depth: number): YamlNode {
    const entries: MapNode["entries"] = new Map();
    const merges: MapNode["merges"][number][] = [];
    while (!this.#popped()) {
      const key = unalias(this.#node(depth + 1));
      if (key.kind === "scalar" && key.plain && ANY_SPACE.test(key.text)) this.#refusePasted(key);
      const value = this.#node(depth + 1);
      if (key.kind !== "scalar" || key.text === "__proto__") {
        if (!this.source.text.startsWith("{{", event.start)) this.#fault(key, "this cannot be a key", "use a name");
      } else if (key.text === "<<" && key.plain) merges.push({ key, value });
      else if (entries.has(key.text)) this.#duplicate(key, entries.get(key.text)?.key as ScalarNode);
      else entries.set(key.text, { key, value });
    }
    if (event.style === COLLECTION_STYLE.FLOW && this.source.text[event.start] === "{") this.#passCloser("}");
    const node: MapNode = { kind: "map", start: event.start, end: this.#offset, entries, merges };
    for (const { value } of merges) for (const other of mergedBy(value)) this.#merge(node, other);
    return this.source.text.startsWith("{{", event.start) ? this.#unquotedPlaceholder(node) : node;
  }

  /** Such debris can parse as a part of a key, and then the structure around it is wrong too. */
  #refusePasted(key: ScalarNode): void {
    const fault = pastingFault(this.source, this.source.position(key.start).line);
    const { start = -1 } = (fault?.at ?? {}) as Partial<Span>;
    if (fault && start >= key.start && start < key.end) throw new Unreadable(fault);
  }

  #merge(into: MapNode, other: YamlNode): void {
    const from = unalias(other);
    if (from.kind !== "map") this.#fault(other, "`<<` can only merge a mapping", "give it an alias of a mapping");
    else for (const [name, entry] of from.entries) if (!into.entries.has(name)) into.entries.set(name, entry);
  }

  #alias(event: AliasEvent, depth: number): AliasNode {
    const at = { start: event.anchorStart - 1, end: event.anchorEnd };
    const name = this.source.text.slice(event.anchorStart, event.anchorEnd);
    const anchor = this.#anchors.get(name);
    this.#offset = at.end;
    if (!anchor?.node) {
      const message = anchor
        ? `the alias *${name} is inside the value that it names`
        : `no anchor &${name} comes before this alias${didYouMean(closest(name, this.#anchors.keys()))}`;
      const help = anchor ? "write the value out: it cannot hold itself" : "define the anchor, or quote the text";
      throw new Unreadable({ rule: "syntax", at, message, help });
    }
    this.#aliasedSize += anchor.size;
    this.#deepest = Math.max(this.#deepest, depth + anchor.depth);
    if (this.#aliasedSize + this.source.text.length > LIMITS.fileBytes || this.#deepest > LIMITS.nesting) {
      const limit = this.#deepest > LIMITS.nesting ? `${LIMITS.nesting} levels of nesting` : "4 MiB";
      const message = `with its aliases expanded, the file is past the limit of ${limit}`;
      throw new Unreadable({ rule: "limit-exceeded", at, message, help: "use fewer aliases, or split the file" });
    }
    return { kind: "alias", ...at, target: anchor.node };
  }

  /** A tag would silently swallow the start of a command such as `! grep -q x`. */
  #checkTag(at: Span): void {
    const tag = this.source.text.slice(at.start, at.end);
    if (tag !== "!!str") this.#fault(at, `YAML reads ${quote(tag)} as a tag`, quotedForm(this.source, at.start));
  }

  #unquotedPlaceholder({ start, end }: Span): ScalarNode {
    this.#fault({ start, end }, "YAML reads an unquoted `{{` as a mapping", quotedForm(this.source, start, end));
    const text = this.source.text.slice(start, end);
    return { kind: "scalar", start, end, text, plain: false, style: SCALAR_STYLE.PLAIN };
  }

  #duplicate(key: ScalarNode, first: ScalarNode): void {
    const [line, again] = [first, key].map(({ start }) => this.source.position(start).line);
    this.findings.push({
      rule: "syntax",
      at: key,
      message: `the key ${quote(key.text)} is given twice, on lines ${line} and ${again}`,
      related: [{ at: first, message: "first given here" }],
      help: "keep one of them; if a new list item should start between them, add its `-`",
    });
  }

  #popped(): boolean {
    const popped = this.events[this.#next]?.type === EVENT_ID.POP;
    if (popped) this.#next++;
    return popped;
  }

  /** Events do not say where a flow collection ends. Only punctuation and comments can come before its closer. */
  #passCloser(closer: string): void {
    const { text } = this.source;
    let inComment = false;
    for (; this.#offset < text.length; this.#offset++) {
      const character = text[this.#offset];
      if (character === "#" || character === "\n" || character === "\r") inComment = character === "#";
      else if (character === closer && !inComment) break;
    }
    this.#offset = Math.min(this.#offset + 1, text.length);
  }

  #fault(at: Span, message: string, help: string): void {
    this.findings.push({ rule: "syntax", at: { start: at.start, end: at.end }, message, help });
  }
}
