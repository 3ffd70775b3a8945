import { relative } from "node:path";
import { expect } from "vitest";
import { scratch } from "../../../test/support/scratch.js";
import { findRunbooks, openLibrary } from "../src/index.js";

const PAGE = "# A page\n\n```sh\ntrue\n```\n";
export const PI = JSON.stringify({
  ...{ schemaVersion: 1, name: "audit-disks", version: "1", description: "Audits the disks.", invocation: "explicit" },
  ...{ requiredCapabilities: ["read"], allowedEffectClasses: ["filesystem.read"] },
});
export const words = (text: string) => text.trim().split(/\s+/);
const contentOf = (name: string) => (name.endsWith("runbook.json") ? PI : name.endsWith("yaml") ? "rbk: 1" : PAGE);
export const treeOf = (names: string[], more = {}) =>
  scratch({ ...Object.fromEntries(names.map((name) => [name, contentOf(name)])), ...more });

const FOUND = words(`
  app/runbook.md app/deploy.runbook.md web/RUNBOOK.md docs/ops/restore.md docs/ops/deep/er.markdown
  runbooks/01-deploy.md runbooks/db/failover.md runbooks/rollback.md runbooks/security.md runbooks/steps/own.md
  runbooks/plain/runbook.md runbooks/plain/rollback.md runbooks/rebuild-vm-template.md runbooks/update-index.md
  runbooks/sheet/runbook.md runbooks/skill/SKILL.md runbooks/pi/runbook.json .pi/runbooks/candidates/a/runbook.json
  both/runbook.yaml runbooks/moved.runbook.yaml imported-pi/runbook.yaml`);
const LEFT_ALONE = words(`
  README.md docs/design.md docs/ops-old/x.md app/._x.runbook.md skills/a/SKILL.md node_modules/x/runbooks/a.md
  runbooks/README.md runbooks/readme.de.md runbooks/index.md runbooks/db/_index.md runbooks/CONTRIBUTING.md
  runbooks/TEMPLATE.md runbooks/00-runbook-template.md runbooks/alert.template.md runbooks/templates/alert.md
  runbooks/.runbook-logs/1.md runbooks/01-deploy.20270102-090000.md app/deploy.runbook.20270102-090000-2.md
  runbooks/sheet/steps/010-a.md runbooks/sheet/verify.md runbooks/sheet/rollback.md runbooks/skill/references/a.md
  runbooks/pi/RUNBOOK.md runbooks/pi/notes/a.md .pi/runbooks/candidates/a/SKILL.md
  both/runbook.md runbooks/moved.md imported-pi/runbook.json imported-pi/RUNBOOK.md`);

/** Runbooks of every kind, among pages that are not runbooks. */
export const mixedTree = () => treeOf([...FOUND, ...LEFT_ALONE], { "docs/rbk.yaml": "runbooks: [./ops/]" });

export async function expectOnlyRunbooksFound(folder: string) {
  const { entries } = await openLibrary(folder);
  const listed = entries.filter(({ origin }) => origin === "project").map(({ name }) => name);
  const found = findRunbooks(folder).files.map((file) => relative(folder, file));
  expect(found.sort()).toEqual(FOUND.toSorted());
  expect(listed.sort()).toEqual(FOUND.toSorted());
}
