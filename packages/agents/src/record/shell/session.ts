// From bash's marks, its output and the user's keys to a list of commands. It is all kept in memory.
import { isCredential } from "rbk/supervisor";
import { count, isCredentialName, series } from "rbk/validator";
import { BoundedOutput } from "../bounded-output.js";
import type { RecordedCommand } from "../work.js";
import { Keyboard, SHORTEST_GUESS } from "./keyboard.js";
import type { MarkListener } from "./marks.js";
import { screenText, takesWholeScreen } from "./screen.js";
import { assignedIn, expandAliases, programsIn } from "./words.js";

export interface ShellWork {
  commands: RecordedCommand[];
  /** Each secret's value, with the name of its variable if it has one. */
  secrets: Map<string, string | undefined>;
  /** What the user should know. These quote no command. */
  remarks: string[];
}

interface Entry {
  typed: string;
  /** Absent if it is off the record. */
  command?: string;
  cwd: string;
  began: number;
  output: BoundedOutput;
  answers: string[];
  isWholeScreen?: boolean;
  wasPrompted?: boolean;
  hasCompany: boolean;
  exitCode?: number;
  durationMs?: number;
}

/** A variable that only has a credential's name, as `KEY=test` has, must not mask a common word. */
const SHORTEST_VARIABLE = 8;
const SUSPENDED = [146, 148];
const LEAVES = /^\s*(exit|logout)( +\d+)?\s*$/;
const JOB_NOTICE = /^\[\d+\](?: \d+|[+ -] +(?:Done|Exit \d+|Terminated|Killed|Stopped|Hangup)\b.*)\n/gm;

const pairs = (fields: string[]) =>
  fields.flatMap((name, index): [string, string][] => (index % 2 ? [] : [[name, fields[index + 1] ?? ""]]));

export class ShellSession implements MarkListener {
  isReady = false;
  readonly #entries: Entry[] = [];
  readonly #secrets: ShellWork["secrets"] = new Map();
  readonly #keyboard: Keyboard;
  #functions = new Set<string>();
  #running: Entry | undefined;
  #lastHistory = "";
  #syntaxErrors = 0;

  constructor(readonly screen: { show(bytes: Buffer): void; tell(text: string): void; hidesInput(): boolean }) {
    this.#keyboard = new Keyboard(screen.hidesInput);
  }

  keys(keys: string): void {
    const entry = this.#running;
    const known = this.#keyboard.secretsTyped;
    const lines = this.#keyboard.press(keys, !entry ? "bash" : entry.isWholeScreen ? "whole screen" : "command");
    for (const line of lines) entry?.answers.push(line);
    if (entry && this.#keyboard.secretsTyped > known) entry.wasPrompted = true;
  }

  /** Lines of a script, which wait for bash whatever is running. */
  typeAhead(lines: string): void {
    this.#keyboard.press(lines, "bash");
  }

  output(bytes: Buffer): void {
    const entry = this.#running;
    const text = bytes.toString();
    this.screen.show(bytes);
    this.#keyboard.see(text, !entry);
    entry?.output.add(bytes);
    if (!entry) this.#syntaxErrors += text.match(/bash: (syntax error|unexpected EOF)/g)?.length ?? 0;
    else if (takesWholeScreen(text)) entry.isWholeScreen = true;
  }

  mark(kind: string, fields: string[]): void {
    if (kind === "start") this.#start(fields);
    else if (kind === "end") this.#end(Number(fields[0]));
    else if (kind === "ready")
      [this.isReady, this.#functions] = [true, new Set(fields.filter((name) => name !== "read"))];
    else
      for (const [name, value] of pairs(fields)) {
        // One key, as after "Press any key", is no secret.
        const isSecret =
          kind === "hidden"
            ? value.length > 1
            : value.length >= SHORTEST_VARIABLE && isCredential(name, value) && isCredentialName(name);
        if (isSecret) this.#secrets.set(value, this.#secrets.get(value) ?? name);
      }
  }

  #start([cwd = "", history = "", control = "", jobs = "", ...aliases]: string[]): void {
    // The mark that ends a command is lost if Ctrl-C comes at that moment.
    this.#end(130);
    const typed = history === this.#lastHistory ? "" : history.replace(/^ *\d+[ *] /, "").replace(/\n+$/, "");
    this.#lastHistory = history;
    this.#keyboard.ran(typed);
    const isPrivate = typed.startsWith(" ") && /ignore(space|both)/.test(control);
    if (isPrivate) this.screen.tell("not recorded: it starts with a space, which keeps it out of your history too");
    else if (typed === "") this.screen.tell("not recorded: bash's history is off");
    if (isPrivate) for (const value of assignedIn(typed)) if (value.length >= SHORTEST_GUESS) this.#addSecret(value);
    const command = isPrivate || typed === "" ? undefined : expandAliases(typed, new Map(pairs(aliases))).trimStart();
    const output = new BoundedOutput();
    this.#running = { typed, command, cwd, began: performance.now(), output, answers: [], hasCompany: jobs !== "" };
    this.#entries.push(this.#running);
  }

  #end(exitCode: number): void {
    const entry = this.#running;
    if (!entry) return;
    this.#running = undefined;
    this.#keyboard.setAside();
    entry.exitCode = exitCode;
    entry.durationMs = Math.round(performance.now() - entry.began);
    if (entry.command !== "fg") return;
    // The command that Ctrl-Z suspended has gone on, and this is its result.
    const resumed = this.#entries.findLast((other) => other !== entry && SUSPENDED.includes(other.exitCode ?? 0));
    if (!resumed) return;
    this.#entries.pop();
    Object.assign(resumed, { exitCode, durationMs: (resumed.durationMs ?? 0) + entry.durationMs, isWholeScreen: true });
  }

  #addSecret(value: string): void {
    if (!this.#secrets.has(value)) this.#secrets.set(value, undefined);
  }

  /** A command that is still running gets the shell's own exit code. */
  finish(exitCode: number): ShellWork {
    this.#end(exitCode);
    const typed = this.#entries.map((entry) => entry.typed);
    const taken = this.#keyboard.unseen();
    for (const secret of [...this.#keyboard.secrets, ...taken]) this.#addSecret(secret);

    const commandLines = new Set(typed.flatMap((text) => text.split("\n")));
    const kept = this.#entries.filter(({ command }) => command !== undefined && !LEAVES.test(command));
    const commands = kept.map((entry) => recorded(entry, commandLines));
    const functions = new Set(
      commands.flatMap(({ command }) => programsIn(command)).filter((name) => this.#functions.has(name)),
    );
    const answered = kept.filter(
      ({ answers, isWholeScreen }) =>
        !isWholeScreen && answers.some((line) => !commandLines.has(line) && !this.#secrets.has(line)),
    );
    const amounts: [number, (amount: number) => string][] = [
      [
        this.#entries.filter(({ command }) => command === undefined).length,
        (n) => `${count(n, "command")} ran off the record, and may be missing here.`,
      ],
      [this.#syntaxErrors, (n) => `Bash refused ${count(n, "line")} for a syntax error.`],
      [
        answered.length,
        (n) => `You typed answers to ${count(n, "command")}. A step gets none, unless it is \`interactive\`.`,
      ],
      [
        taken.length,
        (n) =>
          `Bash did not run ${count(n, "line")} of its input. A command may have read it, so it is masked as a secret.`,
      ],
      [
        kept.filter(({ hasCompany }) => hasCompany).length,
        (n) => `${count(n, "command")} ran beside a background job, whose output may be mixed in.`,
      ],
      [functions.size, () => `A step will not have your shell's functions: ${series([...functions], "and")}.`],
    ];
    const remarks = amounts.flatMap(([amount, say]) => (amount > 0 ? say(amount) : []));
    return { commands, secrets: this.#secrets, remarks };
  }
}

function recorded(entry: Entry, commandLines: ReadonlySet<string>): RecordedCommand {
  const { command = "", cwd, exitCode, durationMs, output, answers, isWholeScreen, wasPrompted } = entry;
  let stdout = isWholeScreen ? "" : screenText(output.text()).replace(JOB_NOTICE, "");
  // The terminal showed the next command as it was typed ahead.
  for (const line of answers) if (commandLines.has(line)) stdout = stdout.replace(`${line}\n`, "");
  const isOutputCut = output.isCut && !isWholeScreen;
  return {
    command,
    cwd,
    exitCode,
    durationMs,
    stdout,
    stderr: "",
    isOutputKnown: !isWholeScreen,
    isOutputCut,
    wasPrompted,
  };
}
