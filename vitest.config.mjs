import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  resolve: { alias: [{ find: /^rbk\/(\w+)$/, replacement: `${packages}/$1/src/index.ts` }] },
  test: {
    testTimeout: 60_000,
    unstubEnvs: true,
    // Most tests wait for a process, so they leave a core idle.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        extends: true,
        // Files share a worker's modules, which are slow to load and to warm. One that mocks must reset them.
        test: {
          name: "unit",
          isolate: false,
          include: ["packages/*/test/**/*.test.ts", "test/*.test.ts", "test/fuzz/*.test.ts"],
        },
      },
      {
        extends: true,
        test: { name: "system", include: ["test/system/**/*.test.ts"], testTimeout: 240_000, hookTimeout: 240_000 },
      },
    ],
  },
});
