import { matchAt } from "rbk/validator";
import { runStart, type Span } from "./bytes.js";

/** Credentials that announce themselves: how each begins, and what follows. */
const TOKENS: [prefixes: string[], rest: string][] = [
  [["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], String.raw`\w{20,}`],
  [["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-", "glagent-"], String.raw`[\w-]{16,}(?:\.[\w-]+)*`],
  [["npm_"], String.raw`[A-Za-z\d]{30,}`],
  [["xoxa-", "xoxb-", "xoxe-", "xoxp-", "xoxr-", "xoxs-", "xapp-"], String.raw`[\w-]{10,}`],
  [["sk-"], String.raw`(?:(?:ant|proj|svcacct|admin)-[\w-]{16,}|[A-Za-z\d]{20}[\w-]*)`],
  [["AIza", "GOCSPX-"], String.raw`[\w-]{24,}`],
  [["ya29."], String.raw`[\w.-]{20,}`],
  [["AKIA", "ASIA", "ABIA", "ACCA"], String.raw`[A-Z\d]{16,}`],
  [["sha256~"], String.raw`[\w-]{20,}`],
  // A Docker login file in base64, compact or indented.
  [["eyJhdXRocyI6", "ewoJImF1dGhzIj", "ewogICJhdXRocyI6", "ewogICAgImF1dGhzIj"], String.raw`[A-Za-z\d+/]{8,}=*`],
];
const JWT_PREFIX = "eyJ";
/** `-----BEGIN` in base64. */
const PEM_PREFIX = "LS0tLS1CRUdJTi";
const PREFIXES = [...TOKENS.flatMap(([prefixes]) => prefixes), JWT_PREFIX, PEM_PREFIX];

const anyOf = (prefixes: string[]) => `(?:${prefixes.join("|").replaceAll(".", "\\.")})`;

export const TOKEN_HINT = new RegExp(`${anyOf(PREFIXES)}|Q~`);

const WORD_START = String.raw`(?<=^|[^A-Za-z\d]|\x1b\[[\d;]{0,16}[mK]|\\[nrt]|%[\dA-F]{2})`;
const TOKEN = new RegExp(
  `${WORD_START}(?:${TOKENS.map(([prefixes, rest]) => anyOf(prefixes) + rest).join("|")}|` +
    // The secret of an Azure application.
    String.raw`[\w~.-]{3}\dQ~[\w~.-]{30,}|` +
    // These two take their whole word and are judged afterwards, so that no word is searched twice.
    String.raw`(${JWT_PREFIX}[\w-]*(?:\.[\w-]*)*)|(${PEM_PREFIX}[A-Za-z\d+/]*=*))`,
  "g",
);

export function findTokens(line: string, spans: Span[]): void {
  for (let from = 0, match = matchAt(TOKEN, line, 0); match; match = matchAt(TOKEN, line, from)) {
    const [word, jwt, pem] = match;
    from = match.index + word.length;
    if (jwt && !/^[\w-]{10,}\.[\w-]*\./.test(jwt) && !/^[\w-]{10,}\.eyJ/.test(jwt)) continue;
    if (pem && !Buffer.from(pem, "base64").includes("PRIVATE KEY")) continue;
    spans.push([match.index, from]);
  }
}

/** Where a token may be starting in the last word of an unfinished line. */
export function unfinishedToken(line: string): number {
  const wordStart = runStart(line, line.length, /[\w~.+/=-]/);
  for (let at = wordStart; at < line.length; at++) {
    if (at > wordStart && /[A-Za-z\d]/.test(line.charAt(at - 1))) continue;
    const rest = line.slice(at, at + 24);
    if (PREFIXES.some((prefix) => rest.startsWith(prefix) || prefix.startsWith(rest))) return at;
  }
  return line.length;
}
