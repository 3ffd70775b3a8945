// Where a benchmark keeps its files. All of them go when the process ends.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

let root;

/** A new folder to work in, with a home and a state folder of its own. */
export function scratch() {
  if (!root) {
    root = realpathSync(mkdtempSync(join(tmpdir(), "rbk-bench-")));
    process.once("exit", () => rmSync(root, { recursive: true, force: true }));
    process.once("SIGINT", () => process.exit(130));
    process.once("SIGTERM", () => process.exit(143));
  }
  const home = mkdtempSync(join(root, "home-"));
  const cwd = join(home, "project");
  mkdirSync(cwd);
  return {
    cwd,
    // Without NODE_EXTRA_CA_CERTS, which slows every start of Node, or any key or switch that makes a peer report home.
    env: { PATH: process.env.PATH, HOME: home, RBK_HOME: join(home, "state") },
    /** Writes text as it is and anything else as JSON. Gives the name back. */
    save(name, content) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
      return name;
    },
  };
}
