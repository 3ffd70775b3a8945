import { readFileSync } from "node:fs";
import { posix } from "node:path";

const SPECIFIER = /(?<=^(?:import|export)\b[^"\n]*\bfrom "|\bimport\(")[^"]+/gm;
const BUNDLED = "bundled/";

function entryOf(library) {
  const { types, exports } = JSON.parse(readFileSync(`node_modules/${library}/package.json`, "utf8"));
  return posix.join(BUNDLED, library, exports?.["."]?.types ?? types ?? exports["."]);
}

const declarationOf = (path) => path.replace(/(\.d)?\.[jt]s$/, ".d.ts");

/** Undefined for what a user has under that very name. */
function targetOf(specifier, importer, bundledLibraries) {
  if (specifier.startsWith(".")) return declarationOf(posix.join(posix.dirname(importer), specifier));
  if (specifier.startsWith("rbk/")) return `${specifier.slice("rbk/".length)}/src/index.d.ts`;
  return bundledLibraries.includes(specifier) ? declarationOf(entryOf(specifier)) : undefined;
}

/**
 * The declaration files that these entries reach, by name. A user does not have the libraries that are bundled, so
 * those that are reached come along.
 */
export function reachableDeclarations(folder, entries, bundledLibraries) {
  const files = new Map(entries.map((name) => [name, ""]));
  for (const name of files.keys()) {
    const path = name.startsWith(BUNDLED) ? `node_modules/${name.slice(BUNDLED.length)}` : `${folder}/${name}`;
    const text = readFileSync(path, "utf8").replace(SPECIFIER, (specifier) => {
      const target = targetOf(specifier, name, bundledLibraries);
      if (!target) return specifier;
      if (!files.has(target)) files.set(target, "");
      return `./${posix.relative(posix.dirname(name), target).replace(/\.d\.ts$/, ".js")}`;
    });
    files.set(name, text);
  }
  return files;
}
