// An index that only passes names on would have all its modules bundled and evaluated for the sake of one name.
// So each import is pointed at the module that declares the name.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

const NAMED = /^(import|export) \{([^}]*)\} from "(\.[^"]*\.js|rbk\/\w+)";/gm;
const EVERYTHING = /^export \* from "([^"]+)";/gm;
const DECLARED = /^export (?:(?:abstract |async )?(?:const|let|class|function\*?)|\* as) ([\w$]+)/gm;

const fileOf = (specifier, importer) =>
  specifier.startsWith(".")
    ? resolve(dirname(importer), specifier.replace(/js$/, "ts"))
    : resolve("packages", specifier.slice("rbk/".length), "src/index.ts");

/** Each value in the braces of an import or export, as its name there and its name here. */
const valuesIn = (list) =>
  list
    .split(",")
    .map((item) => item.trim())
    .filter((item) => item && !item.startsWith("type "))
    .map((item) => item.split(" as "))
    .map(([there, here = there]) => [there, here]);

const known = new Map();

/** Where each value that a file exports is declared, as far as its text plainly says. */
function originsIn(file) {
  if (known.has(file)) return known.get(file);
  const origins = new Map();
  known.set(file, origins);
  const text = readFileSync(file, "utf8");
  for (const [, from] of text.matchAll(EVERYTHING))
    for (const [name, origin] of originsIn(fileOf(from, file))) origins.set(name, origin);
  for (const [, keyword, list, from] of text.matchAll(NAMED))
    if (keyword === "export")
      for (const [there, here] of valuesIn(list)) origins.set(here, originOf(there, fileOf(from, file)));
  for (const [, name] of text.matchAll(DECLARED)) origins.set(name, { file, name });
  return origins;
}

const originOf = (name, file) => originsIn(file).get(name) ?? { file, name };

const rewrite = (path) =>
  readFileSync(path, "utf8").replace(NAMED, (statement, keyword, list, from) => {
    const statements = valuesIn(list).map(([there, here]) => {
      const { file, name } = originOf(there, fileOf(from, path));
      return `${keyword} { ${name} as ${here} } from ${JSON.stringify(file)};`;
    });
    // Errors keep their lines.
    return statements.join("") + statement.replace(/[^\n]/g, "");
  });

/** esbuild lets only one plugin load a file, so this one makes any other `edit` of its text too. */
export const directImports = (edit = (text) => text) => ({
  name: "direct imports",
  setup(build) {
    build.onLoad({ filter: /[\\/]src[\\/].*\.ts$/, namespace: "file" }, ({ path }) =>
      path.startsWith(resolve("packages")) ? { contents: edit(rewrite(path)), loader: "ts" } : undefined,
    );
  },
});
