// Changes to bundled code, for speed alone. docs/performance.md says what each gains.
import { readFileSync } from "node:fs";

function replaceIn(filter, ...changes) {
  return {
    name: `rewrite ${filter.source}`,
    setup(build) {
      build.onLoad({ filter }, ({ path }) => {
        let contents = readFileSync(path, "utf8");
        for (const [pattern, replacement] of changes) {
          if (contents.search(pattern) < 0)
            throw new Error(`${path} has changed: see whether it still needs ${pattern}`);
          contents = contents.replace(pattern, replacement);
        }
        return { contents, loader: "default" };
      });
    },
  };
}

export const plugins = [
  // A module that is required is evaluated at that call, so a YAML runbook does not wait for the readers of Markdown.
  replaceIn(/markdown[\\/]on-demand\.ts$/, [
    /import \* as translator from (".*");\s+export const loadTranslator = \(\) => translator;/,
    "export const loadTranslator = () => require($1);",
  ]),
  replaceIn(
    /js-yaml\.mjs$/,
    // An object that starts with a spread gets a new hidden class each time, which slows every function of the parser.
    [
      /const state = \{\s*\.\.\.DEFAULT_PARSER_OPTIONS,\s*\.\.\.options,/,
      `const state = {
        filename: options?.filename ?? DEFAULT_PARSER_OPTIONS.filename,
        maxDepth: options?.maxDepth ?? DEFAULT_PARSER_OPTIONS.maxDepth,`,
    ],
    // Lets the tags, schemas and expressions that rbk does not use be left out.
    [
      /^(var \w+ = )((?:define\w+Tag|new Schema|\w+\.withTags)\([\s\S]*?^[\]}]\)|(?:new RegExp|String\.raw|`).*);$/gm,
      "$1/* @__PURE__ */ (() => $2)();",
    ],
  ),
  // Only subcommands in files of their own need it, and it loads all of Node's networking.
  replaceIn(/commander[\\/]lib[\\/]command\.js$/, [
    /const childProcess = require\('node:child_process'\);/,
    "const childProcess = { spawn: (...args) => require('node:child_process').spawn(...args) };",
  ]),
];

/** `node:child_process` loads all of Node's streams and networking, so it waits until it is called. */
export const lateChildProcess = {
  name: "late child_process",
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ path, namespace }) =>
      namespace === "late" ? { external: true } : { path, namespace: "late" },
    );
    build.onLoad({ filter: /./, namespace: "late" }, ({ path }) => ({
      contents: ["spawn", "spawnSync", "execFileSync"]
        .map((name) => `export const ${name} = (...args) => require("${path}").${name}(...args);`)
        .join("\n"),
    }));
  },
};
