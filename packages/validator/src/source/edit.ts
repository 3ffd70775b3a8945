// Changes a runbook's data in its text. A library would print the whole file again, and type its scalars otherwise.
import { isDeepStrictEqual } from "node:util";
import type { DataPath, RuleFinding } from "../diagnostic.js";
import { isTyped as isTypedInRunbook } from "../shape/read-runbook.js";
import { UsageError } from "../usage-error.js";
import { Document, type IsTyped } from "./document.js";
import { takeOverComments } from "./edit-comments.js";
import { Layout } from "./edit-layout.js";
import { Rewriter } from "./edit-rewriter.js";
import { SourceFile } from "./source-file.js";

interface ReadOptions {
  /** For a file that is no runbook, such as its tests. */
  isTyped?: IsTyped;
}

/** A runbook's data as written: no defaults, aliases expanded, and `0644` or `1.10` as text where text is wanted. */
export const dataOf = (source: SourceFile, { isTyped = isTypedInRunbook }: ReadOptions = {}): unknown =>
  readTyped(source, isTyped).data();

/**
 * The source's text, changed as little as possible so that it reads as `data`. Steps are matched by id.
 * `from` is the text that `data` was read from: new parts keep its spelling, and comments that only it has are taken
 * over, unless the source is JSON. Throws a `UsageError` if no such text can be made.
 */
export function rewriteText(
  source: SourceFile,
  data: unknown,
  options: ReadOptions & { from?: SourceFile } = {},
): string {
  const { isTyped = isTypedInRunbook } = options;
  const read = (file: SourceFile) => readTyped(file, isTyped);
  const wanted = asRead(data, [], isTyped);
  const original = read(source);
  const isOpenEnded = !/[\r\n]$/.test(source.text);
  const layout = new Layout(original);
  const from = options.from && new Layout(read(options.from));
  const model = from?.isJson ? undefined : from;

  const check = (text: string): Layout | undefined => {
    const findings: RuleFinding[] = [];
    const document = Document.read(new SourceFile(source.file, text), isTyped, findings);
    return document && findings.length === 0 && isDeepStrictEqual(document.data(), wanted)
      ? new Layout(document)
      : undefined;
  };
  // Lines are moved whole, so the last one gets an ending for the time being.
  const closed = isOpenEnded ? new Layout(read(new SourceFile(source.file, source.text + layout.eol))) : layout;
  const isSame = isDeepStrictEqual(original.data(), wanted);
  for (const isCautious of [false, true]) {
    let result = check(isSame ? closed.text : new Rewriter(closed, model, isCautious).rewrite(wanted));
    const commented = result && model && !layout.isJson ? takeOverComments(result, model) : undefined;
    if (commented !== undefined) result = check(commented);
    if (result) return ((isOpenEnded && check(result.text.replace(/\r?\n$|\r$/, ""))) || result).text;
  }
  throw new UsageError(
    `${source.file}: this change cannot be written without altering something else in the file; make it by hand`,
  );
}

function readTyped(source: SourceFile, isTyped: IsTyped): Document {
  const findings: RuleFinding[] = [];
  const document = Document.read(source, isTyped, findings);
  if (document && findings.length === 0) return document;
  const { at, message, help } = findings[0] as RuleFinding;
  const { line, column } = source.position("start" in at ? at.start : 0);
  throw new UsageError(`${source.file}:${line}:${column}: ${message}; ${help}`);
}

/** What a file that holds this value reads as. */
function asRead(value: unknown, path: DataPath, isTyped: IsTyped): unknown {
  if (typeof value === "number" || typeof value === "boolean") return isTyped(path) ? value : String(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item, index) => asRead(item, [...path, index], isTyped));
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(fields.map(([key, item]) => [key, asRead(item, [...path, key], isTyped)]));
}
