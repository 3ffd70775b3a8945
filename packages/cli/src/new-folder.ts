import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, errorCode, UsageError } from "rbk/validator";

/** By path in the new folder: its text, or the file to copy. */
export type Files = Map<string, { text?: string; from?: string }>;

/** The folder must be new, so nothing is overwritten, and what is removed after a fault is only what was written. */
export function writeNewFolder(folder: string, name: string, files: Files, cure: string): void {
  try {
    fs.mkdirSync(dirname(folder), { recursive: true });
    fs.mkdirSync(folder);
  } catch (error) {
    const exists = errorCode(error) === "EEXIST" && (error as { path?: string }).path === folder;
    throw new UsageError(exists ? `${name} already exists; ${cure}` : `cannot create ${name}: ${causeOf(error)}`);
  }
  try {
    for (const [path, { text, from }] of files) {
      const file = join(folder, path);
      fs.mkdirSync(dirname(file), { recursive: true });
      if (text !== undefined) fs.writeFileSync(file, text);
      // An installed package may be read-only, and the copy is there to be edited.
      else fs.writeFileSync(file, fs.readFileSync(from as string), { mode: fs.statSync(from as string).mode | 0o200 });
    }
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    throw new UsageError(`cannot create ${name}: ${causeOf(error)}`);
  }
}
