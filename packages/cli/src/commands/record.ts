import { accessSync, constants, existsSync, lstatSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type Harness, loadRecorder } from "rbk/agents";
import { causeOf, nameOf, printable, UsageError } from "rbk/validator";
import { deliver, type Target } from "../record/deliver.js";
import { supervisorFor } from "../run/supervisor.js";
import { styleFor } from "../style.js";
import { readInput } from "./hook.js";
import { placeFor } from "./new.js";

interface RecordFlags {
  run?: string;
  hook?: boolean;
  stop?: boolean;
  discard?: boolean;
  out?: string;
}

const say = (...lines: string[]) => process.stderr.write(printable(`${lines.filter(Boolean).join("\n")}\n`));

export async function record(id: string | undefined, flags: RecordFlags): Promise<number> {
  const recorder = await loadRecorder();
  if (flags.stop) return stop(id, flags);
  if (flags.discard) {
    recorder.discardRecording(process.cwd());
    say("The recording is discarded.");
    return 0;
  }
  if (id === undefined) throw new UsageError("give the new runbook an id, as in `rbk record restart-web`");
  const target = await freeTarget(id, flags.out ?? ".");
  if (flags.hook) return start(target);
  if (flags.run === undefined) return inShell(target);
  return deliver(target, await recorder.fromRun(await supervisorFor().transcript(flags.run)));
}

/** Whatever would keep the draft from being written is refused now, before the work is done. */
async function freeTarget(id: string, dir: string): Promise<Target> {
  const { folder, name } = await placeFor(id, dir);
  let above = dirname(folder);
  while (!existsSync(above)) above = dirname(above);
  try {
    if (!statSync(above).isDirectory()) throw new UsageError(`${nameOf(above, process.cwd())} is not a folder`);
    accessSync(above, constants.W_OK | constants.X_OK);
  } catch (error) {
    throw new UsageError(`cannot create ${name}: ${causeOf(error)}; name another place with --out`);
  }
  if (lstatSync(folder, { throwIfNoEntry: false })) throw new UsageError(`${name} already exists; choose another id`);
  return { id, folder, name };
}

async function inShell(target: Target): Promise<number> {
  const ending = new AbortController();
  // These stay to the end, so that a second signal does not cut the writing short.
  for (const signal of ["SIGHUP", "SIGTERM", "SIGINT"]) process.on(signal, () => ending.abort());
  const isColoured = styleFor(process.stderr).red("x") !== "x";
  const shell = basename(process.env.SHELL || "bash");
  const gathered = await (await loadRecorder()).fromShell({
    badge: isColoured ? "\\[\\e[31m\\](rec)\\[\\e[39m\\] " : "(rec) ",
    signal: ending.signal,
    onGarbled: () =>
      say("rbk: a line of the input is not UTF-8, so it and those after it are not run; save it as UTF-8."),
    onStart: () =>
      process.stdin.isTTY
        ? say(
            `Recording ${target.id}. Commands really run. Leave with \`exit\` or Ctrl-D to get the draft.`,
            shell === "bash"
              ? ""
              : `This is bash, as a runbook's steps are. It has your exported variables, but not your ${shell} aliases.`,
          )
        : say(`Recording ${target.id}: running the commands on standard input.`),
  });
  if (process.stdin.isTTY) process.stderr.write("\n");
  return deliver(target, gathered);
}

async function start({ id, folder }: Target): Promise<number> {
  const { findHook, startRecording } = await loadRecorder();
  const { project, isInstalled } = findHook(process.cwd());
  startRecording({ id, dir: dirname(folder), project });
  say(
    `Recording what an agent does in ${project}, as ${id}. When the work is done:`,
    "  rbk record --stop       # writes the draft",
    "  rbk record --discard",
    isInstalled
      ? ""
      : "\nWarning: no hook that records was found, and without one nothing is seen.\nFirst run `rbk setup claude-code` or `rbk setup cursor`, and restart the agent.",
  );
  return 0;
}

async function stop(id: string | undefined, flags: RecordFlags): Promise<number> {
  const { findHook, stopRecording } = await loadRecorder();
  return stopRecording(process.cwd(), async (intent, recording, remarks) => {
    if (recording.size === 0) {
      const cure = findHook(intent.project).isInstalled
        ? `The agent must work in ${intent.project}, have been started after \`rbk setup\`, and have the same RBK_HOME.`
        : "No hook that records is installed: run `rbk setup claude-code` or `rbk setup cursor`, and restart the agent.";
      say("rbk: the hook saw no call finish, so there is no draft. The recording has ended.", ...remarks, cure);
      return 1;
    }
    const target = await freeTarget(id ?? intent.id, resolve(flags.out ?? intent.dir)).catch((error) => {
      throw new UsageError(`${causeOf(error)}. The recording is kept: \`rbk record <id> --stop\` gives it another id`);
    });
    return deliver(target, { recording, remarks });
  });
}

/** `rbk hook --after`. The call has run, and exit code 2 would put words before the model, so a fault gives 1. */
export async function takeResult(harness: Harness): Promise<number> {
  try {
    await (await loadRecorder()).recordResult(harness, await readInput());
    if (harness === "cursor") process.stdout.write("{}\n");
    return 0;
  } catch (error) {
    say(`rbk: this call was not recorded: ${causeOf(error)}`);
    process.stdin.destroy();
    return 1;
  }
}
