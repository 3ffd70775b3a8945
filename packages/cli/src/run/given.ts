import { parse } from "dotenv";
import { InvalidFileError, quote, readDataFile, readSource, UsageError } from "rbk/validator";

interface Named {
  name: string;
  secret: boolean;
  list?: unknown;
}

/** Values from a file and from `name=value` flags, which win. A flag is visible to other users, so it cannot hold a secret. */
export function givenValues(
  flag: string,
  pairs: string[] = [],
  file: string | undefined,
  declared: readonly Named[],
  safer: string,
): Record<string, unknown> {
  const byName = new Map<string, string[]>();
  for (const pair of pairs) {
    const equals = pair.indexOf("=");
    if (equals < 1) throw new UsageError(`${flag} takes name=value, and one was given with no name or no "="`);
    const name = pair.slice(0, equals);
    byName.set(name, [...(byName.get(name) ?? []), pair.slice(equals + 1)]);
  }
  const entries = [...byName].map(([name, values]) => {
    const spec = declared.find((other) => other.name === name);
    if (spec?.secret)
      throw new UsageError(
        `${quote(name)} is a secret, and ${flag} would show it to other users and in your shell's history; ${safer}`,
      );
    if (spec && !spec.list && values.length > 1)
      throw new UsageError(`${flag} gives ${quote(name)} more than once, and it is not a list`);
    return [name, values.length === 1 ? values[0] : values];
  });
  return { ...(file === undefined ? {} : readDataFile(file)), ...Object.fromEntries(entries) };
}

/** These say where rbk finds its policy and its runs, and such a file often comes with a repository. */
const OWN_VARIABLES = /^(RBK_.*|XDG_(CONFIG|STATE)_HOME|HOME)$/;

/** The environment, with what an env file adds to it. A variable that is already set stays as it is. */
export function environmentWith(file: string | undefined): NodeJS.ProcessEnv {
  if (file === undefined) return process.env;
  let text: string;
  try {
    text = readSource(file).text.replace(/^\ufeff/, "");
  } catch (error) {
    // Its lines hold secrets, so none is quoted.
    throw error instanceof InvalidFileError ? new InvalidFileError(error.diagnostics, []) : error;
  }
  refuseUnclearLines(file, text);
  const variables = parse(text);
  const own = Object.keys(variables).find((name) => OWN_VARIABLES.test(name));
  if (own)
    throw new UsageError(
      `${file} sets ${own}, which an env file may not; remove it, and set it in your shell if you mean it`,
    );
  return { ...variables, ...process.env };
}

const VALUE = /'[^']*'|"(?:\\[\s\S]|[^"\\])*"|`[^`]*`|[^\s'"`#][^\s#]*(?:[^\S\r\n]+[^\s#]+)*/.source;
const STATEMENT = new RegExp(
  String.raw`[ \t]*(?:#.*|(?:export[ \t]+)?([\w.-]+)[ \t]*=(?:[ \t]*(?:${VALUE}))?(?:[ \t]+(?:#.*)?)?)?(?:\r\n?|\n|$)`,
  "y",
);

/** dotenv skips a line that it cannot read, and cuts a password short at a `#`, both in silence. */
function refuseUnclearLines(file: string, text: string): void {
  const names = new Set<string>();
  for (let offset = 0; offset < text.length; offset = STATEMENT.lastIndex) {
    STATEMENT.lastIndex = offset;
    const match = STATEMENT.exec(text);
    const name = match?.[1];
    if (!match || (name && names.has(name))) {
      const fault = match
        ? `${name} is set a second time; keep one`
        : /^.*[^\S \t\r\n]/.test(text.slice(offset))
          ? "this line holds a no-break or other special space; type an ordinary space in its place, or put the value in quotes"
          : "this line is not NAME=value; put a value that holds # or starts with a quote in quotes, and close them";
      throw new UsageError(`${file}:${text.slice(0, offset).split(/\r\n?|\n/).length}: ${fault}`);
    }
    if (name) names.add(name);
  }
}
