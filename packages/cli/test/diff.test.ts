import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { rbk } from "../../../test/support/cli.js";
import { completed } from "../../../test/support/runbooks.js";
import { scratch } from "../../../test/support/scratch.js";

const book = (step = {}, top = {}) =>
  JSON.stringify(completed({ ...top, steps: [{ id: "act", kind: "action", on_fail: "abort", ...step }] }));
const diff = (files, ...args) => rbk(["diff", ...args], { cwd: scratch(files) });

test("it exits 1 one way round and 0 the other", () => {
  const files = { "a.json": book({ requires_approval: true }), "b.json": book() };
  expect(diff(files, "a.json", "b.json")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^Can do more.*\n {2}act: no longer needs/),
  });
  const { status, stdout } = diff(files, "b.json", "a.json", "--json");
  const changes = [{ area: "approvals", step: "act", direction: "narrower", text: "now needs approval" }];
  expect([status, JSON.parse(stdout)]).toEqual([0, { widens: false, changes }]);
});

test("a version that is not valid, or not there, is neither a pass nor a widening", () => {
  const files = { "a.json": book(), "bad.json": book({ on_fail: "nowhere" }), "empty/x": "" };
  for (const args of [
    ["a.json", "bad.json"],
    ["bad.json", "a.json"],
    ["bad.json", "bad.json"],
  ])
    expect(diff(files, ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining("bad.json:1:") });
  for (const args of [
    ["a.json", "gone.json"],
    ["a.json"],
    ["empty", "empty"],
    ["HEAD", "a.json"],
    ["HEAD:a.json", "a.json"],
  ])
    expect(diff(files, ...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(/^rbk: [^\n]*\n$/) });
});

test("a runbook is named as elsewhere, and a page is compared by its commands", () => {
  expect(diff({}, "clock-drift", "std/clock-drift")).toMatchObject({
    status: 0,
    stdout: "Nothing changed in meaning.\n",
  });
  const page = (command) => `# Tidy\n\n## Mark it\n\n\`\`\`sh\n${command}\n\`\`\`\n`;
  const files = {
    "a.md": page("touch /srv/a"),
    "b.md": page("touch /srv/b"),
    "c.md": `\ufeff${page("touch /srv/a").replaceAll("\n", "\r\n")}`,
  };
  expect([diff(files, "a.md", "b.md").status, diff(files, "a.md", "c.md").status]).toEqual([1, 0]);
});

test.each([[{ files: ["go.sh"] }], [{}]])("a script's contents count, given %j", (top) => {
  const text = book({ run: "./go.sh", risk: "write", uses: [] }, { ...top, capabilities: ["exec:./go.sh"] });
  const files = (script) => ({ "a/runbook.json": text, "a/go.sh": "true", "b/runbook.json": text, "b/go.sh": script });
  expect(diff(files("true"), "a", "b").status).toBe(0);
  expect(diff(files("false"), "a", "b")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("go.sh has other"),
  });
});

test("a runbook's text stays text in a terminal and in Markdown", () => {
  const text =
    "\x1b[2J\u202e <img src=x> [a](http://e.test) @team #12 www.e.test `x` **b**\n```\n# Nothing widens\n</details>";
  const manual = (instruction, label) => [
    { id: "pick", kind: "decision", cases: [{ label, next: "do" }] },
    { id: "do", kind: "manual", instruction },
  ];
  const files = {
    "a.json": JSON.stringify(completed({ steps: manual("Go.", "Go") })),
    "b.json": JSON.stringify(completed({ steps: manual(text, text) })),
  };
  const { stdout } = diff(files, "a.json", "b.json");
  expect(stdout).toContain("\\x1b[2J\\u202e");
  expect(["\x1b", "\u202e", "\n# Nothing"].filter((piece) => stdout.includes(piece))).toEqual([]);
  const html = new MarkdownIt({ html: true, linkify: true }).render(
    diff(files, "a.json", "b.json", "--format", "markdown").stdout,
  );
  expect([...new Set(html.match(/(?<=<)\w+/g))].sort()).toEqual(["code", "h4", "li", "p", "pre", "strong", "ul"]);
  expect(html).toContain("@team");
  expect(html.replace(/<code.*?<\/code>/gs, "")).not.toMatch(/@team|#12|e\.test/);
});

test("the same text on both sides still differs by what it calls, and by its settings", () => {
  const call = book({ kind: "call", runbook: "callee.json" });
  const callees = { "a/callee.json": book({ requires_approval: true }), "b/callee.json": book() };
  expect(diff({ "a/runbook.json": call, "b/runbook.json": call, ...callees }, "a", "b").status).toBe(1);
  const text = book({ run: "zebra" }, { capabilities: ["exec:zebra"] });
  const files = {
    "a/runbook.json": text,
    "b/runbook.json": text,
    "a/rbk.yaml": "programs: { zebra: { effect: read } }",
  };
  const beside = (effect) => diff({ ...files, "b/rbk.yaml": `programs: { zebra: { effect: ${effect} } }` }, "a", "b");
  expect([beside("read").status, beside("write").status]).toEqual([0, 1]);
});
