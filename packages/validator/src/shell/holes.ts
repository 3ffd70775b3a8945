// The holes of one analysis, and what can be told of a text that holds them.
import {
  type Arg,
  BREAK,
  EVERY_HOLE,
  FILLER,
  HOLE,
  type Hole,
  holeCharacter,
  holeIndex,
  KINDS,
  kindOfLiteral,
  MAX_HOLES,
  QUOTED,
  type Source,
  TooComplex,
  widerOf,
} from "./text.js";

const NO_HOLES: readonly Hole[] = [];
const NO_SOURCES: readonly Source[] = [];
const MAX_SOURCES = 16;

/** Any text at all, but for `traits`. Every key is present, so that all holes have one shape for the engine. */
function holeWith(traits: Partial<Hole>, sources: readonly Source[], dash: boolean): Hole {
  return {
    kind: traits.kind ?? "any",
    origin: traits.origin ?? "computed",
    sources,
    dash: traits.dash ?? dash,
    many: traits.many,
    unquoted: traits.unquoted,
    split: traits.split,
    marked: traits.marked,
    empty: traits.empty,
    token: traits.token,
    items: traits.items,
    values: traits.values,
    min: traits.min,
    file: traits.file,
    detail: traits.detail,
  };
}

function keyOf(hole: Hole): string {
  const { dash, many, unquoted, split, token, empty, min, items, detail, file, values, sources } = hole;
  const flags =
    (dash ? 1 : 0) + (many ? 2 : 0) + (unquoted ? 4 : 0) + (split ? 8 : 0) + (token ? 16 : 0) + (empty ? 32 : 0);
  const key = `${hole.kind} ${hole.origin} ${flags}`;
  if (sources.length === 0 && (min ?? items ?? detail ?? file ?? values) === undefined) return key;
  const places = sources.map(({ ref, span }) => ref + span.start).join();
  return `${key} ${min} ${items} ${places} ${detail} ${file} ${values?.join("\0")}`;
}

/** What most programs print. */
const ANYTHING = holeWith({}, NO_SOURCES, true);
const ANYTHING_KEY = keyOf(ANYTHING);

export class Holes {
  /** Whether there is any hole with a placeholder in it, with a secret, with a list, or with `values`. */
  hasSources = false;
  hasSecrets = false;
  hasLists = false;
  hasChoices = false;
  readonly #all: Hole[] = [];
  readonly #script: string;
  readonly #budget: { spend(work: number): void };
  #anything: string | undefined;
  #byKey: Map<string, string> | undefined;

  constructor(script: string, budget: { spend(work: number): void }) {
    this.#script = script;
    this.#budget = budget;
  }

  /** Adds a hole that is equal to no other. */
  add(hole: Hole): string {
    return this.#add(holeWith(hole, hole.sources, false));
  }

  /** Equal holes share a character, which is what lets the values of a variable settle. */
  intern(hole: Hole): string {
    return this.#intern(holeWith(hole, hole.sources, false));
  }

  #add(hole: Hole): string {
    if (this.#all.length >= MAX_HOLES) throw new TooComplex(`has more than ${MAX_HOLES} unknown parts`);
    this.hasChoices ||= hole.values !== undefined;
    if (hole.sources.length > 0) {
      const { shape } = hole.sources[0] as Source;
      this.hasSources = true;
      this.hasSecrets ||= shape.secret;
      this.hasLists ||= shape.list;
    }
    return holeCharacter(this.#all.push(hole) - 1);
  }

  #intern(hole: Hole): string {
    const key = hole === ANYTHING ? ANYTHING_KEY : keyOf(hole);
    if (key === ANYTHING_KEY) {
      this.#anything ??= this.#add(ANYTHING);
      return this.#anything;
    }
    this.#byKey ??= new Map();
    let character = this.#byKey.get(key);
    if (character === undefined) {
      character = this.#add(hole);
      this.#byKey.set(key, character);
    }
    return character;
  }

  /** The hole that a text starts with. */
  leading(text: string): Hole | undefined {
    const index = holeIndex(text);
    return index >= 0 ? this.#all[index] : undefined;
  }

  sole(text: string): Hole | undefined {
    return text.length === 1 ? this.leading(text) : undefined;
  }

  /** Whether a text holds a hole. */
  areIn(text: string): boolean {
    return this.#all.length > 0 && HOLE.test(text);
  }

  in(text: string): readonly Hole[] {
    if (!this.areIn(text)) return NO_HOLES;
    this.#budget.spend(text.length);
    if (text.length === 1) return [this.leading(text) as Hole];
    return (text.match(EVERY_HOLE) as string[]).map((character) => this.leading(character) as Hole);
  }

  map(text: string, replace: (hole: Hole, character: string) => string): string {
    if (!HOLE.test(text)) return text;
    return text.replace(EVERY_HOLE, (character) => replace(this.leading(character) as Hole, character));
  }

  sources(text: string): readonly Source[] {
    const holes = this.in(text);
    if (holes.length <= 1) return holes[0]?.sources ?? NO_SOURCES;
    const all = [...new Set(holes.flatMap((hole) => hole.sources))];
    if (all.length <= MAX_SOURCES) return all.sort((a, b) => a.span.start - b.span.start);
    // The most open are kept, so that a fault is still found if there is one.
    return all.sort((a, b) => KINDS.indexOf(b.kind) - KINDS.indexOf(a.kind)).slice(0, MAX_SOURCES);
  }

  /** Any text at all, which may contain the values that `from` holds. */
  opaque(from = "", traits?: Partial<Hole>): string {
    const sources = from === "" ? NO_SOURCES : this.sources(from);
    return this.#intern(traits || sources.length > 0 ? holeWith(traits ?? ANYTHING, sources, true) : ANYTHING);
  }

  integer(): string {
    return this.intern({ kind: "integer", origin: "computed", sources: [] });
  }

  /** One of these texts. */
  choice(texts: readonly string[]): string {
    if (texts.length === 1) return texts[0] as string;
    const values = [...new Set(texts)];
    if (values.length === 1) return values[0] as string;
    const all = values.join("");
    this.#budget.spend(all.length + 20);
    const inner = this.in(all);
    const kinds = [...inner.map((hole) => hole.kind), ...values.map((v) => kindOfLiteral(v.replace(EVERY_HOLE, "")))];
    return this.opaque(all, {
      kind: kinds.reduce(widerOf, "integer"),
      dash: values.some((value) => value === "" || this.mayStartWithDash(value)),
      many: all.includes(BREAK) || inner.some((hole) => hole.many),
      split: all.includes(BREAK) || inner.some((hole) => hole.split),
      marked: all.includes(BREAK) || all.includes(QUOTED) || inner.some((hole) => hole.marked),
      values,
    });
  }

  /** Changes the marks in a text, and in each text that its holes are known to stand for. */
  rewrite(text: string, change: (text: string) => string): string {
    const changed = change(text);
    if (!HOLE.test(changed)) return changed;
    return this.map(changed, ({ values, marked }, character) =>
      values && marked ? this.choice(values.map((value) => this.rewrite(value, change))) : character,
    );
  }

  mayStartWithDash(text: string): boolean {
    for (let at = 0; at < text.length; at++) {
      const character = text.charAt(at);
      if (character === QUOTED) continue;
      const hole = this.leading(character);
      if (!hole) return character === "-";
      if (hole.dash) return true;
      // Others may be empty, and leave the start to what follows.
      if (hole.origin !== "computed" && hole.origin !== "environment") return false;
    }
    return false;
  }

  /** Every way to pick among the known values in these texts. Past `limit` ways, the rest stay holes. */
  alternatives(texts: string[], limit = 64): string[][] {
    return this.hasChoices ? this.#pick(texts, limit) : [texts];
  }

  /** As `alternatives`, for one text. */
  variants(text: string): string[] {
    return this.hasChoices ? this.alternatives([text]).flat() : [text];
  }

  #pick(texts: string[], limit: number): string[][] {
    const done: string[][] = [];
    const pending = [texts];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const current = next;
      const room = limit - done.length - pending.length;
      const joined = room < 2 ? "" : current.join("");
      this.#budget.spend(joined.length);
      const found = joined.match(EVERY_HOLE)?.find((c) => (this.leading(c)?.values?.length ?? Infinity) <= room);
      if (found === undefined) {
        done.push(current);
        continue;
      }
      // Two variables with the same values share a hole, so each place is picked by itself.
      const place = current.findIndex((text) => text.includes(found));
      for (const value of (this.leading(found) as Hole).values?.toReversed() ?? []) {
        pending.push(
          current.with(
            place,
            (current[place] as string).replace(found, () => value),
          ),
        );
      }
    }
    return done;
  }

  /** For a message: a word as it is known, or as it is written if that says more. */
  quote({ text, span }: Arg): string {
    const vague =
      this.in(text).some((hole) => hole.origin === "computed" && !hole.detail) && span.end - span.start < 200;
    return this.describe(vague ? this.#script.slice(span.start, span.end).replaceAll(FILLER, "") : text);
  }

  /** For a message. */
  describe(text: string): string {
    const filled = this.map(text, (hole) => {
      if (hole.origin === "value" && hole.sources[0]) return `{{${hole.sources[0].ref}}}`;
      if (hole.origin === "environment" || hole.origin === "scratch") return `$${hole.detail}`;
      return (hole.origin === "computed" && hole.detail) || "…";
    });
    // Unicode's classes are slow to load, and most text has no need of them.
    const shown = /^[ -~]*$/.test(filled) ? filled : filled.replace(/[\p{Cc}\p{Cf}\p{Co}]/gu, " ");
    return shown.length > 80 ? `${shown.slice(0, 79)}…` : shown;
  }
}
