import { matchAt } from "rbk/validator";
import { runStart, type Span } from "./bytes.js";

const BEGIN = /-----BEGIN [A-Z\d ]{0,40}PRIVATE KEY(?: BLOCK)?-----(?:\\r|\\n| ){0,4}/g;
const END = /(?:\\r|\\n| ){0,4}-----END /g;
const HEADER = /^[ \t]*(?:$|(?:Proc-Type|DEK-Info|Version|Comment): )/;
const BASE64 = /[A-Za-z\d+/=]/;
const FULL_LINE = 40;

/** Where in a PEM private key a line lies. `body` follows a full line of it. */
export type KeyState = "outside" | "opened" | "body";

/** Finds what lies between a private key's BEGIN and END. Returns the state for the next line. */
export function findPrivateKeys(line: string, state: KeyState, spans: Span[]): KeyState {
  const next = state === "outside" ? state : continueKey(line, state, spans);
  for (let begin = matchAt(BEGIN, line, 0); begin; ) {
    const start = begin.index + begin[0].length;
    const end = matchAt(END, line, start)?.index;
    // A whole key on one line, as in JSON. Anything shorter only mentions a key.
    if (/[A-Za-z\d+/]{16}/.test(line.slice(start, end))) spans.push([start, end ?? line.length]);
    if (end === undefined) return "opened";
    begin = matchAt(BEGIN, line, end);
  }
  return next;
}

/** A line may have a log's prefix. One that is no part of a key ends it, for the END may never come. */
function continueKey(line: string, state: KeyState, spans: Span[]): KeyState {
  if (HEADER.test(line)) return state;
  const closing = matchAt(END, line, 0)?.index;
  const text = line.slice(0, closing).replace(/(?:\\r|\\n|[ \t"',\\]){1,8}$/, "");
  const start = runStart(text, text.length, closing === undefined ? BASE64 : /[A-Za-z\d+/=\\]/);
  const length = text.length - start;
  const alone = /^[ \t"'>-]*$/.test(text.slice(0, start));
  const isLast = state === "body" && closing === undefined && length % 4 === 0;
  if (length === 0 || !(alone || isLast || length >= FULL_LINE)) return "outside";
  spans.push([start, text.length]);
  if (closing !== undefined) return "outside";
  return length >= FULL_LINE ? "body" : alone ? "opened" : "outside";
}
