// Most commands read dist/cli.js whole, so heavy code that few commands need is kept out of it.
// A module named `<name>.part.ts` is built, with all that only it imports, as dist/parts/<package>-<name>.js, and is
// read when it is imported. It shares the program's `rbk/validator` and `rbk/supervisor`, so that an error is of the
// same class on both sides. Of anything else that it imports, it has a copy of its own.
// A part that a plain `import` names must export only functions, and import nothing. It is read when one is called.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, relative, resolve, sep } from "node:path";

export const SHARED = ["rbk/validator", "rbk/supervisor"];

/** What the validator loads with `lazy`. The program has them as parts, since only a part has a code cache. */
const LIBRARIES = ["re2js", "markdown-it", "jsonpath-plus"];

const nameOf = (file) => `${relative("packages", file).split(sep)[0]}-${basename(file, ".part.ts")}`;

/** Each part's source file, by its name. */
export function findParts() {
  const files = readdirSync("packages")
    .flatMap((name) =>
      readdirSync(`packages/${name}/src`, { recursive: true }).map((file) => `packages/${name}/src/${file}`),
    )
    .filter((file) => file.endsWith(".part.ts"));
  const parts = Object.fromEntries(files.map((file) => [nameOf(file), file]));
  if (Object.keys(parts).length < files.length) throw new Error(`two parts have one name, among ${files.join(", ")}`);
  const { resolve: fileOf } = createRequire(import.meta.url);
  return { ...parts, ...Object.fromEntries(LIBRARIES.map((name) => [name, fileOf(name)])) };
}

/** A part is a function of the program's `require`. */
export const PART_WRAPPER = {
  banner: { js: '(function(require,__fileUrl){"use strict";var module={exports:{}},exports=module.exports;' },
  footer: { js: "return module.exports})" },
};

const PART = /\.part\.(js|ts)$/;
const sourceOf = ({ path, resolveDir }) => resolve(resolveDir, path).replace(/js$/, "ts");

/** Puts a few lines that load a part in the place of each `import()` of it. */
export const loadPartsLater = {
  name: "load parts later",
  setup(build) {
    build.onResolve({ filter: PART }, (args) =>
      args.kind === "dynamic-import" ? { path: nameOf(sourceOf(args)), namespace: "part" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "part" }, ({ path: name }) => ({
      resolveDir: "packages/cli/src",
      contents: `
        const shared = { ${SHARED.map((name) => `"${name}": () => require("${name}")`).join(", ")} };
        module.exports = __load("parts/${name}")((name) => shared[name]?.() ?? __requireExternal(name), __fileUrl);`,
    }));
  },
};

/** Puts functions that load a part in the place of each plain `import` of it, and of `lazy`. */
export const loadPartsWhenCalled = {
  name: "load parts when called",
  setup(build) {
    build.onResolve({ filter: PART }, (args) =>
      args.kind === "import-statement" ? { path: relative("", sourceOf(args)), namespace: "called" } : undefined,
    );
    build.onLoad({ filter: /validator[\\/]src[\\/]lazy\.ts$/ }, () => ({
      contents: `export const lazy = (name, loaded) => () => loaded ??=
        ${JSON.stringify(LIBRARIES)}.includes(name) ? __load("parts/" + name)(__requireExternal) : __requireExternal(name);`,
    }));
    build.onLoad({ filter: /./, namespace: "called" }, ({ path }) => {
      const calls = Array.from(
        readFileSync(path, "utf8").matchAll(/^export (?:const|function) (\w+)/gm),
        ([, name]) =>
          `export const ${name} = (...args) => (part ??= __load("parts/${nameOf(path)}")()).${name}(...args);`,
      );
      return { contents: ["let part;", ...calls].join("\n") };
    });
  },
};
