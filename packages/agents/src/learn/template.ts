// Finds the one text with placeholders that each run's text is a filling of.
import { quote, shellWord, type Value, valueText } from "rbk/validator";
import { standsApart } from "../record/whole-words.js";

export interface Sample {
  text: string;
  /** By ref. Only those that every sample has are considered. */
  values: Readonly<Record<string, Value>>;
}

export type Fit =
  | {
      template: string /** The values that never varied, and were taken for placeholders all the same. */;
      assumed: string[];
    }
  /** The index of a sample that is not like the first. */
  | { differs: number }
  | { unsure: string };

type Quoting = "" | "'" | '"';

interface Candidate {
  ref: string;
  varies: boolean;
  isNamed: boolean;
  /** It is so short or common that it would turn up by chance. */
  isSlight: boolean;
}

const SLIGHT = /^(.{0,2}|\d{1,3}|true|false)$/s;

/** `named` are the refs that the task itself mentions. Without `isShell`, quotes and spaces are characters like any other. */
export function fitTemplate(samples: readonly Sample[], named: readonly string[], isShell = true): Fit {
  const candidates = candidatesOf(samples, named);
  const first = samples[0] as Sample;
  let cursors = samples.map(() => 0);
  let [template, quoting, isEscaped] = ["", "" as Quoting, false];
  const assumed: string[] = [];

  const endsOf = ({ ref, varies }: Candidate): number[] | undefined => {
    const ends: number[] = [];
    for (const [index, { text, values }] of samples.entries()) {
      const at = cursors[index] as number;
      const value = values[ref] as Value;
      const form = (isShell ? spellings(value, quoting) : [valueText(value)]).find((form) => text.startsWith(form, at));
      if (form === undefined || (!varies && !standsApart(text, at, at + form.length))) return undefined;
      ends.push(at + form.length);
    }
    return ends;
  };

  while ((cursors[0] as number) < first.text.length) {
    const [best, second] = (isEscaped ? [] : candidates).flatMap((candidate) => {
      const ends = endsOf(candidate);
      return ends ? { ...candidate, ends } : [];
    });
    if (best) {
      const value = quote(valueText(first.values[best.ref] as Value));
      if (!best.varies && second?.isNamed === best.isNamed && second.ends[0] === best.ends[0])
        return { unsure: `{{${best.ref}}} and {{${second.ref}}} were both ${value} in every run` };
      if (!best.varies && best.isSlight && assumed.includes(best.ref))
        return { unsure: `{{${best.ref}}} was ${value} in every run, which the command has more than once` };
      if (!best.varies) assumed.push(best.ref);
      template += `{{${best.ref}}}`;
      cursors = best.ends;
      continue;
    }
    const character = first.text[cursors[0] as number] as string;
    const differs = samples.findIndex(({ text }, index) => text[cursors[index] as number] !== character);
    if (differs >= 0) return { differs };
    const isGap = isShell && character === " " && quoting === "" && !isEscaped && !first.text.includes("<<");
    cursors = samples.map(({ text }, index) => {
      let at = (cursors[index] as number) + 1;
      while (isGap && text[at] === " ") at++;
      return at;
    });
    template += character;
    if (!isShell) continue;
    if (!isEscaped && (character === "'" || character === '"'))
      quoting = quoting === "" ? character : quoting === character ? "" : quoting;
    isEscaped = !isEscaped && character === "\\" && quoting !== "'";
  }
  const differs = samples.findIndex(({ text }, index) => (cursors[index] as number) < text.length);
  return differs >= 0 ? { differs } : { template, assumed: [...new Set(assumed)] };
}

/** Best first: those that varied, the longer, and those that the task names. */
function candidatesOf(samples: readonly Sample[], named: readonly string[]): Candidate[] {
  const candidates = Object.keys(samples[0]?.values ?? {}).flatMap((ref) => {
    const texts = samples.map(({ values }) => valueText(values[ref] ?? ""));
    const varies = texts.some((text) => text !== texts[0]);
    const [isNamed, isSlight] = [named.includes(ref), SLIGHT.test(texts[0] as string)];
    if (texts.includes("") || (isSlight && !varies && !isNamed)) return [];
    return { ref, varies, isNamed, isSlight, length: texts.reduce((sum, { length }) => sum + length, 0) };
  });
  return candidates.sort((a, b) => +b.varies - +a.varies || b.length - a.length || +b.isNamed - +a.isNamed);
}

/** The ways to write a value here so that the shell reads exactly it: unsplit and unexpanded, as a placeholder arrives. */
function spellings(value: Value, quoting: Quoting): string[] {
  if (Array.isArray(value)) return quoting === "" ? [value.map((item) => shellWord(String(item))).join(" ")] : [];
  const text = valueText(value);
  const [single, double] = [text.replaceAll("'", "'\\''"), text.replace(/[\\$`"]/g, "\\$&")];
  if (quoting !== "") return [quoting === "'" ? single : double];
  return [text.replace(/[^\p{L}\p{N}_@%+=:,./-]/gu, "\\$&"), `'${single}'`, `"${double}"`];
}
