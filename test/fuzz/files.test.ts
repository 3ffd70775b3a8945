// Runbooks, test files and settings, in YAML and JSON.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { renderMermaid, renderSkill, renderYaml } from "rbk/render";
import { isTypedInTests, loadTests } from "rbk/supervisor";
import {
  analyzeCommand,
  catalogOf,
  dataOf,
  diffRunbooks,
  readDataFile,
  rewriteText,
  SettingsLoader,
  SourceFile,
  validateRunbook,
} from "rbk/validator";
import { expect } from "vitest";
import { ROOT } from "../support/cli.js";
import { changed, changes, mutated, realFiles, soup, tokensOf } from "./generators.js";
import { expectPlaced, fuzz, INTERNAL, place, repeats, unlessRefused } from "./harness.js";

const YAML = tokensOf(
  " ·\n·a·: ·a§: 1\n·- ·- a\n·? ·[·]·{·}·,·a,·#·# a\n·&a ·*a ·&a§ a,·<<: ·!!str ·!a ·|·>-·|2\n·'·''·\"·\\·\\n·\\u00e9·---\n·...\n·%YAML 1.2\n·~·null·0x1·1e3·{{inputs.a}}·\r\n·\t",
);
const RUNBOOKS = [
  ...realFiles("std", /runbook\.yaml$/).values(),
  ...realFiles("packages/validator/test/fixtures", /\.yaml$/).values(),
].filter((text) => text.length < 5000);
const sourceOf = (text: string) => new SourceFile("runbook.yaml", text);
const DATA = RUNBOOKS.map((text) => dataOf(sourceOf(text)));
const callee = sourceOf([...realFiles("packages/validator/test/fixtures", /^host/).values()][0]);
const validate = (text: string) =>
  validateRunbook(text, { resolve: () => new SourceFile("host.runbook.yaml", callee.text) });

async function checkRunbook(text: string) {
  const { diagnostics, runbook, source, fixed } = validate(text);
  expectPlaced(diagnostics, [source]);
  expect(runbook === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
  const mended = fixed();
  if (mended !== undefined) expect(validate(mended).diagnostics.length).toBeLessThanOrEqual(diagnostics.length);
  if (!runbook) return;
  expect(diffRunbooks(runbook, runbook).changes).toEqual([]);
  expect(dataOf(sourceOf(renderYaml(dataOf(source))))).toEqual(dataOf(source));
  renderMermaid(runbook);
  await unlessRefused(() => renderSkill(runbook));
}

fuzz("any YAML gets diagnostics inside it", 150, soup(YAML), checkRunbook);
fuzz("a runbook with slips in its text", 40, mutated(RUNBOOKS, YAML), checkRunbook);
const changedRunbook = fc
  .tuple(fc.constantFrom(...DATA), changes)
  .map(([data, list]) => JSON.stringify(changed(data, list)));
fuzz("a runbook with slips in its data", 40, changedRunbook, checkRunbook);

const SMALL = [
  "a: 1 # one\nb:\n  - c: |\n      d\n    e: [f, {g: h}]\n\n  # two\n  - &i 'j'\nk: *i\n",
  '{\n  "a": [1, {"b": "c"}],\n  "d": {}\n}\n',
];
fuzz(
  "`rewriteText` gives the data that was asked for, and changes nothing unasked",
  100,
  fc.tuple(mutated(SMALL, YAML), changes),
  async ([text, list]) => {
    const data = await unlessRefused(() => dataOf(sourceOf(text)));
    if (typeof data !== "object" || data === null) return;
    expect((await unlessRefused(() => rewriteText(sourceOf(text), data))) ?? text).toBe(text);
    const wanted = JSON.parse(JSON.stringify(changed(data, list)), (_, value) =>
      typeof value === "object" ? value : String(value),
    );
    const rewritten = await unlessRefused(() => rewriteText(sourceOf(text), wanted, { isTyped: () => false }));
    if (rewritten !== undefined) expect(dataOf(sourceOf(rewritten), { isTyped: () => false })).toEqual(wanted);
  },
);

const HEAD =
  "rbk: 1\nid: a\ntitle: Do it\nsteps:\n  - id: a\n    kind: check\n    title: Do it\n    run: ls\n    expect: a\n    on_fail: abort\n";
const NESTINGS = tokensOf("[…]·{a: …}·{not: …}·{all: […]}");
repeats(
  "YAML",
  {
    tokens: YAML,
    nestings: NESTINGS,
    frames: ["…", `${HEAD}    assert: …`, `${HEAD}tags: […]`, `${HEAD}summary: "…"`, `${HEAD}summary: |\n  …`],
    size: 10_000,
  },
  validate,
);
repeats(
  "`rewriteText`",
  { tokens: YAML, nestings: NESTINGS, frames: ["b: 1\n…", "b: 1\nc: […]", "b: 1\nc:\n…"], size: 10_000 },
  (text) => rewriteText(sourceOf(text), { b: text, c: ["a"] }),
);

const SUITES = [...realFiles("std", /runbook\.test\.yaml$/)]
  .slice(0, 12)
  .map(([file, text]) => ({ folder: join(ROOT, file, ".."), text }));
fuzz(
  "a test file with slips runs or is refused",
  15,
  fc.tuple(fc.nat(SUITES.length - 1), changes),
  async ([index, list]) => {
    const { folder, text } = SUITES[index];
    const data = dataOf(sourceOf(text), { isTyped: isTypedInTests });
    const slipped = changed({ ...data, tests: data.tests.slice(0, 2) }, list);
    const file = join(place(), "a.test.yaml");
    writeFileSync(file, JSON.stringify({ ...slipped, runbook: join(folder, "runbook.yaml") }));
    const result = await unlessRefused(() => loadTests(file).run());
    expect(JSON.stringify(result?.tests) ?? "").not.toMatch(INTERNAL);
  },
);

const SETTINGS =
  "allow: [net, 'exec:*']\ndeny:\n  - fs:write:/etc\nredact: ['a+']\nstrict: true\nwarnings: { title-length: off }\nonly_approved: { for: agents }\n";
fuzz("settings and inputs files with slips are read or refused", 60, mutated([SETTINGS], YAML), async (text) => {
  const file = join(place(), "config.yaml");
  writeFileSync(file, text);
  await unlessRefused(() => new SettingsLoader({ RBK_CONFIG: file }).forFolders());
  await unlessRefused(() => readDataFile(file));
});

const PROGRAMS = [...realFiles("packages/validator/catalog", /\.yaml$/).values()].flatMap((text) => {
  const data = dataOf(sourceOf(text), { isTyped: () => true });
  return Object.values(data.programs ?? data).filter((entry) => JSON.stringify(entry).length < 2000);
});
fuzz(
  "a catalog entry that is accepted can rate a command",
  40,
  fc.tuple(fc.constantFrom(...PROGRAMS), changes),
  async ([entry, list]) => {
    const file = join(place(), "config.yaml");
    writeFileSync(file, JSON.stringify({ programs: { tool: changed(entry, list) } }));
    const settings = await unlessRefused(() => new SettingsLoader({ RBK_CONFIG: file }).forFolders());
    if (!settings) return;
    const catalog = catalogOf(settings.programs);
    const words =
      JSON.stringify(entry)
        .match(/[\w-]+/g)
        ?.slice(0, 30) ?? [];
    for (const word of ["", ...words])
      expect(JSON.stringify(analyzeCommand(`tool ${word} a b`, { catalog }))).not.toMatch(INTERNAL);
  },
);
