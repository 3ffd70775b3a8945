import { mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { rbk } from "./cli.js";
import { scratch } from "./scratch.js";

/** A project, a home, a temporary folder and rbk's state, all under one folder that can be searched. */
export function recordingPlace(files: Record<string, string> = {}, variables: Record<string, string> = {}) {
  const root = scratch({ "project/logs/app.log": "1 INFO up\n2 ERROR disk full\n", ...files });
  const [folder, HOME, TMPDIR, RBK_HOME] = ["project", "home", "tmp", "state"].map((name) => join(root, name));
  for (const made of [HOME, TMPDIR]) mkdirSync(made, { recursive: true });
  const env = { PATH: process.env.PATH, LANG: "C.UTF-8", TERM: "xterm", HOME, TMPDIR, RBK_HOME, ...variables };
  const all = () => readdirSync(root, { recursive: true, encoding: "utf8" });
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  return {
    root,
    folder,
    env,
    all,
    read,
    cli: (args: string[], input?: string) => rbk(args, { cwd: folder, env, input }),
    /** The files whose name or content has a match. */
    holding: (pattern: RegExp) =>
      all().filter((path) => pattern.test(path) || (statSync(join(root, path)).isFile() && pattern.test(read(path)))),
  };
}
