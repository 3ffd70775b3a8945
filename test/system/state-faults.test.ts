// A state folder that is full, read-only or damaged. Each command does its work, or says what is wrong and where.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { markActive } from "rbk/agents";
import { Supervisor, sha256 } from "rbk/supervisor";
import { loadRunbook } from "rbk/validator";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { saying, versioned } from "../support/versions.js";

const EVENT = JSON.stringify({
  hook_event_name: "PreToolUse",
  session_id: "s",
  tool_name: "Bash",
  tool_input: { command: "ls" },
});

/** A run that has ended, one that waits and holds the folder's agents, and a proposal. */
async function inUse() {
  const place = versioned({ "new.yaml": saying("howdy"), "page.md": "# Look\n\n```sh\nls\n```\n" });
  const home = place.env.RBK_HOME as string;
  const supervisor = new Supervisor({ env: place.env, cwd: place.folder });
  const runbook = await loadRunbook(place.file);
  const [ended, waiting] = [await supervisor.start(runbook), await supervisor.start(runbook)];
  await ended.advance();
  await ended.answer({ choice: "done" });
  await ended.advance();
  await waiting.advance();
  markActive(supervisor, place.folder, waiting.id);
  const { id: proposal } = await place.propose(saying("hi"));
  const { code } = await place.versions.review({ promote: proposal });
  onTestFinished(() => void spawnSync("chmod", ["-R", "u+rwX", home]));
  const variables = {
    ENDED: ended.id,
    WAITING: waiting.id,
    PROPOSAL: proposal,
    CODE: code,
    MARKER: sha256(place.folder),
  };

  /** Runs each line without root's power to ignore permissions. Gives its exit code and all that it printed. */
  function each(lines: string[], { before = "", mounts = [] as string[] } = {}) {
    const script = `rbk() { "$NODE" "$CLI" "$@"; }; hook() { rbk hook claude-code <<< "$EVENT"; }; ${before}
      for line; do said=$(eval "$line" 2>&1); printf '%s\\0%s\\0' $? "$said"; done`;
    const box = ["--unshare-user", "--uid", "65534", "--cap-drop", "ALL", "--dev-bind", "/", "/", ...mounts];
    const { stdout, stderr } = spawnSync("bwrap", [...box, "bash", "-c", script, "bash", ...lines], {
      cwd: place.folder,
      env: { ...place.env, ...variables, NODE: process.execPath, CLI, EVENT },
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
      timeout: 200_000,
    });
    expect(stderr + stdout.replace(/[\s\S]*\0/, "")).toBe("");
    expect(stdout).not.toMatch(/unexpected error|^\s+at .*:\d+/m);
    const parts = stdout.split("\0");
    return Object.fromEntries(lines.map((line, index) => [line, `${parts[2 * index]} ${parts[2 * index + 1]}`]));
  }
  function expectEach(expected: Record<string, RegExp>, options?: Parameters<typeof each>[1]) {
    const matchers = Object.entries(expected).map(([line, pattern]) => [line, expect.stringMatching(pattern)]);
    expect(each(Object.keys(expected), options)).toEqual(Object.fromEntries(matchers));
  }
  return { ...place, home, expectEach };
}

const inHome = (damage: string) => ({ before: `(cd "$RBK_HOME" && ${damage})` });

test("on a full disk each command says so and leaves no half of a file, and pruning makes room", async () => {
  const place = await inUse();
  place.rbk(["graph", "runbook.yaml", "-o", "graph.svg"]);
  const disk = scratch();
  const before = `cp -r . '${disk}/project'; cp -r "$RBK_HOME" '${disk}/state'; cd '${disk}/project'
    export RBK_HOME='${disk}/state' TMPDIR='${disk}'; cat /dev/zero > ../filler 2>/dev/null`;
  const full = /^2 .*the disk is full/s;
  place.expectEach(
    {
      "rbk run runbook.yaml": full,
      "rbk new fresh": full,
      "rbk export --skill runbook.yaml": full,
      "rbk import page.md -o page.yaml": full,
      "rbk site": full,
      "rbk graph --run $ENDED -o graph.svg": full,
      "rbk test --junit results.xml": full,
      "rbk report $ENDED -o report.html": full,
      "rbk setup cursor": full,
      "rbk record work --hook": full,
      "rbk record work <<< ls": /^1 .*kind: check.*no file could be written/s,
      "rbk versions propose runbook.yaml new.yaml --reason Better": full,
      "rbk versions promote $PROPOSAL --code $CODE": full,
      [`diff -r -x rbk-site . '${place.folder}'`]: /^0 $/,
      "rbk prune --keep 0": /^0 Removed 1 run/,
      "rbk import page.md -o page.yaml ": /^0 /,
    },
    { before, mounts: ["--size", "262144", "--tmpfs", disk] },
  );
});

test("a read-only state folder can be read, and whatever would change it is refused", async () => {
  const place = await inUse();
  const refused = /^2 rbk: cannot .*\/rbk\b.*read-only/;
  place.expectEach(
    {
      "rbk status": /^0 .*waiting/s,
      "rbk log $ENDED": /^0 .*hello/s,
      "rbk learn runbook.yaml": /^0 greet: 2 runs/,
      "rbk run runbook.yaml": refused,
      "rbk answer $WAITING done": refused,
      "rbk versions promote $PROPOSAL --code $CODE": refused,
      hook: /^2 .*denied.*\/runs\/.*read-only/,
      "rbk prune --keep 0": /^1 Removed 0 runs.*read-only/s,
    },
    { mounts: ["--ro-bind", place.home, place.home] },
  );
});

test("damaged runs and stray files hide no other run, and are pruned only by name", async () => {
  const place = await inUse();
  const damages = [
    'echo x > "$run"',
    'ln -s nowhere "$run"',
    'mkdir "$run"',
    'mkdir -p "$run/journal.jsonl"',
    'mkdir "$run"; mkfifo "$run/journal.jsonl"',
    'mkdir "$run"; : > "$run/journal.jsonl"',
    `mkdir "$run"; printf '\\377\\0junk\\n' > "$run/journal.jsonl"`,
    'cp -r $ENDED "$run"; chmod 0 "$run/journal.jsonl"',
  ];
  const damage = `cd runs; ${damages.map((text, n) => `run=20200101-00000${n}-0000000${n}; ${text}`).join("; ")}
    touch notes .DS_Store; mkdir lost+found; echo x > $WAITING/driving.0; echo junk > $WAITING/bookmark
    mkdir -p $ENDED/scratch/shut/in; chmod -R a-w $ENDED/scratch`;
  place.expectEach(
    {
      "rbk status | awk '{ print $2 }' | sort | uniq -c | xargs": /^0 8 damaged 1 succeeded 1 waiting$/,
      "rbk learn runbook.yaml": /^0 greet: 2 runs/,
      hook: /^2 .*not at a task/,
      "rbk answer $WAITING done && rbk resume $WAITING": /^0 /,
      "rbk prune --keep 0": /^0 Removed 2 runs.*Spared 8 runs/s,
      'rbk prune $(cd "$RBK_HOME/runs"; echo 2020*)': /^0 Removed 8 runs/,
      'LC_ALL=C ls -A "$RBK_HOME/runs" | xargs': /^0 .DS_Store lost\+found notes$/,
    },
    inHome(damage),
  );
});

test.each([
  ["an empty marker", ": > agents/$MARKER", /marker .* is damaged.*can remove/],
  ["a garbled marker", "echo junk > agents/$MARKER", /marker .* is damaged.*can remove/],
  ["a marker that leads nowhere", "ln -sf nowhere agents/$MARKER", /no such file.*can remove/],
  ["markers that cannot be seen", "chmod 0 agents", /cannot be told.*agents.*permission/],
  ["a run that cannot be seen", "chmod 0 runs/$WAITING", /journal.jsonl: permission/],
  ["runs on a disk that is gone", "mv runs away; ln -s nowhere runs", /runs is a link that leads nowhere/],
])("an agent is not set free by %s", async (_name, damage, said) => {
  (await inUse()).expectEach({ hook: new RegExp(`^2 .*denied.*${said.source}`) }, inHome(damage));
});

test("output, versions and folders that cannot be used are named", async () => {
  const place = await inUse();
  for (const name of fs.readdirSync(join(place.home, "versions")))
    fs.writeFileSync(join(place.home, "versions", name, "history.json"), "junk");
  place.expectEach({
    "rbk versions runbook.yaml": /^2 .*history.json is damaged/,
    "rbk run runbook.yaml": /^3 /,
    'chmod 0 "$RBK_HOME"/runs/$ENDED/*.stdout; rbk report $ENDED': /^2 rbk: cannot read .*stdout: permission/,
    'rm -r "$RBK_HOME/agents"; touch "$RBK_HOME/agents"; rbk setup cursor --run $WAITING':
      /^2 .*cannot write in .*agents/s,
    "RBK_HOME=new.yaml rbk status": /^2 rbk: cannot list the runs in .*new.yaml.*not a folder/,
    "RBK_HOME=new.yaml rbk run runbook.yaml": /^2 rbk: cannot start a run in .*new.yaml/,
  });
});
