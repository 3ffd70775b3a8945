import { dataOf, rewriteText, SourceFile, UsageError } from "rbk/validator";
import { expect, test } from "vitest";

const file = (text: string) => new SourceFile("runbook.yaml", text);
const read = (text: string) => dataOf(file(text));

/** Each text becomes the other by its data alone. */
const EDITS: [string, string, string][] = [
  ["quotes stay", "a: 'x'  #\tone\nb: \"x\"\nc: x \n", "a: 'it''s'  #\tone\nb: \"y\"\nc: z \n"],
  ["text that looks like something else", "a: 0644\nb: 1.10\nc: no\nd: x\n", 'a: 0644\nb: 1.10\nc: no\nd: "1.10"\n'],
  ["a number stays bare", "default: 10\nretry: 3\n", "default: 20\nretry: 4\n"],
  ["one line of a script", "run: | # why\n     a\n\n     b\n\nc: d\n", "run: | # why\n     a\n\n     c\n\nc: d\n"],
  ["one line of a paragraph", "a: >-\n  one two\n  three\n  four\n", "a: >-\n  one two\n  tree\n  four\n"],
  ["one of two paragraphs", "a: >\n  one\n  two\n\n  three\n", "a: >\n  one\n  two\n\n  four\n"],
  ["a line becomes a script", "run: a # why\n# next\nb: c\n", "run: |- # why\n  a\n  b\n# next\nb: c\n"],
  ["a text becomes a mapping", "on_fail: abort # why\n", "on_fail: { retry: 3 } # why\n"],
  ["a mapping becomes a text", "on_fail: # why\n  retry: 3\nb: c\n", "on_fail: abort # why\nb: c\n"],
  ["an empty value", "a: # why\nb: { c, d: }\n", "a: x # why\nb: { c: x, d: z }\n"],
  ["markers", "# top\n---\na: b\n...\n", "# top\n---\na: b\nc: d\n...\n"],
  ["the first key of an item goes", "a:\n  - b: c\n    d: e\n", "a:\n  - d: e\n"],
  [
    "steps move with their comments",
    "steps:\n  # A\n  - id: a\n    # foot\n\n  # B\n  - id: b # beside\n\n# end\n",
    "steps:\n  # B\n  - id: b # beside\n\n  # A\n  - id: a\n    # foot\n\n# end\n",
  ],
  [
    "a heading outlives the step under it",
    "steps:\n- id: a\n\n# Part two\n\n# B\n- id: b\n\n- id: c\n",
    "steps:\n- id: a\n\n# Part two\n\n- id: c\n",
  ],
  [
    "several steps replace one",
    "steps:\n    - id: a\n\n    # why\n    - id: t\n      kind: task\n",
    "steps:\n    - id: a\n\n    # why\n    - id: t-1\n      kind: check\n\n    - id: t-2\n      kind: action\n",
  ],
  [
    "a step is renamed and moved",
    "steps:\n  # A\n  - id: a\n    run: x\n  - id: b\n",
    "steps:\n  - id: b\n  # A\n  - id: c\n    run: x\n",
  ],
  ["an anchor changes alone", "a: &x [b] # 1\nc: *x # 2\n", "a: &x [b, d] # 1\nc: [b] # 2\n"],
  ["an anchor changes with its users", "a: &x b\nc: *x\n", "a: &x d\nc: *x\n"],
  ["an alias changes alone", "a: &x b\nc: *x\nd: *x\n", "a: &x b\nc: e\nd: *x\n"],
  ["an anchor goes", "z: z\na: &x\n  b: c\nd: *x\n", "z: z\nd: { b: c }\n"],
  [
    "an alias moves above its anchor",
    "steps:\n  - id: a\n    run: &x ls\n  - id: b\n    run: *x\n",
    "steps:\n  - id: b\n    run: ls\n  - id: a\n    run: &x ls\n",
  ],
  ["a merged key changes", "a: &x { b: c }\nd:\n  <<: *x\n  e: f\n", "a: &x { b: c }\nd:\n  <<: *x\n  e: f\n  b: g\n"],
  ["a merged key goes", "a: &x { b: c, g: h }\nd:\n  <<: *x\n  e: f\n", "a: &x { b: c, g: h }\nd:\n  e: f\n  g: h\n"],
  [
    "JSON",
    '{\n    "a": [1, 2],\n    "retry": 3\n}\n',
    '{\n    "a": [1, 3],\n    "retry": 4,\n    "b": { "c": "no" }\n}\n',
  ],
];

const ENCODINGS: [string, (text: string) => string][] = [
  ["LF", (text) => text],
  ["CRLF and a byte order mark", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["no last newline", (text) => text.trimEnd()],
];

for (const [encoding, encode] of ENCODINGS)
  test.each(EDITS)(`%s, with ${encoding}`, (_, before, after) =>
    expect(rewriteText(file(encode(before)), read(after))).toBe(encode(after)),
  );

test("a copy brings its spelling and its comments, and takes none away", () => {
  const before = "# top\na: b # old\nsteps:\n  # kept\n  - id: a\n    run: x\n";
  const copy =
    "a: c # new\nsteps:\n    # added\n    # kept\n    - id: a\n      run: x  # beside\n      # foot\n" +
    "    # B\n    - id: b\n      env:\n          MODE: 0644\n      run: 'y'\n# end\n";
  expect(rewriteText(file(before), read(copy), { from: file(copy) })).toBe(
    "# top\n# new\na: c # old\nsteps:\n  # added\n  # kept\n  - id: a\n    run: x  # beside\n    # foot\n" +
      "  # B\n  - id: b\n    env:\n      MODE: 0644\n    run: 'y'\n# end\n",
  );
});

test("a comment never becomes a part of a script, nor a blank line of a text that keeps them", () => {
  expect(rewriteText(file("run: a\n    # deep\n"), { run: "a\nb" })).toBe("run: |-\n  a\n  b\n# deep\n");
  const before = "steps:\n  - id: a\n\n  - id: b\n    run: |+\n      x\n";
  const data = { steps: [{ id: "b", run: "x\n" }, { id: "a" }] };
  expect(read(rewriteText(file(before), data))).toEqual(data);
});

test("numbers are taken as the file would give them, and `undefined` as absent", () => {
  expect(rewriteText(file("default: 1\nb: c\n"), { default: 2, b: undefined })).toBe("default: 2\n");
});

test("another kind of file says which of its values are typed", () => {
  const options = { isTyped: (path: readonly unknown[]) => path[0] === "exit_code" };
  expect(rewriteText(file("retry: 1\n"), { retry: "1", exit_code: 1 }, options)).toBe("retry: 1\nexit_code: 1\n");
  expect(dataOf(file("retry: 1\nexit_code: 1\n"), options)).toEqual({ retry: "1", exit_code: 1 });
});

test("what cannot be read or written is refused", () => {
  expect(() => read("a: b\na: c\n")).toThrow(/^runbook.yaml:2:1: .*twice/);
  expect(() => rewriteText(file("retry: 1\n"), { retry: Number.NaN })).toThrow(UsageError);
});
