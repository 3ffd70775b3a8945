export const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const withSortedKeys = (_key: string, value: unknown) =>
  isMapping(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The same text for the same data, in whatever order its keys were written. */
export const keyOf = (data: unknown): string => JSON.stringify(data, withSortedKeys) ?? "";
