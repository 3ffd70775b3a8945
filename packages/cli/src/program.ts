import { Command, Help, type Option } from "commander";
import { closest, didYouMean, printable, quote, series } from "rbk/validator";
import { overview } from "./overview.js";

export const pathOf = (command: Command): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

const subcommandOf = (command: Command, word = ""): Command | undefined =>
  command.commands.find((other) => other.name() === word || other.alias() === word);

const WHERE_TO_FIND: Record<string, string> = {
  run: "; `rbk status` lists the runs",
  runbook: "; `rbk list` lists the runbooks",
};

/** Commander's complaints, in the words of rbk's own. */
const REWORDINGS: [RegExp, (...parts: string[]) => string][] = [
  [/^unknown (option|command) '(.*)'$/s, (kind, word) => `unknown ${kind} ${quote(word)}`],
  [/^missing required argument '(.*)'$/, (name) => `<${name}> is missing${WHERE_TO_FIND[name] ?? ""}`],
  [/^option '.*(--\S+) (<.*>)' argument missing$/, (flag, value) => `${flag} needs its ${value}`],
  [/^required option '(.*)' not specified$/, (flag) => `${flag} is missing`],
  [
    /^option '(--[^ ']+).*' cannot be used with option '(--[^ ']+).*'$/,
    (one, other) => `${one} cannot go with ${other}`,
  ],
  [
    /^option '[^']*(--\S+) <[^']*>' argument '(.*)' is invalid\. (.*)$/s,
    (flag, value, cure) => `${flag} cannot be ${quote(value)}; ${cureOf(cure)}`,
  ],
  [
    /^command-argument value '(.*)' is invalid for argument '(\w+)'\. (.*)$/s,
    (value, name, cure) => `<${name}> cannot be ${quote(value)}; ${cureOf(cure)}`,
  ],
  [
    /^too many arguments.* Expected (\d+) .* got (\d+)\.$/,
    (most, given) => `too many arguments: it takes ${most === "0" ? "none" : most}, and got ${given}`,
  ],
];

const cureOf = (text: string) =>
  text.replace(/^Allowed choices are (.*)\.$/, (_, list: string) => `give ${series(list.split(", "), "or")}`);

function reworded(complaint: string): string {
  const [, text = "", meant] = /^error: (.*?)(?:\n\(Did you mean (?:one of )?([\w-]+).*\?\))?$/s.exec(complaint) ?? [];
  for (const [pattern, say] of REWORDINGS) {
    const match = pattern.exec(text);
    if (match) return say(...match.slice(1)) + didYouMean(meant);
  }
  return text;
}

/** `path=/var` and `--path /var` are the two ways in which people try to give an input. */
function inputHint(command: Command, complaint: string): string {
  const isStray = /^error: (too many arguments|unknown option '--)/.test(complaint) && !/Did you mean/.test(complaint);
  return isStray && command.options.some(({ long }) => long === "--input")
    ? "; if that is an input, give --input name=value"
    : "";
}

const sentence = (text: string) => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

function withFacts(description: string, choices: readonly string[] | undefined, byDefault: unknown): string {
  const listed = choices ? `: ${series(choices, "or")}` : "";
  return `${description}${listed}${byDefault === undefined ? "" : ` (default: ${byDefault})`}`;
}

/** A command that helps and complains as every other does. */
export class Program extends Command {
  override createCommand(name?: string): Command {
    return new Program(name);
  }

  override createHelp(): Help {
    return Object.assign(new Help(), HELP);
  }

  override error(complaint: string, options?: { code?: string }): never {
    // A slip in a subcommand's name arrives as an argument of the default one.
    const siblings = this.parent?.parent && options?.code === "commander.excessArguments" ? this.parent.commands : [];
    const meant = closest(
      this.args[0] ?? "",
      siblings.map((sibling) => sibling.name()),
    );
    const text = meant
      ? `unknown command ${quote(this.args[0])}${didYouMean(meant)}`
      : reworded(complaint) + inputHint(this, complaint);
    const helped = meant ? (this.parent as Command) : this;
    return super.error(printable(`rbk: ${text}\nSee \`${pathOf(helped)} --help\`.`), options);
  }
}

const HELP: Partial<Help> = {
  formatHelp: (command, helper) =>
    command.parent ? Help.prototype.formatHelp.call(helper, command, helper) : overview(command),
  commandUsage: (command) => `${pathOf(command)} ${command.usage()}`,
  commandDescription: (command) => sentence(command.description()),
  subcommandTerm: (command) => command.name(),
  optionDescription: ({ description, argChoices, defaultValue, defaultValueDescription }: Option) =>
    withFacts(description, argChoices, defaultValueDescription ?? defaultValue),
  argumentDescription: ({ description, argChoices, defaultValue }) => withFacts(description, argChoices, defaultValue),
};

/** `rbk help a b` is `rbk a b --help`, and a command that does not exist has no help. */
export function withHelpAsFlag(program: Command, words: string[]): string[] {
  const isHelp = words[0] === "help";
  const [name, next] = isHelp ? words.slice(1) : words;
  if (name !== undefined && name !== "help" && !name.startsWith("-") && !subcommandOf(program, name)) return [name];
  if (!isHelp) return words;
  const command = subcommandOf(program, name);
  // Only names are kept: after `--reason` or `--`, `--help` would be a value, and the command would run.
  const names = [command, command && subcommandOf(command, next)].flatMap((found) => found?.name() ?? []);
  return [...names, "--help"];
}
