// Words that look like keys, though nothing says that they are.
import { MASK } from "rbk/supervisor";

const LONG_WORD = /(?<![\w+-])[\w+-]{16,}(?![\w+-])={0,2}/g;
/** Of neighbouring characters, the share that must be of different kinds. Random text has about 0.6, and CamelCase 0.3. */
const LEAST_CHANGES = 0.4;
/** A commit has 40 digits, and a container or a digest 64. */
const HEX_KEY = /^(?!.{40}$|.{64}$)[\da-f]{32,}$/i;

const kindOf = (character = "") => (character < "A" ? "digit" : character < "a" ? "upper" : "lower");

/** Both cases and digits, in no order. The names that systems make up are mostly of one case. */
function isRandom(word: string): boolean {
  const letters = word.replace(/[^A-Za-z\d]/g, "");
  const kinds = [...letters].map(kindOf);
  const changes = kinds.filter((kind, at) => at > 0 && kind !== kinds[at - 1]).length;
  const inWords = letters.match(/[A-Z]?[a-z]{3,}/g)?.join("").length ?? 0;
  return (
    /[A-Za-z\d]{12}/.test(word) &&
    letters.length >= 16 &&
    new Set(kinds).size === 3 &&
    changes >= LEAST_CHANGES * (letters.length - 1) &&
    inWords < 0.6 * letters.length
  );
}

/** Each with its place. A part of a path or of a host's name is none. */
export function* randomWordsIn(text: string): Generator<[start: number, end: number]> {
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    const end = index + word.length;
    if (isRandom(word) && !/[/.]/.test(text.charAt(index - 1) + text.charAt(end))) yield [index, end];
  }
}

const mayBeKey = (word: string) => isRandom(word) || HEX_KEY.test(word);

export const possibleKeysIn = (text: string): string[] => [...new Set(text.match(LONG_WORD))].filter(mayBeKey);

export const withoutPossibleKeys = (text: string): string =>
  text.replace(LONG_WORD, (word) => (mayBeKey(word) ? MASK : word));
