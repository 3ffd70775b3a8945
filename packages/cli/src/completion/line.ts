import type { Argument, Command, Option } from "commander";

/** What has been typed, read by the commands' own definitions. */
export interface Line {
  command: Command;
  /** The arguments before the cursor, by the name that the command gives them. */
  named: Map<string, string>;
  /** The options before the cursor that took a value, with it. */
  values: [Option, string][];
  /** What the word at the cursor is a value of. */
  slot?: Option | Argument;
  /** The word at the cursor, less `before`. */
  word: string;
  /** `--flag=`, if the word starts so. */
  before: string;
  subcommands: readonly Command[];
  options: readonly Option[];
}

const visible = (command: Command) => command.createHelp().visibleCommands(command);

const optionNamed = (command: Command, flag: string) =>
  command.options.find(({ long, short }) => flag === long || flag === short);

export function lineOf(program: Command, typed: string[]): Line {
  const earlier = typed.slice(0, -1);
  const word = typed.at(-1) ?? "";
  const isHelp = earlier[0] === "help";
  if (isHelp) earlier.shift();

  let command = program;
  let subcommands = visible(command);
  while (earlier.length > 0) {
    const next = subcommands.find((other) => other.name() === earlier[0] || other.alias() === earlier[0]);
    if (!next) break;
    earlier.shift();
    command = next;
    subcommands = visible(command);
  }
  if (earlier.length > 0) subcommands = [];
  // Below the top, the first subcommand is the default.
  if (command !== program) command = command.commands[0] ?? command;

  const line: Line = { command, named: new Map(), values: [], word, before: "", subcommands, options: [] };
  if (isHelp) return line;
  let count = 0;
  let takesOptions = true;
  let open: Option | undefined;
  const { registeredArguments: all } = command;
  const nextArgument = () => all[count] ?? (all.at(-1)?.variadic ? all.at(-1) : undefined);
  for (const text of earlier) {
    if (open) {
      line.values.push([open, text]);
      open = undefined;
    } else if (takesOptions && text === "--") takesOptions = false;
    else if (takesOptions && /^-./.test(text)) {
      const [flag, value] = splitFlag(text);
      const option = optionNamed(command, flag);
      if (option && value !== undefined) line.values.push([option, value]);
      else if (option?.required) open = option;
    } else {
      line.named.set(nextArgument()?.name() ?? "", text);
      count++;
    }
  }

  if (open) return { ...line, slot: open };
  const options = command.createHelp().visibleOptions(command);
  if (!takesOptions || !word.startsWith("-")) {
    const slot = nextArgument();
    return { ...line, slot, options: slot || subcommands.length > 0 || !takesOptions ? [] : options };
  }
  const [flag, value] = splitFlag(word);
  if (value === undefined) return { ...line, subcommands: [], options };
  return { ...line, subcommands: [], slot: optionNamed(command, flag), word: value, before: `${flag}=` };
}

function splitFlag(text: string): [flag: string, value?: string] {
  const equals = text.indexOf("=");
  return equals < 0 ? [text] : [text.slice(0, equals), text.slice(equals + 1)];
}
