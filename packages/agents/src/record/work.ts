// Work as it was done. It is held unmasked in memory, and leaves only with its secrets lifted out.

import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { MASK } from "rbk/supervisor";
import { UsageError } from "rbk/validator";
import { SECRET_FILE } from "./draft/secret-places.js";
import { type SecretOptions, Secrets, type StoredSecret } from "./draft/secrets.js";

export interface RecordedCommand {
  command: string;
  /** The absolute folder in which it started. */
  cwd: string;
  exitCode: number | undefined;
  /** From a terminal, all output. */
  stdout: string;
  stderr: string;
  durationMs?: number;
  isOutputKnown: boolean;
  isOutputCut?: boolean;
  /** It asked for something that was typed with echo off, so it needs a terminal. */
  wasPrompted?: boolean;
  /** It had a shell of its own, as an agent's commands do: no variable came from an earlier one. */
  hasOwnShell?: boolean;
}

/** What an agent did with a tool that is no shell. */
export interface RecordedToolCall {
  /** `read`, `write`, `delete`, or the harness's own name for any other tool. */
  tool: string;
  cwd: string;
  paths?: string[];
  url?: string;
  /** What it wrote, or the tool's other arguments. */
  content?: string;
  failed?: boolean;
}

export type RecordedEntry = RecordedCommand | RecordedToolCall;

export const isCommand = (entry: RecordedEntry): entry is RecordedCommand => "command" in entry;

/** Plain JSON with no secret in it. In a command, a secret's name stands between two NULs. */
export interface StoredRecording {
  version: 1;
  salt: string;
  secrets: StoredSecret[];
  entries: RecordedEntry[];
}

/** Of each output, and of a tool's content, in characters. */
const MOST_KEPT = 16 * 1024;
const NOT_FOUND = 127;

/** Cut at the end of a line or a word, so that no part of a secret is left that could not be recognised. */
export function headOf(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, most);
  return head.slice(0, head.lastIndexOf("\n") + 1 || head.lastIndexOf(" ") + 1);
}

const plain = (output: string) => stripVTControlCharacters(output).replace(/\r+\n/g, "\n").replaceAll("\0", "");

export class Recording {
  readonly #secrets: Secrets;
  readonly #entries: RecordedEntry[];

  constructor(options: SecretOptions = {}, stored?: StoredRecording) {
    this.#secrets = new Secrets(options, stored);
    this.#entries = [...(stored?.entries ?? [])];
  }

  /** Goes on from what `toStored` gave. */
  static fromStored(stored: unknown, options: SecretOptions = {}): Recording {
    if (!isStored(stored)) throw new UsageError("the recording is damaged, or was made by a later release of rbk");
    return new Recording(options, stored);
  }

  get size(): number {
    return this.#entries.length;
  }

  /** A secret that nothing else gives away, such as text that was typed with echo off. */
  addSecret(value: string): void {
    this.#secrets.add(value, "password");
  }

  add(entry: RecordedEntry): void {
    const secrets = this.#secrets;
    if (!isCommand(entry)) {
      const { tool, cwd, paths, url, content, failed } = entry;
      for (const text of [cwd, ...(paths ?? []), url, content]) secrets.learnFromText(text ?? "");
      const head = content && headOf(content, MOST_KEPT);
      const isSecretFile = content && paths?.some((path) => SECRET_FILE.test(basename(path)));
      if (isSecretFile && /^\S+$/.test(content.trim())) secrets.add(content.trim(), "secret");
      const kept = isSecretFile ? MASK : head === content ? content : `${head}…`;
      this.#entries.push({ tool, cwd, paths, url, content: kept, failed });
      return;
    }
    const { cwd, exitCode, durationMs, wasPrompted, hasOwnShell } = entry;
    const [stdout, stderr] = [plain(entry.stdout), plain(entry.stderr)];
    const learnt = secrets.learnFromCommand(entry.command.replaceAll("\0", ""), stdout, (word) =>
      this.#entries.some((earlier) => isCommand(earlier) && earlier.stdout.includes(word)),
    );
    // One word that is no program may be a password that was typed a moment too late.
    const isStray =
      exitCode === NOT_FOUND &&
      /^\s*\S+\s*$/.test(entry.command) &&
      !/^\s*(?:[a-z]{1,7}|\.\/\S+)\s*$/.test(entry.command);
    const { command, printsSecrets } = isStray ? { command: MASK, printsSecrets: true } : learnt;
    for (const text of [cwd, stdout, stderr]) secrets.learnFromText(text);
    const kept = (output: string) => (printsSecrets ? "" : headOf(output, MOST_KEPT));
    this.#entries.push({
      command,
      cwd,
      exitCode,
      stdout: kept(stdout),
      stderr: kept(stderr),
      durationMs,
      isOutputKnown: entry.isOutputKnown && !printsSecrets,
      isOutputCut: entry.isOutputCut || Math.max(stdout.length, stderr.length) > MOST_KEPT || undefined,
      wasPrompted,
      hasOwnShell,
    });
  }

  /** The only form that may be written. Replace an earlier one whole: it may hold what has since turned out to be a secret. */
  toStored(): StoredRecording {
    return { version: 1, ...this.#secrets.toStored(), entries: this.lifted().entries };
  }

  /** The work without its secrets, and their names. */
  lifted(): { entries: RecordedEntry[]; secrets: readonly StoredSecret[] } {
    const secrets = this.#secrets;
    const mask = (text: string) => secrets.mask(text);
    const entries = this.#entries.map((entry): RecordedEntry => {
      const cwd = secrets.maskKnown(entry.cwd);
      if (isCommand(entry))
        return {
          ...entry,
          cwd,
          command: secrets.lift(entry.command),
          stdout: mask(entry.stdout),
          stderr: mask(entry.stderr),
        };
      const { tool, paths, url, content, failed } = entry;
      return { tool, cwd, paths: paths?.map(mask), url: url && mask(url), content: content && mask(content), failed };
    });
    return { entries, secrets: secrets.all };
  }
}

const areTexts = (...values: unknown[]) => values.every((value) => typeof value === "string");

function isEntry(entry: Partial<RecordedCommand & RecordedToolCall> | null): boolean {
  if (typeof entry !== "object" || entry === null || !areTexts(entry.cwd)) return false;
  const { command, stdout, stderr, exitCode = 0, durationMs = 0, tool, paths = [], url = "", content = "" } = entry;
  return "command" in entry
    ? areTexts(command, stdout, stderr) && Number.isInteger(exitCode) && Number.isFinite(durationMs)
    : areTexts(tool, url, content) && Array.isArray(paths) && paths.every((path) => areTexts(path));
}

function isSecret(secret: Partial<StoredSecret> | null): boolean {
  const print = secret?.fingerprint;
  const isWhole = print === undefined || (Number.isInteger(print?.length) && areTexts(print.digest));
  return isWhole && areTexts(secret?.name, secret?.env);
}

function isStored(data: unknown): data is StoredRecording {
  const { version, salt, secrets, entries } = (data ?? {}) as Partial<StoredRecording>;
  return (
    version === 1 &&
    areTexts(salt) &&
    Array.isArray(secrets) &&
    secrets.every(isSecret) &&
    Array.isArray(entries) &&
    entries.every(isEntry)
  );
}
