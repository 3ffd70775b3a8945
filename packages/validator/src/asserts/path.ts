import { lazy } from "../lazy.js";
import { isMapping } from "../plain-data.js";

export type Segment =
  { kind: "name"; name: string } | { kind: "index"; index: number } | { kind: "wildcard" } | { kind: "length" };

export type ParsedPath =
  { segments: Segment[]; fault?: undefined } | { fault: string; offset: number; segments?: undefined };

const jsonPath = lazy<typeof import("jsonpath-plus")>("jsonpath-plus");
const BATCH = 1000;

// Unlike RFC 9535, a name after a dot may hold hyphens, as step ids do.
const SEGMENT =
  /\.([A-Za-z_\u0080-\ud7ff\ue000-\u{10ffff}][\w\u0080-\ud7ff\ue000-\u{10ffff}-]*)|\[(?:(\*)|(0|-?[1-9]\d{0,14})|'((?:[^'\\\p{Cc}\p{Cs}]|\\['\\])*)'|"((?:[^"\\\p{Cc}\p{Cs}]|\\["\\])*)")\]/uy;

const OUTSIDE: [RegExp, string][] = [
  [/^\[\s*\?/, "filters are not allowed; test the matches of `[*]` with `some` or `every`"],
  [/^\[\s*\(/, "scripts are not allowed"],
  [/^\.\./, "`..` is not allowed; name each level"],
  [/^\.\*/, "write the wildcard as `[*]`"],
  [/^\[[-\d\s]*:/, "slices are not allowed"],
  [/^\[[^\]]*,/, "unions are not allowed; combine tests with `all` or `any`"],
  [/^\.?\[?['"]?\{\{/, "a path cannot hold a placeholder"],
  [/^(\.[^.[]|[^.[\s])/, "write a name like this one in brackets, as in `['my.key/name']`"],
];

const parsed = new Map<string, ParsedPath>();
const MOST_REMEMBERED = 1000;

/** Several rules ask about each path, so the answers are shared: change none. */
export function parsePath(path: string): ParsedPath {
  let known = parsed.get(path);
  if (!known) {
    if (parsed.size >= MOST_REMEMBERED) parsed.clear();
    known = parse(path);
    parsed.set(path, known);
  }
  return known;
}

function parse(path: string): ParsedPath {
  if (!path.startsWith("$")) return { fault: "a path starts with `$`", offset: 0 };
  const segments: Segment[] = [];
  for (let offset = 1; offset < path.length; offset = SEGMENT.lastIndex) {
    SEGMENT.lastIndex = offset;
    const match = SEGMENT.exec(path);
    if (!match) {
      const reason = OUTSIDE.find(([form]) => form.test(path.slice(offset, offset + 100)))?.[1];
      return { fault: reason ?? "this is not a step of a path", offset };
    }
    const [, dotted, wildcard, index, single, double] = match;
    if (wildcard) segments.push({ kind: "wildcard" });
    else if (index) segments.push({ kind: "index", index: Number(index) });
    else if (dotted === "length") segments.push({ kind: "length" });
    else segments.push({ kind: "name", name: dotted ?? ((single ?? double) as string).replace(/\\(.)/g, "$1") });
  }
  return { segments };
}

function members(nodes: unknown[], name: string): unknown[] {
  const found: unknown[] = [];
  for (const node of nodes) if (isMapping(node) && Object.hasOwn(node, name)) found.push(node[name]);
  return found;
}

/** The library is given lists alone: it would index into text, and reads punctuation in a name as an operator. */
function fromLists(selector: string, lists: unknown[]): unknown[] {
  const matches: unknown[] = [];
  for (let start = 0; start < lists.length; start += BATCH) {
    const json = lists.slice(start, start + BATCH);
    matches.push(...(jsonPath().JSONPath({ path: `$[*][${selector}]`, json, eval: false, wrap: true }) as unknown[]));
  }
  return matches;
}

export function select(segments: readonly Segment[], root: unknown): unknown[] {
  return segments.reduce(applySegment, [root]);
}

function applySegment(nodes: unknown[], segment: Segment): unknown[] {
  switch (segment.kind) {
    case "name":
      return members(nodes, segment.name);
    case "length":
      return nodes.flatMap((node) => {
        if (typeof node === "string") return [node.length - (node.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0)];
        return Array.isArray(node) ? [node.length] : members([node], "length");
      });
    case "wildcard":
      // The library spends hundreds of bytes on each match, and output can have millions of lines.
      return nodes.flatMap((node) => (isMapping(node) ? Object.values(node) : Array.isArray(node) ? node : []));
    case "index": {
      const { index } = segment;
      const lists = nodes.filter((node) => Array.isArray(node) && index >= -node.length);
      return fromLists(index < 0 ? `${index}:${index + 1 || ""}` : String(index), lists);
    }
  }
}
