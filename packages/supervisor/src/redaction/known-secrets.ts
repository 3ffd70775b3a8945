import { matchAt } from "rbk/validator";
import type { Span } from "./bytes.js";
import { afterCodes, CODE_OPENINGS } from "./colours.js";
import { type Form, formsOf } from "./secret-forms.js";

/** How much earlier text `find` may look at. Encoders wrap at 60, 64 or 76 columns. */
export const SHORTEST_WRAPPED_LINE = 60;

const FULL_LINE = new RegExp(`(?<=[\\w+/-]{${SHORTEST_WRAPPED_LINE}})`, "y");
const LINE_BREAK = /(?:\r{0,2}\n|(?:\\r)?\\n)[ \t]{0,64}/y;
const UNFINISHED_LINE_BREAK = /(?:\r{1,2}|\\|\\r\\?)$/y;

/** Forms are looked up by their first bytes, so the search costs the same however many secrets there are. */
const OPENING = 3;
const ESCAPE = 27;
const MISMATCH = -1;
const CUT_SHORT = -2;

const slotOf = (opening: number) => Math.imul(opening, 0x9e3779b1) >>> 16;

/** Finds the secrets that rbk has been told of, in all their forms. */
export class KnownSecrets {
  readonly #values = new Set<string>();
  readonly #byOpening = new Map<number, Form[]>();
  readonly #byFirstByte = new Map<number, Form[]>();
  /** Marks the openings in use, as a faster test than the map. */
  #slots: Uint8Array | undefined;
  /** Forms that can be shorter than an opening. */
  readonly #tiny = new Set<Form>();

  add(value: string): void {
    if (value === "" || this.#values.has(value)) return;
    this.#values.add(value);
    this.#slots ??= new Uint8Array(1 << 16);
    for (const form of formsOf(value)) {
      for (const opening of openingsOf(form)) {
        append(this.#byFirstByte, opening.charCodeAt(0), form);
        if (opening.length < OPENING) {
          this.#tiny.add(form);
          continue;
        }
        const key = Buffer.from(opening, "latin1").readUIntBE(0, OPENING);
        this.#slots[slotOf(key)] = 1;
        append(this.#byOpening, key, form);
      }
    }
  }

  /**
   * Adds to `spans` every match that starts in `from`..`to`, overlapping ones too. Unless the text is `whole`,
   * it stops at the first place where only more text can tell. Returns how far it got.
   */
  find(text: string, from: number, to: number, whole: boolean, spans: Span[]): number {
    if (!this.#slots) return to;
    const lastOpening = this.#tiny.size > 0 ? from : Math.min(to, text.length - OPENING + 1);
    for (let at = from; at < to; at++) {
      if (at < lastOpening) at = nextCandidate(text, at, lastOpening, this.#slots);
      if (at >= to) break;
      const forms =
        at < lastOpening ? this.#byOpening.get(openingAt(text, at)) : this.#byFirstByte.get(text.charCodeAt(at));
      let furthest = MISMATCH;
      for (const form of forms ?? []) {
        const end = matchForm(form, text, at, whole);
        if (end === CUT_SHORT) return at;
        furthest = Math.max(furthest, end);
      }
      if (furthest > at) spans.push([at, furthest]);
    }
    return to;
  }
}

function append(map: Map<number, Form[]>, key: number, form: Form): void {
  const forms = map.get(key);
  if (!forms) map.set(key, [form]);
  else if (forms.at(-1) !== form) forms.push(form);
}

function openingAt(text: string, at: number): number {
  return (text.charCodeAt(at) << 16) | (text.charCodeAt(at + 1) << 8) | text.charCodeAt(at + 2);
}

function nextCandidate(text: string, from: number, to: number, slots: Uint8Array): number {
  let opening = openingAt(text, from) >> 8;
  for (let at = from; at < to; at++) {
    opening = ((opening << 8) | text.charCodeAt(at + 2)) & 0xffffff;
    if (slots[slotOf(opening)] === 1) return at;
  }
  return to;
}

function openingsOf({ pieces, wraps }: Form): Set<string> {
  let openings = new Set([""]);
  for (const spellings of pieces.slice(0, OPENING)) {
    const longer = (start: string) => spellings.map((next) => (start + next.slice(0, OPENING)).slice(0, OPENING));
    openings = new Set([...openings].flatMap((start) => (start.length < OPENING ? longer(start) : start)));
  }
  const gaps = wraps ? [...CODE_OPENINGS, "\n", "\r\n", "\r\r", "\n ", "\n\t", "\\n", "\\r"] : CODE_OPENINGS;
  const broken = (opening: string) =>
    gaps.flatMap((gap) => [1, 2].map((at) => (opening.slice(0, at) + gap + opening.slice(at)).slice(0, OPENING)));
  return new Set([...openings].flatMap((opening) => [opening, ...broken(opening)]));
}

/** Where the longest match that starts at `start` ends. */
function matchForm({ pieces, wraps }: Form, text: string, start: number, whole: boolean): number {
  let positions = [start];
  for (const spellings of pieces) {
    const next: number[] = [];
    for (const position of positions) {
      for (const spelling of spellings) {
        const end = matchSpelling(spelling, text, position, start, wraps);
        if (end === CUT_SHORT && !whole) return CUT_SHORT;
        if (end >= 0 && !next.includes(end)) next.push(end);
      }
    }
    if (next.length === 0) return MISMATCH;
    positions = next;
  }
  return Math.max(...positions);
}

function matchSpelling(spelling: string, text: string, from: number, formStart: number, wraps: boolean): number {
  let at = from;
  for (let index = 0; index < spelling.length; index++, at++) {
    if (at >= text.length) return CUT_SHORT;
    const byte = text.charCodeAt(at);
    if (byte === ESCAPE && at > formStart && spelling.charCodeAt(index) !== ESCAPE) {
      at = afterCodes(text, at) ?? text.length;
      if (at >= text.length) return CUT_SHORT;
    }
    const mayBreak = wraps && at > formStart && (byte === 10 || byte === 13 || byte === 92);
    if (mayBreak && matchAt(FULL_LINE, text, at)) {
      if (matchAt(UNFINISHED_LINE_BREAK, text, at)) return CUT_SHORT;
      at += matchAt(LINE_BREAK, text, at)?.[0].length ?? 0;
      if (at >= text.length) return CUT_SHORT;
    }
    if (text.charCodeAt(at) !== spelling.charCodeAt(index)) return MISMATCH;
  }
  return at;
}
