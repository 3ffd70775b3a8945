import type { Review, VersionRequest, Versions } from "rbk/supervisor";
import { type Format, printable, resolveRunbook, shellWord } from "rbk/validator";
import { hasTerminal, readLine } from "../run/prompt.js";
import { printJson } from "../run/text.js";
import { styleFor } from "../style.js";
import { fileNamed, numberIn, openVersions, proposalNamed, shownName, unlessInvalid, wordFor } from "./naming.js";
import { formatLines, formatProposal, formatReview, reviewData } from "./print.js";

interface DecideFlags {
  code?: string;
  note?: string;
  text?: boolean;
  json?: boolean;
  from?: Format;
}

const WAITING = 3;

export async function promote(name: string, flags: DecideFlags): Promise<number> {
  const versions = openVersions();
  const id = await proposalNamed(versions, name);
  const proposal = await versions.proposal(id);
  const heading = formatProposal(proposal, styleFor(process.stdout));
  return decide(versions, { promote: id }, flags, () => ({ heading, command: `promote ${id}` }));
}

export async function restore(name: string, number: string | undefined, flags: DecideFlags): Promise<number> {
  const versions = openVersions();
  const file = await fileNamed(versions, name);
  const version = number === undefined ? undefined : numberIn(number);
  return decide(versions, { restore: file, version }, flags, ({ restores }) => ({
    heading: printable(`Restore version ${restores} of ${shownName(file)}. What is there now will be kept.\n`),
    command: `restore ${wordFor(file)} ${restores}`,
  }));
}

export async function approve(name: string, flags: DecideFlags): Promise<number> {
  const versions = openVersions();
  const file = await resolveRunbook(name);
  const { approvedAs, versions: kept, digest } = await versions.of(file, flags);
  if (approvedAs && kept[approvedAs - 1]?.isPresent) return done(file, approvedAs, digest, flags);
  return decide(versions, { approve: file, from: flags.from }, flags, () => ({
    heading: printable(`Approve ${shownName(file)} as it stands.\n`),
    command: `approve ${wordFor(file)}${flags.from ? ` --from ${flags.from}` : ""}`,
  }));
}

function decide(
  versions: Versions,
  request: VersionRequest,
  flags: DecideFlags,
  wording: (review: Review) => { heading: string; command: string },
): Promise<number> {
  return unlessInvalid(async () => {
    const review = await versions.review(request);
    let { code } = flags;
    if (code === undefined || review.code === undefined) {
      const { heading, command } = wording(review);
      const asks = hasTerminal() && !flags.json;
      const stream = asks ? process.stderr : process.stdout;
      if (flags.json) printJson({ status: review.code ? "waiting" : "refused", ...reviewData(review) });
      else stream.write(heading + formatReview(review, styleFor(stream), flags.text));
      if (review.code === undefined) return 1;
      if (!asks) {
        const note = flags.note ? ` --note ${shellWord(flags.note)}` : "";
        const line = `rbk versions ${command} --code ${review.code}${note}`;
        if (!flags.json)
          stream.write(printable(`\nNothing has changed yet. A person approves exactly this with:\n  ${line}\n`));
        return WAITING;
      }
      if (!(await agrees(review))) {
        stream.write("Nothing was changed.\n");
        return 1;
      }
      code = review.code;
    }
    const version = await versions.accept(request, { code, note: flags.note });
    return done(review.file, version, review.digest, flags, review.action !== "approve");
  });
}

/** Where more is at stake, a "yes" from habit is not enough. */
async function agrees({ code, difference, sinceApproval, tests, text }: Review): Promise<boolean> {
  const { removed = [], changed = [], shared = [], failing = [] } = tests.changes ?? {};
  const mayWiden = [{ difference }, sinceApproval].some((since) => since && (since.difference?.widens ?? true));
  const isWeighty = mayWiden || [removed, changed, shared, failing].some(({ length }) => length > 0);
  const prompt = isWeighty
    ? `Type ${code} to approve, "text" to see the lines, or "no": `
    : 'Approve? (yes, no, or "text" to see the lines): ';
  for (;;) {
    const typed = (await readLine(prompt))?.trim().toLowerCase();
    if (typed === undefined || /^no?$/.test(typed)) return false;
    if (typed === code?.toLowerCase() || (!isWeighty && /^y(es)?$/.test(typed))) return true;
    if (/^t(ext)?$/.test(typed)) process.stderr.write(formatLines(text, styleFor(process.stderr)));
    else if (isWeighty)
      process.stderr.write("This may widen what can run, or alters the tests, so only the code approves it.\n");
  }
}

function done(
  file: string,
  version: number,
  digest: string | undefined,
  { json }: DecideFlags,
  isWritten = false,
): number {
  const undo = isWritten ? `To go back:\n  rbk versions restore ${wordFor(file)}\n` : "";
  if (json) printJson({ status: "approved", file, version, digest });
  else
    process.stdout.write(
      printable(`${shownName(file)} is approved as version ${version}, with the digest\n  ${digest}\n${undo}`),
    );
  return 0;
}
