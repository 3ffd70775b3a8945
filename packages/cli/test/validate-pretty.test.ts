import fc from "fast-check";
import { type Diagnostic, type Location, printable, SourceFile } from "rbk/validator";
import { expect, test } from "vitest";
import { formatPretty } from "../src/diagnostics/pretty.js";
import { styleFor } from "../src/style.js";

const PLAIN = styleFor({}, {});
const FAULT = { severity: "error", rule: "schema", message: "wrong", help: "mend it" } as const;

function locate(source: SourceFile, start: number, end: number): Location {
  const { line: endLine, column: endColumn } = source.position(end);
  return { file: source.file, ...source.position(start), endLine, endColumn };
}

/** The rows between the place and the help, for a fault at the text between « and ». */
function rowsFor(marked: string, more: Partial<Diagnostic> = {}): string[] {
  const source = new SourceFile("a.yaml", marked.replace(/[«»]/g, ""));
  const at = locate(source, marked.indexOf("«"), marked.indexOf("»") - 1);
  return formatPretty([{ ...FAULT, ...at, related: [], ...more }], [source], PLAIN)
    .split("\n")
    .slice(3, -4);
}

test.each([
  ["tabs", "\ta\t«b»", "    a    b", 9, 1],
  ["wide characters", "磁盘 «空间»", "磁盘 空间", 5, 4],
  ["combining marks", "e\u0301 «a\u0308»", "e\u0301 a\u0308", 2, 1],
  ["emoji", "👩‍👩‍👧🇳🇿⚠️«x»", "👩‍👩‍👧🇳🇿⚠️x", 6, 1],
  ["control characters", "\x1b[2J«\u202e»", "\\x1b[2J\\u202e", 7, 6],
  ["a byte order mark and CRLF", "\ufeffa «b»\r\n", "a b", 2, 1],
  ["an empty place at the end", "a:«»", "a:", 2, 1],
  ["a place that takes in its line ending", "«ab\n»c", "ab", 0, 2],
])("the caret is under its text with %s", (_, marked, shown, offset, width) => {
  expect(rowsFor(marked)).toEqual([`1 | ${shown}`, `  | ${" ".repeat(offset)}${"^".repeat(width)}`]);
});

test("a long line is cut around the fault", () => {
  const [text = "", carets = ""] = rowsFor(`${"a".repeat(1e6)}«XY»${"b".repeat(1e6)}`);
  expect(text).toMatch(/^1 \| \.\.\.a{40}XYb{40}\.\.\.$/);
  expect(carets.indexOf("^^")).toBe(text.indexOf("XY"));
  expect(rowsFor(`«${"a".repeat(1e6)}»`)[0]).toMatch(/^1 \| a{30}\.\.\.a{30}$/);
});

test("a fault of many lines shows its first ones and its last", () => {
  expect(rowsFor("x «a\n  b\n\n  d\n  e\n  f» g", { label: "all this" })).toEqual([
    "1 | x a",
    "  |   ^",
    "2 |   b",
    "  |   ^",
    "...",
    "6 |   f g",
    "  |   ^ all this",
  ]);
});

test("related places share the gutter, and one without its source is a note", () => {
  const [a, b] = [new SourceFile("a.yaml", `top${"\n".repeat(9)}one two`), new SourceFile("b.yaml", "other")];
  const related = [
    { ...locate(a, 0, 3), message: "above" },
    { ...locate(a, 12, 15), message: "beside" },
    { ...locate(b, 0, 5), message: "elsewhere" },
    { ...locate(b, 0, 5), file: "c.yaml", message: "unseen" },
  ];
  expect(formatPretty([{ ...FAULT, ...locate(a, 16, 19), related, path: ["x", "y"] }], [a, b], PLAIN)).toBe(
    `error[schema]: wrong
  --> a.yaml:10:5
   |
 1 | top
   | --- above
...
10 | one two
   | --- beside
   |     ^^^
   |
  ::: b.yaml:1:1
   |
 1 | other
   | ----- elsewhere
   |
   = note: c.yaml:1:1: unseen
   = path: x -> y
   = help: mend it

`,
  );
});

test("a file that is not among the sources shows none of its text", () => {
  const at = locate(new SourceFile("inputs.yaml", "token: x"), 0, 5);
  expect(formatPretty([{ ...FAULT, ...at, related: [] }], [], PLAIN)).toBe(
    "error[schema]: wrong\n --> inputs.yaml:1:1\n  = help: mend it\n\n",
  );
});

test("whatever the text and the place, each row is printable, whole and rbk's own", () => {
  const unit = fc.constantFrom(..."ab \t\n\r\x1b\x9b\u202e\u0301漢😀", "::", "x".repeat(70));
  const text = fc.string({ unit, minLength: 1, maxLength: 30 });
  const property = fc.property(text, text, fc.nat(), fc.nat(), (content, words, a, b) => {
    const source = new SourceFile(words, content);
    const [start = 0, end = 0] = [a, b].map((n) => n % (content.length + 1)).sort((x, y) => x - y);
    const at = locate(source, start, end);
    const related = [{ ...at, message: words }];
    const output = formatPretty(
      [{ ...FAULT, ...at, message: words, label: words, help: words, related }],
      [source],
      PLAIN,
    );
    expect(printable(output)).toBe(output);
    expect(output).not.toMatch(/\p{Surrogate}/u);
    expect(output).toMatch(/^ +\| +\^/m);
    for (const row of output.trimEnd().split("\n").slice(1)) expect(row).toMatch(/^( *\d* \|| +-->| +=|\.\.\.$)/);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  [true, {}, true],
  [false, {}, false],
  [true, { NO_COLOR: "1" }, false],
  [true, { NO_COLOR: "" }, true],
  [true, { TERM: "dumb" }, false],
  [true, { FORCE_COLOR: "0" }, false],
  [false, { FORCE_COLOR: "1" }, true],
  [false, { FORCE_COLOR: "1", NO_COLOR: "1" }, true],
])("colour with terminal %s and %j: %s", (isTTY, env, colored) => {
  expect(styleFor({ isTTY }, env).red("x")).toBe(colored ? "\x1b[31mx\x1b[39m" : "x");
});
