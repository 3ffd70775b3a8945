// Keeps docs/rules.md true. `npm run docs:rules` rewrites its outputs.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { RULES } from "rbk/validator";
import { describe, expect, test } from "vitest";
import { ROOT, rbk } from "./support/cli.js";
import { scratch } from "./support/scratch.js";

const FILE = join(ROOT, "docs", "rules.md");
const page = readFileSync(FILE, "utf8");

const entries = page
  .split(/^### /m)
  .slice(1)
  .map((text) => {
    const block = (language: string) => new RegExp(`^(\`{3,})(?:${language})\n(.*?)^\\1$`, "ms").exec(text)?.[2] ?? "";
    const rule = text.slice(0, text.indexOf("\n"));
    return { rule, text, example: block("yaml|markdown"), session: block("console"), cure: block("diff") };
  });

/** Runs the command that a session starts with. */
function replay(session: string, runbook: string) {
  const command = session.slice(0, session.indexOf("\n"));
  const { stdout, stderr } = rbk(command.split(" ").slice(2), {
    cwd: scratch({ [/runbook\.\w+/.exec(command)?.[0] ?? "runbook.yaml"]: runbook }),
  });
  return { command, output: stderr + stdout };
}

const replays = new Map<string, ReturnType<typeof replay>>();

/** Two tests read what each example prints. */
function replayExample({ rule, session, example }: (typeof entries)[number]) {
  const result = replays.get(rule) ?? replay(session, example);
  replays.set(rule, result);
  return result;
}

function applyDiff(text: string, diff: string): string {
  return diff.split("@@\n").reduce((result, hunk) => {
    const without = (sign: string) => hunk.replace(new RegExp(`^[${sign}].*\n`, "gm"), "").replace(/^./gm, "");
    expect(result).toContain(without("+"));
    return result.replace(without("+"), () => without("-"));
  }, text);
}

const anchorsIn = (markdown: string) =>
  Array.from(markdown.matchAll(/^#+ (.*)$/gm), ([, heading = ""]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("each rule has one entry, under its severity, and is in the list at the top", () => {
  expect(entries.map(({ rule }) => rule)).toEqual(Object.keys(RULES));
  for (const [rule, { severity }] of Object.entries(RULES)) {
    expect(page.indexOf(`### ${rule}\n`) > page.indexOf("\n## Warnings\n"), rule).toBe(severity === "warning");
    expect(page).toContain(`[${rule}](#${rule})`);
  }
});

describe.each(entries)("$rule", (entry) => {
  const { rule, text, example, session, cure } = entry;

  test("its example breaks this rule alone", () => {
    const { output } = replayExample(entry);
    expect([...new Set(output.match(/(?<=^(error|warning)\[)[^\]]+/gm))], output).toEqual([rule]);
  });

  test("its cure leaves nothing to report", () => {
    expect(replay(session, applyDiff(example, cure)).output).toBe("1 runbook is valid.\n");
  });

  test("it links to a section of the spec", () => {
    const [, file = "", anchor] = /\]\((\.\.\/spec\/[^#)]+)#([^)]+)\)/.exec(text) ?? [];
    expect(anchor).toBeDefined();
    expect(anchorsIn(readFileSync(join(dirname(FILE), file), "utf8"))).toContain(anchor);
  });
});

test("the outputs are what rbk prints", async () => {
  const refreshed = entries.reduce((result, entry) => {
    const { text, session } = entry;
    const { command, output } = replayExample(entry);
    return result.replace(text, () => text.replace(session, () => `${command}\n${output}`));
  }, page);
  await expect(refreshed).toMatchFileSnapshot(FILE);
});
