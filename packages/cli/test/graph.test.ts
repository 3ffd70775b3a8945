import { execFileSync } from "node:child_process";
import { linkSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { graphStylesheet, renderSvg } from "rbk/render";
import { loadRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { ROOT } from "../../../test/support/cli.js";
import { action, book, check, manual, step, workplace } from "../../../test/support/runs.js";

const RUNBOOK = book([
  check("flaky", "false", { on_fail: { retry: 2, then: "approve" }, next: "unneeded" }),
  manual("unneeded", { next: "done" }),
  step("gate", "approve", { approves: ["change"] }),
  action("change", "false", { risk: "destructive", rollback_ref: "undo", on_fail: "rollback" }),
  step("rollback", "undo", { run: "true" }),
]);

const matches = (svg: string, pattern: RegExp) => [...svg.matchAll(pattern)].map((match) => match.slice(1).join(" "));
const taken = (svg: string) =>
  matches(svg, /class="rbk-edge [^"]*rbk-taken" data-from="(.*?)" data-to="(.*?)"/g).sort();
const statuses = (svg: string) => matches(svg, /data-step="(.*?)".*class="rbk-status"[^>]*>(.*?)</g).sort();

test("the picture is the library's, whatever the locale, and needs nothing from outside", async () => {
  const place = workplace({ "runbook.yaml": RUNBOOK });
  const { status, stdout, stderr } = place.rbk(["graph", "trial"], { LC_ALL: "tr_TR.UTF-8", TZ: "Asia/Tokyo" });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  const runbook = await loadRunbook(join(place.folder, "runbook.yaml"));
  expect(stdout).toBe(await renderSvg(runbook));
  expect(stdout).not.toMatch(/ (style|id|href)=|url\(|@import|<script|<foreignObject/);
  expect(await renderSvg(runbook, { stylesheet: false })).toBe(
    stdout.replace(`<style>${graphStylesheet()}</style>\n`, ""),
  );
});

test("--out takes the format from the name, and replaces an earlier graph", () => {
  const place = workplace({ "runbook.yaml": RUNBOOK, "a.SVG": '<svg class="rbk-graph"/>' });
  for (const out of [["a.SVG"], ["a.mmd"], ["a.txt", "--format", "svg"], ["a.txt", "--format", "mermaid"]])
    expect(place.rbk(["graph", "runbook.yaml", "--out", ...out])).toMatchObject({ status: 0, all: "" });
  expect(place.read("a.SVG")).toMatch(/^<svg /);
  expect(place.read("a.mmd")).toMatch(/^flowchart TD\n/);
  expect(place.read("a.txt")).toBe(place.read("a.mmd"));
});

test.each([
  [["runbook.yaml"], "names neither"],
  [["runbook.yaml", "--format", "svg"], "it is the runbook"],
  [["soft.svg"], "it is the runbook"],
  [["hard.svg"], "it is the runbook"],
  [["README.md", "--format", "mermaid"], "not a graph"],
  [["logo.svg"], "not a graph"],
  [["a.svg", "--format", "mermaid"], "change one of them"],
  [["missing/a.svg"], "no such file or folder"],
])("--out %j is refused", (out, why) => {
  const place = workplace({ "runbook.yaml": RUNBOOK, "README.md": "Mine.", "logo.svg": "<svg/>" });
  symlinkSync("runbook.yaml", join(place.folder, "soft.svg"));
  linkSync(join(place.folder, "runbook.yaml"), join(place.folder, "hard.svg"));
  expect(place.rbk(["graph", "runbook.yaml", "--out", ...out])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(why),
  });
  expect([place.read("runbook.yaml"), place.read("README.md")]).toEqual([RUNBOOK, "Mine."]);
});

test("an invalid runbook gets its diagnostics, and the old picture stays", () => {
  const place = workplace({ "runbook.yaml": book([manual("a", { next: "nowhere" })]), "a.svg": "old" });
  const result = place.rbk(["graph", "runbook.yaml", "--out", "a.svg"]);
  expect(result).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("unknown-target") });
  expect(place.read("a.svg")).toBe("old");
  expect(place.rbk(["graph"])).toMatchObject({ status: 2, stderr: expect.stringContaining("name a runbook") });
});

test("a run shows its path, its attempts, where it waits and how it ends", () => {
  const place = workplace({ "runbook.yaml": RUNBOOK });
  const { summary } = place.run();
  const waiting = place.rbk(["graph", "--run", summary.run]).stdout;
  expect(taken(waiting)).toEqual(["flaky approve", "flaky flaky"]);
  expect(statuses(waiting)).toEqual([
    "approve waiting for approval",
    "change not reached",
    "flaky failed · 3 attempts",
    "undo not reached",
    "unneeded not reached",
  ]);
  expect(place.rbk(["graph", "--run", summary.run, "--format", "mermaid"]).stdout).toContain("class s_approve current");

  place.approve(summary);
  expect(statuses(place.rbk(["graph", "--run", summary.run]).stdout)).toContain("approve waiting to be resumed");
  place.rbk(["resume", summary.run]);
  const ended = place.rbk(["graph", "runbook.yaml", "--run", summary.run]).stdout;
  expect(taken(ended)).toEqual(["approve change", "change rollback", "change undo", "flaky approve", "flaky flaky"]);
  expect(statuses(ended)).toEqual(expect.arrayContaining(["approve approved", "change failed", "undo passed"]));
  expect(ended).toContain(`run ${summary.run} · rolled back`);
});

test("decisions and calls have outcomes, and a run that waits inside a call says at which step", () => {
  const when = { path: "$.inputs.n", eq: 1 };
  const steps = [
    step("decision", "pick", { cases: [{ label: "one", when, next: "first" }], else: "abort" }),
    step("call", "first", { runbook: "./quick.yaml", on_fail: "abort" }),
    step("call", "outer", { runbook: "./inner.yaml", on_fail: "abort" }),
  ];
  const place = workplace({
    "runbook.yaml": book(steps, { inputs: { n: { type: "integer", default: 1 } } }),
    "quick.yaml": book([check("fine", "true")], { id: "quick" }),
    "inner.yaml": book([manual("plug-in")], { id: "inner" }),
  });
  const { stdout } = place.rbk(["graph", "--run", place.run().summary.run]);
  expect(statuses(stdout)).toEqual(["first passed", "outer waiting for a person at plug-in", "pick decided"]);
  expect(taken(stdout)).toEqual(["first outer", "pick first"]);
});

test("a decision says that it took its else, and a call that its rollback failed", () => {
  const when = { path: "$.inputs.n", eq: 2 };
  const steps = [
    step("decision", "pick", { cases: [{ label: "two", when, next: "done" }], else: "outer" }),
    step("call", "outer", { runbook: "./inner.yaml", on_fail: "abort" }),
    check("verify", "false", { on_fail: "rollback" }),
  ];
  const inner = [action("change", "true", { rollback_ref: "undo" }), step("rollback", "undo", { run: "false" })];
  const place = workplace({
    "runbook.yaml": book(steps, { inputs: { n: { type: "integer", default: 1 } } }),
    "inner.yaml": book(inner, { id: "inner" }),
  });
  const { stderr, summary } = place.run();
  for (const text of [stderr, place.rbk(["log", summary.run]).stdout])
    expect(text.match(/passed.*took "else"/g)).toHaveLength(1);
  expect(statuses(place.rbk(["graph", "--run", summary.run]).stdout)).toContain("outer rollback failed");
});

test("a run is drawn on the runbook that it pinned, and on no other", () => {
  const place = workplace({ "runbook.yaml": book([manual("first")]), "other.yaml": book([manual("other")]) });
  const { run } = place.run().summary;
  writeFileSync(join(place.folder, "runbook.yaml"), book([manual("edited")]));
  const edited = place.rbk(["graph", "runbook.yaml", "--run", run]);
  expect(statuses(edited.stdout)).toEqual(["first waiting for a person"]);
  expect(edited.stderr).toContain("has changed since the run started");
  expect(place.rbk(["graph", "other.yaml", "--run", run])).toMatchObject({ status: 2, stdout: "" });
});

test("the guide's examples work", () => {
  const guide = readFileSync(join(ROOT, "docs/graphs.md"), "utf8");
  const place = workplace();
  const results = matches(guide, /^rbk (graph .*)$/gm).map((line) => place.rbk(line.split(" ")));
  expect(results.map(({ status }) => status)).toEqual([0, 0]);
  const code = `${matches(guide, /^```js\n(.*?)^```/gms)[0]}process.stdout.write(svg + mermaid);`;
  const printed = execFileSync(process.execPath, ["--input-type=module", "-e", code], { cwd: ROOT, env: place.env });
  expect(String(printed)).toBe(place.read("graph.svg") + results[1]?.stdout);
});

test("a step that was denied says so, since it never ran", () => {
  const change = step("action", "change", { run: "true", requires_approval: true, on_fail: "review" });
  const place = workplace({ "runbook.yaml": book([change, step("gate", "review", {})]) });
  const { run } = place.run().summary;
  for (const command of ["deny", "resume", "deny", "resume"]) place.rbk([command, run]);
  expect(statuses(place.rbk(["graph", "--run", run]).stdout)).toEqual(["change denied", "review denied"]);
});
