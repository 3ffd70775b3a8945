import type { ValueSpec } from "rbk/validator";
import { describe, expect, it } from "vitest";
import { draftRunbook, stepsFor } from "../../src/record/draft/index.js";
import type { RecordedCommand } from "../../src/record/work.js";
import { drafted, entryOf, recordingOf, type Typed } from "./drafting.js";

const failed = (command: string, exitCode = 1, stdout = "") => ({ command, exitCode, stdout });
const printed = (command: string, stdout: string) => ({ command, stdout });
const outline = async (work: Typed[]) =>
  (await drafted(work)).steps.map(({ kind, run }) => (run ? `${kind}: ${run}` : kind));

describe("the kind of each step", () => {
  it("follows the command's effect, with a gate for what is destructive or unknown", async () => {
    const { steps, data, warnings, said } = await drafted([
      "df -h /srv",
      "touch /tmp/a",
      "rm /tmp/b",
      "uptime",
      "./deploy.sh",
    ]);
    expect(steps.map(({ kind, title }) => `${kind} ${title}`)).toEqual([
      "check Check the disk space",
      "action Create /tmp/a",
      "gate Approve: remove /tmp/b",
      "action Remove /tmp/b",
      "check Check the load",
      "gate Approve: run deploy.sh",
      "action Run deploy.sh",
    ]);
    expect(steps[1].requires_approval).toBeUndefined();
    expect(steps[6]).toMatchObject({ risk: "destructive", uses: ["net", "fs:write"], cwd: "../.." });
    expect(data.capabilities).toEqual([
      "exec:./deploy.sh",
      "exec:df",
      "exec:rm",
      "exec:touch",
      "exec:uptime",
      "fs:write",
      "net",
    ]);
    expect(warnings).toEqual([]);
    expect(said).toMatch(/review 5 rbk cannot tell what "run-deploy-sh" does/);
  });

  it("is titled by the worst that it does", async () => {
    expect((await drafted(["ssh db1 'rm -rf /var/data'"])).steps[1].title).toBe("Run rm with ssh");
  });

  it.each([
    ["find cache -name '*.tmp' -delete", "Remove files in cache"],
    ["curl -X DELETE https://example.com/a", "Send DELETE to /a"],
    ["sort < a | head > b", "Write b"],
    ["tar czf a.tgz b", "Make an archive"],
  ])("does not pass %s off as a look", async (command, title) => {
    expect((await drafted([command])).steps.at(-1).title).toBe(title);
  });

  it("splits a line that looks and changes", async () => {
    expect(await outline(["git status && git pull"])).toEqual(["check: git status", "action: git pull"]);
  });

  it("leaves editors and sessions to a person, and runs a job in the background", async () => {
    const { steps } = await drafted(["sudo vim /etc/hosts", "psql", "kubectl port-forward svc/a 80:80 &"]);
    expect(steps[0]).toMatchObject({ kind: "manual", title: "Edit /etc/hosts", risk: "write" });
    expect(steps[1].kind).toBe("manual");
    expect(steps.at(-1)).toMatchObject({ background: true, run: "kubectl port-forward svc/a 80:80" });
  });

  it("takes a comment as the title, or as the description if it is no order", async () => {
    const { steps, warnings } = await drafted(["# see how full it is", "df", "# the load was high", "uptime"]);
    expect(steps).toMatchObject([
      { title: "See how full it is" },
      { title: "Check the load", description: "the load was high" },
    ]);
    expect(warnings).toEqual([]);
  });

  it("makes a task with exact rights of each tool call that did something", async () => {
    const cwd = "/project";
    const { steps, said } = await drafted([
      { tool: "read", cwd, paths: ["a.conf"] },
      { tool: "WebFetch", cwd, url: "https://example.com/a" },
      { tool: "write", cwd, paths: ["a.conf"], content: "size = {{inputs.x}}\n" },
      { tool: "mcp__pager__resolve", cwd },
      { tool: "write", cwd, paths: ["a*b"] },
    ]);
    expect(steps).toMatchObject([
      { kind: "task", risk: "read", uses: ["tool:WebFetch", "net"] },
      { kind: "task", risk: "write", uses: ["fs:write:../../a.conf"], instruction: expect.stringContaining("size = ") },
      { kind: "gate" },
      { kind: "task", risk: "destructive", uses: ["tool:mcp__pager__resolve"] },
      { kind: "manual" },
    ]);
    expect(said).toMatch(/dropped 1 .*a\.conf/);
  });
});

describe("what is dropped", () => {
  it("is noise and failed attempts, each with a note", async () => {
    const work = [
      "clear",
      "man df",
      failed("dff -h", 127),
      failed("df /nope"),
      failed("ping example.com", 130),
      "less /etc/hosts",
      "top",
      "df --help",
      "df | less",
      "exit",
    ];
    const { steps, notes } = await drafted(work);
    expect(steps.map(({ run }) => run)).toEqual(["df"]);
    expect(notes.map(({ entry }) => entry)).toEqual(work.map((_, index) => index + 1));
  });

  it("says that a failed line may have changed something, and keeps what it set", async () => {
    const { steps, said } = await drafted([failed("export REGION=north; mkdir /tmp/a && false"), "printenv REGION"]);
    expect(said).toMatch(/review 1 .* may have changed something first/);
    expect(steps).toMatchObject([{ env: { REGION: "{{inputs.region}}" } }]);
  });

  it("is not an answer of grep or diff", async () => {
    const { steps } = await drafted([
      failed("grep ERROR /var/a"),
      failed("grep x /nope", 2),
      "touch /var/b",
      failed("diff /etc/a /etc/b"),
    ]);
    expect(steps.map(({ assert }) => assert)).toEqual([
      { path: "$.exit_code", in: [0, 1] },
      undefined,
      { path: "$.exit_code", eq: 1 },
    ]);
  });

  it("is not what follows an answer on the same line", async () => {
    expect(await outline(["grep -q a /b; uptime"])).toEqual(["check: set +e\ngrep -q a /b; uptime"]);
  });

  it("is not a probe that the fix made pass, and polling is one check", async () => {
    const probe = "curl -fsS http://localhost/health";
    const { steps } = await drafted([
      failed(probe, 7),
      "systemctl start app",
      failed(probe, 7),
      "sleep 2",
      failed(probe, 22),
      printed(probe, '{"status":"ok","uptime":3}'),
    ]);
    expect(steps).toMatchObject([
      { assert: { path: "$.exit_code", ne: 0 } },
      { kind: "action" },
      { assert: [{ eq: 0 }, { path: "$.json.status", eq: "ok" }], on_fail: { retry: 12, delay: "2s" } },
    ]);
  });

  it("refuses when nothing is left, and past the limit of steps", () => {
    const options = { id: "a", folder: "/project" };
    expect(() => draftRunbook(recordingOf(["clear"]), options)).toThrow(/nothing is left/);
    const recording = recordingOf(Array.from({ length: 1001 }, (_, index) => `df /mnt/${index}`));
    expect(() => draftRunbook(recording, options)).toThrow(/1,?001 steps, and the limit is 1,?000 steps/);
    expect(recording.toStored().entries).toHaveLength(1001);
  });
});

it.each(["4711\n", "Mon Jan  4 15:00:00 UTC 2027\n", "12G\n", "200\n", "failed\n"])(
  "asserts nothing of the output %j",
  async (stdout) => {
    expect((await drafted([printed("cat /run/x", stdout)])).steps[0].assert).toEqual({ path: "$.exit_code", eq: 0 });
  },
);

describe("values", () => {
  const inputsOf = async (work: Typed[]) => (await drafted(work)).data.inputs;

  it("are inputs if they repeat, named by their place and narrowly typed", async () => {
    const { data, steps } = await drafted([
      "kubectl -n payments get deploy api -o wide",
      "kubectl scale --namespace=payments deployment/api --replicas=3 -o wide",
      "psql -p 5433 -U app -d app -c \"select 1 from t where ns = 'payments'\"",
      "psql -p 5433 -U app -d app -l",
    ]);
    expect(data.inputs).toEqual({
      namespace: { type: "name", default: "payments" },
      deployment: { type: "name", default: "api" },
      port: { type: "integer", min: "1", default: "5433" },
      user: { type: "name", default: "app" },
      database: { type: "name", default: "app" },
    });
    expect(steps[2].run).toContain("ns = '{{inputs.namespace}}'");
  });

  it("follow a folder into the paths under it", async () => {
    expect(await outline(["df /var/log", "du -s /var/log", "ls /var/log/app/*.gz /var/logs"])).toContain(
      "check: ls {{inputs.path}}/app/*.gz /var/logs",
    );
  });

  it("follow a file into its other spellings, and say where they cannot", async () => {
    expect(await outline(["wc app.log", "gzip -k app.log", "ls logs/app.log.gz", "stat logs/app.log.gz"])).toContain(
      "check: ls logs/{{inputs.file}}.gz",
    );
    const { said } = await drafted(["systemctl status nginx", "ls /etc/nginx", "systemctl reload nginx"]);
    expect(said).toMatch(/review 2 .* does not follow the value "service"/);
  });

  it.each([
    [["wc logs/a.log", "cp logs/a.log logs/a.log.1"], "action: cp {{inputs.file}} {{inputs.file}}.1"],
    [["ls v1.4.1", "ln -s old/v1.4.1 v1.4.1.2", "stat v1.4.1"], "action: ln -s old/{{inputs.version}} v1.4.1.2"],
    [["wc logs/a.log", "cp logs/a.log old/a.log"], "action: cp logs/a.log old/a.log"],
  ])("are followed into every change, or else stay as typed: %j", async (work, step) => {
    expect(await outline(work)).toContain(step);
  });

  it("are captured from a short pid", async () => {
    expect(await outline([printed("pgrep -o app", "812\n"), "kill 812"])).toContain(
      "action: kill {{steps.look-for-app.pid}}",
    );
  });

  it.each([
    [["git status --short", "git log --short", "./tool run-all", "./tool run-all"]],
    [["tail -n 50 /a", "head -n 50 /b", "sleep 5", "df", "sleep 5"]],
    [["VERB=get", "kubectl $VERB pods"]],
    [["PROGRAM=df", "$PROGRAM"]],
    [["ls /srv/a", "psql -c \"select '/srv/a'\""]],
  ])("are no program, subcommand, option or code: %j", async (work) => {
    expect(await inputsOf(work)).toBeUndefined();
  });

  it.each([
    ["job-4711\n", "$.stdout"],
    ['{"Jobs":[{"JobId":"job-4711"}]}', "$.json.Jobs[*].JobId"],
    ["job.batch/job-4711 created\n", "$.stdout"],
    ["NAME       AGE\njob-4711   5s\n", "$.stdout"],
  ])("are captured from %j", async (stdout, path) => {
    const { steps } = await drafted([printed("kubectl get jobs", stdout), "kubectl delete job job-4711"]);
    expect(steps[0].capture.job.path).toBe(path);
    expect(steps[2].run).toBe("kubectl delete job {{steps.get-jobs.job}}");
  });

  it("are inputs where a person chose among several", async () => {
    const { data, said } = await drafted([
      printed("kubectl get jobs", "NAME\njob-4711 a\njob-4712 b\n"),
      "kubectl delete job job-4712",
    ]);
    expect(data.inputs.job.default).toBe("job-4712");
    expect(said).toMatch(/review 2 `job-4712` came from earlier output/);
  });

  it("reach only the commands that mention them, unless they are exported", async () => {
    const { steps } = await drafted(["read -p 'File? ' f", "df", "wc $f"]);
    expect(steps.map(({ env, run }) => env ?? run)).toEqual(["df", 'f={{inputs.f}}\nwc "$f"']);
  });

  it("are inputs where `read` asked for them", async () => {
    expect(await inputsOf(["read -rsp 'Key: ' PIN", 'curl -d "$PIN" http://localhost/'])).toMatchObject({
      pin: { secret: true, env: "PIN" },
    });
  });
});

describe("the shell's state", () => {
  it("gives each step its folder, relative within the project", async () => {
    const { steps } = await drafted([
      "ls",
      "cd app",
      { command: "ls", cwd: "/project/app" },
      { command: "cd /var", cwd: "/project/app" },
      { command: "du log", cwd: "/var" },
      { command: "kubectl get pods", cwd: "/var" },
    ]);
    expect(steps.map(({ cwd }) => cwd)).toEqual(["../..", "../../app", "/var", undefined]);
  });

  it("carries a folder and a variable that only a run can tell", async () => {
    const { steps } = await drafted([
      "ID=$(cat /run/id)",
      'cd "$(mktemp -d)"',
      { command: 'touch "a$ID"', cwd: "/tmp/x" },
    ]);
    expect(steps[2]).toMatchObject({
      cwd: `{{steps.${steps[1].id}.PWD}}`,
      run: 'ID={{steps.find-id.ID}}\ntouch "a$ID"',
    });
  });

  it("reads a settings file again from any folder", async () => {
    const { steps } = await drafted(["source .env", "cd /var", { command: "ls", cwd: "/var" }]);
    expect(steps.at(-1)).toMatchObject({ cwd: "/var", run: "source /project/.env\nls" });
  });

  it("carries nothing between commands that had shells of their own", async () => {
    const { steps } = await drafted([
      { command: "export A=1", hasOwnShell: true },
      { command: "df", hasOwnShell: true },
    ]);
    expect(steps[0].env).toBeUndefined();
  });
});

it("keeps `{{ }}` as text, or leaves the command to a person", async () => {
  expect(await outline(["echo '{{inputs.x}} {{.Name}}'", "cat <<'E'\n{{steps.a.b}}\nE"])).toEqual([
    "check: echo '{''{inputs.x}} {{.Name}}'",
    "manual",
  ]);
});

it("bounds the output in the test, and gives the same draft each time", async () => {
  const work = [printed("dmesg", "a line of the log\n".repeat(100_000)), "rm /a"];
  const { test, runbook } = await drafted(work);
  expect(test.length).toBeLessThan(2500);
  expect(test).toContain("a line of the log");
  expect(await drafted(work)).toMatchObject({ test, runbook });
});

it("makes steps for a runbook that has values, ids and routes of its own", () => {
  const commands = ["kubectl -n {{inputs.ns}} get pods", "kubectl -n {{inputs.ns}} delete pod {{steps.find.pod}}"].map(
    entryOf,
  ) as RecordedCommand[];
  const name: ValueSpec = { type: "name", secret: false };
  const values = new Map([
    ["inputs.ns", name],
    ["steps.find.pod", name],
  ]);
  expect(
    stepsFor(commands, { folder: "/project", takenIds: ["get-pods"], values, onFail: "escalate", next: "verify" }),
  ).toMatchObject({
    steps: [
      { id: "get-pods-2", kind: "check", run: commands[0]?.command, on_fail: "escalate" },
      { kind: "action", run: commands[1]?.command, requires_approval: true, next: "verify" },
    ],
    capabilities: ["exec:kubectl delete", "exec:kubectl get", "net"],
  });
});
