import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * Writes one of rbk's own files, so that a reader sees the old text or the new. A link in its place is replaced, not followed.
 * It does not wait for the disk: for a user's file there is `replaceFile`.
 */
export function putFile(path: string, text: string, mode = 0o666): void {
  // Not from `crypto`, which is slow to load.
  const temporary = join(dirname(path), `.rbk-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(temporary, text, { flag: "wx", mode });
    renameSync(temporary, path);
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw error;
  }
}
