import { existsSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isLibraryName } from "../files/find.js";
import { libraryNameOf, within } from "../files/names.js";
import { readSource } from "../files/read-source.js";
import { needsTranslation } from "../markdown/on-demand.js";
import type { ValidRunbook } from "../model/runbook.js";
import { dataOf, rewriteText } from "../source/edit.js";
import { SourceFile } from "../source/source-file.js";
import { UsageError } from "../usage-error.js";
import { quote } from "../wording.js";

/** A file of a copy, by its path in the new folder: the original, and its new text if it is a runbook. */
export type Copy = Map<string, { from: string; text?: string }>;

/**
 * What a copy of a runbook under another id consists of. Its `files` come along, as does a runbook that it calls from its
 * own folder. A call of any other is pointed at the original. All else stays as written, comments too.
 */
export function planCopy(original: ValidRunbook, id: string, target: string): Copy {
  const home = dirname(original.file);
  const copy: Copy = new Map();
  const placeOf = (runbook: ValidRunbook) => {
    if (runbook === original) return original.file.endsWith(".json") ? "runbook.json" : "runbook.yaml";
    // The text of a page's runbook is not the page.
    if (needsTranslation(readSource(runbook.file))) return undefined;
    // A second main runbook beside the copy would leave the folder meaning neither.
    const place = within(home, runbook.file);
    return place?.startsWith("runbook.") ? undefined : place;
  };

  const runbooks = new Set([original]);
  for (const runbook of runbooks) {
    const place = placeOf(runbook) as string;
    const source = new SourceFile(runbook.file, runbook.text);
    const data = dataOf(source) as { id: string; steps: object[] };
    if (runbook === original) data.id = id;
    for (const { index, call } of runbook.steps) {
      if (!call || isLibraryName(call.reference)) continue;
      const { file } = call.runbook;
      const copied = placeOf(call.runbook);
      if (copied !== undefined) runbooks.add(call.runbook);
      const path = relative(dirname(join(target, place)), copied === undefined ? file : join(target, copied));
      if (copied === undefined || /^(\/|\.\.)/.test(call.reference))
        data.steps[index] = { ...data.steps[index], runbook: (copied === undefined && libraryNameOf(file)) || path };
    }
    copy.set(place, { from: runbook.file, text: rewriteText(source, data) });

    for (const name of runbook.files) {
      const from = resolve(dirname(runbook.file), name);
      const path = within(home, from);
      if (path === undefined || !existsSync(from)) {
        const why = path === undefined ? "is outside its folder, where the copy would not find it" : "does not exist";
        throw new UsageError(`cannot copy ${basename(runbook.file)}: ${quote(name)} in its \`files\` ${why}`);
      }
      if (!copy.has(path)) copy.set(path, { from });
    }
  }
  return copy;
}
