// Makes the steps of one block of commands.

import { analyzeCommand } from "../../../shell/index.js";
import { fenced } from "../../../wording.js";
import type { CommandPart, ManualPart, Note, Origin } from "../../outline.js";
import type { Line } from "../../page.js";
import type { Placeholders } from "./placeholders.js";
import { announcesChange, cautions, forbids, givesExample, isInstruction, shorten, titleFrom } from "./prose.js";
import { programOf } from "./recognise.js";
import { quotingOf } from "./scanner.js";
import type { Sessions } from "./sessions.js";
import { describeUse, terminalUse } from "./terminal.js";
import type { Transcript } from "./transcript.js";
import type { Typed } from "./typed.js";

export interface PageState {
  placeholders: Placeholders;
  sessions: Sessions;
  notes: Note[];
}

/** What the prose says of a block. */
export interface Introduction {
  title: string | undefined;
  /** For when neither the prose nor a comment gives a title. */
  heading: string | undefined;
  description: string;
  /** Why a person should decide, even if it only reads. */
  doubt: string | undefined;
  isForbidden: boolean;
  isExample?: boolean;
}

interface Group {
  commands: Typed[];
  /** Why it is for a person, as a sentence. */
  manual: string | undefined;
  doubt: string | undefined;
  needsTty: boolean;
  /** It opens a session, or is typed in one. */
  session: "opens" | "inside" | undefined;
  onlyReads(): boolean;
}

/** What ties a block's commands into one script. */
const SHARES_STATE =
  /^\s*(?:(?:export|local|declare|readonly|set|unset|shopt|trap|source|\.|eval|alias|cd|pushd|umask|ulimit|function|read|exit|wait)\s|\w+=|[\w-]+\s*\(\))|\$[?!]|[^&]&$/;
const UNFINISHED =
  /(?:^|\s)(?:\.{3}|…|\[\.{3}\]|\[--?[A-Za-z][^\]]*\]|\[(?:options?|flags|args)(?:\.{3})?\])(?=\s|$)/gi;

export const textOf = (lines: Line[]): string => lines.map((line) => line.text.trimEnd()).join("\n");
/** Adding, unlike joining, does not copy a long text each time that it grows. */
export const paragraphs = (...texts: (string | false | undefined)[]): string =>
  texts.reduce<string>((all, text) => (all && text ? `${all}\n\n${text}` : all || text || ""), "");

/** Text as a block of Markdown that it cannot break out of. */

function isUnfinished(script: string): boolean {
  const gaps = [...script.matchAll(UNFINISHED)];
  const quoting = gaps.length > 0 ? quotingOf(script) : "";
  return gaps.some(({ 0: gap, index }) => {
    const where = quoting[index + gap.length - 1];
    return where === "b"
      ? !/\b(?:echo|printf) [^\n]*$/.test(script.slice(Math.max(0, index - 200), index + 1))
      : where === "h" && /\n\s*$/.test(script.slice(Math.max(0, index - 40), index + 1));
  });
}

function judge(command: Typed, block: object, { placeholders, sessions }: PageState): Group {
  const written = textOf(command.lines);
  const script = placeholders.preview(written);
  const use = command.prompt?.kind === "foreign" ? undefined : terminalUse(script);
  const place = sessions.place(script, programOf(script), command.prompt, block);
  if (use) sessions.opens(use, shorten(written).replaceAll("`", "'"), block);
  let manual: string | undefined;
  if (place?.kind === "inside") manual = place.why;
  else if (use && use.kind !== "tty") manual = `Run this yourself: ${describeUse(use)}.`;
  else if (isUnfinished(written)) manual = "Complete this and run it yourself: the page leaves a part of it out.";
  else if (/^(?:exit|logout)$/.test(script)) manual = "Leave the shell that you are in.";
  const comment = commentOn(command);
  const doubt =
    place?.why ??
    (comment && (cautions(comment) || forbids(comment)) ? "Its comment warns against running it unasked." : undefined);
  let reads: boolean | undefined;
  const onlyReads = () => (reads ??= analyzeCommand(script, { shapeOf: () => undefined }).effect === "read");
  const opens = use?.kind === "shell" || use?.kind === "client" ? "opens" : undefined;
  return {
    commands: [command],
    session: place?.kind === "inside" ? "inside" : opens,
    manual,
    doubt,
    needsTty: use?.kind === "tty",
    onlyReads,
  };
}

/** The comment above a command, or else the one after it. */
function commentOn({ comments, lines: [first] }: Typed): string {
  const above = comments.filter(({ text }) => !text.startsWith("#!")).map(({ text }) => text.replace(/^[\s#=*-]+/, ""));
  const line = first?.text ?? "";
  const start = above.length === 0 && line.includes(" #") ? quotingOf(line).indexOf("c") : -1;
  return (
    start < 0
      ? above
          .join("\n")
          .replace(/[.:]?\n(?=[A-Z])/g, ". ")
          .replaceAll("\n", " ")
      : line.slice(start + 1)
  ).trim();
}

/** Each change, each alternative and each command with a comment of its own is a step, unless the block is one script. */
function grouped(judged: Group[]): Group[] {
  const isScript = judged.some(
    ({ commands: [command] }) =>
      SHARES_STATE.test(command?.lines[0]?.text ?? "") || command?.comments[0]?.text.startsWith("#!"),
  );
  const groups: Group[] = [];
  for (const next of judged) {
    const last = groups.at(-1);
    const command = next.commands[0] as Typed;
    const isAlike =
      last && !command.isAlternative && (last.manual === next.manual || (last.session && next.session === "inside"));
    const belongs =
      isAlike &&
      (next.manual ||
        isScript ||
        (command.comments.length === 0 && last.doubt === next.doubt && last.onlyReads() && next.onlyReads()));
    if (!belongs) groups.push(next);
    else {
      last.commands.push(command);
      last.doubt ??= next.doubt;
      last.needsTty ||= next.needsTty;
    }
  }
  return groups;
}

/** A long command is known by its words, without its options. */
function titleOfCommand({ lines }: Typed): string {
  const command = (lines[0]?.text ?? "")
    .slice(0, 400)
    .replace(/ +#.*| *\\$/, "")
    .trim();
  const words = command
    .replace(/ (?:\||&&|>) .*/, "")
    .replace(/ (?:-[a-z]|--(?:namespace|context)) (?!-)\S+| --?[a-zA-Z]\S*/g, "");
  return shorten(`Run ${command.length > 44 && words.includes(" ") ? words : command}`);
}

export function stepsOf(
  transcript: Transcript,
  at: Origin,
  intro: Introduction,
  state: PageState,
): (CommandPart | ManualPart)[] {
  const note = (kind: Note["kind"], message: string, place = at) => state.notes.push({ kind, at: place, message });
  const groups = grouped(transcript.commands.map((command) => judge(command, transcript, state)));
  for (const repair of transcript.repairs) note("guessed", `in this block, rbk ${repair}`);
  if (groups.length > 1)
    note("guessed", `this block is ${groups.length} steps, so that each can be run or skipped alone`);
  return groups.map((group, index) => {
    const { commands } = group;
    const first = commands[0] as Typed;
    const lines = commands.flatMap((command) => [...command.comments, ...command.lines]);
    const script = textOf(lines);
    const last = lines.at(-1) as Line;
    const start = index === 0 ? at.start : (lines[0] as Line).start;
    const place = {
      ...at,
      start,
      end: index === groups.length - 1 ? at.end : Math.max(start, last.start + last.text.length),
    };
    const output = textOf([
      ...(index === 0 ? transcript.preamble : []),
      ...commands.flatMap((command) => command.output),
    ]);
    if (output) note("left out", "lines that are no commands are not run; they are in the step's description", place);
    const description = paragraphs(
      index === 0 ? intro.description : "",
      output && `The page also shows:\n\n${fenced(output)}`,
    );
    const comment = commentOn(first);
    const isTitle = isInstruction(comment) || (first.comments.length > 0 && !comment.includes("="));
    const own = isTitle ? titleFrom(comment, "first") : undefined;
    const command = titleOfCommand(first);
    const title =
      (groups.length > 1
        ? (own ?? (index === 0 ? (intro.title ?? intro.heading) : undefined))
        : (intro.title ?? own ?? intro.heading)) ?? command;
    const isPowerShell = first.prompt?.kind === "powershell";
    const manual = intro.isForbidden ? "The page warns against running this." : group.manual;
    if (manual) {
      note("guessed", `this is a manual step. ${manual}`, place);
      return {
        kind: "manual",
        at: place,
        title,
        description,
        instruction: paragraphs(manual, fenced(script, first.prompt?.kind === "foreign" ? "" : "bash")),
      };
    }
    if (isPowerShell) return powerShellStep(lines, place, title, description, state);
    const run = state.placeholders.replace(script, place);
    const isSample = run === script && !script.includes("$") && (intro.isExample || givesExample(comment));
    const warning = group.doubt ?? (isSample ? "The page gives this as an example, so check its values." : undefined);
    // Any request may be a change, whatever its method.
    const isTrigger = announcesChange(title) && /^(?:curl|wget|https?)$/.test(programOf(first.lines[0]?.text ?? ""));
    const doubt =
      warning ??
      intro.doubt ??
      (isTrigger ? "The page says that this request changes something." : undefined) ??
      (transcript.isDoubtful ? "rbk is not sure that this is a command to run." : undefined);
    if (doubt) note("guessed", `this waits for approval even if it only reads. ${doubt}`, place);
    return {
      kind: "command",
      at: place,
      title,
      description: paragraphs(warning, description),
      run,
      lines: lines.map((line) => line.start),
      ...(doubt && { confirm: true }),
      ...(group.needsTty && { interactive: true }),
    };
  });
}

/** Values reach PowerShell only as variables, and rbk does not rewrite it to read them. */
export function powerShellStep(
  lines: Line[],
  at: Origin,
  title: string,
  description: string,
  state: PageState,
): CommandPart | ManualPart {
  const run = textOf(lines);
  const isElsewhere = state.sessions.place(run, programOf(run), undefined, lines)?.kind === "inside";
  if (!isElsewhere && !/Enter-PSSession/i.test(run) && state.placeholders.preview(run) === run) {
    return { kind: "command", at, title, description, run, shell: "pwsh", lines: lines.map((line) => line.start) };
  }
  if (/Enter-PSSession/i.test(run)) state.sessions.opens({ kind: "shell", program: "pwsh" }, "Enter-PSSession", lines);
  state.notes.push({
    kind: "guessed",
    at,
    message: "this PowerShell has placeholders or needs a session, so it is a manual step",
  });
  return {
    kind: "manual",
    at,
    title,
    description,
    instruction: paragraphs("Run this yourself, in PowerShell.", fenced(run, "powershell")),
  };
}
