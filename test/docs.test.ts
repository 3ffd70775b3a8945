import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { LOCAL_READERS } from "../packages/supervisor/src/policy/readers.js";
import { cliEnvironment, ROOT, rbk } from "./support/cli.js";
import { blocks, expectExample, pages, read } from "./support/docs.js";
import { scratch } from "./support/scratch.js";

const anchorsOf = (page: string) =>
  (read(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const shipped: string[] = [...JSON.parse(read("package.json")).files, "README.md", "LICENSE", "package.json"];
const isShipped = (path: string) => shipped.some((entry) => `${path}/`.startsWith(`${entry}/`));

test("every link between pages leads somewhere, in the installed package too", () => {
  const broken = pages.flatMap((page) =>
    Array.from(
      read(page)
        .replace(/^```.*?^```|`[^`\n]*`/gms, "")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    )
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        if (isShipped(page) && !isShipped(target)) return true;
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(pages).toContain("README.md");
  expect(broken).toEqual([]);
});

test("the spec lists the built-in allowlist", () => {
  const listed = blocks("spec/settings.md", "text").find((block) => block.startsWith("arch"));
  expect(listed.trim().split(/\s+/)).toEqual([...LOCAL_READERS]);
});

test("the README's first command, after its install, validates the library and runs the main job", () => {
  const command = blocks("README.md", "sh")[0]
    .replace("npm ci && ", "")
    .replace("/var", scratch({ "logs/a": "x" }));
  const output = execFileSync("bash", ["-c", command], {
    cwd: ROOT,
    env: cliEnvironment(),
    encoding: "utf8",
    stdio: "pipe",
  });
  expect(output).toMatch(/are valid.*succeeded.*\/logs/s);
});

test("the README's diagnostic is what rbk prints for its runbook", () => {
  const { status, stdout } = rbk(["validate"], { cwd: scratch({ "runbook.yaml": blocks("README.md", "yaml")[0] }) });
  expect(status).toBe(1);
  expect(stdout).toContain(blocks("README.md", "text")[0]);
});

const examples = pages.flatMap((page) =>
  ["docs/library.md", "docs/browsing.md"].includes(page)
    ? blocks(page, "js").map((code, index) => ({ page, index, code }))
    : [],
);

test.each(examples)("example $index of $page prints what its comments say", ({ code }) => expectExample(code));

test("the dry run and the settings file in the guide to running are accepted", () => {
  const config = join(scratch({ "config.yaml": blocks("docs/running.md", "yaml")[0] }), "config.yaml");
  const { status, stdout } = rbk(blocks("docs/running.md", "sh")[0].trim().split(" ").slice(1), {
    env: { RBK_CONFIG: config },
  });
  expect(status).toBe(0);
  expect(stdout).toContain("exec:psql (allowed)");
});
