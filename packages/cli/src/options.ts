// What several commands take. The name in a value's brackets says what kind it is, and completion goes by that name.
import { type Command, InvalidArgumentError, Option } from "commander";
import { FORMATS, parseDuration, series } from "rbk/validator";

export const RUNBOOK = "a file, a folder, std/<id>, an id or a number";
export const RUNBOOKS = "files, folders to search, std/<id>, ids or numbers";
export const RUN = "a run's id, or an end of it that only one run has";
export const NEW_ID = "lower-case words and digits, joined by hyphens";

export const repeatable = (flags: string, description: string): Option =>
  new Option(flags, `${description} (repeatable)`).argParser((value, earlier: string[] = []) => [...earlier, value]);

export const wholeNumber =
  (least: number, most?: number) =>
  (text: string): number => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least && Number(text) <= (most ?? Infinity)) return Number(text);
    throw new InvalidArgumentError(`give a whole number${most ? ` from ${least} to ${most}` : `, ${least} or more`}`);
  };

/** In milliseconds. */
export function duration(text: string): number {
  const ms = parseDuration(text);
  if (ms === undefined) throw new InvalidArgumentError("give a duration such as 40s, 12h or 30d");
  return ms;
}

export const fromOption = (): Option =>
  new Option("--from <format>", "the format of a Markdown runbook, where its marks do not tell").choices(FORMATS);

export const profileOption = (description: string): Option =>
  new Option("--profile <profile>", description).choices(["R0", "R1", "R2"]);

export const inputOption = (): Option => repeatable("--input <name=value>", "give an input, or one item of a list");

export const allowOption = (): Option =>
  repeatable("--allow <capability>", "allow a capability; * stands for any text");

export const onlyApprovedOption = (): Option =>
  new Option("--only-approved", "let an agent start only what `rbk versions` has approved on this machine");

export const dryRunOption = (description = "say what would change, and change nothing"): Option =>
  new Option("--dry-run", description);

export const codeOption = (): Option => new Option("--code <code>", "the code that was shown with what you approve");

/** Either spelling is taken, since no one recalls which command has which. `name` is the one that is recorded. */
export const whyOption = (name: "note" | "reason"): Option =>
  new Option(name === "note" ? "--reason, --note <text>" : "--note, --reason <text>", "record why");

export const outFolderOption = (description = "make its folder in this one (default: the current one)"): Option =>
  new Option("-o, --out <folder>", description).argParser((folder) => {
    if (folder === "-" || folder === "") throw new InvalidArgumentError("give a folder, since it writes several files");
    return folder;
  });

export const outFileOption = (): Option =>
  new Option("-o, --out <file>", "write to this file, and not to standard output");

/** Not `--env-file`: Node acts on that flag itself, wherever it stands, and obeys NODE_OPTIONS in the file. */
export const withPolicy = (command: Command): Command =>
  command
    .addOption(allowOption())
    .addOption(repeatable("--deny <capability>", "deny a capability, whatever allows it"))
    .option("--dotenv <file>", "read more variables, such as secrets, from a file of NAME=value lines");

/**
 * Adds `--format`, and `--json` as short for `--format json`. Whichever is given, the command gets both.
 * The first format is the default. It is for people, and answers to both `text` and `pretty`.
 */
export function withFormats(command: Command, formats: readonly [string, ...string[]] = ["text", "json"]): Command {
  const parse = (name: string) => {
    if (name === "text" || name === "pretty") return formats[0];
    if (formats.includes(name)) return name;
    throw new InvalidArgumentError(`give ${series(formats, "or")}`);
  };
  return command
    .addOption(new Option("--format <format>", "how to print it").choices(formats).argParser(parse).default(formats[0]))
    .option("--json", "short for --format json")
    .hook("preAction", () => {
      const { json, format } = command.opts();
      if (json && format !== "json" && command.getOptionValueSource("format") !== "default")
        command.error(`error: --json cannot go with --format ${format}`);
      if (json || format === "json") command.setOptionValue("json", true).setOptionValue("format", "json");
    });
}
