// Placeholders, paths, durations, typed values, capabilities and search queries.
import { posix } from "node:path";
import fc from "fast-check";
import {
  covers,
  fillPlaceholders,
  findPlaceholders,
  formatDuration,
  lineIsLike,
  openLibrary,
  parseDuration,
  parsePath,
  parseValue,
  select,
  shapeOf,
  valueWords,
} from "rbk/validator";
import { expect, test } from "vitest";
import { matchesPattern } from "../../packages/supervisor/src/policy/policy.js";
import { CapabilitySet } from "../../packages/validator/src/capabilities.js";
import { regexFault } from "../../packages/validator/src/values/regex.js";
import { ROOT } from "../support/cli.js";
import { oddValue, soup, tokensOf } from "./generators.js";
import { fuzz, repeats } from "./harness.js";

const PLACEHOLDER = tokensOf("{{·}}·{·}· ·inputs·steps·.·a·-·{{inputs.a}}·{{steps.a.b}}·{{inputs.·{{steps.a");

fuzz("placeholders are filled exactly where they are found", 200, soup(PLACEHOLDER), (text) => {
  const filled = findPlaceholders(text).reduceRight(
    (rest, { start, end, ref }) => `${rest.slice(0, start)}$&{{${ref}}}${rest.slice(end)}`,
    text,
  );
  expect(fillPlaceholders(text, (ref) => `$&{{${ref}}}`)).toBe(filled);
});
repeats("placeholders", { tokens: PLACEHOLDER, frames: ["…", "{{…", "{{inputs.…"] }, findPlaceholders);

const PATH = tokensOf(".·a·.a·.length·[·]·[0]·[-1]·[*]·['·']·['a']·[\"·\\'·\\\\·*·?·,·:·0·-·$");

fuzz("a path selects, or has a fault inside it", 200, fc.tuple(soup(PATH, 5), fc.jsonValue()), ([rest, data]) => {
  const { segments, offset } = parsePath(`$${rest}`) as { segments?: []; offset: number };
  if (segments) expect(select(segments, { a: [data, [data]] })).toBeInstanceOf(Array);
  else expect(offset).toBeLessThanOrEqual(rest.length);
});
fuzz(
  "an index selects that item, whatever it is",
  100,
  fc.tuple(fc.array(fc.jsonValue()), fc.integer({ min: -4, max: 4 })),
  ([list, index]) => {
    const wanted = index < list.length && index >= -list.length ? [list.at(index)] : [];
    expect(select(parsePath(`$[${index}]`).segments ?? [], list)).toEqual(wanted);
  },
);
repeats("paths", { tokens: PATH, frames: ["$…", "$['…"] }, (path) =>
  select(parsePath(path).segments ?? [], [{ a: [] }]),
);

const VALUE = tokensOf("0·1·9·00·.·-·+·e·E·e-·e21·ms·s·m·h·d·true·a·/·:·http://·@·[·%");
const PATTERN = tokensOf(
  "a·-·\\-·.·*·+·?·{0}·{0,2}·{1}·|·(·)·(?:·(?i)·(?P<n>·[·]·[^·[a-z]·[+-9]·\\d·\\w·\\W·\\b·^·$·\\x2d·[[:punct:]]·[[:^alpha:]]·[:·:]·\\Q·\\E",
);
const TYPES = ["string", "name", "word", "integer", "number", "boolean", "path", "url", "duration"] as const;

fuzz("a duration, once printed, reads as nearly the same", 200, soup(VALUE, 5), (text) => {
  const ms = parseDuration(text);
  if (ms === undefined || ms > 1e14) return;
  expect(Math.abs((parseDuration(formatDuration(ms)) as number) - ms)).toBeLessThanOrEqual(ms / 20);
});
fuzz(
  "a value that is accepted reads back as itself, and is no option",
  400,
  fc.tuple(fc.constantFrom(...TYPES), fc.oneof(soup(VALUE, 5), oddValue, fc.double())),
  ([type, given]) => {
    const spec = { type, secret: false };
    const { value, fault } = parseValue(spec, given);
    if (fault !== undefined) return;
    expect(valueWords(value)).toMatch(/^[^-]/);
    expect(parseValue(spec, valueWords(value))).toEqual({ value });
  },
);
fuzz("a pattern that admits a leading dash is known to", 200, soup(PATTERN, 7), (pattern) => {
  const spec = { type: "string" as const, secret: false, pattern };
  if (regexFault(pattern) || shapeOf(spec).mayStartWithDash) return;
  for (const text of ["-", "-a", "--", "-1", "-aa", "-a-"]) expect(parseValue(spec, text).value).toBeUndefined();
});
repeats("values", { tokens: VALUE, frames: ["…!", "a://… "], size: 15_000 }, (text) =>
  TYPES.map((type) => parseValue({ type, secret: false }, text)),
);
repeats(
  "patterns",
  { tokens: PATTERN, nestings: ["(…)", "(?:…)*"], size: 4000 },
  (pattern) => regexFault(pattern) ?? shapeOf({ type: "string", secret: false, pattern }),
);

const joined = (parts: string, separator: string) =>
  fc.array(fc.constantFrom(...tokensOf(parts)), { minLength: 1, maxLength: 4 }).map((list) => list.join(separator));
const path = joined("a·ab·b·.·..··..a", "/").filter(Boolean);
const capability = fc.oneof(
  path.map((text) => `fs:write:${text}`),
  joined("a·ab·b", " ").map((text) => `exec:${text}`),
  fc.tuple(joined("A·B", ""), fc.constantFrom("", "*")).map((parts) => `env:${parts.join("")}`),
  fc.constantFrom("host", "net", "fs:write", "env:*", "tool:a"),
);

fuzz(
  "`covers` is reflexive and transitive, and a set agrees with it",
  30,
  fc.uniqueArray(capability, { minLength: 20, maxLength: 24 }),
  (all) => {
    const set = new CapabilitySet(all);
    for (const wanted of all) {
      const holders = all.filter((held) => covers(held, wanted));
      expect(holders).toContain(wanted);
      expect(set.covering(wanted).sort()).toEqual(holders.sort());
      for (const held of holders)
        expect(all.filter((outer) => covers(outer, held) && !covers(outer, wanted))).toEqual([]);
    }
  },
);
fuzz(
  "a folder covers only what lies in it, and every absolute path that does",
  300,
  fc.tuple(path, path),
  ([outer, inner]) => {
    const [folder, file] = [outer, inner].map((text) => posix.join(posix.resolve("/v/w/x/y/z", text), "/"));
    const isCovered = covers(`fs:write:${outer}`, `fs:write:${inner}`);
    if (isCovered || (outer.startsWith("/") && inner.startsWith("/"))) expect(isCovered).toBe(file.startsWith(folder));
  },
);
fuzz(
  "`*` in a pattern stands for any text",
  200,
  fc.tuple(joined("a·b·*·ab", ""), joined("a·b·ab", "")),
  ([pattern, text]) => {
    expect(matchesPattern(pattern, text)).toBe(new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(text));
  },
);
// Node takes quadratic time to normalise `../../…`, which shows only far past the longest path that a system takes.
repeats("capabilities", { tokens: tokensOf("a·/·a/·../·./·*·a*· "), size: 4096 }, (text) => [
  covers(`fs:write:${text}`, `fs:write:${text}b`),
  lineIsLike(text, `${text}b`.split("*")),
]);

const QUERY = tokensOf('disk·full· ·"·“·”·tag:·tag:"·=·":·/·.·a.·-1·Kube·PodA·http://·a·1·_');
const library = await openLibrary(`${ROOT}/std`);

fuzz("a search gives each runbook at most once", 40, soup(QUERY), (query) => {
  const names = library.search(query).hits.map((hit) => JSON.stringify(hit));
  expect(new Set(names).size).toBe(names.length);
});
repeats("queries", { tokens: QUERY, size: 2000 }, (query) => library.search(query));

test.each(["/", "/.", "//", "/a/.."])("the root, written %s, covers every write", (root) => {
  expect(covers(`fs:write:${root}`, "fs:write")).toBe(true);
});
