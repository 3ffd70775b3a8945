// What agents and recorders send and keep: hook events, tools' arguments, recordings and the versions store.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { AgentSession, readEvent, TOOLS } from "rbk/agents";
import { MemoryStore, type Run, ScriptedClock, ScriptedExecutor, Supervisor } from "rbk/supervisor";
import { validateRunbook } from "rbk/validator";
import { expect } from "vitest";
import { readResultEvent } from "../../packages/agents/src/harness/events.js";
import { draftRunbook } from "../../packages/agents/src/record/draft/index.js";
import { entryOf } from "../../packages/agents/src/record/hook-result.js";
import { Recording } from "../../packages/agents/src/record/work.js";
import { book, step } from "../support/runs.js";
import { saying, versioned } from "../support/versions.js";
import { changed, changes, oddValue, soup, tokensOf } from "./generators.js";
import { fuzz, place, repeats, unlessRefused } from "./harness.js";

const TASK = book(
  [
    step("task", "dig", {
      instruction: "Dig.",
      risk: "read",
      uses: ["exec:ls"],
      capture: { size: { type: "integer" } },
      on_fail: "abort",
    }),
  ],
  {
    inputs: { who: { type: "name", default: "me" } },
    capabilities: ["exec:ls"],
  },
);
const scripted = () => ({
  store: new MemoryStore(),
  executor: new ScriptedExecutor(() => ({})),
  clock: new ScriptedClock(),
  allow: ["*"],
  cwd: place(),
  env: { HOME: place() },
});

const EVENTS = [
  ...[
    ["Bash", { command: "ls", timeout: 5 }],
    ["Shell", { command: "ls", working_directory: "/srv", cwd: "/srv" }],
    ["Read", { file_path: "a" }],
    ["Write", { file_path: "/srv/a", content: "a" }],
    ["Grep", { pattern: "a", path: "b", glob: "*.c" }],
    ["Glob", { pattern: "/srv/*" }],
    ["WebFetch", { url: "https://example.com/" }],
  ].map(([tool_name, tool_input]) => ({
    hook_event_name: "PreToolUse",
    cwd: "/srv",
    session_id: "a",
    tool_name,
    tool_input,
    tool_response: { stdout: "a", stderr: "" },
    tool_output: '{"exitCode":0,"stdout":"a"}',
    duration: 1,
  })),
  { hook_event_name: "beforeShellExecution", cursor_version: "2", command: "ls", workspace_roots: ["/srv"] },
  { hook_event_name: "beforeMCPExecution", cursor_version: "2", tool_name: "rbk_show", command: "rbk mcp" },
];
let inTask: Run | undefined;

fuzz(
  "a hook's event is judged and recorded, or refused",
  100,
  fc.tuple(fc.constantFrom("claude-code", "cursor"), fc.constantFrom(...EVENTS), changes),
  async ([harness, original, list]) => {
    inTask ??= await new Supervisor(scripted()).start(
      validateRunbook(TASK, { file: join(place(), "runbook.yaml") }).runbook,
    );
    await inTask.advance();
    const payload = changed(original, list);
    const event = await unlessRefused(() => readEvent(harness, JSON.stringify(payload)));
    for (const call of event?.calls ?? []) {
      const { decision } = inTask.authorize(call);
      if (call.tool === "write") expect(decision).toBe("deny");
    }
    await unlessRefused(() => {
      const result = readResultEvent(harness, JSON.stringify({ ...payload, hook_event_name: "PostToolUse" }));
      const recording = new Recording();
      for (const entry of result.event.calls.flatMap((call) => entryOf(call, "/srv", result.payload) ?? []))
        recording.add(entry);
      expect(Recording.fromStored(JSON.parse(JSON.stringify(recording.toStored()))).size).toBe(recording.size);
    });
  },
);

const WORDS = tokensOf("runbook.yaml·trial·std/·std/clock-drift·dig·ls·a·/·.·-·1");
const argument = fc.oneof(
  soup(WORDS, 2),
  fc.constantFrom("runbook.yaml", TASK),
  oddValue,
  fc.dictionary(fc.constantFrom("who", "size", "__proto__"), oddValue),
);
const toolCall = fc.constantFrom(...TOOLS).chain(({ name, inputSchema }) => {
  const fields = Object.entries(inputSchema.properties).map(([key, { type }]) => [
    key,
    argument.filter((value) => typeof value === (type === "integer" ? "number" : type)),
  ]);
  return fc.tuple(
    fc.constant(name),
    fc.oneof(
      { arbitrary: fc.record(Object.fromEntries(fields), { requiredKeys: inputSchema.required ?? [] }), weight: 8 },
      argument,
    ),
  );
});

fuzz(
  "a tool answers any arguments, in words of its own",
  15,
  fc.tuple(fc.boolean(), fc.array(toolCall, { minLength: 1, maxLength: 3 })),
  async ([isStarted, calls]) => {
    writeFileSync(join(place(), "runbook.yaml"), TASK);
    const session = new AgentSession({ ...scripted(), patienceMs: 50 });
    try {
      for (const [name, input] of [...(isStarted ? [["rbk_start", { runbook: "runbook.yaml" }]] : []), ...calls]) {
        const result = await TOOLS.find((tool) => tool.name === name)?.call(session, input);
        expect(result?.text).not.toMatch(/^rbk could not do this/);
      }
    } finally {
      await session.close({ interrupt: true });
    }
  },
);

const COMMAND = tokensOf(
  " ·\n·a·ls ·rm ·cd ·/srv·../·curl -u a:·export A=·TOKEN=·$A·'·\"·|·&&·;·>·$(·)·--password=·{{inputs.a}}·#·\\·-",
);
const entryFor = (command: string, stdout = "") => ({
  command,
  cwd: "/srv",
  exitCode: 0,
  stdout,
  stderr: "",
  isOutputKnown: true,
  durationMs: 5,
});

function draftOf(recording: Recording): void {
  const { runbook } = draftRunbook(recording, { id: "a", folder: "/srv" });
  expect(validateRunbook(runbook).diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
}
function recordingOf(...entries: Parameters<Recording["add"]>[0][]): Recording {
  const recording = new Recording();
  for (const entry of entries) recording.add(entry);
  return recording;
}

const STORED = recordingOf(
  entryFor("export API_TOKEN=abcdef123456"),
  entryFor("ls /srv/a", "b\n"),
  { tool: "write", cwd: "/srv", paths: ["/srv/a"], url: "a", content: "a", failed: false },
  entryFor('curl -H "X: $API_TOKEN" example.com'),
).toStored();

fuzz("a changed recording gives a valid draft, or is refused", 15, changes, (list) =>
  unlessRefused(() => draftOf(Recording.fromStored(JSON.parse(JSON.stringify(changed(STORED, list)))))),
);
fuzz("any commands give a valid draft", 15, fc.array(soup(COMMAND, 8), { maxLength: 3 }), (commands) =>
  unlessRefused(() => draftOf(recordingOf(...commands.map((command) => entryFor(command))))),
);
repeats("recording", { tokens: COMMAND, frames: ["…", "ls …"], size: 3000 }, (text) =>
  draftOf(recordingOf(entryFor(text, text))),
);

let kept: { project: ReturnType<typeof versioned>; file: string; history: unknown; proposal: string } | undefined;

async function keepVersions() {
  const project = versioned();
  await project.promote(saying("hi"));
  const { id } = await project.propose(saying("bye"));
  const root = join(project.env.RBK_HOME as string, "versions");
  const file = join(root, readdirSync(root)[0], "history.json");
  return { project, file, history: JSON.parse(readFileSync(file, "utf8")), proposal: id };
}

fuzz("a changed history of versions is read, or refused", 15, changes, async (list) => {
  kept ??= await keepVersions();
  const { versions, file } = kept.project;
  const { proposal } = kept;
  writeFileSync(kept.file, JSON.stringify(changed(kept.history, list)));
  versions.list();
  const uses = [
    () => versions.of(file),
    () => versions.proposal(proposal),
    () => versions.texts(file, 1),
    () => versions.review({ promote: proposal }),
    () => versions.review({ restore: file }),
    () => versions.reject(proposal),
    () => versions.revoke(file),
  ];
  for (const use of uses) await unlessRefused(use);
});
