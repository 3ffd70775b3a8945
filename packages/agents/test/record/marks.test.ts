import fc from "fast-check";
import { expect, test } from "vitest";
import { MarkReader } from "../../src/record/shell/marks.js";
import { expandAliases } from "../../src/record/shell/words.js";

const KEY = "0123456789abcdef";

test("marks and output come apart wherever the stream is cut, and another key makes no mark", () => {
  const noise = fc
    .array(fc.constantFrom("é", "\n", "\x1b", "\x1b]01", "\x07", "\x1b]fedc;0;4;end;\x07"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(noise, noise, fc.integer({ min: 1, max: 40 }), (before, between, size) => {
      const stream = Buffer.from(`${before}\x1b]${KEY};0;13;start;a%\x07${between}\x1b]${KEY};8;13;3Bé;\x07.`);
      const output: Buffer[] = [];
      const marks: unknown[] = [];
      const reader = new MarkReader(KEY, {
        output: (bytes) => output.push(bytes),
        mark: (...mark) => marks.push(mark),
      });
      for (let at = 0; at < stream.length; at += size) reader.push(stream.subarray(at, at + size));
      expect([String(Buffer.concat(output)), marks]).toEqual([`${before}${between}.`, [["start", ["a;é"]]]]);
    }),
    { seed: 8 },
  );
});

test.each([
  ["k get pods | grep k", "kubectl get pods | grep k"],
  ["sudo ll $(k version)", "sudo ls -l $(kubectl version)"],
  ["\\k; 'k'; A=1 k", "\\k; 'k'; A=1 kubectl"],
  ["rm file", "rm file"],
  ["cat <<END\nk\nEND", "cat <<END\nk\nEND"],
  ["ping", "ping"],
])("without aliases, %j is %j", (typed, plain) => {
  const aliases = {
    k: "kubectl",
    ll: "ls -l",
    ls: "ls --color=auto",
    sudo: "sudo ",
    rm: "rm -i",
    ping: "pong",
    pong: "ping",
  };
  expect(expandAliases(typed, new Map(Object.entries(aliases)))).toBe(plain);
});
