// A pi-runbooks `runbook.json`, refused where pi would refuse it.
import type { DataPath, RuleFinding } from "../../../diagnostic.js";
import { isMapping } from "../../../plain-data.js";
import { Document } from "../../../source/document.js";
import type { SourceFile } from "../../../source/source-file.js";
import type { Note, Origin } from "../../outline.js";
import { type Keys, noteUnknownKeys, textOf } from "../keys.js";

export interface Manifest {
  name: string;
  description: string;
  procedure: string | undefined;
  tools: string[];
  effects: string[];
  skills: string[];
  requiredFiles: string[];
  forbiddenFiles: string[];
  artifacts: { path: string; stage?: string; isRequired: boolean; at: Origin }[];
  predicates: { path: string; mayBeEmpty: boolean; at: Origin }[];
  at(...path: DataPath): Origin;
}

const REQUIRED = "schemaVersion name version description invocation requiredCapabilities allowedEffectClasses".split(
  " ",
);
const OPTIONAL = ["procedure", "skillDependencies", "applicability", "artifacts", "successPredicates"];
const EFFECT = /^(?:filesystem\.(?:read|write)|process\.exec|network|governance|\*|tool:[\w-]+)$/;

const isInside = (path: string): boolean => !/^[/\\]|(?:^|[/\\])\.\.(?:[/\\]|$)/.test(path);

/** Undefined if a fault leaves nothing to go on with. Faults go to `notes`. */
export function readManifest(source: SourceFile, notes: Note[]): Manifest | undefined {
  const findings: RuleFinding[] = [];
  const document = Document.read(source, () => true, findings);
  const data = document?.data();
  const top = { source, start: 0, end: 0 };
  if (!document || !isMapping(data)) {
    const { message = "this is not a JSON object", help = "start it with `{`", at = top } = findings[0] ?? {};
    notes.push({ kind: "error", at: "path" in at ? top : { source, start: at.start, end: at.end }, message, help });
    return undefined;
  }
  const at = (...path: DataPath): Origin => {
    const { start, end } = document.locate({ path });
    return { source, start, end };
  };
  const before = notes.length;
  const need = (holds: unknown, path: DataPath, what: string) => {
    if (!holds)
      notes.push({
        kind: "error",
        at: at(...path),
        message: `${path.join(".")} is not ${what}`,
        help: `make it ${what}`,
      });
  };
  const valueAt = (path: DataPath) => path.reduce<unknown>((value, key) => (value as Keys | undefined)?.[key], data);
  const list = (...path: DataPath): DataPath[] => {
    const value = valueAt(path);
    need(Array.isArray(value) || (value === undefined && !REQUIRED.includes(String(path[0]))), path, "an array");
    return Array.isArray(value) ? value.map((_, index) => [...path, index]) : [];
  };
  const text = (path: DataPath, what = "text", fits: (text: string) => boolean = () => true) => {
    const value = textOf(valueAt(path));
    need(value !== undefined && fits(value), path, what);
    return value ?? "";
  };
  const file = (path: DataPath) =>
    text(path, "a relative path without `..`", (value) => isInside(value) && !/\{\{|\p{Cc}/u.test(value));

  need(data.schemaVersion === 1, ["schemaVersion"], "the number 1");
  text(["version"]);
  text(["invocation"], "`explicit` or `auto`", (value) => value === "explicit" || value === "auto");
  const manifest: Manifest = {
    name: text(["name"], "lower-case words joined by hyphens", (value) => /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(value)),
    description: text(["description"]),
    procedure: data.procedure === undefined ? undefined : file(["procedure"]),
    tools: list("requiredCapabilities").map((path) => text(path)),
    effects: list("allowedEffectClasses").map((path) =>
      text(path, "an effect class, such as filesystem.read or tool:<name>", (value) => EFFECT.test(value)),
    ),
    skills: list("skillDependencies").map(file),
    requiredFiles: list("applicability", "requiredFiles").map(file),
    forbiddenFiles: list("applicability", "forbiddenFiles").map(file),
    artifacts: list("artifacts").map((path) => ({
      path: file([...path, "path"]),
      stage: textOf(valueAt([...path, "stage"])),
      isRequired: valueAt([...path, "required"]) !== false,
      at: at(...path),
    })),
    predicates: list("successPredicates").map((path) => ({
      path: file([...path, "path"]),
      mayBeEmpty:
        text([...path, "type"], "artifact_exists or artifact_nonempty", (value) =>
          /^artifact_(?:exists|nonempty)$/.test(value),
        ) === "artifact_exists",
      at: at(...path),
    })),
    at,
  };
  const hasGlobs = list("applicability", "cwdGlobs").length > 0;
  if (notes.length > before) return undefined;

  noteUnknownKeys(data, [...REQUIRED, ...OPTIONAL], top, notes);
  if (hasGlobs)
    notes.push({
      kind: "unsupported",
      at: at("applicability", "cwdGlobs"),
      message: "rbk does not hold the working folder to cwdGlobs",
      help: "name a file that marks such a folder under requiredFiles",
    });
  if (data.invocation === "auto")
    notes.push({ kind: "left out", at: at("invocation"), message: "a run starts only when it is asked for" });
  return manifest;
}
