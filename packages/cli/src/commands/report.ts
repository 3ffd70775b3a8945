import * as fs from "node:fs";
import { homedir, hostname } from "node:os";
import { text as readAll } from "node:stream/consumers";
import {
  LeakError,
  type OutputWriter,
  pseudonymize,
  type Report,
  readReport,
  reportHtml,
  reportMarkdown,
} from "rbk/render";
import { isCredential, Supervisor, type Transcript } from "rbk/supervisor";
import { causeOf, printable, quote, readSource, SettingsLoader, series, UsageError } from "rbk/validator";
import { formatFor } from "../out-format.js";
import { aliasFileIn, readAliases, withAliases } from "../report/alias-file.js";
import { print } from "../report/stored-output.js";
import { saveFile } from "../save-file.js";

type Format = "html" | "markdown";

interface ReportFlags {
  format?: Format;
  out?: string;
  pseudonymize?: boolean;
  hide?: string[];
  redact?: string[];
  omit?: string[];
}

const FORMATS: Record<string, Format> = { ".html": "html", ".htm": "html", ".md": "markdown" };
/** A shorter value would turn up by chance. */
const SHORTEST_SECRET = 8;

const read = (transcript: Transcript, format: Format, { redact = [], omit, pseudonymize }: ReportFlags = {}) =>
  readReport(transcript, {
    format,
    omit,
    graph: format === "html" && !pseudonymize,
    redact: [...new SettingsLoader().forFolders(process.cwd()).redact, ...redact],
    env: process.env,
  });

export async function printMarkdown(transcript: Transcript, writeOutput?: OutputWriter): Promise<void> {
  for await (const text of reportMarkdown(await read(transcript, "markdown"), writeOutput)) await print(text);
}

export async function report(run: string, flags: ReportFlags): Promise<number> {
  const { out = "-", hide } = flags;
  if (hide && !flags.pseudonymize) throw new UsageError("--hide gives a name an alias, so it needs --pseudonymize");
  const unfit = hide?.find((name) => !/[\p{L}\d]/u.test(name));
  if (unfit !== undefined) throw new UsageError(`--hide takes a name, and ${quote(unfit)} has no letter or digit`);
  const format = formatFor(flags.format, out, FORMATS) ?? (flags.pseudonymize ? "markdown" : "html");
  const supervisor = new Supervisor();
  const own = await read(await supervisor.transcript(run), format, flags);
  const shown = flags.pseudonymize ? forSharing(own, aliasFileIn(supervisor.home as string), hide) : own;
  const text = format === "html" ? reportHtml(shown) : await readAll(reportMarkdown(shown));
  if (out === "-") await print(text);
  else save(out, text, own.summary.run);
  return 0;
}

function forSharing(own: Report, aliasFile: string, hide: string[] = []): Report {
  const secrets = Object.entries(process.env).flatMap(([name, value = ""]) =>
    value.trim().length >= SHORTEST_SECRET && isCredential(name, value)
      ? [{ value, label: `the value of $${name}` }]
      : [],
  );
  const options = {
    hide: hide.map((name) => name.trim()),
    secrets,
    home: homedir(),
    accounts: [`${process.env.USER ?? ""}@${hostname()}`],
  };
  try {
    return withAliases(aliasFile, (table) => pseudonymize(own, table, options));
  } catch (error) {
    if (!(error instanceof LeakError)) throw error;
    const cure = `See it with \`rbk log ${own.summary.run} --format markdown\`. Then mask it with --redact <pattern>, or leave a step's output out with --omit <step>.`;
    throw new LeakError(`${error.message}\n${cure}`);
  }
}

/** Only an earlier report of the same run is written over. */
function save(file: string, text: string, run: string): void {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    const before = stats?.isFile() ? fs.readFileSync(file, "utf8") : undefined;
    const start = before?.slice(0, 4096);
    const isReport = start?.startsWith(`# Run ${run} of `) || start?.includes(`: run ${run} · rbk</title>`);
    if (before && !isReport)
      throw new Error("it holds something that is not a report of this run; give --out another name");
    saveFile(file, text, 0o600);
  } catch (error) {
    throw new UsageError(`cannot write ${quote(file)}: ${causeOf(error)}`);
  }
}

export async function unalias(file: string): Promise<number> {
  const aliasFile = aliasFileIn(new Supervisor().home as string);
  const table = readAliases(aliasFile);
  if (table.entries.length === 0)
    throw new UsageError(`there are no aliases in ${aliasFile}; \`rbk report --pseudonymize\` makes them`);
  if (file === "-" && process.stdin.isTTY) process.stderr.write("Paste the reply, then press Ctrl-D.\n");
  const { text, unknown } = table.restore(file === "-" ? await readAll(process.stdin) : readSource(file).text);
  await print(process.stdout.isTTY ? printable(text.replaceAll("\r\n", "\n")) : text);
  if (unknown.length === 0) return 0;
  process.stderr.write(
    `rbk: left as written, since ${aliasFile} has no such alias: ${series(unknown.slice(0, 20), "and")}\n`,
  );
  return 1;
}
