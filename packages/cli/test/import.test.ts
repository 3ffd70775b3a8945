import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rbk } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/scratch.js";

const block = (command: string, info = "sh") => `\`\`\`${info}\n${command}\n\`\`\`\n`;
const GREET = `# Greet\n\nSay hello:\n\n${block("echo <greeting>")}`;
const READ_NOTE = `# Read the note\n\n${block("cat ./note.txt")}`;
const CALL = `# Call\n\n${block("", "runbook src=../read.md")}`;

function project(files: Record<string, string | Uint8Array>) {
  const cwd = scratch(files);
  return {
    rbk: (line: string, input?: string) => rbk(line.split(" "), { cwd, input }),
    read: (name: string) => readFileSync(join(cwd, name), "utf8"),
    has: (name: string) => existsSync(join(cwd, name)),
    remove: (name: string) => rmSync(join(cwd, name)),
  };
}

test("it prints YAML of the same graph, and reports its guesses with their lines", () => {
  const { status, stdout, stderr } = project({ "greet.md": GREET }).rbk("import greet.md");
  expect(status).toBe(0);
  expect(stdout).toMatch(/^# yaml-language-server: \$schema=.*runbook.schema.json\nrbk: 1\nid: greet\n/);
  expect(stderr).toMatch(/^greet.md:[56]: (guessed|added): .*greeting/m);
  const both = project({ "greet.md": GREET, "greet.yaml": stdout });
  const plan = (file: string) => both.rbk(`show ${file} --json`).stdout.replaceAll(file, "");
  expect(plan("greet.yaml")).toBe(plan("greet.md"));
  expect(plan("greet.yaml")).toContain("inputs.greeting");
});

test("it reads standard input, and gives JSON", () => {
  const { stdout, stderr } = project({}).rbk("import - --json", GREET);
  expect(stderr).toBe("");
  expect(JSON.parse(stdout).results).toMatchObject([{ status: "imported", format: "plain", runbook: { id: "greet" } }]);
});

test("a folder keeps its tree, a bad page stops no other, and nothing is overwritten", () => {
  const { rbk, read, has } = project({
    "docs/a-latin1.md": Buffer.from("# Caf\xe9\n", "latin1"),
    "docs/b.md": GREET,
    "docs/deep/c.runbook.md": GREET,
    "docs/own.runbook.yaml": "rbk: 1",
    "docs/README.md": GREET,
    "out/b.runbook.yaml": "mine",
  });
  const { status, stdout, stderr } = rbk("import docs --out out");
  expect([status, stdout, read("out/b.runbook.yaml")]).toEqual([2, "", "mine"]);
  expect(["deep/c", "a-latin1", "own", "README"].map((name) => has(`out/${name}.runbook.yaml`))).toEqual([
    true,
    false,
    false,
    false,
  ]);
  expect(stderr).toContain("out/b.runbook.yaml already exists");
  expect(stderr).toContain(
    "Not taken for runbooks: docs/README.md.\nNot valid: docs/a-latin1.md.\nCould not be imported: docs/b.md.\nImported 1 of 3 runbooks into out",
  );
  expect(rbk("import docs/a-latin1.md")).toMatchObject({ status: 1, stdout: "" });
});

test("relative paths and calls work from the new place", () => {
  const { rbk, read, remove } = project({
    "a/read.md": READ_NOTE,
    "a/note.txt": "a quokka",
    "a/b/call.md": CALL,
    "a/greet.md": GREET,
  });
  expect(rbk("import a/read.md").stderr).toContain("saved beside the page");
  expect(rbk("import a/b/call.md --out alone.yaml").status).toBe(0);
  expect(read("alone.yaml")).toContain("runbook: ./a/read.md");
  expect(rbk("run alone.yaml").stderr).toContain("a quokka");

  expect(rbk("import a --out x/y").stderr).toMatch(/^a\/read.md:\d: added: a `cwd`/m);
  expect(read("x/y/greet.runbook.yaml")).not.toContain("cwd");
  remove("a/read.md");
  expect(rbk("run x/y/b/call.runbook.yaml")).toMatchObject({ status: 0, stderr: expect.stringContaining("a quokka") });
});

test("a folder that is an input's default is the same folder from the new place", () => {
  const { rbk, read } = project({ "s/SKILL.md": "---\nname: tidy\ndescription: Tidies.\n---\nTidy the logs.\n" });
  const folderIn = (yaml: string) => /workdir: .*default: ([^ ]+) /.exec(yaml)?.[1] as string;
  const before = join("s", folderIn(rbk("import s").stdout));
  expect(rbk("import s --out x/y/z").status).toBe(0);
  expect(join("x/y/z", folderIn(read("x/y/z/runbook.yaml")))).toBe(before);
});

test("an import beside its page takes the page's place, and says that its tests must follow", () => {
  const { rbk } = project({ "runbooks/greet.md": GREET, "runbooks/greet.test.yaml": "tests: []" });
  expect(rbk("import runbooks --out runbooks").stderr).toContain("greet.runbook.test.yaml");
  expect(rbk("validate").stdout).toContain("1 runbook is valid");
  expect(JSON.parse(rbk("show greet --json").stdout).name).toBe("runbooks/greet.runbook.yaml");
});

test.each([
  ["import docs", "holds 2 runbooks; give a folder for them with --out"],
  ["import docs --out one.yaml", "holds 2 runbooks"],
  ["import docs/c.md", "no such file"],
  ["import docs/a.md --out docs/b.md", "--out takes a folder or a .yaml file"],
  ["import docs/a.md --out file", "cannot write file/a.runbook.yaml"],
  ["import file", "give its format with --from"],
  ["import docs/a.md --from wiki", "give plain"],
  ["import other --out x", "such as other/README.md, name it"],
])("%s is refused", (line, message) => {
  const { rbk } = project({ "docs/a.md": GREET, "docs/b.md": GREET, "other/README.md": GREET, file: "" });
  expect(rbk(line)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("each command takes a page by its number, id or name, and --from", () => {
  const { rbk } = project({
    "runbooks/04-ReadNote.md": READ_NOTE,
    "runbooks/note.txt": "a quokka",
    "notes.txt": GREET,
  });
  expect(rbk("run 4").stderr).toContain("a quokka");
  expect(rbk("graph 04-readnote --format mermaid").stdout).toContain("Read the note");
  expect(rbk("show 04-ReadNote").stdout).toContain("rbk run runbooks/04-ReadNote.md");
  expect(rbk("validate notes.txt").status).toBe(1);
  for (const command of ["validate", "graph", "run --input greeting=x"])
    expect(rbk(`${command} notes.txt --from plain`).status).toBe(0);
  expect(rbk("show notes.txt --from plain").stdout).toContain("rbk run notes.txt --from plain");
});

test("a page has tests, whose missed edges are shown at its lines", () => {
  const tests = "tests:\n  - { name: skips, answers: { clean: skip }, expect: { status: succeeded } }\n";
  const { rbk } = project({ "runbooks/a.md": `# A\n\n## Clean\n\n${block("rm old")}`, "runbooks/a.test.yaml": tests });
  expect(rbk("test").status).toBe(0);
  expect(JSON.parse(rbk("test a --json").stdout).files[0].coverage.missed).toMatchObject([
    { file: "runbooks/a.md", line: 5 },
  ]);
});

test("rbk new copies a page as YAML, and leaves a page that is called as it is", () => {
  const caller = {
    ...{ rbk: 1, id: "caller", title: "Call", capabilities: ["exec:cat"] },
    steps: [{ id: "read", kind: "call", title: "Read", runbook: "read.md", on_fail: "abort" }],
  };
  const { rbk, has } = project({
    "a/read.md": READ_NOTE,
    "a/note.txt": "a quokka",
    "a/runbook.json": JSON.stringify(caller),
  });
  for (const [id, from] of Object.entries({ one: "a/read.md", two: "a" })) {
    expect(rbk(`new ${id} --copy ${from}`).status).toBe(0);
    expect(rbk(`run ${id}`).stderr).toContain("a quokka");
  }
  expect([has("one/runbook.yaml"), has("two/read.md")]).toEqual([true, false]);
});
