import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { MemoryStore, Supervisor } from "rbk/supervisor";
import { loadRunbook, shellWord } from "rbk/validator";
import { afterAll, expect, it } from "vitest";
import { corpusFile } from "../../../../test/support/corpus.js";
import { drafted, type Typed } from "./drafting.js";

const root = realpathSync(mkdtempSync(join(tmpdir(), "rbk-draft-")));
afterAll(() => rmSync(root, { recursive: true }));

// Stand-ins for programs of the catalog. Each logs its arguments, and what else would matter to the real one.
const log = join(root, "log");
const reply = join(root, "reply");
const STAND_INS = {
  kubectl: `[ "$1" != create ] || cat ${reply}`,
  psql: `echo "$PGPASSWORD" >>${log}`,
  du: `for last; do :; done; [[ $last = /* ]] || pwd >>${log}`,
};
for (const folder of ["bin", "a b/c", "runbooks/fix-it"]) mkdirSync(join(root, folder), { recursive: true });
for (const [program, rest] of Object.entries(STAND_INS)) {
  const script = `#!/bin/bash\nprintf '[%s]' ${program} "$STAGE" "$@" >>${log}\necho >>${log}\n${rest}\n`;
  writeFileSync(join(root, "bin", program), script, { mode: 0o755 });
}
const PATH = `${join(root, "bin")}:${process.env.PATH}`;

async function runDraft(runbook: string, secrets: Record<string, string> = {}) {
  const file = join(root, "runbooks/fix-it/runbook.yaml");
  writeFileSync(file, runbook);
  writeFileSync(log, "");
  const env = { PATH, HOME: root, RBK_HOME: join(root, "home"), XDG_CONFIG_HOME: root, ...secrets };
  const run = await new Supervisor({ allow: ["*"], env, store: new MemoryStore() }).start(await loadRunbook(file), {});
  const { status } = await run.advance({ attend: ({ code }) => run.answer({ choice: "approve", code }) });
  await run.close();
  // An approval asks which cluster it is for.
  return { status, log: readFileSync(log, "utf8").replace(/^.*\[current-context\].*\n/gm, "") };
}

const inDoubleQuotes = (text: string) => `"${text.replace(/["$`\\]/g, "\\$&")}"`;
const spelled = (texts: fc.Arbitrary<string>) =>
  fc.tuple(texts, fc.nat(4)).map(([text, style]) => {
    const halves = `${inDoubleQuotes(text.slice(0, 2))}${shellWord(text.slice(2))}`;
    return [shellWord(text), shellWord(text), inDoubleQuotes(text), halves, text.replace(/[^\w]/g, "\\$&")][
      style
    ] as string;
  });
const name = spelled(fc.constantFrom("pay-1", "web", "0", "007", "1.10", "no", "job-4711"));
const text = spelled(
  fc.constantFrom(
    "web",
    "a b",
    "it's",
    "$HOME",
    "*",
    "é",
    "{{inputs.namespace}}",
    "{{ steps.a.b }} {{.Name}}",
    "/var/log",
    "/var/log/a",
    "x=web",
    "\\",
  ),
);
const PASSWORD = "p4$s 'w\"rd";
const line = fc.oneof(
  fc.tuple(name, name).map(([a, b]) => `kubectl -n ${a} get pod ${b}`),
  fc.tuple(name, name).map(([a, b]) => `kubectl delete deployment/${b} --namespace=${a}`),
  fc.tuple(name, text).map(([a, b]) => `kubectl get pods -n ${a} && kubectl annotate pod ${a} note=${b}`),
  fc.tuple(name, fc.constantFrom("web", "pay-1")).map(([a, b]) => `psql -d ${a} -c "select 1 from t where a = '${b}'"`),
  fc.tuple(name, spelled(fc.constant(PASSWORD))).map(([a, b]) => `PGPASSWORD=${b} psql -h ${a} -l`),
  text.map((a) => `du -s -- ${a}`),
  name.map((a) => `export STAGE=${a}`),
  name.map((a) => `NS=${a}`),
  fc.constantFrom(
    'kubectl -n "$NS" get pods',
    "kubectl create job j --image=i",
    "unset STAGE",
    `cd ${root}`,
    `cd ${root}/a\\ b && du -s c`,
    `cd '${root}/a b'; cd c`,
  ),
);

it("runs exactly the recorded commands, with its defaults", async () => {
  writeFileSync(reply, "job.batch/job-4711 created\n");
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 3, maxLength: 8 }), async (lines) => {
      // The same read twice in a row is one check.
      const commands = ["NS=first", ...lines, "du -s ."].filter((command, index, all) => command !== all[index - 1]);
      writeFileSync(log, "");
      const script = commands.map((command) => `printf '\\0%s\\0' "$PWD"\n${command}`).join("\n");
      const seen = execFileSync("bash", ["-c", script], {
        cwd: root,
        env: { PATH, HOME: root },
        encoding: "utf8",
      }).split("\0");
      const expected = readFileSync(log, "utf8");
      const work = commands.map((command, index) => ({
        command,
        cwd: seen[2 * index + 1],
        stdout: seen[2 * index + 2],
      }));
      const { runbook, everything } = await drafted(work as Typed[], join(root, "runbooks"));
      expect(everything).not.toMatch(/p4\W{0,4}\$/);
      expect(await runDraft(runbook, runbook.includes("pgpassword") ? { PGPASSWORD: PASSWORD } : {}), runbook).toEqual({
        status: "succeeded",
        log: expected,
      });
    }),
    { seed: 8, numRuns: 20, endOnFailure: true },
  );
});

it.each([
  ['{"items":[{"name":"job-4711"}]}', '{"items":[{"name":"job-9"}]}', '{"items":[{"name":"job-8"},{"name":"job-9"}]}'],
  ["NAME AGE\njob-4711 1s\n", "NAME AGE\njob-9 1s\n", "NAME AGE\njob-8 1s\njob-9 1s\n"],
])("captures anew from %j, and stops where it would have to choose", async (stdout, next, several) => {
  const work = [{ command: "kubectl create job j --image=i", stdout }, "kubectl delete job job-4711"];
  const { runbook } = await drafted(work);
  writeFileSync(reply, next);
  expect((await runDraft(runbook)).log).toContain("[delete][job][job-9]");
  writeFileSync(reply, several);
  expect(await runDraft(runbook)).toEqual({ status: "aborted", log: expect.not.stringContaining("delete") });
});

it("is valid and passes its test, whatever was typed", async () => {
  const piece = fc.constantFrom(
    ...'df|rm -f|cd|export|source|sudo|ssh h|sh -c|./x|kubectl get pod|-n|a-1|/a/b|A=a-1|$A|"$A"|$(id)|`id`|TOKEN=hunter22|hunter22|--password|[REDACTED]|{{inputs.a}}|{{|}}|{|\'|"|\\|;|&&|&|>|<<E|E|\n|#|(|)|*|é|\u202e|\ue000|\x07|f()|alias|unset A|eval|read A|exit|sleep 1|grep|--'.split(
      "|",
    ),
    "|",
  );
  const typed = fc.record({
    command: fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(" ")),
    cwd: fc.constantFrom("/project", "/project", "/a/b", "/{{inputs.a}}", "/a\nb "),
    exitCode: fc.constantFrom(0, 0, 0, 0, 1, 130, undefined),
    stdout: fc.oneof(
      fc.constantFrom("", "ok\n", "a-1\n", "/a/b", " 1\n\n", "null", "{{any}}"),
      fc.string({ unit: "binary" }),
    ),
    wasPrompted: fc.constantFrom(false, false, false, true),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(typed, { maxLength: 6 }), async (work) => {
      const { steps } = await drafted(["uptime", ...work]);
      expect(steps[0].run).toBe("uptime");
    }),
    { seed: 8, numRuns: 100 },
  );
});

it("is valid and passes its test for commands from other projects, and leaves few to a person", async () => {
  const file = corpusFile("commands.jsonl");
  if (!file) return;
  const commands: string[] = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((row) => JSON.parse(row).command);
  const kinds: string[] = [];
  for (let at = 0; at < commands.length; at += 8)
    kinds.push(...(await drafted(commands.slice(at, at + 8))).steps.map(({ kind }) => kind));
  expect(kinds.filter((kind) => kind === "manual").length / commands.length).toBeLessThan(0.1);
});
