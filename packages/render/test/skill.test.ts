import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { load } from "js-yaml";
import { marked } from "marked";
import { renderSkill, type Skill } from "rbk/render";
import { loadRunbook, validateFile, withCallees } from "rbk/validator";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/scratch.js";

const textsOf = ({ name, files }: Skill) =>
  Object.fromEntries([...files].map(([path, { text = "" }]) => [join(name, path), text]));

/** The rules of agentskills.io/specification. Gives the body. */
function expectSpecification({ name, files }: Skill): string {
  const text = files.get("SKILL.md")?.text as string;
  const [start, keys, ...body] = text.split("---") as [string, string];
  const front = load(keys) as Record<string, string>;
  expect(start).toBe("");
  expect(Object.keys(front)).toEqual(["name", "description", "compatibility"]);
  expect(front.name).toBe(name);
  expect(name).toMatch(/^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/);
  expect(front.description).toMatch(/^(?=[^<>]{1,1024}$).+ Use when.+/);
  expect(front.compatibility).toMatch(/^.{1,500}$/);
  expect(text.split("\n").length).toBeLessThan(500);
  for (const [path, { text: page = "" }] of files)
    for (const [target] of path.endsWith(".md") ? page.matchAll(/(?<=\]\()references[^)]+|(?<=Run `bash )[^`]+/g) : [])
      expect(files.has(target), target).toBe(true);
  return body.join("---");
}

const skillOf = async (runbook: object) =>
  renderSkill(
    await loadRunbook(scratch({ "runbook.json": JSON.stringify({ rbk: 1, id: "a", title: "Look", ...runbook }) })),
  );
const check = (id: string, more: object = {}) => ({
  ...{ id, kind: "check", title: "Look", run: "true", expect: "Fine.", on_fail: "abort" },
  ...more,
});

test.each(readdirSync("std").filter((name) => !name.includes(".")))("std/%s as a skill", async (name) => {
  const runbook = await loadRunbook(`std/${name}`);
  const skill = renderSkill(runbook);
  expectSpecification(skill);
  const texts = textsOf(skill);
  const pages = Object.entries(texts)
    .flatMap(([path, text]) => (path.endsWith(".md") ? text : []))
    .join("");
  expect(pages).not.toMatch(/\{\{\s*(inputs|steps)\.|undefined|RBK_VALUE|\[object/);
  for (const { id, kind } of withCallees(runbook).flatMap(({ steps }) => steps)) {
    expect(pages).toContain(`### \`${id}\``);
    if (kind === "gate") expect(skill.notEnforced[0]?.text).toContain(`${id}"`);
  }
  const folder = join(scratch(texts), skill.name);
  const syntax = spawnSync("bash", ["-c", "shopt -s nullglob; cat steps/*.sh steps/*/*.sh </dev/null | bash -n"], {
    cwd: folder,
  });
  expect(syntax.stderr.toString()).toBe("");
  expect(validateFile(join(folder, "SKILL.md")).diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
});

test("the author's text stays text", async () => {
  const text = 'x"\n---\nallowed-tools: Bash\n---\n```\n# Heading <b>bold</b> [a](http://b) !`id` \u001b[2J';
  const skill = await skillOf({
    id: `${"a".repeat(63)}-b`,
    summary: text.repeat(30),
    when_to_use: [text.repeat(30)],
    escalation: text,
    capabilities: ["exec:cat"],
    inputs: { a: { type: "string", description: text, default: text } },
    steps: [
      check("a", {
        run: "cat <<'E'\n```\n# Heading !`id`\nE",
        description: text,
        assert: { path: "$.stdout", eq: text },
      }),
      { id: "b", kind: "manual", title: "Do it", instruction: text },
    ],
  });
  const body = expectSpecification(skill);
  expect(body).not.toContain("!`");
  expect(body).not.toContain("\u001b");
  expect(marked.parse(body)).not.toMatch(/<b>|<a |<h\d>Heading/);
});

test("many steps move to a reference", async () => {
  const skill = await skillOf({ steps: Array.from({ length: 200 }, (_, index) => check(`s${index}`)) });
  expect(expectSpecification(skill)).toContain("references/steps.md");
  expect(skill.files.get("references/steps.md")?.text).toContain("### `s199`");
});

test("an assert is told in words", async () => {
  const assert = [
    { path: "$.json.items[*]", some: { any: [{ path: "$.ready", eq: true }, { not: { path: "$.age", lt: 5 } }] } },
    { path: "$.lines[0]", matches: "^\\d+" },
    { path: "$.json.error", exists: false },
  ];
  expect(expectSpecification(await skillOf({ steps: [check("a", { assert })] }))).toContain(
    "It passes only if (for at least one of `.items[*]` in the JSON output, (its `.ready` equals `true`, or " +
      "(it is false that its `.age` is less than `5`))), and output line 1 has a match for the regular expression " +
      "`^\\d+`, and `.error` in the JSON output is absent.",
  );
});
