import { HOLE, type Hole, type Holes, type Kind } from "../shell/text.js";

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

interface Glob {
  tokens: string[];
  /** The longest run of plain characters, which every matching text holds. */
  core: string;
  /** The text around its `*`, if it has at most one and nothing else special. */
  plain: string[] | undefined;
}

const globs = new Map<string, Glob>();

function compile(pattern: string): Glob {
  let glob = globs.get(pattern);
  if (!glob) {
    const core = pattern.split(/\[[^\]]+\]|[*?]/).reduce((a, b) => (b.length > a.length ? b : a));
    glob = {
      tokens: pattern.match(/\[[^\]]+\]|./gs) ?? [],
      core,
      plain: /^[^*?[]*(\*[^*?[]*)?$/.test(pattern) ? pattern.split("*") : undefined,
    };
    globs.set(pattern, glob);
  }
  return glob;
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

/** Without `holes`, only `*` matches a hole. */
export function globMatches(pattern: string, text: string, holes?: Holes): boolean {
  const { tokens, core, plain } = compile(pattern);
  if (holes) return runAutomaton(tokens, text, holes);
  if (!plain) return text.includes(core) && runAutomaton(tokens, text, undefined);
  if (plain.length === 1) return text === pattern;
  return text.length >= pattern.length - 1 && text.startsWith(plain[0] as string) && text.endsWith(plain[1] as string);
}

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
  return holes && HOLE.test(text) && globMatches(pattern, text, holes) ? "maybe" : "no";
}

/** A list of patterns. Most are plain words, and are compared as such. */
export class Patterns {
  readonly #words: string[];
  readonly #others: string[];

  constructor(patterns: string[]) {
    const isWord = (pattern: string) => !/[*?[<]/.test(pattern);
    this.#words = patterns.filter(isWord);
    this.#others = patterns.filter((pattern) => !isWord(pattern));
  }

  /** Whether one matches what is written. */
  match(text: string | undefined): boolean {
    if (text !== undefined && this.#words.includes(text)) return true;
    return this.#others.length > 0 && this.#others.some((pattern) => matches(pattern, text) === "yes");
  }

  /** Whether one matches for some value of the holes. */
  mayMatch(text: string, holes: Holes): boolean {
    const mayMatch = (pattern: string) => matches(pattern, text, holes) !== "no";
    return this.#words.some(mayMatch) || this.#others.some(mayMatch);
  }
}
