import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyzeCommand, extendCatalog, rememberedAnalysis, type ValueShape } from "../../src/shell/index.js";
import { mask } from "../../src/shell/mask.js";
import { Memo } from "../../src/shell/memo.js";
import { readPlain } from "../../src/shell/plain.js";
import type { RememberOptions } from "../../src/shell/remembered.js";
import { analyze, expand } from "./support.js";

describe("a plain script", () => {
  const programs = "kubectl rm sudo sh ssh psql awk xargs cat echo ./x a=b time if export eval".split(" ");
  const words = [
    ..."get delete -n -c -rf -- a=b /tmp/x rm <name> <text> <secret> <verb> <blank> <list> x<count> --to=<word>".split(
      " ",
    ),
    ...["'rm x'", '"drop table t"', "a'b c'd", "'<text>'", '"<name> (!)"', "'$(rm x)'", `"'"`, "''", '"$x"', "'"],
    ...["*", "~", "#", ">f", "a\\ b", "\\\n", "|", "é"],
  ];
  const gap = fc.constantFrom(" ", " ", " ", " ", "\t", " \\\n  ", "");
  const stage = fc
    .tuple(fc.constantFrom(...programs), fc.array(fc.tuple(gap, fc.constantFrom(...words)), { maxLength: 4 }))
    .map((parts) => parts.flat(2).join(""));
  const pipeline = fc
    .tuple(fc.array(stage, { minLength: 1, maxLength: 2 }), fc.constantFrom(" | ", "|", " |\n  ", " || ", "\n"))
    .map(([stages, between]) => stages.join(between));

  test("has the analysis that its syntax tree would give", () => {
    const plain = fc
      .sample(pipeline, { seed: 1, numRuns: 4000 })
      .filter((script) => readPlain(mask(expand(script)).text));
    expect(plain.length).toBeGreaterThan(500);
    // A comment changes nothing, but is not plain.
    for (const script of plain) expect(analyze(script), script).toEqual(analyze(`${script}\n\n# end`));
    expect(readPlain("ls\n\n# end")).toBeUndefined();
  });
});

describe("a remembered analysis", () => {
  const shaped = (more: Partial<ValueShape>) => (): ValueShape => ({
    type: "integer",
    list: false,
    mayBeEmpty: false,
    secret: false,
    mayStartWithDash: false,
    ...more,
  });

  test("is never that of other values, variables or programs", () => {
    const script = 'kubectl scale deploy web --replicas={{inputs.n}}; sh -c "echo $X"; mine';
    const settings: RememberOptions[] = [
      {},
      { shapeOf: () => undefined },
      { shapeOf: shaped({ min: 0 }) },
      { shapeOf: shaped({ min: Infinity }) },
      { shapeOf: shaped({ min: -Infinity }) },
      { shapeOf: shaped({ secret: true }) },
      { shapeOf: shaped({ list: true }) },
      { shapeOf: shaped({ type: "enum", values: ["0"] }) },
      { shapeOf: shaped({ type: "enum", values: ["1"] }) },
      { env: { X: "a" } },
      { env: { X: "a; rm b" } },
      { env: { Y: "a" } },
      { env: { X: "{{inputs.x}}" }, shapeOf: shaped({}) },
      { env: { X: "{{inputs.x}}" }, shapeOf: (ref) => shaped(ref === "inputs.x" ? { type: "string" } : {})() },
      { catalog: extendCatalog({ mine: "read" }) },
      { catalog: extendCatalog({ mine: "destructive" }) },
    ];
    for (const options of [...settings, ...settings, ...settings])
      expect(rememberedAnalysis(script, options)).toEqual(analyzeCommand(script, options));
  });

  test("cannot be changed once it is shared", () => {
    const first = rememberedAnalysis("rm shared", {});
    first.commands.length = 0;
    const shared = rememberedAnalysis("rm shared", {});
    expect(shared.commands).toHaveLength(1);
    expect(rememberedAnalysis("rm shared", {})).toBe(shared);
    expect(() => shared.needs.pop()).toThrow(TypeError);
    expect(() => Object.assign(shared.commands[0]?.span ?? {}, { end: 0 })).toThrow(TypeError);
  });

  test("is forgotten unless it is used again soon", () => {
    const memo = new Memo<number>(1000);
    memo.set("used", 1);
    memo.set("unused", 2);
    memo.set("x".repeat(1000), 3);
    expect(memo.get("x".repeat(1000))).toBeUndefined();
    for (let key = 0; key < 100; key++) memo.set(String(key), memo.get("used") ?? 0);
    expect([memo.get("used"), memo.get("unused")]).toEqual([1, undefined]);
  });
});
