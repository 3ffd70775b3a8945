import fc from "fast-check";
import { dump } from "js-yaml";
import { builtinCatalog, SourceFile, summarize, type ValidRunbook, validateRunbook } from "rbk/validator";
import { describe, expect, test } from "vitest";
import { assemble } from "../../src/markdown/assemble/assemble.js";
import type { Outline, OutlinePart } from "../../src/markdown/outline.js";

const page = (...blocks: string[]) =>
  `# Page\n\n${blocks.map((block, index) => `## Part ${index + 1}\n\n\`\`\`bash\n${block}\n\`\`\`\n`).join("\n")}`;

function valid(text: string, file = "page.md") {
  const { runbook, diagnostics, translation } = validateRunbook(text, { file });
  if (!runbook) throw new Error(`${diagnostics.map(summarize).join("\n")}\n${text}`);
  return { ...runbook, runbook, diagnostics, translation };
}
const kinds = (...blocks: string[]) => valid(page(...blocks)).steps.map(({ kind }) => kind);
const types = (...blocks: string[]) => valid(page(...blocks)).inputs.map(({ name, type }) => `${name} ${type}`);

describe("steps", () => {
  test("only a block that reads starts unasked, and capabilities are exact", () => {
    const { steps, capabilities } = valid(page("kubectl get pods", "touch a", "rm a", "./fix.sh", "sudo ./fix.sh"));
    expect(steps.map(({ kind, risk, requiresApproval, confined }) => [kind, risk, requiresApproval, confined])).toEqual(
      [
        ["check", "read", false, false],
        ["action", "write", true, false],
        ["action", "destructive", true, false],
        ["action", "destructive", true, true],
        ["action", "destructive", true, false],
      ],
    );
    expect(capabilities).toEqual(expect.arrayContaining(["exec:kubectl get", "host"]));
    expect(capabilities).not.toContain("exec:kubectl");
  });

  test.each([
    ["docs/020-Rotate Keys.md", "020-rotate-keys"],
    ["café.runbook.md", "cafe"],
    ["disk-full/README.md", "disk-full"],
    ["手順.md", "page"],
  ])("%s has the id %s", (file, id) => expect(valid(page("ls"), file).id).toBe(id));

  test("another tool's placeholder is not run, and is no fault", () => {
    const text = page("echo '${{ inputs.version }}'", "echo '{{steps.a.outputs.b}}'", "echo '{{.Name}}'");
    const { runbook } = validateRunbook(`${text}\nSee {{inputs.other}}.`, { file: "page.md", from: "md-runbook" });
    expect(runbook?.steps.map(({ kind }) => kind)).toEqual(["manual", "manual", "check"]);
  });

  test("a page past the limit of steps is refused by name", () => {
    const { diagnostics } = validateRunbook(page(...Array(1001).fill("ls")), { file: "page.md" });
    expect(diagnostics).toMatchObject([{ rule: "limit-exceeded", message: expect.stringContaining("1,000 steps") }]);
  });

  test("a diagnostic points into the block, and nothing is fixed", () => {
    const validation = validateRunbook(page("N=1", 'echo "$N"\nredis-cli -a "$REDIS_PASSWORD" PING'), {
      file: "page.md",
    });
    expect(validation.diagnostics).toMatchObject([{ rule: "secret-in-argv", file: "page.md", line: 13, column: 14 }]);
    expect(validation.fixed()).toBeUndefined();
  });
});

describe("values", () => {
  test("each has the widest type that is safe in all its uses", () => {
    expect(types('ls "$A" "$B"', "ls $B", "psql -c \"select 1 from t where a = '$C'\"", "echo $((D + 1))")).toEqual([
      "A string",
      "B word",
      "C name",
      "D integer",
    ]);
  });

  test("a use that no type makes safe is left to a person, and narrows nothing", () => {
    const blocks = ['ls "$A"', 'ls $A; "$A" "$B"'];
    expect([kinds(...blocks), types(...blocks)]).toEqual([["check", "manual"], ["A string"]]);
  });

  test("only what is needed and never set is asked for", () => {
    const { inputs } = valid(
      page('for f in a; do ls "$HOME/$f" "${OPTIONAL:-x}" "$zone" "$API_TOKEN" "$TOKEN_FILE"; done'),
    );
    expect(inputs.map(({ name, env, secret }) => [name, env, secret])).toEqual([
      ["zone", undefined, false],
      ["API_TOKEN", "API_TOKEN", true],
      ["TOKEN_FILE", "TOKEN_FILE", false],
    ]);
  });

  test("a function wants its variables where it is called, and not where it is defined", () => {
    const { steps, inputs, capabilities } = valid(page('drop() {\n  rm "$DIR"\n}', "DIR=old\ndrop"));
    expect([steps.map(({ risk }) => risk), inputs, capabilities]).toEqual([
      ["read", "destructive"],
      [],
      ["exec:rm", "fs:write"],
    ]);
  });

  test("two values with no use between them are alternatives", () => {
    expect(types("export NS=staging", "export NS=production", 'kubectl -n "$NS" get pods')).toEqual(["NS string"]);
    expect(types("export NS=staging", "kubectl get pods", "export NS=production", "kubectl get pods")).toEqual([]);
  });

  test("a block can be skipped unless a later one could then get a wrong value", () => {
    const skippable = (...blocks: string[]) => valid(page(...blocks)).steps[blocks.length - 2]?.skippable;
    expect(skippable("D=a; touch $D", "rm $D")).toBe(true);
    expect(skippable("D=$(ls); touch a", "rm a")).toBe(true);
    expect(skippable("D=$(ls); touch a", 'rm "$D"')).toBe(false);
    expect(skippable("D=a; ls $D", "D=b; touch $D", "rm $D")).toBe(false);
    expect(skippable("cd /a", "cd /b; touch c", "rm c")).toBe(false);
  });

  test("a secret goes only to the blocks that may read it", () => {
    const { steps } = valid(page("export PGPASSWORD=$(cat p)", "ls", "psql -c 'select 1'"));
    expect(steps.map(({ refs }) => refs.length)).toEqual([0, 0, 1]);
  });

  test("what cannot be handed on makes the blocks that may rely on it manual", () => {
    expect(kinds("A=(a b)", "ls", 'ls "${A[@]}"')).toEqual(["check", "check", "manual"]);
    expect(kinds('eval "$(minikube docker-env)"', "docker ps")).toEqual(["action", "manual"]);
    expect(kinds("source ./migrate.sh", "ls")).toEqual(["action", "manual"]);
    expect(kinds(Array.from({ length: 65 }, (_, index) => `export V${index}=x`).join("\n"), "ls")).toEqual([
      "check",
      "manual",
    ]);
  });
});

describe("any outline", () => {
  const source = new SourceFile("page.md", "");
  const at = fc.constant({ source, start: 0, end: 0 });
  const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
  const seldom = <T>(value: fc.Arbitrary<T>) => fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, value);
  const flag = seldom(fc.constant(true));
  const fragments = [
    "done",
    "rollback",
    " ",
    "{{inputs.a}}",
    "{{inputs.key}}",
    "{{ inputs.z }}",
    "{{steps.a.b",
    "{{.inputs.a}}",
    "\u0085\x7f\ufffe",
    "é ✓ 𝒳",
    "word ".repeat(12),
    "\n",
  ];
  const text = fc
    .array(fc.oneof(fc.constantFrom(...fragments), fc.string({ maxLength: 5 })), { maxLength: 3 })
    .map((all) => all.join(""));
  const name = fc.constantFrom("A", "B", "TOKEN", "PATH", "KUBECONFIG");
  const word = fc.oneof(
    name.chain((each) => fc.constantFrom(`$${each}`, `"$${each}"`, `"\${${each}:-x}"`, `$((${each} + 1))`)),
    fc.constantFrom(
      "x",
      "'a b'",
      "-r",
      "~/x",
      "..",
      "/",
      "''",
      "$(ls)",
      "{{inputs.a}}",
      "{{inputs.key}}",
      "'{{inputs.z}}'",
      "'{'",
      "(",
      "*",
    ),
  );
  const statement = fc.oneof(
    fc
      .tuple(fc.constantFrom("", "", "export ", "true && ", "declare -i "), name, word)
      .map(([how, each, value]) => `${how}${each}=${value}`),
    fc
      .tuple(
        fc.constantFrom(
          "",
          "ls",
          "echo",
          "rm",
          "touch",
          "cd",
          "./x",
          "sudo ./x",
          "sh -c",
          "psql -c",
          "eval",
          "source",
          "umask",
          "f",
          "k",
        ),
        word,
      )
      .map((all) => all.join(" ")),
    fc.constantFrom(
      "f() { rm $A; B=$1; }",
      "alias k='kubectl get'",
      "unset A",
      "A=(x)",
      ". ./env.sh",
      "read A",
      "cat <<E\n$A\nE",
      "ls &",
      "# note",
      "exit",
      "ls \\",
    ),
  );
  const common = {
    at,
    id: maybe(text),
    title: text,
    description: maybe(text),
    onFailure: maybe(fc.constantFrom("ask", "abort", "continue", "rollback")),
  };
  const command = fc.record({
    ...common,
    kind: fc.constant("command"),
    run: fc.array(statement, { minLength: 1, maxLength: 3 }).map((all) => all.join("\n")),
    shell: seldom(fc.constantFrom("bash", "pwsh", "ruby -w")),
    env: seldom(fc.constantFrom({ B: "{{inputs.a}}" }, { RBK_X: "1" })),
    cwd: seldom(fc.constantFrom("sub", "{{inputs.a}}")),
    timeoutMs: seldom(fc.nat()),
    destructive: flag,
    confirm: flag,
    background: flag,
    interactive: flag,
    isolated: flag,
    exitCodes: seldom(fc.constantFrom([0], [0, 3])),
    assert: seldom(fc.constant({ path: "$.stderr", contains: "x" })),
    retry: seldom(fc.record({ count: fc.nat(5), delayMs: fc.nat(9000) })),
    captures: seldom(fc.tuple(fc.record({ variable: name, secret: flag }))),
  });
  const manual = fc.record({
    ...common,
    kind: fc.constant("manual"),
    instruction: fc.oneof(
      text,
      statement.map((run) => `\`\`\`bash\n${run}\n\`\`\``),
    ),
    destructive: flag,
  });
  const task = fc.record({
    ...common,
    kind: fc.constant("task"),
    instruction: text,
    risk: fc.constantFrom("read", "write", "destructive"),
    uses: fc.subarray(["net", "fs:write", "exec:git"]),
  });
  const part = fc.oneof(
    { weight: 8, arbitrary: command },
    manual,
    task,
    fc.record({ ...common, kind: fc.constant("gate") }),
  );
  const outlines = fc.record({
    format: fc.constantFrom("plain", "md-runbook"),
    title: text,
    escalation: maybe(text),
    inputs: fc.tuple(
      fc.record({ at, name: fc.constant("a"), default: maybe(fc.constantFrom("", "x", "a b", "-1")) }),
      fc.record({ at, name: fc.constant("key"), secret: fc.constant(true) }),
      fc.record({ at, name: fc.constant("B"), isVariable: flag }),
    ),
    parts: fc.array(part, { minLength: 1, maxLength: 7 }) as fc.Arbitrary<OutlinePart[]>,
    rollback: maybe(fc.array(fc.oneof({ weight: 4, arbitrary: command }, manual), { maxLength: 2 })),
    sharesShell: fc.constantFrom(true, true, false, "exports"),
    inventsInputs: fc.boolean(),
    notes: fc.constant([]),
  }) as fc.Arbitrary<Outline>;
  const graphOf = ({ file: _, text: __, ...graph }: ValidRunbook) => JSON.stringify(graph);

  test("is a valid runbook in which no change starts unasked, and the same one as YAML", () => {
    const surroundings = { catalog: builtinCatalog, callee: () => expect.unreachable() };
    const holds = (outline: Outline) => {
      const translation = assemble(outline, source, surroundings);
      const { runbook, steps, diagnostics } = valid(translation.text, "page.json");
      expect(diagnostics.filter(({ rule }) => /^(unused-capability|title-length)$/.test(rule))).toEqual([]);
      expect(
        steps.filter(({ kind, risk, requiresApproval }) => kind !== "rollback" && risk !== "read" && !requiresApproval),
      ).toEqual([]);
      for (const { from, to } of runbook.edges)
        if (to === "rollback") expect(steps.find(({ id }) => id === from)?.kind).toBe("gate");
      expect(graphOf(valid(dump(translation.runbook), "page.yaml").runbook)).toBe(graphOf(runbook));
    };
    fc.assert(fc.property(outlines, holds), {
      seed: 6,
      numRuns: 300,
    });
  }, 100_000);
});
