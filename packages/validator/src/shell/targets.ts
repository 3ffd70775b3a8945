// Writes the scripts that name what a command acts on, for the person who approves it.
import type { GivenOption, Reading } from "../catalog/arguments.js";
import type { Entry, Target } from "../catalog/entry.js";
import { globMatches } from "../catalog/patterns.js";
import type { Context } from "./context.js";
import { quote } from "./quote.js";
import { HOLE } from "./text.js";

export interface TargetRequest {
  program: string;
  reading: Reading;
  /** It runs as another user, whose settings a script of ours would not see. */
  detached: boolean;
}

/** Undefined stands for a word that is not known before the run. */
type Words = (string | undefined)[];

const SELECTS_TARGET = /^(KUBECONFIG|(AWS|CLOUDSDK|AZURE|DOCKER|HELM|TF|VAULT|CONSUL|NOMAD)_\w+)$/;
const UNKNOWN = "(not known before the run)";

/** A word that gives the same text in another script, if there can be one. */
function rewrite(context: Context, text: string): string | undefined {
  if (text.length === 1 || !HOLE.test(text)) return rewritePiece(context, text);
  const pieces = text.split(/([\uE100-\uF8FF])/).map((piece) => piece && rewritePiece(context, piece));
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

/** One hole, or text without any. */
function rewritePiece({ holes }: Context, piece: string): string | undefined {
  const hole = holes.sole(piece);
  if (!hole) return quote(piece);
  if (hole.origin === "environment") return `"\${${hole.detail}-}"`;
  const source = hole.origin === "value" ? hole.sources[0] : undefined;
  return source && !source.shape.secret && !source.shape.list ? `{{${source.ref}}}` : undefined;
}

function rewriteOption(context: Context, { name, word, value }: GivenOption): string | undefined {
  const written = word.text.startsWith(`-${name}`) ? `-${name}` : name;
  const text = value && rewrite(context, value.text);
  return value ? text && `${written} ${text}` : written;
}

/** The assignments that the script itself makes to variables that choose the target. */
function settings(context: Context, { entry }: Reading): Words {
  const { variables } = context;
  return [...variables.all].flatMap(([name, { values, span }]) => {
    const selects = SELECTS_TARGET.test(name) || entry.variables.some((pattern) => globMatches(pattern, name));
    // What the step's `env` sets has an empty span, and reaches the target's script too.
    if (!selects || (span.end === 0 && values.length === 1) || /PASS|PWD|SECRET|TOKEN|KEY/.test(name)) return [];
    const value = values.length === 1 ? rewrite(context, values[0] as string) : undefined;
    return [value && `${name}=${value}`];
  });
}

/** The options among `names` that were given, as words of another script. */
function rewriteOptions(context: Context, { options }: Reading, names: readonly string[]): Words {
  const words: Words = [];
  for (let at = 0; at < options.length && names.length > 0; at++) {
    const option = options[at] as GivenOption;
    if (names.includes(option.name)) words.push(rewriteOption(context, option));
  }
  return words;
}

/** The command that prints the target's name, or "" if there is none. */
function query(
  context: Context,
  { program, reading, detached }: TargetRequest,
  target: Target,
  assigned: Words,
): string {
  const { args, script, forward, namedBy } = target;
  const named = namedBy.length > 0 && reading.options.findLast(({ name }) => namedBy.includes(name))?.value;
  if (named) return `printf '%s\\n' ${rewrite(context, named.text) ?? quote(UNKNOWN)}`;
  if (!(args ?? script)) return "";
  const forwarded = rewriteOptions(context, reading, forward);
  if (detached || assigned.includes(undefined) || forwarded.includes(undefined)) return `echo ${quote(UNKNOWN)}`;
  const exported = assigned.length > 0 ? `export ${assigned.join("; export ")}; ` : "";
  return exported + (script ?? `${quote(program)} ${args}${spaced(forwarded)}`);
}

/** Each word with a space before it. */
const spaced = (words: Words): string => words.reduce<string>((text, word) => `${text} ${word ?? quote(UNKNOWN)}`, "");

export function addTargets(context: Context): void {
  const byEntry = context.variables.all.size > 0 ? new Map<Entry, Words>() : undefined;
  for (const request of context.targets) {
    const { reading } = request;
    const target = reading.entry.target as Target;
    const assigned = byEntry ? (byEntry.get(reading.entry) ?? settings(context, reading)) : [];
    byEntry?.set(reading.entry, assigned);
    context.spend(assigned.length);
    let script = query(context, request, target, assigned);
    const shown = spaced(assigned) + spaced(rewriteOptions(context, reading, target.show));
    if (shown) script += (script ? "\necho with" : "echo given by") + shown;
    if (script) context.findings.target(target.label, script);
  }
}
