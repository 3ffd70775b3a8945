// Makes the parts of one document of a runsheet.
import { analyzeCommand } from "../../../shell/index.js";
import { closest, didYouMean, fenced, quote } from "../../../wording.js";
import type { CommandPart, ManualPart, Note, Origin } from "../../outline.js";
import { plainText } from "../../page.js";
import { isTrue, noteUnknownKeys, placeOfKey, textOf } from "../keys.js";
import { titleFrom } from "../plain/prose.js";
import { paragraphs } from "../plain/steps.js";
import type { Sheet } from "./documents.js";
import { type Fence, FLAGS, isFence, kindOf, spanOf } from "./fences.js";
import { launchOf } from "./interpreters.js";

export interface Context {
  slug: string;
  interpreters: Map<string, string[]>;
  inputs: Set<string>;
  notes: Note[];
}

type SheetPart = CommandPart | ManualPart;

const KEYS = ["title", "kind", "destructive", "timeout", "cwd", "role"];
const KINDS = ["automated", "manual", "verify"];
const LONGEST_TIMEOUT = 9_999_999;
/** Markdown would show it as a block, and a runsheet does not take it for one. */
const BURIED_FENCE = /^(?:[ \t]*>[\s>]*| {4,}|\t+)(?:`{3,}|~{3,})\w+[ \t]+(?:run|destructive|background|terminal)\b/;

/** Spaces at the end of a line are kept only where they may be data. */
function codeOf({ lines }: Fence): string {
  const isData = lines.some(({ text }) => text.includes("<<"));
  return lines.map(({ text }) => (isData ? text : text.trimEnd())).join("\n");
}

export class SheetReader {
  readonly parts: SheetPart[] = [];
  /** The prose that no part has taken yet. */
  #prose: string[] = [];
  #lastCommand: CommandPart | undefined;
  #blocks = 0;
  readonly #kind: string | undefined;
  readonly #timeoutMs: number | undefined;
  readonly #isAllDestructive: boolean;

  constructor(
    private readonly sheet: Sheet,
    private readonly context: Context,
  ) {
    const { keys, at, pieces, role } = sheet;
    noteUnknownKeys(keys, KEYS, at, context.notes);
    const [kind, timeout] = [textOf(keys.kind), textOf(keys.timeout)];
    if (kind && !KINDS.includes(kind))
      this.#warn(placeOfKey("kind", at), `the kind ${quote(kind)} is unknown`, "use automated, manual or verify");
    this.#kind = role === "verify" ? role : kind;
    if (timeout && /^\d+$/.test(timeout) && Number(timeout) > 0)
      this.#timeoutMs = Math.min(Number(timeout), LONGEST_TIMEOUT) * 1000;
    else if (timeout)
      this.#warn(placeOfKey("timeout", at), "this timeout is ignored, so it is 600 seconds", "give whole seconds");
    this.#isAllDestructive =
      isTrue(keys.destructive) && !pieces.some((piece) => isFence(piece) && kindOf(piece) === "destructive");
  }

  /** Gives back the prose of a preamble that has no block to describe. */
  read(): string {
    const { sheet, parts } = this;
    for (const piece of sheet.pieces) {
      if (isFence(piece)) this.#block(piece);
      else {
        this.#prose.push(piece.text.trimEnd());
        if (BURIED_FENCE.test(piece.text))
          this.#warn(
            { ...sheet.at, ...spanOf(piece) },
            "this block is only shown, as it is quoted or indented",
            "start its fence within three spaces of the margin",
          );
      }
    }
    const rest = this.#takeProse();
    const last = parts.at(-1);
    if (sheet.role === "preamble" && !last) return rest;
    if (last && (this.#kind !== "manual" || last.kind === "manual"))
      last.description = paragraphs(last.description, rest) || undefined;
    else {
      if (this.#kind === "automated")
        this.#warn(sheet.at, "this step is automated but has no block to run, so it is manual", "flag a block `run`");
      const instruction = rest || (last ? `Say that "${sheet.title}" is done.` : sheet.title);
      const { at, slug: id, title } = sheet;
      parts.push({ kind: "manual", at, id, title, instruction, destructive: this.#isAllDestructive });
    }
    return "";
  }

  #warn(at: Origin, message: string, help: string): void {
    this.context.notes.push({ kind: "unsupported", at, message, help });
  }

  #takeProse(): string {
    const text = this.#prose.join("\n").trim();
    this.#prose = [];
    return text;
  }

  #block(fence: Fence): void {
    const { sheet, context } = this;
    const { language, flags } = fence;
    const at = { source: sheet.at.source, start: fence.start, end: fence.end };
    const [kind, code] = [kindOf(fence), codeOf(fence)];
    if (language !== "") this.#blocks++;
    this.#checkFlags(fence, at);
    if (kind === "expect" && this.#lastCommand && this.#lastCommand.expect === undefined) {
      this.#expect(this.#lastCommand, code, at);
      return;
    }
    if (kind === undefined || kind === "expect" || code.trim() === "") {
      this.#prose.push(fenced(code, language));
      const message = `this block is only shown: ${kind ? "it is empty, or is not the first sample of a block that runs" : "it has no `run` flag"}`;
      context.notes.push({ kind: "left out", at, message });
      return;
    }

    const prose = this.#takeProse();
    const lead = plainText({ text: prose.slice(-400).split("\n\n").at(-1) ?? "", lines: [], start: 0 });
    const isFirst = this.parts.length === 0 && sheet.role !== "preamble";
    const title = (isFirst ? undefined : titleFrom(lead)) ?? sheet.title;
    const head = { at, id: sheet.slug, title, destructive: kind === "destructive" || this.#isAllDestructive };
    const words = context.interpreters.get(language);
    if (kind === "terminal" || flags.includes("terminal") || !words) {
      if (!flags.includes("terminal"))
        this.#warn(
          at,
          `${quote(language)} has no interpreter, so this block is a manual step`,
          "name one under `interpreters` in the front matter",
        );
      const folder = textOf(sheet.keys.cwd);
      const order = `Run this yourself, in a terminal${folder ? `, in ${folder}` : ""}.`;
      this.parts.push({ kind: "manual", ...head, instruction: paragraphs(prose, order, fenced(code, language)) });
      this.#lastCommand = undefined;
      return;
    }
    const starts = fence.lines.map(({ start }) => start);
    const launch = launchOf(words, language, code, starts);
    const background = flags.includes("background");
    this.#lastCommand = {
      kind: "command",
      ...head,
      ...launch,
      description: prose || undefined,
      env: this.#variables(launch, at),
      cwd: textOf(sheet.keys.cwd),
      ...(background ? { background } : { timeoutMs: this.#timeoutMs, verifies: this.#kind === "verify" }),
    };
    if (!launch.shell) this.#lastCommand.run = launch.lines ? inScratch(launch.run) : launch.run;
    this.parts.push(this.#lastCommand);
  }

  #checkFlags(fence: Fence, at: Origin): void {
    const { flags, isClosed } = fence;
    if (!isClosed) this.#warn(at, "this fence is never closed, so the block runs to the end of the file", "close it");
    for (const flag of flags.slice(0, 10).filter((each) => !FLAGS.includes(each)))
      this.#warn(
        at,
        `the flag ${quote(flag)} is unknown${didYouMean(closest(flag.toLowerCase(), FLAGS))}`,
        `use ${FLAGS.join(", ")}, or none`,
      );
    const known = FLAGS.filter((flag) => flags.includes(flag));
    if (known.length > 1 && (known.includes("terminal") || known.includes("expect")))
      this.#warn(at, `the flags ${known.join(" and ")} do not go together`, "keep one");
  }

  #expect(part: CommandPart, sample: string, at: Origin): void {
    const decides = part.verifies && sample.trim() !== "";
    part.expect = `It prints${decides ? "" : " something like"}:${sample.includes("\n") ? `\n\n${fenced(sample)}` : ` ${sample}`}`;
    if (decides) part.assert = { path: "$.stdout", like: sample };
    this.context.notes.push(
      decides
        ? { kind: "added", at, message: "this sample decides its check: if the output differs, a person is asked" }
        : { kind: "left out", at, message: "this sample is shown and not compared, as its step is not a `verify`" },
    );
  }

  /** A runsheet gives every input to every block. rbk keeps one from a block whose programs cannot read it. */
  #variables({ run, shell }: Pick<CommandPart, "run" | "shell">, at: Origin): Record<string, string> {
    const { slug, inputs } = this.context;
    const analysis = shell || inputs.size === 0 ? undefined : analyzeCommand(run);
    const isOpen = !analysis || analysis.commands.some(({ known, effect }) => !known || effect === "unknown");
    const isListed = (name: string) =>
      analysis?.variables.some((form) => (form.endsWith("*") ? name.startsWith(form.slice(0, -1)) : name === form));
    const words = new Set(run.match(/\w+/g));
    const env: Record<string, string> = {};
    for (const name of inputs) if (isOpen || words.has(name) || isListed(name)) env[name] = `{{inputs.${name}}}`;
    const own = { RUNBOOK: slug, STEP: this.sheet.slug, BLOCK: `${this.sheet.slug}-${this.#blocks}` };
    for (const [name, value] of Object.entries(own))
      if (words.has(`RUNSHEETS_${name}`)) env[`RUNSHEETS_${name}`] = value;
    const left = shell ? run : inScratch(run);
    for (const name of ["RUNSHEETS_RUN_ID", "RUNSHEETS_RUN_DIR"].filter((each) => left.includes(each)))
      this.#warn(at, `rbk does not set ${name}`, "set it yourself, or keep a run's files under $RBK_SCRATCH");
    return env;
  }
}

/** Both are a folder that belongs to the run. */
const inScratch = (script: string) => script.replace(/(?<=\$\{?)RUNSHEETS_RUN_DIR\b/g, "RBK_SCRATCH");
