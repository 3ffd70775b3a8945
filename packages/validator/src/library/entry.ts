import { basename, dirname } from "node:path";
import { InvalidFileError } from "../diagnostic.js";
import { neighboursOf } from "../files/neighbours.js";
import { readSource } from "../files/read-source.js";
import { isMarkdownName, needsTranslation } from "../markdown/on-demand.js";
import { Document } from "../source/document.js";
import { skimContract, skimPage } from "./skim.js";

/** What a runbook says of itself. It is read without validating, so a broken runbook has one too. */
export interface Entry {
  /** Where the file gives none, its own name or its folder's. */
  id: string;
  /** The number that starts its file's name, as written. */
  number?: string;
  /** What to give to a command: `std/<id>`, or a path. */
  name: string;
  origin: "project" | "std";
  /** An absolute path. */
  file: string;
  title: string;
  summary: string;
  whenToUse: string[];
  tags: string[];
}

/** An entry with the rest of the words that it can be found by. */
export interface Searchable {
  entry: Entry;
  /** The steps' titles and prose, and the notes for whoever runs it. */
  prose: string[];
  commands: string[];
}

type Mapping = Partial<Record<string, unknown>>;

const mapping = (value: unknown): Mapping => (typeof value === "object" && value !== null ? (value as Mapping) : {});
const texts = (...values: unknown[]) => values.flat().filter((value) => typeof value === "string");

/** `10-restart` for 10-restart.runbook.yaml, 10-restart.md and 10-restart/runbook.yaml. */
export const stemOf = (file: string): string =>
  basename(file).replace(/((^|\.)runbook|^SKILL)?\.\w+$/i, "") || basename(dirname(file));

/** All that is taken from a runbook's text. */
export type Description = Pick<Entry, "id" | "title" | "summary" | "whenToUse" | "tags"> & Omit<Searchable, "entry">;

export function readEntry(
  place: Pick<Entry, "name" | "origin" | "file">,
  { id, prose, commands, ...headings } = describe(place.file),
): Searchable {
  const stem = stemOf(place.file);
  // `5xx-errors` starts with no number.
  const number = /^\d+(?![\p{L}\d])/u.exec(stem)?.[0];
  return { entry: { id: id || stem, number, ...place, ...headings }, prose, commands };
}

export function describe(file: string): Description {
  const data = readLoosely(file);
  const steps = Array.isArray(data.steps) ? data.steps.map(mapping) : [];
  return {
    id: texts(data.id)[0] ?? "",
    title: texts(data.title)[0] ?? "",
    summary: texts(data.summary)[0] ?? "",
    whenToUse: texts(data.when_to_use),
    tags: texts(data.tags),
    prose: [
      ...steps.flatMap((step) => texts(step.title, step.description, step.expect, step.instruction)),
      ...texts(data.prerequisites, data.blast_radius, data.escalation, data.unparsed),
    ],
    commands: steps.flatMap((step) => texts(step.run)),
  };
}

function readLoosely(file: string): Mapping {
  try {
    const source = readSource(file);
    if (isMarkdownName(file)) return skimPage(source);
    const document = Document.read(source, () => false, []);
    const data = document ? mapping(document.data()) : salvage(source.text);
    return needsTranslation(source) ? skimContract(file, data, neighboursOf(file).read) : data;
  } catch (error) {
    if (error instanceof InvalidFileError) return {};
    throw error;
  }
}

/** A slip in the YAML must not hide a runbook from a search, nor let another of its id be run in its place. */
function salvage(text: string): Mapping {
  const value = (key: string) =>
    new RegExp(`^\ufeff?(?:${key}|[ \\t{]*"${key}"):[ \\t]*["']?([^"'#\\r\\n]*)`, "m").exec(text)?.[1]?.trim();
  return { id: value("id"), title: value("title"), unparsed: text.split(/[\r\n]+/) };
}
