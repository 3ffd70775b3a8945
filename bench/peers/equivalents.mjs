// A runbook of ../runbooks.mjs in the peers' formats, with the same steps, commands and routes as far as each can say them.
import { dump } from "js-yaml";

export function workflowText(runbook) {
  const expressions = (text) =>
    text.replace(/\{\{(inputs\.\w+)\}\}/g, "${{ $1 }}").replace(/\{\{(steps\.\w+)\.(\w+)\}\}/g, "${{ $1.outputs.$2 }}");
  const steps = runbook.steps.map(({ id, kind, title, run }) => ({
    id,
    name: title,
    ...(kind === "decision" && { if: "steps.size.outputs.replicas > inputs.limit" }),
    ...(kind === "rollback" && { if: "failure() && steps.stop.outcome != 'skipped'" }),
    ...(run ? { run: expressions(run) } : { uses: `example/${kind}@v1` }),
  }));
  const inputs = Object.entries(runbook.inputs).map(([name, input]) => [
    name,
    { type: input.type === "integer" ? "number" : "string", default: input.default },
  ]);
  const on = { workflow_dispatch: { inputs: Object.fromEntries(inputs) } };
  return dump({ name: runbook.title, on, jobs: { main: { "runs-on": "ubuntu-latest", steps } } }, { lineWidth: -1 });
}

export function stateMachine({ title, steps }) {
  const forward = steps.filter(({ kind }) => kind !== "rollback");
  const States = { done: { Type: "Succeed" }, abort: { Type: "Fail" } };
  for (const step of steps) {
    const Next = step.kind === "rollback" ? "abort" : (step.next ?? forward[forward.indexOf(step) + 1]?.id ?? "done");
    const failure = step.on_fail?.then ?? step.on_fail;
    const retries = step.on_fail?.retry ?? Number(/^retry\((\d+)/.exec(failure)?.[1] ?? 0);
    const Choices = [{ Variable: "$.size.replicas", NumericLessThanEqualsPath: "$.limit", Next: "done" }];
    States[step.id] =
      step.kind === "decision"
        ? { Type: "Choice", Comment: step.title, Choices, Default: step.else }
        : {
            Type: "Task",
            Comment: step.title,
            Resource: `arn:aws:states:::${step.run ? "aws-sdk:ssm:sendCommand" : "sns:publish.waitForTaskToken"}`,
            Parameters: { "Scope.$": "$.scope", Text: step.run ?? step.title },
            ResultPath: `$.${step.id.replace("-", "")}`,
            ...(retries > 0 && { Retry: [{ ErrorEquals: ["States.ALL"], MaxAttempts: retries }] }),
            Catch: [{ ErrorEquals: ["States.ALL"], Next: failure === "rollback" ? "restore" : "abort" }],
            Next,
          };
  }
  return { Comment: title, StartAt: steps[0].id, States };
}

/** Files by name: rbk's schema, and those of its rules that need no knowledge of commands or paths. */
export function spectralRuleset(schema) {
  const rule = (given, then) => ({ severity: "error", given, then });
  return {
    "ruleset.json": {
      functions: ["routes"],
      rules: {
        schema: rule("$", { function: "schema", functionOptions: { schema, dialect: "draft2020-12" } }),
        "title-length": rule("$.steps[*].title", { function: "length", functionOptions: { max: 48 } }),
        routes: rule("$.steps", { function: "routes" }),
      },
    },
    "functions/routes.js": `export default ${routes}`,
  };
}

function routes(steps) {
  const known = new Set([...steps.map(({ id }) => id), "done", "abort", "escalate", "rollback", "ask"]);
  return [
    ...steps.filter(({ id }, at) => steps.findIndex((step) => step.id === id) < at).map(({ id }) => `duplicate ${id}`),
    ...steps
      .flatMap((step) => [step, ...(step.cases || [])])
      .flatMap((step) => [step.next, step.else, step.rollback_ref, Object(step.on_fail).then || step.on_fail])
      .filter((target) => typeof target === "string" && !known.has(target) && !target.startsWith("retry("))
      .map((target) => `unknown target ${target}`),
  ].map((message) => ({ message }));
}
