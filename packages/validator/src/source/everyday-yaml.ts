// A short cut for the YAML that most runbooks keep to. It gives the very tree that js-yaml's events would, or nothing:
// whatever is unusual or wrong (a tag, an empty value, a tab, a folded plain scalar) is left to js-yaml.
import { CHOMPING_MODE, getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { LIMITS } from "../limits.js";
import type { AliasNode, ListNode, MapNode, ScalarNode, YamlNode } from "./yaml-tree.js";

const UNUSUAL_CHARACTER = /[^\n -~\u00a1-\u2027\u2030-\ud7ff]/;
const KEY = /(?:[A-Za-z][\w.-]{0,99}|<<):[ \n]/y;
const PLAIN_START = /[^-?:,[\]{}#&*!|>'"%@`\n ]|-\w/y;
const QUOTED = /"(?:[^"\\\n]|\\["\\nt]){0,2000}"|'(?:[^'\n]|''){0,2000}'(?!')/y;
const BLOCK_HEADER = /[|>]-?\n/y;
const ANCHOR = /&[\w-]+[ \n]/y;
const ALIAS = /\*[\w-]+(?=[ \n,\]}])/y;
const DEEPEST = 20;

const NEWLINE = 0x0a;
const SPACE = 0x20;
const HASH = 0x23;
const COMMA = 0x2c;
const DASH = 0x2d;
const COLON = 0x3a;
const isFlowMark = (code: number) => code === COMMA || code === 0x5b || code === 0x5d || code === 0x7b || code === 0x7d;

/** Thrown to give up. It is no `Error`, whose stack would take longer than the reading. */
const UNUSUAL = Symbol("unusual");

export function readEverydayYaml(text: string): YamlNode | undefined {
  if (UNUSUAL_CHARACTER.test(text) || !text.endsWith("\n")) return undefined;
  try {
    return new Reader(text).document();
  } catch (error) {
    if (error !== UNUSUAL) throw error;
    return undefined;
  }
}

function mapOf(start: number, end: number, entries: MapNode["entries"]): MapNode {
  const merge = entries.get("<<");
  if (merge) {
    if (merge.value.kind !== "alias" || merge.value.target.kind !== "map") throw UNUSUAL;
    entries.delete("<<");
    for (const [name, entry] of merge.value.target.entries) if (!entries.has(name)) entries.set(name, entry);
  }
  return { kind: "map", start, end, entries, merges: merge ? [merge] : [] };
}

/** The text ends with a newline, so nothing that stays on one line can run past it. */
class Reader {
  #at = 0;
  /** Of the line whose content starts at `#at`; -1 after the last. */
  #indent = 0;
  /** Of the last value. */
  #end = 0;
  /** Without those that hold an alias, so that no alias stands for more than the text's own length. */
  readonly #anchors = new Map<string, YamlNode | undefined>();
  #aliases = 0;

  constructor(private readonly text: string) {}

  document(): YamlNode {
    this.#toContent(this.text.startsWith("---\n") ? 4 : 0);
    if (this.#indent !== 0) throw UNUSUAL;
    return this.#map(0, 0);
  }

  #map(indent: number, depth: number): MapNode {
    if (depth > DEEPEST) throw UNUSUAL;
    const start = this.#at;
    const entries: MapNode["entries"] = new Map();
    do {
      const key = this.#key(entries);
      entries.set(key.text, { key, value: this.#value(indent, depth + 1, true) });
    } while (this.#indent === indent);
    if (this.#indent > indent) throw UNUSUAL;
    return mapOf(start, this.#end, entries);
  }

  /** What follows a key or a dash. */
  #value(indent: number, depth: number, isOfKey: boolean): YamlNode {
    this.#at = this.#pastSpaces(this.#at);
    if (this.text[this.#at] !== "&") return this.#content(indent, depth, isOfKey);
    if (!this.#sees(ANCHOR)) throw UNUSUAL;
    const name = this.text.slice(this.#at + 1, ANCHOR.lastIndex - 1);
    if (this.#anchors.has(name)) throw UNUSUAL;
    this.#anchors.set(name, undefined);
    this.#at = this.#pastSpaces(ANCHOR.lastIndex - 1);
    const aliases = this.#aliases;
    const node = this.#content(indent, depth, isOfKey);
    if (node.kind === "alias") throw UNUSUAL;
    if (aliases === this.#aliases) this.#anchors.set(name, node);
    return node;
  }

  #content(indent: number, depth: number, isOfKey: boolean): YamlNode {
    const first = this.text[this.#at];
    if (first === "|" || first === ">") return this.#blockScalar(indent);
    if (first !== "\n" && first !== "#") return this.#restOfLine(indent, depth);
    this.#toContent(this.#at);
    const isInside = this.#indent > indent || (isOfKey && this.#indent === indent && this.#isAtItem());
    if (!isInside) throw UNUSUAL;
    if (this.#isAtItem()) return this.#list(this.#indent, depth);
    return this.#sees(KEY) ? this.#map(this.#indent, depth) : this.#restOfLine(indent, depth);
  }

  #alias(): AliasNode {
    const start = this.#at;
    const target = this.#sees(ALIAS) ? this.#anchors.get(this.text.slice(start + 1, ALIAS.lastIndex)) : undefined;
    if (!target || (++this.#aliases + 1) * this.text.length > LIMITS.fileBytes) throw UNUSUAL;
    this.#at = this.#end = ALIAS.lastIndex;
    return { kind: "alias", start, end: this.#end, target };
  }

  #list(indent: number, depth: number): ListNode {
    if (depth > DEEPEST) throw UNUSUAL;
    const start = this.#at;
    const items: YamlNode[] = [];
    do {
      const dash = this.#at;
      this.#at = this.#pastSpaces(dash + 1);
      items.push(
        this.#sees(KEY) ? this.#map(indent + this.#at - dash, depth + 1) : this.#value(indent, depth + 1, false),
      );
    } while (this.#indent === indent && this.#isAtItem());
    if (this.#indent > indent) throw UNUSUAL;
    return { kind: "list", start, end: this.#end, flow: false, items };
  }

  #restOfLine(indent: number, depth: number): YamlNode {
    const node = this.#inline(indent, depth, false);
    const at = this.#pastSpaces(this.#at);
    const next = this.text.charCodeAt(at);
    if (next !== NEWLINE && (next !== HASH || at === this.#at)) throw UNUSUAL;
    this.#toContent(at);
    return node;
  }

  #inline(indent: number, depth: number, isInFlow: boolean): YamlNode {
    const first = this.text[this.#at];
    if (first === "*") return this.#alias();
    if (first === "[" || first === "{") return this.#flow(indent, depth);
    return first === '"' || first === "'" ? this.#quoted() : this.#plain(isInFlow);
  }

  #flow(indent: number, depth: number): YamlNode {
    if (depth > DEEPEST) throw UNUSUAL;
    const start = this.#at++;
    const entries: MapNode["entries"] | undefined = this.text[start] === "{" ? new Map() : undefined;
    const items: YamlNode[] = [];
    const closer = entries ? "}" : "]";
    for (let next = this.#nextInFlow(indent); next !== closer; ) {
      const key = entries && this.#key(entries);
      if (key) this.#at = this.#pastSpaces(this.#at);
      const value = this.#inline(indent, depth + 1, true);
      if (key) entries.set(key.text, { key, value });
      else items.push(value);
      next = this.#nextInFlow(indent);
      if (next === closer) break;
      if (next !== ",") throw UNUSUAL;
      this.#at++;
      next = this.#nextInFlow(indent);
    }
    const end = ++this.#at;
    this.#end = end;
    return entries ? mapOf(start, end, entries) : { kind: "list", start, end, flow: true, items };
  }

  /** Moves to the next character of a flow collection, whose further lines must be indented. */
  #nextInFlow(indent: number): string | undefined {
    let at = this.#pastSpaces(this.#at);
    if (this.text.charCodeAt(at) === NEWLINE) {
      const lineStart = at + 1;
      at = this.#pastSpaces(lineStart);
      if (at - lineStart <= indent) throw UNUSUAL;
    }
    this.#at = at;
    return this.text[at];
  }

  #key(entries: MapNode["entries"]): ScalarNode {
    if (!this.#sees(KEY)) throw UNUSUAL;
    const end = KEY.lastIndex - 2;
    const key = this.#scalar(this.#at, end, this.text.slice(this.#at, end), SCALAR_STYLE.PLAIN);
    if (entries.has(key.text)) throw UNUSUAL;
    this.#at = end + 1;
    return key;
  }

  #plain(isInFlow: boolean): ScalarNode {
    if (!this.#sees(PLAIN_START)) throw UNUSUAL;
    const { text } = this;
    const start = this.#at;
    let end = start;
    for (let at = start; ; at++) {
      const code = text.charCodeAt(at);
      if (code === SPACE) continue;
      if (code === NEWLINE || (code === HASH && end < at) || (isInFlow && isFlowMark(code))) break;
      if (code === COLON) {
        const next = text.charCodeAt(at + 1);
        if (next <= SPACE || (isInFlow && isFlowMark(next))) throw UNUSUAL;
      }
      end = at + 1;
    }
    return this.#scalar(start, end, text.slice(start, end), SCALAR_STYLE.PLAIN);
  }

  #quoted(): ScalarNode {
    if (!this.#sees(QUOTED)) throw UNUSUAL;
    const start = this.#at;
    const end = QUOTED.lastIndex;
    const isDouble = this.text[start] === '"';
    const style = isDouble ? SCALAR_STYLE.DOUBLE_QUOTED : SCALAR_STYLE.SINGLE_QUOTED;
    const raw = this.text.slice(start + 1, end - 1);
    const value = raw.includes(isDouble ? "\\" : "'") ? this.#decode(start + 1, end - 1, style) : raw;
    return this.#scalar(start, end, value, style);
  }

  #blockScalar(indent: number): ScalarNode {
    if (!this.#sees(BLOCK_HEADER)) throw UNUSUAL;
    const { text } = this;
    const style = text[this.#at] === "|" ? SCALAR_STYLE.LITERAL_BLOCK : SCALAR_STYLE.FOLDED_BLOCK;
    const chomping = text[this.#at + 1] === "-" ? CHOMPING_MODE.STRIP : CHOMPING_MODE.CLIP;
    const start = BLOCK_HEADER.lastIndex;
    const margin = this.#pastSpaces(start) - start;
    if (margin <= indent || text.charCodeAt(start + margin) === NEWLINE) throw UNUSUAL;
    let end = start;
    while (end < text.length) {
      const content = this.#pastSpaces(end);
      if (content - end < margin && text.charCodeAt(content) !== NEWLINE) break;
      end = text.indexOf("\n", content) + 1;
    }
    const node = this.#scalar(start, end, this.#decode(start, end, style, margin, chomping), style);
    this.#toContent(end);
    return node;
  }

  #decode(
    valueStart: number,
    valueEnd: number,
    style: number,
    indent = -1,
    chomping: number = CHOMPING_MODE.CLIP,
  ): string {
    return getScalarValue(this.text, { valueStart, valueEnd, style, indent, chomping, fast: false } as ScalarEvent);
  }

  #scalar(start: number, end: number, text: string, style: number): ScalarNode {
    this.#at = this.#end = end;
    return { kind: "scalar", start, end, text, plain: style === SCALAR_STYLE.PLAIN, style };
  }

  /** From the start or the end of a line, past comments and empty lines. */
  #toContent(from: number): void {
    const { text } = this;
    for (let lineStart = from; lineStart < text.length; ) {
      const at = this.#pastSpaces(lineStart);
      const code = text.charCodeAt(at);
      if (code !== NEWLINE && code !== HASH) {
        this.#at = at;
        this.#indent = at - lineStart;
        return;
      }
      lineStart = (code === HASH ? text.indexOf("\n", at) : at) + 1;
    }
    this.#indent = -1;
  }

  #pastSpaces(from: number): number {
    const { text } = this;
    let at = from;
    while (at < text.length && text.charCodeAt(at) === SPACE) at++;
    return at;
  }

  #isAtItem(): boolean {
    return this.text.charCodeAt(this.#at) === DASH && this.text.charCodeAt(this.#at + 1) === SPACE;
  }

  #sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    return pattern.test(this.text);
  }
}
