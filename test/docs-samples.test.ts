// Holds the code on every page to the product's own definitions. Nothing is started, so it covers what no test can run.
import { join } from "node:path";
import { load } from "js-yaml";
import MarkdownIt from "markdown-it";
import { loadTests } from "rbk/supervisor";
import { SettingsLoader, summarize, validateRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { createProgram } from "../packages/cli/src/all-commands.js";
import { wordsOf } from "../packages/cli/src/completion/words.js";
import { below, parse } from "../packages/cli/test/parse.js";
import { pages, publicNames, read } from "./support/docs.js";
import { scratch } from "./support/scratch.js";

const markdown = new MarkdownIt();
const parsed = pages.map((page) => {
  const tokens = markdown.parse(read(page), {});
  const fences = tokens.filter(({ type }) => type === "fence");
  const spans = tokens.flatMap(({ children }) => children ?? []).filter(({ type }) => type === "code_inline");
  return { page, fences, spans };
});

const COMMAND_LINE =
  /(?<=(?:^ *|[$|&] |\$\(|run: )(?:rbk|node dist\/rbk\.js) )(?:'[^'\n]*'|"[^"\n]*"|.)+?(?= +(?:[#|<>]|&&|>>) | <<|\)|$)/gm;
/** For the placeholders where "1" will not do. */
const STAND_INS: Record<string, string> = { command: "run", harness: "cursor", shell: "bash" };
const COMMANDS = below(createProgram());
const FLAGS = new Set(["--help", ...COMMANDS.flatMap(({ options }) => options.flatMap((o) => [o.short, o.long]))]);

function complaintAbout(line: string): string {
  const typed = line.replace(/<([\w .-]+)>/g, (_, name) => STAND_INS[name] ?? "1").replace(/(?<= )\[|\](?= |$)/g, "");
  const { words } = wordsOf(typed);
  // `rbk list` would take an unknown flag for part of its query.
  return parse(...words).stderr || (words.find((word) => /^--[\w-]+$/.test(word) && !FLAGS.has(word)) ?? "");
}

/** Text may name a command or a flag without its arguments. A fence must be whole. */
const isOnlyUnfinished = (complaint: string) => /^rbk: \S+ (is missing|needs its)/.test(complaint);

test("each command line parses", () => {
  const lines = parsed.flatMap(({ page, fences, spans }) =>
    [...fences.filter(({ info }) => info !== "text" && info !== "console"), ...spans].flatMap(({ type, content }) =>
      (content.replaceAll("\\\n", "").match(COMMAND_LINE) ?? []).map((line) => ({
        page,
        line,
        isSpan: type !== "fence",
      })),
    ),
  );
  const complaints = new Map([...new Set(lines.map(({ line }) => line))].map((line) => [line, complaintAbout(line)]));
  const faults = lines.flatMap(({ page, line, isSpan }) => {
    const complaint = complaints.get(line) as string;
    return complaint === "" || (isSpan && isOnlyUnfinished(complaint)) ? [] : `${page}: rbk ${line}: ${complaint}`;
  });
  expect(complaints.size).toBeGreaterThan(150);
  expect(faults).toEqual([]);
});

test("each flag in a table of options exists", () => {
  const flags = pages.flatMap((page) =>
    (read(page).match(/^\| option .*\n(\|.*\n)+/gm) ?? [])
      .flatMap((table) => table.match(/(?<=^\| [^|]*)--[a-z][\w-]*/gm) ?? [])
      .map((flag) => ({ page, flag })),
  );
  expect(flags.length).toBeGreaterThan(20);
  expect(flags.filter(({ flag }) => !FLAGS.has(flag))).toEqual([]);
});

/** Those that a page follows with a diagnostic are faulty on purpose, and those for GitHub are not rbk's to judge. */
const files = parsed.flatMap(({ page, fences }) =>
  fences.flatMap(({ info, content, map }, index) => {
    if (info !== "yaml" || /^(error|warning)\[/m.test(fences[index + 1]?.content ?? "")) return [];
    const data = load(content) as object;
    if (Array.isArray(data) || "jobs" in data) return [];
    const kind = "steps" in data ? "runbook" : "tests" in data ? "test file" : "settings file";
    return { place: `${page}:${(map?.[0] ?? 0) + 1}`, kind, content, before: fences[index - 1]?.content };
  }),
);
const filesOf = (kind: string) => files.filter((file) => file.kind === kind);

test.each(filesOf("runbook"))("the runbook at $place is valid", ({ content }) => {
  expect(
    validateRunbook(content)
      .diagnostics.filter(({ severity }) => severity === "error")
      .map(summarize),
  ).toEqual([]);
});

test.each(filesOf("test file"))("the tests at $place pass on the runbook above them", async ({ content, before }) => {
  const suite = loadTests(scratch({ "runbook.yaml": before, "runbook.test.yaml": content }));
  expect(suite.tests).not.toEqual([]);
  for (const { verify } of suite.tests) await verify();
});

test.each(filesOf("settings file"))("the settings at $place are accepted", ({ content }) => {
  // This one key is the user's alone.
  const name = content.includes("trust_elicitation") ? "rbk/config.yaml" : "rbk.yaml";
  const folder = scratch({ [name]: content });
  expect(new SettingsLoader({ XDG_CONFIG_HOME: folder }).forFolders(folder).files).toContain(join(folder, name));
});

test("each name that a page takes from the package is public", () => {
  const exported = new Map(publicNames().map(({ entry, values, types }) => [entry, [...values, ...types]]));
  const taken = pages.flatMap((page) =>
    [
      ...read(page).matchAll(/(?:import|export) (?:type )?\{([^}]*)\} from "(rbk\/[\w-]+)"/g),
      ...read(page).matchAll(/`(\w+)[^`\n]*`\s+\(?from\s+`(rbk\/[\w-]+)`/g),
    ].flatMap(([, names, entry]) =>
      (names.match(/(?<=(^|,)\s*(type )?)(?!type )\w+/g) ?? []).map((name) => ({ page, entry, name })),
    ),
  );
  expect(taken.length).toBeGreaterThan(30);
  expect(taken.filter(({ entry, name }) => !exported.get(entry)?.includes(name))).toEqual([]);
});
