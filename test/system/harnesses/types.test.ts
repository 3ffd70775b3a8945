import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../support/cli.js";
import { scratch } from "../../support/scratch.js";
import { AI_6, example, install } from "./programs.js";

/** Each misuse would pass if the SDK's types were lost on the way through an adapter. */
const MORE = {
  "claude-agent-sdk": `
    import type { Options } from "@anthropic-ai/claude-agent-sdk";
    const given: Options = { permissionMode: "default" };
    query({ prompt: "", options: supervise(session, given) });
    query({ prompt: "", options: supervise(session) });
    query({ prompt: "", options: supervise(session, { permissionMode: "dontAsk", settingSources: ["user"] }) });
    // @ts-expect-error
    query({ prompt: "", options: supervise(session, { maxTurns: "many" }) });`,
  "vercel-ai": `
    generateText({ model: "", prompt: "", tools: supervise(session), activeTools: ["rbk_start"] });
    // @ts-expect-error
    supervise(session, { shell }, { shell: ({ script }) => ({ tool: "shell", command: script }) });
    // @ts-expect-error
    supervise(session, { shell }, { sell: () => [] });`,
  "openai-agents": `
    const typed = supervise(session, new Agent({ name: "", outputType: z.object({ count: z.number() }) }));
    // @ts-expect-error
    const count: string | undefined = (await run(typed, "")).finalOutput?.count;`,
  pi: `
    import type { ExtensionFactory } from "@earendil-works/pi-coding-agent";
    import extension, { runbooks } from "rbk/pi";
    export const factories: ExtensionFactory[] = [extension, runbooks({ allow: ["net"] }, { todo: () => [] })];`,
};

test.for([
  ["every example", Object.keys(MORE), {}],
  ["the example for Vercel AI 6", ["vercel-ai"], AI_6],
])("%s type-checks against the real SDK", ([, adapters, aliases]) => {
  const sources = join(ROOT, "packages");
  const compilerOptions = {
    ...{ strict: true, skipLibCheck: true, noEmit: true, module: "NodeNext", target: "ES2023" },
    ...{ types: ["node"], typeRoots: [join(ROOT, "node_modules/@types")] },
    // The sources are written for it.
    noUncheckedIndexedAccess: true,
    // The build may have no declarations. test/system/package.test.ts checks those.
    paths: { "rbk/*": [`${sources}/*/src/index.ts`, `${sources}/agents/src/adapters/*.ts`] },
  };
  const project = scratch({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions, include: ["*.ts", `${sources}/*/src/**/*.d.ts`] }),
    ...Object.fromEntries(adapters.map((name) => [`${name}.ts`, example(name) + MORE[name]])),
  });
  const tsc = spawnSync(join(ROOT, "node_modules/.bin/tsc"), { cwd: install(project, aliases), encoding: "utf8" });
  expect([tsc.status, tsc.stdout]).toEqual([0, ""]);
});
