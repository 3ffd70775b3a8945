// What a reader of one Markdown format makes of a page. `assemble` turns it into a runbook, by the same rules for all.
import type { Assert, Input, Runbook } from "../generated/runbook-types.js";
import type { SourceFile } from "../source/source-file.js";
import type { Span } from "../span.js";

export type Format = "plain" | "skill" | "runsheets" | "md-runbook" | "runme" | "pi" | "agent-skill";

/** A place in one of the files that a runbook was read from. */
export interface Origin extends Span {
  source: SourceFile;
}

/** Something that a person who imports or validates the page should know. */
export interface Note {
  /** An `error` makes the runbook invalid. `unsupported` is a warning. The rest are only reported by an import. */
  kind: "error" | "unsupported" | "guessed" | "added" | "left out";
  at: Origin;
  message: string;
  /** The cure, for an error or for what is unsupported. */
  help?: string;
  /** For an error that has a rule of its own. */
  rule?: "limit-exceeded" | "invalid-call";
}

interface Part {
  at: Origin;
  /** Made from the title where the format has none. It need not be unique, or well formed. */
  id?: string;
  title: string;
  description?: string;
  /** What follows a failure. Default: `ask`. `continue` goes on to the next part, and `rollback` runs the outline's. */
  onFailure?: "ask" | "abort" | "continue" | "rollback";
}

/** A block to run. It becomes a check, an action, or if neither is safe a manual step. */
export interface CommandPart extends Part {
  kind: "command";
  /**
   * Values are `{{inputs.<name>}}`, or shell variables. A variable that is an input, or that an earlier part captures or
   * (with `sharesShell`) sets, is handed to it. With `inventsInputs` any other that it reads becomes an input.
   */
  run: string;
  /** Where each line of `run` starts in the file, so that a diagnostic can point into the block. */
  lines?: number[];
  /** Default: bash. */
  shell?: string;
  env?: Record<string, string>;
  /** From the runbook's folder. */
  cwd?: string;
  /** It is known to start in `cwd`, whatever `cd` came before. */
  ignoresMoves?: boolean;
  timeoutMs?: number;
  /** The page says so. It raises the risk, whatever rbk makes of the command. */
  destructive?: boolean;
  /** It needs approval even if it only reads. */
  confirm?: boolean;
  /** The page means it as a check. If it cannot be one, a run of checks only says so. */
  verifies?: boolean;
  background?: boolean;
  interactive?: boolean;
  /** It takes nothing from a shared shell, and leaves nothing in it. */
  isolated?: boolean;
  /** The only inputs and captures that reach it as variables, where the format limits them. */
  takes?: string[];
  /** Capabilities that its text does not show to the validator. */
  uses?: string[];
  exitCodes?: number[];
  expect?: string;
  assert?: Assert;
  /** More attempts after the first. */
  retry?: { count: number; delayMs: number };
  /** Each is a variable for the later parts. `match` is RE2, with one group. */
  captures?: { variable: string; match?: string; secret?: boolean }[];
}

/** For a person alone. */
export interface ManualPart extends Part {
  kind: "manual";
  instruction: string;
  destructive?: boolean;
  confirm?: boolean;
}

/** For an agent, or a person where there is none. */
export interface TaskPart extends Part {
  kind: "task";
  instruction: string;
  risk: "read" | "write" | "destructive";
  uses: string[];
  artifacts?: string[];
  /** From the runbook's folder. It may hold `{{inputs.<name>}}`. */
  cwd?: string;
  confirm?: boolean;
}

/** A review, which authorises nothing. */
export interface GatePart extends Part {
  kind: "gate";
}

export interface CallPart extends Part {
  kind: "call";
  /** From the runbook's folder. */
  runbook: string;
  /** A value may hold `{{inputs.<name>}}`, and `${NAME}` for what an earlier part captures. */
  with: Record<string, string>;
  /** A person says first whether to make it. */
  confirm?: boolean;
}

export type OutlinePart = CommandPart | ManualPart | TaskPart | GatePart | CallPart;

export interface OutlineInput extends Partial<Input> {
  /** As the page spells it, and as `--input` takes it. Without a `type`, it gets the widest that is safe in all its uses. */
  name: string;
  /** Commands read it as a shell variable of this name. */
  isVariable?: boolean;
  at: Origin;
}

export interface Outline
  extends Pick<
    Runbook,
    "title" | "summary" | "when_to_use" | "prerequisites" | "blast_radius" | "escalation" | "tags"
  > {
  format: Format;
  /** Default: from the file's name. */
  id?: string;
  inputs: OutlineInput[];
  /** In the order in which they run. */
  parts: OutlinePart[];
  /** What undoes the whole runbook. No format ties it to a step. */
  rollback?: (CommandPart | ManualPart)[];
  /** A variable or a `cd` in one block reaches the later ones. With `exports`, only an exported variable does. */
  sharesShell: boolean | "exports";
  inventsInputs: boolean;
  notes: Note[];
}

/** The files around a page, for the formats that are folders. Paths are from the page's folder. */
export interface Neighbours {
  /** Undefined if there is no such file. */
  read(path: string): SourceFile | undefined;
  /** The names in a folder, or none. */
  list(folder: string): string[];
}

/** The reader of one format. */
export interface Dialect {
  format: Format;
  /** Whether the file shows this format's own marks. */
  recognises(source: SourceFile, neighbours: Neighbours): boolean;
  read(source: SourceFile, neighbours: Neighbours): Outline;
}
