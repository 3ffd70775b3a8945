// Lets a later process know a secret when it meets it again, though the secret itself was never stored.
import { pbkdf2Sync } from "node:crypto";

export interface Fingerprint {
  length: number;
  /** A few bits that are quick to work out, so that few places need the slow digest. */
  sieve: number;
  digest: string;
}

const ROUNDS = 20_000;
const BASE = 0x01000193;
const SIEVE_BITS = 14;

const sieveOf = (hash: number) => Math.imul(hash, 0x9e3779b1) >>> (32 - SIEVE_BITS);
const digestOf = (value: string, salt: string) => pbkdf2Sync(value, salt, ROUNDS, 6, "sha256").toString("base64url");

/** The sieve of each piece of the text that has this length, in order. */
function eachPiece(text: string, length: number, visit: (sieve: number, start: number) => void): void {
  let [hash, weight] = [0, 1];
  for (let at = 0; at < text.length; at++) {
    hash = (Math.imul(hash, BASE) + text.charCodeAt(at)) | 0;
    if (at < length) weight = Math.imul(weight, BASE);
    else hash = (hash - Math.imul(text.charCodeAt(at - length), weight)) | 0;
    if (at >= length - 1) visit(sieveOf(hash), at - length + 1);
  }
}

export function fingerprintOf(value: string, salt: string): Fingerprint {
  const print = { length: value.length, sieve: 0, digest: digestOf(value, salt) };
  eachPiece(value, value.length, (sieve) => {
    print.sieve = sieve;
  });
  return print;
}

/** The secret, if the text holds it. */
export function recall(text: string, { length, sieve, digest }: Fingerprint, salt: string): string | undefined {
  const candidates = new Set<string>();
  eachPiece(text, length, (each, start) => each === sieve && candidates.add(text.slice(start, start + length)));
  return [...candidates].find((candidate) => digestOf(candidate, salt) === digest);
}

/** The text, and what it would say without the encodings that are common for a secret. */
export function withDecodings(text: string): string {
  const decode = (pattern: RegExp, encoding: "base64" | "hex") =>
    (text.match(pattern) ?? []).map((word) => Buffer.from(word.replace(/[%\n]/g, ""), encoding).toString());
  const unescaped = text
    .replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString())
    .replace(/\\(\W)/g, "$1");
  return [
    text,
    ...(unescaped === text ? [] : [unescaped]),
    ...decode(/(?:[\w+/-]{60,76}\n)*[\w+/-]{6,}/g, "base64"),
    ...decode(/\b(?:[\da-f]{2}){4,}\b/gi, "hex"),
  ].join("\n");
}
