// Builds dist/: the program, its code caches, and in lib/ the libraries with (unless --no-types) their declarations.
// Each file is swapped in whole, so the program can be in use meanwhile.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix, resolve } from "node:path";
import { build } from "esbuild";
import { reachableDeclarations } from "./build/declarations.mjs";
import { directImports } from "./build/direct-imports.mjs";
import { licensesOf } from "./build/licenses.mjs";
import { findParts, loadPartsWhenCalled, PART_WRAPPER, SHARED } from "./build/parts.mjs";
import { lateChildProcess, plugins } from "./build/plugins.mjs";
import { PROGRAMS } from "./build/programs.mjs";
import { warmUp } from "./build/warm-up.mjs";

const TYPES = "dist/lib/types";
const STD_SUMMARY = "dist/std.json";
const manifest = JSON.parse(fs.readFileSync("package.json", "utf8"));
const libraries = Object.entries(manifest.exports).filter(([, target]) => target.types);
const sourceOf = (types) => join("packages", posix.relative(TYPES, types)).replace(/\.d\.ts$/, ".ts");
const scratch = fs.mkdtempSync(join(tmpdir(), "rbk-build-"));
process.once("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
const external = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
const written = new Set();

function put(path, contents, mode = 0o644) {
  const temporary = `${path}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(temporary, contents, { mode });
  fs.renameSync(temporary, path);
  written.add(resolve(path));
}

const bundle = (options) =>
  build({
    bundle: true,
    write: false,
    metafile: true,
    platform: "node",
    target: "node20",
    minifyWhitespace: true,
    minifySyntax: true,
    legalComments: "none",
    // Its main file loads the rest in a way that a bundler cannot follow.
    alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
    external,
    plugins,
    ...options,
    // esbuild has printed its errors already.
  }).catch(() => process.exit(1));

/** Beside each <name>.public.js is a <name>.js with the whole index, for the scripts, tests and benchmarks here. */
function entriesOf(target) {
  const entry = [posix.basename(target.default, ".js"), sourceOf(target.types)];
  const [name, source] = entry;
  return name.endsWith(".public") ? [entry, [name.split(".")[0], join(dirname(source), "index.ts")]] : [entry];
}

const bundleLibraries = () =>
  bundle({
    entryPoints: Object.fromEntries(libraries.flatMap(([, target]) => entriesOf(target))),
    outdir: "dist/lib",
    format: "esm",
    // Without it each entry would have its own copy of every class.
    splitting: true,
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
  });

/** One function for the launcher to call. What a command imports lazily is still evaluated only when it is asked for. */
const bundleProgram = ({ name, entry, plugins: ownPlugins = [], edit }) =>
  bundle({
    entryPoints: { [name]: entry },
    // The whole program keeps its names, for the stack traces and profiles of RBK_DEBUG.
    minifyIdentifiers: name !== "cli",
    outdir: "dist",
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__fileUrl" },
    banner: {
      js: '(function(require,__filename,__load){"use strict";const __requireExternal=require,__fileUrl=require("node:url").pathToFileURL(__filename).href;',
    },
    footer: { js: "})" },
    plugins: [...plugins, lateChildProcess, loadPartsWhenCalled, ...ownPlugins, directImports(edit)],
  }).then(asAscii);

/** One wider character makes the whole source slower to read. esbuild leaves those in regular expressions. */
function asAscii(result) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const outputFiles = result.outputFiles.map(({ path, text }) => ({
    path,
    contents: text.replace(/[\u0080-\uffff]/g, escaped),
  }));
  return { ...result, outputFiles };
}

const bundleParts = () =>
  bundle({
    entryPoints: findParts(),
    outdir: "dist/parts",
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__fileUrl" },
    external: [...external, ...SHARED],
    ...PART_WRAPPER,
  }).then(asAscii);

/** What `rbk serve` sends to the browser. */
const bundleClient = () =>
  bundle({
    entryPoints: ["console.ts", "console.css"].map((name) => `packages/console/client/${name}`),
    outdir: "dist/console",
    format: "esm",
    platform: "browser",
    target: "es2022",
  });

const bundleLauncher = () =>
  bundle({
    entryPoints: { rbk: "packages/cli/src/launcher.cts" },
    outdir: "dist",
    format: "cjs",
    define: { PROGRAMS: JSON.stringify(PROGRAMS.map(({ name, line }) => [name, line.source])) },
    minifyWhitespace: false,
    minifySyntax: false,
    banner: { js: "#!/usr/bin/env node" },
  });

/** The program is CommonJS and the libraries are not. */
function writeScopes() {
  put("dist/lib/package.json", JSON.stringify({ type: "module" }));
  put("dist/package.json", JSON.stringify({ type: "commonjs" }));
}

function writeDeclarations() {
  const folder = join(scratch, "types");
  try {
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--outDir", folder], { stdio: "inherit" });
  } catch {
    process.exit(1);
  }
  const entries = libraries.map(([, { types }]) => posix.relative(TYPES, types));
  for (const [name, text] of reachableDeclarations(folder, entries, Object.keys(manifest.devDependencies)))
    put(join(TYPES, name), text);
}

function removeLeftovers() {
  for (const name of fs.readdirSync("dist", { recursive: true })) {
    const path = resolve("dist", name);
    if (written.has(path.replace(/\.cache$/, ".js")) || name.endsWith(".tmp")) continue;
    if (fs.statSync(path, { throwIfNoEntry: false })?.isFile()) fs.rmSync(path, { force: true });
  }
}

const bundles = await Promise.all([
  bundleLibraries(),
  ...PROGRAMS.map(bundleProgram),
  bundleParts(),
  bundleClient(),
  bundleLauncher(),
]);
// It holds the verdicts of the code that is about to be replaced.
fs.rmSync(STD_SUMMARY, { force: true });
writeScopes();
for (const { path, contents } of bundles.flatMap(({ outputFiles }) => outputFiles))
  put(path, contents, path === resolve(manifest.bin.rbk) ? 0o755 : undefined);
put("dist/THIRD-PARTY-LICENSES.txt", licensesOf(bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs))));
put(STD_SUMMARY, await (await import("../dist/lib/validator.js")).summarizeStd());
await warmUp(join(scratch, "home"));
if (!process.argv.includes("--no-types")) {
  writeDeclarations();
  removeLeftovers();
}
