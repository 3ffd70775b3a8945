// Each limit of spec 6.9, exactly at its edge and just past it. The numbers are read from the spec.
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { MemoryStore, ScriptedExecutor, Supervisor } from "rbk/supervisor";
import { analyzeCommand, openLibrary, SourceFile, validateRunbook } from "rbk/validator";
import { expect, test, vi } from "vitest";
import { ROOT, rbk } from "./support/cli.js";
import { times } from "./support/loads.js";
import { validRunbook } from "./support/runbooks.js";
import { action, book, check, manual, step, workplace } from "./support/runs.js";
import { scratch } from "./support/scratch.js";
import { saying, versioned } from "./support/versions.js";

// Removing 20,000 folders takes a while on a busy disk.
vi.setConfig({ hookTimeout: 120_000, testTimeout: 120_000 });

const UNITS = { KiB: 1024, MiB: 1024 * 1024 };
const SECTION = /## 6\.9 .*?(?=\n## )/s.exec(readFileSync(join(ROOT, "spec/invariants.md"), "utf8"))?.[0] ?? "";
const STATED = new Map(
  Array.from(SECTION.matchAll(/^\| (.+?) +\| ([\d,]+) ?([KM]iB)? +\|/gm), ([, name, digits, unit]) => [
    name,
    Number(digits.replaceAll(",", "")) * (UNITS[unit] ?? 1),
  ]),
);

const padded = (text: string, length: number) => text.padEnd(length, " ");
/** It grows from one attempt to the next. */
const project: { root?: string; folders: number } = { folders: 1 };
const ONE_STEP = book([manual("wait")]);

/** The errors, in words. */
function errorsIn(text: string, options = {}): string {
  const { diagnostics } = validateRunbook(text, { file: "/runbook.yaml", ...options });
  return diagnostics
    .flatMap(({ severity, rule, message }) => (severity === "error" ? `${rule}: ${message}` : []))
    .join("\n");
}

function errorsOfFile(name: string, text: string, ...args: string[]): string {
  const { status, stdout, stderr } = rbk(["validate", name, ...args], { cwd: scratch({ [name]: text }) });
  return status === 0 ? "" : stdout + stderr;
}

const errorsOfScript = (script: string) =>
  analyzeCommand(script)
    .syntaxErrors.map(({ message }) => message)
    .join("\n");
const errorsOfStep = (fields: object, more = {}) => errorsIn(book([check("look", "true", fields)], more));

function start(text: string, inputs = {}) {
  const executor = new ScriptedExecutor(() => ({}));
  return new Supervisor({ store: new MemoryStore(), executor, allow: ["*"] }).start(validRunbook(JSON.parse(text)), {
    inputs,
  });
}

const refusalOf = (attempt: Promise<unknown>) => attempt.then(() => "", String);

async function atTask() {
  const task = step("task", "work", { instruction: "Look.", risk: "read", uses: [], on_fail: "abort" });
  const supervisor = new Supervisor({ store: new MemoryStore(), allow: ["*"], actor: { kind: "agent" } });
  const run = await supervisor.start(validRunbook(JSON.parse(book([task]))));
  await run.advance();
  return { run, supervisor };
}

/** Each gives nothing if a thing of that size works, and otherwise what rbk says. */
const CASES: Record<string, [attempt: (size: number) => string | Promise<string>, refusal: RegExp]> = {
  "A file": [(size) => errorsOfFile("runbook.json", padded(ONE_STEP, size)), /limit-exceeded.*4 MiB/],
  "A file, with each alias counted as the text that it names": [
    (size) => {
      const named = 1024 * 1024;
      const text = `rbk: 1\nid: a\ntitle: Try it\nsteps: [${JSON.stringify(manual("wait"))}]\nx-a: &a ${"a".repeat(named)}\nx-b: [*a, *a]\n#`;
      return errorsIn(padded(text, size - 2 * named));
    },
    /limit-exceeded.*4 MiB/,
  ],
  "Lists and mappings, one inside another": [
    (size) => {
      const flow = `${"[".repeat(size - 1)}1${"]".repeat(size - 1)}`;
      const head = `rbk: 1\nid: a\ntitle: Try it\nsteps: [${JSON.stringify(manual("wait"))}]\nx-deep:`;
      const texts = [
        ONE_STEP.replace("{", `{"x-deep": ${flow},`),
        `${head} ${flow}`,
        `${head}\n${"- ".repeat(size - 1)}1`,
      ];
      return [...new Set(texts.map((text) => errorsIn(text)))].join("\n");
    },
    /^limit-exceeded.*100 levels of nesting$/,
  ],
  "Steps in a runbook": [(size) => errorsIn(book(times(size, (n) => manual(`s${n}`)))), /limit-exceeded.*1,000 steps/],
  "The count of a retry": [(size) => errorsOfStep({ on_fail: `retry(${size})` }), /limit-exceeded.*1,000/],
  "Calls in one chain": [
    (size) => {
      const calling = (level: number) =>
        level > size ? ONE_STEP : book([step("call", "down", { runbook: `./${level + 1}.json`, on_fail: "abort" })]);
      const resolve = (name: string) => new SourceFile(name.slice(1), calling(Number.parseInt(name.slice(2), 10)));
      return errorsIn(calling(1), { resolve });
    },
    /limit-exceeded.*8 calls/,
  ],
  "The execution bound": [
    (size) =>
      errorsIn(
        book([
          ...times(Math.floor(size / 1000), (n) => check(`s${n}`, "true", { on_fail: "retry(999)" })),
          ...times(size % 1000, (n) => manual(`m${n}`)),
        ]),
      ),
    /limit-exceeded.*100,000 executions/,
  ],
  "The size of a regular expression": [
    (size) =>
      errorsOfStep({ assert: { path: "$.stdout", matches: `(?:[a-z]abcdefgh){1000}${"x".repeat(size - 10_000)}` } }),
    /limit of 10,000 characters/,
  ],
  "A value, in UTF-8": [
    (size) => {
      const text = book([check("look", "echo {{inputs.text}}")], { inputs: { text: { type: "string" } } });
      return refusalOf(start(text, { text: `é${"a".repeat(size - 2)}` }));
    },
    /limit of 64 KiB/,
  ],
  "A stream that an assert reads": [
    (size) => {
      const printing = check("look", `head -c ${size} /dev/zero | tr '\\0' a`, {
        assert: { path: "$.stdout", contains: "a" },
      });
      const place = workplace({ "runbook.yaml": book([printing], { capabilities: ["exec:head", "exec:tr"] }) });
      return place.run(["--quiet"]).summary.ending?.failure?.reason ?? "";
    },
    /16 MiB/,
  ],
  "Diagnostics of one file": [
    (size) => {
      const shown = errorsIn(book([manual("wait")], Object.fromEntries(times(size, (n) => [`key${n}`, 1])))).split(
        "\n",
      );
      return shown.length === size ? "" : `${shown.length} are shown`;
    },
    /^2000 are shown/,
  ],
  "Placeholders in a script": [
    (size) => errorsOfStep({ run: `echo ${"{{inputs.a}} ".repeat(size)}` }, { inputs: { a: { type: "name" } } }),
    /shell-syntax.*2,?000 placeholders/,
  ],
  "Distinct unknown texts in a script": [
    (size) => errorsOfScript(times(size - 1, (n) => `echo "$V${n}"`).join("\n")),
    /6,?143/,
  ],
  "Levels of nesting in a script": [
    (size) => errorsOfScript(`${"echo $(".repeat(size - 1)}true${")".repeat(size - 1)}`),
    /100/,
  ],
  "Definitions of one function": [
    (size) => errorsOfScript(times(size, (n) => `f() { echo ${n}; }`).join("\n")),
    /16 times/,
  ],
  "Passes until the variables of a script settle (9.5)": [
    (size) => {
      const chain = times(size - 1, (n) => `v${n}=$v${n + 1}`).join("\n");
      return errorsOfScript(
        `${times(size, (n) => `v${n}=a`).join("\n")}\nwhile true; do\n${chain}\nv${size - 1}=$(date)\ndone; echo $v0`,
      );
    },
    /8 passes/,
  ],
  "Prompts of a Runme page": [
    (size) => {
      const cell = `\`\`\`sh {"name":"ask"}\n${times(size, (n) => `export V${n}=a`).join("\n")}\necho "$V0"\n\`\`\`\n`;
      return errorsOfFile("page.md", `# Ask\n\n${cell}`, "--from", "runme");
    },
    /limit of 100 prompts/,
  ],
  "Folders searched where git cannot list a project": [
    async (size) => {
      project.root ??= scratch();
      for (; project.folders < size; project.folders++) mkdirSync(join(project.root, String(project.folders)));
      return (await openLibrary(project.root)).gap ?? "";
    },
    /limit of 20,000 folders/,
  ],
  "Retries that a person chooses for one step": [
    async (size) => {
      const run = await start(book([manual("try", { on_fail: "ask" })]));
      for (let retries = 0; retries < size; retries++) {
        await run.advance();
        await run.answer({ choice: "failed" });
        const { choices } = (await run.advance()).waiting;
        if (!choices.includes("retry")) return `only ${choices}`;
        await run.answer({ choice: "retry" });
      }
      return "";
    },
    /^only skip,abort$/,
  ],
  "Characters in an agent's command": [
    async (size) => {
      const { decision, reason } = await (await atTask()).run.admit({
        tool: "shell",
        command: "echo ".padEnd(size, "a"),
      });
      return decision === "allow" ? "" : reason;
    },
    /65,?536 characters/,
  ],
  "Denials recorded in a run": [
    async (size) => {
      const { run, supervisor } = await atTask();
      let denied = 0;
      for (let n = 0; n < size; n++) denied += Number((await run.admit({ tool: "other" })).decision === "deny");
      const recorded = (await supervisor.transcript(run.id)).records.filter(
        ({ type }) => type === "call-denied",
      ).length;
      return recorded === size ? "" : `${denied} denied, ${recorded} recorded`;
    },
    /^10001 denied, 10000 recorded/,
  ],
  "A hook's input": [
    (size) => {
      const event = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };
      return rbk(["hook", "claude-code"], { input: padded(JSON.stringify(event), size) }).stderr;
    },
    /denied.*64 MiB/,
  ],
  "Open proposals for a runbook": [
    async (size) => {
      const { propose } = versioned();
      for (let n = 1; n < size; n++) await propose(saying(`word${n}`));
      return refusalOf(propose(saying("last")));
    },
    /50 open proposals, the limit/,
  ],
  "Characters in a proposal's reason": [
    (size) => refusalOf(versioned().propose(saying("hi"), { reason: "a".repeat(size) })),
    /20,?000 characters/,
  ],
};

/** Bounds of single keys, which the spec gives where it gives the key. */
const RANGES: Record<string, [edge: number, ...(typeof CASES)[string]]> = {
  backoff: [100, (size) => errorsOfStep({ on_fail: { retry: 1, delay: "1s", backoff: size } }), /100/],
  max_commands: [
    100_000,
    (size) =>
      errorsIn(
        book([
          step("task", "work", { instruction: "Look.", risk: "read", uses: [], on_fail: "abort", max_commands: size }),
        ]),
      ),
    /100,?000/,
  ],
  "the parts of a duration": [5, (size) => errorsOfStep({ timeout: "1s".repeat(size) }), /duration/],
  "the items of a list": [
    100,
    (size) => {
      const text = book([action("say", "echo {{inputs.all}}")], { inputs: { all: { type: "list", items: "name" } } });
      return refusalOf(start(text, { all: times(size, (n) => `n${n}`) }));
    },
    /100/,
  ],
};

test("every stated limit has its case", () => {
  expect(Object.keys(CASES)).toEqual([...STATED.keys()]);
});

test.each([
  ...Object.entries(CASES).map(([name, rest]) => [name, STATED.get(name), ...rest]),
  ...Object.entries(RANGES).map(([name, rest]) => [name, ...rest]),
])("%s: %i works, and one more does not", async (_name, edge, attempt, refusal) => {
  expect.soft(await attempt(edge)).toBe("");
  expect(await attempt(edge + 1)).toMatch(refusal);
});

test.each([
  ["many repeats", "a{1000}".repeat(1300)],
  ["a repeated group", `(${"a".repeat(11)}){1000}`],
  ["a repeat after flags", `(${"a".repeat(11)})(?i){1000}`],
  ["a repeat after an empty quotation", `(${"a".repeat(11)})\\Q\\E{1000}`],
  ["a parenthesis in a class", `([)]${"a".repeat(11)}){1,1000}`],
  ["a long class", `[${"ab".repeat(6000)}]`],
  ["a count that is no number", `a{${"9".repeat(400)}}`],
])("a regular expression is too large by %s, wherever it stands", (_name, pattern) => {
  const capture = { part: { path: "$.stdout", match: pattern, type: "string" } };
  expect(errorsOfStep({ capture })).toContain("limit of 10,000");
  expect(errorsOfStep({}, { inputs: { a: { type: "string", pattern } } })).toContain("limit of 10,000");
});

test("a value that takes an expression past the limit breaks the check", async () => {
  const matching = check("look", "true", { assert: { not: { path: "$.stdout", matches: "{{inputs.text}}{1000}" } } });
  const text = book([matching], { inputs: { text: { type: "string" } } });
  const { steps, ending } = await (await start(text, { text: "a".repeat(60_000) })).advance();
  expect([steps[0].outcome, ending.failure.reason]).toEqual(["broken", expect.stringContaining("limit of 10,000")]);
});
