// Each text that could be a value, with all the places where it means the same thing.
import type { Desk, KeptCommand } from "./desk.js";
import { indexesOf, type Literal, UNKNOWN } from "./literals.js";
import { onlySets } from "./sift.js";
import { type Place, placesIn, SQL_CLIENT } from "./value-names.js";

export type Use = Place & { command: KeptCommand };

export interface Group {
  text: string;
  name: string | undefined;
  uses: Use[];
}

export const TOKEN = /[\w./:@+-]+/g;
const PLAIN_VALUE = /^[\p{L}\d_/][\p{L}\d_./:@=,+-]{0,200}$/u;
const NO_FILE = /^\/(?:dev\/(?:null|std\w+|zero))?$/;
/** They steer the shell, or say how to print. */
const SETTING = /^(?:PATH|IFS|PS\d|HOME|LANG|LC_\w+|TZ|TERM|\w*PAGER|EDITOR|LD_\w+)$/;
const TAKES_NO_VALUES = /^(?:cd|pushd|source|\.|sleep|export|alias|unset|umask)$/;
/** A number or an id, and the column or the key that it is compared to. */
const ID_IN_SCRIPT = /(?:\b(\w{1,40}) ?= ?'?|[( '])(\d{4,}|[a-z]*-?[\da-f]{8}[\da-f-]*)(?![\w./:@+-])/g;
const MOST_FOLDERS = 20;

/** A name that a system made up, and will make up anew. */
export const isGenerated = (text: string): boolean =>
  /^\d{4,}$|^(?=.*\d)[\w.:-]{6,}$|-[bcdfghj-np-tv-xz]{5}$/.test(text) &&
  !/^\d{4}-\d\d-\d\d|^v?\d+(?:\.\d+){1,2}$|^\d+000$/.test(text);

const isSmallNumber = (text: string) => /^[\d.]{1,3}$/.test(text);
const textOf = ({ word, from, to }: Place) => word.text.slice(from, to);
const isScript = ({ text }: Literal) => /\s/.test(text);

/** Those with a name come first, and then the shortest, since a longer one may be built of them. */
export function groupsOf(commands: KeptCommand[], desk: Desk): Group[] {
  const byText = new Map<string, Use[]>();
  const labels = new Map<string, string | undefined>();
  const placed = new Map<Literal, string>();
  for (const command of commands) {
    for (const place of placesOf(command, desk)) {
      const text = textOf(place);
      if (!PLAIN_VALUE.test(text) || NO_FILE.test(text)) continue;
      placed.set(place.word, text);
      if (!byText.has(text)) byText.set(text, []);
      byText.get(text)?.push({ ...place, command });
    }
    for (const { text } of desk.read(command.command).literals.filter(isScript))
      for (const [, label, id = ""] of text.matchAll(ID_IN_SCRIPT))
        if (isGenerated(id)) labels.set(id, labels.get(id) ?? label);
  }
  for (const id of labels.keys()) if (!byText.has(id)) byText.set(id, []);
  const addAll = (find: (command: KeptCommand) => Iterable<Place>) => {
    for (const command of commands)
      for (const place of find(command)) byText.get(textOf(place))?.push({ ...place, command });
  };
  addAll((command) => mentionsIn(command, desk, (token, word) => byText.has(token) && placed.get(word) !== token));
  const repeated = new Set([...byText].flatMap(([text, uses]) => (uses.length > 1 ? text : [])));
  addAll((command) => piecesIn(command, desk, repeated));

  const groups = [...byText].flatMap(([text, uses]): Group[] => {
    const names = [...new Set(uses.flatMap(({ name }) => name ?? []))];
    const isOneThing = isGenerated(text) || uses.some(({ command }) => onlySets(command.command, desk));
    // A small number, or a text with two meanings, is followed only where its meaning is given.
    return isSmallNumber(text) || (names.length > 1 && !isOneThing)
      ? names.map((name) => ({ text, name, uses: uses.filter((use) => use.name === name) }))
      : [{ text, name: names[0] ?? labels.get(text), uses }];
  });
  const rank = ({ name, text }: Group) => (name ? 0 : text.length);
  return groups.sort((a, b) => rank(a) - rank(b));
}

function placesOf({ command }: KeptCommand, desk: Desk): Place[] {
  const { invocations, commands, isBroken } = desk.read(command);
  if (isBroken) return [];
  const settings = commands.flatMap(({ words, assignments }) =>
    words[0]?.text === "export" ? words.slice(1) : words[0] ? [] : assignments,
  );
  const assigned = settings.flatMap((word): Place[] => {
    const name = /^\w+(?==)/.exec(word.text)?.[0];
    return name && !SETTING.test(name) ? [{ word, from: name.length + 1, to: word.text.length, name }] : [];
  });
  return [...assigned, ...invocations.filter(({ program }) => !TAKES_NO_VALUES.test(program)).flatMap(placesIn)];
}

/** The tokens of a command that could hold a value, each with the characters around it. */
function* tokensIn({ command }: KeptCommand, desk: Desk) {
  const { literals, commands } = desk.read(command);
  const uses = desk.analyze(command).commands;
  const programs = new Set(commands.map(({ words }) => words[0]));
  const operation = new Set(uses.flatMap(({ program, subcommand = "" }) => [program, ...subcommand.split(" ")]));
  const hasClient = uses.some(({ program }) => SQL_CLIENT.test(program));
  for (const word of literals.filter((each) => !programs.has(each))) {
    const { text } = word;
    const isQuery = hasClient && /\b(?:select|insert|update|delete|alter|create|drop|grant|show)\s/i.test(text);
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      const [before = "", after = ""] = [text[index - 1], text[index + token.length]];
      if ([UNKNOWN, "$", "~"].includes(before) || after === UNKNOWN || after === "=" || operation.has(token)) continue;
      // In a query, a plain word outside quotes is a keyword or the name of a table.
      if (!isQuery || before === "'" || !/^[a-z_]+$/i.test(token)) yield { word, token, index, before, after };
    }
  }
}

/** Where a text stands by itself: within a script or a query, after a `=`, or as a redirection's file. */
function* mentionsIn(
  kept: KeptCommand,
  desk: Desk,
  isWanted: (token: string, word: Literal) => boolean,
): Generator<Place> {
  const files = new Set(desk.read(kept.command).commands.flatMap((simple) => simple.files));
  const scripts = new Set(desk.read(kept.command).literals.filter(isScript));
  for (const { word, token, index, before, after } of tokensIn(kept, desk)) {
    const standsAlone = (scripts.has(word) || files.has(word) || before === "=") && !/[*?[{]/.test(before + after);
    if (standsAlone && isWanted(token, word) && !isSmallNumber(token))
      yield { word, from: index, to: index + token.length };
  }
}

function* piecesIn(kept: KeptCommand, desk: Desk, known: ReadonlySet<string>): Generator<Place> {
  for (const { word, token, index } of tokensIn(kept, desk))
    for (const [from, to] of piecesOfPath(token, known)) yield { word, from: index + from, to: index + to };
}

/** A path, a file's name, a version or a numbered name does not turn up in another path by chance, as `api` or `1000` may. */
const isDistinct = (text: string) => /\p{L}.*[\d/]|\/.|.\.[a-z]+$|^\d+\.\d+\.\d/u.test(text) && text.length > 3;

/** The known runs of a path's parts, with or without their endings. */
function piecesOfPath(path: string, known: ReadonlySet<string>): [number, number][] {
  if (path.includes("://")) return [];
  const starts = [0, ...[...indexesOf(path, "/")].map((at) => at + 1)].slice(0, MOST_FOLDERS);
  // `1.4` is no piece of `1.4.1`.
  const ends = [...path.matchAll(/\/|(?<!\d)\.|\.(?!\d)|$/g)].map(({ index }) => index).slice(0, MOST_FOLDERS);
  return starts.flatMap((from) =>
    ends.flatMap((to): [number, number][] => {
      const piece = path.slice(from, Math.max(from, to));
      return piece !== path && known.has(piece) && isDistinct(piece) ? [[from, to]] : [];
    }),
  );
}
