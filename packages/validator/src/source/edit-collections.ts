// Puts a collection together again from the entries that stay and those that are new, each with its comments.
import type { Span } from "../span.js";
import { blanks, type Collection, type Entry, hasBreak, indentOf, type Layout, linesOf } from "./edit-layout.js";

/** An entry of the new collection. */
export interface Piece {
  /** Its place among the old entries, if it had one. */
  index?: number;
  /** Whether a new entry has a blank line above it. By default it does as its neighbours do. */
  isApart?: boolean;
}

const isComment = (line: string) => line[indentOf(line)] === "#";
const isBlank = (line: string) => line.trim() === "";

/**
 * The lines of `region`. An entry owns the comments just above it, and those below it that stand further in; `write`
 * is told where these end. A comment that a blank line sets apart outlives the entry under it.
 */
export function joinBlock<P extends Piece>(
  layout: Layout,
  node: Collection,
  region: Span,
  pieces: P[],
  write: (piece: P, column: number, end: number) => string,
): string {
  const { text, eol } = layout;
  const entries = layout.entries(node);
  const column = layout.column((entries[0] as Entry).start);
  let end = region.start;
  const slots = entries.map((entry, index) => {
    const above = linesOf(text.slice(end, layout.lineStart(entry.start)));
    const next = entries[index + 1];
    end = layout.nextLine(entry.end);
    const below = linesOf(text.slice(end, next ? layout.lineStart(next.start) : region.end));
    const stop = below.findIndex((line) => !isBlank(line) && !(isComment(line) && indentOf(line) > column));
    const own = stop < 0 ? below : below.slice(0, stop);
    end += own.slice(0, own.findLastIndex(isComment) + 1).join("").length;
    const split = above.findLastIndex(isBlank) + 1;
    return { gap: above.slice(0, split).join(""), lead: above.slice(split).join(""), end };
  });
  const result = pieces.map((piece) => ({ ...piece, text: write(piece, column, slots[piece.index ?? -1]?.end ?? 0) }));

  const staying = new Set(result.map(({ index }) => index));
  const firstGap = slots[0]?.gap ?? "";
  const spaced = slots.slice(1).filter(({ gap }) => gap !== "").length;
  const usualGap = node.kind === "list" && spaced > 0 && spaced * 2 >= slots.length - 1 ? eol : "";
  let orphans = "";
  for (const [index, slot] of slots.entries()) {
    const gap = index === 0 ? "" : slot.gap;
    if (isBlank(orphans)) slot.gap = gap || orphans;
    else slot.gap = orphans + (isBlank(gap) ? "" : gap.replace(/^\s*[\r\n]/, ""));
    orphans = staying.has(index) ? "" : slot.gap;
  }

  const lines = result.map(({ index, isApart, text: body }, position) => {
    const slot = slots[index ?? -1];
    const fresh = isApart === undefined || (node.kind === "list" && slots.length > 1) ? usualGap : isApart ? eol : "";
    const gap = slot && index !== 0 ? slot.gap : fresh;
    const above = (position === 0 && isBlank(gap) ? "" : gap) + (slot?.lead ?? "");
    const isInPlace = position === 0 || result[position - 1]?.index === (index ?? 0) - 1;
    return (isInPlace ? above : outdent(above, column)) + body;
  });
  return firstGap + lines.join("") + (isBlank(orphans) ? "" : orphans) + text.slice(end, region.end);
}

/** Further in, a comment would become a part of a block scalar above it. */
export const outdent = (comments: string, column: number) =>
  linesOf(comments)
    .map((line) => (indentOf(line) > column ? blanks(column) + line.slice(indentOf(line)) : line))
    .join("");

/** From bracket to bracket. An entry owns the comment after it on its line, and those on the lines above it. */
export function joinFlow<P extends Piece>(
  layout: Layout,
  node: Collection,
  space: string,
  pieces: P[],
  write: (piece: P, indent: string | undefined) => string,
): string {
  const { text, eol } = layout;
  const entries = layout.entries(node);
  const last = entries.at(-1) as Entry;
  const between = [...entries, undefined].map((entry, index) =>
    text.slice(entries[index - 1]?.end ?? node.start + 1, entry?.start ?? node.end - 1),
  );
  const gaps = between.map(splitGap);
  const [opening, closing] = [gaps[0], gaps.at(-1)] as [Gap, Gap];
  const indentAt = ({ start }: Entry) => (layout.startsLine(start) ? layout.indent(start) : undefined);
  const result = pieces.map((piece) => ({
    ...piece,
    text: write(piece, indentAt(entries[piece.index ?? -1] ?? last)),
  }));
  const enclose = (inside: string) => text[node.start] + inside + text[node.end - 1];
  if (result.length === entries.length && result.every(({ index }, position) => index === position))
    return enclose(result.map((piece, index) => between[index] + piece.text).join("") + between.at(-1));

  const newLine = () => eol + (indentAt(last) ?? blanks(layout.column(last.start)));
  const usualLead = layout.startsLine(last.start) ? newLine() : space;
  const staying = new Set(result.map(({ index }) => index));
  let inside = opening.trail;
  let isInComment = inside.includes("#");
  for (const [position, { index, text: body }] of result.entries()) {
    let lead = index === undefined ? usualLead : (gaps[index] as Gap).lead;
    if (!lead.includes("#")) {
      if (position === 0) lead = withoutComments(opening.lead);
      else if (index === 0) lead = usualLead;
      // It now starts the line that the entry before it started.
      else if (index && !hasBreak(lead) && !staying.has(index - 1))
        lead = index > 1 ? withoutComments((gaps[index - 1] as Gap).lead) : lead;
    }
    const trail = index === undefined ? "" : (gaps[index + 1] as Gap).trail;
    const comma = position < result.length - 1 || closing.hasComma ? "," : "";
    inside += (isInComment && !hasBreak(lead) ? newLine() : lead) + body + comma + trail;
    isInComment = trail.includes("#");
  }
  return enclose(inside + (isInComment && !hasBreak(closing.lead) ? newLine() : closing.lead));
}

/** What stands between two entries: the rest of the first one's line, and what leads to the second. */
interface Gap {
  trail: string;
  lead: string;
  hasComma: boolean;
}

function splitGap(gap: string): Gap {
  const bare = gap.replace(/#[^\r\n]*|,/g, (found) => (found === "," ? "" : found));
  const lineEnd = Math.max(0, bare.search(/[\r\n]/));
  return { trail: bare.slice(0, lineEnd), lead: bare.slice(lineEnd), hasComma: bare !== gap };
}

const withoutComments = (lead: string) =>
  linesOf(lead)
    .filter((line) => !isComment(line))
    .join("");
