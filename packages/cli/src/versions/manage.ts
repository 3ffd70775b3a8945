import { digestOf, type Overview } from "rbk/supervisor";
import {
  type Format,
  InvalidFileError,
  loadRunbook,
  printable,
  readSource,
  resolveRunbook,
  UsageError,
} from "rbk/validator";
import { printJson } from "../run/text.js";
import { styleFor } from "../style.js";
import { fileNamed, numberIn, openVersions, proposalNamed, shownName, unlessInvalid } from "./naming.js";
import { formatOverview, formatProposal, formatReview, reviewData } from "./print.js";

const print = (text: string) => process.stdout.write(text);

export async function list(name: string | undefined, flags: { json?: boolean; from?: Format }): Promise<number> {
  const versions = openVersions();
  const style = styleFor(process.stdout);
  if (name !== undefined) {
    const overview = await versions.of(await fileNamed(versions, name), flags);
    if (flags.json) printJson(overview);
    else print(formatOverview(overview, style));
    return 0;
  }
  const { files, faults: damaged } = versions.list();
  const faults: Error[] = damaged;
  const runbooks: Overview[] = [];
  for (const file of files) {
    try {
      runbooks.push(await versions.of(file));
    } catch (error) {
      if (!(error instanceof UsageError || error instanceof InvalidFileError)) throw error;
      faults.push(error);
    }
  }
  if (flags.json) printJson({ runbooks });
  else if (runbooks.length + faults.length > 0) print(runbooks.map((each) => formatOverview(each, style)).join("\n"));
  else print("No versions or proposals are kept yet. `rbk versions --help` says how to make one.\n");
  for (const { message } of faults) process.stderr.write(`rbk: ${printable(message)}\n`);
  return faults.length > 0 ? 2 : 0;
}

interface ProposeFlags {
  tests?: string;
  reason?: string;
  base?: string;
  json?: boolean;
}

export async function propose(name: string, file: string, flags: ProposeFlags): Promise<number> {
  const { text } = readSource(file);
  const tests = flags.tests === undefined ? undefined : readSource(flags.tests).text;
  const { base, reason = `Proposed from ${file}` } = flags;
  return unlessInvalid(async () => {
    const runbook = await loadRunbook(await resolveRunbook(name));
    const candidate = { text, tests, reason, base, origin: file, source: "person" } as const;
    const { review, difference: _, ...proposal } = await openVersions().propose(runbook, candidate);
    const style = styleFor(process.stdout);
    const next = review.obstacles.length > 0 ? "" : ` To approve it:\n  rbk versions promote ${proposal.id}`;
    if (flags.json) printJson({ ...proposal, review: reviewData(review) });
    else print(`${formatProposal(proposal, style)}${formatReview(review, style)}\nThe runbook is unchanged.${next}\n`);
    return review.obstacles.length > 0 ? 1 : 0;
  });
}

interface ShowFlags {
  text?: boolean;
  tests?: boolean;
  json?: boolean;
}

export async function show(name: string, number: string | undefined, flags: ShowFlags): Promise<number> {
  if ([flags.text, flags.tests, flags.json].filter(Boolean).length > 1)
    throw new UsageError("give only one of --text, --tests and --json");
  const versions = openVersions();
  if (number !== undefined) {
    const texts = await versions.texts(await fileNamed(versions, name), numberIn(number));
    if (!flags.json) return printText(flags.tests ? texts.tests : texts.text);
    printJson(texts);
    return 0;
  }
  const { text, tests, ...proposal } = await versions.proposal(await proposalNamed(versions, name));
  if (flags.text || flags.tests) return printText(flags.tests ? tests : text);
  const review = proposal.status === "open" ? await versions.review({ promote: proposal.id }) : undefined;
  const style = styleFor(process.stdout);
  if (flags.json) printJson({ ...proposal, review: review && reviewData({ ...review, code: undefined }) });
  else
    print(
      formatProposal(proposal, style) + (review ? formatReview(review, style, true) : "--text prints its candidate.\n"),
    );
  return 0;
}

/** To a file or a pipe, byte for byte. */
function printText(text: string | undefined): number {
  if (text === undefined) throw new UsageError("it has no test file of its own");
  print(process.stdout.isTTY ? printable(text.replace(/^\ufeff|\r(?=\n)/g, "")) : text);
  return 0;
}

export async function reject(name: string, flags: { note?: string; json?: boolean }): Promise<number> {
  const versions = openVersions();
  const id = await proposalNamed(versions, name);
  await versions.reject(id, flags);
  if (flags.json) printJson({ status: "rejected", id });
  else print(`Rejected proposal ${id}.\n`);
  return 0;
}

export async function revoke(name: string, { json }: { json?: boolean }): Promise<number> {
  const versions = openVersions();
  const file = await fileNamed(versions, name);
  await versions.revoke(file);
  if (json) printJson({ status: "revoked", file });
  else print(printable(`No version of ${shownName(file)} is approved on this machine any more.\n`));
  return 0;
}

export function digest(name: string, { from, json }: { from?: Format; json?: boolean }): Promise<number> {
  return unlessInvalid(async () => {
    const found = digestOf(await loadRunbook(await resolveRunbook(name), { from }));
    if (json) printJson({ digest: found });
    else print(`${found}\n`);
    return 0;
  });
}
