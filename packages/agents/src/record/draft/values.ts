// Finds the values of the work: what an earlier command printed becomes a capture, and what is repeated an input.
import { isDeepStrictEqual } from "node:util";
import { isCredentialName, loadAssembly, parseValue, type ValueSpec } from "rbk/validator";
import { holdsValue } from "../whole-words.js";
import { type Declared, type Desk, type KeptCommand, shown } from "./desk.js";
import { type Edit, edited, type Literal, MARK, markOf, replacing } from "./literals.js";
import { type Source, sourceOf } from "./printed.js";
import { inputName } from "./secrets.js";
import { isChange, onlySets } from "./sift.js";
import { type Group, groupsOf, isGenerated, TOKEN } from "./uses.js";

export interface FoundValue {
  ref: string;
  name: string;
  text: string;
  declared: Declared;
  /** It is given to a shell variable, and so reaches commands that do not show it. */
  isSet: boolean;
  /** For a capture. */
  printedBy?: { command: KeptCommand; source: Source };
  edits: Map<KeptCommand, Edit[]>;
}

/** A title names a value, and a capture's ref holds an id that is made from a title. So a ref starts out with this id. */
export const idOf = ({ entry }: { entry: number }): string => `entry-${entry}`;

/** The texts in `literal` stay as they are. `mayCapture`: whether a command's output can be relied on. */
export function findValues(
  commands: KeptCommand[],
  desk: Desk,
  literal: ReadonlySet<string>,
  mayCapture: (command: KeptCommand) => boolean,
): FoundValue[] {
  const { UniqueNames } = loadAssembly();
  const names = new UniqueNames(
    "_",
    [...desk.values.keys()].map((ref) => ref.replace(/^.*\./, "")),
  );
  const groups = groupsOf(commands, desk).filter(({ text }) => !literal.has(text));
  const printers = printersOf(commands, new Set(groups.map(({ text }) => text)));
  const folders = [...new Set(commands.map(({ recorded }) => `${recorded.cwd}/`))];
  const changes = commands.filter((command) => isChange(command, desk));
  const found: FoundValue[] = [];
  /** The parts of each word that a value stands for already. */
  const taken = new Map<Literal, [number, number][]>();
  for (const group of groups) {
    const { text } = group;
    const uses = group.uses.filter(
      ({ word, from, to }) => !taken.get(word)?.some(([start, end]) => from < end && start < to),
    );
    // A step's folder would not follow it.
    const holdsFolder = text.startsWith("/") && folders.some((folder) => folder.startsWith(`${text}/`));
    const value = holdsFolder ? undefined : valueFor({ ...group, uses }, printers.get(text), desk, names, mayCapture);
    if (!value) continue;
    desk.values.set(value.ref, value.declared);
    const unfit = [...value.edits.keys()].find((command) => !keepsMeaning(command, value, desk));
    if (unfit) {
      desk.values.delete(value.ref);
      desk.note(
        "changed",
        unfit.entry,
        `${shown(text)} stays as it was typed, since a value in its place could change what ${shown(unfit.command)} does`,
      );
      continue;
    }
    const stranded =
      value.isSet || value.printedBy || (group.name && !/file|path/.test(group.name))
        ? undefined
        : strandedBy(value, changes);
    if (stranded) {
      desk.values.delete(value.ref);
      desk.note(
        "changed",
        stranded.entry,
        `${shown(text)} stays as it was typed, since ${shown(stranded.command)} would not follow another file`,
      );
      continue;
    }
    if (value.declared.description)
      desk.note(
        "review",
        uses[0]?.command.entry,
        `${shown(text)} came from earlier output, but rbk cannot tell how it was chosen: give the input "${value.name}" with each run, or capture it`,
      );
    for (const { word, from, to } of uses) taken.set(word, [...(taken.get(word) ?? []), [from, to]]);
    found.push(value);
  }
  return found;
}

/** Undefined if the text is no more than a word of the commands. */
function valueFor(
  { text, name: given, uses }: Group,
  printed: KeptCommand | undefined,
  desk: Desk,
  names: { take(wanted: string): string },
  mayCapture: (command: KeptCommand) => boolean,
): FoundValue | undefined {
  const users = new Set(uses.map(({ command }) => command));
  const isFleeting = isGenerated(text) || (given === "pid" && /^\d{2,}$/.test(text));
  const printer = printed && uses.every(({ command }) => command.entry > printed.entry) ? printed : undefined;
  const source = printer && (isFleeting || text.startsWith("/")) ? sourceOf(text, printer.recorded.stdout) : undefined;
  const isCertain = source !== undefined && (isFleeting || (source.path === "$.stdout" && !source.match));
  const printedBy =
    printer && isCertain && users.size > 0 && mayCapture(printer) ? { command: printer, source } : undefined;
  const isChosen = printer !== undefined && isFleeting;
  const isSet = uses.some(({ command }) => onlySets(command.command, desk));
  // A round number is a limit or a size, and the same one twice is chance.
  const isTelling = given !== undefined || (/^\/.|\d[\w.-]{3}|\w[.-]\w/.test(text) && !/^\d+00$/.test(text));
  if (users.size === 0 || !(printedBy || isChosen || isSet || (users.size > 1 && isTelling))) return undefined;

  const type = typeOf(text, printedBy !== undefined);
  const wanted = inputName(given ?? source?.label ?? nameByForm(text)) || "value";
  const name = names.take(isCredentialName(wanted) ? "name" : wanted);
  const description = isChosen
    ? `Chosen from the output of step "${idOf(printer)}". It may differ on each run.`
    : undefined;
  const declared = printedBy ? type : { ...type, default: type.type === "integer" ? Number(text) : text, description };
  const ref = printedBy ? `steps.${idOf(printedBy.command)}.${name}` : `inputs.${name}`;
  const edits = new Map<KeptCommand, Edit[]>([...users].map((command) => [command, []]));
  for (const { command, word, from, to } of uses) edits.get(command)?.push(...replacing(word, from, to, markOf(ref)));
  return { ref, name, text, isSet, declared, printedBy, edits };
}

/** Each command with a mark for each value. A value that also stands where it was not followed is noted. */
export function withMarks(commands: KeptCommand[], values: FoundValue[], desk: Desk): Map<KeptCommand, string> {
  const edits = new Map(commands.map((kept): [KeptCommand, Edit[]] => [kept, []]));
  for (const value of values) for (const [kept, own] of value.edits) edits.get(kept)?.push(...own);
  const marked = new Map(commands.map((kept) => [kept, edited(kept.command, edits.get(kept) ?? [])]));
  const unnoted = new Map(values.filter(({ text }) => text.length > 3).map((value) => [value.text, value]));
  for (const [{ entry, command }, text] of marked) {
    const operation = desk
      .analyze(command)
      .commands.flatMap(({ program, subcommand = "" }) => [program, ...subcommand.split(" ")]);
    for (const token of text
      .replace(MARK, " ")
      .replace(/(?<=\s)--?[\w-]+/g, "")
      .match(TOKEN) ?? [])
      for (const piece of [token, ...token.split(/[/:@]/), ...token.split(/[/:@._-]/)]) {
        const value = operation.includes(piece) ? undefined : unnoted.get(piece);
        if (!value) continue;
        unnoted.delete(piece);
        desk.note(
          "review",
          entry,
          `${shown(command)} has ${shown(piece)} in a place that does not follow the value "${value.name}": see whether it should`,
        );
      }
  }
  return marked;
}

/** A change that would still name the recorded file. With another value it could overwrite that file's backup. */
function strandedBy({ text, edits }: FoundValue, changes: KeptCommand[]): KeptCommand | undefined {
  const name = /(?:^|\/)([^/]+\.[a-z]{1,5})$/.exec(text)?.[1];
  if (!name || text.includes("://")) return undefined;
  return changes.find(
    (kept) =>
      kept.command.includes(name) && holdsValue(edited(kept.command, edits.get(kept) ?? []).replace(MARK, " "), name),
  );
}

/** With a value in place of the text, the command must be as safe, need the same rights and have the same effect. */
function keepsMeaning(command: KeptCommand, { edits }: FoundValue, desk: Desk): boolean {
  if (command.byHand) return true;
  const meaning = (text: string) => {
    const { effect, needs, unsafeValues, syntaxErrors, commands } = desk.analyze(text);
    return [
      effect,
      needs.map(({ capability }) => capability),
      unsafeValues.length,
      syntaxErrors.length,
      commands.some((use) => use.effect === "unknown"),
    ];
  };
  return isDeepStrictEqual(meaning(command.command), meaning(edited(command.command, edits.get(command) ?? [])));
}

function typeOf(text: string, isCaptured: boolean): Declared {
  const fits = (type: ValueSpec["type"]) => parseValue({ type, secret: false }, text).fault === undefined;
  // A command may do worse with 0, as a scale-down does.
  if (/^\d{1,15}$/.test(text) && fits("integer") && !(isCaptured && text.length > 9))
    return { type: "integer", min: text === "0" ? undefined : 1 };
  // A `word` is narrower than a `path` or a `url`, and may also stand where another shell reads it.
  return { type: (["name", "word", "url"] as const).find(fits) ?? (text.startsWith("/") ? "path" : "string") };
}

function nameByForm(text: string): string {
  if (/^\d{1,3}(?:\.\d{1,3}){3}$/.test(text)) return "address";
  if (/^v?\d+(?:\.\d+)+$/.test(text)) return "version";
  if (text.includes("/") || /\.[a-z]{2,5}$/.test(text)) return /\.\w{1,5}$/.test(text) ? "file" : "path";
  return isGenerated(text) ? "id" : "name";
}

/** For each text that was printed before it was ever typed, the last command that printed it before that. */
function printersOf(commands: KeptCommand[], texts: Set<string>): Map<string, KeptCommand> {
  const printers = new Map<string, KeptCommand>();
  const untyped = new Set(texts);
  const tokensOf = (text: string) =>
    (text.match(TOKEN) ?? []).flatMap((token) => [token, token.replace(/[.:]$/, ""), ...token.split(/[/:@]/)]);
  for (const command of commands) {
    for (const token of tokensOf(command.command.replace(/["'\\]/g, ""))) untyped.delete(token);
    for (const token of command.recorded.isOutputKnown ? tokensOf(command.recorded.stdout) : [])
      if (untyped.has(token)) printers.set(token, command);
  }
  return printers;
}
