// Starting takes time in step with the size of the bundle, so the commands that are called most have bundles of their own.
import { basename } from "node:path";
import { loadPartsLater } from "./parts.mjs";

const MAIN = "packages/cli/src/main.ts";

/** The whole program, but for the commands whose code is not in packages/cli/src/commands/<name>.ts. */
function only(name, line) {
  const withoutOtherCode = {
    name: "only one command",
    setup(build) {
      build.onResolve({ filter: /^\.\/commands\// }, ({ path, kind }) =>
        kind === "dynamic-import" && basename(path, ".js") !== name ? { path: name, namespace: "absent" } : undefined,
      );
      build.onLoad({ filter: /./, namespace: "absent" }, () => ({
        contents: `throw new Error("this command is not in dist/${name}.js");`,
      }));
    },
  };
  const withoutOtherOptions = (text) =>
    text.includes(`"./commands/${name}.js"`)
      ? text
      : text.replace(/^export function add\w+Commands?\(program: Command\): void \{/gm, "$& return;");
  return { name, line, entry: MAIN, plugins: [withoutOtherCode], edit: withoutOtherOptions };
}

/** The launcher runs dist/<name>.js for the first whose `line` matches the arguments. A space in one is a `?` there. */
export const PROGRAMS = [
  // The cache that is warm for Markdown is that of the whole program.
  only("validate", /^validate(?!.*\.md( |$))( |$)/),
  only("run", /^(run|resume|rollback) /),
  {
    name: "hook",
    line: /^hook (claude-code|cursor)( --(run|scope) \w[\w-]*)*$/,
    entry: "packages/cli/src/hook-main.ts",
  },
  { name: "cli", line: /^/, entry: MAIN, plugins: [loadPartsLater] },
];
