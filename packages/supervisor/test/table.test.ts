import fc from "fast-check";
import { expect, test } from "vitest";
import { EMPTY, entriesOf, entryFor, type Table, withEntry } from "../src/core/table.js";

const key = fc.oneof(fc.constantFrom("__proto__", "constructor", ""), fc.nat(300).map(String), fc.string());

test("a table of any size is a map, also after JSON, and leaves its earlier states as they were", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(key, fc.nat()), { maxLength: 200, size: "max" }), key, (entries, other) => {
      const states: Table<number>[] = [EMPTY];
      for (const [name, item] of entries) states.push(withEntry(states.at(-1) as Table<number>, name, item));
      for (const count of [entries.length >> 1, entries.length]) {
        const map = new Map(entries.slice(0, count));
        const table: Table<number> = JSON.parse(JSON.stringify(states[count]));
        expect(entriesOf(table)).toHaveLength(map.size);
        for (const name of [...map.keys(), other]) expect(entryFor(table, name)).toBe(map.get(name));
      }
    }),
    { seed: 1, numRuns: 40 },
  );
});
