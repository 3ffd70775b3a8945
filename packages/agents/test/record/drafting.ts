import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadTests } from "rbk/supervisor";
import { dataOf, SourceFile, validateRunbook } from "rbk/validator";
import { draftRunbook } from "../../src/record/draft/index.js";
import { type RecordedCommand, type RecordedToolCall, Recording } from "../../src/record/work.js";

export type Typed = string | (Partial<RecordedCommand> & { command: string }) | RecordedToolCall;

export const entryOf = (typed: Typed) =>
  typeof typed !== "string" && "tool" in typed
    ? typed
    : {
        cwd: "/project",
        exitCode: 0,
        stdout: "",
        stderr: "",
        isOutputKnown: true,
        ...(typeof typed === "string" ? { command: typed } : typed),
      };

export function recordingOf(work: Typed[], options = {}): Recording {
  const recording = new Recording(options);
  for (const typed of work) recording.add(entryOf(typed));
  return recording;
}

/** The draft, once it is seen to be valid, to have exact capabilities, and to pass its own test. */
export async function drafted(work: Typed[] | Recording, folder = "/project/runbooks") {
  const recording = work instanceof Recording ? work : recordingOf(work);
  const draft = draftRunbook(recording, { id: "fix-it", folder });
  const validation = validateRunbook(draft.runbook);
  if (!validation.runbook || validation.fixed() !== undefined)
    throw new Error(`not valid, or not exact:\n${draft.runbook}`);
  const scratch = mkdtempSync(join(tmpdir(), "rbk-draft-"));
  try {
    mkdirSync(join(scratch, "fix-it"));
    writeFileSync(join(scratch, "fix-it/runbook.yaml"), draft.runbook);
    writeFileSync(join(scratch, "fix-it/runbook.test.yaml"), draft.test);
    for (const test of loadTests(join(scratch, "fix-it")).tests) await test.verify();
  } finally {
    rmSync(scratch, { recursive: true });
  }
  // biome-ignore lint/suspicious/noExplicitAny: tests look at any key
  const data = dataOf(new SourceFile("runbook.yaml", draft.runbook)) as any;
  return {
    ...draft,
    data,
    steps: data.steps,
    warnings: validation.diagnostics.map(({ rule }) => rule),
    said: draft.notes.map(({ kind, entry, text }) => `${kind} ${entry ?? ""} ${text}`).join("\n"),
    everything: JSON.stringify([draft, recording.toStored()]),
  };
}
