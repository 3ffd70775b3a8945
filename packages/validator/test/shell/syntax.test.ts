import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { analyzeCommand, bindCommand, showCommand } from "../../src/shell/index.js";

/** Bash only reads the script. It reports some faults without failing. */
function bashAccepts(script: string): boolean {
  const { status, stderr } = spawnSync("bash", ["--noprofile", "--norc", "-n", "-c", "--", script], {
    encoding: "utf8",
  });
  return status === 0 && stderr === "";
}

const examples = Object.values(
  load(readFileSync(new URL("../catalog/shell.yaml", import.meta.url), "utf8")) as object,
).flat() as string[];
const TOKENS = [
  ..."'\"(){};|&<>\n\\$# ",
  "$(",
  "${",
  "[[ ",
  " ]]",
  "((",
  "))",
  " then ",
  " fi",
  " do ",
  " done",
  ";;",
  "{{inputs.a}}",
];

const mutated = (seeds: string[], tokens: string[]) =>
  fc
    .tuple(
      fc.constantFrom(...seeds),
      fc.array(fc.tuple(fc.nat(200), fc.nat(2), fc.constantFrom("", ...tokens)), { maxLength: 2 }),
    )
    .map(([seed, edits]) =>
      edits.reduce(
        (text, [at, cut, token]) => text.slice(0, at % text.length) + token + text.slice((at % text.length) + cut),
        seed,
      ),
    );

test("the verdict on a script's syntax is that of bash -n", () => {
  // Bash reads backticks, here-documents, arithmetic and `${ }` only when it runs them, where rbk reads them at once.
  const seeds = examples.filter((script) => !/`|<<|\(\(|\$\{/.test(script));
  const agrees = fc.property(
    mutated(
      seeds,
      TOKENS.filter((token) => !/\(\(|\$\{/.test(token)),
    ),
    (script) => {
      fc.pre(!/<<|\(\(|\$\{/.test(script));
      expect(analyzeCommand(script).syntaxErrors.length === 0).toBe(bashAccepts(script));
    },
  );
  fc.assert(agrees, { seed: 3, numRuns: 400 });
});

test("an accepted script is still valid once it is bound", () => {
  const stays = fc.property(mutated(examples, [...TOKENS, " | cat", "`"]), (script) => {
    const { syntaxErrors, unsafeValues } = analyzeCommand(script);
    fc.pre(syntaxErrors.length + unsafeValues.length === 0);
    expect(bashAccepts(bindCommand(script, () => "a").script)).toBe(true);
  });
  fc.assert(stays, { seed: 4, numRuns: 300 });
});

test("a mutated script is analysed to its end, with every span inside it", () => {
  const survives = fc.property(mutated(examples, [...TOKENS, "`", "\uE100", "\0"]), (script) => {
    const { commands, needs, syntaxErrors, unsafeValues } = analyzeCommand(script);
    expect(syntaxErrors.map(({ message }) => message)).not.toContain("the script cannot be read");
    for (const { span } of [...commands, ...needs, ...syntaxErrors, ...unsafeValues]) {
      expect(0 <= span.start && span.start <= span.end && span.end <= script.length).toBe(true);
    }
    if (syntaxErrors.length === 0) expect(showCommand(script, () => "a")).not.toContain("\uE010");
  });
  fc.assert(survives, { seed: 5, numRuns: 5000 });
});

test.each([
  ["kubectl logs <pod>", "bash reads `<name>` as redirections"],
  ["ls \\  \n  -l", "remove the white space after it"],
  ["cat <<EOF\na\nEOF \n", "remove the white space around the closing `EOF`"],
  ["ls @(a|b)", "shopt -s extglob"],
  ['echo "$(if)"', ""],
])("%j is a syntax error with a cure", (script, help) => {
  expect(analyzeCommand(script)).toMatchObject({
    effect: "unknown",
    syntaxErrors: [{ help: expect.stringContaining(help) }],
  });
});

test("a variable that keeps doubling is given up on, and the rest is still read", () => {
  expect(analyzeCommand(`a=x; ${"a=$a$a; ".repeat(200)}rm "$a"`)).toMatchObject({
    effect: "destructive",
    syntaxErrors: [],
  });
});

test.each([
  ["deep substitutions", `${"echo $(".repeat(5000)}${")".repeat(5000)}`],
  ["deep wrappers", `${"sudo ".repeat(5000)}ls`],
  [
    "functions that multiply",
    `f0() { ls; }\n${Array.from({ length: 40 }, (_, n) => `f${n + 1}() { f${n}; f${n}; }\n`).join("")}f40`,
  ],
  ["too many placeholders", `echo ${"{{inputs.a}} ".repeat(3000)}`],
])("a script with %s is refused", (_, script) => {
  const { effect, syntaxErrors } = analyzeCommand(script);
  expect(effect).toBe("unknown");
  expect(syntaxErrors).not.toEqual([]);
});

test.each([
  ["$((", "))"],
  ["$[", "]"],
  ["${a[", "]}"],
  ["<(", ")"],
  ["$(", ""],
])("%s nested far too deep is refused by the limit's number, also in a nested script", (opener, closer) => {
  const script = `echo ${opener.repeat(50_000)}a${closer.repeat(50_000)}`;
  for (const text of [script, `sh -c "${script.replaceAll("$", "\\$")}"`])
    expect(analyzeCommand(text).syntaxErrors).toMatchObject([{ message: "the script is nested more than 100 deep" }]);
});

test("expansions that follow each other, and stray brackets in quotes, are no nesting", () => {
  const script = "echo $(( (1) + 2 )) ${a[0]} $(echo '[0m' '{') \\$\\( '('\n".repeat(1100);
  expect(analyzeCommand(script)).toMatchObject({ effect: "read", syntaxErrors: [] });
});

test.each(["for x in a; do ls; ! done", "for (i=0; i<3; i++)); do ls; done", "while true\n; do ls; done"])(
  "%j is refused, as bash refuses it",
  (script) => {
    expect(bashAccepts(script)).toBe(false);
    expect(analyzeCommand(script).syntaxErrors).toHaveLength(1);
  },
);

test("a here-document whose closing line ends in a space says so in its message, which is all that an import shows", () => {
  expect(analyzeCommand("cat <<END\na\nEND \n").syntaxErrors[0]?.message).toContain("`END` holds white space");
});
