// What every stage of one draft shares: the values so far, the notes, and the reading of commands.
import {
  type Catalog,
  type CommandAnalysis,
  loadAssembly,
  printable,
  type Runbook,
  type SortedWords,
  shapeOf,
  type ValueSpec,
} from "rbk/validator";
import type { RecordedCommand, RecordedToolCall } from "../work.js";
import { type Line, type Literal, MARK, readLine, type SimpleCommand } from "./literals.js";

export type Declared = NonNullable<Runbook["inputs"]>[string];

export interface DraftNote {
  /** `review` asks a person to look. The others only say what became of something. */
  kind: "dropped" | "changed" | "review";
  /** Its place in the recording, from 1. */
  entry?: number;
  text: string;
}

export interface KeptCommand {
  /** Its place in the recording, from 1. */
  entry: number;
  /** With a mark for each value. */
  command: string;
  recorded: RecordedCommand;
  /** From a comment that was typed before it. */
  title?: string;
  /** Such a comment, where it is no order. */
  description?: string;
  /** Why a person must do it. */
  byHand?: string;
  /** `fault`: it failed until a change cured it. `answer`: its exit code says "no", and is no failure. */
  outcome?: "fault" | "answer";
  /** It was repeated until it gave this result. */
  polled?: { times: number; delayMs: number; firstOutput: string; hasOnlyPassed: boolean };
  isBackground?: boolean;
}

export interface KeptCall {
  entry: number;
  call: RecordedToolCall;
}

export type Kept = KeptCommand | KeptCall;

export const isKeptCommand = (kept: Kept): kept is KeptCommand => "command" in kept;

export const withPlaceholders = (command: string): string => command.replace(MARK, "{{$1}}");

const SHOWN_LENGTH = 70;

/** A command as a note quotes it. */
export function shown(command: string): string {
  const letters = [
    ...command
      .replace(MARK, (_, ref: string) => `<${ref.replace(/^.*\./, "")}>`)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return `\`${printable(letters.slice(0, SHOWN_LENGTH).join(""))}${letters.length > SHOWN_LENGTH ? "…" : ""}\``;
}

/** A program with its own words. */
export type Invocation = SortedWords & { words: Literal[]; simple: SimpleCommand };

export class Desk {
  readonly notes: DraftNote[] = [];
  /** By ref. */
  readonly values = new Map<string, Declared>();
  readonly #lines = new Map<string, Line & { invocations: Invocation[] }>();

  constructor(readonly catalog: Catalog) {}

  note(kind: DraftNote["kind"], entry: number | undefined, text: string): void {
    this.notes.push({ kind, entry, text });
  }

  get notesInOrder(): DraftNote[] {
    return this.notes.toSorted((a, b) => (a.entry ?? Number.MAX_VALUE) - (b.entry ?? Number.MAX_VALUE));
  }

  /** Gives the way back to the notes and the values as they are now. */
  checkpoint(): () => void {
    const [notes, refs] = [this.notes.length, new Set(this.values.keys())];
    return () => {
      this.notes.length = notes;
      for (const ref of this.values.keys()) if (!refs.has(ref)) this.values.delete(ref);
    };
  }

  analyze(command: string): CommandAnalysis {
    return loadAssembly().rememberedAnalysis(withPlaceholders(command), {
      comesAgain: true,
      catalog: this.catalog,
      shapeOf: (ref) => {
        const declared = this.values.get(ref);
        return declared && shapeOf(specOf(declared));
      },
    });
  }

  onlyReads(command: string): boolean {
    return this.analyze(command).effect === "read";
  }

  read(command: string): Line & { invocations: Invocation[] } {
    const known = this.#lines.get(command);
    if (known) return known;
    const line = readLine(command);
    const invocations = line.commands.flatMap((simple) => {
      const texts = simple.words.map(({ text }) => text.replaceAll("\0", "x"));
      return loadAssembly()
        .sortWords(texts, this.catalog)
        .map((sorted) => ({ ...sorted, words: simple.words, simple }));
    });
    const read = { ...line, invocations };
    this.#lines.set(command, read);
    return read;
  }
}

function specOf({ type, items, values, pattern, min, secret = false }: Declared): ValueSpec {
  const item = type === "list" ? (typeof items === "object" ? items.type : (items ?? "string")) : type;
  const list = type === "list" ? { min: 1, max: 1 } : undefined;
  return {
    type: item,
    list,
    values: values?.map(String),
    pattern,
    min: typeof min === "number" ? min : undefined,
    secret,
  };
}
