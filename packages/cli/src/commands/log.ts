import { marginBlocks, plainTime, type TextLayout, timelineOf, timelineText } from "rbk/render";
import { DamagedJournalError, type Transcript } from "rbk/supervisor";
import { count, printable } from "rbk/validator";
import { print, storedOutput } from "../report/stored-output.js";
import { formatSummary } from "../run/summary.js";
import { supervisorFor } from "../run/supervisor.js";
import { oneLine, printJson } from "../run/text.js";
import { type Style, styleFor } from "../style.js";

interface LogFlags {
  format: "text" | "markdown" | "json";
  full?: boolean;
  verify?: boolean;
}

const TAIL_BYTES = 8192;

export async function log(id: string, { format, full, verify }: LogFlags): Promise<number> {
  let transcript: Transcript;
  try {
    transcript = await supervisorFor().transcript(id);
  } catch (error) {
    if (!verify || !(error instanceof DamagedJournalError)) throw error;
    if (format === "json") printJson({ intact: false, error: error.message });
    else process.stdout.write(`${printable(error.message)}\n`);
    return 1;
  }
  const summary = await transcript.summary();
  const { records, journal } = transcript;
  if (verify && format === "json") {
    printJson({ intact: true, records: records.length, hash: records.at(-1)?.hash });
    return 0;
  }
  if (verify) {
    await print(
      `${journal.location} is intact: ${count(records.length, "record")}, the last with hash ${records.at(-1)?.hash}\n`,
    );
    return 0;
  }
  if (format === "json") {
    for (const record of records) await print(`${JSON.stringify(record)}\n`);
    return 0;
  }

  if (format === "markdown") {
    const { printMarkdown } = await import("./report.part.js");
    await printMarkdown(transcript, full ? storedOutput(journal) : undefined);
    return 0;
  }

  const style = styleFor(process.stdout);
  await print(
    `${style.bold(oneLine(`Run ${summary.run} of ${summary.runbook}: ${summary.title}`))}\nTimes are in UTC.\n\n`,
  );
  const output = storedOutput(journal, full ? undefined : TAIL_BYTES);
  for await (const text of timelineText(timelineOf(records), terminalLayout(style), output)) await print(text);
  await print(`\n${formatSummary(summary, style)}`);
  return 0;
}

const terminalLayout = (style: Style): TextLayout => ({
  entry({ record, at, text }) {
    const [time, words] = [style.dim(plainTime(at)), oneLine(text)];
    return record?.type === "step-started" ? `\n${time}  ${style.bold(words)}\n` : `${time}  ${words}\n`;
  },
  ...marginBlocks((label) => `  ${style.dim(label)}\n`, style.dim("  | "), ""),
});
