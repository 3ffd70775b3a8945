// The words of a command line as their programs get them, with the place in the line of each character.
import { forEachChild, parse, type SyntaxNode, type Word, type WordPart } from "unbash";

/** Stands for what only a run can tell: an expansion, or a value that was put in already. */
export const UNKNOWN = "\0";
/** A ref or a secret's name, between two NULs, which no command can hold. */
export const MARK = /\0([^\0]*)\0/g;
export const markOf = (name: string): string => `\0${name}\0`;

type Quoting = "bare" | "single" | "double" | "ansi" | "document";

export interface Literal {
  text: string;
  /** One for each unit of `text`. */
  places: { start: number; end: number; quoting: Quoting }[];
  /** The shell may turn it into the names of files, or into several words. */
  isPattern: boolean;
}

export interface SimpleCommand {
  /** The program and its arguments. */
  words: Literal[];
  /** Each as `NAME=value`, before a program or alone. */
  assignments: Literal[];
  /** Here-documents and here-strings. */
  inputs: Literal[];
  /** The targets of other redirections. */
  files: Literal[];
  /** The next stage of its pipeline. */
  feeds?: SimpleCommand;
  isFed: boolean;
}

export interface Line {
  /** In the order of the text, outer ones first. */
  commands: SimpleCommand[];
  /** All of the commands' words, and those of loops and tests. */
  literals: Literal[];
  isBroken: boolean;
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

const ESCAPE: Partial<Record<Quoting, RegExp>> = { bare: /./s, double: /[$`"\\\n]/, document: /[$`\\\n]/ };

export function readLine(command: string): Line {
  const source = command.replace(MARK, (mark) => UNKNOWN.repeat(mark.length));
  const line: Line = { commands: [], literals: [], isBroken: false };
  const owners = new Map<SyntaxNode, SimpleCommand>();

  const literal = (fill: (into: Literal) => void): Literal => {
    const made: Literal = { text: "", places: [], isPattern: false };
    fill(made);
    line.literals.push(made);
    return made;
  };
  const put = (into: Literal, text: string, start: number, end: number, quoting: Quoting) => {
    into.text += text;
    for (let unit = 0; unit < text.length; unit++) into.places.push({ start, end, quoting });
  };
  const copy = (into: Literal, from: number, to: number, quoting: Quoting, escapes = ESCAPE[quoting]) => {
    for (let at = from; at < to; at++) {
      const start = at;
      if (source[at] === "\\" && at + 1 < to && escapes?.test(source.charAt(at + 1))) at++;
      if (at === start || source[at] !== "\n") put(into, source.charAt(at), start, at + 1, quoting);
    }
  };
  const addPart = (into: Literal, part: WordPart | Word, quoting: Quoting): void => {
    const { pos, end } = part;
    // Inside backticks, the parser's places are those of the text without its backslashes.
    if (source.slice(pos, end) !== part.text) {
      line.isBroken = true;
      put(into, UNKNOWN, pos, end, quoting);
    } else if (part.type === "Word" && part.parts) for (const inner of part.parts) addPart(into, inner, quoting);
    else if (part.type === "DoubleQuoted") for (const inner of part.parts) addPart(into, inner, "double");
    else if (part.type === "SingleQuoted") copy(into, pos + 1, end - (part.text.endsWith("'") ? 1 : 0), "single");
    else if (part.type === "AnsiCQuoted") {
      if (part.text.includes("\\")) put(into, part.value, pos + 2, end - 1, "ansi");
      else copy(into, pos + 2, end - 1, "ansi");
    } else if (/^(Word|Literal|Glob|BraceExpansion)$/.test(part.type)) {
      into.isPattern ||= part.type === "Glob" || part.type === "BraceExpansion";
      copy(into, pos, end, quoting);
    } else put(into, UNKNOWN, pos, end, quoting);
  };

  const visit = (node: SyntaxNode, parent?: SyntaxNode): void => {
    const owner = parent && owners.get(parent);
    if (node.type === "Command") {
      const made: SimpleCommand = { words: [], assignments: [], inputs: [], files: [], isFed: false };
      owners.set(node, made);
      line.commands.push(made);
    } else if (node.type === "Assignment") {
      const { value } = node;
      const made = literal((into) => {
        copy(into, node.pos, value.pos, "bare");
        if (value.type === "Word") addPart(into, value, "bare");
      });
      (owner?.words.length ? owner.words : owner?.assignments)?.push(made);
    } else if (node.type === "HereDoc") {
      const { body, delimiter } = node;
      const made = literal((into) => {
        if (delimiter?.quoted) copy(into, body.pos, body.end, "document", /$^/);
        else if (body.parts) for (const part of body.parts) addPart(into, part, "document");
        else copy(into, body.pos, body.end, "document");
      });
      owner?.inputs.push(made);
    } else if (node.type === "Redirect" || node.type === "HereString") {
      const { target } = node;
      const made = target && literal((into) => addPart(into, target, "bare"));
      if (made && !(node.operator.endsWith("&") && /^[\d-]$/.test(made.text)))
        (node.type === "HereString" ? owner?.inputs : owner?.files)?.push(made);
    } else if (node.type === "Word" && !/^(Assignment|Redirect|HereString)$/.test(parent?.type ?? "")) {
      const made = literal((into) => addPart(into, node, "bare"));
      owner?.words.push(made);
    }
    forEachChild(node, (child) => void visit(child, node));
    if (node.type !== "Pipeline") return;
    for (const [index, stage] of node.commands.slice(1).entries()) {
      const [before, after] = [owners.get(node.commands[index] as SyntaxNode), owners.get(stage)];
      if (before) before.feeds = after;
      if (after) after.isFed = true;
    }
  };

  try {
    const script = parse(source);
    visit(script);
    line.isBroken ||= (script.errors?.length ?? 0) > 0;
  } catch {
    // Too deep for the parser.
    line.isBroken = true;
  }
  return line;
}

/** The edits that put `text` in the place of some characters of a word. Quotes between them stay. */
export function replacing({ places }: Literal, from: number, to: number, text: string): Edit[] {
  const [first, last] = [places[from], places[to - 1]];
  // The characters of a `$'…'` with escapes share one place.
  if (!first || !last || places[from - 1]?.start === first.start || places[to]?.start === last.start) return [];
  const own = places.slice(from, to).filter((place, index, all) => place.start !== all[index - 1]?.start);
  return own.map(({ start, end }, index) => ({ start, end, text: index === 0 ? text : "" }));
}

/** Of edits that overlap, the first in the text holds. */
export function edited(source: string, edits: Edit[]): string {
  let [text, at] = ["", 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    if (edit.start < at) continue;
    text += source.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return text + source.slice(at);
}

export function* indexesOf(text: string, part: string): Generator<number> {
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) yield at;
}

const WRAPPER = /^(sudo|doas|env|time|nice|ionice|nohup|command|stdbuf|timeout)$/;
const WRAPPER_OPTION = /^-[ugncsk]$|^-[iHE]+u$|^--(user|group)$/;

/** The words from the program on, without `sudo` and its like. The program has no folder. */
export function unwrapped({ words }: SimpleCommand): { program: string; args: Literal[] } {
  let at = 0;
  while (WRAPPER.test(words[at]?.text ?? "")) {
    let next = at + 1;
    while (/^-|^\w+=|^\d+[smh]?$/.test(words[next]?.text ?? ""))
      next += WRAPPER_OPTION.test(words[next]?.text ?? "") ? 2 : 1;
    if (next >= words.length) break;
    at = next;
  }
  return { program: words[at]?.text.replace(/^.*\//s, "") ?? "", args: words.slice(at + 1) };
}
