// The only way into this folder for a runbook that may be YAML. The build turns the import into one that waits for the call.
import type { SourceFile } from "../source/source-file.js";
import type { Format } from "./outline.js";
import * as translator from "./translate.js";

export const loadTranslator = () => translator;

export const loadAssembly = () => loadTranslator().assembly;
export const pageOf = (source: SourceFile) => loadTranslator().pageOf(source);
export const clearOutputs = (source: SourceFile) => loadTranslator().clearOutputs(source);

export const FORMATS: readonly Format[] = ["plain", "skill", "runsheets", "md-runbook", "runme", "pi", "agent-skill"];

export const isMarkdownName = (file: string): boolean => /\.(md|markdown|mdx)$/i.test(file);

/** Whether a file is in another format than rbk's own. `from` decides only where the name does not. */
export function needsTranslation({ file, text }: SourceFile, from?: Format): boolean {
  if (isMarkdownName(file)) return true;
  if (/\.json$/i.test(file)) return /"schemaVersion"\s*:/.test(text) && !/"rbk"\s*:/.test(text);
  return from !== undefined && !/\.ya?ml$/i.test(file);
}
