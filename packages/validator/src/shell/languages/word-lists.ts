import type { Effect } from "../../effect.js";

/** Words separated by white space. The set is built on first use. */
export function wordSet(words: string): (word: string | undefined) => boolean {
  let set: Set<string | undefined> | undefined;
  return (word) => {
    set ??= new Set(words.trim().split(/\s+/));
    return set.has(word);
  };
}

/** Words, separated by white space, for each effect. The table is built on first use. */
export function effectTable(lists: Partial<Record<Effect, string>>): (word: string) => Effect | undefined {
  let table: Map<string, Effect> | undefined;
  return (word) => {
    table ??= tableOf(lists);
    return table.get(word);
  };
}

function tableOf(lists: Partial<Record<Effect, string>>): Map<string, Effect> {
  const table = new Map<string, Effect>();
  for (const [effect, words] of Object.entries(lists)) {
    for (const word of words.trim().split(/\s+/)) table.set(word, effect as Effect);
  }
  return table;
}

export const LONGEST_PHRASE = 4;

/** As `effectTable`, for phrases written `config+set`. Finds the longest one that `words` start with. */
export function phraseTable(
  lists: Partial<Record<Effect, string>>,
): (words: readonly string[]) => { effect: Effect; length: number } | undefined {
  const effectOf = effectTable(lists);
  return (words) => {
    for (let length = Math.min(words.length, LONGEST_PHRASE); length > 0; length--) {
      const effect = effectOf(words.slice(0, length).join("+"));
      if (effect) return { effect, length };
    }
    return undefined;
  };
}
