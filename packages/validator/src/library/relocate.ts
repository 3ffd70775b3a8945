// A page's commands start in its folder, and its calls are paths from there. Its import may be saved elsewhere.
import { dirname, isAbsolute, join, relative } from "node:path";
import { WRITE, writePath } from "../capabilities.js";
import { isLibraryName, listQuietly } from "../files/find.js";
import type { Runbook } from "../generated/runbook-types.js";
import type { Note } from "../markdown/outline.js";
import type { Translation } from "../markdown/translation.js";
import type { Step, ValidRunbook } from "../model/runbook.js";
import type { SourceFile } from "../source/source-file.js";
import { quote } from "../wording.js";

/** Programs that find their work in the current folder, with no word of the command to show it. */
const FOLDER_BOUND =
  /^exec:(git|gh|make|just|task|rake|bundle|rails|npm|npx|pnpm|yarn|cargo|go|mvn|gradle|poetry|uv|terraform|tofu|terragrunt|pulumi|cdk|sam|serverless|fly|flyctl|vagrant|helmfile|skaffold|ansible(-playbook)?|docker-compose|(docker|podman) (compose|build))( |$)/;

/** Here a dot is no folder. */
const WHOLE_DOCUMENT = /\b[jy]q (?:[^'|;&\n]{0,500}'[^']*'|(?:-\w+ )*"?\.(?![./]))/g;

type Fields = { runbook?: string; uses?: string[] };

/** Why the runbook must work in its own folder, if it seems that it must. */
export function tieToFolder({ file, steps, inputs }: ValidRunbook): { step: Step; why: string } | undefined {
  const beside = new Set(listQuietly(dirname(file)));
  const isNear = (word: string) => /^\.\.?(\/|$)/.test(word) || beside.has(word.split("/")[0] as string);
  for (const step of steps.filter(worksInFolder)) {
    const defaults = inputs.filter(({ name }) => step.refs.includes(`inputs.${name}`)).map((input) => input.default);
    const texts = [
      step.command?.run.replace(WHOLE_DOCUMENT, "") ?? step.instruction,
      ...Object.values(step.command?.env ?? {}),
      ...defaults,
    ];
    const words = [...texts, ...step.artifacts].flatMap((text) => String(text ?? "").split(/[\s"'`=<>|;&(),@]+/));
    const path = step.cwd ?? words.find(isNear);
    const program = step.scope.find((capability) => FOLDER_BOUND.test(capability))?.slice("exec:".length);
    if (path !== undefined) return { step, why: `uses the path ${quote(path)}` };
    if (program !== undefined) return { step, why: `runs ${quote(program)}` };
  }
  return undefined;
}

const worksInFolder = ({ command, kind, cwd }: Step) =>
  (command !== undefined || kind === "task") && isRelative(cwd ?? "");
const isRelative = (path: string) => !isAbsolute(path) && !/^(~|\$|\{\{)/.test(path);

/**
 * The runbook as it must be written to work from another folder, which is absolute, and what was changed for that.
 * `newPlaceOf` gives the import of a runbook that it calls, where there is one.
 */
export function relocate(
  runbook: ValidRunbook,
  translation: Translation,
  folder: string,
  newPlaceOf: (file: string) => string | undefined = () => undefined,
): { runbook: Runbook; notes: Note[] } {
  const way = relative(folder, dirname(runbook.file));
  const tie = way === "" ? undefined : tieToFolder(runbook);
  const moved = structuredClone(translation.runbook);
  const notes: Note[] = [];
  const note = (kind: Note["kind"], { id }: Step, message: string) => {
    const top = { source: translation.sources[0] as SourceFile, start: 0, end: 0 };
    notes.push({ kind, at: translation.parts.get(id)?.at ?? top, message });
  };
  const rebased = (path: string) => (way !== "" && isRelative(path) ? join(way, path) : path);
  const rebasedWrite = (capability: string) => {
    const path = writePath(capability);
    return path ? `${WRITE}:${rebased(path)}` : capability;
  };

  if (tie)
    note(
      "added",
      tie.step,
      `a \`cwd\` on each command, so that they still start in ${quote(way)}: this one ${tie.why}`,
    );
  for (const [name, input] of Object.entries(way === "" ? {} : (moved.inputs ?? {}))) {
    const step = runbook.steps.find(({ cwd }) => cwd?.startsWith(`{{inputs.${name}}}`));
    if (!step) continue;
    if (typeof input.default === "string" && isRelative(input.default)) {
      input.default = rebased(input.default);
      note("added", step, `the default of "${name}" is now ${quote(input.default)}, which is the same folder`);
    }
    // A run makes a `path` absolute.
    if (input.type !== "path") note("guessed", step, `that "${name}" is given as an absolute path`);
  }
  for (const step of runbook.steps) {
    if (tie && worksInFolder(step))
      moved.steps[step.index] = withFolder(moved.steps[step.index], rebased(step.cwd ?? ""));
    const fields = moved.steps[step.index] as Fields;
    if (fields.uses) fields.uses = fields.uses.map(rebasedWrite);
    if (!step.call || isLibraryName(step.call.reference)) continue;
    const { file } = step.call.runbook;
    const target = newPlaceOf(file);
    if (target === undefined && (way === "" || isAbsolute(step.call.reference))) continue;
    fields.runbook = relative(folder, target ?? file).replace(/^(?!\.\.\/)/, "./");
    note("added", step, `the call of ${quote(step.call.reference)} now names ${quote(fields.runbook)}`);
  }
  if (moved.capabilities) moved.capabilities = moved.capabilities.map(rebasedWrite);
  if (moved.files) moved.files = moved.files.map(rebased);
  return { runbook: moved, notes };
}

/** The key goes before the command, where a reader looks for it. */
function withFolder<Declared extends object>(step: Declared | undefined, cwd: string): Declared {
  const entries = Object.entries(step ?? {}).filter(([key]) => key !== "cwd");
  const at = entries.findIndex(([key]) => key === "run" || key === "instruction");
  return Object.fromEntries([...entries.slice(0, at), ["cwd", cwd], ...entries.slice(at)]) as Declared;
}
