import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { nameOf, type ValidRunbook, withCallees } from "rbk/validator";
import { sha256 } from "../journal/codec.js";

/** The same for a text however an editor or a checkout saved it. */
export const hashOfText = (text: string): string => sha256(text.replace(/^\ufeff/, "").replaceAll("\r\n", "\n"));

export const filesOf = ({ file, files }: ValidRunbook): string[] => files.map((name) => resolve(dirname(file), name));

/** Reading a pipe or a device could take for ever. */
export function readListed(file: string): Buffer {
  if (!statSync(file).isFile()) throw new Error("it is not a file");
  return readFileSync(file);
}

const LONGEST_TEXT = 64 * 1024 * 1024;
export const UNREADABLE = "unreadable";

function hashOfFile(file: string, read: typeof readListed): string {
  try {
    const bytes = read(file);
    const isText = bytes.length <= LONGEST_TEXT && isUtf8(bytes) && !bytes.includes(0);
    return isText ? hashOfText(bytes.toString()) : sha256(bytes);
  } catch {
    return UNREADABLE;
  }
}

export interface Identity {
  digest: string;
  /** A hash for each callee and each of the `files`, by a name from the runbook's folder. */
  parts: Record<string, string>;
}

/** See 23.1. A runbook's checks alone have the identity of the whole. */
export function identify(runbook: ValidRunbook, read = readListed): Identity {
  const books = withCallees(runbook.checksOnly?.whole ?? runbook);
  const places = new Map(books.map((book, place) => [book, place]));
  const texts = books.map(({ text }) => hashOfText(text));
  const files = new Map([...new Set(books.flatMap(filesOf))].map((file) => [file, hashOfFile(file, read)]));
  const covered = books.map((book, place) => [
    texts[place],
    book.steps.flatMap(({ call }) => (call ? [places.get(call.runbook)] : [])),
    filesOf(book).map((file) => files.get(file)),
  ]);
  const callees = books.map(({ file }, place) => [file, texts[place] as string] as const).slice(1);
  return {
    digest: sha256(JSON.stringify(covered)),
    parts: Object.fromEntries(
      [...callees, ...files].map(([file, hash]) => [nameOf(file, dirname(runbook.file)), hash]),
    ),
  };
}

/** Covers the runbook, its callees and its `files` as they are now. A run's journal records the same. */
export const digestOf = (runbook: ValidRunbook): string => identify(runbook).digest;

/** What a runbook calls, however deep, by the names that `parts` has. */
export const calleesOf = (runbook: ValidRunbook): [string, ValidRunbook][] =>
  withCallees(runbook)
    .slice(1)
    .map((book) => [nameOf(book.file, dirname(runbook.file)), book]);

/** The names of the parts that both have, and that differ. */
export const changedParts = (before: Identity["parts"] = {}, after: Identity["parts"] = {}): string[] =>
  Object.keys(before).filter((name) => Object.hasOwn(after, name) && before[name] !== after[name]);
