import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { base64, knowing, MASK, streamed, wrap } from "./support.js";

const settings = { seed: 7, numRuns: 150 };
const secrets = fc
  .oneof(fc.string({ minLength: 6, maxLength: 90 }), fc.string({ unit: "binary", minLength: 6, maxLength: 20 }))
  .map((text) => `s${text}t`);
const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 8 });
const hex = (text: string) => Buffer.from(text).toString("hex");
const json = (text: string) => JSON.stringify(text).slice(1, -1);

const SPELLINGS: Record<string, (secret: string) => string> = {
  "as it is": (secret) => secret,
  "from a terminal": (secret) => secret.replaceAll("\n", "\r\n"),
  "as a URL component": encodeURIComponent,
  "as a whole URL": encodeURI,
  "URL-encoded twice": (secret) => encodeURIComponent(encodeURIComponent(secret)),
  "URL-encoded in lower case": (secret) => encodeURIComponent(secret).replace(/%../g, (code) => code.toLowerCase()),
  "as form data": (secret) => new URLSearchParams({ v: secret }).toString().slice(2),
  "with every byte URL-encoded": (secret) => hex(secret).replace(/../g, "%$&"),
  "in JSON": json,
  "in JSON in JSON": (secret) => json(json(secret)),
  "in ASCII-only JSON": (secret) =>
    json(secret).replace(/[^ -~]|[<>&]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  "in hex": hex,
  "in upper-case hex": (secret) => hex(secret).toUpperCase(),
  "in base64": base64,
  "in base64 with a newline": (secret) => base64(`${secret}\n`),
  "in single quotes": (secret) => secret.replaceAll("'", "'\\''"),
  "in double quotes": (secret) => secret.replace(/["$`\\]/g, "\\$&"),
};

test.each(Object.entries(SPELLINGS))("a secret is masked %s, however it is chunked", (_name, spell) => {
  fc.assert(
    fc.property(secrets, chunkSizes, fc.boolean(), (secret, sizes, flush) => {
      const redactor = knowing(secret);
      const input = `« ${spell(secret)} »`;
      expect(redactor.holdsSecret(input)).toBe(true);
      expect(redactor.text(input)).toBe(`« ${MASK} »`);
      expect(streamed(redactor, input, sizes, { flush }).toString()).toBe(`« ${MASK} »`);
    }),
    settings,
  );
});

test("a secret inside longer base64 is masked at any alignment, in either alphabet, wrapped or not", () => {
  const layouts = fc.constantFrom<[number, string]>([9999, ""], [64, "\n"], [76, "\n"], [76, "\r\n"], [64, "\n    "]);
  fc.assert(
    fc.property(
      secrets,
      fc.nat(120),
      fc.constantFrom<BufferEncoding>("base64", "base64url"),
      layouts,
      chunkSizes,
      (secret, before, alphabet, [width, ending], sizes) => {
        const encoded = Buffer.from(`${"\0".repeat(before)}${secret}${"\0".repeat(9)}`).toString(alphabet);
        const output = streamed(knowing(secret), wrap(encoded, width, ending), sizes, { flush: true }).toString();
        // Zero bytes are As. One character on each side is shared with them.
        expect(output.replace(/\s/g, "")).toMatch(/^A*.?\[REDACTED\].?A*=*$/);
      },
    ),
    { ...settings, numRuns: 600 },
  );
});

test("a secret is masked as a real bash quotes and traces it", () => {
  for (const value of [`it's a "$ecret" \\ ok!`, "first line\nsecond\tline", "pâté & 寿司 (x)"]) {
    for (const LC_ALL of ["C", "C.UTF-8"]) {
      const script = 'exec 2>&1; printf "%q\\n" "$V"; echo "${V@Q}"; declare -p V; set -x; : "$V"';
      const printed = execFileSync("bash", ["--norc", "-c", script], {
        env: { V: value, LC_ALL, PATH: process.env.PATH },
      });
      const left = knowing(value).text(printed.toString()).replaceAll(MASK, "");
      expect(left).not.toMatch(/ecret|ok|first|second|\(x|寿/);
    }
  }
});

test("each substantial line of a secret is masked alone", () => {
  expect(knowing("{\n  first-long-line\r\n  second-long-line\n}").text("> second-long-line }")).toBe(`> ${MASK} }`);
});

test("a secret is masked without the newline that ended its file", () => {
  expect(knowing("swordfish\n").text("a swordfish b")).toBe(`a ${MASK} b`);
});

test("overlapping secrets leave no remainder", () => {
  expect(knowing("abcdef", "defghi", "cd").text("-abcdefghi-")).toBe(`-${MASK}-`);
  expect(streamed(knowing("abab"), "-abababab-", [1], { flush: true }).toString()).toBe(`-${MASK}-`);
});

test("the shortest secrets are masked, and an empty one masks nothing", () => {
  expect(knowing("", "7", "zq").text("a7b zq")).toBe(`a${MASK}b ${MASK}`);
});

test("a secret added to an open stream counts for all that is not yet released", () => {
  const redactor = knowing();
  const stream = redactor.stream();
  expect(stream.push(Buffer.from("swordfish\nsword")).toString()).toBe("swordfish\n");
  redactor.addSecret("swordfish");
  expect(stream.push(Buffer.from("fish\n")).toString()).toBe(`${MASK}\n`);
});

test("holdsSecret and secretsOnly do not count shapes", () => {
  expect(knowing("swordfish").secretsOnly("token: a; echo swordfish")).toBe(`token: a; echo ${MASK}`);
  expect(knowing("swordfish").holdsSecret("password=other")).toBe(false);
});

test("where colours are kept, a code at any place in a secret does not hide it", () => {
  const secret = "correct-horse";
  for (let at = 1; at < secret.length; at++) {
    const coloured = `\x1b[1ma ${secret.slice(0, at)}\x1b[01;31m\x1b[K${secret.slice(at)} b\n`;
    for (let cut = 0; cut < coloured.length; cut++) {
      const stream = knowing(secret).stream();
      const [first, second] = [coloured.slice(0, cut), coloured.slice(cut)].map((text) => Buffer.from(text));
      const shown = `${stream.push(first)}${stream.flush()}${stream.push(second)}${stream.end()}`;
      expect(shown).toBe(`\x1b[1ma ${MASK} b\n`);
    }
  }
});

test("a secret that colour codes split is masked, wherever the chunks end", () => {
  const redactor = knowing("correct-horse");
  const coloured = "a \x1b[01;31m\x1b[Kcorr\x1b[m\x1b[Kect-\x1b(Bhorse b\n";
  expect(redactor.text(coloured)).toBe(`a \x1b[01;31m\x1b[K${MASK} b\n`);
  for (let cut = 0; cut < coloured.length; cut++) {
    const stream = redactor.stream({ dropsColours: true });
    const [first, second] = [coloured.slice(0, cut), coloured.slice(cut)].map((text) => Buffer.from(text));
    expect(`${stream.push(first)}${stream.flush()}${stream.push(second)}${stream.end()}`).toBe(`a ${MASK} b\n`);
  }
});
