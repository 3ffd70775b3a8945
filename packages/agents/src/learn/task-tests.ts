// Makes a runbook's tests script the steps that take a task's place. What a test expects of the run stays as it was.
import { quote, type Value, valueText } from "rbk/validator";
import { gives } from "./captures.js";
import type { Chain, Link } from "./chain.js";
import type { Fields } from "./finding.js";

interface Answer {
  choice: string;
  values?: Record<string, Value>;
  after?: string;
  missing_artifacts?: boolean;
}

interface Script {
  steps?: Fields;
  answers?: Fields;
}

interface Test extends Script {
  name: string;
  expect: Fields & Partial<Record<"path" | "not_run" | "left" | "offered" | "owed", string[]>>;
}

/** A test is for reading, so longer output is kept only where a capture needs it. */
const LONGEST_OUTPUT = 2000;
const REPORTS = ["done", "failed", "expire"];

const inFull = (answer: unknown) => (typeof answer === "string" ? { choice: answer } : answer) as Answer;
const listOf = (entry: unknown): unknown[] => [entry ?? []].flat();
const entryOf = (items: unknown[]) => (items.length === 1 ? items[0] : items);

function put(holder: object, section: string, id: string, entry: unknown): void {
  const { [section]: before = {} } = holder as Record<string, Fields>;
  const entries = Object.entries({ ...before, [id]: entry }).filter(([, value]) => value !== undefined);
  if (entries.length > 0) (holder as Fields)[section] = Object.fromEntries(entries);
  else delete (holder as Fields)[section];
}

/** With `addsTests`, a test in which the task fails is repeated for each of the other steps. */
export function adaptTests(chain: Chain, addsTests: boolean): (data: Fields) => string[] {
  const { task, links } = chain;
  return (data) => {
    const tests = data.tests as Test[];
    const defaults = (data.defaults ?? {}) as Script;
    const choicesOf = (test: Test) =>
      listOf(test.answers?.[task.id] ?? defaults.answers?.[task.id]).map((answer) => inFull(answer).choice);
    const waitsAtTask = (test: Test) =>
      test.expect.status === "waiting" &&
      !task.requiresApproval &&
      task.onFail !== "ask" &&
      (choicesOf(test).includes("wait") || (choicesOf(test).length === 0 && test.expect.path?.at(-1) === task.id));
    const removed = tests.filter(waitsAtTask);
    const kept = tests.filter((test) => !removed.includes(test));
    const failing = addsTests ? kept.find((test) => choicesOf(test).join() === "failed") : undefined;
    const added = failing
      ? links.filter(({ id }) => id !== task.id).map((link) => failingAt(link, failing, chain))
      : [];
    for (const test of kept) adaptExpectations(test, chain, choicesOf(test));
    for (const script of [defaults, ...kept]) adaptScript(script, chain);
    for (const link of links) {
      if (!defaults.steps?.[link.id]) put(defaults, "steps", link.id, resultOf(link));
      if (link.isApproved && !defaults.answers?.[link.id]) put(defaults, "answers", link.id, "approve");
    }
    // A new key goes before the tests.
    delete data.tests;
    Object.assign(data, { defaults, tests: [...kept, ...added] });
    return removed.map(({ name }) => `The test ${quote(name)} goes: it expects the run to wait at the task.`);
  };
}

function failingAt(link: Link, model: Test, { task, links }: Chain): Test {
  const { name: _name, description: _description, expect, ...script } = structuredClone(model) as Test & Fields;
  const reached = links.slice(0, links.indexOf(link) + 1);
  const heir = reached.find(({ id }) => id === task.id);
  const test = { name: `the step ${link.id} fails`, ...script };
  put(test, "answers", task.id, undefined);
  put(test, "steps", task.id, heir && resultOf(heir));
  put(test, "steps", link.id, { exit_code: 1 });
  return { ...test, expect: { status: expect.status, outcomes: { [link.id]: "failed" } } };
}

function resultOf({ stdout, readings }: Link): Fields {
  return stdout && (readings || stdout.length <= LONGEST_OUTPUT) ? { stdout } : {};
}

/** The step that has the task's id passes or fails as the task was reported to. */
function adaptScript(script: Script, chain: Chain): void {
  const { task, links } = chain;
  const heir = links.find(({ id }) => id === task.id) as Link;
  const given = listOf(script.answers?.[task.id]);
  if (given.length === 0) return;
  const reports = given.map(inFull).filter(({ choice }) => REPORTS.includes(choice));
  const results = reports.map(({ choice, values, missing_artifacts }) => {
    if (choice !== "done") return choice === "failed" ? { exit_code: 1 } : { timed_out: true };
    const stdout = values ? printing(values, heir, chain) : heir.stdout;
    return { ...resultOf({ ...heir, stdout }), ...(missing_artifacts && { missing_artifacts }) };
  });
  let answers = given.filter((answer) => !REPORTS.includes(inFull(answer).choice));
  if (heir.isApproved && !task.requiresApproval && !chain.isGated && answers.length > 0)
    answers = [
      "approve",
      ...answers.flatMap((answer) => (inFull(answer).choice === "retry" ? [answer, "approve"] : answer)),
    ];
  put(script, "answers", task.id, answers.length > 0 ? entryOf(answers) : undefined);
  if (results.length > 0) put(script, "steps", task.id, entryOf(results));
}

/** The recorded output, with the test's own values in the places of those that were captured. */
function printing(
  values: Record<string, Value>,
  { stdout = "", readings = {} }: Link,
  { task, captured }: Chain,
): string {
  let text = stdout;
  for (const capture of task.captures) {
    const [reading, value, old] = [
      readings[capture.name],
      values[capture.name],
      valueText(captured[capture.name] ?? ""),
    ];
    if (!reading || value === undefined) continue;
    const tries = [text];
    for (let at = text.indexOf(old); at >= 0 && old !== "" && tries.length < 100; at = text.indexOf(old, at + 1))
      tries.push(text.slice(0, at) + valueText(value) + text.slice(at + old.length));
    tries.push(`${[value].flat().join("\n")}\n`);
    text = tries.find((stdout) => gives(reading, capture, { stdout, value })) ?? text;
  }
  return text;
}

function adaptExpectations(test: Test, { task, links }: Chain, choices: string[]): void {
  const expect = { ...test.expect };
  test.expect = expect;
  const isFailing = choices.length > 0 && choices.at(-1) !== "done";
  const reached = isFailing ? links.slice(0, links.findIndex(({ id }) => id === task.id) + 1) : links;
  const actions = reached.filter(({ kind }) => kind === "action");
  const replacements = {
    path: reached,
    not_run: choices.includes("deny") ? actions : links,
    left: actions,
    offered: actions,
    owed: actions,
  };
  for (const [key, those] of Object.entries(replacements)) {
    const ids = expect[key] as string[] | undefined;
    if (ids) expect[key] = ids.flatMap((id) => (id === task.id ? those.map((link) => link.id) : id));
  }
  if (expect.questions) put(expect, "questions", task.id, undefined);
}
