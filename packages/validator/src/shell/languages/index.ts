import { Memo, ownCopy } from "../memo.js";
import { readAwk } from "./awk.js";
import { readJq } from "./jq.js";
import { readMongo } from "./mongo/read.js";
import { ANYTHING, NAME, type TextRating, unknown, worstOf } from "./rating.js";
import { readRedis } from "./redis/read.js";
import { readSed } from "./sed.js";
import { readSql } from "./sql/read.js";

export type { TextRating };
export type Language = "sql" | "redis" | "mongo" | "awk" | "sed" | "jq";

const READERS: Record<Language, { noun: string; read: (text: string) => Iterable<TextRating> }> = {
  sql: { noun: "SQL", read: readSql },
  redis: { noun: "Redis command", read: readRedis },
  mongo: { noun: "MongoDB script", read: readMongo },
  awk: { noun: "awk program", read: readAwk },
  sed: { noun: "sed script", read: readSed },
  jq: { noun: "jq filter", read: readJq },
};

/** One filter or query is met in many commands, and in each pass over a script. */
const ratings = new Memo<TextRating>(50_000);

/**
 * What a text does when a program interprets it (spec §11). A piece that is known only at run time is marked
 * U+E000 (a number), U+E001 (a name) or U+E002 (anything).
 */
export function rateText(language: Language, text: string): Readonly<TextRating> {
  const key = `${language} ${text}`;
  let rating = ratings.get(key);
  if (!rating) {
    rating = rateAfresh(language, ownCopy(text));
    ratings.set(key, rating);
  }
  return rating;
}

function rateAfresh(language: Language, text: string): TextRating {
  const { noun, read } = READERS[language];
  const findings = [...read(text.replaceAll(ANYTHING, NAME))];
  // No jq filter can change anything, so there unknown text leaves nothing in doubt.
  if (text.includes(ANYTHING) && language !== "jq") {
    findings.unshift(unknown(`part of the ${noun} is known only at run time, and could be any text`));
  }
  return worstOf(findings, noun);
}
