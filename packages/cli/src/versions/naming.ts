import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Versions } from "rbk/supervisor";
import { InvalidFileError, nameOf, quote, resolveRunbook, series, shellWord, UsageError } from "rbk/validator";
import { formatPretty } from "../diagnostics/pretty.js";
import { hasTerminal } from "../run/prompt.js";
import { styleFor } from "../style.js";

export const openVersions = (): Versions => new Versions({ actor: { via: hasTerminal() ? "terminal" : "command" } });

export const shownName = (file: string): string => nameOf(resolve(file), process.cwd());

export const wordFor = (file: string): string => shellWord(shownName(file));

/** A runbook that has been deleted is still named by its path, or by that of its folder. */
export async function fileNamed(versions: Versions, name: string): Promise<string> {
  try {
    return await resolveRunbook(name);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    for (const file of [name, `${name}/runbook.yaml`])
      if (!existsSync(file) && (await versions.of(file)).versions.length > 0) return file;
    throw error;
  }
}

export async function proposalNamed(versions: Versions, name: string): Promise<string> {
  if (/^[0-9a-f]{8}$/.test(name)) return name;
  const file = await resolveRunbook(name);
  const { proposals } = await versions.of(file);
  const idsOf = (wanted: string) => proposals.filter(({ status }) => status === wanted).map(({ id }) => id);
  const [only, ...others] = idsOf("open").length > 0 ? idsOf("open") : idsOf("outdated");
  if (only === undefined) throw new UsageError(`${shownName(file)} has no open proposal`);
  if (others.length === 0) return only;
  throw new UsageError(`${shownName(file)} has several proposals; name ${series([only, ...others], "or")}`);
}

export function numberIn(text: string): number {
  if (/^v?[1-9]\d{0,8}$/.test(text)) return Number(text.replace("v", ""));
  throw new UsageError(`${quote(text)} is not the number of a version; \`rbk versions <runbook>\` lists them`);
}

/** The exit code of the work, or 1 after the diagnostics of a file that is not valid. */
export async function unlessInvalid(work: () => Promise<number>): Promise<number> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InvalidFileError)) throw error;
    const faults = formatPretty(error.diagnostics, error.sources, styleFor(process.stderr));
    process.stderr.write(`${faults}rbk: it is not valid, so nothing was changed\n`);
    return 1;
  }
}
