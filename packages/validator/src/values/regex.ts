import type { RE2JS } from "re2js";
import { lazy } from "../lazy.js";
import { LIMITS } from "../limits.js";
import { count } from "../wording.js";
import { expandedSize } from "./regex-size.js";

const re2js = lazy<typeof import("re2js")>("re2js");
const compiled = new Map<string, Regex>();
/** A compiled expression takes some 600 bytes for each unit of its size. */
const MOST_CACHED_SIZE = 10 * LIMITS.regexSize;
let cachedSize = 0;

/** An RE2 expression, which takes linear time on any text. */
export interface Regex {
  test(text: string): boolean;
  matchesWhole(text: string): boolean;
  /** Of the first match. */
  firstGroup(text: string): string | undefined;
  re2: RE2JS;
}

class RegexTooLarge extends Error {}

/** Throws if `source` is not RE2, or is past the limit. */
export function compileRegex(source: string): Regex {
  const cached = compiled.get(source);
  if (cached) return cached;
  const size = source.length > LIMITS.regexSize ? source.length : Math.max(source.length, expandedSize(source));
  if (!(size <= LIMITS.regexSize))
    throw new RegexTooLarge(
      `with its repeats written out, the expression is past the limit of ${count(LIMITS.regexSize, "character")}`,
    );
  const re2 = re2js().RE2JS.compile(source);
  const regex: Regex = {
    re2,
    test: (text) => re2.test(text),
    matchesWhole: (text) => re2.testExact(text),
    firstGroup(text) {
      const matcher = re2.matcher(text);
      return (matcher.find() ? matcher.group(1) : undefined) ?? undefined;
    },
  };
  cachedSize += size;
  if (cachedSize > MOST_CACHED_SIZE) {
    compiled.clear();
    cachedSize = size;
  }
  compiled.set(source, regex);
  return regex;
}

export const quoteRegex = (text: string): string => re2js().RE2JS.quote(text);

const REGEX_HELP = "use RE2 syntax, which has no look-around and no back-references";

/** Why `source` cannot be used, if it cannot. */
export function regexFault(source: string): { message: string; help: string } | undefined {
  try {
    compileRegex(source);
    return undefined;
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof RegexTooLarge)
      return { message, help: "write `+` or `*` in place of a large count, or test less at once" };
    return {
      message: `this is not an RE2 expression: ${message.replace("error parsing regexp: ", "")}`,
      help: REGEX_HELP,
    };
  }
}
