import { type Dirent, readdirSync } from "node:fs";
import { isFolder } from "rbk/validator";
import type { Found } from "./candidates.js";

/** What is in the folder that a word has come to: each folder, and the files that are wanted. */
export function pathsFor(word: string, isWanted: (name: string) => boolean): Found {
  // Only the shell knows what these stand for.
  if (/^[~$]/.test(word)) return "files";
  const folder = word.slice(0, word.lastIndexOf("/") + 1);
  const showsHidden = word.startsWith(".", folder.length);
  return entriesOf(folder || ".").flatMap((entry) => {
    if (entry.name.startsWith(".") && !showsHidden) return [];
    // Such a name would pass for a flag.
    const path = (folder === "" && entry.name.startsWith("-") ? "./" : folder) + entry.name;
    const leadsOn = entry.isSymbolicLink() ? isFolder(path) : entry.isDirectory();
    return leadsOn ? { word: `${path}/` } : isWanted(entry.name) ? { word: path } : [];
  });
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
