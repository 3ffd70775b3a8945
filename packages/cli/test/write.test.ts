import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cell, notebook } from "../../../test/support/notebook.js";

const withoutTimes = (text: string) => text.replace(/ (ran|ended|duration|run)=\S+/g, "");
const stored = (attributes: string, body: string) =>
  `<!-- md-runbook:output start ${attributes} -->\n\`\`\`text\n${body}\`\`\`\n<!-- md-runbook:output end -->\n`;

test("--write stores masked output through a link, keeps the mode, and clear gives back the bytes", () => {
  const script = 'printf "%s\\n%.4s\\e[0m%s\\n" "${secret:KEY}" "$KEY" "${KEY#corr}"; echo oops >&2';
  const page = `\ufeff# Título\r\n\n1. Look\r\n   ~~~~bash\n   ${script}\r\n   ~~~~`;
  const { folder, run, command, read } = notebook({ "real.md": page }, { KEY: "correct-horse" });
  chmodSync(join(folder, "real.md"), 0o640);
  symlinkSync("real.md", join(folder, "link.md"));
  expect(run(["link.md", "--write"]).status).toBe("succeeded");
  const lines = stored("exit=0 stderr=3", "[REDACTED]\n[REDACTED]\noops\n").trimEnd().split("\n");
  expect(withoutTimes(read("real.md"))).toBe(page + lines.map((line) => `\r\n   ${line}`).join(""));
  expect(read("real.md")).toMatch(/ ran=\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d ended=\S+ duration=\d+\.\d{3}s /);
  expect(command("clear", "link.md", "--dry-run").stdout).toBe("link.md: would remove the output of 1 block\n");
  expect(command("clear", "link.md")).toMatchObject({ status: 0, stdout: "link.md: removed the output of 1 block\n" });
  expect(readFileSync(join(folder, "real.md"))).toEqual(Buffer.from(page));
  expect(lstatSync(join(folder, "link.md")).isSymbolicLink()).toBe(true);
  expect(statSync(join(folder, "real.md")).mode & 0o777).toBe(0o640);
  expect(readdirSync(folder)).toEqual(["link.md", "real.md"]);
});

test("a resumed run adds its output, with failures, skips and withheld secrets marked", () => {
  const cells = [
    cell("bash expect=yes retry=2 every=0 continue-on-error", "echo no"),
    cell("bash capture-secret=PIN", "echo 12345678"),
    cell("bash confirm", "echo skipped"),
    cell("bash confirm expect-exit=1", "false"),
  ];
  const { run, read } = notebook({ "a.md": cells.join("") });
  expect(run(["a.md", "--write"], ["skip", "approve"]).status).toBe("succeeded");
  expect(withoutTimes(read("a.md")).replaceAll(" changed=no", "")).toBe(
    [
      stored("exit=0 check=failed attempts=2", "no\n"),
      stored("exit=0", "[withheld: the step captures a secret]\n"),
      stored("exit=skipped", ""),
      stored("exit=1 check=ok", ""),
    ]
      .map((output, index) => cells[index] + output)
      .join(""),
  );
});

test("--write-copy leaves the runbook alone, and --keep holds earlier runs", () => {
  const page = `${cell("bash", "echo one")}\n${cell("bash confirm", "echo two")}`;
  const { folder, run, read } = notebook({ "a.md": page });
  run(["a.md", "--write-copy"]);
  const [copy = "", ...others] = readdirSync(folder);
  expect([copy, others, read("a.md")]).toEqual([expect.stringMatching(/^a\.\d{8}-\d{6}\.md$/), ["a.md"], page]);
  expect(read(copy)).toMatch(/text\none\n[\s\S]*text\ntwo\n/);
  for (let count = 0; count < 3; count++) run(["a.md", "--keep", "1"]);
  expect(read("a.md").match(/^one$|1 previous run/gm)).toEqual(["one", "1 previous run", "one", "1 previous run"]);
});

test("a file that changes during the run is left as it is, and the output can be stored afterwards", () => {
  const page = cell("bash timeout=9", "echo 'A new line.' >> a.md; echo done");
  const { folder, command, read } = notebook({ "a.md": page });
  const started = command("run", "a.md", "--allow", "*", "--write", "--json");
  const { run, waiting } = JSON.parse(started.stdout);
  expect(started.stderr).toContain(`rbk resume ${run} --write\n`);
  command("approve", run, "--code", waiting.code);
  const refused = command("resume", run, "--allow", "*", "--write", "--json");
  expect([refused.status, JSON.parse(refused.stdout).status]).toEqual([1, "succeeded"]);
  expect(refused.stderr).toContain("was not stored in a.md: it has changed since rbk read it");
  expect(read("a.md")).toBe(`${page}A new line.\n`);

  expect(command("resume", run, "--write").status).toBe(0);
  expect(withoutTimes(read("a.md"))).toBe(`${page}${stored("exit=0", "done\n")}A new line.\n`);
  writeFileSync(join(folder, "a.md"), cell("bash timeout=9", "echo other"));
  expect(command("resume", run, "--write")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("have changed"),
  });
});

test("--write refuses YAML before anything runs", () => {
  const { command } = notebook({ "a.yaml": "{rbk: 1, id: a, title: Ask, steps: [{id: a, kind: gate, title: Ask}]}" });
  expect(command("run", "a.yaml", "--write")).toMatchObject({ status: 2, stderr: expect.stringContaining("Markdown") });
});

test("a runbook of several files gets output in each, and clear finds them in a folder", () => {
  const files = {
    "runbooks/a/runbook.md": "---\ntitle: Greet\n---\n",
    "runbooks/a/steps/010-hi.md": `${cell("sh run", "echo hi")}${cell("text expect", "hi")}`,
    "runbooks/a/verify.md": cell("sh run", "echo fine"),
    "runbooks/b.md": "Run `uname`, and then run `id -u`.\n",
  };
  const { run, command, read } = notebook(files);
  expect(command("run", "runbooks/a", "--write-copy").stderr).toContain("several files");
  for (const runbook of ["runbooks/a", "runbooks/b.md"]) expect(run([runbook, "--write"]).status).toBe("succeeded");
  const texts = () => Object.keys(files).map(read);
  expect(texts().map((text) => text.split("output start").length - 1)).toEqual([0, 1, 1, 2]);
  expect(command("clear", ".").status).toBe(0);
  expect(texts()).toEqual(Object.values(files));
});
