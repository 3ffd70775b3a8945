// Writes the standard library's index, and a page and a graph for each runbook. It needs a build: `npm run docs:std`.
// With --check it writes nothing, and fails if any of them is out of date.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { escapeMarkdown, markdownTable, renderMarkdown, renderSvg } from "../dist/lib/render.js";
import { describeRunbook } from "../dist/lib/supervisor.js";
import { count, loadRunbook, SettingsLoader, series } from "../dist/lib/validator.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const GENERATED = "<!-- Made by `npm run docs:std`. Do not edit. -->";

/** By a runbook's first tag, in the order of the index. */
const AREAS = {
  linux: "Linux hosts",
  network: "Networks",
  postgresql: "PostgreSQL",
  redis: "Redis",
  nginx: "nginx",
  etcd: "etcd",
  rabbitmq: "RabbitMQ",
  kafka: "Kafka",
  kubernetes: "Kubernetes",
  release: "Releases",
  agent: "Led by an agent",
};

const RISKS = { read: "read-only", write: "write", destructive: "**destructive**" };

function fail(message) {
  console.error(message);
  process.exit(1);
}

const read = (path) => (existsSync(join(ROOT, path)) ? readFileSync(join(ROOT, path), "utf8") : undefined);

/** Each `staged("<id>", "<against>", ...)` in the system tests. */
function stagings() {
  const files = readdirSync(join(ROOT, "test/system/std")).filter((name) => name.endsWith(".test.ts"));
  return files.sort().flatMap((name) => {
    const file = `test/system/std/${name}`;
    const calls = read(file).matchAll(/^\s*staged\(\s*(?:"([^"\\]+)",\s*("(?:[^"\\]|\\.)+"),)?/gm);
    return Array.from(calls, ([, id, against]) =>
      id ? { id, against: JSON.parse(against), file } : fail(`${file}: give \`staged\` two plain strings`),
    );
  });
}

async function bookOf(id, staged) {
  // Nobody's own settings, so that the pages are the same on every machine.
  const settings = new SettingsLoader({ HOME: join(ROOT, "std") });
  const runbook = await loadRunbook(join(ROOT, "std", id), { settings }).catch((error) => fail(error.message));
  const isScripted = read(`std/${id}/runbook.test.yaml`) !== undefined;
  const real = staged.filter((staging) => staging.id === id);
  return { id, runbook, description: describeRunbook(runbook, { cwd: ROOT }), isScripted, real };
}

function pageOf({ description, isScripted, real }) {
  const against = real.map((staging) => `${escapeMarkdown(staging.against)} (\`${staging.file}\`)`);
  const scripted = "[scripted output](runbook.test.yaml)";
  const forReal = `Run for real against ${series(against, "and")}${isScripted ? `, and tested against ${scripted}` : ""}.`;
  const otherwise = isScripted ? `Tested only against ${scripted}, and never run for real.` : "Not tested.";
  const note = `${real.length > 0 ? forReal : otherwise} [Source](runbook.yaml) · [All runbooks](../README.md)`;
  return `${GENERATED}\n\n${renderMarkdown(description, { graph: "graph.svg", note })}`;
}

function rowOf({ id, description: { title, changes }, isScripted, real }) {
  const worst = ["destructive", "write"].find((risk) => changes.some((change) => change.risk === risk)) ?? "read";
  const against = escapeMarkdown([...new Set(real.map((staging) => staging.against))].join("; "));
  return [
    `[${escapeMarkdown(title)}](${id}/README.md)<br>\`${id}\``,
    RISKS[worst],
    against || (isScripted ? "_no: scripted output only_" : "_no: not tested_"),
  ];
}

function indexOf(books) {
  const real = books.filter((book) => book.real.length > 0).length;
  const areas = [...Object.values(AREAS), "Others"].flatMap((heading) => {
    const rows = books.filter(({ runbook }) => (AREAS[runbook.tags[0]] ?? "Others") === heading).map(rowOf);
    return rows.length > 0 ? [`## ${heading}`, markdownTable(["runbook", "risk", "run for real against"], rows)] : [];
  });
  return `${[
    GENERATED,
    "# The standard library",
    `${count(books.length, "runbook")} that come with rbk. CI runs ${real} of them for real, with the fault staged; the last column says which, and against what.`,
    "```sh\nrbk list 'no space left on device'\nrbk show disk-pressure-triage\nrbk new our-disks --copy std/disk-pressure-triage\n```",
    "[Finding, reading and starting runbooks](../docs/browsing.md) explains these commands.",
    ...areas,
  ].join("\n\n")}\n`;
}

const ids = readdirSync(join(ROOT, "std")).filter((id) => existsSync(join(ROOT, "std", id, "runbook.yaml")));
const staged = stagings();
for (const { id, file } of staged) if (!ids.includes(id)) fail(`${file} stages std/${id}, which does not exist`);

const books = await Promise.all(ids.sort().map((id) => bookOf(id, staged)));
const pages = new Map([["std/README.md", indexOf(books)]]);
for (const book of books) {
  pages.set(`std/${book.id}/README.md`, pageOf(book));
  pages.set(`std/${book.id}/graph.svg`, await renderSvg(book.runbook));
}

const stale = [...pages.keys()].filter((path) => read(path) !== pages.get(path));
if (process.argv.includes("--check")) {
  if (stale.length > 0)
    fail(`Out of date: ${series(stale, "and")}. Run \`npm run docs:std\`, and commit what changes.`);
} else {
  for (const path of stale) writeFileSync(join(ROOT, path), pages.get(path));
  console.log(`Wrote ${count(stale.length, "file")} of ${pages.size}.`);
}
