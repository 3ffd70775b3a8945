// Writes a draft and says what it holds. Work that was done once cannot be done again, so no fault may lose it.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Gathered, loadRecorder } from "rbk/agents";
import { FileStore } from "rbk/supervisor";
import { causeOf, printable, SettingsLoader, validateFile } from "rbk/validator";
import { formatPretty } from "../diagnostics/pretty.js";
import { writeNewFolder } from "../new-folder.js";
import { RUNBOOK_SCHEMA, TEST_SCHEMA, withSchema } from "../schema-line.js";
import { styleFor } from "../style.js";
import { formatDraft } from "./summary.js";

export interface Target {
  id: string;
  folder: string;
  /** The folder, for messages. */
  name: string;
}

type Texts = [path: string, text: string][];

function fail(...lines: string[]): 1 {
  process.stderr.write(printable(`rbk: ${lines.join("\n")}\n`));
  return 1;
}

export async function deliver({ id, folder, name }: Target, { recording, remarks }: Gathered): Promise<number> {
  if (recording.size === 0) return fail("no command was recorded, so there is no draft.", ...remarks);
  const { draftRunbook } = await loadRecorder();
  let draft: ReturnType<typeof draftRunbook>;
  try {
    draft = draftRunbook(recording, {
      id,
      folder: dirname(folder),
      programs: new SettingsLoader().forFolders(folder).programs,
    });
  } catch (error) {
    const kept = rescue(id, [["recording.json", `${JSON.stringify(recording.toStored().entries, null, 2)}\n`]]);
    return fail(
      `there is no draft: ${causeOf(error)}`,
      ...remarks,
      `What was recorded, without its secrets, is ${kept}.`,
    );
  }
  const texts: Texts = [
    ["runbook.yaml", withSchema(draft.runbook, RUNBOOK_SCHEMA, folder)],
    ["runbook.test.yaml", withSchema(draft.test, TEST_SCHEMA, folder)],
  ];
  try {
    writeNewFolder(folder, name, new Map(texts.map(([path, text]) => [path, { text }])), "it was left as it is");
  } catch (error) {
    return fail(
      causeOf(error),
      `The draft is ${rescue(id, texts)}. Its paths are written for a folder beside ${name}.`,
    );
  }
  process.stdout.write(texts.map(([path]) => `Created ${printable(join(name, path))}\n`).join(""));

  const style = styleFor(process.stderr);
  const { runbook, diagnostics, source } = validateFile(join(folder, "runbook.yaml"));
  process.stderr.write(formatDraft({ name, runbook, notes: draft.notes, remarks }, style));
  if (runbook) return 0;
  process.stderr.write(`\n${formatPretty(diagnostics, [source], style)}`);
  return fail("the draft is not valid yet");
}

/** Puts the files wherever it can, and says where that is. */
function rescue(id: string, texts: Texts): string {
  for (const parent of [join(new FileStore().home, "drafts"), tmpdir()]) {
    try {
      fs.mkdirSync(parent, { recursive: true, mode: 0o700 });
      const folder = fs.mkdtempSync(join(parent, `${id}-`));
      for (const [path, text] of texts) fs.writeFileSync(join(folder, path), text, { mode: 0o600 });
      return `in ${folder}`;
    } catch {
      // That disk may be the full one.
    }
  }
  for (const [path, text] of texts) process.stdout.write(`--- # ${path}\n${printable(text)}`);
  return "on standard output, since no file could be written";
}
