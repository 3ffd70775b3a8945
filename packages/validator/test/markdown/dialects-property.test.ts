import fc from "fast-check";
import { validateRunbook } from "rbk/validator";
import { expect, test } from "vitest";

const PIECES = [
  "# Title",
  "## Steps",
  "### 1. Look at {thing}",
  "### 2.",
  "## Rollback",
  "## Verify",
  "## Purpose",
  "## Prerequisites",
  "## ",
  "<!-- kind: verify, timeout: 5 -->",
  "<!-- destructive: true, kind: manual -->",
  "> ⚠️ Take care.",
  "> 👤 Phone {who}.",
  "1. Check the pods.",
  "- Use {api_token} and {{inputs.other}}.",
  "Run `ls {folder}` and confirm it shows `a`.",
  "Run `rm -rf /srv/{folder}`. If it fails, roll back.",
  "Wait for approval, then restart it with $ARGUMENTS.",
  "```bash run\necho $HOST {{inputs.other}}\n```",
  "```bash destructive\nls\n```",
  "```bash background\nsleep 9\n```",
  "```py run\nprint('{{steps.a.b}}')\n```",
  '```sh run\nssh $HOST "rm $KEY"\n```',
  "```text expect\n{{any}} {{inputs.other}}\n```",
  "```sh run\nif (\n```",
  "```",
];
const HEAD =
  "---\ntitle: T\ninputs: [{name: HOST, default: -a b}, {name: KEY, secret: true}]\ninterpreters: {py: python3 -u}\n---\n";

test.each(["runsheets", "skill", "agent-skill"] as const)(
  "any %s page is valid, changes nothing unasked, and reads the same with CRLF",
  (from) => {
    const pages = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map((pieces) => HEAD + pieces.join("\n\n"));
    const property = fc.property(pages, (text) => {
      const { runbook, diagnostics } = validateRunbook(text, { file: "a.md", from });
      expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
      const changes = runbook?.steps.filter(({ kind, risk }) => /action|task/.test(kind) && risk !== "read");
      expect(changes?.filter(({ requiresApproval }) => !requiresApproval)).toEqual([]);
      expect(validateRunbook(text.replaceAll("\n", "\r\n"), { file: "a.md", from }).runbook?.text).toBe(runbook?.text);
    });
    fc.assert(property, { seed: 6, numRuns: 100 });
  },
);

test.each(["<pre>\nls\n</pre>", "```\na"])("a fence that rbk closes takes in none of the text after %j", (block) => {
  const text = `# A\n\n## Purpose\n\n${block}\n\nQuite another paragraph.\n\n## Steps\n\n### 1. Look\n\nRun \`ls\`.\n`;
  expect(validateRunbook(text, { file: "a.md", from: "skill" }).runbook?.summary).toBe(
    `${block}\n\nQuite another paragraph.`,
  );
});
