import { changedLines, differenceText } from "rbk/render";
import { describeRunbook, type Overview, type ProposalSummary, type Review, type Version } from "rbk/supervisor";
import { count, printable, summarize } from "rbk/validator";
import { formatDescription } from "../commands/show.js";
import { terminalWidth } from "../fit.js";
import { actorName, indent, oneLine, plainTime } from "../run/text.js";
import type { Style } from "../style.js";
import { shownName } from "./naming.js";

const short = (digest = "") => digest.slice(0, 12).padEnd(12);

const deed = ({ at, actor, note }: Version["made"]) =>
  `${plainTime(at)} UTC by ${oneLine(actorName(actor))}${note ? `: ${oneLine(note)}` : ""}`;

function versionRow({ number, origin, made, revoked, digest, proposal, restores, isPresent }: Version): string {
  const what = {
    kept: "kept before a change",
    approved: "approved",
    promoted: `promoted ${proposal}`,
    restored: `restored from ${restores}`,
  }[origin];
  const row = `${isPresent ? "*" : " "} ${String(number).padStart(2)}  ${short(digest)}  ${what.padEnd(20)}  ${deed(made)}`;
  return revoked ? `${row}\n      revoked ${deed(revoked)}` : row;
}

const gist = (reason: string) => oneLine(reason.trim().split("\n")[0] as string).slice(0, 100);

export function formatOverview({ file, digest, approvedAs, versions, proposals }: Overview, style: Style): string {
  const standing = approvedAs
    ? style.green(`approved as version ${approvedAs}`)
    : style.yellow(digest ? "not approved as it stands" : "missing or not valid");
  const waiting = proposals.filter(({ closed }) => !closed);
  const rejected = proposals.filter(({ status }) => status === "rejected").length;
  return [
    `${style.bold(oneLine(shownName(file)))}  ${digest ? `${short(digest)}  ` : ""}${standing}`,
    ...(versions.length > 0
      ? ["Versions (* is in the files now):", ...versions.map(versionRow)]
      : ["No versions are kept yet."]),
    waiting.length > 0 ? "Proposals:" : `No open proposals${rejected > 0 ? ` (${rejected} rejected)` : ""}.`,
    ...waiting.map(
      ({ id, status, source, reason }) => `  ${id}  ${status.padEnd(8)}  ${source.padEnd(6)}  ${gist(reason)}`,
    ),
    "",
  ].join("\n");
}

/** The reason is the proposer's word, so each of its lines is set off from rbk's own. */
export function formatProposal(
  { id, file, status, source, made, closed, reason, evidence }: ProposalSummary,
  style: Style,
) {
  const cited = `${evidence.slice(0, 5).join(", ")}${evidence.length > 5 ? ` and ${evidence.length - 5} more` : ""}`;
  return [
    `${style.bold(`Proposal ${id}`)} for ${oneLine(shownName(file))}: ${status}${closed ? ` ${deed(closed)}` : ""}\n`,
    `From ${{ learn: "rbk learn", person: "a person", agent: "an agent" }[source]}, ${deed(made)}\n`,
    indent(reason, "  | "),
    cited && indent(cited, "  | Evidence: ", "  | "),
  ].join("");
}

export function formatLines({ before = "", after = "" }: { before?: string; after?: string }, style: Style): string {
  const paints: Record<string, Style["red"]> = { "-": style.red, "+": style.green, "@": style.dim };
  const row = (line: string) => (paints[line.charAt(0)] ?? String)(printable(`${line.charAt(0)} ${line.slice(1)}`));
  return (
    changedLines(before, after)
      .map((line) => `  ${row(line)}\n`)
      .join("") || "  No line changes.\n"
  );
}

const named = (label: string, items: string[]) => items.map((item) => indent(item, `  ${label}: `, "      ")).join("");

function formatTests({ tests }: Review, style: Style): string {
  const { file, result, changes, before, after } = tests;
  const parts: string[] = [];
  if (changes && before !== undefined) {
    const verdict = changes.failing.length > 0 ? "" : "  The candidate passes all of the old tests.\n";
    parts.push(
      `\n${style.bold(style.yellow(after === undefined ? "The tests are removed:" : "The tests change:"))} ${oneLine(file)}\n`,
      formatLines(tests, style),
      named("added", changes.added),
      named("changed", [...changes.changed, ...changes.shared.map((key) => `\`${key}\`, for all tests`)]),
      named(style.yellow("removed"), changes.removed),
      named(
        style.red("old test that it fails"),
        changes.failing.map(({ name, cause }) => `${name} (${cause})`),
      ),
      verdict,
    );
  } else if (changes)
    parts.push(`\n${style.bold("It had no tests, and brings its own:")} ${oneLine(file)}\n`, formatLines(tests, style));
  if (!result) return parts.join("");
  const { passed, total, failures, untested } = result;
  const score = total === 0 ? "none could be run" : `${total - failures.length} of ${total} passed`;
  parts.push(
    `\n${style.bold("Tests:")} ${style[passed ? "green" : "red"](score)}\n`,
    ...failures.map(({ name, details }) => indent(`${name}\n${details}`, "  failed: ", "    ")),
    named(
      "no test takes",
      untested.length > 10 ? [...untested.slice(0, 10), count(untested.length - 10, "more edge")] : untested,
    ),
  );
  return parts.join("");
}

function formatSinceApproval({ sinceApproval }: Review, style: Style): string {
  if (!sinceApproval) return "";
  const { version, difference } = sinceApproval;
  const heading = `The files were edited after version ${version} was approved. You approve all of this since then:`;
  const text = difference
    ? differenceText(difference, style).trimEnd()
    : "What that means cannot be told. Read the files.";
  return `\n${style.bold(style.yellow(heading))}\n${text}\n`;
}

/** What decides comes last, where a terminal leaves it in view. */
export function formatReview(review: Review, style: Style, withText = false): string {
  const { action, runbook, difference, warnings, cautions, obstacles, digest } = review;
  const meaning = action === "approve" ? "Since the last approved version:" : "What changes in meaning:";
  const showsText = withText || (!difference && review.text.before !== undefined);
  return [
    action === "approve" || !difference
      ? `\n${formatDescription(describeRunbook(runbook, {}), style, terminalWidth())}`
      : "",
    showsText ? `\n${style.bold("The text:")}\n${formatLines(review.text, style)}` : "",
    formatTests(review, style),
    difference ? `\n${style.bold(meaning)}\n${differenceText(difference, style).trimEnd()}\n` : "",
    formatSinceApproval(review, style),
    "\n",
    ...warnings.map((warning) =>
      indent(`line ${warning.line}: ${summarize(warning)}`, style.yellow("Warning: "), "  "),
    ),
    ...cautions.map((caution) => indent(caution, style.yellow("Note: "), "  ")),
    `Digest: ${digest}\n`,
    ...obstacles.map((obstacle) => indent(`${obstacle}.`, style.red("It cannot be approved: "), "  ")),
  ].join("");
}

export const reviewData = ({ runbook: _, ...review }: Review) => review;
