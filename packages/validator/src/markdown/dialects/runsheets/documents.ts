// Finds the documents of a runsheet: the sections of one file, or the files of a folder.
import { basename } from "node:path";
import { isMapping } from "../../../plain-data.js";
import { Document } from "../../../source/document.js";
import { SourceFile } from "../../../source/source-file.js";
import { slug } from "../../assemble/names.js";
import type { Neighbours, Note, Origin } from "../../outline.js";
import { type Line, pageOf } from "../../page.js";
import { frontMatterOf, type Keys, textOf } from "../keys.js";
import { isFence, type Piece, piecesOf, spanOf } from "./fences.js";

export interface Sheet {
  at: Origin;
  slug: string;
  title: string;
  role: "preamble" | "step" | "verify" | "rollback";
  keys: Keys;
  pieces: Piece[];
}

const SECTION = /^##\s/;
const ATTRIBUTES = /^<!--\s*([\w-]+:.*)-->$/;

const isBlank = (piece: Piece) => !isFence(piece) && piece.text.trim() === "";
export const isMainFile = ({ file }: SourceFile): boolean => basename(file) === "runbook.md";

/** By the number that starts each name, and then by name. */
export function stepFiles(neighbours: Neighbours): string[] {
  const numberOf = (name: string) => Number(/^\d+/.exec(name)?.[0] ?? 0);
  const names = neighbours.list("steps").filter((name) => /^[^.].*\.md$/.test(name));
  return names.sort((a, b) => numberOf(a) - numberOf(b) || (a < b ? -1 : 1)).map((name) => `steps/${name}`);
}

export function sheetsOf(main: SourceFile, neighbours: Neighbours, notes: Note[]): Sheet[] {
  const files = isMainFile(main) ? stepFiles(neighbours) : [];
  const preamble = untitled(piecesOf(pageOf(main).lines));
  const at = { source: main, start: 0, end: 0 };
  const first: Sheet = { at, slug: "runbook", title: "Prepare", role: "preamble", keys: {}, pieces: preamble.pieces };
  const sheets = files.length > 0 ? [first] : sectionsOf(first, notes);
  for (const name of isMainFile(main) ? [...files, "verify.md", "rollback.md"] : []) {
    const source = neighbours.read(name);
    if (source) sheets.push(fileSheet(source, name, notes));
  }
  const roles = new Set<string>();
  return sheets.filter(({ role, at }) => {
    if (role === "step" || !roles.has(role)) return roles.add(role);
    const help = "merge the two, or make this one a step with `kind: verify`";
    notes.push({ kind: "unsupported", at, message: `a second ${role} document is left out`, help });
    return false;
  });
}

/** Without the `#` heading that it opens with. */
function untitled(pieces: Piece[]): { heading?: string; pieces: Piece[] } {
  const line = pieces.find((piece): piece is Line => !isFence(piece) && /^#\s/.test(piece.text));
  return { heading: line && headingOf(line), pieces: pieces.filter((piece) => piece !== line) };
}

const headingOf = ({ text }: Line) => text.slice(0, 400).replace(/^#+/, "").trim().replace(/\s#+$/, "").trim();

function fileSheet(source: SourceFile, path: string, notes: Note[]): Sheet {
  const name = basename(path, ".md");
  const keys = frontMatterOf(source, notes);
  const { heading, pieces } = untitled(piecesOf(pageOf(source).lines));
  const words = name.replace(/^\d+-?/, "").replaceAll("-", " ") || name;
  const title = textOf(keys.title) ?? (heading || words.charAt(0).toUpperCase() + words.slice(1));
  const role = path.startsWith("steps/") ? "step" : (name as Sheet["role"]);
  return { at: { source, start: 0, end: source.line(1).length }, slug: name, title, role, keys, pieces };
}

function sectionsOf(whole: Sheet, notes: Note[]): Sheet[] {
  const { source } = whole.at;
  const groups: Piece[][] = [[]];
  for (const piece of whole.pieces) {
    if (!isFence(piece) && SECTION.test(piece.text)) groups.push([]);
    groups.at(-1)?.push(piece);
  }
  let position = 0;
  const sections = groups.slice(1).flatMap(([opening, ...rest]): Sheet[] => {
    const heading = headingOf(opening as Line);
    const comment = attributeLine(rest);
    const at = { source, ...spanOf(opening as Line) };
    const keys = comment ? attributesOf(comment, source, notes) : {};
    const named = textOf(keys.role)?.toLowerCase();
    const role = named ?? (/^(?:verify|rollback)$/i.test(heading) ? heading.toLowerCase() : undefined);
    if (role !== undefined && role !== "verify" && role !== "rollback") {
      const help = "make the role `verify` or `rollback`, or remove it";
      notes.push({ kind: "unsupported", at, message: `a section with the role "${role}" is left out`, help });
      return [];
    }
    const name = role ?? `${String(++position * 10).padStart(3, "0")}-${slug(heading, 400) || "step"}`;
    const pieces = rest.filter((piece) => piece !== comment);
    return [{ at, slug: name, title: textOf(keys.title) ?? (heading || "Step"), role: role ?? "step", keys, pieces }];
  });
  return [{ ...whole, pieces: groups[0] ?? [] }, ...sections];
}

function attributeLine(pieces: Piece[]): Line | undefined {
  const first = pieces.find((piece) => !isBlank(piece));
  return first && !isFence(first) && ATTRIBUTES.test(first.text.trim()) ? first : undefined;
}

function attributesOf(line: Line, source: SourceFile, notes: Note[]): Keys {
  const text = `{${ATTRIBUTES.exec(line.text.trim())?.[1]}}`;
  const keys = Document.read(new SourceFile(source.file, text), () => false, [])?.data();
  if (isMapping(keys)) return keys;
  // Going on without them could run a rollback as a step, or a destructive step as a plain one.
  const isWeighty = /\b(?:role|destructive|cwd)\s*:/.test(text);
  notes.push({
    kind: isWeighty ? "error" : "unsupported",
    at: { source, ...spanOf(line) },
    message: "these attributes are not YAML",
    help: "write them as `<!-- kind: verify, timeout: 30 -->`, with quotes around a value that has a comma or a colon",
  });
  return {};
}
