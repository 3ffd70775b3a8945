import { matchAt } from "rbk/validator";
import type { Span } from "./bytes.js";
import { QUERY_VALUE, REST_OF_LINE, restOfQuoted, valueAt, WORD } from "./values.js";

const KINDS_OF_KEY = "api|access|private|account|client|encryption|master|signing|license|storage";

/** Every key that names a secret holds one of these. */
export const KEY_HINT = new RegExp(
  String.raw`pass(?!ed|ing)|pwd|_pw\b|secret|token|credential|cookie|authorization|auth[\\"'=: ]|sig(?:nature)?=|` +
    `key(?<=(?:[.?&_]|(?:${KINDS_OF_KEY})[ _.-]?)key)`,
  "i",
);

const COLOUR = String.raw`(?:\x1b\[[\d;]{0,16}[mK]){0,4}`;
const KEY = new RegExp(
  String.raw`(?:(?<![\w.-])|(?<=\x1b\[[\d;]{0,16}[mK]))(?<!\x1b\[)([\w.-]{1,100})(?![\w.-])(\\?["']\]?)?${COLOUR}` +
    String.raw`([ \t]{0,64}(?:=>|:=|=(?![=~] )|:(?!:))${COLOUR}[ \t]{0,64}${COLOUR}|[ \t]{1,8})`,
  "g",
);

const SECRET_NAME = new RegExp(
  "pass(?:word|wd|phrase|code)|secret(?!ar)|token(?!i[sz])|credential|(?<!by|com|sur|tres|over|under|multi|first|last|low|high)pass(?:_|$)|" +
    `pwd(?:_|$)|(?:${KINDS_OF_KEY})_?key(?:_|$)`,
);
/** The value of such a key describes a secret, and is not one. */
const DESCRIPTIVE_ENDING = new RegExp(
  "_(?:names?|file|path|dir|ids?|arn|ref|type|kind|count|total|used|limit|rate|ratio|size|bytes|length|ttl|age|days|" +
    "seconds|ms|time|timeout|at|expiry|expires|expiration|lifespan|lifetime|policy|url|uri|endpoint|env|stdin|" +
    "enabled|required|encryption|authentication|method|mode|format|version|status|helper|provider|store|source)$",
);
/** Such a variable may also hold a plain word, as `SORT_KEY` does, or a path. */
const VARIABLE_OF_A_KEY = /^[A-Z][A-Z\d_]*_(?:KEY|PW|AUTH)(?:_(?:BASE|\d+))?$/;
const RANDOM_VALUE = /\\?["']?(?![~./$<*])(?=[^\0- "']{0,200}\d)[^\0- "']{8}/y;
const SWITCH = /^-+(?:no|ask|skip|with|without|show|use|prompt)-/;
const COUNTED = /^pass$|(?:tokens|secrets|passwords|credentials|(?:max|min|num|per|eos|bos|pad)_token)(?:_|$)/;
const COUNT = /\d[\d,.]{0,12}[kKM%]?(?:[\0- ,;)}\]]|$)/y;
const HEADER = /^(?:(?:http_|proxy_)?authorization|(?:http_|set_)?cookie)$/;
const LINE_OPENING = /(?<=^[ \t<>+-]{0,128})/y;
const QUOTE_BEFORE = /(?<=(\\?"|'))/y;
const STRUCTURE = /[{[](?:[ \t]*$|[ \t]{0,8}\\?["{[])|[|>][+\d-]{0,2}[ \t]*$|\d{1,9} bytes$/y;

function wordsOf(key: string): string {
  return key
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[.-]+/g, "_")
    .replace(/^_/, "")
    .toLowerCase();
}

export function namesSecret(key: string): boolean {
  if (/\.key$/i.test(key)) return true;
  const words = wordsOf(key);
  return SECRET_NAME.test(words) && !DESCRIPTIVE_ENDING.test(words) && !SWITCH.test(key);
}

/** Finds the values of keys, flags and headers whose names say that they are secret. */
export function findKeyValues(line: string, spans: Span[]): void {
  for (let from = 0, match = matchAt(KEY, line, 0); match; match = matchAt(KEY, line, from)) {
    const [whole, key = "", quote = "", separator = ""] = match;
    from = match.index + whole.length;
    if (!KEY_HINT.test(`${line.charAt(match.index - 1)}${key}=`)) continue;
    const span = secretValue(line, { key, start: match.index, quoted: quote !== "", separator, valueStart: from });
    if (!span) continue;
    spans.push(span);
    from = span[1];
  }
}

interface Pair {
  key: string;
  start: number;
  quoted: boolean;
  separator: string;
  valueStart: number;
}

function secretValue(line: string, pair: Pair): Span | undefined {
  const { key, start, quoted, separator, valueStart } = pair;
  const before = line.charAt(start - 1);
  if (!/[:=]/.test(separator)) {
    const isFlagValue = key.startsWith("-") && !quoted && !/[-|<>&;]/.test(line.charAt(valueStart));
    return isFlagValue && key !== "-passin" && namesSecret(key) ? valueAt(line, valueStart) : undefined;
  }
  if (matchAt(STRUCTURE, line, valueStart)) return undefined;

  const words = wordsOf(key);
  const opensLine = !quoted && separator !== "=" && matchAt(LINE_OPENING, line, start) !== null;
  const enclosingQuote = quoted ? undefined : matchAt(QUOTE_BEFORE, line, start)?.[1];
  if (HEADER.test(words)) {
    if (enclosingQuote) return restOfQuoted(line, valueStart, enclosingQuote);
    return valueAt(line, valueStart, quoted ? WORD : REST_OF_LINE);
  }

  const inQuery = (before === "?" || before === "&") && separator === "=";
  const isSignature = inQuery && /(?:^|_)sig(?:nature)?$|^key$/.test(words);
  const isDockerLogin = (quoted && key === "auth") || key === "_auth";
  const isRandomKey = VARIABLE_OF_A_KEY.test(key) && matchAt(RANDOM_VALUE, line, valueStart) !== null;
  const isNamed = namesSecret(key) && !isOrdinary(line, pair, words);
  if (!isSignature && !isDockerLogin && !isRandomKey && !isNamed) return undefined;
  // `echo "Password: "` has no value: the quote closes the text around the key.
  if (enclosingQuote && line.startsWith(enclosingQuote, valueStart)) return undefined;
  return valueAt(line, valueStart, inQuery ? QUERY_VALUE : opensLine ? REST_OF_LINE : WORD);
}

/** Output that only looks like a key with a secret. */
function isOrdinary(line: string, { key, start, quoted, separator, valueStart }: Pair, words: string): boolean {
  const colon = separator.startsWith(":") && !quoted;
  const before = line.charAt(start - 1);
  return (
    // A test's verdict, a file in an error message, a part of an ARN.
    (colon && (key === "PASS" || key === "XPASS" || before === "/" || (before === ":" && separator === ":"))) ||
    (/^(?:OLD)?PWD$|^pwd$/.test(key) && /^["']?\//.test(line.slice(valueStart, valueStart + 2))) ||
    key === "NOPASSWD" ||
    (COUNTED.test(words) && matchAt(COUNT, line, valueStart) !== null && !isLongNumber(line, valueStart, words))
  );
}

/** `pass: 3` counts tests, but `pass=123456` is a password. */
function isLongNumber(line: string, at: number, words: string): boolean {
  return words === "pass" && /^\d{4}/.test(line.slice(at, at + 4));
}
