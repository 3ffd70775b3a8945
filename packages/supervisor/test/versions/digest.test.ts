import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf, MemoryStore, Supervisor, sha256 } from "rbk/supervisor";
import { checksOf, loadRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { ROOT } from "../../../../test/support/cli.js";
import { book, check, step } from "../../../../test/support/runs.js";
import { scratch } from "../../../../test/support/scratch.js";
import { SecretFinder } from "../../src/versions/secrets.js";

const FILES = {
  "runbook.yaml": book([step("call", "inner", { runbook: "sub/inner.yaml", on_fail: "abort" })], { files: ["a.sh"] }),
  "sub/inner.yaml": book([check("look", "true")], { files: ["b.sh"] }),
  "a.sh": "echo é\necho a\n",
  "sub/b.sh": "echo b\n",
  "page.md": "# Look\n\n## Count\n\n```sh\ndf -h\n```\n",
};
const load = (files: Record<string, string>, name = "runbook.yaml") => loadRunbook(join(scratch(files), name));

test.each(["runbook.yaml", "page.md"])(
  "the digest of %s is the same elsewhere, and as Windows saves it",
  async (name) => {
    const saved = Object.entries(FILES).map(([file, text]) => [file, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
    expect(digestOf(await load(Object.fromEntries(saved), name))).toBe(digestOf(await load(FILES, name)));
  },
);

test("each file that it covers changes it, and no other does", async () => {
  const digests = [];
  for (const [name, text] of Object.entries(FILES))
    digests.push(digestOf(await load({ ...FILES, [name]: `${text}\n` })));
  expect(new Set(digests).size).toBe(5);
  expect(digests.at(-1)).toBe(digestOf(await load(FILES)));
});

test("settings hold digests, so they are made just as the spec says", async () => {
  const [outer, inner, a, b] = Object.values(FILES).map(sha256);
  expect(digestOf(await load(FILES))).toBe(sha256(`[["${outer}",[1],["${a}"]],["${inner}",[],["${b}"]]]`));
});

test("a journal records it, also for a run of the checks alone", async () => {
  const runbook = await load(FILES);
  const supervisor = new Supervisor({ store: new MemoryStore(), env: { HOME: scratch(), PATH: process.env.PATH } });
  for (const each of [runbook, checksOf(runbook)]) {
    const { history } = await supervisor.transcript((await supervisor.start(each)).id);
    expect(history.start.digest).toBe(digestOf(runbook));
  }
});

test("nothing in the standard library is taken for a secret", () => {
  const files = readdirSync(join(ROOT, "std"), { recursive: true, encoding: "utf8" }).filter((name) =>
    /yaml$/.test(name),
  );
  const lineIn = (name: string) =>
    new SecretFinder({}, []).lineIn(
      readFileSync(join(ROOT, "std", name), "utf8"),
      /test/.test(name) ? "tests" : "runbook",
    );
  expect(files.length).toBeGreaterThan(20);
  expect(files.filter(lineIn).map((name) => `${name}:${lineIn(name)}`)).toEqual([]);
});
