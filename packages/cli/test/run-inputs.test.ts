import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ScriptedExecutor, Supervisor } from "rbk/supervisor";
import { loadRunbook } from "rbk/validator";
import { expect, test } from "vitest";
import { ALLOW_ALL, action, book, check, manual, step, workplace } from "../../../test/support/runs.js";

test("values arrive byte for byte, whatever quotes surround them", () => {
  const values = ["*", "a b", "it's", "$(touch m)", "x; touch m", "a\nb"];
  const inputs = Object.fromEntries(values.map((value, index) => [`v${index}`, value]));
  const words = Object.keys(inputs).map((name) => `{{inputs.${name}}} '{{inputs.${name}}}' "{{inputs.${name}}}"`);
  const place = workplace({
    "in.json": JSON.stringify({ ...inputs, list: ["one", "my dir"] }),
    "runbook.yaml": book([action("show", `printf '<%s>' ${words.join(" ")} {{inputs.list}} > out`)], {
      capabilities: ["fs:write"],
      inputs: {
        ...Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: "string" }])),
        list: { type: "list", items: "string" },
      },
    }),
  });
  expect(place.run(["--inputs-file", "in.json"]).status).toBe(0);
  expect(place.read("out")).toBe(`${values.map((value) => `<${value}>`.repeat(3)).join("")}<one><my dir>`);
  expect(place.has("m")).toBe(false);
  expect(place.rbk(["run", "runbook.yaml", "--inputs-file", "in.json", "--input", "list=[]"]).status).toBe(2);
});

test("every type is read, a relative path is the user's, and all faults are named at once", () => {
  const cases = {
    string: ["0644", "-x"],
    name: ["a.b", "a b"],
    word: ["a/b:1", "a;b"],
    integer: ["12", "0x10"],
    number: ["1.5", "1,5"],
    boolean: ["true", "maybe"],
    enum: ["red", "blue"],
    path: ["logs", ""],
    url: ["https://example.com/a", "example"],
    duration: ["5m", "soon"],
  };
  const inputs = Object.fromEntries(
    Object.keys(cases).map((type) => [type, { type, values: type === "enum" ? ["red", "green"] : undefined }]),
  );
  const place = workplace({ "sub/runbook.yaml": book([check("look", "true")], { inputs }) });
  const args = (which: number) => [
    ...["run", "sub", "--dry-run"],
    ...Object.entries(cases).flatMap(([type, texts]) => ["--input", `${type}=${texts[which]}`]),
  ];
  expect(place.json(args(0)).summary).toMatchObject({
    inputs: { string: "0644", integer: 12, number: 1.5, boolean: true, path: join(place.folder, "logs") },
  });
  const { status, stderr } = place.rbk(args(1));
  expect(status).toBe(2);
  for (const type of Object.keys(cases)) expect(stderr).toContain(`the input "${type}" does not fit`);
});

test("a dry run shows the plan and runs nothing, and a real run names what is missing first", async () => {
  const steps = [
    action("first", 'echo "$REGION" > ran', { capture: { n: { path: "$.exit_code", type: "integer" } } }),
    step("gate", "approve", { approves: ["drop"] }),
    action("drop", "./absent {{inputs.what}} x{{steps.first.n}}", { risk: "destructive", uses: ["host"] }),
  ];
  const capabilities = ["exec:./absent", "fs:write", "env:REGION", "host"];
  const place = workplace({ "runbook.yaml": book(steps, { capabilities, inputs: { what: { type: "string" } } }) });
  const args = ["run", "runbook.yaml", "--input", "what=a b"];
  const plan = place.rbk([...args, "--dry-run"]);
  expect(plan.status).toBe(0);
  for (const text of ["./absent 'a b' x{{steps.first.n}}", "unknown", 'at gate "approve"', "-> abort", "--allow host"])
    expect(plan.stdout).toContain(text);
  const real = place.rbk([...args, "--allow", "*"]);
  expect(real.status).toBe(2);
  for (const { all } of [plan, real]) expect(all).toMatch(/REGION, which is not set[\s\S]*runs \.\/absent/);
  expect(place.has("ran")).toBe(false);

  const executor = new ScriptedExecutor(() => expect.unreachable("a dry run ran a command"));
  const runbook = await loadRunbook(join(place.folder, "runbook.yaml"));
  const { steps: planned } = await new Supervisor({ executor, env: place.env }).plan(runbook, {
    inputs: { what: "a" },
  });
  expect(planned).toHaveLength(3);
});

test("a resume uses the runbook as it was, and refuses a changed file", () => {
  const place = workplace({
    "runbook.yaml": book([manual("wait"), check("say", "echo pinned")], { files: ["helper"] }),
    helper: "old",
  });
  const { run } = place.run().summary;
  place.rbk(["answer", run, "done"]);
  rmSync(join(place.folder, "runbook.yaml"));
  writeFileSync(join(place.folder, "helper"), "new");
  expect(place.rbk(["resume", run])).toMatchObject({ status: 2, stderr: expect.stringContaining("has changed") });
  writeFileSync(join(place.folder, "helper"), "old");
  expect(place.rbk(["resume", run])).toMatchObject({ status: 0, stderr: expect.stringContaining("| pinned") });
});

test("an approval shows its target and lapses when that changes, and KUBECONFIG is pinned", () => {
  const drop = action("drop", "kubectl delete pod web", { risk: "destructive", requires_approval: true });
  const place = workplace({
    "runbook.yaml": book([drop], { capabilities: ["exec:kubectl", "net"] }),
    "bin/kubectl": '#!/bin/sh\nif [ "$1" = delete ]; then cat "$KUBECONFIG" >> deleted; else cat "$KUBECONFIG"; fi\n',
    one: "staging",
    two: "elsewhere",
  });
  const first = place.run([], { KUBECONFIG: "one" }).summary;
  expect(first.waiting?.text).toMatch(/target .*staging/);
  place.approve(first);
  writeFileSync(join(place.folder, "one"), "production");
  const second = place.json(["resume", first.run], { KUBECONFIG: "two" }).summary;
  expect(second.waiting?.text).toMatch(/target .*production/);
  place.approve(second);
  expect(place.rbk(["resume", first.run], { KUBECONFIG: "two" }).status).toBe(0);
  expect(place.read("deleted")).toBe("production");
});

test.each(["KEY=hunter2#x", "KEY hunter2", 'KEY="hunter2', "OTHER=hunter2", "KEY=\"hunter2\" 'x'"])(
  "an env file with the line %s is refused, without quoting it",
  (line) => {
    const place = workplace({ "runbook.yaml": book([check("look", "true")]), vars: `OTHER=1 # a remark\n${line}\n` });
    const { status, stderr } = place.rbk(["run", "runbook.yaml", "--dotenv", "vars", ...ALLOW_ALL]);
    expect(status).toBe(2);
    expect(stderr).toContain("vars:2");
    expect(stderr).not.toContain("hunter2");
  },
);

test("an env file with a BOM and CRLF is read as a clean one, and a no-break space is named where it is at fault", () => {
  const look = check("look", 'echo "$GREETING"', { assert: { path: "$.stdout", eq: "good\u00a0day" } });
  const place = workplace({
    "runbook.yaml": book([look], { capabilities: ["env:GREETING"] }),
    saved: "\ufeffGREETING=good\u00a0day \r\n",
    pasted: "export\u00a0GREETING=a\n",
  });
  expect(place.run(["--dotenv", "saved"]).status).toBe(0);
  expect(place.rbk(["run", "runbook.yaml", "--dotenv", "pasted"]).stderr).toMatch(/pasted:1: .*no-break/);
});

test("a resume that lacks a variable or a credential of the start stops before the step", () => {
  const change = action("change", 'echo half > half; psql -c "SELECT 1"; echo "$REGION"');
  const capabilities = ["fs:write", "env:REGION", "exec:psql", "net"];
  const place = workplace({
    "runbook.yaml": book([manual("wait"), change], { capabilities }),
    "bin/psql": "#!/bin/sh\n",
    vars: "REGION=eu\nPGPASSWORD=plum-tree\n",
  });
  const { run } = place.run(["--dotenv", "vars"]).summary;
  place.rbk(["answer", run, "done"]);
  expect(place.rbk(["resume", run])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("REGION and PGPASSWORD"),
  });
  expect(place.has("half")).toBe(false);
  expect(place.rbk(["resume", run], { REGION: "eu", PGPASSWORD: "renewed" }).status).toBe(0);
  expect(place.stored()).not.toContain("plum-tree");
});

test("a program is not missed on a branch that the inputs rule out", () => {
  const cases = [{ label: "other", when: { path: "$.inputs.tool", eq: "other" }, next: "other" }];
  const steps = [
    step("decision", "which", { cases, else: "plain" }),
    action("other", "./absent", { risk: "write", uses: ["host"], next: "done" }),
    check("plain", "true"),
  ];
  const more = { capabilities: ["exec:./absent", "host"], inputs: { tool: { type: "name" } } };
  const place = workplace({ "runbook.yaml": book(steps, more) });
  const run = (tool: string) => place.rbk(["run", "runbook.yaml", "--allow", "*", "--input", `tool=${tool}`]);
  expect(run("plain").status).toBe(0);
  expect(run("other")).toMatchObject({ status: 2, stderr: expect.stringContaining("runs ./absent") });
});

test("a run that does not succeed says what was expected, and what it had found", () => {
  const steps = [
    check("count", "echo 7", { capture: { n: { path: "$.stdout", type: "integer" } } }),
    check("verify", "false", { expect: "All {{steps.count.n}} are up.", on_fail: "escalate" }),
  ];
  const { summary, stderr } = workplace({ "runbook.yaml": book(steps) }).run();
  expect(summary.ending).toMatchObject({ failure: { step: "verify" }, captures: { "count.n": 7 } });
  expect(stderr).toMatch(/Expected: All 7 are up\.[\s\S]*Found so far:\n {2}count\.n: 7/);
});
