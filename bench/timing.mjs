// A *side* is a function that does some work once, checks that it was done, and gives `{ ms, mib? }`.
import { spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CONDA_BIN } from "./peers/install.mjs";

export const near = (path) => fileURLToPath(new URL(path, import.meta.url));
export const RBK = near("../dist/rbk.js");

/** Set from the command line. */
export const settings = { cpu: false, rounds: undefined };

/** What must be stopped when the last case is over. */
export const afterwards = [];

const isGnuTime = (path) =>
  existsSync(path) && /GNU/.test(spawnSync(path, ["--version"], { encoding: "utf8" }).output.join(""));
let gnuTime;

/** Runs a program to its end. Its output goes to files, so that no reader holds it up. */
export function execute([program, ...args], { cwd, env }, { input, isQuiet } = {}) {
  const files = ["stdout", "stderr"].map((name) => (isQuiet ? "/dev/null" : join(env.HOME, name)));
  const outputs = files.map((file) => openSync(file, "w"));
  const stdio = [input === undefined ? "ignore" : "pipe", ...outputs, "pipe"];
  const start = performance.now();
  const { status, error, output } = spawnSync(program, args, { cwd, env, input, stdio, timeout: 300_000 });
  const ms = performance.now() - start;
  for (const descriptor of outputs) closeSync(descriptor);
  if (error) throw error;
  const [stdout, stderr] = files.map((file) => readFileSync(file, "utf8"));
  return { ms, status, stdout, stderr, text: stdout + stderr, aside: String(output[3]) };
}

/** Throws unless the program exited with `status` and what it printed `shows` the pattern, `times` over if given. */
export function check(command, result, { status = 0, shows, times } = {}) {
  const found = shows && (result.text.match(new RegExp(shows, "gm"))?.length ?? 0);
  const fault =
    result.status !== status
      ? `exited with ${result.status}, not ${status}`
      : shows && (times === undefined ? found === 0 : found !== times) && `printed ${shows} ${found} times`;
  if (fault) throw new Error(`${command.slice(0, 6).join(" ")} ${fault}:\n${result.text.slice(-1500)}`);
}

/** A side that is a whole process. `command` may be a function, to make ready what one round uses up; that is not timed. */
export const program = (command, place, options) => async (isFirst) => {
  const words = typeof command === "function" ? await command() : command;
  const run = (...wrapper) => {
    const result = execute([...wrapper, ...words], place, options);
    check(words, result, options);
    return result;
  };
  if (isFirst) {
    gnuTime ??= [join(CONDA_BIN, "time"), "/usr/bin/time"].find(isGnuTime) ?? false;
    if (!gnuTime) return run();
    const report = join(place.env.HOME, "memory");
    const result = run(gnuTime, "-q", "-f", "%M", "-o", report);
    return { ...result, mib: Number(readFileSync(report, "utf8")) / 1024 };
  }
  if (!settings.cpu) return run();
  const result = run("bash", "-c", 'TIMEFORMAT="%3U %3S"; { time "$@" 2>&4 3>&- 4>&-; } 4>&2 2>&3', "bash");
  const [user, system] = result.aside.split(" ").map(Number);
  return { ...result, ms: 1000 * (user + system) };
};

export const node = (...args) => [process.execPath, ...args];
export const rbk = (...args) => node(RBK, ...args);
export const emptyNode = (place) => program(node("-e", "0"), place);

/** The time that `work` takes in this process. */
export async function timed(work) {
  const start = performance.now();
  await work();
  return { ms: performance.now() - start };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const typical = (times) => (settings.cpu ? Math.min(...times) : median(times));

/**
 * Measures `{ side, rounds? }` entries in turn, so that other load falls on each alike. A first round warms the disk
 * cache and gives the memory; its time counts only for a side so slow that it has no other round.
 */
export async function inTurn(entries, rounds) {
  const results = [];
  for (const entry of entries) {
    const own = Math.min(entry.rounds ?? rounds, settings.rounds ?? Infinity);
    results.push({ rounds: settings.cpu ? Math.max(own, 1) : own, first: await entry.side(true), times: [] });
  }
  for (let round = 0; results.some((result) => round < result.rounds); round++)
    for (const [index, result] of results.entries())
      if (round < result.rounds) result.times.push((await entries[index].side(false)).ms);
  return results.map(({ first, times }) => ({ mib: first.mib, ms: times.length > 0 ? typical(times) : first.ms }));
}
