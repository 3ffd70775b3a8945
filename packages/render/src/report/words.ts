// The words for a run's records, for the terminal, the log, the report and the page alike.
import { stripVTControlCharacters } from "node:util";
import { type Actor, type JournalRecord, oneLine } from "rbk/supervisor";
import { count, formatDuration, printable } from "rbk/validator";

/** The colours of the graphs. */
export type Tone = "grey" | "blue" | "green" | "amber" | "orange" | "red" | "violet" | "teal";

const STATES: Record<Exclude<Tone, "grey">, string[]> = {
  green: ["passed", "succeeded", "approved"],
  blue: ["running", "check", "read"],
  amber: ["waiting", "gate", "write"],
  orange: ["escalated", "interrupted", "unknown", "expired"],
  red: ["failed", "broken", "timed_out", "stopped", "aborted", "damaged", "destructive", "denied"],
  violet: ["rolled_back", "rollback"],
  teal: ["task", "manual"],
};

/** Of a run's status, a step's kind, risk or outcome, or an approval's verdict. */
export const toneOf = (state: string): Tone =>
  (Object.entries(STATES).find(([, states]) => states.includes(state))?.[0] as Tone | undefined) ?? "grey";

export const plainTime = (at: string): string => at.slice(0, 19).replace("T", " ");

export const actorName = ({ kind, name, via }: Actor): string => oneLine(`${name ?? kind}${via ? ` (${via})` : ""}`);

/** A command's output with its colours dropped, and nothing left that could move the cursor. */
export function plainOutput(text: string): string {
  const uncoloured = text.includes("\x1b") ? stripVTControlCharacters(text) : text;
  return printable(uncoloured.includes("\r") ? uncoloured.replace(/\r+\n?/g, "\n") : uncoloured);
}

const CALL_ENDINGS = { timed_out: "ran out of time", stopped: "was stopped", not_started: "could not be started" };

function callWords({ tool, subject }: { tool: string; subject?: string }): string {
  const verb = tool === "shell" ? "run" : /^(read|write|delete|finish|choose)$/.test(tool) ? tool : `use ${tool}`;
  return subject === undefined ? verb : `${verb} \`${subject}\``;
}

/** A record in a sentence, for those that the live view and the log tell alike. */
export function narrate(record: JournalRecord): string | undefined {
  const who = actorName(record.actor);
  const note = "note" in record && record.note ? `: ${record.note}` : "";
  switch (record.type) {
    case "resumed":
      return `resumed by ${who}`;
    case "answered":
      return `${who} answered "${record.choice}"${note}`;
    case "expired":
      return "the question expired";
    case "approval-lapsed":
      return `the approval of "${record.step}" no longer holds: ${record.reason}`;
    case "secret-recovered":
      return `the secret ${record.name} was ${record.by === "giving" ? "given" : "captured"} again`;
    case "background-ended":
      return record.stopped
        ? "a background action was stopped"
        : `a background action had ended by itself, with exit code ${record.exit_code}`;
    case "call-allowed":
      return `${who} may ${callWords(record)}${record.approval ? ", as approved" : ""}`;
    case "call-denied":
      return `${who} may not ${callWords(record)}. ${record.reason}`;
    case "call-finished":
      return record.ended === "exited" ? `it exited with ${record.exit_code}` : `it ${CALL_ENDINGS[record.ended]}`;
    case "abort-requested":
      return `${who} aborted the run${note}`;
    case "rollback-requested":
      return `${who} asked for a rollback${record.skip.length > 0 ? `, skipping ${record.skip.join(", ")}` : ""}${note}`;
    case "note":
      return `note by ${who}: ${record.text}`;
    case "recovered":
      return `an unfinished last line of the journal (${count(record.bytes, "byte")}) was dropped`;
    default:
      return undefined;
  }
}

export function startDetails({
  item,
  attempt,
  sample,
  undoes,
  confinement,
}: Extract<JournalRecord, { type: "step-started" }>): string {
  const confined = confinement && { analysed: "", bubblewrap: "in a sandbox", host: "not confined" }[confinement];
  const details = [
    item && oneLine(item),
    undoes && `undoes ${undoes}`,
    attempt > 1 && `attempt ${attempt}`,
    sample && `sample ${sample}`,
    confined,
  ].filter(Boolean);
  return details.length > 0 ? ` (${details.join(", ")})` : "";
}

/** What follows the outcome. `kind` is that of the step. */
export function finishDetails(record: Extract<JournalRecord, { type: "step-finished" }>, kind?: string): string {
  const took = record.duration_ms === undefined ? "" : ` (${formatDuration(record.duration_ms)})`;
  const tookElse = kind === "decision" && record.outcome === "passed" && 'no case held, so it took "else"';
  const remark = record.reason ?? (record.case ? `case "${record.case}"` : tookElse);
  return `${took}${remark ? `: ${remark}` : ""}${record.output_withheld ? " (its output is withheld, as it captures a secret)" : ""}`;
}
