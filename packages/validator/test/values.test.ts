import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.js";
import {
  bindCommand,
  fillPlaceholders,
  formatDuration,
  type Input,
  parseDuration,
  parseValue,
  type Value,
  valueText,
  valueWords,
} from "../src/index.js";
import { compileRegex, regexFault } from "../src/values/regex.js";
import { shapeOf } from "../src/values/value.js";
import { checkWith, validate } from "./support.js";

const HOSTILE = ["*", "a b", "it's", "$(touch m)", "x; touch m", "\n"];

test("half a surrogate pair is refused, since it has no bytes", () => {
  expect(parseValue({ type: "string", secret: false }, "a\ud800").fault).toContain("half a character");
});

test("a secret that does not parse is not quoted", () => {
  for (const type of ["integer", "name", "enum", "url"] as const) {
    for (const list of [undefined, { min: 1, max: 2 }]) {
      for (const given of ["hunter 2", ["hunter 2"]]) {
        const { fault } = parseValue({ type, list, secret: true, values: ["hunter2"] }, given);
        expect(fault).not.toContain("hunter 2");
      }
    }
  }
});

test("a pattern that is said to admit no leading dash admits none", () => {
  const atom = fc.constantFrom(
    "a",
    "-",
    "[a-z]",
    "[a-]",
    "[^a]",
    "[+-/]",
    "\\w",
    "\\d",
    "\\-",
    ".",
    "(a|-)",
    "|",
    "[|]",
  );
  const piece = fc
    .tuple(atom, fc.constantFrom("", "", "*", "+", "?", "{0,2}", "{1}"))
    .map(([a, q]) => (a === "|" ? a : a + q));
  let refusing = 0;
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 3 }), (pieces) => {
      const spec = { type: "string", pattern: pieces.join(""), secret: false } as const;
      if (shapeOf(spec).mayStartWithDash) return;
      refusing++;
      for (const text of ["-", "-a", "--", "-1", "-aa"]) expect(parseValue(spec, text).fault).toBeDefined();
    }),
    { seed: 6, numRuns: 1000 },
  );
  expect(refusing).toBeGreaterThan(50);
});

test("a number is written in plain decimal, and reads back the same", () => {
  fc.assert(
    fc.property(fc.double({ min: 0, max: Number.MAX_SAFE_INTEGER, noNaN: true }), (number) => {
      expect(valueText(number)).toMatch(/^\d+(\.\d+)?$/);
      expect(parseValue({ type: "number", secret: false }, valueText(number)).value).toBe(number);
    }),
    { seed: 7 },
  );
});

test("a value that looks like a placeholder is not filled in again", () => {
  expect(fillPlaceholders("{{inputs.a}} {{.Go}}", () => "{{inputs.b}} $&")).toBe("{{inputs.b}} $& {{.Go}}");
});

test.each([
  ["250ms", 250],
  ["1.1s", 1100],
  ["4.03s", 4030],
  ["1h30m", 5_400_000],
  ["2d", 172_800_000],
])("the duration %s", (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
  expect(parseDuration(formatDuration(ms))).toBeCloseTo(ms, -2);
});

test.each<[string, string, Value[]]>([
  ["string", "{{inputs.v}}", HOSTILE],
  ["string", "'{{inputs.v}}'", HOSTILE],
  ["string", '"{{inputs.v}}"', HOSTILE],
  ["list", "{{inputs.v}}", [["one", "my dir"], HOSTILE]],
])("a %s input placed as %s reaches bash as its own words", (type, placed, values) => {
  const { runbook } = validate(checkWith(`run: printf '%s\\0' ${placed}`, `inputs: { v: { type: ${type} } }\n`));
  const cwd = scratch({ other: "" });
  for (const given of values) {
    const { value } = parseValue(runbook?.inputs[0] as Input, given);
    const { script, env } = bindCommand(runbook?.steps[0]?.command?.run as string, () => valueWords(value as Value));
    const printed = execFileSync("bash", ["-c", script], {
      cwd,
      env: { PATH: process.env.PATH, ...env },
      stdio: ["ignore"],
    });
    expect(String(printed).split("\0").slice(0, -1)).toEqual([given].flat());
  }
  expect(readdirSync(cwd)).toEqual(["other"]);
});

test("a pattern is taken to rule out a leading dash only when it does", () => {
  const admits = (pattern: string) => shapeOf({ type: "string", secret: false, pattern }).mayStartWithDash;
  expect(["(/a)+", "a|b", "(?:a|(b|c))d", "^(x)", "[[:alpha:]]+"].filter(admits)).toEqual([]);
  expect(["[[:alpha:]]*", "[[:digit:]]?-", "[[:^alpha:]]"].filter((pattern) => !admits(pattern))).toEqual([]);
  const pieces = fc.constantFrom(
    "a",
    "-",
    "(",
    "(?:",
    ")",
    "|",
    "?",
    "*",
    "+",
    "[^a]",
    "[(|]",
    "\\|",
    "{0}",
    ".",
    "^",
    "<",
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 8 }), (parts) => {
      const pattern = parts.join("");
      if (regexFault(pattern) || admits(pattern)) return;
      for (const text of ["-", "--", "-a", "-a-", "-aa"]) expect(compileRegex(pattern).matchesWhole(text)).toBe(false);
    }),
    { seed: 1, numRuns: 20_000 },
  );
});
