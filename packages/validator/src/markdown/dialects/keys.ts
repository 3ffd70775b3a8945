// Reads the keys of another tool's front matter or manifest, which may hold anything.
import type { SourceFile } from "../../source/source-file.js";
import { closest, didYouMean, quote } from "../../wording.js";
import type { Note, Origin } from "../outline.js";
import { pageOf } from "../page.js";

export type Keys = Record<string, unknown>;

export const textOf = (value: unknown): string | undefined => (typeof value === "string" && value.trim()) || undefined;

/** One text counts as a list of one. */
export const textsOf = (value: unknown): string[] => [...new Set([value].flat().flatMap((item) => textOf(item) ?? []))];

/** As YAML 1.1 has it. */
export const isTrue = (value: unknown): boolean => /^(?:true|yes|on)$/i.test(textOf(value) ?? "");

/** Front matter that is no mapping is an error. */
export function frontMatterOf(source: SourceFile, notes: Note[]): Keys {
  const { frontMatter } = pageOf(source);
  if (frontMatter && !frontMatter.data)
    notes.push({
      kind: "error",
      at: { source, start: frontMatter.start, end: frontMatter.end },
      message: "the front matter is not a YAML mapping",
      help: "write `key: value` on each line, with quotes around a value that holds `: `",
    });
  return frontMatter?.data ?? {};
}

/** Where a key is first written at or after a place, or else that place. */
export function placeOfKey(key: string, from: Origin): Origin {
  const { text } = from.source;
  const near = text.slice(from.start, from.start + 20_000);
  const found = [`\n${key}:`, `"${key}"`, `${key}:`, key].map((form) => near.indexOf(form)).find((at) => at >= 0);
  if (found === undefined) return from;
  const start = text.indexOf(key, from.start + found);
  return { ...from, start, end: start + key.length };
}

export function noteUnknownKeys(keys: Keys, known: string[], at: Origin, notes: Note[]): void {
  for (const key of Object.keys(keys).slice(0, 100)) {
    if (known.includes(key)) continue;
    const meant = closest(key, known);
    const message = `the key ${quote(key)} means nothing to rbk${didYouMean(meant)}`;
    const help = meant && `change it to \`${meant}\``;
    notes.push({ kind: meant ? "unsupported" : "left out", at: placeOfKey(key, at), message, help });
  }
}
