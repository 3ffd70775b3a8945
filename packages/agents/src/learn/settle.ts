// Puts lessons to the candidate. They are tried together where they can be, so that a long runbook is validated few times.
import type { Candidate } from "./candidate.js";
import type { Finding, Lesson } from "./finding.js";

type Verdicts = Map<Lesson, Finding>;

/** What became of each, in order. */
export async function settle(lessons: Lesson[], candidate: Candidate): Promise<Finding[]> {
  const verdicts: Verdicts = new Map();
  // A round has one lesson for a step, so that a step which widens shows which lesson is at fault.
  const rounds: Lesson[][] = [];
  const turns = new Map<string | undefined, number>();
  for (const lesson of lessons.filter(({ edits }) => edits)) {
    const turn = turns.get(lesson.finding.step) ?? 0;
    turns.set(lesson.finding.step, turn + 1);
    rounds[turn] ??= [];
    rounds[turn].push(lesson);
  }
  for (const round of rounds) await settleTogether(round, candidate, verdicts);
  return lessons.map((lesson) => verdicts.get(lesson) ?? lesson.finding);
}

async function settleTogether(lessons: Lesson[], candidate: Candidate, verdicts: Verdicts): Promise<void> {
  const [first, second] = lessons;
  if (!second) {
    if (first) verdicts.set(first, await settleOne(first, candidate));
    return;
  }
  const result = await candidate.adopt(lessons.flatMap(({ edits }) => edits?.[0] ?? []));
  if ("notes" in result) return;
  for (const lesson of lessons) {
    const refusal = result.bySteps?.get(lesson.finding.step);
    if (refusal) verdicts.set(lesson, refused(lesson, refusal));
  }
  const rest = lessons.filter((lesson) => !verdicts.has(lesson));
  const half = rest.length >> 1;
  for (const part of rest.length < lessons.length ? [rest] : [rest.slice(0, half), rest.slice(half)])
    await settleTogether(part, candidate, verdicts);
}

async function settleOne(lesson: Lesson, candidate: Candidate): Promise<Finding> {
  const { finding, edits = [] } = lesson;
  let refusal = "";
  for (const edit of edits) {
    const result = await candidate.adopt([edit]);
    if ("refusal" in result) {
      refusal = result.refusal;
      continue;
    }
    const notes = [...(finding.notes ?? []), ...result.notes.flat()];
    return { ...finding, text: edit.text ?? finding.text, notes: notes.length > 0 ? notes : undefined };
  }
  return refused(lesson, refusal);
}

function refused({ finding, edits, otherwise }: Lesson, why: string): Finding {
  const text = edits?.at(-1)?.text ?? finding.text;
  return { ...finding, verdict: otherwise ?? "declined", text, notes: [`Left out of the proposal: ${why}.`] };
}
