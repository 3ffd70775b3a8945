import { matchAt } from "rbk/validator";
import type { Span } from "./bytes.js";
import { namesSecret } from "./key-values.js";
import { REST_OF_LINE, valueAt } from "./values.js";

export const DOCUMENT_HINT = /apiVersion|kind"?: ?"?(?:Secret|ConfigMap)|[dD]ata\\?"?:/;

/** What earlier lines of YAML or indented JSON say about the next. */
export interface DocumentState {
  /** The `apiVersion` of the current Kubernetes object has been seen. */
  versioned?: boolean;
  kind?: string;
  /** The mapping whose values are being masked: all, or those that look encoded. */
  data?: { indent: number; all: boolean };
  /** The indent of a key whose secret value fills the lines below it. */
  scalar?: number;
  /** The line before named a secret, which a `value` key may now give. */
  valueFollows?: boolean;
}

const ENTRY = /^([ \t]*(?:- )?)["']?([\w./-]+)["']?:(?:[ \t]+|$)/;
const BLOCK_SCALAR = /^[|>][+\d-]{0,2}[ \t]*$/;
const INLINE_DATA = /\\?"(data|stringData)\\?": ?\{/g;
const INLINE_KEY = /(?:\\?")?,? ?\\?"[\w.-]+\\?": ?(?=\\?")/y;
const INLINE_SECRET = /"kind\\?": ?\\?"Secret\\?"/;

export function needsNextLine({ data, scalar, valueFollows }: DocumentState): boolean {
  return data !== undefined || scalar !== undefined || valueFollows === true;
}

/** Finds the values of Kubernetes Secrets, and secrets that lie below their key. Returns the state for the next line. */
export function findInDocument(line: string, before: DocumentState, spans: Span[]): DocumentState {
  const depth = line.search(/[^ \t]/);
  if (depth < 0) return before;
  if (before.scalar !== undefined && depth > before.scalar) {
    spans.push([depth, line.length]);
    return before;
  }
  findInlineData(line, spans);
  const state: DocumentState = { versioned: before.versioned, kind: before.kind };
  if (before.data && depth > before.data.indent) state.data = before.data;
  const entry = ENTRY.exec(line);
  if (!entry) return state;

  const [{ length: valueStart }, { length: indent } = "", key = ""] = entry;
  const value = line.slice(valueStart);
  const word = /^["']?([\w./-]*)/.exec(value)?.[1] ?? "";
  const isSecret = state.data?.all || (before.valueFollows && key === "value");
  if (BLOCK_SCALAR.test(value)) {
    if (isSecret || namesSecret(key)) state.scalar = indent;
  } else if (isSecret || (state.data && looksEncoded(value.replace(/^"|",?$/g, "")))) {
    const span = valueAt(line, valueStart, REST_OF_LINE);
    if (span) spans.push(span);
    // A long value may go on below.
    state.scalar = indent;
  } else if (!state.data) {
    noteEntry(state, key, word, /^\{?[ \t]*$/.test(value) ? indent : undefined);
  }
  return state;
}

function noteEntry(state: DocumentState, key: string, word: string, mappingIndent: number | undefined): void {
  // Either of `apiVersion` and `kind` may come first, so a second of one starts a new object.
  if (key === "apiVersion") {
    if (state.versioned) state.kind = undefined;
    state.versioned = true;
  } else if (key === "kind" && (word === "Secret" || word === "ConfigMap")) {
    if (state.kind) state.versioned = false;
    state.kind = word;
  } else if (mappingIndent !== undefined && (key === "stringData" || key === "data")) {
    const all = key === "stringData" || state.kind === "Secret";
    // kubectl prints `data` before `kind`, and output is not held back to see which it is.
    if (all || state.versioned || state.kind) state.data = { indent: mappingIndent, all };
  } else {
    state.valueFollows = key === "type" ? word === "secret" || word === "password" : key === "name" && isVariable(word);
  }
}

function isVariable(name: string): boolean {
  return /^\w+$/.test(name) && namesSecret(name);
}

/** Base64 of text, or of bytes that no word or path would decode to. */
function looksEncoded(value: string): boolean {
  if (value.length % 4 !== 0 || !/^[A-Za-z\d+/]+={0,2}$/.test(value)) return false;
  if (value.endsWith("=") || (value.length >= 12 && /[A-Z]/.test(value) && /[a-z]/.test(value))) return true;
  return /^[\t\n\r -~]+$/.test(Buffer.from(value, "base64").toString("latin1"));
}

/** A whole Secret as JSON on one line, as in its last-applied annotation. */
function findInlineData(line: string, spans: Span[]): void {
  let data = matchAt(INLINE_DATA, line, 0);
  if (!data) return;
  const isSecret = INLINE_SECRET.test(line);
  const isKubernetes = /"apiVersion/.test(line);
  while (data) {
    let at = data.index + data[0].length;
    for (let key = matchAt(INLINE_KEY, line, at); key; key = matchAt(INLINE_KEY, line, at)) {
      at += key[0].length;
      const span = valueAt(line, at);
      if (span && (isSecret || data[1] === "stringData" || (isKubernetes && looksEncoded(line.slice(...span))))) {
        spans.push(span);
      }
      at = span?.[1] ?? line.indexOf('"', line.indexOf('"', at) + 1) + 1;
      if (at === 0) return;
    }
    data = matchAt(INLINE_DATA, line, at);
  }
}

/** Where an unfinished line has values that only its end can tell to be a Secret's. */
export function unfinishedDocument(line: string, { data }: DocumentState): number {
  const inline = matchAt(INLINE_DATA, line, 0);
  if (inline) return inline.index + inline[0].length;
  return (data && line.search(/[^ \t]/) > data.indent ? ENTRY.exec(line)?.[0].length : undefined) ?? line.length;
}
