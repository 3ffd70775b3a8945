import { readdirSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../../test/support/scratch.js";
import { bindCommand, showCommand } from "../../src/shell/index.js";
import { unprintable } from "../../src/shell/quote.js";
import { analyze, bash, expand, lookUpIn, runBound } from "./support.js";

/** Each prints one word between NULs. `@` in the expected text is the value. */
const CONTEXTS: [script: string, expected: string][] = [
  ["p <text>", "@"],
  ["p a<text>b", "a@b"],
  ["p <text><text>", "@@"],
  ["p '<text>'", "@"],
  ["p 'a $b \\<text> c'", "a $b \\@ c"],
  ['p "<text>"', "@"],
  ['p "a \\<text> \\\\<text>"', "a \\@ \\@"],
  ['p $"a <text>"', "a @"],
  ["p $'\\t<text>\\t$<text>\\<text>'", "\t@\t$@\\@"],
  ["p $<text>", "$@"],
  ['p "$<text> \\$<text>"', "$@ $@"],
  ["p \\<text>", "@"],
  ["p ~<text>", "~@"],
  ["p {<text>}", "{@}"],
  ['a=1; p "$a<text>"', "1@"],
  ["a=1; p $a<text>", "1@"],
  ['a=<text>; p "$a"', "@"],
  ['b=(x <text>); p "${b[1]}"', "@"],
  ['declare a=<text>; p "$a"', "@"],
  ['for a in <text>; do p "$a"; done', "@"],
  ['b=({x,<text>}); p "${b[1]}"', "@"],
  ["p ${none:-<text>}", "@"],
  ['p "${none:-<text>}"', "@"],
  ['p "${none:-"a <text>"}"', "a @"],
  ["p ${none:-'<text>'}", "@"],
  ["p \"${none:-'<text>'}\"", "'@'"],
  ['a=x; p "${a/x/<text>}"', "@"],
  ['a=<text>.; p "${a#<text>}"', "."],
  ['p "$(printf %s. <text>)"', "@."],
  ['p "$(printf %s "$(printf %s. \'<text>\')")"', "@."],
  ['p "`printf %s. <text>`"', "@."],
  ['p "`printf %s. \\"<text>\\"`"', "@."],
  ['a=`b=\\`printf %s. $<text>\\`; printf %s "$b"`; p "$a"', "$@."],
  ['p "$(cat <(printf %s. <text>))"', "@."],
  ['p "$(cat <<< <text>.)"', "@."],
  ["cat <<EOF\n'<text>' \\<text> $<text> ${none:-<text>}\nEOF\nprintf '\\0'", "'@' \\@ $@ @\n"],
  ["cat <<'E F'\n$a `b` \\\\ \\<text> $<text>\\\nE F\nprintf '\\0'", "$a `b` \\\\ \\@ $@\\\n"],
  ['cat <<-"EOF" | cat\n\t.<text>\n\tEOF\nprintf "\\0"', ".@\n"],
  ["case <text> in <text>) p same;; esac", "same"],
  ["case x<text> in <text>) p same;; *) p other;; esac", "other"],
  ["[[ <text> == <text> && x<text> != <text> ]] && p same", "same"],
  ["[[ .<text> =~ ^.<text>$ ]] && p same", "same"],
  ["p <text> # <text>", "@"],
  ["p '{{.Go}} \uE100 <text>'", "{{.Go}} \uE100 @"],
];

const PRINT = "p() { printf '%s\\0' \"$@\"; }\n";
const scriptOf = (contexts: typeof CONTEXTS) => expand(PRINT + contexts.map(([line]) => line).join("\n"));
const script = scriptOf(CONTEXTS);
const expected = (value: string, contexts = CONTEXTS) => [
  ...contexts.map(([, text]) => text.replaceAll("@", () => value)),
  "",
];

const HOSTILE = [
  "*",
  "a b",
  "it's",
  "$(touch m)",
  "`touch m`",
  "x; touch m",
  "\n",
  "\\",
  '"',
  "&",
  "~",
  "{a,b}",
  "EOF",
  "$a",
  "!!",
];
const piece = fc.oneof(
  fc.constantFrom(...HOSTILE, "\x01", "\x7f", "\t", "{{inputs.text}}"),
  fc.string({ unit: "grapheme", maxLength: 3 }),
);
const anyText = fc
  .array(piece, { minLength: 1, maxLength: 5 })
  .map((pieces) => pieces.join("").replaceAll("\0", "") || "x");
const examples = HOSTILE.map((value): [string] => [value]);

describe("a value", () => {
  test("is accepted in each of these contexts", () => {
    const { syntaxErrors, unsafeValues } = analyze(script);
    expect([...syntaxErrors, ...unsafeValues]).toEqual([]);
  });

  test("reaches bash byte for byte from each, and runs nothing", () => {
    const folder = scratch({ file: "" });
    const arrives = fc.property(anyText, (text) => {
      const { stdout, stderr } = runBound(script, folder, { text });
      expect({ stderr, words: stdout.split("\0") }).toEqual({ stderr: "", words: expected(text) });
    });
    fc.assert(arrives, { seed: 1, numRuns: 80, examples });
    expect(readdirSync(folder)).toEqual(["file"]);
  });

  test("is shown so that pasting the command gives the same", () => {
    const folder = scratch({ file: "" });
    // `<<-` strips the tabs that begin a line, and a shown value is part of the lines. Bash also expands
    // braces between quotes that are nested in other quotes.
    // Between single quotes that are only text, a single quote cannot be written at all.
    const contexts = CONTEXTS.filter(([line]) => !line.includes(`"\${none:-'`));
    const pastable = anyText.filter(
      (text) => !/\n\t|\{a,b/.test(text) && !text.includes("\x01") && !text.includes("\x7f"),
    );
    const arrives = fc.property(pastable, (text) => {
      // A quoted here-document shows its control characters as escapes, which bash does not read back.
      const hidden = unprintable().test(text.replace(/[\n\t]/g, ""));
      const tried = hidden ? contexts.filter(([line]) => !/<<-?['"]/.test(line)) : contexts;
      expect(bash(showCommand(scriptOf(tried), lookUpIn({ text })), folder).stdout.split("\0")).toEqual(
        expected(text, tried),
      );
    });
    fc.assert(arrives, { seed: 2, numRuns: 60, examples: examples.filter(([text]) => text !== "{a,b}") });
    expect(readdirSync(folder)).toEqual(["file"]);
  });

  test("is never in the script", () => {
    expect(bindCommand(script, () => "hunter2").script).not.toContain("hunter2");
  });

  test("counts in arithmetic", () => {
    const line = expand("a=(p q r); s=abcd; echo $((1-<n>)) ${a[<m>]} ${s:<m>:<m>}; ((<m> > 1))");
    expect(runBound(line, scratch(), { n: "-5", m: "2" })).toMatchObject({ stdout: "6 r cd\n", status: 0 });
  });

  test.each(["<list>", '"<list>"', "'<list>'"])("in a list written %s is one word an item", (word) => {
    const line = expand(`printf '[%s]' first ${word}`);
    expect(runBound(line, scratch(), { list: ["one", "my dir", "*"] }).stdout).toBe("[first][one][my dir][*]");
    expect(runBound(line, scratch(), { list: [] }).stdout).toBe("[first]");
  });
});

test.each([
  ["kubectl -n <a> get pods", "web", "kubectl -n web get pods"],
  ["ls <a>", "my dir", "ls 'my dir'"],
  ['ls "<a>/x"', "my dir", 'ls "my dir/x"'],
  ["ls '<a>'", "it's", "ls 'it'\\''s'"],
  ["ls <a>", "\x1b[2J", "ls $'\\033[2J'"],
  ["cat <<E\n<a>\nE", "a\r\nb", "cat <<E\na$(printf '\\r')\nb\nE"],
  ["cat <<'E'\n<a>\nE", "\x1b[2J", "cat <<'E'\n$'\\033'[2J\nE"],
  ["ls <a> | head", ["a", "b c"], "ls a 'b c' | head"],
])("%s is shown with quotes only where they are needed", (line, a, shown) => {
  expect(showCommand(expand(line), lookUpIn({ a }))).toBe(shown);
});
