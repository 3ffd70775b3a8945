type Entry<T> = readonly [key: string, item: T];

/** A map that is never changed in place. A large one is spread over rows by hash, so that a change copies little of it. */
export type Table<T> = readonly (readonly Entry<T>[])[];

const MOST_IN_ONE_ROW = 16;
const ROWS = 128;

function rowOf(key: string, rows: number): number {
  if (rows === 1) return 0;
  let hash = 0;
  for (let at = 0; at < key.length; at++) hash = (Math.imul(hash, 31) + key.charCodeAt(at)) | 0;
  return (hash >>> 0) % rows;
}

export const EMPTY: Table<never> = [[]];

/** No key may come twice. */
export function tableOf<T>(entries: readonly Entry<T>[]): Table<T> {
  if (entries.length <= MOST_IN_ONE_ROW) return [entries];
  const rows = Array.from({ length: ROWS }, (): Entry<T>[] => []);
  for (const entry of entries) rows[rowOf(entry[0], ROWS)]?.push(entry);
  return rows;
}

/** In no particular order. */
export const entriesOf = <T>(table: Table<T>): Entry<T>[] => table.flat();

export function entryFor<T>(table: Table<T>, key: string): T | undefined {
  for (const entry of table[rowOf(key, table.length)] ?? []) if (entry[0] === key) return entry[1];
  return undefined;
}

export function withEntry<T>(table: Table<T>, key: string, item: T): Table<T> {
  const at = rowOf(key, table.length);
  const row = table[at]?.filter((entry) => entry[0] !== key) ?? [];
  row.push([key, item]);
  if (table.length === 1) return tableOf(row);
  const rows = table.slice();
  rows[at] = row;
  return rows;
}
