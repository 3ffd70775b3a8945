import { type Effect, isWorse } from "../../effect.js";

export interface TextRating {
  effect: Effect;
  /** A clause for a diagnostic: "`DROP TABLE` is destructive". */
  reason: string;
  writesFiles?: boolean;
  /** Environment variables that the text names. */
  readsVariables?: string[];
}

/** Stands for a number that is known only at run time. */
export const NUMBER = "\uE000";
/** Stands for letters, digits, `_`, `.` and `-`. */
export const NAME = "\uE001";
/** Stands for any text at all. */
export const ANYTHING = "\uE002";

export function holdsValue(text: string): boolean {
  return /[\uE000-\uE002]/.test(text);
}

const VERDICTS: Record<Effect, string> = {
  read: "only reads",
  write: "makes a change",
  destructive: "is destructive",
  unknown: "has an effect that rbk cannot tell",
};

/** The author's text, short and harmless enough for a diagnostic. */
export function quote(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 60)}…` : text;
  if (/^[ -~]*$/.test(short)) return `\`${short}\``;
  return `\`${short.replace(/[\uE000-\uE002]/g, "…").replace(/[\p{Cc}\p{Cf}]/gu, " ")}\``;
}

export function rated(effect: Effect, construct: string): TextRating {
  return { effect, reason: `${quote(construct)} ${VERDICTS[effect]}` };
}

export function unknown(reason: string): TextRating {
  return { effect: "unknown", reason };
}

export function writesFile(construct: string): TextRating {
  return { effect: "write", reason: `${quote(construct)} writes a file`, writesFiles: true };
}

export function isStandardStream(path: string): boolean {
  return path === "/dev/stdout" || path === "/dev/stderr" || path === "/dev/null";
}

/** The first of the worst findings, with the files and variables of them all. No finding means `read`. */
export function worstOf(findings: Iterable<TextRating>, language: string): TextRating {
  let worst: TextRating = { effect: "read", reason: `the ${language} only reads` };
  let writesFiles = false;
  const variables = new Set<string>();
  for (const finding of findings) {
    if (isWorse(finding.effect, worst.effect)) worst = finding;
    writesFiles ||= finding.writesFiles === true;
    for (const name of finding.readsVariables ?? []) variables.add(name);
  }
  return {
    effect: worst.effect,
    reason: worst.reason,
    ...(writesFiles && { writesFiles }),
    ...(variables.size > 0 && { readsVariables: [...variables] }),
  };
}

/** A use of the environment. Without a name that can be read off, the author has to declare what it needs. */
export function readsVariable(construct: string, name: string | undefined): TextRating {
  if (name !== undefined && /^[A-Za-z_]\w*$/.test(name)) return { ...rated("read", construct), readsVariables: [name] };
  return unknown(`${quote(construct)} reads variables that it does not name`);
}

/** What one dialect makes of a text. `fault` says why that dialect would stop reading it. */
export interface Reading {
  findings: TextRating[];
  fault?: string;
}

/** The findings of every dialect. A fault counts only when no dialect can read the text to its end. */
export function* acrossDialects(readings: Reading[]): Iterable<TextRating> {
  for (const reading of readings) yield* reading.findings;
  const fault = readings[0]?.fault;
  if (fault !== undefined && readings.every((reading) => reading.fault !== undefined)) yield unknown(fault);
}
