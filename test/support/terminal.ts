import { stripVTControlCharacters } from "node:util";
import { spawn } from "@lydell/node-pty";
import { expect, onTestFinished } from "vitest";
import { CLI } from "./cli.js";

/** Starts `rbk`, or another program for Node, at a terminal. */
export function rbkAtTerminal(place: { folder: string; env: NodeJS.ProcessEnv }, args: string[], program = [CLI]) {
  return atTerminal(place, process.execPath, [...program, ...args]);
}

export function atTerminal(place: { folder: string; env: NodeJS.ProcessEnv }, file: string, args: string[]) {
  const terminal = spawn(file, args, { cols: 100, rows: 40, cwd: place.folder, env: place.env });
  onTestFinished(() => terminal.kill());
  let raw = "";
  let seen = 0;
  let hasExited = false;
  terminal.onExit(() => (hasExited = true));
  terminal.onData((text) => (raw += text));
  const screen = () => stripVTControlCharacters(raw);
  /** Waits for text that has not been waited for yet, and then types. */
  const at = async (text: string, keys = "") => {
    await expect.poll(() => hasExited || screen().includes(text, seen), { timeout: 15_000, interval: 10 }).toBe(true);
    expect(screen().slice(seen)).toContain(text);
    seen = screen().indexOf(text, seen) + text.length;
    terminal.write(keys);
  };
  const status = new Promise((resolve) => terminal.onExit(({ exitCode }) => resolve(exitCode)));
  const found = (pattern: RegExp) => pattern.exec(screen())?.[1] as string;
  return { screen, at, status, terminal, code: () => found(/Type (\w+) to/), run: () => found(/Run (\S+) of/) };
}
