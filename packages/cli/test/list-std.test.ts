// What the build found out about std/ must never outlast a change to it.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliEnvironment, ROOT } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/scratch.js";

const [CALLER, CALLEE] = ["std/kubernetes-maintain-node", "std/kubernetes-drain-node"];

/** A copy of the package, to tamper with. */
function installed() {
  const root = scratch();
  const parts = ["dist/parts", "dist/cli.js", "dist/rbk.js", "dist/package.json", "dist/std.json", "package.json"];
  for (const name of [...parts, "schemas", "std"]) cpSync(join(ROOT, name), join(root, name), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(root, "node_modules"));
  return {
    root,
    edit(name: string, from: string | RegExp, to: string) {
      writeFileSync(join(root, name), readFileSync(join(root, name), "utf8").replace(from, to));
    },
    list(env = {}) {
      const options = { cwd: scratch(), env: cliEnvironment(env), encoding: "utf8" } as const;
      const { stdout } = spawnSync(process.execPath, [join(root, "dist/rbk.js"), "list", "--json"], options);
      return Object.fromEntries(JSON.parse(stdout).map((entry) => [entry.name, entry]));
    },
  };
}

test("the listing is the same with the build's summary, with a damaged one and with none", () => {
  const { root, list } = installed();
  const listed = list();
  writeFileSync(join(root, "dist/std.json"), "{");
  expect(list()).toEqual(listed);
  rmSync(join(root, "dist/std.json"));
  expect(list()).toEqual(listed);
});

test("an edited runbook is judged anew, and so is one that calls it", () => {
  const { edit, list } = installed();
  edit(`${CALLEE}/runbook.yaml`, /^title: .*/m, "title: Edited\nbogus: 1");
  const listed = list();
  expect(listed[CALLEE]).toMatchObject({ title: "Edited", valid: false });
  expect(listed[CALLER]).toMatchObject({ valid: false, error: { rule: "invalid-call" } });
});

test("the summary is used, unless settings describe programs or are at fault", () => {
  const { root, edit, list } = installed();
  edit("dist/std.json", /"valid":true,"risk":"\w+"/g, '"valid":true,"risk":"summarized"');
  expect(list()[CALLER].risk).toBe("summarized");
  const settings = scratch({ "config.yaml": "programs:\n  zebra: { effect: read }\n" });
  expect(list({ RBK_CONFIG: join(settings, "config.yaml") })[CALLER].risk).toMatch(/^(write|destructive)$/);
  writeFileSync(join(root, "rbk.yaml"), "profil: R2");
  expect(list()[CALLER]).toMatchObject({ valid: false, error: { rule: "schema" } });
});
