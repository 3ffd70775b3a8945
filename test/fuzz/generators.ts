import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { ROOT } from "../support/cli.js";

/** A list of tokens, written with `·` between them. */
export const tokensOf = (text: string): string[] => text.split("·");

/** What trips any reader of text. */
const AWKWARD = tokensOf(
  " ·\n·\r\n·\r·\t·\\·\"·'·\0·\ufeff·\u00a0·\u2028·é·İ·😀·\ud800·\ue000·\x1b[1m·__proto__·constructor·$&",
);

export const soup = (tokens: readonly string[], maxLength = 16): fc.Arbitrary<string> => {
  const token = fc.oneof({ arbitrary: fc.constantFrom(...tokens), weight: 6 }, fc.constantFrom(...AWKWARD));
  return fc.array(token, { maxLength, size: "max" }).map((parts) => parts.join("").replaceAll("§", "1"));
};

/** The texts of this repository's files under a folder, by their paths from the root. */
export function realFiles(folder: string, name: RegExp): Map<string, string> {
  const paths = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).filter((path) =>
    name.test(path),
  );
  return new Map(paths.sort().map((path) => [join(folder, path), readFileSync(join(ROOT, folder, path), "utf8")]));
}

/** Any position, evenly. fast-check would favour the ends. */
export const position = fc.noBias(fc.nat(1_000_003));

/** One of the texts after a few slips: a token put in, a part cut out, or a line lost, doubled or moved. */
export function mutated(texts: readonly string[], tokens: readonly string[]): fc.Arbitrary<string> {
  const slip = fc.tuple(fc.nat(6), position, position, soup(tokens, 3));
  return fc.tuple(fc.constantFrom(...texts), fc.array(slip, { minLength: 1, maxLength: 4 })).map(([original, slips]) =>
    slips.reduce((text, [kind, here, there, added]) => {
      const at = here % (text.length + 1);
      if (kind === 0) return text.slice(0, at) + added + text.slice(at);
      if (kind === 1) return text.slice(0, at) + added + text.slice(at + (there % 12));
      const lines = text.split("\n");
      const line = here % lines.length;
      if (kind === 2) lines.splice(line, 1);
      if (kind === 3) lines.splice(line, 0, lines[there % lines.length]);
      if (kind === 4) lines.splice(line, 0, added);
      if (kind === 5) lines[line] += added;
      if (kind === 6) lines[line] = lines[line].replace(/(?<=[:=] ?).*/, () => added);
      return lines.join("\n");
    }, original),
  );
}

const ODD_VALUES = [
  ...[null, true, false, 0, 1, 2, -1, 1.5, 1e9, 2 ** 53, 1e300],
  ...["", " ", "a", "0", "__proto__", "constructor", "toString", "a/b", "../a", "(", "\0", "\ud800", "a\nb", "*"],
  ...["{{inputs.a}}", "{{steps.a.b}}", "9999-99-99T99:99:99.999Z", "done", "rollback", "9999999d", "0s"],
  ...[[], {}, [[]], [null], [{}], ["a"], { a: "a" }, { toString: 1 }, JSON.parse('{"__proto__":{"a":1}}')],
];

export type Change = [kind: number, here: number, there: number, odd: unknown];

export const oddValue = fc.constantFrom<unknown>(...ODD_VALUES);
export const changes: fc.Arbitrary<Change[]> = fc.array(fc.tuple(fc.nat(5), position, position, oddValue), {
  minLength: 1,
  maxLength: 3,
});

type Slot = [parent: Record<string, unknown>, key: string];

const slotsOf = (node: unknown): Slot[] =>
  typeof node === "object" && node !== null
    ? Object.entries(node).flatMap(([key, child]) => [[node, key] as Slot, ...slotsOf(child)])
    : [];

/** A copy of JSON data with parts dropped, doubled, replaced or taken from elsewhere in it, so that it often keeps its shape. */
export function changed<Data>(data: Data, list: readonly Change[]): Data {
  const copy = structuredClone(data);
  for (const [kind, here, there, odd] of list) {
    const slots = slotsOf(copy);
    if (slots.length === 0) break;
    const [parent, key] = slots[here % slots.length];
    const pick = <Item>(items: Item[]) => structuredClone(items[there % items.length]);
    const alike = (value: unknown) => typeof value === typeof parent[key];
    if (kind === 0 && Array.isArray(parent)) parent.splice(Number(key), 1);
    else if (kind === 0) delete parent[key];
    else if (kind === 1) parent[key] = structuredClone(odd);
    else if (kind === 2) parent[key] = pick(ODD_VALUES.filter(alike));
    else if (kind === 3) parent[key] = pick(slots.flatMap(([other, name]) => (name === key ? [other[name]] : [])));
    else if (Array.isArray(parent)) parent.splice(there % parent.length, 0, structuredClone(parent[Number(key)]));
    else {
      const kin = slots.filter(([other]) => !Array.isArray(other) && key in other);
      const [other, name] = kin[there % kin.length];
      parent[name] = structuredClone(other[name]);
    }
  }
  return copy;
}
