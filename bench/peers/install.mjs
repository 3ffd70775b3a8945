// Installs the peers, at fixed versions, in a cache folder: they are no dependencies of the project.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";

const CACHE = process.env.RBK_BENCH_CACHE ?? join(homedir(), ".cache", "rbk-bench");
const [NPM, CONDA] = [join(CACHE, "npm"), join(CACHE, "conda")];
const CONDA_PACKAGES = ["actionlint=1.7.12", "ansible-core=2.20.3", "go-task=3.51.1", "shellcheck=0.11.0", "time=1.10"];
const own = (name) => new URL(name, import.meta.url);

export const CONDA_BIN = join(CONDA, "bin");
export const PEERS_ENV = { RBK_BENCH_CACHE: CACHE };
export const requirePeer = createRequire(join(NPM, "package.json"));
export const npmProgram = (name) => [process.execPath, join(NPM, "node_modules", ".bin", name)];
export const condaProgram = (name) => [join(CONDA_BIN, name)];

/** Whether `folder` holds what `wanted` describes, after installing it if `mayInstall`. */
function provide(folder, wanted, mayInstall, install) {
  const stamp = join(folder, ".installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === wanted) return true;
  if (!mayInstall) return false;
  console.error(`Installing peers in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  const [program, ...args] = install();
  const { status, error } = spawnSync(program, args, { stdio: ["ignore", 2, 2] });
  if (status === 0) writeFileSync(stamp, wanted);
  else
    console.error(`${program} ${error ? "is not installed" : "failed"}, so the peers that it installs are left out.`);
  return status === 0;
}

/** Tells which of the two sources of peers can be used. */
export function installPeers(mayInstall) {
  const npm = provide(NPM, readFileSync(own("package-lock.json"), "utf8"), mayInstall, () => {
    mkdirSync(NPM, { recursive: true });
    for (const name of ["package.json", "package-lock.json"]) copyFileSync(own(name), join(NPM, name));
    // Without install scripts, one of which would report the installation.
    return ["npm", "ci", "--prefix", NPM, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel", "error"];
  });
  const conda = provide(CONDA, CONDA_PACKAGES.join(" "), mayInstall, () => [
    ..."micromamba create -y -q --override-channels -c conda-forge -p".split(" "),
    CONDA,
    ...CONDA_PACKAGES,
  ]);
  return { npm, conda };
}
