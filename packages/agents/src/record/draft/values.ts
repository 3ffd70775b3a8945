// Finds the values of the work: what an earlier command printed becomes a capture, and what is repeated an input.
import { isDeepStrictEqual } from "node:util";
import { isCredentialName, loadAssembly, parseValue, type ValueSpec } from "rbk/validator";
import { type Declared, type Desk, type KeptCommand, shown } from "./desk.js";
import { type Edit, edited, indexesOf, type Literal, markOf, replacing, UNKNOWN } from "./literals.js";
import { type Source, sourceOf } from "./printed.js";
import { inputName } from "./secrets.js";
import { onlySets } from "./sift.js";
import { type Place, placesIn, SQL_CLIENT } from "./value-names.js";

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

type Use = Place & { command: KeptCommand };
interface Group {
  text: string;
  name: string | undefined;
  uses: Use[];
}

const PLAIN_VALUE = /^[\p{L}\d_/][\p{L}\d_./:@=,+-]{0,200}$/u;
const TOKEN = /[\w./:@+-]+/g;
/** They steer the shell, or say how to print. */
const SETTING = /^(?:PATH|IFS|PS\d|HOME|LANG|LC_\w+|TZ|TERM|\w*PAGER|EDITOR|LD_\w+)$/;
/** A name that a system made up, and will make up anew. */
const isGenerated = (text: string) =>
  /^\d{4,}$|^(?=.*\d)[\w.:-]{6,}$|-[bcdfghj-np-tv-xz]{5}$/.test(text) &&
  !/^\d{4}-\d\d-\d\d|^v?\d+(?:\.\d+){1,2}$/.test(text);
const isNumber = (text: string) => /^[\d.]{1,3}$/.test(text);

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
  const found: FoundValue[] = [];
  for (const { text, name: given, uses } of groups) {
    const users = new Set(uses.map(({ command }) => command));
    const printed = /^\d+00$/.test(text) && !given ? undefined : printers.get(text);
    const printer = printed && uses.every(({ command }) => command.entry > printed.entry) ? printed : undefined;
    const source = printer && mayCapture(printer) ? sourceOf(text, printer.recorded.stdout) : undefined;
    const isCaptured =
      source !== undefined && (isGenerated(text) || (source.path === "$.stdout" && text.startsWith("/")));
    const isChosen = printer !== undefined && isGenerated(text);
    const isSet = uses.some(({ command }) => onlySets(command.command, desk));
    // A round number is a limit or a size, and the same one twice is chance.
    const isTelling = given !== undefined || (/^\/.|\d[\w.-]{3}|\w[.-]\w/.test(text) && !/^\d+00$/.test(text));
    const holdsFolder = text.startsWith("/") && folders.some((folder) => folder.startsWith(`${text}/`));
    if (holdsFolder || users.size === 0 || !(isCaptured || isChosen || isSet || (users.size > 1 && isTelling)))
      continue;

    const type = typeOf(text, isCaptured);
    const wanted = inputName(given ?? source?.label ?? nameByForm(text)) || "value";
    const name = names.take(isCredentialName(wanted) ? "name" : wanted);
    const printedBy = isCaptured && printer ? { command: printer, source } : undefined;
    const description =
      isChosen && !printedBy
        ? `Chosen from the output of step "${idOf(printer)}". It may differ on each run.`
        : undefined;
    const declared = printedBy
      ? type
      : { ...type, default: type.type === "integer" ? Number(text) : text, description };
    const ref = printedBy ? `steps.${idOf(printedBy.command)}.${name}` : `inputs.${name}`;
    const edits = new Map<KeptCommand, Edit[]>([...users].map((command) => [command, []]));
    for (const { command, word, from, to } of uses) edits.get(command)?.push(...replacing(word, from, to, markOf(ref)));
    const value = { ref, name, text, isSet, declared, printedBy, edits };
    desk.values.set(ref, declared);
    const unfit = [...users].find((command) => !keepsMeaning(command, value, desk));
    if (!unfit && description)
      desk.note(
        "review",
        uses[0]?.command.entry,
        `${shown(text)} came from earlier output, but rbk cannot tell how it was chosen: give the input "${name}" with each run, or capture it`,
      );
    if (!unfit) found.push(value);
    else {
      desk.values.delete(ref);
      desk.note(
        "changed",
        unfit.entry,
        `${shown(text)} stays as it was typed, since a value in its place could change what ${shown(unfit.command)} does`,
      );
    }
  }
  return found;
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
  if (/^[\d.]{7,15}$/.test(text)) return "address";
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

/** The uses of each text that mean the same thing. */
function groupsOf(commands: KeptCommand[], desk: Desk): Group[] {
  const byText = new Map<string, Use[]>();
  const textOf = ({ word, from, to }: Place) => word.text.slice(from, to);
  const claimed = new Set<Literal>();
  const labels = new Map<string, string>();
  for (const command of commands) {
    const { invocations, commands: simples, isBroken } = desk.read(command.command);
    const isMove = (program: string) => /^(?:cd|pushd|source|\.|sleep|export|alias|unset|umask)$/.test(program);
    const settings = simples.flatMap(({ words, assignments }) =>
      words[0]?.text === "export" ? words.slice(1) : words[0] ? [] : assignments,
    );
    const assigned = settings.flatMap((word): Place[] => {
      const name = /^\w+(?==)/.exec(word.text)?.[0];
      return name && !SETTING.test(name) ? [{ word, from: name.length + 1, to: word.text.length, name }] : [];
    });
    for (const place of isBroken
      ? []
      : [...assigned, ...invocations.filter(({ program }) => !isMove(program)).flatMap(placesIn)]) {
      const text = textOf(place);
      if (!PLAIN_VALUE.test(text) || /^\/(?:dev\/(?:null|std\w+|zero))?$/.test(text)) continue;
      claimed.add(place.word);
      if (!byText.has(text)) byText.set(text, []);
      byText.get(text)?.push({ ...place, command });
    }
  }
  for (const command of commands)
    for (const [text, name] of idsIn(command, desk))
      if (!byText.has(text)) {
        byText.set(text, []);
        if (name) labels.set(text, name);
      }
  for (const command of commands)
    for (const use of mentionsIn(command, byText, claimed, desk)) byText.get(textOf(use))?.push(use);

  return [...byText].flatMap(([text, uses]) => {
    const names = [...new Set(uses.flatMap(({ name }) => name ?? []))];
    // A small number, or a text with two meanings, is followed only where its meaning is given.
    const isSplit =
      isNumber(text) ||
      (names.length > 1 && !isGenerated(text) && !uses.some(({ command }) => onlySets(command.command, desk)));
    return isSplit
      ? names.map((name) => ({ text, name, uses: uses.filter((use) => use.name === name) }))
      : [{ text, name: names[0] ?? labels.get(text), uses }];
  });
}

/** The numbers and ids within scripts and queries, each with the column or the key that it is compared to. */
function* idsIn({ command }: KeptCommand, desk: Desk): Generator<[string, string | undefined]> {
  for (const { text } of desk.read(command).literals)
    for (const [, name, id = ""] of /\s/.test(text)
      ? text.matchAll(/(?:\b(\w{1,40}) ?= ?'?|[( '])(\d{4,}|[a-z]*-?[\da-f]{8}[\da-f-]*)(?![\w./:@+-])/g)
      : [])
      if (isGenerated(id)) yield [id, name];
}

/** Where a known text also stands: as the start of a path, after a `=`, or within a script or a query. */
function* mentionsIn(
  command: KeptCommand,
  known: Map<string, Use[]>,
  claimed: Set<Literal>,
  desk: Desk,
): Generator<Use> {
  const { literals, commands } = desk.read(command.command);
  const files = new Set(commands.flatMap((simple) => simple.files));
  const operation = new Set(
    desk
      .analyze(command.command)
      .commands.flatMap(({ program, subcommand = "" }) => [program, ...subcommand.split(" ")]),
  );
  for (const word of literals) {
    const { text } = word;
    const isScript = /\s/.test(text);
const isQuery = /\b(?:select|insert|update|delete|alter|create|drop|grant|show)\s/i.test(text) && desk.analyze(command.command).commands.some(({ program }) => SQL_CLIENT.test(program));
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      const [before = "", after = ""] = [text[index - 1], text[index + token.length]];
      if (before === UNKNOWN || before === "$" || before === "~" || after === UNKNOWN || after === "=") continue;
      // In a query, a plain word outside quotes is a keyword or the name of a table.
if (isQuery && before !== "'" && /^[a-z_]+$/i.test(token)) continue;
const folder = token.startsWith("/") &&
        [...indexesOf(token, "/")]
          .map((at) => token.slice(0, at))
          .find((head) => known.has(head) && (known.get(head) as Use[]).length > 1);
      const isKnown = known.has(token) && !operation.has(token) && !isNumber(token) && !/[*?[{]/.test(before + after);
      const isOwn = claimed.has(word) && token === text;
      if (
        isKnown &&
        !isOwn &&
        (isScript ||
          files.has(word) ||
          (before === "=" && !claimed.has(word)) ||
          (before === "=" &&
            /^\w+=/.test(text) &&
            !known.get(token)?.some((use) => use.word === word) &&
            !known.has(text)))
      )
        yield { word, from: index, to: index + token.length, command };
      else if (folder && !(isOwn && (known.get(token) as Use[]).length > 1))
        yield { word, from: index, to: index + folder.length, command };
    }
  }
}
