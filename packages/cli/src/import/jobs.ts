// Which files an import reads, and where each goes.
import { basename, dirname, join, relative } from "node:path";
import {
  findRunbooks,
  importedName,
  isFolder,
  isMarkdownName,
  needsTranslation,
  readSource,
  UsageError,
} from "rbk/validator";

export interface Job {
  file: string;
  /** Absent for standard output. */
  out?: string;
}

/** The name that standard input is read under. It has no letters, so that the id comes from the title. */
export const STANDARD_INPUT = "-.md";

const isYamlName = (path: string) => /\.ya?ml$/i.test(path);

/** `passedOver` is the folder's other Markdown, and `problems` what kept any part of it from being searched. */
export function jobsFor(path: string, out?: string): { jobs: Job[]; passedOver: string[]; problems: string[] } {
  if (out !== undefined && /\.(md|json)$/i.test(out))
    throw new UsageError(`--out takes a folder or a .yaml file, and ${out} is neither`);
  if (path === "-") {
    const file = out === undefined || isYamlName(out) ? out : join(out, "runbook.yaml");
    return { jobs: [{ file: STANDARD_INPUT, out: file }], passedOver: [], problems: [] };
  }
  const passedOver: string[] = [];
  const noteIfPage = (name: string, file: string) => {
    if (isMarkdownName(name)) passedOver.push(file);
    return false;
  };
  const found = findRunbooks(path, { importing: path, isWantedToo: noteIfPage });
  const isWholeFolder = isFolder(path);
  const files = isWholeFolder ? found.files.filter(isForeign) : found.files;
  const problems = found.faults.map((fault) => `${fault.path}: ${fault.message}`);
  if (files.length === 0) {
    const isEmpty = isWholeFolder && found.faults.every(({ message }) => message.startsWith("no runbook"));
    const hint = passedOver[0] === undefined ? "" : `; to import a page such as ${passedOver[0]}, name it`;
    throw new UsageError(isEmpty ? `no Markdown runbook is in ${path}${hint}` : problems.join("; "));
  }
  if (files.length > 1 && (out === undefined || isYamlName(out)))
    throw new UsageError(`${path} holds ${files.length} runbooks; give a folder for them with --out, or name one`);

  const placeOf = (file: string) =>
    out === undefined || isYamlName(out)
      ? out
      : join(out, isWholeFolder ? relative(path, dirname(file)) : "", importedName(basename(file)));
  return { jobs: files.map((file) => ({ file, out: placeOf(file) })), passedOver, problems };
}

function isForeign(file: string): boolean {
  try {
    return isMarkdownName(file) || (basename(file) === "runbook.json" && needsTranslation(readSource(file)));
  } catch {
    // Importing it says why it cannot be read.
    return true;
  }
}
