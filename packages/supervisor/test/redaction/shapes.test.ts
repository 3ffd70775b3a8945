import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Redactor } from "../../src/redaction/redactor.js";
import { base64, knowing, MASK, streamed, wrap } from "./support.js";

const filler = (length: number) => "Zq7Lm2Xw9".repeat(20).slice(0, length);
const pem = generateKeyPairSync("ec", { namedCurve: "P-256" })
  .privateKey.export({ type: "pkcs8", format: "pem" })
  .toString();
const pemLines = pem.trim().split("\n");
const markedPem = (prefix: string) => pemLines.map((line) => prefix + (line[0] === "-" ? line : `‹${line}›`));
const jwt = ['{"alg":"HS256"}', '{"sub":"x"}', "signature"].map((part) => Buffer.from(part).toString("base64url"));

/** What must be masked is between ‹ and ›. */
const CREDENTIALS = [
  "password=‹hunter2› user=app",
  "PGPASSWORD=‹123456› psql",
  "export DB_PASS='‹two words›'",
  "MYSQL_PWD=‹a&b;c›",
  "  password: ‹correct horse battery›",
  "aws_secret_access_key = ‹abc/def+ghi›",
  "STRIPE_KEY=‹zq81Lm0PxT4vB7nR2wYc›",
  '"DB_PW": "‹s3cr3t-value›"',
  "  REGISTRY_AUTH: ‹dXNlcjpw4XNz›",
  "SORT_KEY=created_at SSH_KEY=/home/a/.ssh/id_ed25519",
  'level=info api_key="‹a \\" b›" ok',
  '{"clientSecret":"‹a b›","user":"x","accessToken": "‹t›"}',
  '{"log":"{\\"password\\":\\"‹a b›\\",\\"n\\":1}"}',
  "{'private_key': '‹abc›'}",
  '{"msg":"token=‹abc›","n":1}',
  "tls.key: ‹abcd›",
  "credentials: ‹abcd›",
  "X-Api-Key: ‹abcd›",
  "GET /x?key=‹abcd›",
  "GET /x?access_token=‹abc›&page=2&sig=‹a%2Bb› HTTP/1.1",
  'run --password=‹a› --client-secret "‹b c›" --token ‹d› --verbose',
  '\x1b[34;1m"password"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m"‹abc›"\x1b[0m',
  "> Authorization: ‹Basic dXNlcjpwdw==›",
  "Proxy-Authorization: ‹Digest a=1, b=2›",
  "Set-Cookie: ‹id=1; Path=/›",
  "curl -H 'Cookie: ‹a=1; b=2›' localhost",
  "sent Bearer ‹abc.DEF-123› to it",
  `jwt ‹${jwt.join(".")}› ok`,
  "oc login -u dev -p ‹hunter2› localhost",
  "mysql -u root -p‹hunter2› -P3306 | grep -pattern",
  "curl -sSu admin:‹hunter2› localhost",
  'curl --user "admin:‹a b›" localhost',
  "redis-cli -h localhost -a ‹hunter2› ping",
  "postgres://app:‹p@ss:word›@localhost:5432/db",
  "redis://:‹hunter2›@localhost",
  "ALTER ROLE app PASSWORD '‹it''s›';",
  '{"type":"secret","value":"‹abc›"}',
  '{\n  "type": "secret",\n  "value": "‹abc›"\n}',
  `the client secret ‹${filler(32)}› was made`,
  "- name: DB_PASSWORD\n  value: ‹hunter2›\n- name: MODE\n  value: fast",
  "password: |\n  ‹one›\n  ‹two›\nuser: app",
  `AccountName=a;AccountKey=‹${filler(86)}==›`,
  `{"auths":{"localhost":{"auth":"‹${base64("a:b")}›"}}}`,
  ...["ghp_", "github_pat_", "glpat-", "npm_", "xoxb-", "sk-ant-", "sk-", "AIza", "ya29.", "sha256~"].map(
    (prefix) => `got ‹${prefix}${filler(40)}› here`,
  ),
  `id ‹AKIA${filler(16).toUpperCase()}›`,
  `x ‹${base64(pem)}› y`,
  `x ‹${base64('{"auths":{"localhost":{"auth":"YTpi"}}}')}› y`,
  `${wrap(base64(pem), 76).trim().replace(/.+/g, "‹$&›")}\n# after`,
  `${markedPem("").join("\n")}\nafter`,
  markedPem("    ").join("\r\n"),
  markedPem("app | ").join("\n"),
  `"${pemLines[0]}\\n‹${pemLines.slice(1, -1).join("\\n")}›\\n${pemLines.at(-1)}\\n"`,
  "apiVersion: v1\ndata:\n  user: ‹YWRtaW4=›\n  host: ‹ZGIx›\nkind: Secret\nmetadata:\n  name: db",
  "apiVersion: v1\nkind: Secret\nstringData:\n  host: ‹db one›\n  conf: |\n    ‹a: 1›\ntype: Opaque",
  '{\n  "apiVersion": "v1",\n  "data": {\n    "a": "‹YWRtaW4=›",\n    "b": "‹ZGIx›"\n  },\n  "kind": "Secret"\n}',
  '  {"apiVersion":"v1","data":{"a":"‹eA==›","e":"","b":"‹3q2+›"},"kind":"Secret","metadata":{"name":"db"}}',
  '"x": "{\\"apiVersion\\":\\"v1\\",\\"data\\":{\\"a\\":\\"‹eA==›\\",\\"b\\":\\"‹eQ==›\\"},\\"kind\\":\\"Secret\\"}"',
];

const ORDINARY = [
  "passed: 3",
  "tokens: 120",
  "max_tokens=4096 token_count=3 tokenizer=bpe",
  "PWD=/srv OLDPWD=/",
  "--- PASS: TestLogin (0.01s)",
  "pass: 12, fail: 0",
  "cat: /etc/passwd: Permission denied",
  "Access denied (using password: YES)",
  "secretName: db-login",
  "password_encryption = scram-sha-256",
  "automountServiceAccountToken: false",
  "docker login --password-stdin localhost",
  "pg_dump --no-password app",
  "mysql -u root -p app",
  "find /var/lib/mysql -type f -print",
  'PGPASSWORD="$DB_LOGIN" psql; token=$(cat file); password={{inputs.login}}',
  'curl -H "Authorization: Bearer ${LOGIN}" localhost',
  'read -p "Password: " answer',
  "the bearer of bad news uses Bearer authentication",
  "http://localhost:8080/a@b git@localhost:a/b.git",
  "bypass=1 compass: north key=value keyspace_hits:12",
  "task-0123456789abcdefghijklmnop disk-usage-of-all-the-volumes",
  "arn:aws:secretsmanager:eu-west-1:1:secret:db",
  '"credentials": {',
  "voilà: déjà vu, 寿司",
  'apiVersion: v1\ndata:\n  level: info\n  port: "8080"\n  home: /var/lib/app\nkind: ConfigMap',
  `-----BEGIN CERTIFICATE-----\n${filler(64)}\n-----END CERTIFICATE-----`,
  base64(`-----BEGIN CERTIFICATE-----\n${filler(64)}`),
  "a.pem:-----BEGIN RSA PRIVATE KEY-----\nfound 1 file\nok",
];

const plain = (marked: string) => marked.replace(/[‹›]/g, "");

test.each([...CREDENTIALS, ...ORDINARY].map((marked, index) => ({ marked, name: `${index} ${marked.slice(0, 18)}` })))(
  "only what is marked is masked: $name",
  ({ marked }) => {
    const expected = marked.replace(/‹[^›]*›/g, MASK);
    expect(knowing().text(plain(marked))).toBe(expected);
    expect(knowing().text(expected)).toBe(expected);
    expect(streamed(knowing(), plain(marked), [1], { flush: true }).toString()).toBe(expected);
  },
);

test("an Azure application's secret is masked", () => {
  expect(knowing().text(`got abc8Q~${filler(34)}`)).toBe(`got ${MASK}`);
});

test("any chunking gives the same output as none", () => {
  const piece = fc.oneof(
    fc.constantFrom(...[...CREDENTIALS, ...ORDINARY].map(plain)),
    fc.constantFrom("\n", "\n", "\r\n", " ", "sword", "fish", "one\ntwo", base64("swordfish"), "ticket-12"),
    fc.constantFrom("x".repeat(16_380), "y ".repeat(10_235)),
    fc.string({ unit: "binary", maxLength: 5 }),
  );
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 30_000 })), {
    minLength: 1,
  });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), sizes, fc.boolean(), (pieces, chunks, withPattern) => {
      const redactor = new Redactor({ patterns: withPattern ? ["ticket-\\d+"] : [] });
      redactor.addSecret("swordfish");
      redactor.addSecret("one\ntwo\nsword");
      const input = pieces.join("");
      expect(streamed(redactor, input, [...chunks, 500]).toString()).toBe(redactor.text(input));
    }),
    { seed: 11, numRuns: 300 },
  );
});

test("a credential is masked wherever it lies in a very long line", () => {
  for (const before of [16_370, 16_384, 20_465, 20_475, 36_860]) {
    const padding = ".".repeat(before);
    expect(knowing().text(`${padding} token=abcdefghij ${padding}`)).toBe(`${padding} token=${MASK} ${padding}`);
  }
});

test("a value longer than any buffer is masked to its end", () => {
  expect(knowing().text(`token=${"a".repeat(100_000)} next`)).toBe(`token=${MASK} next`);
  expect(knowing().text(`{"token":"${"a ".repeat(50_000)}","n":1}`)).toBe(`{"token":"${MASK}","n":1}`);
});
