import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { renderYaml } from "rbk/render";
import {
  type Copy,
  type Format,
  nameOf,
  openLibrary,
  planCopy,
  printable,
  quote,
  readSource,
  relocate,
  shellWord,
  UsageError,
  type Validation,
  type ValidRunbook,
  validateFile,
} from "rbk/validator";
import { formatPretty } from "../diagnostics/pretty.js";
import { formatNotes, placed } from "../import/report.js";
import { refuseInvalid } from "../invalid.js";
import { type Files, writeNewFolder } from "../new-folder.js";
import { resolveRunbook } from "../resolve.js";
import { RUNBOOK_SCHEMA, TEST_SCHEMA, withSchema } from "../schema-line.js";
import { styleFor } from "../style.js";
import { runbookTemplate, TEST_TEMPLATE } from "../templates.js";

const ID = /^[a-z0-9]+(-[a-z0-9]+)*$/;
const TEST_ENDINGS = [".test.yaml", ".test.yml", ".test.json"];

/** The folder for a new runbook, and its name for messages. Refuses an id that is bad or taken. */
export async function placeFor(id: string, dir: string): Promise<{ folder: string; name: string }> {
  if (!ID.test(id)) {
    const meant =
      id
        .replace(/.*\/(?=.)/s, "")
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-") ?? "restart-web";
    throw new UsageError(
      `${quote(id)} is not an id; write lower-case words and digits joined by hyphens, such as ${meant}, and give a folder with --out`,
    );
  }
  const folder = resolve(dir, id);
  const name = nameOf(folder, process.cwd());
  const namesake = (await openLibrary()).entries.find((entry) => entry.id === id && entry.origin === "project");
  if (namesake) throw new UsageError(`${namesake.name} already has the id ${quote(id)}; choose another`);
  return { folder, name };
}

interface NewFlags {
  copy?: string;
  from?: Format;
  out?: string;
}

export async function create(id: string, { copy, from, out = "." }: NewFlags): Promise<number> {
  if (from && copy === undefined) throw new UsageError("--from is the format of a page to copy, so it needs --copy");
  const { folder, name } = await placeFor(id, out);
  const original = copy === undefined ? undefined : validateFile(await resolveRunbook(copy), { from });
  if (original && !original.runbook) return refuseInvalid(original, "nothing was copied");
  const files = original?.runbook
    ? copyOf(planFor(original.runbook, original.translation, id, folder), folder)
    : template(id, folder);
  writeNewFolder(folder, name, files, "choose another id");
  process.stdout.write([...files.keys()].map((path) => `Created ${printable(join(name, path))}\n`).join(""));

  const { runbook, diagnostics, source } = validateFile(name);
  if (!runbook) {
    process.stderr.write(
      `${formatPretty(diagnostics, [source], styleFor(process.stderr))}rbk: the copy is not valid here\n`,
    );
    return 1;
  }
  const next = ["validate", ...(TEST_ENDINGS.some((ending) => files.has(`runbook${ending}`)) ? ["test"] : []), "show"];
  process.stderr.write(`\nEdit it, then:\n${next.map((verb) => `  rbk ${verb} ${shellWord(name)}\n`).join("")}`);
  return 0;
}

function template(id: string, folder: string): Files {
  return new Map([
    ["runbook.yaml", { text: withSchema(runbookTemplate(id), RUNBOOK_SCHEMA, folder) }],
    ["runbook.test.yaml", { text: withSchema(TEST_TEMPLATE, TEST_SCHEMA, folder) }],
  ]);
}

function copyOf(plan: Copy, folder: string): Files {
  const files: Files = new Map();
  for (const [path, { from, text }] of plan) {
    const place = dirname(join(folder, path));
    files.set(path, { from, text: text && (path.endsWith(".json") ? text : withSchema(text, RUNBOOK_SCHEMA, place)) });
    const ending = TEST_ENDINGS.find((other) => text !== undefined && fs.existsSync(stemOf(from) + other));
    if (ending === undefined) continue;
    // With this key the tests would go on testing the original. Without it they test the file beside them.
    const tests = readSource(stemOf(from) + ending).text.replace(/^runbook:.*\r?\n?/m, "");
    files.set(stemOf(path) + ending, {
      text: ending.endsWith(".json") ? tests : withSchema(tests, TEST_SCHEMA, place),
    });
  }
  return files;
}

/** The copy of a Markdown runbook is its import. */
function planFor(runbook: ValidRunbook, translation: Validation["translation"], id: string, folder: string): Copy {
  if (!translation) return planCopy(runbook, id, folder);
  const moved = relocate(runbook, translation, folder);
  process.stderr.write(formatNotes([...translation.notes, ...moved.notes].map(placed), styleFor(process.stderr)));
  const text = renderYaml({ ...moved.runbook, id });
  return new Map([["runbook.yaml", { from: runbook.file, text }]]);
}

const stemOf = (file: string) => file.replace(/\.(ya?ml|json|md)$/, "");
