import { isIP } from "node:net";
import { type AliasTable, type Kind, lowered } from "./aliases.js";
import { cluesIn, isWorthHiding, kindByName } from "./clues.js";
import { isDistinctive } from "./domains.js";
import { ESCAPE, type Found, shapesIn } from "./shapes.js";

const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]`;
/** Where a name can start: at a word, straight after a flag as in `-hdb1`, or at any letter of a script that puts no space between words. */
const WORD = new RegExp(`${ESCAPE}|(?<= )-[hnu]|${LETTER}+|\\p{L}`, "gu");
const FIRST_WORD = new RegExp(`${LETTER}+|\\p{L}`, "u");
const WITHIN_WORD = new RegExp(`^${LETTER}{2}$`, "u");

/** Learn from every text first, so that a name that one of them gives away is replaced in all. */
export class Pseudonymizer {
  readonly #kinds = new Map<string, Kind>();
  /** By a name's first word, the lengths of the names that start with it. */
  readonly #lengths = new Map<string, Set<number>>();
  readonly #learnt = new Set<string>();

  constructor(private readonly table: AliasTable) {
    for (const { original, kind } of table.entries) this.hide(original, kind);
  }

  /** Whatever stands before its first letter or digit, such as a path's slash, stays. */
  hide(name: string, kind: Kind): void {
    const first = FIRST_WORD.exec(lowered(name));
    const key = first && lowered(name).slice(first.index);
    if (!key || this.#kinds.has(key)) return;
    this.#kinds.set(key, kind);
    this.#lengths.set(first[0], (this.#lengths.get(first[0]) ?? new Set<number>()).add(key.length));
    const [short = ""] = name.split(kind === "email" ? /@|%40/ : ".");
    if (kind === "host" && isDistinctive(short) && isWorthHiding(short)) this.hide(short, kind);
    if (kind === "email" && /^\p{L}{2,}[._]\p{L}{2,}$/u.test(short)) this.hide(short, "user");
  }

  /** `name` is that of the input, capture or variable whose value the text is. */
  learn(text: string, name?: string): void {
    // What is an alias in form is no name to learn.
    const real = text.replace(this.table.pattern, " ");
    if (!this.#learnt.has(real)) {
      this.#learnt.add(real);
      for (const { start, end, kind } of shapesIn(real)) this.hide(real.slice(start, end), kind);
      for (const [clue, kind] of cluesIn(real)) this.hide(clue, kind);
    }
    const kind = name === undefined ? undefined : kindByName(name);
    const items = real
      .trim()
      .split(/\s*[,\n]\s*/)
      .map((item) => item.replace(/:\d+$/, ""));
    if (kind) for (const item of items) if (isWorthHiding(item)) this.hide(item, kind);
  }

  replace(text: string): string {
    const lookalikes = Array.from(
      text.matchAll(this.table.pattern),
      ({ 0: { length }, index }): Found => ({ start: index, end: index + length, kind: "text" }),
    );
    const found = [...lookalikes, ...shapesIn(text), ...this.#namesIn(text)].sort(
      (a, b) => a.start - b.start || b.end - a.end,
    );
    let result = "";
    let at = 0;
    for (let next = 0; next < found.length; ) {
      let { start, end, kind } = found[next++] as Found;
      // Where two overlap, one alias stands for both, so that no part of either is left.
      for (let other = found[next]; other && other.start < end; other = found[++next]) end = Math.max(end, other.end);
      const original = text.slice(start, end);
      result += text.slice(at, start) + this.table.aliasOf(kind === "ip" ? shortest(original) : original, kind);
      at = end;
    }
    return result + text.slice(at);
  }

  *#namesIn(text: string): Iterable<Found> {
    const lower = lowered(text);
    for (const { 0: word, index } of lower.matchAll(WORD)) {
      // `DOMAIN\nancy` holds no line feed.
      const plain = /^[\\%-]/.test(word) ? FIRST_WORD.exec(lower.slice(index + 1, index + 80))?.[0] : undefined;
      const start = plain ? index + 1 : index;
      for (const length of this.#lengths.get(plain ?? word) ?? []) {
        const end = start + length;
        const kind = this.#kinds.get(lower.slice(start, end));
        if (kind && end <= text.length && !WITHIN_WORD.test(lower.slice(end - 1, end + 1))) yield { start, end, kind };
      }
    }
  }
}

/** An IPv6 address has many spellings, and one alias. */
const shortest = (address: string) =>
  isIP(address) === 6 ? new URL(`http://[${address}]`).hostname.slice(1, -1) : address;
