// Runs the built program with this process's arguments, then adds what V8 compiled to the cache of each bundle that it read.
import { renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import v8 from "node:v8";
import vm from "node:vm";

// V8 reads and writes a cache only under the flags that the program starts with.
const { setFlagsFromString } = v8;
v8.setFlagsFromString = () => {};

// A function that reached the baseline compiler here would go straight to it at every start, though it ran only once.
vm.Script = class extends vm.Script {
  constructor(...args) {
    setFlagsFromString("--sparkplug");
    super(...args);
    setFlagsFromString("--no-sparkplug");
  }
};

const { loaded } = createRequire(import.meta.url)("../../dist/rbk.js");
process.once("exit", () => {
  setFlagsFromString("--sparkplug");
  for (const { cacheFile, createCache } of loaded) {
    const temporary = `${cacheFile}.${process.pid}.tmp`;
    writeFileSync(temporary, createCache());
    renameSync(temporary, cacheFile);
  }
});
