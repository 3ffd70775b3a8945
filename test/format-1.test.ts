// test/fixtures/format-1/ is what the first release read and wrote, with its runbooks in /srv/runbooks. Every later
// release must open it. Never change it: a new format gets a folder of its own.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, rbk } from "./support/cli.js";
import { scratch } from "./support/scratch.js";

const FIXTURE = join(ROOT, "test/fixtures/format-1");
const DIGEST = "8460a4a4230222b5cd5252606b2e5dcc72e11dabe582ce16ea0774bec3b251dc";
const MADE_IN = "/srv/runbooks";
const RUNS = readdirSync(join(FIXTURE, "state/runs")).sort();
const [TOUR, , , WAITING] = RUNS as [string, string, string, string];
const STATUSES = ["rolled_back", "succeeded", "aborted", "waiting"];
const RECORD_TYPES =
  `abort-requested answered approval-lapsed asked background-ended call-allowed call-denied call-finished
  expired note observed recovered resumed rollback-requested run-ended run-started secret-needed secret-recovered
  step-finished step-started`.split(/\s+/);

const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest("hex");
const linesOf = (file: string) => readFileSync(file, "utf8").trimEnd().split("\n");

function copy() {
  const root = scratch();
  cpSync(FIXTURE, root, { recursive: true });
  // Git keeps no empty folder.
  for (const run of RUNS) mkdirSync(join(root, "state/runs", run, "scratch"), { recursive: true });
  const cwd = join(root, "runbooks");
  const env = { RBK_HOME: join(root, "state"), RBK_CONFIG: join(root, "config.yaml") };
  const text = (args: string[], status = 0) => {
    const result = rbk(args, { cwd, env });
    expect(result.status, result.stderr).toBe(status);
    return result.stdout;
  };
  const json = (args: string[], status = 0) => JSON.parse(text([...args, "--json"], status));
  return { state: env.RBK_HOME, cwd, text, json };
}

/** `learn` and `versions` know a runbook by its path, so for them the state is put as if it had been made in the copy. */
function movedCopy() {
  const place = copy();
  const moved = (text: string) => text.replaceAll(MADE_IN, place.cwd);
  for (const run of RUNS) {
    const journal = join(place.state, "runs", run, "journal.jsonl");
    let hash = "";
    const lines = linesOf(journal).map((line) => {
      const body = moved(line.slice(0, line.lastIndexOf(',"hash":')));
      hash = sha256(`${hash}${body}}`);
      return `${body},"hash":"${hash}"}\n`;
    });
    writeFileSync(journal, lines.join(""));
  }
  const versionsOf = (folder: string) => join(place.state, "versions", sha256(`${folder}/greet.runbook.yaml`));
  renameSync(versionsOf(MADE_IN), versionsOf(place.cwd));
  const history = join(versionsOf(place.cwd), "history.json");
  writeFileSync(history, moved(readFileSync(history, "utf8")));
  return place;
}

test("the fixture is as it was released, and has every type of record", () => {
  const files = readdirSync(FIXTURE, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(FIXTURE, name)).isFile())
    .sort();
  expect(sha256(files.map((name) => `${sha256(readFileSync(join(FIXTURE, name)))}  ${name}\n`).join(""))).toBe(DIGEST);
  const records = RUNS.flatMap((run) => linesOf(join(FIXTURE, "state/runs", run, "journal.jsonl")));
  expect([...new Set(records.map((line) => JSON.parse(line).type))].sort()).toEqual(RECORD_TYPES);
});

test("its runs are listed", () => {
  const listed: { run: string; status: string }[] = copy().json(["status", "--all"]);
  expect(listed.map(({ run, status }) => [run, status]).sort()).toEqual(RUNS.map((run, at) => [run, STATUSES[at]]));
});

test("its finished run is shown by status, log, report and graph", () => {
  const { text, json } = copy();
  const steps: { id: string; outcome: string }[] = json(["status", TOUR]).steps;
  expect(steps.map(({ id, outcome }) => `${id} ${outcome}`)).toEqual([
    "count failed",
    ...["count", "look", "judge", "size", "investigate", "each/ping", "each/ping", "each"].map((id) => `${id} passed`),
    "object timed_out",
    ...["approve", "stamp", "tunnel"].map((id) => `${id} passed`),
    "verify failed",
    "unstamp passed",
  ]);
  const [log, report] = [text(["log", TOUR]), text(["report", TOUR])];
  for (const fact of ["Nobody came to review it.", "rm stamp.sh", "smudged", "Undo the drill."]) {
    expect(log).toContain(fact);
    expect(report).toContain(fact);
  }
  for (const output of ["not yet", "Grüße, password=[REDACTED]", "3 stamp.sh", "stamped with [REDACTED]"])
    expect(log).toContain(output);
  // This replays the journal, on the runbook that it pinned.
  expect(text(["graph", "--run", TOUR, "--format", "mermaid"])).toContain("Take the stamp back");
});

test("its waiting run takes the approval that it asked for, and goes on with what it had captured", () => {
  const { text, json } = copy();
  text(["approve", WAITING, "--code", json(["status", WAITING]).waiting.code]);
  expect(json(["resume", WAITING])).toMatchObject({ status: "succeeded", outputs: { word: "hello" } });
  expect(text(["log", WAITING])).toMatch(/\| hello world/);
});

test("its runbooks are valid under its settings, and pass their tests", () => {
  const { text, json } = copy();
  text(["validate", "."]);
  text(["test", "greet.runbook.test.yaml"]);
  expect(json(["run", "tour.runbook.yaml", "--dry-run"]).capabilities).toContainEqual({
    capability: "exec:./stamp.sh",
    verdict: "allowed",
  });
});

test("its runs are learnt from", () => {
  const { steps } = movedCopy().json(["learn", "tour.runbook.yaml", "--dry-run"]);
  expect(steps[0]).toMatchObject({ id: "count", visits: 1 });
});

test("its versions are listed, and one is restored", () => {
  const { cwd, text, json } = movedCopy();
  const { versions, proposals } = json(["versions", "list", "greet.runbook.yaml"]);
  expect(versions).toHaveLength(2);
  expect(proposals.map(({ status }: { status: string }) => status).sort()).toEqual(["open", "promoted", "rejected"]);
  const restore = ["versions", "restore", "greet.runbook.yaml"];
  text([...restore, "--code", json(restore, 3).code]);
  expect(readFileSync(join(cwd, "greet.runbook.yaml"), "utf8")).toContain("title: Say it\n");
});
