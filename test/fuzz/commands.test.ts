// Shell scripts and the languages inside them. They are analysed, and never run.
import fc from "fast-check";
import { Redactor } from "rbk/supervisor";
import { analyzeCommand, bindCommand, shellWord, showCommand } from "rbk/validator";
import { expect } from "vitest";
import { type Language, rateText } from "../../packages/validator/src/shell/languages/index.js";
import { mutated, realFiles, soup, tokensOf } from "./generators.js";
import { fuzz, INTERNAL, repeats } from "./harness.js";

const COMMON = " ·\n·\\·\"·'·a·1·(·)·;·\ue001";
const LANGUAGES: Record<Language, [tokens: string, frames: string, nestings: string]> = {
  sql: [
    "select ·with a as ·explain ·set ·a(·,·.·--·#·/*·*/·/*!·$$·$a·`·[·]·:·E'·\\g·\\gexec\n·\\copy ·case ·into ",
    "…·select …·explain …·select '…",
    "(…)·a(…)·(select …)·with a as (…)·/*…*/",
  ],
  redis: ["get ·config ·eval ·sort ·\\x41·multi\n", "…·get …·eval …", '"…"'],
  mongo: ["db·.a·.find()·.aggregate(·[·]·{·}·/·//·/*·`·${·=>·$out·:·,", "…·db.a.find(…", "(…)·{a:…}·`${…}`·print(…)"],
  awk: ["print ·getline ·if·$·{·}·[·[:·/·>·|·++·#·,·system(", "…·{print …·/…", "(…)·{…}·a[…]"],
  sed: ["s·s/a/b/·y·p·w ·e·/·,·[·[:·{·}·#·$·!·a\\\n", "…·s/…·/…", "{…}"],
  jq: [".·env·$ENV·\\(·{·}·#·|·import ·$", '…·"…', '(…)·"\\(…)"'],
};

for (const [language, [own, frames, nestings]] of Object.entries(LANGUAGES) as [Language, string[]][]) {
  const tokens = tokensOf(`${COMMON}·${own}`);
  fuzz(`${language}: any text is rated, with a reason`, 100, soup(tokens, 30), (text) => {
    expect(rateText(language, text).reason).not.toBe("");
  });
  repeats(language, { tokens, frames: tokensOf(frames), nestings: tokensOf(nestings) }, (text) =>
    rateText(language, text),
  );
}

const any = (tokens: string) => fc.constantFrom(...tokensOf(tokens));
const some = (part: fc.Arbitrary<string>, maxLength = 4) =>
  fc.array(part, { maxLength }).map((parts) => parts.join(""));
const sequence = (...parts: (fc.Arbitrary<string> | string)[]) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part))).map((all) => all.join(""));

const filling = some(any("a· ·;·'·\"·`·\\·--·#·/*·*/·$$·$a$·[·]·(·\n·\r"));
const between = (open: string, close: string, safe: (text: string) => string) =>
  filling.map((text) => open + safe(text) + close);
const doubled = (mark: string) => between(mark, mark, (text) => text.replaceAll(mark, mark + mark));
const lineComment = (start: string) => between(start, "\n", (text) => text.replace(/[\r\n]/g, ""));
const flatComment = between("/* ", " */", (text) => text.replaceAll("*/", "* /"));

/** What each server takes for one literal or name, and for a comment. */
const SERVERS = {
  postgres: {
    quoted: [
      doubled("'"),
      doubled('"'),
      between("E'", "'", (text) => text.replace(/['\\]/g, "\\$&")),
      between("$q$", "$q$", String),
    ],
    comments: [
      lineComment("--"),
      between("/* /* ", " */ ' */", (text) => text.replaceAll("*", "")),
      between("--", "\r", (text) => text.replace(/[\r\n]/g, "")),
    ],
  },
  mysql: {
    quoted: [doubled("`"), ...["'", '"'].map((mark) => between(mark, mark, (text) => text.replace(/['"\\]/g, "\\$&")))],
    comments: [
      lineComment("-- "),
      lineComment("#"),
      flatComment,
      between("#\r", "\n", (text) => text.replaceAll("\n", "")),
    ],
  },
  sqlite: {
    quoted: [doubled("'"), doubled('"'), doubled("`"), between("[", "]", (text) => text.replaceAll("]", ""))],
    comments: [lineComment("--"), flatComment, between("--\r", "\n", (text) => text.replaceAll("\n", ""))],
  },
};

for (const [server, { quoted, comments }] of Object.entries(SERVERS)) {
  const gap = fc.oneof(any(" ·\n·\t·\r\n·\f"), ...comments);
  const reads = some(sequence("select", gap, " ", fc.oneof(...quoted), some(gap, 2), ";"), 2);
  const change = fc.oneof(
    sequence(fc.mixedCase(any("drop")), gap, "table t"),
    sequence(any("·explain analyze ·with a as (select 1) "), fc.mixedCase(any("delete")), gap, "from t"),
    sequence("with a as (", some(gap, 1), "delete", gap, "from t returning 1) select 1"),
  );
  fuzz(
    `${server}: DROP or DELETE outside quotes and comments is never read`,
    200,
    sequence(reads, some(gap, 2), change, some(gap, 1), ";", reads),
    (text) => {
      expect(rateText("sql", text).effect).not.toBe("read");
    },
  );
}

const SHELL = tokensOf(
  `${COMMON}·echo ·rm ·ls ·cat ·a=·a§=1;·a+=b;·$a·\${a·\${a:-·}·{·{a,b}·$(·$((·\`·|·| cat ·&&·&& ls ·&·>·>a·<·<<E\n·E\n·<<<·<(·[[ ·]]·[·*·~·#·$'·=·-·-a ·--a=·/·../·sudo ·env ·xargs ·eval ·sh -c ·ssh a ·find . -exec ·kubectl ·curl ·psql -c ·printf ·%s·read ·cd a;·export ·declare -n ·trap ·if ·then ·fi·for a in ·do ·done·case a in ·esac·f§(){ ls;};·f;·{{inputs.a}}·{{`,
);
const NESTINGS = tokensOf(
  '$(…)·"$(…)"·( …)·{ …;}·${a:-…}·$((…))·<(…)·{a,…}·${a[…]}·if a;then …;fi·while a;do …;done·f(){ …;}·case a in a) …;;esac',
);
const REAL = [...realFiles("packages/validator/test/catalog", /\.yaml$/).values()].flatMap((text) =>
  text.split("\n").flatMap((line) => /^ +(?:- )?(\w.*)/.exec(line)?.[1] ?? []),
);

function checkAnalysis(script: string): void {
  const analysis = analyzeCommand(script, { footprint: true });
  const spans: { start: number; end: number }[] = [];
  const text = JSON.stringify(analysis, (key, value) => (key === "span" && spans.push(value) ? undefined : value));
  expect(text).not.toMatch(INTERNAL);
  expect(
    spans.filter((span) => span && !(span.start >= 0 && span.start <= span.end && span.end <= script.length)),
  ).toEqual([]);
  if (analysis.syntaxErrors.length > 0) return;
  expect(showCommand(script, () => "a b")).toBeTypeOf("string");
  if (analysis.unsafeValues.length === 0)
    expect(bindCommand(script, () => "the value").script).not.toContain("the value");
}

fuzz("shell: any text is analysed, with places inside it", 200, soup(SHELL), checkAnalysis);
fuzz("shell: a real command with slips is analysed", 200, mutated(REAL, SHELL), checkAnalysis);

/** Each runs what stands for `…`. Where that is `⋯`, it is given as one quoted word. */
const RUNNERS = [
  ...tokensOf(
    'echo "$(…\n)"·( …\n)·{ …\n}·a=$( …\n)·: ${a:-$( …\n)}·cat <( …\n)·echo $(( $( …\n) ))·[[ -n $( …\n) ]]·ls > "$( …\n)"',
  ),
  ...tokensOf(
    "if …\nthen :; fi·until …\ndo :; done·for a in 1; do …\ndone·case a in *) …\n;; esac·f() { …\n}; f·true && { …\n}·ls | { …\n}",
  ),
  ...tokensOf(
    "a=( $( …\n) )·a[$( …\n)]=1·cat <<< $( …\n)·case $( …\n) in a) ;; esac·for a in $( …\n); do :; done·time { …\n}·! { …\n}·coproc { …\n}",
  ),
  ...tokensOf(
    'echo ${a/b/$( …\n)}·echo ${a:$( …\n)}·echo {a,$( …\n)}·echo $"$( …\n)"·for ((a=$( …\n);;)); do :; done·echo $[ $( …\n) ]·[[ a =~ $( …\n) ]]·export a=$( …\n)',
  ),
  ...tokensOf(
    'eval ⋯·sh -c ⋯·bash -ec ⋯·sudo sh -c ⋯·ssh a ⋯·trap ⋯ EXIT·echo ⋯ | sh·bash <<< ⋯·xargs sh -c ⋯·find . -exec sh -c ⋯ \\;·watch ⋯·a=⋯; eval "$a"·su -c ⋯·flock a -c ⋯',
  ),
  ...tokensOf("# it's\n…·echo 'a#' \"'\" \\'; …·cat <<'E'\n'\nE\n…·echo $'\\''; …·echo a#b; …·echo \\\\\n…·# a \\\n…"),
];
const removal = sequence(
  any("·sudo ·command ·env a=1 ·a=1 ·nice ·timeout 1 ·exec ·>/dev/null "),
  any("rm·\\rm·'rm'·r\"\"m·/bin/rm·$'\\x72m'·r\\\nm·{rm,-f}"),
  " -r a",
);
const hidden = fc
  .tuple(removal, fc.array(fc.constantFrom(...RUNNERS), { maxLength: 4 }))
  .map(([command, runners]) =>
    runners.reduce(
      (inner, outer) => outer.replace(/…|⋯/, (mark) => (mark === "…" ? inner : shellWord(inner))),
      command,
    ),
  );

fuzz("shell: a removal is never read or write, wherever it stands", 200, hidden, (script) => {
  expect(["destructive", "unknown"]).toContain(analyzeCommand(script).effect);
});
repeats(
  "shell",
  { tokens: SHELL, nestings: NESTINGS, frames: ["…", "echo …", 'echo "…"', "cat <<E\n…\nE"], size: 8000 },
  (script) => analyzeCommand(script, { footprint: true }),
);

const SHAPES = tokensOf(
  ' ·\n·a·A1·=·:·"·\'·\\·-·_·/·.·@·%41·{·password·password=·token: ·"secret":"·--password ·Bearer ·a://·a://a:·eyJ·eyJa.·ghp_·AKIA·sk-·-----BEGIN ·-----BEGIN PRIVATE KEY-----\n·kind: Secret\n·data:\n·name: TOKEN\n·<password>·\x1b[·\x1b[1m·hunter',
);
const SECRET = "hunter2-Zq8";
const redactor = new Redactor();
redactor.addSecret(SECRET);

fuzz(
  "masking: a secret never shows, however the output is cut",
  100,
  fc.tuple(soup(SHAPES), soup(SHAPES), fc.integer({ min: 1, max: 20 })),
  ([before, after, size]) => {
    const bytes = Buffer.from(before + SECRET + after);
    const stream = redactor.stream();
    const parts = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
      stream.push(bytes.subarray(index * size, (index + 1) * size)),
    );
    const masked = Buffer.concat([...parts, stream.end()]).toString();
    expect(masked).not.toContain(SECRET);
    expect(masked).toBe(redactor.text(bytes.toString()));
  },
);
repeats("masking", { tokens: SHAPES, frames: ["…", "password=…", "kind: Secret\ndata:\n  …"] }, (text) =>
  redactor.text(text),
);
