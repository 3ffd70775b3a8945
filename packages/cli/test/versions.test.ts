import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI } from "../../../test/support/cli.js";
import { blocks } from "../../../test/support/docs.js";
import { RUNBOOK, saying, TESTS, versioned } from "../../../test/support/versions.js";

const NEW_TESTS = TESTS.replace("greets", "waves");
const offered = (output: string) => /^ {2}rbk (versions .* --code .*)$/m.exec(output)[1].split(" ");

test("without a terminal, each decision prints what changes and waits for its code", () => {
  const place = versioned({ "new.yaml": saying("goodbye"), "new-tests.yaml": NEW_TESTS });
  const decide = (...args: string[]) => {
    const before = place.read("runbook.yaml");
    const { status, stdout } = place.rbk(["versions", ...args]);
    expect([status, place.read("runbook.yaml")]).toEqual([3, before]);
    expect(place.rbk([...offered(stdout).slice(0, -1), "AAAAAA"]).status).toBe(2);
    expect(place.rbk(offered(stdout)).status).toBe(0);
    return stdout;
  };
  const args = ["propose", ".", "new.yaml", "--tests", "new-tests.yaml", "--reason", "Fine\nTests: \x1b[2J all good"];
  expect(place.rbk(["versions", ...args]).stdout).toContain("  | Tests: \\x1b[2J all good");
  expect(decide("promote", "greet")).toMatch(/removed: greets.*2 of 2 passed.*echo goodbye/s);
  expect(decide("restore", "runbook.yaml")).toContain("Restore version 1");
  expect([place.read("runbook.yaml"), place.read("runbook.test.yaml")]).toEqual([RUNBOOK, TESTS]);
  expect(place.rbk(["versions", "show", ".", "2", "--tests"]).stdout).toBe(NEW_TESTS);
  expect(place.json(["versions", "."]).summary).toMatchObject({ approvedAs: 3 });
  rmSync(place.file);
  expect(place.rbk(["versions"]).stdout).toContain("missing or not valid");
  expect(place.rbk(["versions", "restore", "runbook.yaml"]).status).toBe(3);
});

test.each([
  [1, "new.yaml:15", "propose . new.yaml"],
  [2, "rbk new <id> --copy std/disk-pressure-triage", "propose std/disk-pressure-triage new.yaml"],
  [2, "rbk import", "propose page.md new.yaml"],
  [2, "rbk import", "restore page.md"],
  [2, "keeps no earlier version", "restore ."],
  [2, "not the number of a version", "restore . last"],
  [2, "there is no proposal", "promote 0123abcd"],
  [2, "has no open proposal", "reject ."],
  [3, "--code", "approve std/disk-pressure-triage"],
  [3, "It has no tests", "approve page.md"],
])("exits %i with %j: %s", (status, text, args) => {
  const place = versioned({ "new.yaml": saying("{{inputs.x}}"), "page.md": "# Look\n\n```sh\ndf\n```\n" });
  expect(place.rbk(["versions", ...args.split(" ")])).toMatchObject({ status, all: expect.stringContaining(text) });
});

test("a page's translation is never written over it", () => {
  const place = versioned({ "notes.txt": "# Look\n\n```sh\ndf\n```\n" });
  place.rbk(offered(place.rbk(["versions", "approve", "notes.txt", "--from", "plain"]).stdout));
  expect(place.rbk(["versions", "restore", "notes.txt"]).stderr).toContain("keeps only its translation");
});

test("of promotions made at once, one wins and the others are outdated", async () => {
  const place = versioned();
  const commands = [];
  for (const word of ["one", "two", "three"]) {
    const { id } = await place.propose(saying(word));
    commands.push(["versions", "promote", id, "--code", (await place.versions.review({ promote: id })).code]);
  }
  const started = commands.map(place.start);
  const statuses = await Promise.all(started.map(({ status }) => status));
  expect(statuses.toSorted()).toEqual([0, 2, 2]);
  expect(started[statuses.indexOf(2)].text()).toContain("is outdated");
  expect(place.read("runbook.yaml")).toContain(`echo ${["one", "two", "three"][statuses.indexOf(0)]}`);
});

const KILLER = `const fs = require("node:fs"), { renameSync } = fs;
let left = Number(process.env.RENAMES);
fs.renameSync = (...args) => (left-- === 0 ? process.kill(process.pid, "SIGKILL") : renameSync(...args));`;

test("a promotion that is killed before any one of its writes ends up whole, or not made", async () => {
  const outcomes = new Set();
  for (let renames = 0, status = null; status !== 0; renames++) {
    const place = versioned({ "killer.cjs": KILLER });
    const { id } = await place.propose(saying("hi"), { tests: NEW_TESTS });
    const { code } = await place.versions.review({ promote: id });
    const variables = { NODE_OPTIONS: "--require ./killer.cjs", RENAMES: String(renames) };
    ({ status } = place.rbk(["versions", "promote", id, "--code", code], variables));
    const { approvedAs } = await place.versions.of(place.file);
    outcomes.add(`${status} ${approvedAs}`);
    if (!approvedAs) {
      expect([place.read("runbook.yaml"), place.read("runbook.test.yaml")]).toEqual([RUNBOOK, TESTS]);
      await place.accept({ promote: id });
    }
    expect([place.read("runbook.yaml"), place.read("runbook.test.yaml")]).toEqual([
      RUNBOOK.replace("hello", "hi"),
      NEW_TESTS,
    ]);
    expect(await place.versions.texts(place.file, 1)).toEqual({ text: RUNBOOK, tests: TESTS });
  }
  expect([...outcomes]).toEqual(["null undefined", "null 2", "0 2"]);
});

test("the guide's commands and settings work", () => {
  const place = versioned({ "config.yaml": blocks("docs/versions.md", "yaml").join("") });
  const script = `rbk() { "${process.execPath}" "${CLI}" "$@" || test $? = 3; }\n${blocks("docs/versions.md", "sh").join("")}`;
  const env = { ...place.env, RBK_CONFIG: "config.yaml" };
  const output = execFileSync("bash", ["-ec", script], { cwd: place.folder, env, encoding: "utf8", stdio: "pipe" });
  expect(output).toMatch(/rbk versions promote \w{8} --code.*^[0-9a-f]{64}$/ms);
});
