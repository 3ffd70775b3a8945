// `rbk validate` beside other checkers. Before it is timed, each must find a fault planted in the last of its files.
import { readFileSync } from "node:fs";
import { load } from "js-yaml";
import { spectralRuleset, stateMachine, workflowText } from "../peers/equivalents.mjs";
import { condaProgram, npmProgram } from "../peers/install.mjs";
import { FIRST_SEED, runbookText } from "../runbooks.mjs";
import { scratch } from "../scratch.mjs";
import { within } from "../table.mjs";
import { check, emptyNode, execute, near, program, rbk } from "../timing.mjs";

const SCHEMA = near("../schemas/runbook.schema.json");
const LOST_ROUTE = { plant: ["else: approve", "else: nowhere"], finds: "nowhere" };
const WORKFLOWS = { from: "conda", suffix: "workflow.yml", convert: (text) => workflowText(load(text)) };
const actionlint = (shellcheck, files) => [
  ...condaProgram("actionlint"),
  `-shellcheck=${shellcheck}`,
  "-pyflakes=",
  ...files,
];

/** `passes` is what a checker prints for so many valid files; the others print nothing. */
const CHECKERS = {
  rbk: {
    command: () => rbk("validate", "--strict", "."),
    passes: (count) => ({
      shows: count === 1 ? "is valid" : `^${String(count).replace(/000$/, ",?000")} runbooks are valid`,
    }),
    ...LOST_ROUTE,
  },
  "ajv-cli": {
    from: "npm",
    command: () => [
      ...npmProgram("ajv"),
      "validate",
      "--spec=draft2020",
      "--strict=false",
      "-s",
      SCHEMA,
      "-d",
      "*.yaml",
    ],
    passes: (times) => ({ shows: " valid$", times }),
    plant: ["kind: gate", "kind: nothing"],
    finds: " invalid$",
  },
  actionlint: {
    ...WORKFLOWS,
    command: (files) => actionlint("", files),
    plant: ["steps.size.outputs", "steps.nowhere.outputs"],
    finds: "nowhere",
  },
  "actionlint with ShellCheck": {
    ...WORKFLOWS,
    command: (files) => actionlint(condaProgram("shellcheck")[0], files),
    plant: ["run: kubectl", "run: if kubectl"],
    finds: "shellcheck reported",
  },
  "asl-validator": {
    from: "npm",
    suffix: "asl.json",
    convert: (text) => JSON.stringify(stateMachine(load(text)), null, 2),
    command: (files) => [...npmProgram("asl-validator"), ...files.flatMap((file) => ["--json-path", file])],
    passes: (times) => ({ shows: " is valid$", times }),
    plant: ['"Default": "approve"', '"Default": "nowhere"'],
    finds: "nowhere",
  },
  Spectral: {
    from: "npm",
    extras: () => spectralRuleset(JSON.parse(readFileSync(SCHEMA, "utf8"))),
    command: () => [...npmProgram("spectral"), "lint", "--ruleset", "ruleset.json", "*.yaml"],
    ...LOST_ROUTE,
  },
};

function checking(checker, texts, isQuick) {
  const { suffix = "runbook.yaml", convert = (text) => text, extras, command, passes, plant, finds } = checker;
  const setUp = (contents) => {
    const place = scratch();
    for (const [name, content] of Object.entries(extras?.() ?? {})) place.save(name, content);
    return [command(contents.map((content, n) => place.save(`${n}.${suffix}`, content))), place];
  };
  const contents = texts.map(convert);
  const faulty = setUp([...contents.slice(isQuick ? 0 : -3, -1), contents.at(-1).replace(...plant)]);
  check(faulty[0], execute(...faulty), { status: 1, shows: finds });
  return program(...setUp(contents), passes?.(texts.length));
}

/** `peers` gives each peer's targets, and its rounds if it is too slow for all of them. */
function validating(title, { count, repeats, rounds }, peers) {
  const texts = () => Array.from({ length: count }, (_, n) => runbookText(FIRST_SEED + n, { repeats }));
  return {
    title,
    rounds,
    rbk: () => checking(CHECKERS.rbk, texts(), true),
    peers: Object.entries(peers).map(([name, more]) => ({
      name,
      from: CHECKERS[name]?.from,
      make: () => checking(CHECKERS[name], texts(), more.rounds === undefined),
      ...more,
    })),
  };
}

const AJV_MANY = { targets: { "1.5×": within(1.5), level: within(1) } };
const SPECTRAL_MANY = { rounds: 0, targets: { "0.05×": within(1 / 20) } };

export default {
  one: validating(
    "validate one 12-step file",
    { count: 1, rounds: 15 },
    {
      "`node -e 0`": { make: () => emptyNode(scratch()) },
      actionlint: {},
      "actionlint with ShellCheck": { targets: { level: within(1) } },
      "ajv-cli": { targets: { "0.4×": within(0.4) } },
      "asl-validator": { rounds: 5 },
      Spectral: { rounds: 5 },
    },
  ),
  many: validating(
    "validate 1,000 files, commands all different",
    { count: 1000, rounds: 5 },
    { actionlint: {}, "ajv-cli": AJV_MANY, Spectral: SPECTRAL_MANY },
  ),
  repeated: validating(
    "validate 1,000 files, commands repeated",
    { count: 1000, repeats: true, rounds: 5 },
    { actionlint: {}, "ajv-cli": AJV_MANY, Spectral: SPECTRAL_MANY },
  ),
  hundred: validating(
    "validate 100 files, commands all different",
    { count: 100, rounds: 5 },
    { "actionlint with ShellCheck": { rounds: 1 }, "asl-validator": { rounds: 1 } },
  ),
};
