// The words after a cell's language.
import { compileRegex, regexFault } from "../../../values/regex.js";
import { closest, didYouMean, quote } from "../../../wording.js";
import type { Say } from "../notebook.js";
import type { Token } from "./cells.js";

/** Either plain text or an RE2 expression. */
export type Matcher = { contains: string } | { matches: string };

class Fault {
  constructor(readonly cure: string) {}
}

const NAME = /^[A-Za-z_]\w*$/;
const SYSTEMS = new Map(
  Object.entries({ win32: "windows win win32", linux: "linux", darwin: "macos mac osx darwin" }).flatMap(
    ([platform, names]) => names.split(" ").map((name) => [name, platform]),
  ),
);
const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000 };

const text = (value: string) => value || new Fault("give it a value");

export function seconds(value: string): number | undefined {
  return /^(?:\d+\.?|\d*\.\d+)s?$/.test(value) ? Math.ceil(Number.parseFloat(value) * 1000) : undefined;
}

function expression(value: string): { flags: string; source: string } | Fault | undefined {
  const [, source, given] = /^\/(.+)\/([imsu]*)$/.exec(value) ?? [];
  if (source === undefined) return undefined;
  const letters = [...new Set(given)].filter((letter) => letter !== "u").join("");
  const fault = regexFault(source);
  return fault ? new Fault(fault.help) : { flags: letters && `(?${letters})`, source };
}

function matcher(value: string): Matcher | Fault {
  const regex = expression(value);
  if (regex instanceof Fault) return regex;
  if (regex) return { matches: regex.flags + regex.source };
  return value === "" ? new Fault("give some text, or /an expression/") : { contains: value };
}

const TRIMMED = String.raw`(?s)^\s*(.*?)\s*$`;

function capture(value: string) {
  const [, variable = "", given] = /^([^:]*)(?::(.*))?$/.exec(value) ?? [];
  const regex = given === undefined ? { flags: "", source: TRIMMED } : expression(given);
  if (regex instanceof Fault) return regex;
  if (!regex || !NAME.test(variable)) return new Fault("write NAME, or NAME:/an expression/");
  const hasGroup = compileRegex(regex.source).re2.groupCount() > 0;
  return { variable, match: regex.flags + (hasGroup ? regex.source : `(${regex.source})`) };
}

function integer(least: number, most: number) {
  return (value: string) =>
    /^\d+$/.test(value) && Number(value) >= least && Number(value) <= most
      ? Number(value)
      : new Fault(`give a whole number from ${least} to ${most}`);
}

const READERS = {
  name: text,
  cwd: text,
  by: text,
  reason: String,
  host: text,
  src: text,
  section: text,
  lines: String,
  estimate: String,
  "kube-context": text,
  "approved-by": String,
  "approved-at": String,
  timeout: (value: string) => seconds(value) ?? new Fault("give seconds, such as 30 or 0.5"),
  expect: matcher,
  "expect-not": matcher,
  "expect-exit": integer(0, 255),
  capture,
  "capture-secret": capture,
  retry: integer(1, 100),
  every(value: string) {
    const [, amount, unit = "s"] = /^(\d+(?:\.\d+)?)(ms|s|m)?$/.exec(value) ?? [];
    const ms = Math.ceil(Number(amount) * (UNITS[unit] as number));
    return ms <= 3_600_000 ? ms : new Fault("give a pause of at most an hour, such as 500ms, 15s or 2m");
  },
  os(value: string) {
    const platforms = value.split(",").map((name) => SYSTEMS.get(name.trim().toLowerCase()));
    return platforms.includes(undefined) ? new Fault("list some of linux, macos and windows") : (platforms as string[]);
  },
};

const FLAGS = [
  "skip",
  "continue-on-error",
  "confirm",
  "no-confirm",
  "terminal",
  "proposed",
  "ready",
  "setup",
  "teardown",
] as const;
type Flag = (typeof FLAGS)[number];
type Readers = typeof READERS;

export type Options = { [Key in keyof Readers]?: Exclude<ReturnType<Readers[Key]>, Fault> } & {
  [Key in Flag]?: true;
} & {
  env: Record<string, string>;
  captures: { variable: string; match: string; secret?: boolean }[];
};

const isFlag = (key: string): key is Flag => (FLAGS as readonly string[]).includes(key);

export const isOption = ({ key, value }: Token): boolean =>
  value === undefined ? isFlag(key) : Object.hasOwn(READERS, key) || key.startsWith("env.");

export function readOptions(tokens: Token[], say: Say): Options {
  const options: Options = { env: {}, captures: [] };
  for (const token of tokens) {
    const { key, value = "" } = token;
    const refuse = (cure: string) => say("error", token, `the cell option ${key} cannot be ${quote(value)}`, cure);
    if (isFlag(key)) {
      if (token.value === undefined) options[key] = true;
      else refuse(`it takes no value: write ${key} alone`);
    } else if (key.startsWith("env.")) {
      if (NAME.test(key.slice(4)) && token.value !== undefined) options.env[key.slice(4)] = value;
      else refuse("write env.NAME=value");
    } else if (Object.hasOwn(READERS, key)) {
      const read = READERS[key as keyof Readers](value);
      if (read instanceof Fault) refuse(read.cure);
      else if (typeof read === "object" && "variable" in read)
        options.captures.push({ ...read, secret: key === "capture-secret" || undefined });
      else Object.assign(options, { [key]: read });
    } else {
      const slip = didYouMean(closest(key, [...FLAGS, ...Object.keys(READERS)]));
      say(
        "unsupported",
        token,
        `there is no cell option ${quote(key)}${slip}`,
        "it is ignored; correct it or remove it",
      );
    }
  }
  return options;
}
