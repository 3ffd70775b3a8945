// The `rbk` program: runs the bundle for its command, through the V8 code cache that the build wrote if it still fits.
// This is CommonJS because starting Node's loader for ES modules takes longer than validating a runbook.
import fs = require("node:fs");
import path = require("node:path");
import vm = require("node:vm");

/** From scripts/build/programs.mjs. The last matches any line. */
declare const PROGRAMS: [name: string, line: string][];

const node = [process.version, process.versions.v8, process.platform, process.arch, fs.statSync(process.execPath).size];

/** V8 checks only its own version, its flags and the source's length. So a cache starts with all that it was made from. */
const provenance = (source: Buffer) => [Buffer.from(`${node.join(" ")} ${source.length}\n`), source];

function readCache(file: string, source: Buffer): Buffer | undefined {
  try {
    let rest = fs.readFileSync(file);
    for (const part of provenance(source)) {
      if (!part.equals(rest.subarray(0, part.length))) return undefined;
      rest = rest.subarray(part.length);
    }
    return rest;
  } catch {
    return undefined;
  }
}

const loaded: { cacheFile: string; isCached: boolean; createCache(): Buffer }[] = [];

/** The function that is the whole of dist/<name>.js. */
function load(name: string): (...args: unknown[]) => unknown {
  const filename = path.join(__dirname, `${name}.js`);
  const cacheFile = path.join(__dirname, `${name}.cache`);
  const source = fs.readFileSync(filename);
  const cachedData = readCache(cacheFile, source);
  // The build keeps each bundle to ASCII.
  const script = new vm.Script(source.toString("latin1"), { filename, cachedData });
  loaded.push({
    cacheFile,
    isCached: cachedData !== undefined && !script.cachedDataRejected,
    // What has been compiled so far. Only the build writes it.
    createCache: () => Buffer.concat([...provenance(source), script.createCachedData()]),
  });
  return script.runInThisContext();
}

const modules = new Map<string, unknown>();

/** A bundle asks for a module once for each of its files that import it, and Node is slow to answer. */
function requireOnce(name: string): unknown {
  if (!modules.has(name)) modules.set(name, require(name));
  return modules.get(name);
}

// With RBK_DEBUG every command runs from the last bundle, the one whose functions have their names.
const line = process.argv
  .slice(2, process.env.RBK_DEBUG ? 0 : undefined)
  .map((word) => word.replaceAll(" ", "?"))
  .join(" ");
const [program] = PROGRAMS.find(([, pattern]) => new RegExp(pattern).test(line)) as [string, string];
load(program)(requireOnce, __filename, load);

export = { loaded };
