import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../../../test/support/cli.js";
import { generate, randomOf } from "../../../supervisor/test/soundness/generate.js";
import { formulaOf, implies } from "../../src/diff/implies.js";
import { dataOf, diffRunbooks, evaluate, resolveFile, SourceFile, validateRunbook } from "../../src/index.js";
import { times } from "../support.js";
import { HARMLESS, NARROWING, WIDENING } from "./mutations.js";

const standard = readdirSync(join(ROOT, "std"))
  .filter((name) => !name.includes("."))
  .map((name) => join(ROOT, "std", name, "runbook.yaml"))
  .map((file) => ({ file, book: dataOf(new SourceFile(file, readFileSync(file, "utf8"))), resolve: resolveFile }));

function generated(seed) {
  const library = generate(randomOf(seed));
  const resolve = (name) => new SourceFile(`/${name}`, JSON.stringify(library[name.slice(2)]));
  return { file: `/${seed}.json`, book: library["main.json"], resolve };
}

const valid = ({ file, resolve }, book) => validateRunbook(JSON.stringify(book), { file, resolve }).runbook;
const subjects = [...standard, ...times(60, generated)]
  .map((subject) => ({ ...subject, runbook: valid(subject, subject.book) }))
  .filter(({ runbook }) => runbook);

/** A copy with one edit, made at the first place where it applies. */
function mutated(book, mutate, { pick }) {
  const start = pick([...book.steps.keys()]);
  const copy = JSON.parse(JSON.stringify(book));
  const inputs = Object.values(copy.inputs ?? {});
  const applies = (_, at) =>
    mutate(copy, copy.steps[(start + at) % copy.steps.length], inputs[(start + at) % inputs.length]);
  return book.steps.some(applies) ? copy : undefined;
}

const MOST_CASES = Number(process.env.RBK_DIFF_CASES ?? 8);

/** Each valid result of an edit, alone and then with harmless ones on top. */
function* versionsOf(mutate, seed) {
  const random = randomOf(seed);
  const start = random.pick([...subjects.keys()]);
  let cases = 0;
  for (let at = 0; at < subjects.length && cases < MOST_CASES; at++) {
    const subject = subjects[(start + at * 37) % subjects.length];
    let book = mutated(subject.book, mutate, random);
    const alone = book && valid(subject, book);
    if (!alone) continue;
    cases++;
    yield [subject.runbook, alone];
    for (const other of times(4, () => random.pick(Object.values(HARMLESS))))
      book = mutated(book, other, random) ?? book;
    const mixed = valid(subject, book);
    if (mixed) yield [subject.runbook, mixed];
  }
}

const cases = (mutations, widens) =>
  Object.entries(mutations).map(([name, mutate], seed) => ({ name, mutate, seed, widens }));

test.each([...cases(WIDENING, true), ...cases({ ...HARMLESS, ...NARROWING }, false)])(
  "$name: widens is $widens",
  ({ mutate, seed, widens }) => {
    const versions = [...versionsOf(mutate, seed)];
    expect(versions.length).toBeGreaterThan(0);
    for (const [before, after] of versions) {
      const difference = diffRunbooks(before, after);
      expect(difference.widens, `${before.file}: ${JSON.stringify(difference.changes, null, 1)}`).toBe(widens);
    }
  },
);

test("each runbook of the library means the same as YAML and as JSON", () => {
  for (const subject of standard) {
    const { runbook } = validateRunbook(readFileSync(subject.file, "utf8"), subject);
    expect(diffRunbooks(runbook, valid(subject, subject.book)).changes).toEqual([]);
  }
});

/** For each way to each change: what had happened by then. */
function approaches({ steps }) {
  const found = [];
  const walk = (id, facts) => {
    const step = steps.find((each) => each.id === id);
    if (!step) return;
    if (step.risk !== "read") found.push({ id, facts });
    const ways = step.cases.length > 0 ? step.cases.map(({ next }) => next) : [step.next, step.onFail, step.onError];
    if (step.cases[0]?.when) ways.push(step.next);
    const ends = ways.map((route) => (route === "ask" ? step.next : route));
    const isHeeded = step.risk !== "read" || new Set(ways).size > 1;
    for (const [way, route] of ends.entries()) walk(route, isHeeded ? [...facts, `${id}:${way}`] : facts);
  };
  walk(steps.find(({ kind }) => kind !== "rollback").id, []);
  return found;
}

test("where rerouting does not widen, each way to a change has been through all that some old way had", () => {
  let passed = 0;
  for (let seed = 0; seed < 1500; seed++) {
    const { pick, chance } = randomOf(seed);
    const subject = pick(subjects.slice(standard.length));
    const book = structuredClone(subject.book);
    for (let edits = pick([1, 1, 2]); edits > 0; edits--) {
      const step = pick(book.steps);
      const route = pick(["done", "abort", "escalate", "rollback", "ask", ...book.steps.map(({ id }) => id)]);
      if (chance(0.3))
        book.steps.splice(pick([0, 1, 2]), chance(0.5) ? 1 : 0, ...book.steps.splice(book.steps.indexOf(step), 1));
      else if (step.cases) pick(step.cases).next = route;
      else step[pick(["next", "on_fail", step.kind === "check" ? "on_error" : "on_fail"])] = route;
    }
    const after = valid(subject, book);
    if (!after || diffRunbooks(subject.runbook, after).widens) continue;
    passed++;
    const old = approaches(subject.runbook);
    const isKnown = (way) =>
      old.some(({ id, facts }) => id === way.id && facts.every((fact) => way.facts.includes(fact)));
    expect(
      approaches(after).filter((way) => !isKnown(way)),
      `seed ${seed}`,
    ).toEqual([]);
  }
  expect(passed).toBeGreaterThan(100);
});

test("an assert that is said to imply another does, on every observation", () => {
  const values = [
    0,
    1,
    1.5,
    2,
    "1",
    " 1",
    "1.0",
    "a",
    "ab",
    "",
    true,
    null,
    [],
    [1],
    [1, 2],
    ["ab"],
    ["a", 2],
    undefined,
  ];
  let proofs = 0;
  for (let seed = 0; seed < 20_000; seed++) {
    const { pick, chance } = randomOf(seed);
    const path = pick(["$.json.a", "$.json.a[*]"]);
    const assert = (depth, at = path) => {
      if (depth > 0 && chance(0.4)) {
        const inner = (within = at) => assert(depth - 1, within);
        return pick([
          () => [inner(), inner()],
          () => ({ any: [inner(), inner()] }),
          () => ({ not: inner() }),
          () => ({ path: at, [pick(["some", "every"])]: inner("$") }),
        ])();
      }
      const operands = {
        eq: [1, "1", "a", null, true],
        ne: [1, 2, "1", "a", null],
        lt: [1, 2],
        lte: [1, 2],
        gt: [0, 1],
        gte: [1, "2"],
        in: [[1], [1, 2], ["1", "a"]],
        contains: ["a", "ab", "1"],
        matches: ["^a", "^1$"],
        exists: [true, false],
      };
      const operator = pick(Object.keys(operands));
      return { path: at, [operator]: pick(operands[operator]) };
    };
    const [a, b] = [assert(2), assert(2)];
    if (!implies(formulaOf(a), formulaOf(b))) continue;
    proofs++;
    const holds = (tested, value) =>
      evaluate(tested, { json: value === undefined ? {} : { a: value } }, () => "").truth === true;
    expect(
      values.filter((value) => holds(a, value) && !holds(b, value)),
      JSON.stringify([a, b]),
    ).toEqual([]);
  }
  expect(proofs).toBeGreaterThan(1000);
});
