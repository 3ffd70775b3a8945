// Reading and validating std/ would be most of the time of a listing, so the build does it, into dist/std.json.
// What it found is used only for a file that still has the very same text, and under settings that cannot alter it.
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { InvalidFileError } from "../diagnostic.js";
import { findRunbooks, packageRoot } from "../files/find.js";
import { FileValidator, type LoadOptions, resolveFile } from "../files/load.js";
import { libraryNameOf, within } from "../files/names.js";
import { readSource } from "../files/read-source.js";
import { type Settings, SettingsLoader } from "../settings.js";
import type { Resolver } from "../validator.js";
import { type Description, describe } from "./entry.js";
import { type Health, healthOf } from "./health.js";

interface Shipped {
  text: string;
  description: Description;
  /** Absent unless it is valid under each profile, and calls only `std/<id>`. */
  health?: Health;
  /** What it calls, however deep. */
  callees: string[];
}

let shipped: Partial<Record<string, Shipped>> | undefined;

export const stdFiles = (): string[] =>
  findRunbooks(join(packageRoot(), "std")).files.filter((file) => basename(file) === "runbook.yaml");

export const shippedDescription = (file: string): Description | undefined =>
  structuredClone(unchanged(file)?.description);

export function shippedHealth(file: string, options: LoadOptions & { settings: SettingsLoader }): Health | undefined {
  const known = options.from || options.resolve ? undefined : unchanged(file);
  if (!known || unlessInvalid(() => options.settings.forFolders(dirname(file)))?.programs.length !== 0)
    return undefined;
  const isAsShipped = (name: string) => {
    const callee = resolveFile(name, file);
    return "text" in callee && libraryNameOf(callee.file) === name && callee.text === shipped?.[name]?.text;
  };
  return known.callees.every(isAsShipped) ? known.health : undefined;
}

function unchanged(file: string): Shipped | undefined {
  const name = libraryNameOf(file);
  if (name === undefined) return undefined;
  shipped ??= readSummary();
  const known = shipped?.[name];
  return known && known.text === unlessInvalid(() => readSource(file).text) ? known : undefined;
}

function readSummary(): typeof shipped {
  const built = join(packageRoot(), "dist");
  // Code that runs from its source may judge otherwise than the last build did.
  if (within(built, fileURLToPath(import.meta.url)) === undefined) return {};
  try {
    return JSON.parse(readFileSync(join(built, "std.json"), "utf8"));
  } catch {
    return {};
  }
}

function unlessInvalid<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InvalidFileError) return undefined;
    throw error;
  }
}

/** The settings of whoever builds the package have no say. */
class NoSettings extends SettingsLoader {
  override forFolders(): Settings {
    return super.forFolders();
  }
}

export function summarizeStd(): string {
  const settings = new NoSettings({ XDG_CONFIG_HOME: "/dev/null" });
  const summarize = (file: string): Shipped => {
    const callees = new Set<string>();
    const resolve: Resolver = (reference, from) => {
      callees.add(reference);
      const callee = resolveFile(reference, from);
      return "text" in callee && libraryNameOf(callee.file) === reference ? callee : { fault: "it is not in std" };
    };
    const under = (profile: LoadOptions["profile"]) =>
      healthOf(file, new FileValidator({ profile, settings, resolve }));
    const [first, ...others] = [under("R0"), under("R1"), under("R2")];
    const health = first.valid && others.every((other) => other.valid && other.risk === first.risk) ? first : undefined;
    return { text: readSource(file).text, description: describe(file), health, callees: [...callees] };
  };
  return JSON.stringify(Object.fromEntries(stdFiles().map((file) => [libraryNameOf(file), summarize(file)])));
}
