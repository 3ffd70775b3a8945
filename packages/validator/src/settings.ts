import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { type DataPath, InvalidFileError, type RuleFinding } from "./diagnostic.js";
import { readSource } from "./files/read-source.js";
import { validate } from "./generated/settings-check.js";
import type { Settings as SettingsFile } from "./generated/settings-types.js";
import type { Profile } from "./model/draft.js";
import { RULES, type RuleId } from "./rules/registry.js";
import { shapeFaults } from "./shape/schema-errors.js";
import type { Programs } from "./shell/index.js";
import { Document } from "./source/document.js";
import { UsageError } from "./usage-error.js";
import { toDiagnostics } from "./validator.js";
import { regexFault } from "./values/regex.js";
import { closest, didYouMean, quote } from "./wording.js";

const PROJECT_FILE = "rbk.yaml";
const WORLD_WRITABLE = 0o002;

/** One source's `only_approved`. */
export type ApprovalLimit = NonNullable<SettingsFile["only_approved"]> & { origin: string };

export interface Settings {
  profile?: Profile;
  strict: boolean;
  /** Warnings that are switched off. */
  silenced: string[];
  programs: Programs[];
  /** RE2 patterns to mask, besides the built-in ones. */
  redact: string[];
  /** From the environment. No project narrows it. */
  allow: string[];
  /** From the user's file. It counts only for a capability that each of `projectAllow` has too. */
  userAllow: string[];
  projectAllow: string[][];
  deny: string[];
  /** A runbook must pass each. */
  onlyApproved?: ApprovalLimit[];
  /** The MCP clients whose forms may answer for a person. Only the user's file says. */
  trustElicitation?: boolean | string[];
  /** Folders whose Markdown a search takes for runbooks, as absolute paths. */
  runbookFolders?: string[];
  /** The files that were read, or that would be if they existed. */
  files: string[];
}

type Environment = Readonly<Record<string, string | undefined>>;

/** A folder that the XDG base directory specification defines. */
export function xdgFolder(env: Environment, variable: string, fallback: string): string {
  const folder = env[variable];
  return join(folder && isAbsolute(folder) ? folder : join(env.HOME || homedir(), fallback), "rbk");
}

/** Reads the user's file, each project's files and the environment. A project's file can only add limits. */
export class SettingsLoader {
  readonly #projectFiles = new Map<string, string[]>();
  readonly #merged = new Map<string, Settings>();

  constructor(private readonly env: Environment = process.env) {}

  /** Throws an `InvalidFileError` or a `UsageError` for a fault: settings are never half applied. */
  forFolders(...folders: string[]): Settings {
    const files = [...new Set(folders.flatMap((folder) => this.#filesAbove(resolve(folder))))];
    const key = files.join("\0");
    const settings = this.#merged.get(key) ?? this.#merge(files);
    this.#merged.set(key, settings);
    return settings;
  }

  /** Outermost first, from the top of the repository. Anyone could have put a file in a folder such as /tmp. */
  #filesAbove(folder: string): string[] {
    let files = this.#projectFiles.get(folder);
    if (files) return files;
    const file = join(folder, PROJECT_FILE);
    const isTop = folder === dirname(folder) || existsSync(join(folder, ".git"));
    const isShared = () => (statSync(folder).mode & WORLD_WRITABLE) !== 0 && statSync(file).uid !== process.getuid?.();
    files = [...(isTop ? [] : this.#filesAbove(dirname(folder))), ...(existsSync(file) && !isShared() ? [file] : [])];
    this.#projectFiles.set(folder, files);
    return files;
  }

  #merge(projectFiles: string[]): Settings {
    const { env } = this;
    const userFile = env.RBK_CONFIG || join(xdgFolder(env, "XDG_CONFIG_HOME", ".config"), "config.yaml");
    const user = env.RBK_CONFIG || existsSync(userFile) ? readSettings(userFile, "user") : {};
    const projects = projectFiles.map((file) => readSettings(file, "project"));
    const all = [user, ...projects];
    const warnings: SettingsFile["warnings"] = Object.assign({}, ...all.map((file) => file.warnings));
    return {
      profile: all.some(({ profile }) => profile === "R2") ? "R2" : undefined,
      strict: all.some(({ strict }) => strict),
      silenced: Object.keys(warnings ?? {}).filter((rule) => warnings?.[rule] === "off"),
      programs: all.flatMap(({ programs }) => (programs ? [programs] : [])),
      redact: all.flatMap(({ redact }) => redact ?? []),
      allow: checkPatterns(listIn(env.RBK_ALLOW), "RBK_ALLOW"),
      userAllow: user.allow ?? [],
      projectAllow: projects.flatMap(({ allow }) => (allow ? [allow] : [])),
      deny: [...all.flatMap(({ deny }) => deny ?? []), ...checkPatterns(listIn(env.RBK_DENY), "RBK_DENY")],
      onlyApproved: [userFile, ...projectFiles].flatMap((origin, index) => {
        const limit = all[index]?.only_approved;
        return limit ? [{ ...limit, origin }] : [];
      }),
      trustElicitation: user.trust_elicitation,
      runbookFolders: projectFiles.flatMap((file, index) =>
        (projects[index]?.runbooks ?? []).map((folder) => resolve(dirname(file), folder)),
      ),
      files: [resolve(userFile), ...projectFiles],
    };
  }
}

const listIn = (text = "") =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

/** A mistyped `deny` would otherwise deny nothing, in silence. */
export function checkPatterns(patterns: readonly string[], origin: string): string[] {
  const bad = patterns.find((pattern) => !validate({ allow: [pattern] }));
  if (bad === undefined) return [...patterns];
  throw new UsageError(
    `${origin}: ${quote(bad)} is not a capability; write one such as exec:kubectl, net, fs:write:/srv or "exec:*"`,
  );
}

function readSettings(file: string, owner: "user" | "project"): SettingsFile {
  const source = readSource(file);
  const findings: RuleFinding[] = [];
  const isTyped = ([key, item]: DataPath) =>
    item === "on_this_machine" ||
    key === "strict" ||
    key === "programs" ||
    (key === "trust_elicitation" && item === undefined);
  const document = Document.read(source, isTyped, findings);
  const settings = (document?.data() ?? {}) as SettingsFile;
  if (document)
    findings.push(...shapeFaults(validate, settings, document).map((fault) => ({ ...fault, rule: "schema" as const })));
  if (findings.length === 0) findings.push(...meaningFaults(settings));
  if (owner === "project" && settings.trust_elicitation !== undefined)
    findings.push({
      rule: "schema",
      at: { path: ["trust_elicitation"], key: true },
      message: "a project cannot say who may answer for a person",
      help: "remove it, and put it in your own rbk/config.yaml if you mean it",
    });
  if (owner === "user" && settings.runbooks !== undefined)
    findings.push({
      rule: "schema",
      at: { path: ["runbooks"], key: true },
      message: "only a project can say where its runbooks are",
      help: `move it to the project's ${PROJECT_FILE}`,
    });
  if (findings.length > 0) throw new InvalidFileError(toDiagnostics(findings, source, document), [source]);
  return settings;
}

function* meaningFaults({ warnings = {}, redact = [], runbooks = [] }: SettingsFile): Iterable<RuleFinding> {
  for (const [index, folder] of runbooks.entries()) {
    if (!/^\/|(^|\/)\.\.(\/|$)|\*/.test(folder)) continue;
    const message = `${quote(folder)} is not a folder under this file's`;
    const help = "write a path such as docs/ops, with no `..` or `*`; the folders under it count too";
    yield { rule: "schema", at: { path: ["runbooks", index] }, message, help };
  }
  for (const name of Object.keys(warnings)) {
    const at = { path: ["warnings", name], key: true };
    if (!Object.hasOwn(RULES, name)) {
      const message = `there is no rule ${quote(name)}${didYouMean(closest(name, Object.keys(RULES)))}`;
      yield { rule: "schema", at, message, help: "name a warning, as `rbk validate` prints it" };
    } else if (RULES[name as RuleId].severity === "error") {
      yield {
        rule: "schema",
        at,
        message: `"${name}" is an error, and only a warning can be switched off`,
        help: "remove it",
      };
    }
  }
  for (const [index, pattern] of redact.entries()) {
    const fault = regexFault(pattern);
    if (fault) yield { rule: "schema", at: { path: ["redact", index] }, ...fault };
  }
}
