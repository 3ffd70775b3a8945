// A run's records as entries in words, which the log, the report and the page only lay out.
import {
  type Held,
  type JournalRecord,
  type Outcome,
  oneLine,
  type Question,
  type RunSummary,
  shownValues,
} from "rbk/supervisor";
import { type Value, valueText } from "rbk/validator";
import { actorName, finishDetails, narrate, startDetails, type Tone, toneOf } from "./words.js";

type RecordOf<Type> = Extract<JournalRecord, { type: Type }>;

export interface TimelineBlock {
  label: string;
  text: string;
}

export interface TimelineEntry {
  /** The record that it tells of. An entry that only places a command's output tells of none. */
  record?: JournalRecord;
  at: string;
  /** One line, or none. */
  text: string;
  blocks: TimelineBlock[];
  tone?: Tone;
  /** The execution whose output belongs just before this entry. */
  output?: number;
  /** Of a step's start: how it ended, once it has. */
  outcome?: Outcome;
}

/** An approval's code never appears in an entry. */
export function timelineOf(records: readonly JournalRecord[]): TimelineEntry[] {
  const outcomes = new Map(
    records.flatMap((each) => (each.type === "step-finished" ? [[each.execution, each.outcome]] : [])),
  );
  const kinds = new Map<number, string>();
  const unplaced = new Set<number>();
  const entries = records.map((record): TimelineEntry => {
    if (record.type === "step-started") kinds.set(record.execution, record.kind);
    const entry: TimelineEntry = { record, at: record.at, ...wordsOf(record, kinds), tone: toneOfRecord(record) };
    if (record.type === "step-started") entry.outcome = outcomes.get(record.execution);
    if (record.type === "step-started" && record.command !== undefined) unplaced.add(record.execution);
    if (record.type === "call-allowed" && record.execution !== undefined) unplaced.add(record.execution);
    const isEnd = record.type === "step-finished" || record.type === "observed" || record.type === "call-finished";
    if (isEnd && unplaced.delete(record.execution)) entry.output = record.execution;
    return entry;
  });
  const at = records.at(-1)?.at ?? "";
  return [...entries, ...[...unplaced].map((output) => ({ at, text: "", blocks: [], output }))];
}

/** Each further line of a value is indented, so that none can pass for another name. */
export function valueLines(values: Record<string, Value>): string {
  const entries = Object.entries(values).map(([name, value]) => {
    const text = (Array.isArray(value) ? value.map(valueText).join("\n") : valueText(value)).trimEnd();
    return Array.isArray(value) || text.includes("\n") ? `${name}:\n${text.replace(/^/gm, "  ")}` : `${name}: ${text}`;
  });
  return entries.join("\n");
}

const block = (label: string, text: string | undefined): TimelineBlock[] => (text ? [{ label, text }] : []);
const values = (label: string, held: Record<string, Held> = {}) => block(label, valueLines(shownValues(held)));

/** `kinds` has the kind of each execution's step. */
function wordsOf(record: JournalRecord, kinds: Map<number, string>): Pick<TimelineEntry, "text" | "blocks"> {
  switch (record.type) {
    case "run-started":
      return {
        text: `started by ${actorName(record.actor)}${record.reason ? `: ${record.reason}` : ""}`,
        blocks: [
          ...block("runbook", `${record.sources[0]?.file} (${record.digest.slice(0, 12)})`),
          ...values("inputs", record.inputs),
          ...values("variables", record.variables),
        ],
      };
    case "step-started":
      return {
        text: `${record.step}: ${record.title}${startDetails(record)}`,
        blocks: block("command", record.command),
      };
    case "step-finished":
      return {
        text: `${record.step} ${record.outcome.replace("_", " ")}${finishDetails(record, kinds.get(record.execution))}`,
        blocks: [
          ...block("expected", record.expected),
          ...values("captures", record.captures),
          ...values("artifacts", record.artifacts),
        ],
      };
    case "observed":
      return { text: "", blocks: values("captures", record.captures) };
    case "asked":
    case "secret-needed":
      return { text: `question ${record.question.id} was asked`, blocks: block("question", record.question.text) };
    case "run-ended":
      return { text: `the run ended: ${record.status.replace("_", " ")}`, blocks: [] };
    default:
      return {
        text: narrate(record) ?? record.type,
        blocks: record.type === "answered" ? values("values", record.values) : [],
      };
  }
}

/** What a run that did not succeed leaves for whoever takes over. */
export function findingsOf({ ending, status }: RunSummary): TimelineBlock[] {
  if (!ending || status === "succeeded") return [];
  const { failure, captures = {} } = ending;
  const undos = (list: typeof ending.owed) =>
    list
      .map(({ step, rollback, item }) => `${step}${item ? ` (${oneLine(item)})` : ""}: ${rollback} would undo it`)
      .join("\n");
  const why = failure?.reason ? `\nWhy not: ${oneLine(failure.reason)}` : "";
  return [
    ...(failure?.expected
      ? block(
          `Did not pass: ${oneLine(failure.title)} (${failure.step})`,
          `Expected: ${oneLine(failure.expected)}${why}`,
        )
      : []),
    ...values("Found so far:", captures),
    ...block("Escalate:", ending.escalation),
    ...block("Rollbacks still owed:", undos(ending.owed)),
    ...block("Rollbacks on offer:", undos(ending.offered)),
    ...block("Changes left in place, with no rollback:", [...new Set(ending.left)].join("\n")),
    ...block("Not brought back by the rollback:", ending.leaves?.join("\n")),
  ];
}

const TONES: Partial<Record<JournalRecord["type"], Tone>> = {
  asked: "amber",
  "secret-needed": "amber",
  expired: "orange",
  "approval-lapsed": "orange",
  "call-denied": "red",
  "abort-requested": "red",
  "rollback-requested": "violet",
  note: "teal",
};

function toneOfRecord(record: JournalRecord): Tone | undefined {
  if (record.type === "step-finished") return toneOf(record.outcome);
  return record.type === "run-ended" ? toneOf(record.status) : TONES[record.type];
}

export interface Approval {
  question: Omit<Question, "code">;
  asked: string;
  /** `withdrawn`: the run went on, or ended, without an answer. */
  verdict: "approved" | "denied" | "skipped" | "expired" | "waiting" | "withdrawn";
  answer?: Pick<RecordOf<"answered">, "at" | "actor" | "note">;
}

const VERDICTS: Record<string, Approval["verdict"]> = { approve: "approved", deny: "denied", skip: "skipped" };

/** `open` is the id of the question that waits now. */
export function approvalsOf(records: readonly JournalRecord[], open: number | undefined): Approval[] {
  const approvals = new Map<number, Approval>();
  for (const record of records) {
    if (record.type === "asked" && record.question.for === "approval") {
      const { code: _, ...question } = record.question;
      approvals.set(question.id, {
        question,
        asked: record.at,
        verdict: question.id === open ? "waiting" : "withdrawn",
      });
    } else if (record.type === "answered" || record.type === "expired") {
      const approval = approvals.get(record.question);
      if (approval && record.type === "expired") approval.verdict = "expired";
      else if (approval && record.type === "answered") {
        const { at, actor, note, choice } = record;
        Object.assign(approval, {
          verdict: Object.hasOwn(VERDICTS, choice) ? VERDICTS[choice] : approval.verdict,
          answer: { at, actor, note },
        });
      }
    }
  }
  return [...approvals.values()];
}
