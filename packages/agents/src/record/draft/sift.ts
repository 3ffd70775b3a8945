// Tells the work from what went on around it: noise, failed attempts and repeats. Whatever it drops, it notes.
import { count, loadAssembly } from "rbk/validator";
import { isCommand, type RecordedCommand, type RecordedEntry } from "../work.js";
import { type Desk, isKeptCommand, type Kept, type KeptCommand, shown, withPlaceholders } from "./desk.js";
import { backgroundJob, leavesJob, partsOf, withoutPager } from "./lists.js";
import { unwrapped } from "./literals.js";

const NOISE =
  /^(?:clear|reset|history|exit|logout|man|info|tldr|help|apropos|whatis|pwd|dirs|jobs|fg|bg|stty|tput|ll|la|l|less|more|most|set|shopt|:)$/;
const IDLE_LINE =
  /^(?:echo "?\$\?"?|echo|alias|export(?: -p)?|history *\|.*|(?:print)?env(?: *\|.*)?|(?:\S*\/)?rbk record\b.*|[\w./ -]+ --help(?: *\|.*)?)$/;
/** They show something until they are told to stop, and leave nothing behind. */
const VIEWER = /^(?:top|htop|btop|atop|iftop|iotop|nethogs|glances|watch|tig|view|mtr)$/;
/** For these, the exit code is an answer. */
const ANSWERS: [program: RegExp, codes: number[]][] = [
  [/^(?:z?[ef]?grep|rg|pgrep|pidof|diff|cmp|test|\[|lsof|fuser|kubectl diff|git (?:diff|grep))$/, [1]],
  [/^systemctl (?:status|is-active)$/, [3]],
  [/^systemctl (?:is-failed|is-enabled)$/, [1]],
];
/** Ctrl-C, Ctrl-\ and Ctrl-Z, on Linux and on macOS. */
const INTERRUPTED = [130, 131, 146, 148];
const NEVER_STARTED = [126, 127];
const READER_LEFT = 141;
const POLL_DELAY_MS = 5000;

const hasPassed = ({ exitCode }: RecordedCommand) => !exitCode || exitCode === READER_LEFT;

/** The exit codes by which a program of the line says "no". */
export function answersIn(command: string, desk: Desk): number[] {
  const codes = desk
    .read(command)
    .invocations.flatMap(
      ({ program, path }) => ANSWERS.find(([name]) => name.test([program, ...path].join(" ")))?.[1] ?? [],
    );
  return [...new Set(/^\s*\[\[/.test(command) ? [1, ...codes] : codes)];
}

/** It only sets things in its shell. */
export function onlySets(command: string, desk: Desk): boolean {
  if (/^\s*(?:function\s+[\w-]+|[\w-]+\s*\(\))/.test(command) && partsOf(command).length === 1) return true;
  const { commands, isBroken } = desk.read(command);
  const sets = /^(?:export|unset|cd|pushd|popd|alias|umask|source|\.|declare|readonly)$/;
  return (
    !isBroken &&
    commands.length > 0 &&
    commands.every(({ words: [program], files }) => files.length === 0 && (!program || sets.test(program.text)))
  );
}

export function sift(entries: RecordedEntry[], desk: Desk): Kept[] {
  const work = foldRepeats(withoutNoise(entries, desk), desk);
  return withoutFailures(work, desk).flatMap((kept): Kept[] => (isKeptCommand(kept) ? unmixed(kept, desk) : [kept]));
}

function withoutNoise(entries: RecordedEntry[], desk: Desk): Kept[] {
  const kept: Kept[] = [];
  let title: string | undefined;
  for (const [index, recorded] of entries.entries()) {
    const entry = index + 1;
    if (!isCommand(recorded)) {
      const what = shown([recorded.tool, ...(recorded.paths ?? []), recorded.url ?? ""].join(" "));
      if (recorded.failed) desk.note("dropped", entry, `the tool call ${what} failed`);
      else if (recorded.tool === "read") desk.note("dropped", entry, `the tool call ${what} only looked at files`);
      else kept.push({ entry, call: recorded });
      continue;
    }
    // A last backslash may need the space after it.
    const typed = recorded.command.trimStart().replace(/(?<![\\\s])\s+$/, "");
    if (typed === "") continue;
    if (typed.split("\n").every((row) => /^\s*(#|$)/.test(row))) {
      if (title) desk.note("dropped", entry - 1, "a comment that no command followed");
      title =
        typed
          .replace(/^\s*#+/gm, "")
          .replace(/\0[^\0]*\0/g, "…")
          .trim() || undefined;
      continue;
    }
    const command = withoutPager(typed);
    const reason = noiseIn(command, desk);
    if (reason) {
      desk.note("dropped", entry, `${shown(typed)} ${reason}`);
      continue;
    }
    if (command !== typed) desk.note("changed", entry, `${shown(typed)} is kept without its pager`);
    const job = backgroundJob(command);
    kept.push({
      entry,
      command: job ?? command,
      recorded,
      title,
      isBackground: job !== undefined,
      byHand: job ? undefined : needsPerson(command),
    });
    if (!onlySets(command, desk)) title = undefined;
  }
  if (title) desk.note("dropped", entries.length, "a comment that no command followed");
  return kept;
}

function noiseIn(command: string, desk: Desk): string | undefined {
  const { commands, isBroken } = desk.read(command);
  const programs = commands.map((simple) => (simple.files.length > 0 ? "" : unwrapped(simple).program));
  if (
    IDLE_LINE.test(command) &&
    !/[;&>]|\|\|/.test(command) &&
    (!command.includes("|") || /\| *(?:grep|head|tail|sort)[^|]*$/.test(command))
  )
    return "is no part of the work";
  if (isBroken || programs.length === 0) return undefined;
  if (programs.every((program) => NOISE.test(program)) && !/^set +-(?:\w*a|o allexport)/.test(command))
    return "is no part of the work";
  const use = loadAssembly().terminalUse(withPlaceholders(command));
  const onlyShows = use && (VIEWER.test(use.program) || use.kind === "endless") && desk.onlyReads(command);
  return onlyShows && !/port-forward|proxy|tunnel|^ssh /.test(command) && !leavesJob(command)
    ? "only watches, until it is stopped"
    : undefined;
}

function needsPerson(command: string): string | undefined {
  const { terminalUse, describeUse } = loadAssembly();
  const use = terminalUse(withPlaceholders(command));
  if (use && use.kind !== "tty") return describeUse(use);
  if (leavesJob(command)) return "it leaves a job in the background";
  return /\$!|^(?:sudo )?(?:kill|wait|disown)\b.* %|^(?:wait|disown)$|\$_\b|\$OLDPWD/.test(command) &&
    !/'/.test(command)
    ? "it relies on an earlier command of the same shell"
    : undefined;
}

const sleepOf = (kept: Kept | undefined) => {
  const [, amount, unit] = (kept && isKeptCommand(kept) && /^sleep (\d+(?:\.\d+)?)([sm]?)$/.exec(kept.command)) || [];
  return amount === undefined ? undefined : Number(amount) * (unit === "m" ? 60_000 : 1000);
};

/** The same read again and again, with at most a `sleep` between, is one check. */
function foldRepeats(work: Kept[], desk: Desk): Kept[] {
  const folded: Kept[] = [];
  for (const kept of work) {
    const pause = sleepOf(folded.at(-1));
    const before = folded.at(pause === undefined ? -1 : -2);
    const isRepeat =
      before &&
      isKeptCommand(before) &&
      isKeptCommand(kept) &&
      sleepOf(kept) === undefined &&
      keyOf(before) === keyOf(kept);
    if (
      !isRepeat ||
      kept.byHand ||
      kept.isBackground ||
      !desk.onlyReads(kept.command) ||
      setsSomething(kept.command) ||
      (hasPassed(before.recorded) && INTERRUPTED.includes(kept.recorded.exitCode ?? 0))
    ) {
      folded.push(kept);
      continue;
    }
    for (const { entry, command } of folded.splice(pause === undefined ? -1 : -2) as KeptCommand[])
      desk.note("changed", entry, `${shown(command)} was part of waiting for a result, and only the last try is kept`);
    const {
      times = 1,
      hasOnlyPassed = true,
      delayMs = POLL_DELAY_MS,
      firstOutput = before.recorded.stdout,
    } = before.polled ?? {};
    folded.push({
      ...kept,
      title: before.title ?? kept.title,
      polled: {
        times: times + 1,
        delayMs: pause || delayMs,
        firstOutput,
        hasOnlyPassed: hasOnlyPassed && hasPassed(before.recorded),
      },
    });
  }
  return folded;
}

const keyOf = ({ command, recorded }: KeptCommand) => `${recorded.cwd}\0${command}`;
const setsSomething = (command: string) => loadAssembly().readScript(withPlaceholders(command))?.changes.length !== 0;

export const isChange = (kept: Kept, desk: Desk): boolean =>
  !isKeptCommand(kept) || kept.byHand !== undefined || (!desk.onlyReads(kept.command) && !onlySets(kept.command, desk));

function withoutFailures(work: Kept[], desk: Desk): Kept[] {
  const kept: Kept[] = [];
  /** Going backwards: for each command, how many changes had been seen when it last passed. */
  const passedAt = new Map<string, number>();
  let changes = 0;
  for (const each of work.toReversed()) {
    if (!isKeptCommand(each) || hasPassed(each.recorded) || (each.byHand && wasUsed(each))) {
      if (isChange(each, desk)) changes++;
      else passedAt.set(keyOf(each as KeptCommand), changes);
      kept.push(each);
      continue;
    }
    const { command, entry, recorded } = each;
    const code = recorded.exitCode as number;
    const hasRun = !INTERRUPTED.includes(code) && !NEVER_STARTED.includes(code);
    const isProbe = hasRun && desk.onlyReads(command) && !setsSomething(command);
    if (isProbe && (passedAt.get(keyOf(each)) ?? changes) < changes) {
      passedAt.delete(keyOf(each));
      kept.push({ ...each, outcome: "fault", polled: undefined });
    } else if (isProbe && isAnswer(each, desk)) kept.push({ ...each, outcome: "answer" });
    else {
      const parts = partsOf(command);
      const lead = parts.slice(
        0,
        Math.max(
          0,
          parts.findIndex((part) => !/^(?:export |\w+=)/.test(part) || !onlySets(part, desk)),
        ),
      );
      const how = INTERRUPTED.includes(code) ? "was interrupted" : `failed with exit code ${code}`;
      const { commands, syntaxErrors } = desk.analyze(command);
      const mayHaveActed =
        syntaxErrors.length === 0 && isChange(each, desk) && (!NEVER_STARTED.includes(code) || commands.length > 1);
      if (mayHaveActed)
        desk.note(
          "review",
          entry,
          `${shown(command)} ${how} and is left out, but it may have changed something first: see whether later steps rely on that`,
        );
      else desk.note("dropped", entry, `${shown(command)} ${how}`);
      if (lead.length > 0)
        kept.push({ entry, command: lead.join("\n"), recorded: { ...recorded, exitCode: 0, isOutputKnown: false } });
    }
  }
  return kept.reverse();
}

/** A shell ends with the code of its last command, and a tunnel with Ctrl-C, after they have done their work. */
function wasUsed({ command, recorded: { exitCode = 0, durationMs = 0 } }: KeptCommand): boolean {
  const kind = loadAssembly().terminalUse(withPlaceholders(command))?.kind;
  return kind === "endless"
    ? INTERRUPTED.includes(exitCode)
    : (kind === "shell" || kind === "client") && exitCode !== 255 && durationMs > 5000;
}

function isAnswer({ command, recorded }: KeptCommand, desk: Desk): boolean {
  // `cat missing | grep x` exits with 1 too.
  const complains =
    recorded.stderr.trim() !== "" || /^(?:\w+: .*(?:No such file|denied|not found)|[Ee]rror\b)/.test(recorded.stdout);
  return !complains && answersIn(partsOf(command).at(-1) as string, desk).includes(recorded.exitCode as number);
}

/** A line that both looks and changes becomes a step for each of its commands. */
function unmixed(kept: KeptCommand, desk: Desk): KeptCommand[] {
  const { command, recorded, entry } = kept;
  const parts = partsOf(command);
  if (parts.length < 2 || kept.byHand || kept.isBackground || recorded.wasPrompted || desk.onlyReads(command))
    return [kept];
  const looks = desk.analyze(command).commands.some(({ standalone, local }) => standalone && local);
  if (!looks || setsSomething(command) || /\$\?|\b(?:set|shopt|trap|exit|exec)\b/.test(command)) return [kept];
  desk.note("changed", entry, `${shown(command)} both looks and changes, so it is ${count(parts.length, "step")}`);
  const unseen = { ...recorded, stdout: "", stderr: "", isOutputKnown: false };
  return parts.map((part, index) => ({
    entry,
    command: part,
    recorded: unseen,
    title: index === 0 ? kept.title : undefined,
  }));
}
