// A step's command as a file that bash runs just as the supervisor would have.
import { posix } from "node:path";
import { interpreted } from "rbk/supervisor";
import { bindCommand, type Command, findPlaceholders, type Step, shellWord } from "rbk/validator";
import type { Values, Variable } from "./values.js";

export const FOLDER_VARIABLE = "RUNBOOK_DIR";

/** Where a runbook's commands run: in a folder of the skill, in one that must be named, or anywhere. */
export type Home = { inSkill: string } | "named" | "anywhere";

/** The validator lets these types reach SQL, `sh -c` or arithmetic, so the script must hold them to their form. */
const FORMS: Partial<Record<Variable["type"], string>> = {
  name: "[[:alnum:]_.-]*",
  word: "[[:alnum:]_./:@+-]*",
  integer: "0|-?[1-9][0-9]*",
  number: "-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?",
  boolean: "true|false",
  duration: "[0-9][0-9a-z.]*",
};

/** The command with a variable for each placeholder. */
export function commandText({ run, shell }: Command, values: Values, isBare: boolean): string {
  if (shell !== "bash") return run.trimEnd();
  const { script, env } = bindCommand(run, (ref) => (values.of(ref).list ? [ref] : ref), { isBare });
  return script.replace(/\$\{(RBK_VALUE_\d+)\}/g, (whole, name: string) => {
    const { variable, list } = values.of(env[name] ?? "") ?? {};
    return variable ? `\${${variable}${list ? "[@]" : ""}}` : whole;
  });
}

function word(template: string, values: Values): string {
  const value = ({ variable }: Variable) => `"\${${variable}}"`;
  return values.map(template, (text) => text && shellWord(text), value) || "''";
}

/** What comes before the command: its folder and its own variables. */
export function settingLines({ cwd, command }: Step, values: Values): string[] {
  const settings = Object.entries(command?.env ?? {}).map(([name, text]) => `${name}=${word(text, values)}`);
  return [
    ...(cwd === undefined ? [] : [`cd -- ${word(cwd, values)}`]),
    ...(settings.length > 0 ? [`export ${settings.join(" ")}`] : []),
  ];
}

const templatesOf = ({ command, cwd = "" }: Step) => [command?.run ?? "", cwd, ...Object.values(command?.env ?? {})];

export function variablesOf(step: Step, values: Values): Variable[] {
  const refs = new Set(templatesOf(step).flatMap((text) => findPlaceholders(text).map(({ ref }) => ref)));
  return [...refs].filter((ref) => values.has(ref)).map((ref) => values.of(ref));
}

export const usesScratch = (step: Step) =>
  [...templatesOf(step), step.instruction ?? "", ...step.artifacts].some((text) => text.includes("RBK_SCRATCH"));

function guard({ variable, type, list, values, pattern, min, max, secret }: Variable): string[] {
  const item = list ? "$__item" : `$${variable}`;
  const isNumeric = type === "integer" || type === "number";
  // A pattern is RE2, which bash cannot apply. It may admit an empty text or a dash, so it leaves those to the agent.
  const mayHaveDash = pattern !== undefined || secret || (isNumeric && (min ?? 0) < 0) || type === "enum";
  const tests = [
    FORMS[type] && `${item} =~ ^(${FORMS[type]})$`,
    type === "enum" && `(${values?.map((value) => `${item} == ${shellWord(value)}`).join(" || ")})`,
    pattern === undefined && type !== "enum" && `-n ${item}`,
    !mayHaveDash && `${item} != -*`,
    type === "integer" && min !== undefined && `${item} -ge ${Math.ceil(min)}`,
    type === "integer" && max !== undefined && `${item} -le ${Math.floor(max)}`,
  ].filter(Boolean);
  const check = `[[ ${tests.join(" && ")} ]] || __refuse '${variable} is not a valid ${type} here'`;
  const lines = [`[[ \${${variable}+set} ]] || __refuse '${variable} is not set'`];
  if (!list) return tests.length > 0 ? [...lines, check] : lines;
  return [
    ...lines,
    `__lines=$${variable}; unset ${variable}; ${variable}=()`,
    `[[ -z $__lines ]] || while IFS= read -r __item; do ${tests.length > 0 ? `${check}; ` : ""}${variable}+=("$__item"); done <<<"\${__lines%$'\\n'}"`,
    `((\${#${variable}[@]} >= ${list.min} && \${#${variable}[@]} <= ${list.max})) || __refuse '${variable} needs ${list.min} to ${list.max} lines'`,
  ];
}

/** The files of a step with a command, by their path in the skill. The first is the one to run. */
export function stepFiles(step: Step, values: Values, stem: string, home: Home): [string, string][] {
  const command = step.command as Command;
  const other = command.shell === "bash" ? undefined : interpreted(command.shell, command.run, command.interactive);
  const otherPath = `${stem}.run${other?.extension}`;
  const inSkill = (path: string) => `"$__here"/${shellWord(posix.relative(posix.dirname(stem), path))}`;
  const needed = [...(usesScratch(step) ? ["RBK_SCRATCH"] : []), ...(home === "named" ? [FOLDER_VARIABLE] : [])];
  const lines = [
    `# The step "${step.id}" (${step.kind}, ${step.risk}). Run it only where SKILL.md says, and after any approval that it needs.`,
    "set -eu",
    // With 126 a refusal never passes for a check that was false.
    `__refuse() { echo "$1; nothing was run" >&2; exit 126; }`,
    ...variablesOf(step, values).flatMap(guard),
    ...needed.map((name) => `[[ -d \${${name}-} ]] || __refuse '${name} is not set to a folder'`),
    ...(other || typeof home === "object" ? ['__here=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd)'] : []),
    ...(home === "named" ? [`cd -- "$${FOLDER_VARIABLE}"`] : []),
    ...(typeof home === "object" ? [`__home=${inSkill(home.inSkill)}; cd -- "\${${FOLDER_VARIABLE}:-$__home}"`] : []),
    ...settingLines(step, values).map((line) => `${line} || __refuse 'its folder or its variables cannot be set'`),
    ...(command.interactive ? [] : ["exec </dev/null"]),
    other
      ? `exec ${[command.shell, ...other.flags].map(shellWord).join(" ")} ${inSkill(otherPath)}`
      : commandText(command, values, false),
  ];
  const script: [string, string] = [`${stem}.sh`, `${lines.join("\n")}\n`];
  return other ? [script, [otherPath, other.text]] : [script];
}
