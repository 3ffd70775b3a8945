// Writes the values that are new to a file, in that file's manner. Lines end in "\n" here.
import { SCALAR_STYLE } from "js-yaml";
import type { DataPath } from "../diagnostic.js";
import { blanks, hasBreak, indentOf, isBlockScalar, isCollection, type Layout } from "./edit-layout.js";
import * as scalars from "./edit-scalars.js";
import type { ScalarNode, YamlNode } from "./yaml-tree.js";

const WIDTH = 100;
/** These get a line for each entry, however short. */
const SPREAD_KEYS = new Set<unknown>(["steps", "inputs", "when_to_use", "prerequisites"]);
const NUMERIC_KEYS = new Set<unknown>(["default", "min", "max"]);
const LITERAL = /^(true|false|0|-?[1-9]\d{0,14})$/;

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const partsOf = (value: object): [string | number, unknown][] =>
  Array.isArray(value) ? [...value.entries()] : Object.entries(value);

export class Speller {
  /** How far a mapping and a dash stand in from their key, and an item from its dash. */
  readonly #indents: { map?: number; list?: number; item?: number } = {};
  #jsonUnit: string | undefined;
  #hasShortForms = false;
  readonly #padding: string;
  /** What follows a comma or a colon in a flow collection. */
  readonly space: string;

  constructor(
    private readonly layout: Layout,
    private readonly model: Layout | undefined,
    private readonly avoidsBlocks: boolean,
  ) {
    const { text, root, isJson } = layout;
    let padding: string | undefined;
    for (const { start, key, value } of layout.walk()) {
      if (isJson && layout.startsLine(start)) this.#jsonUnit ??= layout.indent(start);
      const first = isCollection(value) ? layout.entries(value)[0] : undefined;
      if (!first || !isCollection(value)) continue;
      if (!layout.isFlow(value))
        this.#indents[key ? value.kind : "item"] ??= layout.column(first.start) - layout.column(start);
      else if (!layout.startsLine(first.start)) {
        this.#hasShortForms = true;
        if (value.kind === "map") padding ??= text[value.start + 1] === " " ? " " : "";
      }
    }
    const mark = isCollection(root) ? layout.entries(root)[0]?.mark : undefined;
    this.space = isJson && mark && text[mark] !== " " ? "" : " ";
    this.#padding = padding ?? this.space;
  }

  key(name: string): string {
    const isBare = !this.layout.isJson && scalars.isPlain(name) && scalars.suitsFlow(name);
    return isBare ? name : scalars.doubleQuoted(name);
  }

  /** A value inside brackets. `indent` is given where its entry starts a line. */
  inFlow(value: unknown, path: DataPath, indent?: string, old?: YamlNode): string {
    if (typeof value === "string") return this.#inline(value, path, true, old);
    if (!isObject(value)) return String(value);
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    const parts = (inner?: string) =>
      partsOf(value).map(
        ([name, item]) =>
          (typeof name === "string" ? `${this.key(name)}:${this.space}` : "") +
          this.inFlow(item, [...path, name], inner),
      );
    const items = parts();
    const padding = open === "{" && items.length > 0 ? this.#padding : "";
    const short = open + padding + items.join(`,${this.space}`) + padding + close;
    if (indent === undefined || this.#jsonUnit === undefined || items.length === 0) return short;
    if (this.#hasShortForms && indent.length + short.length < WIDTH - 20) return short;
    const inner = indent + this.#jsonUnit;
    return `${open}\n${inner}${parts(inner).join(`,\n${inner}`)}\n${indent}${close}`;
  }

  /** A whole entry of a block collection, without its last line ending. */
  entry(value: unknown, path: DataPath, column: number): string {
    const name = path.at(-1);
    const head = blanks(column) + (typeof name === "string" ? `${this.key(name)}:` : "-");
    const rest = this.inBlock(value, path, column);
    return typeof name === "number" && rest.startsWith("\n") ? head + rest.slice(head.length + 1) : head + rest;
  }

  /** What follows the colon or the dash of an entry that starts at `column`. */
  inBlock(value: unknown, path: DataPath, column: number, old?: YamlNode): string {
    if (typeof value === "string")
      return ` ${this.#block(value, path, column, old) ?? this.#inline(value, path, false, old)}`;
    const short = this.inFlow(value, path);
    if (!isObject(value) || partsOf(value).length === 0) return ` ${short}`;
    const hint = this.model?.document.node(path);
    const isSpread = SPREAD_KEYS.has(path[0]) && path.length <= 2 && (path.length === 1 || path[0] === "steps");
    const fits = column + String(path.at(-1)).length + short.length < WIDTH && !short.includes("\\n");
    const isShort = hint ? this.model?.isFlow(hint) && (fits || !hasBreak(this.#spelling(hint))) : fits && !isSpread;
    if (isShort) return ` ${short}`;
    const { map = 2, list = map, item = 2 } = this.#indents;
    const inner = column + (typeof path.at(-1) === "number" ? item : Array.isArray(value) ? list : map);
    return partsOf(value)
      .map(([name, part]) => `\n${this.entry(part, [...path, name], inner)}`)
      .join("");
  }

  #spelling({ start, end }: YamlNode): string {
    return (this.model as Layout).text.slice(start, end);
  }

  #hint(text: string, path: DataPath): ScalarNode | undefined {
    const hint = this.model?.document.node(path);
    return hint?.kind === "scalar" && hint.text === text ? hint : undefined;
  }

  /** The quotes of the value that it replaces come first, then the model's. */
  #inline(text: string, path: DataPath, inFlow: boolean, old?: YamlNode): string {
    const was = old?.kind === "scalar" ? old : undefined;
    const isLiteral = LITERAL.test(text) && !this.layout.document.isTyped(path);
    if (
      isLiteral &&
      (was ? was.plain && LITERAL.test(was.text) : NUMERIC_KEYS.has(path.at(-1)) && !this.#hint(text, path))
    )
      return text;
    if (this.layout.isJson || was?.style === SCALAR_STYLE.DOUBLE_QUOTED) return scalars.doubleQuoted(text);
    if (was?.style === SCALAR_STYLE.SINGLE_QUOTED) return scalars.singleQuoted(text);
    const isPlain = scalars.isPlain(text) && (!inFlow || scalars.suitsFlow(text));
    const hint = isPlain && was ? undefined : this.#hint(text, path);
    if (hint && !isBlockScalar(hint) && !hasBreak(this.#spelling(hint))) {
      if (hint.style !== SCALAR_STYLE.PLAIN) return this.#spelling(hint);
      const changesType = /^(~|null|)$/i.test(text) || this.layout.document.isTyped(path);
      if (hint.plain && !changesType && (!inFlow || scalars.suitsFlow(text))) return text;
    }
    return isPlain ? text : scalars.quoted(text);
  }

  /** The text as a block scalar, if it should be one. */
  #block(text: string, path: DataPath, column: number, old?: YamlNode): string | undefined {
    if (this.avoidsBlocks || !scalars.suitsBlock(text)) return undefined;
    const was = old?.kind === "scalar" && isBlockScalar(old) ? old : undefined;
    const hint = this.#hint(text, path);
    const like = was ?? (hint && isBlockScalar(hint) ? hint : undefined);
    const isCode = scalars.CODE_KEYS.has(path.at(-1));
    const body = text.replace(/\n$/, "");
    if (!like && hint && !hasBreak(this.#spelling(hint)) && !text.includes("\n")) return undefined;
    if (!like && !text.includes("\n")) {
      const isQuoted = old?.kind === "scalar" && old.style !== SCALAR_STYLE.PLAIN;
      const isLong = !old && column + text.length > WIDTH && text.includes(" ");
      if (isCode ? isQuoted || path.at(-1) !== "run" || scalars.isPlain(text) : !isLong) return undefined;
    }
    const written = was ? this.layout.text.slice(was.start, was.end) : like ? this.#spelling(like) : "";
    const oldLines = written.split(/\r\n?|\n/);
    const margin = indentOf(oldLines.find((line) => line.trim() !== "") ?? "");
    const isIndented = text.startsWith(" ");
    const indent = was && margin > column && !isIndented ? margin : column + (this.#indents.map ?? 2);
    const wantsFolds = like ? like.style === SCALAR_STYLE.FOLDED_BLOCK : !isCode && !body.includes("\n");
    const isFolded = wantsFolds && !/^[ \t]/m.test(body);
    const kept = oldLines.map((line) => line.slice(margin));
    const lines = isFolded ? scalars.refolded(body, kept, WIDTH - indent) : body.split("\n");
    const header = `${isFolded ? ">" : "|"}${isIndented ? indent - column : ""}${body === text ? "-" : ""}`;
    return [header, ...lines.map((line) => line && blanks(indent) + line)].join("\n");
  }
}
