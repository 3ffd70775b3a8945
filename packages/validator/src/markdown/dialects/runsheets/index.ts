// The rules are in spec/markdown/runsheets.md.
import { basename, dirname, resolve } from "node:path";
import { isMapping } from "../../../plain-data.js";
import type { SourceFile } from "../../../source/source-file.js";
import { quote } from "../../../wording.js";
import type { Dialect, Neighbours, Note, Origin, Outline, OutlineInput } from "../../outline.js";
import { pageOf } from "../../page.js";
import { frontMatterOf, isTrue, noteUnknownKeys, placeOfKey, textOf, textsOf } from "../keys.js";
import { isMainFile, sheetsOf, stepFiles } from "./documents.js";
import { isFence, kindOf, piecesOf } from "./fences.js";
import { DEFAULT_INTERPRETERS, wordsOf } from "./interpreters.js";
import { SheetReader } from "./steps.js";

const KEYS = "title when_to_use escalation blast_radius prerequisites tags inputs interpreters".split(" ");
const ATTRIBUTE = /^\s*<!--\s*(?:kind: *(?:automated|manual|verify)|role: *(?:verify|rollback)|destructive: *true)\b/;

const keysOf = (source: SourceFile | undefined) => (source && pageOf(source).frontMatter?.data) ?? {};

const hasMarks = (source: SourceFile | undefined): boolean =>
  source !== undefined &&
  piecesOf(pageOf(source).lines).some((piece) =>
    isFence(piece) ? kindOf(piece) !== undefined : ATTRIBUTE.test(piece.text),
  );

/** The runsheet that this file is only a part of, as a path from the file. */
function ownerOf({ file }: SourceFile, neighbours: Neighbours): string | undefined {
  const isStep = basename(dirname(resolve(file))) === "steps";
  if (!isStep && !/^(?:verify|rollback)\.md$/.test(basename(file))) return undefined;
  const path = isStep ? "../runbook.md" : "runbook.md";
  const main = neighbours.read(path);
  return textOf(keysOf(main).title) && (isStep || stepFiles(neighbours).length > 0 || hasMarks(main))
    ? path
    : undefined;
}

function recognises(source: SourceFile, neighbours: Neighbours): boolean {
  if (ownerOf(source, neighbours)) return true;
  const { title, interpreters, inputs } = keysOf(source);
  const files = isMainFile(source) ? stepFiles(neighbours) : [];
  if (files.length > 0) return textOf(title) !== undefined || files.some((name) => hasMarks(neighbours.read(name)));
  if (!pageOf(source).frontMatter) return false;
  const prompts = Array.isArray(inputs) && inputs.some((input) => isMapping(input) && input.name && input.prompt);
  return hasMarks(source) || (textOf(title) !== undefined && (prompts || isMapping(interpreters)));
}

function inputsOf(given: unknown, top: Origin, notes: Note[]): OutlineInput[] {
  const list = placeOfKey("inputs", top);
  if (given === undefined || given === null) return [];
  if (!Array.isArray(given) || !given.every(isMapping)) {
    notes.push({
      kind: "error",
      at: list,
      message: "`inputs` is not a list of mappings",
      help: "write `- name: HOST`",
    });
    return [];
  }
  const inputs = new Map<string, OutlineInput>();
  for (const keys of given) {
    const name = textOf(keys.name) ?? "";
    const at = name ? placeOfKey(name, list) : list;
    const warn = (message: string, help: string) => notes.push({ kind: "unsupported", at, message, help });
    noteUnknownKeys(keys, ["name", "prompt", "default", "secret"], at, notes);
    if (!/^[A-Za-z_]\w*$/.test(name) || inputs.has(name)) {
      warn(`the input ${quote(name)} is left out`, "give it a name of its own, of letters, digits and `_`");
      continue;
    }
    const secret = isTrue(keys.secret);
    const preset = textOf(keys.default) && (keys.default as string);
    if (secret && preset) warn(`the default of the secret ${name} is not used`, "remove it from the file");
    const value = secret ? { secret } : preset ? { default: preset } : {};
    inputs.set(name, { name, at, isVariable: true, description: textOf(keys.prompt), env: name, ...value });
  }
  return [...inputs.values()];
}

function interpretersOf(given: unknown, top: Origin, notes: Note[]): Map<string, string[]> {
  const interpreters = new Map(DEFAULT_INTERPRETERS.map((name) => [name, [name]]));
  const refuse = (message: string) =>
    notes.push({ kind: "error", at: placeOfKey("interpreters", top), message, help: "write `python: python3 -u`" });
  if (given !== undefined && given !== null && !isMapping(given)) refuse("`interpreters` is not a mapping");
  for (const [language, command] of Object.entries(isMapping(given) ? given : {})) {
    const words = wordsOf(textOf(command) ?? "");
    if (words?.length) interpreters.set(language, words);
    else refuse(`the interpreter of ${quote(language)} is not a command`);
  }
  return interpreters;
}

function read(source: SourceFile, neighbours: Neighbours): Outline {
  const notes: Note[] = [];
  const top = { source, start: 0, end: source.line(1).length };
  const base = { format: "runsheets", sharesShell: false, inventsInputs: false, notes } as const;
  const owner = ownerOf(source, neighbours);
  if (owner) {
    const message = "this file is a part of a runsheet, and not a runbook";
    notes.push({ kind: "error", at: top, message, help: `name its ${owner} instead` });
    return { ...base, title: "Part", inputs: [], parts: [] };
  }

  const keys = frontMatterOf(source, notes);
  const title = textOf(keys.title);
  if (!title && notes.length === 0)
    notes.push({
      kind: "error",
      at: top,
      message: "a runsheet needs a title",
      help: "add `title:` to the front matter",
    });
  noteUnknownKeys(keys, KEYS, top, notes);
  const inputs = inputsOf(keys.inputs, top, notes);
  const context = {
    slug: isMainFile(source) ? basename(dirname(resolve(source.file))) : basename(source.file, ".md"),
    interpreters: interpretersOf(keys.interpreters, top, notes),
    inputs: new Set(inputs.map(({ name }) => name)),
    notes,
  };
  const sheets = sheetsOf(source, neighbours, notes).map((sheet) => {
    const reader = new SheetReader(sheet, context);
    return { role: sheet.role, prose: reader.read(), parts: reader.parts };
  });
  const partsOf = (...roles: string[]) =>
    roles.flatMap((role) => sheets.flatMap((sheet) => (sheet.role === role ? sheet.parts : [])));
  const [parts, rollback] = [partsOf("preamble", "step", "verify"), partsOf("rollback")];
  let summary = sheets[0]?.prose || undefined;
  if (parts.length === 0) {
    const help = "add a `##` section, or a file in steps/";
    notes.push({ kind: "unsupported", at: top, message: "this runsheet has no steps, so it is one manual step", help });
    parts.push({ kind: "manual", at: top, title: title ?? "Step", instruction: summary ?? title ?? "Step" });
    summary = undefined;
  }
  const [prerequisites, tags] = [textsOf(keys.prerequisites), textsOf(keys.tags)];
  return {
    ...base,
    title: title ?? "Runbook",
    summary,
    when_to_use: textOf(keys.when_to_use),
    blast_radius: textOf(keys.blast_radius),
    escalation: textOf(keys.escalation),
    ...(prerequisites.length > 0 && { prerequisites }),
    ...(tags.length > 0 && { tags }),
    inputs,
    parts,
    ...(rollback.length > 0 && { rollback }),
  } as Outline;
}

export const runsheets: Dialect = { format: "runsheets", recognises, read };
