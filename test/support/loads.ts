// Large inputs, made quickly by writing files.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "rbk/supervisor";
import { CLI } from "./cli.js";
import { action, book, check, step } from "./runs.js";

export const HEAP_CAP = "--max-old-space-size=256";

export const times = <T>(amount: number, make: (index: number) => T): T[] =>
  Array.from({ length: amount }, (_, index) => make(index));

/** Runs the built command line under a cap on memory and on time. */
export function capped({ folder, env }: { folder: string; env: NodeJS.ProcessEnv }, args: string[], options = {}) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, [HEAP_CAP, CLI, ...args], {
    ...{ cwd: folder, env, encoding: "utf8", maxBuffer: 2 ** 28, timeout: 100_000 },
    ...options,
  });
  if (error) throw error;
  return { status, stdout, stderr };
}

/** Stores copies of a run, a minute apart and oldest first, each with as many of its records as `length` gives. */
export function copyRun(home: string, run: string, amount: number, length: (index: number) => number): string[] {
  const lines = readFileSync(join(home, "runs", run, "journal.jsonl"), "utf8")
    .trimEnd()
    .split("\n");
  const records = lines.map((line) => ({ ...JSON.parse(line), hash: undefined }));
  const first = Date.now() - (amount + 1) * 60_000;
  return times(amount, (index) => {
    const at = new Date(first + index * 60_000).toISOString();
    const id = `${at.slice(0, 19).replace(/[-:]/g, "").replace("T", "-")}-${sha256(String(index)).slice(0, 8)}`;
    let hash = "";
    const copied = records.slice(0, length(index)).map((record) => {
      const body = JSON.stringify({ ...record, at, run: record.run && id });
      hash = sha256(hash + body);
      return `${body.slice(0, -1)},"hash":"${hash}"}\n`;
    });
    mkdirSync(join(home, "runs", id));
    writeFileSync(join(home, "runs", id, "journal.jsonl"), copied.join(""));
    return id;
  });
}

/** A graph in which each step prints `word`. If it branches, every step has routes both near and far ahead. */
export function largeGraph(size: number, branches: boolean, word = "old"): string {
  const to = (index: number) => (index < size ? `s${index}` : "done");
  const steps = times(size, (n) => {
    if (!branches) return check(to(n), `echo ${word}`);
    const far = to(n + 2 + ((n * 37) % 200));
    if (n % 4 !== 1) return (n % 4 === 2 ? action : check)(to(n), `echo ${word}`, { on_fail: far });
    const cases = [to(n + 1), to(n + 3), far].map((next, way) => ({
      label: `way ${way}`,
      when: { path: "$.inputs.way", eq: way },
      next,
    }));
    return step("decision", to(n), { cases, else: "escalate" });
  });
  return book(steps, branches ? { inputs: { way: { type: "integer", default: 0 } } } : {});
}
