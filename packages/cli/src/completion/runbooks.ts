import { homedir } from "node:os";
import {
  type Format,
  isMarkdownName,
  openLibrary,
  resolveRunbook,
  shapeOf,
  typeName,
  validateFile,
} from "rbk/validator";
import { goesById } from "../goes-by-id.js";
import type { Candidate, Found } from "./candidates.js";
import type { Line } from "./line.js";
import { pathsFor } from "./paths.js";

export async function runbooksFor({ word }: Line): Promise<Found> {
  const paths = pathsFor(word, (name) => isMarkdownName(name) || /\.(ya?ml|json)$/i.test(name));
  if (paths === "files" || /^(?!std\/).*[./]/.test(word)) return paths;
  const library = await openLibrary();
  const hasOwnId = goesById(library);
  // Offered at once, each of the standard library's would be listed twice.
  const takesStdIds = !"std/".startsWith(word);
  const names = library.entries.flatMap((entry) => {
    const { id, name, origin, title: about } = entry;
    const byId = hasOwnId(entry) && (origin === "project" || takesStdIds) ? [{ word: id, about }] : [];
    return origin === "std" ? [{ word: name, about }, ...byId] : byId;
  });
  const taken = new Set(names.map(({ word }) => `${word}/`));
  return [...names, ...paths.filter(({ word }) => !taken.has(word))];
}

export async function tags(): Promise<Candidate[]> {
  return (await openLibrary()).entries.flatMap((entry) => entry.tags.map((word) => ({ word })));
}

/** The names that are still to be given, and after one its values. A flag cannot give a secret. */
export async function inputsOf({ named, values, word }: Line): Promise<Found> {
  const name = named.get("runbook");
  if (name === undefined) return [];
  const given = (flag: string) => values.flatMap(([{ long }, value]) => (long === flag ? value : []));
  const file = await resolveRunbook(name.replace(/^~(?=\/)/, homedir));
  const { runbook } = validateFile(file, { from: given("--from").at(-1) as Format | undefined });
  const inputs = runbook?.inputs.filter(({ secret }) => !secret) ?? [];
  const input = inputs.find((other) => word.startsWith(`${other.name}=`));
  if (!input)
    return inputs
      .filter((other) => other.list || !given("--input").some((pair) => pair.startsWith(`${other.name}=`)))
      .map((other) => ({ word: `${other.name}=`, about: other.description ?? typeName(other) }));
  const start = `${input.name}=`;
  const found =
    input.type === "path"
      ? pathsFor(word.slice(start.length), () => true)
      : (shapeOf(input).values ?? []).map((text) => ({ word: text }));
  return found === "files" ? found : found.map((value) => ({ word: start + value.word }));
}
