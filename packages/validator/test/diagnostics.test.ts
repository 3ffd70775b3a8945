import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { type Diagnostic, summarize } from "../src/index.js";
import { checkWith, EVERY_KIND, rulesOf, underlined, validate } from "./support.js";

describe("the caret is on the faulty part", () => {
  const P = "{{inputs.gone}}";
  test.each([
    ["a plain scalar on two lines", `echo a\n      b ${P} c`],
    ["a literal block", `|\n      echo a\n\n        echo 😀 ${P}\n`],
    ["a block with a header and a comment", `|2- # {{inputs.not}}\n        echo ${P}`],
    ["a folded block", `>\n      echo a\n      b\n\n      echo ${P}`],
    ["single quotes", `'echo ''a''\n      ${P}'`],
    ["double quotes with escapes", `"echo \\"a\\" \\\\x \\t\\x41\\u00e9\\U0001F600\\n echo \\\n      ${P}"`],
    ["an anchored and tagged scalar", `&run !!str echo ${P}`],
  ])("in %s", (_, run) => {
    for (const ending of ["\n", "\r\n"]) {
      const { source, diagnostics } = validate(`\ufeff${checkWith(`run: ${run}`).replaceAll("\n", ending)}`);
      expect(diagnostics.map((diagnostic) => underlined(source, diagnostic))).toEqual([P]);
    }
  });
});

describe("YAML that does not mean what it seems to", () => {
  test.each([
    ["run: echo a: b", 'run: "echo a: b"'],
    ["run: echo\n    env:\n      NODE: {{inputs.node}}", 'NODE: "{{inputs.node}}"'],
    ["run: echo\n    assert: { path: $.lines[0], eq: a }", 'path: "$.lines[0]"'],
    ["run: [ -d /srv ]", 'run: "[ -d /srv ]"'],
    ["run: [ -d /srv ] && echo", 'run: "[ -d /srv ] && echo"'],
    ['run: "$HOME"/bin/probe', `run: '"$HOME"/bin/probe'`],
    ["run: ! true", 'run: "! true"'],
  ])("%j shows its quoted form", (lines, cure) => {
    const { diagnostics } = validate(
      checkWith(lines, lines.includes("{{") ? "inputs: { node: { type: name } }\n" : ""),
    );
    expect(diagnostics.map(({ help }) => help)).toEqual([`put the value in quotes: ${cure}`]);
  });

  test.each([
    '// why\n{"rbk": 1}',
    '// why\n{\n  "rbk": 1,\n  "id": "a"\n}',
    '{\n  // why\n  "rbk": 1\n}',
    '{\n  "rbk": 1, // why\n  "id": "a"\n}',
  ])("%j has a comment", (text) => {
    expect(validate(text).diagnostics).toMatchObject([{ help: "remove the comment" }]);
  });

  test.each([
    ["a key", "run: echo\n    run: echo", "lines 10 and 11"],
    ["an id", "run: echo\n  - { id: a, kind: gate, title: Review }", "lines 5 and 11"],
  ])("%s that is given twice names both lines", (_, lines, both) => {
    expect(validate(checkWith(lines)).diagnostics).toMatchObject([{ message: expect.stringContaining(both) }]);
  });
});

/** What to replace, with what, the one rule that it breaks, and words that the diagnostic must have. */
const FAULTS: [string, string, string, string][] = [
  ["rbk: 1", "rbk: one", "schema", "rbk: 1"],
  ["title: Rotate", "titel: Rotate", "schema", 'did you mean "title"'],
  ["type: name, default: web", "type: nmae, default: web", "schema", 'did you mean "name"'],
  ["items: name", "items: [name]", "schema", "items"],
  ["default: 7", "default: seven", "invalid-default", "not an integer"],
  ["secret: true", "secret: yes", "schema", "true or false"],
  ["exec:cat, ", "", "undeclared-capability", "exec:cat"],
  ["exec:mv", "exec mv", "schema", "exec:<program>"],
  ['size: "{{steps.measure.size}}"', 'size: "{{steps.measure.sise}}"', "unbound-value", 'did you mean "size"'],
  ["kind: check", "kind: chekc", "schema", 'did you mean "check"'],
  ["{{inputs.unit}}", "{{inputs.unti}}", "undeclared-input", 'did you mean "unit"'],
  ["{{inputs.token}}", "{{input.token}}", "undeclared-input", "{{inputs.token}}"],
  ["timeout: 30s", "timeout: 30", "schema", "30s"],
  ["    expect: The size is known.\n", "", "missing-expect", "add `expect`"],
  ["gte: 0", "ge: 0", "invalid-assert", 'did you mean "gte"'],
  ["size, type: integer", "size, type: int", "schema", 'did you mean "integer"'],
  ["retry(2)", "retry(many)", "unbounded-retry", "retry(3)"],
  ["$.steps.measure.size", "$.steps.mesure.size", "unbound-value", 'did you mean "measure"'],
  ["next: announce", "next: anounce", "unknown-target", 'did you mean "announce"'],
  ["    else: done\n", "", "schema", "add `else`"],
  ["instruction: Say", "instructions: Say", "schema", 'did you mean "instruction"'],
  ["run: touch /srv/marker", 'run: touch "/srv/marker', "shell-syntax", "quote"],
  ["rollback_ref: unmark", "rollback_ref: unmrak", "unknown-target", 'did you mean "unmark"'],
  ["    approves: [delete]\n", "", "unpaired-destructive", "move -> approve -> delete"],
  ["title: Delete the old log", "title: Delete the old log\n    risk: write", "risk-understated", "risk: destructive"],
  ["delay: 5s", "delay: soon", "schema", "a duration"],
  ["    risk: read\n", "", "schema", "add `risk`"],
  ["on_fail: ask", "on_fail: tidy", "cycle", "retry(n)"],
  ["as: host", "as: hots", "invalid-call", 'did you mean "host"'],
];

/** These touch the same text as one above, or hide the others by design. */
const LONE_FAULTS: typeof FAULTS = [
  ["kind: action\n    title: Delete", "title: Delete", "schema", "add `kind`"],
  ["kind: gate", "type: gate", "schema", 'did you mean "kind"'],
  ["kind: gate", "kind: wait-for-it", "schema", "`gate`"],
  ["- id: measure\n    kind", "- kind", "schema", "add `id`"],
  ["id: delete", "id: Delete", "schema", "lower-case"],
  ["id: announce", "id: ann ounce", "schema", "lower-case"],
  ["approves: [delete]", "approves: delete", "schema", "[delete]"],
  ["approves: [delete]", "approves: [remove]", "unknown-target", "remove"],
  ["next: announce", "next: somewhere", "unknown-target", "somewhere"],
  ["run: rm", "command: rm", "schema", 'did you mean "run"'],
  ["run: rm /srv/old.log", "run:", "schema", "empty"],
  ["run: cat /srv", "run: rm /srv", "check-not-read-only", "kind: action"],
  ["timeout: 30s", 'timeout: "{{inputs.keep}}s"', "schema", "not filled in"],
  ["  keep: { type: integer, default: 7 }", "  keep: 7", "schema", "a mapping"],
  ["runbook: host", "runbook: ghost", "invalid-call", "no such file"],
  ["rollback_ref: unmark", "rollback_ref: [unmark]", "schema", "rollback_ref"],
  ["    capture:", "    captures:", "schema", 'did you mean "capture"'],
  ["run: rm /srv", "run: 'rm /srv", "syntax", "quote is not closed"],
  ["run: rm /srv", "run:rm /srv", "syntax", "space after its colon"],
  ["run: rm /srv/old.log", 'run: "rm \\d"', "syntax", "single quotes"],
  ["run: rm /srv", "run:\n      - rm /srv", "schema", "run: |"],
  ["exec:mv", "exec: mv", "schema", "remove the space"],
  ["timeout: 30s", "retries: 3", "schema", "retry(3)"],
  ["timeout: 30s", "hold: 5m", "schema", "{ for: 15m, every: 30s }"],
  ["default: web", "required: true", "schema", "unless it has a `default`"],
  ["retry(2)", "retry 2", "unbounded-retry", "retry(3)"],
  ["on_fail: ask", "on_fail: continue", "unknown-target", "`each-host`"],
  ["on_fail: ask", 'on_fail: ""', "missing-on-fail", "retry(n)"],
  ["run: rm", "run:\u00a0rm", "syntax", "no-break"],
  ["    run: rm", "\u00a0   run: rm", "syntax", "no-break"],
  ["    run: rm", "    \u00a0run: rm", "syntax", "no-break"],
  ["- id: delete", "-\u00a0id: delete", "syntax", "no-break"],
  ["gte: 0", "gte:\u00a00", "syntax", "no-break"],
  ["rbk: 1", "```yaml\nrbk: 1", "syntax", "Markdown fence"],
  ["marker.old\n", "marker.old\n```\n", "syntax", "Markdown fence"],
  ["kind: gate", "kind: ｇａｔｅ", "schema", 'did you mean "gate"'],
  ["id: every-kind", "id: Every_kindOf", "schema", "`every-kind-of`"],
  ["outputs:\n  size", "outputs:\n  - size", "schema", "a mapping"],
];

const inject = (faults: typeof FAULTS) => faults.reduce((text, [from, to]) => text.replace(from, () => to), EVERY_KIND);

describe("one diagnostic for each fault", () => {
  test("and none for none", () => expect(validate(EVERY_KIND).diagnostics).toEqual([]));

  test.each([...FAULTS, ...LONE_FAULTS])("%j as %j", (...fault) => {
    const [, to, rule, words] = fault;
    const { diagnostics } = validate(inject([fault]), { silenced: to === "run: rm /srv" ? ["unused-capability"] : [] });
    expect(
      diagnostics.map((found) => found.rule),
      diagnostics.map(summarize).join("\n"),
    ).toEqual([rule]);
    expect(summarize(diagnostics[0] as Diagnostic)).toContain(words);
  });

  test("with several at once", () => {
    // A list of capabilities that has a fault may have been meant to hold the missing one.
    const independent = FAULTS.filter(([from]) => from !== "exec:mv");
    fc.assert(
      fc.property(fc.subarray(independent, { minLength: 2 }), (faults) => {
        expect(rulesOf(validate(inject(faults))).sort()).toEqual(faults.map(([, , rule]) => rule).sort());
      }),
      { seed: 5, numRuns: 200 },
    );
  });
});
