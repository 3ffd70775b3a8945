import type { Holes } from "../shell/holes.js";
import { HOLE, type Hole, type Kind } from "../shell/text.js";

/** Whether something holds: for no value of the holes, for some, or for all. */
export type Certainty = "no" | "maybe" | "yes";

export const listOf = (list: string | undefined): string[] => list?.match(/\S+/g) ?? [];
export const isPattern = (text: string): boolean => /[*?]|\[.+\]/.test(text);

const ALPHABET: Record<Kind, RegExp> = {
  integer: /[\d-]/,
  number: /[\d.e+-]/,
  name: /[\w.-]/,
  word: /[\w./:@+-]/,
  any: /./s,
};

/** A pattern with `*`, `?` and `[…]`. */
export class Glob {
  readonly pattern: string;
  /** The text before its first special character, with which every match starts. */
  readonly #head: string;
  /** What follows its `*`, if that is the only special character. */
  readonly #tail: string | undefined;
  #tokens: string[] | undefined;
  /** The longest run of plain characters, which every match holds. */
  #core: string | undefined;

  constructor(pattern: string) {
    const special = pattern.search(/[*?[]/);
    const rest = pattern.slice(special + 1);
    this.pattern = pattern;
    this.#head = special < 0 ? pattern : pattern.slice(0, special);
    this.#tail = pattern.charAt(special) === "*" && !/[*?[]/.test(rest) ? rest : undefined;
  }

  /** Only `*` matches a hole. */
  matches(text: string): boolean {
    const { pattern } = this;
    if (!text.startsWith(this.#head)) return false;
    if (this.#head === pattern) return text === pattern;
    if (this.#tail !== undefined) return text.length >= pattern.length - 1 && text.endsWith(this.#tail);
    this.#core ??= pattern.split(/\[[^\]]+\]|[*?]/).reduce((a, b) => (b.length > a.length ? b : a));
    return text.includes(this.#core) && this.mayMatch(text, undefined);
  }

  /** For some value of the holes. */
  mayMatch(text: string, holes: Holes | undefined): boolean {
    this.#tokens ??= this.pattern.match(/\[[^\]]+\]|./gs) ?? [];
    return runAutomaton(this.#tokens, text, holes);
  }
}

const globs = new Map<string, Glob>();

export function globOf(pattern: string): Glob {
  let glob = globs.get(pattern);
  if (!glob) {
    glob = new Glob(pattern);
    globs.set(pattern, glob);
  }
  return glob;
}

export const globMatches = (pattern: string, text: string): boolean => globOf(pattern).matches(text);

export function firstMatch(patterns: readonly Glob[], text: string): string | undefined {
  for (let at = 0; at < patterns.length; at++) {
    const glob = patterns[at] as Glob;
    if (glob.matches(text)) return glob.pattern;
  }
  return undefined;
}

function fits(token: string, character: string): boolean {
  if (token.length === 4 && token[1] !== "!" && token[1] !== "^")
    return token[1] === character || token[2] === character;
  if (token.length === 1) return token === character || (token === "?" && !HOLE.test(character));
  const negated = token[1] === "!" || token[1] === "^";
  const members = token.slice(negated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  const found = members.some((range) => character >= range.charAt(0) && character <= range.slice(-1));
  return found !== negated && !HOLE.test(character);
}

const canSupply = (hole: Hole, token: string) =>
  token.length > 1 || "*?".includes(token) || ALPHABET[hole.kind].test(token);

/** The time is linear in the text. */
function runAutomaton(tokens: string[], text: string, holes: Holes | undefined): boolean {
  let reached = new Array<number>(tokens.length + 1).fill(0);
  let next = reached.slice();
  reached[0] = 1;
  for (let at = 0; ; at++) {
    const character = text.charAt(at);
    const hole = holes?.leading(character);
    next.fill(0);
    for (let place = 0; place < tokens.length; place++) {
      if (!reached[place]) continue;
      const token = tokens[place] as string;
      if (token === "*" || (hole && canSupply(hole, token))) reached[place + 1] = 1;
      if (token === "*") next[place] = 1;
      else if (fits(token, character)) next[place + 1] = 1;
    }
    if (at === text.length) return reached[tokens.length] === 1;
    if (!hole) [reached, next] = [next, reached];
    if (!reached.includes(1)) return false;
  }
}

function isZero(text: string, holes?: Holes): Certainty {
  if (!HOLE.test(text)) return /^\s*(-[\d.]|\+?(0[xob])?[0_]*\.?0+\.?\s*$)/i.test(text) ? "yes" : "no";
  const positive = /^\d*[1-9]/.test(text) || (holes?.leading(text)?.min ?? 0) > 0;
  return positive ? "no" : "maybe";
}

/** `text` is undefined for an option that was given no value. Without `holes`, only what is written counts. */
export function matches(pattern: string, text: string | undefined, holes?: Holes): Certainty {
  if (text === undefined) return pattern === "<none>" || pattern === "*" ? "yes" : "no";
  if (pattern === "<none>") return "no";
  if (pattern === "<zero>") return isZero(text, holes);
  if (pattern === text || pattern === "*" || globMatches(pattern, text)) return "yes";
  return holes && HOLE.test(text) && globOf(pattern).mayMatch(text, holes) ? "maybe" : "no";
}

/** A list of patterns. Most are plain words, and are compared as such. */
export class Patterns {
  readonly #all: string[];
  readonly #words: string[];
  readonly #globs: Glob[];
  readonly #hasZero: boolean;

  constructor(patterns: string[]) {
    this.#all = patterns;
    this.#words = patterns.filter((pattern) => pattern !== "<none>" && pattern !== "<zero>");
    this.#globs = this.#words.filter(isPattern).map(globOf);
    this.#hasZero = patterns.includes("<zero>");
  }

  /** Whether one matches what is written. */
  match(text: string | undefined): boolean {
    if (text === undefined) return this.#all.some((pattern) => matches(pattern, text) === "yes");
    if (this.#words.includes(text) || firstMatch(this.#globs, text) !== undefined) return true;
    return this.#hasZero && isZero(text) === "yes";
  }

  /** Whether one matches for some value of the holes. */
  mayMatch(text: string, holes: Holes): boolean {
    return this.#all.some((pattern) => matches(pattern, text, holes) !== "no");
  }
}
