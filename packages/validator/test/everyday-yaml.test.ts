import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parseEvents } from "js-yaml";
import { expect, test } from "vitest";
import { ROOT } from "../../../test/support/cli.js";
import { readEverydayYaml } from "../src/source/everyday-yaml.js";
import { SourceFile } from "../src/source/source-file.js";
import { TreeBuilder } from "../src/source/yaml-tree.js";

const asText = (tree: unknown) => JSON.stringify(tree, (_, value) => (value instanceof Map ? [...value] : value));

/** Whether the short cut takes the text. If it does, js-yaml must find no fault, and the same tree. */
function agrees(text: string): boolean {
  const tree = readEverydayYaml(text);
  if (!tree) return false;
  const builder = new TreeBuilder(new SourceFile("runbook.yaml", text), parseEvents(text, {}));
  expect(asText(tree)).toBe(asText(builder.document()));
  expect(builder.findings).toEqual([]);
  return true;
}

const SAMPLE = `# a comment
a: plain text, with [marks] and a:colon#hash # comment
b:
- "q \\" \\n"
-   c: 'it''s'
    d: |
      one
        two

    # comment
    e: >-
     folded
     text
- [1, -2, { f: g h, i: [] }, "j",]
s: &s
  t: &t u
v:
  - &w
    x: *t
  - <<: *s
    t: [*t]
  - >
    y
k: # comment
  l:
    [m,
     n
    ]
  o:
    - p
  r:
    é
`;
const PIECES = [
  "",
  ..." \t\n\r:#,[]{}\"'!&*|>?%\\-xé\u0007\u0085\u00a0\u200b\ufeff",
  ": ",
  " #",
  "- ",
  "\n  ",
  "\n---",
  "a: ",
  "&z ",
  "*t",
];

test("it reads most of the standard library, as js-yaml does", () => {
  const ids = readdirSync(join(ROOT, "std")).filter((name) => !name.includes("."));
  const taken = ids.filter((id) => agrees(readFileSync(join(ROOT, "std", id, "runbook.yaml"), "utf8")));
  expect(taken.length).toBeGreaterThan(ids.length / 2);
});

test("whatever slips a text has, it gives js-yaml's tree or none", () => {
  expect(agrees(SAMPLE)).toBe(true);
  const slip = fc.tuple(fc.noBias(fc.nat(SAMPLE.length)), fc.nat(3), fc.constantFrom(...PIECES));
  let taken = 0;
  const property = fc.property(fc.array(slip, { minLength: 1, maxLength: 3 }), (slips) => {
    if (agrees(slips.reduce((text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut), SAMPLE)))
      taken++;
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
  expect(taken).toBeGreaterThan(500);
});
