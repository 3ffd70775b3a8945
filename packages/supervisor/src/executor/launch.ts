import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileOf, MARKER_VARIABLE, markingCommand } from "./process-tree.js";
import { findBash, findProgram } from "./programs.js";
import type { Execution } from "./types.js";

/** A program to start. */
export interface Launch {
  argv: [string, ...string[]];
  env: Record<string, string>;
}

export const NO_STARTUP_FILES = ["--noprofile", "--norc"];

/** Linux takes 128 KiB in one argument. */
const LONGEST_INLINE_SCRIPT = 100_000;

interface Interpreter {
  extension: string;
  flags: string[];
  /** Left out when the step has the terminal. */
  unattendedFlags?: string[];
  wrap?(script: string): string;
}

const POWERSHELL: Interpreter = {
  extension: ".ps1",
  flags: ["-NoLogo", "-NoProfile", "-File"],
  unattendedFlags: ["-NonInteractive"],
  // PowerShell has no flag for failing on errors. The settings share the first line to keep the line numbers.
  wrap: (script) =>
    `$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $true; & { ${script}\n}\n` +
    "if (Test-Path variable:LASTEXITCODE) { exit $LASTEXITCODE }\n",
};

/** By the program's name without its version. */
const INTERPRETERS = new Map<string, Interpreter>([
  ["pwsh", POWERSHELL],
  ["powershell", POWERSHELL],
  ["python", { extension: ".py", flags: ["-u"] }],
  ["node", { extension: ".js", flags: [] }],
  ["ruby", { extension: ".rb", flags: [] }],
  ["perl", { extension: ".pl", flags: [] }],
  ["php", { extension: ".php", flags: [] }],
  ["bash", { extension: ".sh", flags: [...NO_STARTUP_FILES, "-eu", "-o", "pipefail"] }],
  ["zsh", { extension: ".zsh", flags: ["-f", "-eu", "-o", "pipefail"] }],
  ["fish", { extension: ".fish", flags: ["--no-config"] }],
  ...["sh", "dash", "ash", "ksh"].map((name): [string, Interpreter] => [name, { extension: ".sh", flags: ["-eu"] }]),
]);

/** How to start an execution's script. Throws the reason if it cannot start. */
export function prepareLaunch(execution: Execution): Launch & { cleanUp(): void } {
  const { shell, script, cwd } = execution;
  checkStartable(execution);
  const env = { ...execution.env, [MARKER_VARIABLE]: execution.id };
  const bash = [findBash(), ...NO_STARTUP_FILES] as const;
  const mark = markingCommand(execution);

  if (shell === "bash") {
    if (Buffer.byteLength(script) <= LONGEST_INLINE_SCRIPT) {
      return { argv: [...bash, "-c", mark + script, "bash"], env, cleanUp() {} };
    }
    const { file, cleanUp } = writeScript(execution, ".sh", script);
    return { argv: [...bash, "-c", `${mark}eval "shift; $(<"$1")"`, "bash", file], env, cleanUp };
  }

  const program = findProgram(shell, { cwd, path: execution.env.PATH });
  if (program === undefined) throw new Error(`the shell "${shell}" was not found; install it or add it to PATH`);
  const { extension, text, flags } = interpreted(shell, script, execution.interactive);
  const { file, cleanUp } = writeScript(execution, extension, text);
  return { argv: throughBash(mark, [program, ...flags, file]), env, cleanUp };
}

/** The file that a shell other than bash is given, and the flags before it. */
export function interpreted(shell: string, script: string, interactive: boolean | undefined) {
  const interpreter = INTERPRETERS.get(basename(shell).replace(/[\d.]+$/, "")) ?? { extension: "", flags: [] };
  const flags = [...(interactive ? [] : (interpreter.unattendedFlags ?? [])), ...interpreter.flags];
  return { extension: interpreter.extension, text: interpreter.wrap?.(script) ?? script, flags };
}

/** Runs `commands` in a bash that then becomes the program. `-p` keeps it from acting on BASH_ENV and the like. */
export function throughBash(commands: string, argv: string[]): Launch["argv"] {
  return [findBash(), ...NO_STARTUP_FILES, "-p", "-c", `${commands}exec "$@"`, "bash", ...argv];
}

/** Node's own errors for these would quote the value, which may be a secret, or blame the wrong file. */
function checkStartable({ script, env, cwd }: Execution): void {
  if (script.includes("\0")) throw new Error("the script holds a NUL character; remove it");
  for (const [name, value] of Object.entries(env)) {
    if (/^$|[=\0]/.test(name)) throw new Error(`${JSON.stringify(name)} cannot be the name of a variable`);
    if (value.includes("\0")) throw new Error(`the variable ${name} holds a NUL character; remove it`);
  }
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`the working folder ${cwd} does not exist; create it or change cwd`);
  }
}

function writeScript(execution: Execution, extension: string, text: string) {
  // A folder of its own: Python imports from beside its script, and Node looks upwards for a package.json.
  const folder = fileOf(execution, ".script");
  const file = `${folder}/step${extension}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(file, text, { mode: 0o600 });
  if (extension === ".js") writeFileSync(`${folder}/package.json`, "{}", { mode: 0o600 });
  return { file, cleanUp: () => rmSync(folder, { recursive: true, force: true }) };
}
