import { StringDecoder } from "node:string_decoder";
import { finishDetails, narrate, startDetails } from "rbk/render";
import type { JournalRecord, Notice, Subscriber } from "rbk/supervisor";
import { formatDuration } from "rbk/validator";
import { styleFor } from "../style.js";
import { drained, indent, oneLine, paint, plainOutput } from "./text.js";

const COMMAND_LINES = 4;

/** Undoes what an interactive command may have left: colours, a scrolling region, a hidden cursor, another character set. */
const SOFT_RESET = "\x1b[!p\x1b[0m";

/** Shows a run as it goes, on standard error. */
export class Progress {
  readonly #out = process.stderr;
  readonly #style = styleFor(process.stderr);
  readonly #gutter = this.#style.dim("  | ");
  readonly #decoders = new Map<string, StringDecoder>();
  /** The stream whose line on the screen is unfinished. */
  #openLine: string | undefined;
  #wasInteractive = false;
  #lastStep: string | undefined;
  #lastKind: string | undefined;
  /** Output that came while a question was on the screen, which it must not scroll or interrupt. */
  #held: number | undefined;

  constructor(private readonly quiet: boolean) {}

  readonly subscriber: Subscriber = (notice) => {
    if (notice.type === "output") return this.#output(notice);
    if (notice.type === "pause")
      return this.say(this.#style.dim(`  waiting ${formatDuration(Math.max(0, notice.until - Date.now()))}\n`));
    const text = this.#describe(notice.record);
    return text && this.say(text);
  };

  say(text: string): void {
    const before = this.#wasInteractive ? `${SOFT_RESET}\r\n` : this.#openLine ? "\n" : "";
    this.#openLine = undefined;
    this.#wasInteractive = false;
    this.#out.write(before + text);
  }

  /** Keeps background output off the screen while `prompt` runs. It is still stored. */
  async during<T>(prompt: () => Promise<T>): Promise<T> {
    this.#held = 0;
    try {
      return await prompt();
    } finally {
      if (this.#held) this.say(this.#style.dim("  (a background action printed meanwhile; see `rbk log`)\n"));
      this.#held = undefined;
    }
  }

  #describe(record: JournalRecord): string | undefined {
    const style = this.#style;
    if (record.type === "step-started") {
      const isRepeat = this.#lastStep === record.step && (record.attempt > 1 || (record.sample ?? 0) > 1);
      this.#lastStep = record.step;
      this.#lastKind = record.kind;
      const heading = `${style.bold(record.step)}  ${oneLine(record.title)}${style.dim(startDetails(record))}\n`;
      return record.command === undefined || isRepeat
        ? heading
        : heading + style.cyan(indent(folded(record), "  $ ", "  > ").trimEnd()).concat("\n");
    }
    if (record.type === "step-finished") {
      const whose = record.step === this.#lastStep ? "" : `${record.step} `;
      return `  ${whose}${paint(record.outcome, style)}${oneLine(`.${finishDetails(record, whose ? undefined : this.#lastKind)}`).slice(1)}\n`;
    }
    const sentence = narrate(record);
    return sentence && `  ${style.dim(oneLine(sentence))}\n`;
  }

  #output({ step, stream, chunk, interactive }: Extract<Notice, { type: "output" }>): Promise<void> | undefined {
    if (interactive) {
      this.#wasInteractive = true;
      this.#out.write(chunk);
      return drained(this.#out);
    }
    if (this.quiet) return undefined;
    if (this.#held !== undefined) {
      this.#held += chunk.length;
      return undefined;
    }
    const source = `${step} ${stream}`;
    const decoder = this.#decoders.get(source) ?? new StringDecoder();
    this.#decoders.set(source, decoder);
    const text = plainOutput(decoder.write(chunk));
    if (text === "") return undefined;

    const gutter = step === this.#lastStep ? this.#gutter : this.#style.dim(`  ${step} | `);
    const opening = this.#openLine === source ? "" : `${this.#openLine ? "\n" : ""}${gutter}`;
    const isWhole = text.endsWith("\n");
    this.#openLine = isWhole ? undefined : source;
    this.#out.write(
      `${opening}${(isWhole ? text.slice(0, -1) : text).replaceAll("\n", `\n${gutter}`)}${isWhole ? "\n" : ""}`,
    );
    return drained(this.#out);
  }
}

/** A long script would bury what it finds. One that changes something is shown whole. */
function folded({ command = "", risk }: { command?: string; risk: string }): string {
  const lines = command.split("\n");
  if (risk !== "read" || lines.length <= COMMAND_LINES + 1) return command;
  return [
    ...lines.slice(0, COMMAND_LINES),
    `... (${lines.length - COMMAND_LINES} more lines; \`rbk log\` has them)`,
  ].join("\n");
}
