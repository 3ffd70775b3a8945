import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AliasTable } from "../src/pseudonyms/aliases.js";
import { cluesIn } from "../src/pseudonyms/clues.js";
import { LeakCheck } from "../src/pseudonyms/leaks.js";
import { Pseudonymizer } from "../src/pseudonyms/pseudonymizer.js";

const SEEDED = { seed: 7, numRuns: 300 };

function aliased(text: string, table = new AliasTable()): string {
  const names = new Pseudonymizer(table);
  names.learn(text);
  return names.replace(text);
}

const checkFor = (table = new AliasTable(), secrets: string[] = []) =>
  new LeakCheck({
    originals: table.entries,
    aliases: table.pattern,
    secrets: secrets.map((value) => ({ value, label: "the secret" })),
  });

describe("what programs print", () => {
  // «This» must be replaced, and ⟦this⟧ must stay.
  const samples = readFileSync(new URL("fixtures/outputs.txt", import.meta.url), "utf8")
    .split(/^=== /m)
    .slice(1);
  test.each(samples.map((sample) => [sample.split("\n")[0], sample.slice(sample.indexOf("\n") + 1)]))(
    "%s",
    (_, marked) => {
      const table = new AliasTable();
      const text = marked.replace(/[«»⟦⟧]/g, "");
      const result = aliased(text, table);
      expect({
        left: marked.match(/(?<=«).*?(?=»)/g).filter((name) => result.replace(table.pattern, "").includes(name)),
        lost: marked.match(/(?<=⟦).*?(?=⟧)/g).filter((kept) => !result.includes(kept)),
        leak: checkFor(table).find(result),
      }).toEqual({ left: [], lost: [], leak: undefined });
      expect(table.restore(result).text).toBe(text);
    },
  );
});

const label = fc.stringMatching(/^[a-z]{3,8}(-[a-z]{2,4})?[0-9]{1,2}$/);
const host = fc
  .tuple(label, label, fc.constantFrom("com", "internal", "de", "co.uk", "io"))
  .map((parts) => parts.join("."));
const value = fc.oneof(
  host,
  fc.tuple(label, host).map((parts) => parts.join("@")),
  fc.ipV4().filter((address) => !/^(0|127|255)\./.test(address)),
  fc
    .array(fc.integer({ min: 0x1000, max: 0xffff }), { minLength: 8, maxLength: 8 })
    .map((groups) => groups.map((group) => group.toString(16)).join(":")),
);
const gap = fc.constantFrom(
  " ",
  "\n",
  ", ",
  '"',
  "=",
  " (",
  "] [",
  "\t",
  "\\n",
  "%20",
  "|",
  "，主机",
  ". ",
  "' '",
  " -> ",
);

test("an address is replaced whatever stands around it, passes the leak check, and maps back", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(gap, value), { minLength: 1, maxLength: 6 }), gap, (pairs, last) => {
      const table = new AliasTable();
      const text = pairs.flat().join("") + last;
      const result = aliased(text, table);
      expect(result.replace(table.pattern, "@")).toBe(pairs.map(([before]) => `${before}@`).join("") + last);
      expect(checkFor(table).find(result)).toBeUndefined();
      expect(checkFor(table).find(text)).toBeDefined();
      expect(table.restore(result)).toEqual({ text, unknown: [] });
      expect(aliased(text, new AliasTable(table.entries))).toBe(result);
    }),
    SEEDED,
  );
});

test("any text maps back, even one that holds aliases or parts of them", () => {
  const piece = fc.oneof(
    value,
    gap,
    fc.string({ unit: "grapheme", maxLength: 4 }),
    fc.constantFrom("host-1-k7qx", "ip-2-k7qx", "host-", "1", "-k7qx", ".", "@", "db1", "host=", "://"),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 10 }), (pieces) => {
      const table = new AliasTable([{ alias: "host-1-k7qx", original: "db1" }]);
      const text = pieces.join("");
      expect(table.restore(aliased(text, table)).text.toLowerCase()).toBe(text.toLowerCase());
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("spellings of one thing share an alias, and a longer name or address is another thing", () => {
  const table = new AliasTable([{ alias: "host-1-k7qx", original: "db1" }]);
  expect(aliased("DB1 db10 2001:db8::1 2001:0DB8:0:0:0:0:0:1 10.0.0.1 10.0.0.10", table)).toBe(
    "host-1-k7qx db10 ip-1-k7qx ip-1-k7qx ip-2-k7qx ip-3-k7qx",
  );
});

test("an alias of another table, or one that was cut short, is reported and never mapped", () => {
  const table = new AliasTable([{ alias: "host-1-k7qx", original: "db1" }]);
  expect(table.restore("HOST-1-K7QX, host-1-b2cd, host-2-k7qx, host-1")).toEqual({
    text: "db1, host-1-b2cd, host-2-k7qx, host-1",
    unknown: ["host-1-b2cd", "host-2-k7qx", "host-1"],
  });
});

describe("the leak check", () => {
  const table = new AliasTable([{ alias: "host-1-k7qx", original: "db1.northwind.com" }]);
  const check = checkFor(table, ["correct horse"]);
  test.each([
    `key ${["sk", "live", "4eC39HqLyjWDarjtT1zdp7dc"].join("_")}`,
    "the password is hunter22x",
    `Authorization: Bearer ${"abcdef0123".repeat(3)}`,
    "aws_secret_access_key = abcdef0123/abcdef0123",
    "amqp://app:s3cr3t@mq",
    "root:$6$Zx1aPq9w$Lk2mNb3vCx4zAs5dFg6hJk7l:19000",
    "got q8Zr2LxV0nT5bKd7WmY3sHf9Ac1E back",
    "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG",
    "correct\n  horse",
    "esroh tcerroc",
    "correct%20horse",
    Buffer.from("user:correct horse").toString("base64"),
    Buffer.from("https://db1.northwind.com/").toString("base64"),
    "db1\\.northwind\\.com",
    "DB1%2ENORTHWIND%2Ecom",
    "10.1.2.3",
    "someone@elsewhere.org",
  ])("finds %j", (text) => expect(check.find(text)).toBeDefined());

  test.each([
    "password=[REDACTED] postgres://app:[REDACTED]@host-1-k7qx token: [REDACTED]",
    "the password is incorrect; secret: not found; --password $DB_PASS1",
    "AbstractSingletonProxyFactoryBean2 /usr/lib/x86_64-linux-gnu/libQt5WebEngineCore KubePersistentVolumeFillingUp",
    "commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b version 10.2.0.4 10.0.19041.1",
  ])("lets %j through", (text) => expect(check.find(text)).toBeUndefined());
});

test("a letter of another script, which makes other patterns read a text, changes no clue in the rest", () => {
  const text = [
    "Mar  4 06:07:08 Web-1 sshd[7]: Accepted publickey for ada from 192.0.2.7",
    "kubectl get pods -n billing --context=prod-eu → NAMESPACE: shop-2",
    "could not translate host name “db-3” · psql -U grace -h pg7",
  ].join("\n");
  const clues = [...cluesIn(text)];
  expect(clues.flat()).toEqual(expect.arrayContaining(["Web-1", "ada", "billing", "prod-eu", "db-3", "grace", "pg7"]));
  expect([...cluesIn(`${text}\n\né`)]).toEqual(clues);
});
