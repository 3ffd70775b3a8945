import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  resolve: { alias: [{ find: /^rbk\/(\w+)$/, replacement: `${packages}/$1/src/index.ts` }] },
  test: {
    testTimeout: 60_000,
    // Most tests wait for a process, so they leave a core idle.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["packages/*/test/**/*.test.ts", "test/*.test.ts", "test/fuzz/*.test.ts"] },
      },
      {
        extends: true,
        test: { name: "system", include: ["test/system/**/*.test.ts"], testTimeout: 240_000, hookTimeout: 240_000 },
      },
    ],
  },
});
