// Which item of the old list each item of the new one continues.
import { isDeepStrictEqual } from "node:util";
import { isMapping, keyOf } from "../plain-data.js";

export type Fields = Record<string, unknown>;

/** How far ahead a changed item is looked for, which keeps the work linear. */
const REACH = 8;

const IDENTITIES: ((item: unknown) => unknown)[] = [
  (item) => (isMapping(item) ? item.id : undefined),
  (item) => keyOf(isMapping(item) ? { ...item, id: undefined } : item),
  (item) => (isMapping(item) ? (item.label ?? item.title) : undefined),
];

/**
 * For each new item, the index of its old one. An item that takes another's place continues it, and so inherits its
 * comments, except in a set: what was said of one capability is not true of the next.
 */
export function matchItems(before: unknown[], after: unknown[], isSet: boolean): (number | undefined)[] {
  const matches: (number | undefined)[] = after.map(() => undefined);
  const free = new Set(before.keys());
  const pair = (index: number, old: number | undefined) => {
    if (old !== undefined && free.delete(old)) matches[index] = old;
  };
  for (const identify of IDENTITIES) {
    const waiting = new Map<unknown, number[]>();
    for (const old of [...free].reverse()) {
      const identity = identify(before[old]);
      if (identity !== undefined && !waiting.get(identity)?.push(old)) waiting.set(identity, [old]);
    }
    for (const [index, item] of after.entries())
      if (matches[index] === undefined) pair(index, waiting.get(identify(item))?.pop());
  }
  if (isSet) return matches;

  let next = 0;
  for (const [index, item] of after.entries()) {
    if (matches[index] === undefined && free.has(next)) {
      let best = next;
      for (let old = next + 1; old < next + REACH && free.has(old); old++)
        if (likeness(before[old], item) > likeness(before[best], item)) best = old;
      // A later item that is much more like the old one is that one, changed, and this one is new.
      let rival = 0;
      for (
        let later = index + 1;
        later < Math.min(index + REACH, after.length) && matches[later] === undefined;
        later++
      )
        rival = Math.max(rival, likeness(before[best], after[later]));
      if (rival <= Math.max(0.5, likeness(before[best], item))) pair(index, best);
    }
    next = (matches[index] ?? next - 1) + 1;
  }
  return matches;
}

/** The share of the old item's fields, or words, that the new one has too. */
function likeness(before: unknown, after: unknown): number {
  if (typeof before === "string" && typeof after === "string") {
    const [words, others] = [before.split(" "), new Set(after.split(" "))];
    return words.filter((word) => others.has(word)).length / words.length;
  }
  if (!isMapping(before) || !isMapping(after)) return 0;
  const keys = Object.keys(before);
  return keys.filter((key) => isDeepStrictEqual(before[key], after[key])).length / (keys.length || 1);
}
