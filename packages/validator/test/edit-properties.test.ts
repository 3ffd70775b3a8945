import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { dump } from "js-yaml";
import { dataOf, rewriteText, SourceFile } from "rbk/validator";
import { expect, test } from "vitest";

type Path = (string | number)[];
// biome-ignore lint/suspicious/noExplicitAny: the edits go anywhere in a runbook's data
type Data = any;

const file = (text: string) => new SourceFile("runbook.yaml", text);
const read = (text: string): Data => dataOf(file(text));
const STD = readdirSync("std")
  .filter((name) => !name.includes("."))
  .map((name) => readFileSync(`std/${name}/runbook.yaml`, "utf8"));

/** Each key of a step gets a comment that names it, so that a test knows which comments an edit may take. */
function commented(text: string): string {
  let id: string | undefined;
  return text.replace(/^ {2}- id: (.*)$|^ {4}(\w+):(.*)$|^(?:\w| {2}- ).*$/gm, (line, step, key, rest) => {
    if (!step && !key) id = undefined;
    id = step ?? id;
    if (step) return `  # about\t${id}/\n${line}  `;
    return id
      ? `    # above ${id}/${key}/\n${line}${/^ (["'[{].*[^"'\]}]|)$/.test(rest) ? "" : `  # beside ${id}/${key}/`}`
      : line;
  });
}

const STYLES: Record<string, (text: string) => string> = {
  "as it is": (text) => text,
  commented,
  "CRLF, a BOM and no last newline": (text) => `\ufeff${commented(text).trimEnd().replaceAll("\n", "\r\n")}`,
  "wide and quoted": (text) => dump(read(text), { indent: 4, forceQuotes: true }),
  "lists not indented": (text) => dump(read(text), { seqNoIndent: true, lineWidth: 60 }),
  "flow steps": (text) => dump(read(text), { flowLevel: 2 }),
  anchors: (text) => {
    const seen = new Map();
    const share = (_: string, value: unknown) =>
      typeof value === "object"
        ? seen.set(JSON.stringify(value), seen.get(JSON.stringify(value)) ?? value).get(JSON.stringify(value))
        : value;
    return dump(JSON.parse(JSON.stringify(read(text)), share));
  },
  JSON: (text) => `${JSON.stringify(read(text), null, "\t")}\n`,
  "JSON on a line": (text) => JSON.stringify(read(text)),
};

const texts = fc.oneof(
  fc.constantFrom(
    "0644",
    "1.10",
    "no",
    "null",
    "",
    "3",
    "a: b",
    "# c",
    "{{inputs.x}}",
    "it's",
    "a\nb\n",
    " a\n b",
    "a\n\n",
  ),
  fc.string({ unit: fc.constantFrom(..."ab \n\t#:-'\"\\,[}é😀\r\u0085") }),
  fc.lorem({ maxCount: 40 }),
);
const values = fc.oneof(
  { weight: 3, arbitrary: texts },
  fc.array(texts, { maxLength: 3 }),
  fc.array(fc.record({ a: texts, b: fc.array(texts, { maxLength: 2 }) }), { maxLength: 2 }),
);
const edits = fc.record({
  kind: fc.constantFrom("set", "append", "remove", "add", "move step", "add step", "remove step"),
  at: fc.nat(),
  to: fc.nat(),
  value: values,
});
type Edit = typeof edits extends fc.Arbitrary<infer T> ? T : never;

const pathsOf = (data: Data, path: Path = []): Path[] =>
  typeof data === "object" && data
    ? Object.keys(data).flatMap((name) => {
        const next = [...path, Array.isArray(data) ? Number(name) : name];
        return [next, ...pathsOf(data[name], next)];
      })
    : [];

/** Changes the data, and gives the top key or the step that it touched. */
function apply(data: Data, { kind, at, to, value }: Edit, serial: number): string {
  const { steps } = data;
  const copy = JSON.parse(JSON.stringify(value));
  if (kind === "add step") steps.splice(to % (steps.length + 1), 0, { id: `new-${serial}`, kind: "check", run: copy });
  if (kind === "move step") steps.splice(to % steps.length, 0, ...steps.splice(at % steps.length, 1));
  if (kind === "remove step" && steps.length > 1) return steps.splice(at % steps.length, 1)[0].id;
  if (kind.endsWith("step")) return "";
  const paths = pathsOf(data).filter((path) => path[0] !== "steps" || (path.length > 2 && path[2] !== "id"));
  const path = paths[at % paths.length] as Path;
  const name = path.at(-1) as string;
  const parent = path.slice(0, -1).reduce((part, key) => part[key], data);
  if (kind === "set") parent[name] = copy;
  else if (kind === "append") parent[name] = typeof parent[name] === "string" ? `${parent[name]} more` : copy;
  else if (Array.isArray(parent))
    parent.splice(Number(name), kind === "add" ? 0 : 1, ...(kind === "add" ? [copy] : []));
  else if (kind === "add") parent[`x-${serial}`] = copy;
  else delete parent[name];
  return path[0] === "steps" ? steps[path[1] as number].id : String(path[0]);
}

/** The lines of each top key and each step of a file in block style, without the blank ones. */
function sections(text: string): Map<string, string> {
  const found = new Map<string, string>();
  let name = "";
  for (const line of text.split("\n")) {
    name = /^\ufeff?([\w-]+):/.exec(line)?.[1] ?? /^ {0,4}- +id: ['"]?([\w-]+)/.exec(line)?.[1] ?? name;
    if (/^ {2}- [&*]/.test(line)) name = "shared";
    if (!/^\ufeff?\s*(#|$)/.test(line)) found.set(name, `${found.get(name) ?? ""}${line.replace(/\r$/, "")}\n`);
  }
  return found;
}

const runs = { seed: 8, numRuns: 60 };

test.each(Object.entries(STYLES))("random edits of std/, %s", (style, restyle) => {
  fc.assert(
    fc.property(fc.nat(STD.length - 1), fc.array(edits, { maxLength: 4 }), fc.boolean(), (which, changes, hasModel) => {
      const before = restyle(STD[which] as string);
      const data = read(before);
      const touched = new Set(changes.map((change, serial) => apply(data, change, serial)));
      const after = rewriteText(file(before), data, { from: hasModel ? file(dump(data)) : undefined });

      expect(read(after)).toEqual(data);
      if (changes.length === 0) expect(after).toBe(before);
      if (style.startsWith("CRLF")) expect(after).toMatch(/^\ufeff(?:[^\n]|\r\n)*$/);
      const json = after.replaceAll("\\u0085", "\u0085");
      if (style === "JSON") expect(json).toBe(`${JSON.stringify(JSON.parse(after), null, "\t")}\n`);
      if (style === "JSON on a line") expect(json).toBe(JSON.stringify(JSON.parse(after)));
      for (const [comment, id, key] of before.matchAll(/# (?:about\t|above |beside )([\w-]+)\/(?:(\w+)\/)?/g)) {
        const step = data.steps.find((one: Data) => one.id === id);
        if (step && (!key || key in step)) expect(after).toContain(comment);
      }
      if (/JSON|flow|anchors/.test(style)) return;
      const now = sections(after);
      for (const [name, lines] of sections(before))
        if (!touched.has(name) && name !== "shared" && !/[:-] \[?\*\w/.test(lines)) expect(now.get(name)).toBe(lines);
    }),
    runs,
  );
});

test.each(Object.entries(STYLES).filter(([style]) => !style.startsWith("JSON")))(
  "a copy's comments all arrive, once: %s",
  (_, restyle) => {
    fc.assert(
      fc.property(fc.nat(STD.length - 1), (which) => {
        const copy = commented(STD[which] as string);
        const after = rewriteText(file(restyle(STD[which] as string)), read(copy), { from: file(copy) });
        const commentsOf = (text: string) => text.match(/# (about|above|beside)\s\S+/g)?.sort();
        expect(commentsOf(after)).toEqual(commentsOf(copy));
        expect(read(after)).toEqual(read(copy));
      }),
      { ...runs, numRuns: runs.numRuns / 6 },
    );
  },
);
