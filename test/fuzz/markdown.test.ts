// Each Markdown dialect, and the output that runs store in a page.
import fc from "fast-check";
import { renderYaml, withOutputs } from "rbk/render";
import {
  clearOutputs,
  FORMATS,
  type Format,
  OUTPUT_END,
  OUTPUT_START,
  SourceFile,
  sourcesOf,
  validateRunbook,
} from "rbk/validator";
import { expect } from "vitest";
import { changed, changes, mutated, realFiles, soup, tokensOf } from "./generators.js";
import { expectPlaced, fuzz, repeats, unlessRefused } from "./harness.js";

const MARKDOWN = tokensOf(
  ` ·\n·\n\n·a·a ·A_·1·# ·## a\n·### 1. a\n·## Steps\n·## Rollback\n·- ·- a\n·- [ ] ·1. ·> ·> ⚠️ ·\`·\`ls\` ·Run \`rm a\`. ·If it fails, ·\`\`\`\n·\`\`\`sh\n·\`\`\`bash run\nls\n\`\`\`\n·~~~·    ·$ ·$ ls\n·*·_·[·](·<·>·<a>·<a§> ·<!--·-->·<details>·|·---\n·{·}·{a}·{{·{{inputs.a}}·$A·\${·\${param:A}·\${out:A}·export A=·=·"·'·\\·\\\n·.·:·/·-·&amp;·“`,
);
const EXAMPLES = realFiles("examples", /\.(md|json)$/);
const pagesOf = (from: Format) =>
  [...EXAMPLES].flatMap(([file, text]) => (file.startsWith(`examples/${from}/`) && file.endsWith(".md") ? [text] : []));
const MANIFEST = EXAMPLES.get("examples/pi/release-notes/runbook.json") as string;

/** A heading, prose, a fence's options, a command and front matter, where the format looks for each. */
const framesOf = (from: Format) => {
  const head = from === "agent-skill" ? "---\nname: a\ndescription: a\n---\n# A\n\n" : "# A\n\n## Steps\n\n";
  const fence = from === "runsheets" ? "```bash run" : "```bash";
  const code = /skill|pi/.test(from)
    ? []
    : [`### 1. A\n\n${fence} …\nls\n\`\`\`\n`, `### 1. A\n\n${fence}\n…\n\`\`\`\n`];
  return ["### 1. …\n\nRun `ls`.\n", "### 1. A\n\n…!\n", ...code].map((frame) => head + frame);
};

function read(from: Format, text: string, manifest = MANIFEST) {
  const around = (name: string) =>
    from === "pi" && name.endsWith("runbook.json") ? new SourceFile(name, manifest) : undefined;
  return validateRunbook(text, { file: "RUNBOOK.md", from, neighbours: () => ({ read: around, list: () => [] }) });
}

function checkPage(from: Format, text: string, manifest?: string): void {
  const validation = read(from, text, manifest);
  const { diagnostics, runbook, translation } = validation;
  expectPlaced(diagnostics, sourcesOf(validation));
  expect(runbook === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
  if (!runbook) return;
  const imported = validateRunbook(renderYaml(translation?.runbook ?? {}));
  expect(imported.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(imported.runbook?.steps.map(({ command }) => command?.run)).toEqual(
    runbook.steps.map(({ command }) => command?.run),
  );
  if (/[\r\ufeff]/.test(text)) return;
  expect(read(from, `\ufeff${text.replaceAll("\n", "\r\n")}`, manifest).runbook?.text).toBe(runbook.text);
}

for (const from of FORMATS) {
  const framed = fc
    .tuple(fc.constantFrom(...framesOf(from)), soup(MARKDOWN))
    .map(([frame, text]) => frame.replace("…", () => text));
  fuzz(
    `${from}: a page that is accepted imports as a valid runbook`,
    20,
    fc.oneof(mutated(pagesOf(from), MARKDOWN), framed),
    (text) => checkPage(from, text),
  );
  repeats(
    from,
    { tokens: MARKDOWN, frames: framesOf(from), nestings: ["[…](a)", "<…>", "{…}", "$(…)"], size: 5000 },
    (text) => read(from, text),
  );
}
fuzz(
  "pi: a manifest with slips",
  20,
  changes.map((list) => JSON.stringify(changed(JSON.parse(MANIFEST), list))),
  (manifest) => checkPage("pi", pagesOf("pi")[0], manifest),
);

const STORED = `${OUTPUT_START} run=a -->\n\`\`\`text\na\n\`\`\`\n${OUTPUT_END}\n`;
const OUTPUT = [
  ...tokensOf(
    "a· ·\n·```·````text·~~~·> ·-->·</details>·<details><summary>md-runbook: 1 previous run</summary>\n·```sh\nrm a\n```\n",
  ),
  `${OUTPUT_START} `,
  `${OUTPUT_START} run=a -->\n`,
  OUTPUT_END,
  STORED,
];
const pages = fc
  .constantFrom<Format>("plain", "md-runbook", "runme", "runsheets")
  .chain((from) => fc.tuple(fc.constant(from), mutated(pagesOf(from), MARKDOWN)));

fuzz(
  "stored output changes nothing else in a page, whatever it holds",
  30,
  fc.tuple(pages, fc.array(soup(OUTPUT, 5), { maxLength: 3 })),
  async ([[from, original], lines]) => {
    let text = original;
    for (const run of ["one", "two"]) {
      const { translation, runbook } = read(from, text);
      if (!runbook || !translation) return;
      const outputs = [...translation.parts].flatMap(([step, { at }]) =>
        runbook.steps.some(({ id, command }) => id === step && command)
          ? [{ at, attributes: { run, step }, lines: lines.join("\n").split("\n") }]
          : [],
      );
      const written = await unlessRefused(() =>
        withOutputs(new SourceFile("RUNBOOK.md", text), outputs, { run, keep: 1 }),
      );
      text = written?.text ?? text;
      expect(clearOutputs(new SourceFile("RUNBOOK.md", text)).source.text).toBe(original);
      expect(read(from, text).runbook?.text).toBe(runbook.text);
    }
  },
);
repeats(
  "stored output",
  {
    tokens: OUTPUT,
    frames: ["```sh\nls\n```\n…", `\`\`\`sh\nls\n\`\`\`\n${OUTPUT_START} …-->\n\`\`\`text\n\`\`\`\n${OUTPUT_END}\n`],
  },
  (text) => clearOutputs(new SourceFile("a.md", text)),
);
