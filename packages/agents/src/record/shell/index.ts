// Runs the bash that is recorded.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { constants } from "node:os";
import { findBash, loadTerminal, OutputPump } from "rbk/supervisor";
import { causeOf, UsageError } from "rbk/validator";
import { MarkReader } from "./marks.js";
import { ShellSession, type ShellWork } from "./session.js";
import { startupScript } from "./startup.js";

export type { ShellWork };

export interface ShellOptions {
  /** Goes before the prompt, in the notation of PS1. */
  badge: string;
  /** Ends the shell as a closed terminal does. */
  signal: AbortSignal;
  /** Called when nothing more stands in the way. */
  onStart(): void;
  /** Commands from a pipe are not UTF-8 text. None runs from there on. */
  onGarbled?(): void;
}

const GRACE_MS = 2000;
/** The script holds the key, so it is in no file, and leaves the environment before a command can read that. */
const START = 'script=$RBK_STARTUP; unset RBK_STARTUP; exec "$BASH" --rcfile <(printf %s "$script") -i';

/** Opens bash on standard input, and resolves with what was done there once it has ended. */
export async function recordShell(options: ShellOptions): Promise<ShellWork> {
  const key = randomBytes(16).toString("hex");
  const isTerminal = process.stdin.isTTY === true;
  const env = { ...process.env, RBK_STARTUP: startupScript(key, isTerminal, options.badge), RBK_RECORDING: "1" };
  const { child, session, pump, close } = await (isTerminal ? atTerminal : onPipes)(key, env, options);

  let timer: NodeJS.Timeout | undefined;
  const hangUp = () => {
    signalGroup(child, "SIGHUP");
    timer = setTimeout(() => signalGroup(child, "SIGKILL"), GRACE_MS);
  };
  if (options.signal.aborted) hangUp();
  options.signal.addEventListener("abort", hangUp);
  try {
    const [code, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    await pump.drain();
    if (!session.isReady && !options.signal.aborted)
      throw new UsageError(
        "bash ended before it could be recorded. That needs bash 4.4 or later, and a ~/.bashrc that does not exit, `exec` another program while RBK_RECORDING is set, or make HISTFILE read-only",
      );
    return session.finish(
      options.signal.aborted ? 128 + constants.signals.SIGHUP : (code ?? 128 + constants.signals[signal]),
    );
  } finally {
    clearTimeout(timer);
    options.signal.removeEventListener("abort", hangUp);
    close();
  }
}

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // It has ended.
  }
}

function pumpInto(session: ShellSession, key: string): OutputPump {
  const reader = new MarkReader(key, session);
  return new OutputPump(
    (_, chunk) => {
      try {
        reader.push(chunk);
      } catch (error) {
        // The user's shell must go on, whatever becomes of one command's record.
        session.screen.tell(`part of this was not recorded: ${causeOf(error)}`);
      }
      return undefined;
    },
    () => {},
  );
}

async function atTerminal(key: string, env: Record<string, string>, { onStart }: ShellOptions) {
  const { openTerminal, terminalObstacle } = await loadTerminal();
  const obstacle = terminalObstacle();
  if (obstacle) throw new UsageError(`${obstacle}, or give the commands on standard input`);
  const display = process.stdout.isTTY ? process.stdout : process.stderr;
  onStart();
  const terminal = openTerminal();
  const stty = (descriptor: number, flag: string) =>
    spawnSync("stty", [flag], { stdio: [descriptor, "pipe", "ignore"], encoding: "utf8", env: { PATH: env.PATH } });
  const session = new ShellSession({
    show: (bytes) => display.write(bytes),
    tell: (text) => display.write(`rbk: ${text}\r\n`),
    hidesInput() {
      const modes = String(stty(terminal.stdio[0] as number, "-a").stdout).split(/\s+/);
      return modes.includes("-echo") && modes.includes("icanon");
    },
  });
  const launch = terminal.adapt({ argv: [findBash(), "--norc", "-p", "-c", START], env });
  const child = spawn(launch.argv[0], launch.argv.slice(1), { env, stdio: terminal.stdio, detached: true });
  const decoder = new TextDecoder();
  // This listener is the first, so it looks at the terminal before the keys change it.
  const onKeys = (keys: Buffer) => session.keys(decoder.decode(keys, { stream: true }));
  const onLost = () => signalGroup(child, "SIGHUP");
  process.stdin.on("data", onKeys).on("end", onLost).on("error", onLost);
  const pump = pumpInto(session, key);
  terminal.connect(child, pump);
  // The inner terminal has done this work, and a full-screen program needs its line feeds as they are.
  stty(0, "-opost");
  const close = () => {
    process.stdin.off("data", onKeys).pause();
    terminal.close(false);
  };
  return { child, session, pump, close };
}

/** Nobody watches, and what is printed may go to a log. So the commands and their output are not shown. */
async function onPipes(key: string, env: Record<string, string>, { onStart, onGarbled }: ShellOptions) {
  onStart();
  const session = new ShellSession({ show() {}, tell() {}, hidesInput: () => false });
  // Node would give bash a socket, which Linux cannot open as /dev/stdout.
  const child = spawn(findBash(), ["--norc", "-p", "-c", `exec > >(exec cat) 2>&1; ${START}`], {
    env: { ...env, INPUTRC: "/dev/null" },
    stdio: ["pipe", "pipe", "ignore"],
    detached: true,
  });
  const pump = pumpInto(session, key);
  pump.add("stdout", () => child.stdout);
  const decoder = new TextDecoder();
  let rest = "";
  const send = (text: string) => {
    const lines = text.replaceAll("\r\n", "\n");
    session.typeAhead(lines);
    child.stdin.write(lines);
  };
  const onData = (chunk: Buffer) => {
    const text = rest + decoder.decode(chunk, { stream: true });
    const garbled = text.search(/[\0\ufffd]/);
    const end = text.lastIndexOf("\n", garbled < 0 ? Infinity : garbled) + 1;
    rest = garbled < 0 ? text.slice(end) : "";
    send(text.slice(0, end));
    if (garbled < 0) return;
    process.stdin.off("data", onData);
    onGarbled?.();
    child.stdin.end();
  };
  const onEnd = () => {
    if (rest) send(`${rest}\n`);
    child.stdin.end();
  };
  child.stdin.on("error", () => {});
  process.stdin.on("data", onData).on("end", onEnd).on("error", onEnd);
  return { child, session, pump, close: () => void process.stdin.destroy() };
}
