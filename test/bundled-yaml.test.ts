// scripts/build/plugins.mjs changes js-yaml for speed. The source, which the tests import, has it as published.
import fc from "fast-check";
import { validateRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { runbookText } from "../bench/runbooks.mjs";
import { validateRunbook as builtValidate } from "../dist/lib/validator.js";

const TEXT: string = runbookText(0);
const PIECES = [
  ..." \t\n\r:#,[]{}\"'!&*|-é😀\u0007\u0085\u00a0\ufeff\uffff",
  "\ud800",
  ": ",
  " #",
  "\n      ",
  "\n---",
];
const slip = fc.tuple(fc.nat(TEXT.length), fc.constantFrom(...PIECES));

test("the built validator reads YAML as the library does", () => {
  const property = fc.property(fc.array(slip, { minLength: 1, maxLength: 2 }), (slips) => {
    const text = slips.reduce((whole, [at, piece]) => whole.slice(0, at) + piece + whole.slice(at), TEXT);
    const [built, plain] = [builtValidate(text), validateRunbook(text)];
    expect(JSON.stringify([built.diagnostics, built.runbook])).toBe(JSON.stringify([plain.diagnostics, plain.runbook]));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
