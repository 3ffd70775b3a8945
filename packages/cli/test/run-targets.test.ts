import { expect, test } from "vitest";
import { action, book, workplace } from "../../../test/support/runs.js";

const inputs = {
  space: { type: "enum", values: ["blue", "green"] },
  cluster: { type: "enum", values: ["--context=east", "--context=west"] },
};

test.each([
  ["kubectl {{inputs.cluster}} -n {{inputs.space}} delete pod web", {}],
  ["sh -c 'kubectl {{inputs.cluster}} -n {{inputs.space}} delete pod web'", {}],
  ['kubectl {{inputs.cluster}} -n "$SPACE" delete pod web', { SPACE: "{{inputs.space}}" }],
])("an approval of %j names only the target of the values that the run has", (run, env) => {
  const step = action("remove", run, { risk: "destructive", requires_approval: true, env });
  const place = workplace({
    "runbook.yaml": book([step], { inputs, capabilities: ["exec:kubectl", "exec:sh", "net"] }),
  });
  const given = ["--input", "space=green", "--input", "cluster=--context=west"];
  const { stdout, stderr } = place.rbk(["run", "runbook.yaml", ...given, "--allow", "*", "--ignore-missing", "--json"]);
  expect(stdout, stderr).toContain('"waiting"');
  expect(JSON.parse(stdout).waiting.text.match(/target .*/g)).toEqual([
    expect.stringMatching(/Kubernetes context: west; with -n green$/),
  ]);
});
