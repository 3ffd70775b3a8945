// Rewrites what site generators add to Markdown, and fences that authors got wrong, as the CommonMark that they meant.
import { type Blocks, type Line, type Page, parseBlocks } from "../../page.js";
import { commandLikeness } from "./recognise.js";
import { anyOf } from "./words.js";

const FENCE = /^([ \t]{0,40}(?:(?:[-*+]|\d{1,3}[.)]) {1,4})?)(`{3,}|~{3,})(.*)$/;
const FENCE_AFTER_TEXT = /^[^`]*[^`\s] ?(?=```[a-z]*$)/;
const WRAPPER = new RegExp(
  `</?${anyOf("details summary div p section blockquote center ul ol li Tabs? TabItem Admonition Note Warning Steps? CodeGroup Accordion")}(?:\\s[^<>]*)?>`,
  "gi",
);
const SHORTCODE = /^\{\{[<%].*[>%]\}\}$|^\{%.*%\}$|^:{3,}.*|^>>>$|^::(?:End)?Tabs$|^:?:TabTitle.*|^\{:.*\}$/;
const INDENTS = /^(?:!!!|\?\?\?\+?|===\+?) +(?=["\w])/;
const CODE_OPENS =
  /<pre\b[^<>]*>(?:<code\b[^<>]*>)?|^\s{0,40}(?:<code>\s*$|\{(?:\{[<%]|%) *(?:highlight|code|text) (\w+)[^{}]*\}\}?)/i;
const CODE_CLOSES = /<\/pre>|^\s{0,40}(?:<\/code>\s*$|\{(?:\{[<%]|%) *(?:\/|end)(?:highlight|code|text))/i;
const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", nbsp: " " };
/** Each search for a closing line that fails reads the rest of the page. */
const MOST_UNCLOSED = 20;

const indentOf = (text: string) => text.length - text.trimStart().length;
const isBlank = (line: Line) => line.text.trim() === "";
const from = ({ text, start }: Line, column: number): Line => ({ text: text.slice(column), start: start + column });
/** What is left of the line keeps its place in the file. */
const indented = ({ text, start }: Line, spaces: number): Line => ({
  text: " ".repeat(spaces) + text,
  start: Math.max(0, start - spaces),
});

function decode(html: string): string {
  return html
    .replace(/<\/?(?:code|b|i|em|strong|span|kbd|samp|br)(?:\s[^<>]*)?\/?>/gi, "")
    .replace(/&(?:(\w{2,4})|#(\d{2,3})|#x([\da-f]{2}));/gi, (whole, name, decimal, hex) =>
      name
        ? Object.hasOwn(ENTITIES, name)
          ? (ENTITIES[name] as string)
          : whole
        : String.fromCharCode(Math.max(32, decimal ? Number(decimal) : Number.parseInt(hex, 16))),
    );
}

class Layout {
  readonly lines: Line[] = [];
  #next = 0;
  #unclosed = 0;
  /** The columns at which the open MkDocs admonitions and tabs start. */
  readonly #indents: number[] = [];

  constructor(
    private readonly original: Line[],
    private readonly onRepair: (line: Line) => void,
  ) {
    while (this.#next < original.length) this.#read(original[this.#next++] as Line);
  }

  #dedent(line: Line): Line {
    let column = 0;
    for (let level = this.#indents.length; level > 0; level--)
      column += /^(?:\t| {0,4})/.exec(line.text.slice(column, column + 4))?.[0].length ?? 0;
    return column === 0 ? line : from(line, column);
  }

  #add(text: string, at: Line): void {
    this.lines.push({ text, start: at.start });
  }

  /** A fence that the page lacks. It ends where the block's last line does, so that the block takes in nothing more. */
  #close(mark: string, last: Line): void {
    this.lines.push({ text: mark, start: last.start + last.text.length - mark.length });
  }

  #read(raw: Line): void {
    while (!isBlank(raw) && indentOf(raw.text) <= (this.#indents.at(-1) ?? -1)) this.#indents.pop();
    const line = this.#dedent(raw);
    const text = line.text.trim();
    const pad = line.text.slice(0, indentOf(line.text));
    const fence = FENCE.exec(line.text);
    const heading = /^<h([1-6])\b[^<>]*>(.*)<\/h\1>$/.exec(text);
    const lead =
      line.text.includes("```") &&
      !/^[\s>]*(?:(?:[-*+]|\d+\.) )?```/.test(line.text) &&
      FENCE_AFTER_TEXT.exec(line.text)?.[0];
    if (text.startsWith("<!--") && !text.includes("-->")) this.#comment(line);
    else if (fence && !fence[3]?.includes("`")) this.#fence(line, fence);
    else if (lead) {
      this.#add(lead, line);
      const opening = indented(from(line, lead.length), /^\s*(?:(?:[-*+]|\d+[.)]) )?/.exec(lead)?.[0].length ?? 0);
      const found = FENCE.exec(opening.text);
      if (found) this.#fence(opening, found);
    } else if (!text.includes("`") && CODE_OPENS.test(line.text)) this.#preformatted(line, pad);
    else if (heading) this.#label(`${"#".repeat(Number(heading[1]))} ${heading[2]}`, "", line);
    else if (INDENTS.test(text) && this.#indents.length < 20) {
      this.#indents.push(indentOf(raw.text));
      this.#label(/"(.*)"/.exec(text)?.[1] ?? text.replace(INDENTS, ""), pad, line);
    } else if (text.length < 300 && SHORTCODE.test(text) && !/\b(?:rel)?ref\b/.test(text)) {
      this.#label(
        /(?:title|name|label|header|tab)[= ]"([^"]*)"/.exec(text)?.[1] ??
          /^:{3,} ?\w+[ []([^\]]*)|TabTitle (.*)/.exec(text)?.slice(1).join("") ??
          "",
        pad,
        line,
      );
    } else if (text.startsWith("<") && text.search(WRAPPER) === 0) {
      this.#label(
        / (?:label|title)="([^"]*)"/.exec(text)?.[1] ?? text.replace(WRAPPER, "").replace(/<\/?code>/g, "`"),
        pad,
        line,
      );
    } else this.lines.push(line);
  }

  /** The title of a tab or a box is a paragraph. */
  #label(label: string, pad: string, at: Line): void {
    for (const text of ["", pad + label.trim(), ""]) this.#add(text, at);
  }

  #comment(first: Line): void {
    for (let line: Line | undefined = first; line; line = this.original[this.#next++]) {
      this.lines.push(line);
      if (line.text.includes("-->")) return;
    }
  }

  #preformatted(first: Line, pad: string): void {
    const opens = CODE_OPENS.exec(first.text) as RegExpExecArray;
    const before = first.text.slice(0, opens.index).replace(WRAPPER, "");
    if (before.trim() !== "") this.#add(before, first);
    const mark = `${pad}${"~".repeat(12)}`;
    this.#add("", first);
    this.#add(mark + (opens[1] ?? /lang(?:uage)?(?:-|=")(\w+)/.exec(opens[0])?.[1] ?? ""), first);
    let last = first;
    for (
      let line: Line | undefined = from(first, opens.index + opens[0].length);
      line;
      line = this.original[this.#next++]
    ) {
      const end = line.text.search(CODE_CLOSES);
      const inside = end < 0 ? line.text : line.text.slice(0, end);
      const text = opens[1] ? inside : decode(inside);
      this.lines.push(indented({ text, start: line.start }, Math.max(0, pad.length - indentOf(text))));
      last = line;
      if (end >= 0) break;
    }
    this.#close(mark, last);
  }

  #fence(opening: Line, [, prefix = "", mark = "", info = ""]: RegExpExecArray): void {
    const pad = prefix.replace(/\S/g, " ");
    // Deeply indented, it would only continue the paragraph above.
    if (prefix.length >= 4 && prefix === pad && this.lines.at(-1)?.text.trim()) this.#add("", opening);
    if (
      /^\S+\s+[^\s{]/.test(info.trim()) &&
      !/^\s*(?:(?:ba|z)?sh|python3?|ruby|node|go|sql|psql|mysql|powershell|terraform)\b|^\s*\S+\s+\w+=/.test(info) &&
      commandLikeness(info.replace(/^\s*\$ /, "")) === "sure"
    ) {
      this.onRepair(opening);
      this.#add(prefix + mark, opening);
      this.lines.push(indented(from(opening, prefix.length + mark.length), pad.length));
    } else this.lines.push(opening);
    const { end, closing } = this.#endOfFence(mark);
    const body = this.original.slice(this.#next, end).map((line) => this.#dedent(line));
    const least = body.reduce((most, line) => (isBlank(line) ? most : Math.min(most, indentOf(line.text))), pad.length);
    for (const line of body)
      this.lines.push(
        least < pad.length && !isBlank(line)
          ? { text: pad + line.text.slice(least), start: Math.max(0, line.start + least - pad.length) }
          : line,
      );
    this.#next = end + (closing ? 1 : 0);
    const last = closing ? this.#dedent(closing) : (body.at(-1) ?? opening);
    if (closing && last.text.trimEnd() === pad + mark) return void this.lines.push(last);
    const code = closing ? last.text.slice(0, Math.max(0, last.text.indexOf(mark))) : "";
    if (code.trim() !== "")
      this.lines.push(indented({ text: code, start: last.start }, Math.max(0, pad.length - indentOf(code))));
    if (!closing || code.trim() !== "") this.onRepair(opening);
    this.#close(pad + mark, last);
  }

  /** A fence that is never closed ends at its first blank line, so that the prose after it is not taken for commands. */
  #endOfFence(mark: string): { end: number; closing?: Line } {
    let blank: number | undefined;
    let end = this.#next;
    for (let line = this.original[end]; line; line = this.original[++end]) {
      const text = line.text.trim();
      if (text === "" && end > this.#next) blank ??= end;
      if (blank !== undefined && this.#unclosed > MOST_UNCLOSED) break;
      if (
        text.startsWith(mark)
          ? /^[`~]+$/.test(text)
          : mark[0] === "`" && text.endsWith(mark) && text.indexOf("`") === text.length - mark.length
      )
        return { end, closing: line };
      if (text.startsWith(mark) && /^ ?\w+$/.test(text.slice(mark.length))) break;
    }
    this.#unclosed++;
    return { end: blank ?? end };
  }
}

/** The blocks that the page's author meant. `onRepair` gets the opening line of each broken fence. */
export function layOut(page: Page, onRepair: (line: Line) => void): Blocks {
  const { lines } = new Layout(page.lines, onRepair);
  return lines.length === page.lines.length && lines.every((line, index) => line === page.lines[index])
    ? page
    : parseBlocks(lines);
}

/** Without the indent that all of them have. */
export function dedent(lines: Line[]): Line[] {
  const least = lines.reduce(
    (most, line) => (isBlank(line) ? most : Math.min(most, indentOf(line.text))),
    Number.MAX_SAFE_INTEGER,
  );
  return lines.map((line) => from(line, Math.min(least, line.text.length)));
}
