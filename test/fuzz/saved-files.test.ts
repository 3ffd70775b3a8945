// Each format, saved as editors and other systems save it, reads as the clean file does.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadTests } from "rbk/supervisor";
import { InvalidFileError, readDataFile, SettingsLoader, validateFile } from "rbk/validator";
import { expect, test } from "vitest";
import { environmentWith } from "../../packages/cli/src/run/given.js";
import { ROOT } from "../support/cli.js";
import { book, check } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { RUNBOOK, TESTS } from "../support/versions.js";

const SAVINGS: Record<string, (text: string) => string> = {
  "a BOM": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "mixed line ends": (text) => text.replace(/\n(.*\n)/g, "\r\n$1"),
  "no last line end": (text) => text.trimEnd(),
  "blank lines at the end": (text) => `${text}\n  \n\n`,
  "spaces at the ends of lines": (text) => text.replaceAll("\n", "  \n"),
};

const SETTINGS = "allow:\n  - net\nredact: [café]\nprograms:\n  deployctl:\n    effect: read\n";
const FILES = {
  "runbook.yaml": RUNBOOK,
  "runbook.test.yaml": TESTS,
  "a.runbook.json": `${book([check("look", "echo café")])}\n`,
  "inputs.yaml": "who: café\nhosts:\n  - a\n",
  "inputs.json": '{\n  "who": "café",\n  "count": 2\n}\n',
  "config.yaml": SETTINGS,
  "project/rbk.yaml": SETTINGS,
  "vars.env": '# Both.\nRUN_FOR=café au lait\nRUN_BY="a b"\n',
};

/** Spaces at the end of a command's line stay in it, since they may be inside quotes. */
function stepsOf(file: string): string {
  const { runbook, diagnostics, source } = validateFile(file);
  if (!runbook) throw new InvalidFileError(diagnostics, [source]);
  const steps = runbook.steps.map(({ id, kind, title, risk, scope, command }) => [
    id,
    kind,
    title,
    risk,
    scope,
    command?.run,
  ]);
  return JSON.stringify([runbook.title, runbook.inputs, steps]).replace(/ +(?=\\n|")/g, "");
}

const READERS: Record<string, (file: string) => unknown> = {
  "runbook.yaml": stepsOf,
  "a.runbook.json": stepsOf,
  "runbook.test.yaml": async (file) => (await loadTests(file).run()).tests.map(({ name, passed }) => [name, passed]),
  "inputs.yaml": readDataFile,
  "inputs.json": readDataFile,
  "config.yaml": (file) => new SettingsLoader({ RBK_CONFIG: file }).forFolders(),
  "project/rbk.yaml": (file) => new SettingsLoader({ HOME: file }).forFolders(join(file, "..")),
  "vars.env": (file) => Object.entries(environmentWith(file)).filter(([name]) => name.startsWith("RUN_")),
  "agent-skill/list-todos/SKILL.md": stepsOf,
  "md-runbook/rotate-log.runbook.md": stepsOf,
  "pi/release-notes/RUNBOOK.md": stepsOf,
  "pi/release-notes/runbook.json": (file) => stepsOf(join(file, "../RUNBOOK.md")),
  "plain/log-folder-full.runbook.md": stepsOf,
  "runme/release-notes.runbook.md": stepsOf,
  "runsheets/heartbeat.runbook.md": stepsOf,
  "runsheets/rotate-log/steps/20-rotate.md": (file) => stepsOf(join(file, "../../runbook.md")),
  "skill/runbooks/01-publish-a-version.md": stepsOf,
};

test.each(Object.entries(READERS))("%s", async (name, read) => {
  const folder = scratch(FILES);
  cpSync(join(ROOT, "examples"), folder, { recursive: true });
  const file = join(folder, name);
  const text = readFileSync(file, "utf8");
  const clean = await read(file);
  for (const [saving, save] of Object.entries(SAVINGS)) {
    writeFileSync(file, save(text));
    expect(await read(file), saving).toEqual(clean);
  }
  writeFileSync(file, `\ufeff${text}`, "utf16le");
  await expect(async () => read(file)).rejects.toThrow("not UTF-8");
});
