import { matchAt } from "rbk/validator";
import type { Span } from "./bytes.js";
import { restOfQuoted, valueAt } from "./values.js";

/** Every line on which `findPhrases` finds something holds one of these, or a key's hint. */
export const PHRASE_HINTS = [
  /:\/\/[^\0- /@:]{0,256}:[^\0- /]{1,1024}@/,
  /bearer |hooks\.slack|identified |(?:mysql|mariadb)[\w-]{0,12} |login |redis-cli |curl /i,
];

/** The secret is the value that follows, or else the first group. */
const PHRASES: RegExp[] = [
  // A plain word after "bearer" is prose.
  /\b[Bb](?:earer|EARER) {1,8}(?![A-Za-z][a-z]{0,14}[.:]?(?![\w.~+/-]))([\w.~+/-]{6,}=*)/g,
  /:\/\/[^\0- /@:"]{0,256}:(?!\$[{(]|\$[A-Z_]+@|\{\{)([^\0- /"]{1,1024})(?=@)/g,
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/([\w/-]{16,})/g,
  /\bclient[ \t]secret(?: (?:is|for [^\0- ]{1,100}(?: is)?))?[ \t:="']{1,8}([\w.~+/=-]{16,})/gi,
  /\b(?:password|identified(?: with \w{1,40})? by) {1,8}(?=')/gi,
  /\\?"type\\?": ?\\?"(?:secret|password)\\?", ?\\?"value\\?": ?/g,
];

/** Short flags that take a password, by the program that has them. */
const COMMANDS: [program: RegExp, flag: string][] = [
  [
    /(?<![\w/.-])(?:[\w/.-]{0,64}bin\/)?(?:mysql|mariadb)[\w-]{0,12}(?= )/g,
    String.raw`-p(?!(?:rint0?|erm|ath|rune)\b)`,
  ],
  [/\b(?:oc|docker|podman|buildah|skopeo|az|cf|registry) login(?= )/g, "-p[ =]{0,8}"],
  [/\bsshpass(?= -p)/g, "-p {0,8}"],
  [/\bredis-cli(?= )/g, "-a {1,8}"],
  [/\bcurl(?= )/g, String.raw`(?:-[A-Za-z]{0,8}[uU] {0,8}|--(?:proxy-)?user[ =])(["']?)[^\0- :"']{0,256}:`],
];
const COMMAND_FLAGS = COMMANDS.map(([program, flag]) => ({
  program,
  flagOrEnd: new RegExp(String.raw`[ \t]${flag}| (?:\|\|?|&&) |; `, "g"),
}));

/** Finds the credentials that the words around them give away. */
export function findPhrases(line: string, spans: Span[]): void {
  for (const phrase of PHRASES) {
    for (let from = 0, match = matchAt(phrase, line, 0); match; match = matchAt(phrase, line, from)) {
      const end = match.index + match[0].length;
      const span: Span | undefined = match[1] ? [end - match[1].length, end] : valueAt(line, end);
      if (span) spans.push(span);
      from = span?.[1] ?? end;
    }
  }
  for (const { program, flagOrEnd } of COMMAND_FLAGS) {
    for (let from = 0, match = matchAt(program, line, 0); match; match = matchAt(program, line, from)) {
      from = findFlagValues(line, match.index + match[0].length, flagOrEnd, spans);
    }
  }
}

/** Returns where the command ends. */
function findFlagValues(line: string, start: number, flagOrEnd: RegExp, spans: Span[]): number {
  let from = start;
  for (let match = matchAt(flagOrEnd, line, from); match; match = matchAt(flagOrEnd, line, from)) {
    const [flag, quote] = match;
    from = match.index + flag.length;
    if (!flag.includes("-")) return from;
    const span = quote ? restOfQuoted(line, from, quote) : valueAt(line, from);
    if (span) spans.push(span);
    from = span?.[1] ?? from;
  }
  return line.length;
}
