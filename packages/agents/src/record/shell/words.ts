// What a typed command means only in the shell that it was typed in.
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";

/** Flags that make a program nicer at a terminal. In a step, `rm -i` would get no answer and remove nothing. */
const COMFORT = /^(--colou?r(=\w+)?|--interactive(=\w+)?)$/;
const ASKS_FIRST = /^(rm|cp|mv|ln) -[iI]v?$/;

function commandsIn(text: string): Command[] {
  const commands: Command[] = [];
  const pending: SyntaxNode[] = [parse(text)];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === "Command") commands.push(node);
    forEachChild(node, (child) => void pending.push(child));
  }
  // Inside backquotes a place can be one of another text.
  return commands.filter(({ name }) => !name || text.startsWith(name.text, name.pos));
}

export const programsIn = (text: string): string[] => commandsIn(text).flatMap(({ name }) => name?.value ?? []);

function withoutComforts(name: string, value: string): string {
  if (ASKS_FIRST.test(value) && value.startsWith(`${name} `)) return name;
  const words = value.split(" ");
  return words[0] === name ? words.filter((word) => !COMFORT.test(word)).join(" ") : value;
}

/** The command as a shell with no aliases must be given it. */
export function expandAliases(text: string, aliases: ReadonlyMap<string, string>): string {
  if (aliases.size === 0) return text;
  const edits: { pos: number; end: number; value: string }[] = [];
  for (const { name, args } of commandsIn(text))
    for (const word of name ? [name, ...args] : []) {
      const alias = text.slice(word.pos, word.end);
      const value = aliases.get(alias);
      if (value === undefined) break;
      const others = new Map([...aliases].filter(([other]) => other !== alias));
      edits.push({ pos: word.pos, end: word.end, value: expandAliases(withoutComforts(alias, value).trim(), others) });
      // After an alias such as `sudo `, the next word may be one too.
      if (!/[ \t]$/.test(value)) break;
    }
  return edits
    .sort((a, b) => b.pos - a.pos)
    .reduce((result, { pos, end, value }) => result.slice(0, pos) + value + result.slice(end), text);
}

/** The value of each `NAME=value` in it. */
export const assignedIn = (text: string): string[] =>
  [...text.matchAll(/\b[A-Za-z_]\w*=(?:'([^']*)'|"([^"$`]*)"|([^\s;&|'"$`()]+))/g)].map(
    ([, single, double, bare]) => single ?? double ?? bare ?? "",
  );
