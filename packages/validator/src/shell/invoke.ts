// Rates one command by the catalog, and follows it into whatever it runs.
import { type Reading, readArguments } from "../catalog/arguments.js";
import { Entry } from "../catalog/entry.js";
import { type Rating, rate } from "../catalog/rate.js";
import { destructiveVerb } from "../catalog/verbs.js";
import type { Effect } from "../effect.js";
import type { Span } from "../span.js";
import { BUILTINS, runBuiltin } from "./builtins.js";
import type { Context, Scope } from "./context.js";
import { SYSTEM_FOLDER, valuesOf } from "./environment.js";
import { printedBy } from "./output.js";
import { followRoles } from "./roles.js";
import type { Arg } from "./text.js";
import { forbidAsOption, forbidAsProgram, warnOfSecrets } from "./values.js";
import { runWrapped, splitFind } from "./wrappers.js";

const PHRASE: Record<Effect, string> = {
  read: "only reads",
  write: "changes something",
  destructive: "is destructive",
  unknown: "does what rbk cannot tell",
};

/** One command, as one description of its program sees it. */
export interface Call {
  program: string;
  args: Arg[];
  reading: Reading;
  rating: Rating;
  span: Span;
}

let undescribed: Entry | undefined;

/** `byShell`: the shell looks the name up, so it may be a builtin. Gives back what the command prints. */
export function invoke(context: Context, words: Arg[], scope: Scope, byShell: boolean): string {
  const { holes } = context;
  const first = words[0] as Arg;
  const args = words.slice(1);
  const span = { start: first.span.start, end: Math.max(first.span.end, (words.at(-1) as Arg).span.end) };
  context.spend(words.length);
  if (first.text === "" || holes.areIn(first.text)) return invokeUnnamed(context, first, args, span);

  const slash = first.text.includes("/") ? first.text.lastIndexOf("/") : -1;
  const program =
    slash > 0 && SYSTEM_FOLDER.test(first.text.slice(0, slash)) ? first.text.slice(slash + 1) : first.text;
  context.footprint?.invoke(program, args);
  const builtin = BUILTINS.has(program);
  const inShell = builtin && byShell && slash < 0;
  const entries = context.catalog.lookUp(program);
  if (!inShell) warnOfSecrets(context, args, program, entries[0]?.spec.secretHelp);
  if (builtin) {
    const start = context.variables.enterBranch();
    const output = runBuiltin(context, program, args, span, scope);
    // Started by a wrapper, it cannot touch this shell's variables.
    if (!inShell) context.variables.leaveBranch(start);
    if (output !== undefined) return output;
  }
  if (entries.length === 0) return invokeUnknown(context, program, args, span, scope);

  const find = program === "find" ? splitFind(context, args) : undefined;
  const own = find?.own ?? (program === "kill" ? markProcess(context, args) : args);
  const stdin = scope.stdin === undefined ? undefined : { text: scope.stdin, span };
  let output = "";
  for (let at = 0; at < entries.length; at++) {
    const reading = readArguments(program, entries[at] as Entry, own, holes);
    const rating = rate(reading, holes, stdin);
    // A project's entry for a built-in program counts only where it says something.
    if (at > 0 && rating.silent && rating.effect === "unknown") rating.effect = "read";
    context.enter();
    const printed = follow(context, { program, args, reading, rating, span }, builtin, scope);
    context.leave();
    if (at === 0) output = printed;
  }
  if (find?.commands.length) invokeForFind(context, find.commands, scope);
  return output;
}

function invokeForFind(context: Context, commands: Arg[][], scope: Scope): void {
  context.footprint?.wrap("find");
  for (const command of commands) context.descend(() => invoke(context, command, scope, false));
}

function invokeUnnamed(context: Context, first: Arg, args: Arg[], span: Span): string {
  const { holes, findings } = context;
  const program = holes.quote(first);
  forbidAsProgram(context, first);
  const verb = destructiveVerb(first.text.includes("/") ? first.text : undefined, args);
  const reason = `the program \`${program}\` is not known before the run${verb ? `, and \`${verb}\` is destructive` : ""}`;
  findings.use({ program, effect: verb ? "destructive" : "unknown", reason, known: false, local: false, span });
  warnOfSecrets(context, args, program);
  return holes.opaque();
}

/** One word after `kill -0` cannot be both another signal and a process to send it to. */
function markProcess({ holes }: Context, args: Arg[]): Arg[] {
  const [signal, process] = args;
  if (signal?.text !== "-0" || !process || args.length > 2) return args;
  const hole = holes.sole(process.text);
  return hole && !hole.many ? [signal, { ...process, text: holes.opaque(process.text, { dash: false }) }] : args;
}

function follow(context: Context, call: Call, builtin: boolean, scope: Scope): string {
  const { findings } = context;
  const { program, reading, rating, span } = call;
  const subcommand = reading.path.length > 1 ? reading.path.join(" ") : reading.path[0];
  const name = subcommand ? `${program} ${subcommand}` : program;
  const { effect, reason } = verdict(context, call, name);
  findings.use({ program, subcommand, effect, reason, known: true, local: !builtin && !scope.remote, span });
  if (!builtin) findings.need(`exec:${name}`, span);
  if (!scope.remote) {
    if (rating.net) findings.need("net", span);
    if (rating.writes) {
      findings.need("fs:write", span);
      context.footprint?.writer(call);
    }
    findings.variables(reading.entry.variables);
    if (program === "printenv") readVariables(context, reading.operands, scope);
    if (reading.entry.spec.target && !findings.onTrial)
      context.targets.push({ program, reading, detached: scope.detached });
  }
  if (reading.loose.length > 0) forbidLoose(context, call, effect);
  const printed = followRoles(context, call, scope);
  const wrapped = reading.command.length > 0 ? runWrapped(context, call, scope) : undefined;
  return printedBy(context, call, wrapped ?? printed, scope);
}

function readVariables(context: Context, names: Arg[], scope: Scope): void {
  for (const { text, span } of names) if (/^\w+$/.test(text)) valuesOf(context, text, span, scope);
}

function forbidLoose(context: Context, call: Call, effect: Effect): void {
  const { entry, loose } = call.reading;
  const onlyReads = effect === "read" || entry.spec.effect === "read";
  const unlisted = beforeDashes(call);
  for (const arg of loose) forbidAsOption(context, arg, call.program, onlyReads, unlisted);
}

function beforeDashes({ args, reading }: Call): string | undefined {
  const before = args[args.findIndex(({ text }) => text === "--") - 1];
  return reading.options.findLast(({ word, option }) => word === before && !option)?.name;
}

function verdict(
  { holes }: Context,
  { reading, rating, args }: Call,
  name: string,
): { effect: Effect; reason: string } {
  const { effect, cause, possibly, doubt, silent } = rating;
  const { entry, unlisted, operands, command } = reading;
  // Words that were passed over, or that the entry does not explain, may still say plainly what happens.
  const unexplained =
    effect === "unknown" &&
    (unlisted || reading.doubt !== undefined || (entry.spec.runs !== undefined && command.length === 0));
  const verb = unexplained
    ? destructiveVerb(undefined, unlisted && !reading.doubt ? operands : args)
    : destructiveVerb(undefined, reading.passedOver);
  if (verb && effect !== "destructive") {
    return {
      effect: "destructive",
      reason: `the catalog does not have this use of \`${name}\`, and \`${verb}\` is destructive`,
    };
  }
  if (effect === "unknown" && doubt) return { effect, reason: doubt };
  if (cause) {
    const words = holes.quote(cause);
    const reason = possibly
      ? `\`${name}\` ${PHRASE[effect]} for some values of \`${words}\``
      : `\`${name}\` with \`${words}\` ${PHRASE[effect]}`;
    return { effect, reason };
  }
  if (effect === "unknown" && silent) return { effect, reason: `the catalog does not have this use of \`${name}\`` };
  return { effect, reason: `\`${name}\` ${PHRASE[effect]}` };
}

function invokeUnknown(context: Context, program: string, args: Arg[], span: Span, scope: Scope): string {
  const { holes, findings } = context;
  const base = program.slice(program.lastIndexOf("/") + 1);
  const shown = holes.describe(program);
  let reason = `\`${shown}\` is not in the catalog`;
  let verb: string | undefined;
  if (base !== program && context.catalog.lookUp(base).length > 0) {
    // It is not taken for the catalog's program, but may well do what that would.
    const effect = findings.trial(() => invoke(context, [{ text: base, span }, ...args], scope, false));
    reason = `\`${shown}\` is outside the system's folders, so it is not taken for the catalog's \`${base}\``;
    if (effect === "destructive") verb = `${base} ${holes.describe(args.map((arg) => arg.text).join(" "))}`.trim();
  } else {
    verb = destructiveVerb(program, args);
    undescribed ??= new Entry("unknown", () => undefined);
    for (const arg of readArguments(program, undescribed, args, holes).loose) forbidAsOption(context, arg, shown, true);
  }
  if (verb) reason += `, and \`${verb}\` is destructive`;
  const builtin = BUILTINS.has(program);
  findings.use({
    program,
    effect: verb ? "destructive" : "unknown",
    reason,
    known: false,
    local: !builtin && !scope.remote,
    span,
  });
  if (!builtin) findings.need(`exec:${program}`, span);
  return holes.opaque(scope.stdin);
}
