// Carries comments from one text of a runbook to another text of the same data.
import type { Span } from "../span.js";
import { blanks, type Entry, type Layout } from "./edit-layout.js";

type Placed = Entry & { path: (string | number)[] };

interface Comment extends Span {
  text: string;
  /** Absent after the last entry. */
  owner?: Placed;
  side: "above" | "beside" | "below";
}

const nameOf = (path: readonly unknown[] = []) => JSON.stringify(path);

/** A file's comments with the entry that each is about, and the lines where there is no room for one. */
function survey(layout: Layout) {
  const { text } = layout;
  const entries = [...layout.walk()];
  const scalars = entries
    .flatMap(({ key, value }) => [key, value.kind === "scalar" ? value : undefined])
    .filter((node): node is NonNullable<typeof node> => node !== undefined && node.end > node.start);
  /** The starts of the lines that end inside a scalar or in a comment. */
  const taken = new Set<number>();
  const comments: Comment[] = [];
  let [offset, next] = [0, 0];
  for (const scalar of [...scalars, { start: text.length, end: text.length }]) {
    for (const found of text.slice(offset, scalar.start).matchAll(/(?<![^\s])#[^\r\n]*/g)) {
      const start = offset + found.index;
      while ((entries[next]?.start ?? text.length) < start) next++;
      comments.push({ start, end: start + found[0].length, text: found[0], ...ownerOf(layout, entries, next, start) });
      taken.add(layout.lineStart(start));
    }
    for (let at = scalar.start; at < scalar.end && layout.lineEnd(at) < scalar.end; at = layout.nextLine(at))
      taken.add(layout.lineStart(at));
    offset = scalar.end;
  }
  return { entries, comments, taken };
}

function ownerOf(layout: Layout, entries: Placed[], next: number, start: number): Pick<Comment, "owner" | "side"> {
  if (!layout.startsLine(start) && next > 0) return { owner: entries[next - 1], side: "beside" };
  const column = layout.column(start);
  const [previous, following] = [entries[next - 1], entries[next]];
  const isFoot = column > (following ? layout.column(following.start) : 0) && previous && previous.end < start;
  for (let index = next - 1; isFoot && index >= 0; index--) {
    const owner = entries[index] as Placed;
    if (layout.column(owner.start) <= column) return { owner, side: "below" };
  }
  return { owner: following, side: "above" };
}

/** The target's text with the comments that only the model has, or nothing if there are none. */
export function takeOverComments(target: Layout, model: Layout): string | undefined {
  const { text, eol } = target;
  const [ours, theirs] = [survey(target), survey(model).comments];
  const twins = twinsOf(theirs, ours.comments);
  if (twins.size === theirs.length) return undefined;

  const places = new Map(ours.entries.map((entry) => [nameOf(entry.path), entry]));
  const insertions: { at: number; text: string }[] = [];
  /** For a comment in a paragraph, the line below it in that paragraph which the target has already. */
  const before = new Map<Comment, Comment | undefined>();
  for (let index = theirs.length - 2; index >= 0; index--) {
    const [comment, next] = [theirs[index], theirs[index + 1]] as [Comment, Comment];
    if (comment.side !== "above" || next.side !== "above" || next.owner !== comment.owner) continue;
    const twin = twins.get(next);
    before.set(comment, twin?.side === "above" ? twin : before.get(next));
  }
  for (const comment of theirs.filter((one) => !twins.has(one))) {
    // Where the target has an alias, the model's entry has no line of its own.
    let path = comment.owner?.path ?? [];
    while (path.length > 0 && !places.has(nameOf(path))) path = path.slice(0, -1);
    const entry = places.get(nameOf(path));
    const start = before.get(comment)?.start ?? entry?.start;
    const line = target.lineStart(start ?? 0);
    if (start === undefined) insertions.push({ at: text.length, text: comment.text + eol });
    else if (entry && comment.side === "below")
      insertions.push({ at: target.nextLine(entry.end), text: blanks(target.column(start)) + comment.text + eol });
    else if (comment.side === "beside" && !ours.taken.has(line)) {
      ours.taken.add(line);
      const gap = model.text.slice(model.lineStart(comment.start), comment.start);
      insertions.push({ at: target.lineEnd(start), text: gap.slice(gap.trimEnd().length) + comment.text });
    } else {
      const isApart = comment.side === "above" && /^(\r\n|\r(?!\n)|\n)[ \t]*[\r\n]/.test(model.text.slice(comment.end));
      insertions.push({ at: line, text: target.indent(start) + comment.text + eol + (isApart ? eol : "") });
    }
  }
  insertions.sort((one, other) => one.at - other.at);
  const pieces = insertions.map(({ at, text: added }, index) => text.slice(insertions[index - 1]?.at ?? 0, at) + added);
  return pieces.join("") + text.slice(insertions.at(-1)?.at);
}

/** For each comment, the same one in the other text: at the same entry if it is there, or else anywhere. */
function twinsOf(comments: Comment[], others: Comment[]): Map<Comment, Comment> {
  const twins = new Map<Comment, Comment>();
  const free = new Set(others.toReversed());
  const identities = [
    ({ text, owner }: Comment) => nameOf(owner?.path) + text.trimEnd(),
    ({ text }: Comment) => text.trimEnd(),
  ];
  for (const identify of identities) {
    const waiting = new Map<string, Comment[]>();
    for (const other of free) if (!waiting.get(identify(other))?.push(other)) waiting.set(identify(other), [other]);
    for (const comment of comments) {
      const twin = twins.has(comment) ? undefined : waiting.get(identify(comment))?.pop();
      if (twin && free.delete(twin)) twins.set(comment, twin);
    }
  }
  return twins;
}
