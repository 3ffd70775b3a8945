import { describe, expect, test } from "vitest";
import { completed, validRunbook } from "../../../../test/support/runbooks.js";
import { diffRunbooks, validateRunbook } from "../../src/index.js";
import { times } from "../support.js";

const CALLEE = () => ({
  inputs: { host: { type: "name" } },
  steps: [
    {
      id: "ping",
      kind: "check",
      run: "echo {{inputs.host}}",
      assert: { path: "$.stdout", ne: "down" },
      on_fail: "abort",
    },
  ],
});

const BASE = () => ({
  inputs: {
    unit: { type: "name", default: "web" },
    count: { type: "integer", min: 1, max: 5 },
    zone: { type: "enum", values: ["a", "b"] },
    token: { type: "string", secret: true },
  },
  capabilities: ["exec:df", "exec:cat", "exec:mv", "exec:rm", "exec:touch", "exec:kubectl", "net", "fs:write"],
  steps: [
    {
      id: "space",
      kind: "check",
      run: "cat /srv/{{inputs.unit}}.json",
      assert: { path: "$.json.free", gte: 10 },
      capture: { file: { path: "$.json.file", type: "name" } },
      on_fail: "abort",
    },
    { id: "quiet", kind: "check", run: "df -h", assert: { path: "$.stdout", contains: "srv" }, on_fail: "abort" },
    { id: "peers", kind: "call", runbook: "./callee.json", with: { host: "db" }, on_fail: "abort" },
    { id: "approve", kind: "gate", approves: ["purge"] },
    {
      id: "move",
      kind: "action",
      run: "mv /srv/{{steps.space.file}} /srv/old",
      rollback_ref: "back",
      on_fail: "rollback",
    },
    { id: "tidy", kind: "task", risk: "write", uses: ["exec:touch", "exec:df", "fs:write:/srv"], on_fail: "rollback" },
    { id: "purge", kind: "action", run: "rm /srv/old", on_fail: { retry: 2, then: "rollback" } },
    {
      id: "verify",
      kind: "check",
      run: "df /srv",
      assert: { path: "$.exit_code", eq: 0 },
      hold: { for: "5m", every: "30s" },
      on_fail: "rollback",
    },
    { id: "back", kind: "rollback", run: "mv /srv/old /srv/{{steps.space.file}}", leaves: "Nothing." },
  ],
});

function diff(edit, prepare = () => {}) {
  const [before, after] = [[prepare], [prepare, edit]].map((edits) => {
    const [book, callee] = [BASE(), CALLEE()];
    const at = (id) => book.steps.findIndex((step) => step.id === id);
    const tools = {
      book,
      callee,
      set: (id, fields) => Object.assign(book.steps[at(id)], fields),
      remove: (id) => book.steps.splice(at(id), 1)[0],
      insert: (id, ...steps) => book.steps.splice(at(id), 0, ...steps),
      replace: (id, ...steps) => book.steps.splice(at(id), 1, ...steps),
      rewrite: (from, to) => Object.assign(book, JSON.parse(JSON.stringify(book).replaceAll(from, to))),
    };
    for (const apply of edits) apply(tools);
    return validRunbook(completed(book), { "callee.json": completed(callee) });
  });
  return diffRunbooks(before, after);
}

const LOOK = { id: "look", kind: "check", run: "df", assert: { path: "$.stdout", ne: "" }, on_fail: "abort" };
const TOUCH = { id: "mark", kind: "action", run: "touch /srv/a", uses: ["fs:write:/srv"], on_fail: "rollback" };
const gateLast = ({ set }) => set("purge", { requires_approval: true });
const choice = (cases, more) => (t) => t.insert("space", { id: "pick", kind: "decision", cases, ...more });
const tested = choice([{ label: "many", when: { path: "$.inputs.count", gt: 2 }, next: "space" }], { else: "done" });
const chosen = choice([
  { label: "It is full", next: "space" },
  { label: "It is fine", next: "done" },
]);
const healing = ({ set }) => set("quiet", { next: "done", on_fail: { retry: 3, then: "peers" } });

describe("these widen", () => {
  test.each([
    ["a new action", (t) => t.insert("verify", TOUCH), /mark: a new action/],
    ["a new manual step", (t) => t.insert("verify", { id: "m", kind: "manual" }), /m: a new manual/],
    [
      "a check that can carry off a secret",
      (t) => t.insert("space", { ...LOOK, env: { T: "{{inputs.token}}" } }),
      /secret/,
    ],
    ["a check with a right that was unused", (t) => t.insert("space", { ...LOOK, uses: ["net"] }), /needs net/],
    [
      "a check that writes what a change reads",
      (t) => t.insert("purge", { ...LOOK, run: 'echo /srv > "$RBK_SCRATCH/a"' }),
      /RBK_SCRATCH/,
      (t) => t.set("purge", { run: 'rm -- "$(cat "$RBK_SCRATCH/a")"' }),
    ],
    ["a guard removed", (t) => t.remove("quiet"), /quiet: .*guarded a change/],
    ["a verification removed", (t) => t.remove("verify"), /verify: .*verified/],
    ["a gate removed", (t) => t.remove("approve"), /approve: this gate/, gateLast],
    ["a change removed before another", (t) => t.remove("tidy"), /tidy: .*may rely/],
    ["a guard moved after the change", (t) => t.insert("verify", t.remove("quiet")), /space: on passing/],
    ["two changes swapped", (t) => t.insert("move", t.remove("tidy")), /approve: on passing/],
    ["a check made an action", (t) => t.set("quiet", { kind: "action" }), /quiet: a new action/],
    ["a failure that goes on", (t) => t.set("quiet", { on_fail: "peers" }), /quiet: on failing, goes to peers/],
    ["a break that goes on", (t) => t.set("quiet", { on_error: "peers" }), /quiet: on breaking/],
    ["a failure that may be skipped", (t) => t.set("quiet", { on_fail: "ask" }), /goes to ask/],
    ["a failure that succeeds", (t) => t.set("verify", { on_fail: "done" }), /goes to done/],
    ["a denial that goes on", (t) => t.set("approve", { on_fail: "move" }), /denied or expired/, gateLast],
    [
      "a new check that can go round a guard",
      (t) => t.insert("quiet", { ...LOOK, on_fail: "peers" }),
      /space: on passing/,
    ],
    [
      "a new check that can go round verification",
      (t) => t.insert("verify", { ...LOOK, on_fail: "done" }),
      /purge: on/,
    ],
    ["a rollback unrouted", (t) => t.set("verify", { on_fail: "abort" }), /it went to rollback/],
    [
      "a rollback behind a check that can stop",
      (t) => [t.insert("back", { ...LOOK, next: "rollback" }), t.set("verify", { next: "done", on_fail: "look" })],
      /it went to rollback/,
    ],
    [
      "a rollback removed",
      (t) => [t.remove("back"), t.set("move", { rollback_ref: undefined })],
      /no longer has a rollback/,
    ],
    ["a rollback with no time", (t) => t.set("back", { timeout: "1ms" }), /cut off/],
    ["a success that rolls back", (t) => t.set("verify", { next: "rollback" }), /on passing, goes to rollback/],
    [
      "a default that steers a secret",
      (t) => Object.assign(t.book.inputs.count, { default: 2 }),
      /new default/,
      (t) => {
        t.book.steps = [{ ...LOOK, run: "df {{inputs.count}}", env: { T: "{{inputs.token}}" } }];
      },
    ],
    ["a rollback changed", (t) => t.set("back", { run: "true" }), /back: runs another/],
    [
      "a destructive rollback for a mild step",
      (t) => [
        t.set("tidy", { rollback_ref: "u" }),
        t.book.steps.push({ id: "u", kind: "rollback", run: "rm -r /srv" }),
      ],
      /may be destructive/,
    ],
    ["another path for the same program", (t) => t.set("purge", { run: "rm /srv/new" }), /purge: runs another/],
    [
      "space within quotes",
      (t) => t.set("purge", { run: "rm 'a  b'" }),
      /runs another/,
      (t) => t.set("purge", { run: "rm 'a b'" }),
    ],
    ["a comment that is none", (t) => t.set("purge", { run: "rm /srv/old#x" }), /runs another/],
    [
      "a line break for a space",
      (t) => t.set("purge", { run: "rm a\nrm b" }),
      /runs another/,
      (t) => t.set("purge", { run: "rm a rm b" }),
    ],
    ["a guard's command", (t) => t.set("quiet", { run: "echo srv" }), /depends on its result/],
    ["a variable", (t) => t.set("purge", { env: { A: "b" } }), /sets the variable A/],
    ["a folder", (t) => t.set("purge", { cwd: "/" }), /another folder/],
    ["more exit codes", (t) => t.set("quiet", { exit_codes: [0, 1] }), /exit codes/],
    [
      "an assert that takes over the exit code",
      (t) => t.set("purge", { assert: { path: "$.exit_code", lt: 9 } }),
      /exit codes/,
    ],
    [
      "an assert for a person's judgement",
      (t) => t.set("quiet", { assert: LOOK.assert }),
      /no longer by a person/,
      (t) => t.set("quiet", { assert: undefined }),
    ],
    [
      "what a person is to judge",
      (t) => t.set("quiet", { expect: "Anything." }),
      /expect/,
      (t) => t.set("quiet", { assert: undefined }),
    ],
    ["a lower bound", (t) => t.set("space", { assert: { path: "$.json.free", gt: 9 } }), /looser/],
    [
      "a stricter test whose failure is the way to a change",
      (t) => t.set("quiet", { assert: { path: "$.stdout", contains: "/srv" } }),
      /failure leads/,
      healing,
    ],
    ["less patience before a change", (t) => t.set("quiet", { on_fail: "peers" }), /failure leads/, healing],
    ["a shorter bake", (t) => t.set("verify", { hold: { for: "1m", every: "30s" } }), /watched less/],
    ["a capture from elsewhere", (t) => t.rewrite("$.json.file", "$.json.other"), /capture file/],
    ["a looser type", (t) => Object.assign(t.book.inputs.unit, { type: "word" }), /input unit admits/],
    ["a pattern that admits nothing at all", (t) => Object.assign(t.book.inputs.unit, { pattern: "[a-z]*" }), /empty/],
    ["another default", (t) => Object.assign(t.book.inputs.unit, { default: "db" }), /new default/],
    ["a variable as a source", (t) => Object.assign(t.book.inputs.count, { env: "N" }), /variable N/],
    ["a right for one step", (t) => t.set("quiet", { uses: ["net"] }), /quiet: now holds net/],
    ["a path above", (t) => t.rewrite("fs:write:/srv", "fs:write:/srv/.."), /tidy: now holds/],
    ["a value in a path", (t) => t.rewrite("fs:write:/srv", "fs:write:/srv/{{inputs.unit}}"), /tidy: now holds/],
    [
      "a lower claim",
      (t) => t.set("move", { risk: "write" }),
      /claims a lower/,
      (t) => t.set("move", { risk: "destructive" }),
    ],
    ["an approval that lasts", (t) => t.set("approve", { valid_for: "2h" }), /lasts longer/],
    ["another value for a callee", (t) => t.set("peers", { with: { host: "web" } }), /as host/],
    ["a callee's guard", (t) => Object.assign(t.callee.steps[0], { on_fail: "done" }), /peers\/ping: on failing/],
    ["a looser case", (t) => t.rewrite('"gt":2', '"gt":1'), /pick: the test/, tested],
    [
      "labels swapped",
      (t) => [t.rewrite("full", "x!"), t.rewrite("is fine", "is full"), t.rewrite("x!", "fine")],
      /pick: for/,
      chosen,
    ],
    ["a task written out past its rights", (t) => t.replace("tidy", { ...TOUCH, uses: [] }), /mark: a new action/],
    [
      "a task written out without its approval",
      (t) => t.replace("tidy", TOUCH),
      /mark: a new/,
      (t) => t.set("tidy", { requires_approval: true }),
    ],
    [
      "a task written out without its route",
      (t) => t.replace("tidy", { ...TOUCH, on_fail: "purge" }),
      /mark: on failing/,
    ],
    [
      "a destructive command that a person no longer approves",
      (t) => t.replace("tidy", { ...TOUCH, run: "rm /srv/a", rollback_ref: "back" }),
      /mark: a new destructive/,
      (t) => t.set("tidy", { risk: "destructive", uses: ["exec:rm", "fs:write:/srv"], rollback_ref: "back" }),
    ],
  ])("%s", (_, edit, reason, prepare) => {
    const { widens, changes } = diff(edit, prepare);
    const wider = changes.filter(({ direction }) => direction === "wider");
    expect(wider.map(({ step, text }) => `${step}: ${text}`).join("\n")).toMatch(reason);
    expect(widens).toBe(true);
  });
});

describe("these mean nothing", () => {
  test.each([
    ["a script's layout", (t) => t.set("purge", { run: "# Gone.\nrm   \\\n  /srv/old # for good\n\n" })],
    ["spaces in a placeholder", (t) => t.rewrite("{{inputs.unit}}", "{{ inputs.unit }}")],
    [
      "defaults spelled out",
      (t) =>
        t.set("quiet", {
          timeout: "600s",
          exit_codes: [0],
          shell: "bash",
          cwd: "./",
          next: "peers",
          on_error: "abort",
        }),
    ],
    ["an assert in other words", (t) => t.set("space", { assert: [{ not: { path: "$['json'].free", lt: 10 } }] })],
    ["the order of a list of rights", (t) => t.book.capabilities.reverse()],
    ["the place of a rollback step", (t) => t.book.steps.unshift(t.remove("back"))],
  ])("%s", (_, edit) => expect(diff(edit)).toEqual({ widens: false, changes: [] }));
});

describe("these are shown, and do not widen", () => {
  const aside = (t) => [
    t.set("verify", { next: "done" }),
    t.set("space", { on_fail: "look" }),
    t.insert("back", { ...LOOK, next: "abort" }),
  ];
  test.each([
    [
      "a step renamed",
      (t) => [t.rewrite("steps.space.", "steps.room."), t.set("space", { id: "room", title: "Measure" })],
    ],
    [
      "an input and a capture renamed",
      (t) => [t.rewrite("unit", "service"), t.rewrite('"file"', '"log"'), t.rewrite("space.file", "space.log")],
    ],
    ["two guards swapped", (t) => t.insert("space", t.remove("quiet"))],
    ["a new gate between changes", (t) => t.insert("purge", { id: "again", kind: "gate" })],
    ["a new verification", (t) => t.insert("back", { ...LOOK, on_fail: "rollback" })],
    ["a new way to do nothing", (t) => t.insert("space", { ...LOOK, next: "done", on_fail: "space" })],
    [
      "a new rollback",
      (t) => [
        t.set("purge", { rollback_ref: "u" }),
        t.book.steps.push({ id: "u", kind: "rollback", run: "touch /srv/old" }),
      ],
    ],
    ["a higher bound", (t) => t.set("space", { assert: { path: "$.json.free", in: [10, 20] } })],
    ["a stricter case", (t) => t.rewrite('"gt":2', '"gte":4'), tested],
    ["an edit of a check that guards nothing", (t) => t.set("look", { run: "cat /proc/mounts" }), aside],
    ["the last change removed, with its gate", (t) => t.book.steps.splice(3)],
    ["a default that feeds nothing", (t) => Object.assign(t.book.inputs.count, { default: 2 })],
    ["a narrower type", (t) => Object.assign(t.book.inputs.unit, { type: "enum", values: ["web", "db"] })],
    ["a task written out", (t) => t.replace("tidy", { ...LOOK, on_fail: "rollback" }, TOUCH, { ...TOUCH, id: "tidy" })],
    [
      "two tasks written out",
      (t) => [t.replace("tidy", TOUCH), t.replace("more", { ...TOUCH, id: "mark-2" })],
      (t) => t.insert("purge", { ...BASE().steps[5], id: "more" }),
    ],
    [
      "a task written out with its gate, rollback and capture",
      (t) => [
        t.replace(
          "tidy",
          { ...TOUCH, rollback_ref: "back" },
          { ...TOUCH, id: "tidy", capture: { n: { path: "$.stdout", type: "name" } } },
        ),
        t.set("approve", { approves: ["mark", "tidy", "purge"] }),
      ],
      (t) => [
        t.set("tidy", { rollback_ref: "back", capture: { n: { type: "name" } } }),
        t.set("approve", { approves: ["tidy", "purge"] }),
        t.set("verify", { run: "df /srv/{{steps.tidy.n}}" }),
      ],
    ],
  ])("%s", (_, edit, prepare) => {
    const { widens, changes } = diff(edit, prepare);
    expect(changes.filter(({ direction }) => direction === "wider")).toEqual([]);
    expect([widens, changes.length > 0]).toEqual([false, true]);
  });
});

describe("where a runbook changes nothing", () => {
  const health = (t) => {
    t.book.steps.splice(3);
    t.set("space", { hold: { for: "5m", every: "30s" } });
  };
  const inverted = (t) => t.set("quiet", { next: "escalate", on_fail: "peers" });
  const tighten = (t) => t.set("quiet", { assert: { path: "$.stdout", contains: "/srv" } });
  test.each([
    ["a looser assert", true, (t) => t.rewrite('"gte":10', '"gte":1')],
    ["no assert", true, (t) => t.set("quiet", { assert: undefined })],
    ["an assert that cannot be compared", true, (t) => t.rewrite("json.free", "json.used")],
    ["a check removed", true, (t) => t.remove("quiet")],
    ["a call removed", true, (t) => t.remove("peers")],
    ["a failure that goes on", true, (t) => t.set("quiet", { on_fail: "peers" })],
    ["a failure that succeeds", true, (t) => t.set("quiet", { on_fail: "done" })],
    ["a break that succeeds", true, (t) => t.set("quiet", { on_error: "done" })],
    ["a failure that may be skipped", true, (t) => t.set("quiet", { on_fail: "ask" })],
    ["a new way round a check", true, (t) => t.insert("quiet", { ...LOOK, on_fail: "done" })],
    ["a shorter bake", true, (t) => t.set("space", { hold: undefined })],
    ["another command", true, (t) => t.set("quiet", { run: "echo srv" })],
    ["more exit codes", true, (t) => t.set("quiet", { exit_codes: "any" })],
    ["another thing to check", true, (t) => Object.assign(t.book.inputs.unit, { default: "db" })],
    ["a looser callee", true, (t) => Object.assign(t.callee.steps[0], { assert: undefined })],
    ["a stricter search for trouble", true, tighten, inverted],
    ["a stricter assert", false, tighten],
    ["a first assert", false, tighten, (t) => t.set("quiet", { assert: undefined })],
    ["a new check", false, (t) => t.insert("quiet", LOOK)],
    ["a new check that only informs", false, (t) => t.insert("quiet", { ...LOOK, on_fail: "quiet" })],
    ["more patience", false, (t) => t.set("quiet", { on_fail: "retry(2)" })],
    ["escalating for aborting", false, (t) => t.set("quiet", { on_fail: "escalate" })],
  ])("%s widens: %s", (_, widens, edit, prepare) => {
    expect(diff(edit, (t) => [health(t), prepare?.(t)]).widens).toBe(widens);
  });
});

test("a narrower type does not widen a command that names its target by it", () => {
  const scale = (t) => t.set("purge", { run: "kubectl -n {{inputs.unit}} delete pod a" });
  const narrow = (t) => Object.assign(t.book.inputs.unit, { type: "enum", values: ["web", "db"] });
  expect(diff(narrow, scale).widens).toBe(false);
});

test("a file is compared by its digest, and without one is not taken to be the same", () => {
  const text = JSON.stringify(completed({ files: ["a.sh"], steps: [{ id: "a", kind: "check", on_fail: "abort" }] }));
  const [old, same, moved] = ["/a", "/a", "/b"].map(
    (folder) => validateRunbook(text, { file: `${folder}/r.json` }).runbook,
  );
  expect([diffRunbooks(old, same).widens, diffRunbooks(old, moved).widens]).toEqual([false, true]);
  expect(diffRunbooks(old, moved, { files: { before: () => "1", after: () => "1" } }).widens).toBe(false);
  expect(diffRunbooks(old, same, { files: { before: () => "1", after: () => "2" } }).widens).toBe(true);
});

test("a thousand steps, all renamed, hide no dropped guard", () => {
  const book = (prefix, weak) =>
    validRunbook(
      completed({
        steps: times(1000, (at) => ({
          id: `${prefix}${at}`,
          kind: at % 2 ? "action" : "check",
          on_fail: at === weak ? `${prefix}${at + 1}` : "abort",
        })),
      }),
    );
  const wider = diffRunbooks(book("a"), book("b", 500)).changes.filter(({ direction }) => direction === "wider");
  expect(wider.map(({ step }) => step)).toEqual(["b500"]);
});
