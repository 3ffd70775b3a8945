import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { action, book, manual, step, workplace } from "../../../test/support/runs.js";
import { createProgram } from "../src/all-commands.js";
import { candidatesFor } from "../src/completion/candidates.js";
import { lineOf } from "../src/completion/line.js";
import { FITS } from "../src/completion/runs.js";
import { quotedFor, wordsOf } from "../src/completion/words.js";

const inputs = {
  zone: { type: "enum", values: ["eu", "us"], default: "eu" },
  where: { type: "path", default: "." },
  token: { type: "string", secret: true },
};
const FILES = {
  "ops/runbook.yaml": book([manual("look")], { id: "restart-web", inputs, tags: ["ours"] }),
  "gate.yaml": book([step("gate", "review")]),
  "manual.yaml": book([manual("look", { capture: { ticket: { type: "name" } } })]),
  "done.yaml": book([action("change", "true", { rollback_ref: "undo" }), step("rollback", "undo", { run: "true" })]),
  "notes.txt": "",
};
const start = process.cwd();

afterEach(() => {
  process.chdir(start);
  vi.unstubAllEnvs();
});

function enter() {
  const place = workplace(FILES);
  process.chdir(place.folder);
  vi.stubEnv("RBK_HOME", place.env.RBK_HOME);
  return place;
}

async function offered(line: string): Promise<string[]> {
  const words = line.split(" ");
  const found = await candidatesFor(lineOf(createProgram(), words));
  return found.map(({ word }) => word).filter((word) => word.startsWith(words.at(-1)));
}

test.each([
  ["re", ["record", "resume", "report"]],
  ["_", []],
  ["help versions pro", ["propose", "promote"]],
  ["versions rest", ["restore", "restart-web"]],
  ["versions --j", ["--json"]],
  ["nothing x", []],
  ["search --l", ["--limit"]],
  ["list --tag ou", ["ours"]],
  ["log --format ", ["text", "json", "markdown"]],
  ["graph --format=m", ["--format=mermaid"]],
  ["setup c", ["claude-code", "cursor"]],
  ["show std/clock", ["std/clock-drift"]],
  ["show clock", ["clock-drift"]],
  ["validate gate.yaml ops/", ["ops/runbook.yaml"]],
  ["validate note", []],
  ["run x --dotenv note", ["notes.txt"]],
  ["site -o ", ["ops/"]],
  ["run restart-web --input ", ["zone=", "where="]],
  ["run --input zone=eu --quiet ops --input ", ["where="]],
  ["show ops --input=zone=", ["--input=zone=eu", "--input=zone=us"]],
  ["run ops --input where=no", ["where=notes.txt"]],
  ["run ops --reason ", []],
])("`rbk %s` goes on with %j", async (line, words) => {
  enter();
  expect(await offered(line)).toEqual(words);
});

test("a command is offered only the runs that it can take, and never a code", async () => {
  const place = enter();
  const [gate, asking, done] = ["gate", "manual", "done"].map((name) => place.json(["run", `${name}.yaml`]).summary);
  for (const [line, runs] of [
    ["approve ", [gate]],
    ["answer ", [asking, gate]],
    ["resume ", [asking, gate]],
    ["rollback ", [done]],
    ["graph --run ", [done, asking, gate]],
  ])
    expect(await offered(line), line).toEqual(runs.map(({ run }) => run));
  expect(await offered(`answer ${asking.run} `)).toEqual(asking.waiting.choices);
  expect(await offered(`answer ${asking.run} done --value `)).toEqual(["ticket="]);
  expect(await offered(`rollback ${done.run} --skip `)).toEqual(["change"]);
  expect(await offered(`approve ${gate.run} --code `)).toEqual([]);
  expect(place.rbk(["__complete", "zsh", "--", "approve", ""]).stdout).toBe(
    `words\n${gate.run}\ttrial, waiting at review\n`,
  );
  expect(createProgram().commands.map((command) => command.name())).toEqual(expect.arrayContaining(Object.keys(FITS)));
});

test("a fault is silent, and a name that cannot be typed is left out", () => {
  const place = workplace({ "a\x1b[2J.yaml": "", "a\nb.yaml": "" });
  for (const words of [
    ["run", "absent", "--input", ""],
    ["unalias", ""],
  ])
    expect(place.rbk(["__complete", "fish", "--", ...words])).toMatchObject({ status: 0, all: "words\n" });
});

test("a word that is quoted for bash reads back as itself", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a \\'\"$`!*é"), minLength: 1 });
  const property = fc.property(text, fc.constantFrom(undefined, "'", '"'), (word, quote) => {
    expect(wordsOf(`rbk ${quote ?? ""}${quotedFor(word, quote)}`).words).toEqual(["rbk", word]);
  });
  fc.assert(property, { seed: 1 });
});
