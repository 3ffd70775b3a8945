// Most scripts put a few things in each set and nothing in most maps, and to make a Set or a Map costs more than that.

const MOST_LISTED = 16;

/** A set that is a plain list while it is small. */
export class SmallSet {
  readonly #listed: string[] = [];
  #hashed: Set<string> | undefined;

  has(item: string): boolean {
    return this.#hashed ? this.#hashed.has(item) : this.#listed.includes(item);
  }

  /** Says whether the item is new. */
  add(item: string): boolean {
    if (this.has(item)) return false;
    if (this.#hashed) this.#hashed.add(item);
    else if (this.#listed.push(item) > MOST_LISTED) this.#hashed = new Set(this.#listed);
    return true;
  }
}

/** Stands for every map that has no entry yet. Only `withEntry` adds to one. */
export const NO_ENTRIES: ReadonlyMap<never, never> = new Map<never, never>();

/** Sets an entry in place, unless the map is `NO_ENTRIES`. Gives back the map to keep. */
export function withEntry<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key, value: Value): ReadonlyMap<Key, Value> {
  return (map === NO_ENTRIES ? new Map<Key, Value>() : (map as Map<Key, Value>)).set(key, value);
}

/** An empty list, for use inside an object literal: V8 is slow to copy a literal that holds others. */
export const list = <Item>(): Item[] => [];
