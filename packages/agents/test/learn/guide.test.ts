import { expect, test } from "vitest";
import { rbk } from "../../../../test/support/cli.js";
import { blocks } from "../../../../test/support/docs.js";
import { history } from "./history.js";

const withoutIds = (text: string) => text.replace(/\b[0-9a-f]{8}\b(?!-)/g, "id");

test("the guide shows what `rbk learn` prints", async () => {
  const past = history({ "runbook.yaml": blocks("docs/learning.md", "yaml")[0] });
  const learn = (...flags: string[]) => rbk(["learn", "archive-log", ...flags], { cwd: past.folder, env: past.env });
  expect(learn()).toMatchObject({ status: 0, stdout: expect.stringContaining("3 more runs") });

  for (const [n, service] of ["web", "billing", "mail"].entries()) {
    const [log, lines] = [`logs/${service}.log`, 1200 + n];
    await past.play({
      inputs: { service },
      calls: [
        [`wc -l ${log}`, { stdout: `${lines} ${log}\n` }],
        [`gzip -k ${log}`, { durationMs: 8000 + 1500 * n }],
      ],
      captures: { lines },
    });
  }
  expect(JSON.parse(learn("--dry-run", "--json").stdout).proposal).toEqual({
    text: expect.stringContaining("gzip -k"),
  });
  expect(rbk(["versions", "--json"], { env: past.env }).stdout).not.toContain("runbook.yaml");
  expect(withoutIds(learn().stdout)).toBe(withoutIds(blocks("docs/learning.md", "text")[0]));
});
