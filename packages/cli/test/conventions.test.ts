// Holds every command to docs/commands.md.
import type { Command } from "commander";
import { describe, expect, test, vi } from "vitest";
import { read } from "../../../test/support/docs.js";
import { action, book, step, workplace } from "../../../test/support/runs.js";
import { createProgram } from "../src/all-commands.js";
import { wordsOf } from "../src/completion/words.js";
import { pathOf } from "../src/program.js";
import { below, parse } from "./parse.js";

// With it, `run` would tune the V8 of the tests.
vi.mock("../src/v8-flags.js", () => ({ optimizeLater() {} }));

const COMMANDS = below(createProgram()).map((command) => ({ name: pathOf(command).slice("rbk ".length), command }));
const optionOf = (command: Command, flag: string) => command.options.find(({ long }) => long === flag);
const widest = (text: string) => Math.max(...text.split("\n").map((line) => line.length));

/** The shortest line that a command takes. */
const lineFor = ({ name, command }: (typeof COMMANDS)[number], value = (_: string) => "x") => [
  ...name.split(" "),
  ...command.registeredArguments
    .filter((argument, index) => argument.required || index === 0)
    .map((argument) => argument.argChoices?.[0] ?? value(argument.name())),
  ...command.options.flatMap(({ mandatory, long }) => (mandatory ? long : [])),
];

test("`rbk --help` lists each command once, on one screen", () => {
  const { stdout } = parse("--help");
  const listed = [...stdout.matchAll(/^ {2}[A-Z]\w+ +(\w+(?:, \w+)*)/gm)].flatMap(([, names]) => names.split(", "));
  expect(listed.sort()).toEqual(COMMANDS.flatMap(({ name }) => (name.includes(" ") ? [] : name)).sort());
  expect(stdout.split("\n").length).toBeLessThanOrEqual(24);
  expect(widest(stdout)).toBeLessThanOrEqual(80);
  expect([parse("help").stdout, parse().stderr]).toEqual([stdout, stdout]);
});

test("the guide's table is the program's", () => {
  const rows = [...read("docs/commands.md").matchAll(/^\| `(rbk [^`]*)` +\| (.*?) +\| (.*?) *\|$/gm)];
  expect(rows.map((row) => row.slice(1))).toEqual(
    COMMANDS.filter(({ command }) => command.commands.length === 0).map(({ name, command }) => [
      `rbk ${name} ${command.usage().replace("[options]", "").trim()}`.trim(),
      command.description(),
      optionOf(command, "--format")?.argChoices.join(", ") ?? "",
    ]),
  );
});

describe.each(COMMANDS)("rbk $name", (entry) => {
  const { name, command } = entry;
  const words = name.split(" ");

  test("has help that fits, with examples that it takes and its exit codes", () => {
    const { stdout } = parse(...words, "--help");
    expect(parse("help", ...words).stdout).toBe(stdout);
    expect(stdout).toMatch(
      new RegExp(`^Usage: rbk ${name} .*\nExamples:\n.*rbk ${name}.*\nExit codes:\n.* {2}2 {2}\\w`, "s"),
    );
    expect(widest(stdout)).toBeLessThanOrEqual(80);
    for (const [example] of stdout.matchAll(/(?<=^ {2}rbk ).*?(?= +[#<>] |$)/gm))
      expect(parse(...wordsOf(example).words).stderr, example).toBe("");
    for (const { description } of [...command.options, ...command.registeredArguments])
      expect(description).toMatch(/^[a-z].*[^.]$/);
  });

  test("agrees on formats, and suggests a flag", () => {
    const line = lineFor(entry);
    const hasJson = optionOf(command, "--format")?.argChoices.includes("json") ?? false;
    expect(optionOf(command, "--json") !== undefined).toBe(hasJson);
    if (hasJson) {
      for (const flags of [["--json"], ["--format", "json"], ["--json", "--format=json"]])
        expect(parse(...line, ...flags).flags).toMatchObject({ json: true, format: "json" });
      for (const format of ["text", "pretty"])
        expect(parse(...line, "--format", format).flags).toEqual(parse(...line).flags);
      expect(parse(...line, "--json", "--format", "text").stderr).toContain("cannot go with");
    }
    // `list` takes any word as part of its query, and looks for such a slip when it runs.
    if (name !== "list" && name !== "versions" && name !== "versions list")
      expect(parse(...line, "--hlep").stderr).toBe(
        `rbk: unknown option "--hlep"; did you mean "--help"?\nSee \`rbk ${name} --help\`.\n`,
      );
    else
      expect(parse(...line, "--format", "xml").stderr).toMatch(/^rbk: --format cannot be "xml"; give text or json\n/);
  });
});

test("a flag, or an argument's name, means one thing wherever it is", () => {
  const meanings = new Map<string, Set<string>>();
  const add = (name: string, meaning: string) => meanings.set(name, (meanings.get(name) ?? new Set()).add(meaning));
  for (const { command } of COMMANDS) {
    for (const { long, flags } of command.options) add(long, flags.replace(/<(file|folder|path)>/, "<path>"));
    for (const argument of command.registeredArguments)
      if (/^(run|runbook)$/.test(argument.name())) add(argument.name(), argument.description.replace(/(;| \().*/, ""));
  }
  // `versions propose` takes the tests that `versions show` prints.
  expect([...meanings].flatMap(([name, all]) => (all.size > 1 ? name : []))).toEqual(["--tests"]);
  expect([...meanings.get("--out")]).toEqual(["-o, --out <path>"]);
});

test.each([
  [["valdate", "--help"], 'unknown command "valdate"; did you mean "validate"?'],
  [["help", "valdate"], 'unknown command "valdate"; did you mean "validate"?'],
  [["versions", "promot", "x"], 'unknown command "promot"; did you mean "promote"?'],
  [["run"], "<runbook> is missing; `rbk list` lists"],
  [["resume"], "<run> is missing; `rbk status` lists"],
  [["run", "x", "path=/var"], "got 2; if that is an input, give --input name=value"],
  [["show", "x", "--path", "/var"], 'unknown option "--path"; if that is an input, give --input name=value'],
  [["run", "x", "--reason"], "--reason needs its <text>"],
  [["export", "x"], "--skill is missing"],
  [["site", "x"], "too many arguments: it takes none, and got 1"],
  [["site", "-o", "-"], '--out cannot be "-"; give a folder, since it writes several files'],
  [["setup", "vi"], '<harness> cannot be "vi"; give claude-code or cursor'],
  [["status", "--all", "--recent", "1"], "--all cannot go with --recent"],
  [["new", "x", "--from", "std/y"], "use --copy"],
])("%j is refused in rbk's own words", (words, complaint) => {
  expect(parse(...words)).toEqual({ stdout: "", stderr: expect.stringContaining(complaint), flags: undefined });
});

test("`rbk help` runs nothing, whatever follows", () => {
  for (const words of [
    ["run", "x", "--reason"],
    ["note", "x", "--"],
  ])
    expect(parse("help", ...words)).toEqual(parse(words[0], "--help"));
});

test("a value is not taken for a flag of the program, and either word says why", () => {
  expect(parse("run", "x", "--note", "-V").flags.reason).toBe("-V");
  expect(parse("abort", "x", "--reason", "y").flags.note).toBe("y");
});

const taking = (pattern: RegExp) =>
  COMMANDS.filter(({ command }) => pattern.test(command.registeredArguments[0]?.name() ?? ""));
const asJson = (command: Command) => (optionOf(command, "--json") ? ["--json"] : []);
/** These read only what is stored or written, and need no valid runbook. */
const ANY_RUNBOOK = ["clear", "versions list", "versions restore", "versions revoke"];

describe.each(taking(/^(runbooks?|old)$/))("rbk $name, given a runbook", (entry) => {
  const { name, command } = entry;
  const call = (runbook: string) =>
    workplace({
      "bad/runbook.yaml": book([action("a", "true", { next: "nowhere" })], { id: "faulty" }),
      "bad/runbook.test.yaml": "tests: [{ name: a, expect: { status: succeeded } }]",
    }).rbk([
      ...lineFor(entry, (slot) => (slot === "file" ? "bad/runbook.yaml" : runbook)),
      ...(name === "diff" ? ["bad"] : []),
      ...asJson(command),
    ]);

  test("refuses an unknown id with 2", () => {
    const { status, stdout, stderr } = call("fauly");
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^rbk: .*"fauly".*did you mean "faulty"/)]);
    expect(stdout && JSON.parse(stdout).problems.length).toBe(name === "validate" || name === "test" ? 1 : "");
  });

  if (!ANY_RUNBOOK.includes(name))
    test("shows the faults of an invalid one", () => {
      const { status, all } = call("faulty");
      expect([status, all]).toEqual([name === "diff" ? 2 : 1, expect.stringContaining("unknown-target")]);
    });
});

test.each(taking(/^runs?$/))("rbk $name refuses an unknown run with 2", (entry) => {
  const { status, stdout, stderr } = workplace().rbk([...lineFor(entry), ...asJson(entry.command)]);
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringMatching(/^rbk: there is no run "x".*\n$/)]);
});

test("an answer, a note and a check of the journal print JSON without colour, for the end of a run's id", () => {
  const place = workplace({ "runbook.yaml": book([step("gate", "review")]) }, { FORCE_COLOR: "1" });
  const { run } = place.run().summary;
  const end = run.slice(-4);
  expect(place.json(["note", end, "seen"]).summary.waiting.step).toBe("review");
  expect(place.json(["deny", end]).summary).toMatchObject({ run, status: "waiting" });
  expect(place.json(["log", end, "--verify"]).summary).toMatchObject({ intact: true });
});
