import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { gitUrlOfCopy, succeed } from "../support/package.js";
import { scratch } from "../support/scratch.js";
import { NODE_LTS } from "../support/services/tools.js";

const CONSUMER = `
import { analyzeCommand, loadRunbook, UsageError, type ValidRunbook } from "rbk/validator";
import { Supervisor } from "rbk/supervisor";
import { renderMermaid } from "rbk/render";
import { AgentSession, TOOLS } from "rbk/agents";
import * as claude from "rbk/claude-agent-sdk";
import * as openai from "rbk/openai-agents";
import pi from "rbk/pi";
import * as vercel from "rbk/vercel-ai";

const effect: "read" | "write" | "destructive" | "unknown" = analyzeCommand("rm -r /srv").effect;
const runbook: ValidRunbook = await loadRunbook("std/disk-pressure-triage");
const supervisor = new Supervisor({ allow: ["exec:*"] });
const run = await supervisor.start(runbook, { inputs: { path: process.cwd() } });
const { status } = await run.advance();
const refusal: unknown = await supervisor.start(runbook, { inputs: { nonsense: "1" } }).catch((error: unknown) => error);

const session = new AgentSession();
const piTools: unknown[] = [];
pi({ on() {}, registerTool: (tool) => void piTools.push(tool), registerCommand() {}, sendUserMessage() {} });
const agent = { name: "a", tools: [], handoffs: [], mcpServers: [], clone: (config: object) => config };
const vercelTools = vercel.supervise(session);
console.log(JSON.stringify({
  effect,
  status,
  sharesClasses: refusal instanceof UsageError,
  graph: renderMermaid(runbook),
  tools: [Object.keys(vercelTools), openai.supervise(session, agent).tools, piTools].map(({ length }) => length - TOOLS.length),
  found: await vercelTools.rbk_search.execute({ query: "disk full" }, { messages: [] }),
  claude: Object.keys(claude.supervise(session)),
}));
await session.close();

export function misuse() {
  // @ts-expect-error An adapter takes a session.
  vercel.supervise(supervisor);
  // @ts-expect-error Were the types lost between the two libraries, this would pass.
  return supervisor.start("std/disk-pressure-triage");
}
`;

const TSCONFIG = {
  compilerOptions: {
    strict: true,
    skipLibCheck: false,
    module: "NodeNext",
    target: "ES2022",
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules", "@types")],
  },
  files: ["consumer.ts"],
};

const newProject = () =>
  scratch({ "package.json": '{"type":"module","private":true}', "data/big/file": "x".repeat(1e5) });

function expectMainJob(rbk: string, project: string, variables = {}): void {
  const env = { ...variables, RBK: rbk };
  expect(succeed('"$RBK" validate --strict std/', project, env)).toMatch(/^\d+ runbooks are valid\.\n$/);
  const output = succeed('"$RBK" run std/disk-pressure-triage --input path="$PWD/data"', project, env);
  expect(output).toContain(join("data", "big"));
  expect(output).not.toMatch(/Warning:|unrecognized flag|illegal value/);
}

function expectLibraries(project: string): void {
  writeFileSync(join(project, "consumer.ts"), CONSUMER);
  writeFileSync(join(project, "tsconfig.json"), JSON.stringify(TSCONFIG));
  succeed('"$TSC"', project, { TSC: join(ROOT, "node_modules", ".bin", "tsc") });
  expect(JSON.parse(succeed("node consumer.js", project))).toEqual({
    effect: "destructive",
    status: "succeeded",
    sharesClasses: true,
    graph: expect.stringContaining("flowchart"),
    tools: [0, 0, 0],
    found: expect.stringContaining("std/disk-pressure-triage"),
    claude: ["cwd", "mcpServers", "hooks"],
  });
  const { peerDependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(Object.keys(peerDependencies).filter((sdk) => existsSync(join(project, "node_modules", sdk)))).toEqual([]);
}

test("from a git URL, the program and the libraries work", () => {
  const project = newProject();
  succeed('npm install "$SOURCE"', project, { SOURCE: gitUrlOfCopy() });
  expectMainJob("node_modules/.bin/rbk", project);
  expectLibraries(project);
});

test("from a tarball, installed locally or globally, the program and the libraries work", () => {
  const project = newProject();
  succeed('npm pack --ignore-scripts "$SOURCE" && npm install ./rbk-*.tgz', project, { SOURCE: ROOT });
  expectMainJob("node_modules/.bin/rbk", project);
  expectLibraries(project);

  // Its code cache is another Node's, and V8 names on standard error any flag that it has lost.
  const newer = scratch();
  symlinkSync(NODE_LTS, join(newer, "node"));
  const PATH = `${newer}:${process.env.PATH}`;
  expectMainJob("node_modules/.bin/rbk", project, { PATH });
  const batch =
    "for n in $(seq 60); do cp -r node_modules/rbk/std/clock-drift data/$n; done; node_modules/.bin/rbk validate data";
  expect(succeed(batch, project, { PATH })).toBe("60 runbooks are valid.\n");

  const prefix = scratch();
  succeed('npm install --global --prefix "$GLOBAL" ./rbk-*.tgz', project, { GLOBAL: prefix });
  expectMainJob(join(prefix, "bin", "rbk"), newProject());

  const shipped = (file: string) => readFileSync(join(project, "node_modules", "rbk", file), "utf8");
  expect(shipped("LICENSE")).toContain("MIT");
  for (const library of ["ajv", "commander", "js-yaml", "unbash"])
    expect(shipped("dist/THIRD-PARTY-LICENSES.txt")).toMatch(new RegExp(`^${library} \\d`, "m"));
});
