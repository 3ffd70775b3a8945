// Follows the text that a program writes to, runs or interprets.

import { isStdin, type RoleText } from "../catalog/rate.js";
import type { Role } from "../catalog/rule.js";
import { destructiveVerb } from "../catalog/verbs.js";
import { type Context, changed, type Scope } from "./context.js";
import { assign, valuesOf } from "./environment.js";
import type { Call } from "./invoke.js";
import { type Language, rateText } from "./languages/index.js";
import { writeFile } from "./redirects.js";
import { type Arg, type Hole, isWithin, joinArgs } from "./text.js";
import { forbidAsProgram, requireClosed } from "./values.js";
import { walkNested } from "./walk.js";

/** Wrappers after which a command has another user or other variables. */
const DETACHES =
  /^(sudo|doas|su|runuser|pkexec|sg|env|chroot|nsenter|systemd-run|setpriv|gosu|su-exec|chpst|at|batch)$/;
const SHELL_CURE = "pass it as an argument, as in `sh -c '… \"$1\"' sh VALUE`";

/** The scope of what a program runs. */
export function scopeInside({ program, rating }: Call, scope: Scope): Scope {
  if (!rating.remote && !DETACHES.test(program)) return scope;
  const shell = scope.shell + 1;
  return changed(scope, {
    remote: scope.remote || rating.remote,
    detached: scope.detached || program !== "env",
    shell,
    inheritsFrom: shell,
  });
}

/** Text that a shell reads: the current one, or one that the caller has entered. */
export function runShellText(context: Context, code: Arg, reader: string, scope: Scope, cure?: string): string {
  const { holes, findings } = context;
  requireClosed(context, code, "word", `\`${reader}\``, cure);
  const outputs = holes.variants(code.text).map((text) => {
    if (holes.in(text).some((hole) => hole.kind === "any")) {
      findings.unknown(reader, `\`${reader}\` runs text that is not known before the run`, code.span);
    }
    return context.variables.branch(() => walkNested(context, { text, span: code.span }, scope));
  });
  return holes.choice(outputs);
}

export function runInNewShell(context: Context, call: Call, code: Arg, rest: Arg[], outer: Scope): string {
  context.footprint?.wrap(call.program);
  const scope = scopeInside(call, outer);
  const [zero, ...positional] = rest.map((arg) => arg.text);
  if (zero !== undefined) context.variables.set("0", zero, code.span, scope);
  const inner = changed(scope, { shell: scope.shell + 1, foreign: call.program !== "bash", positional });
  const cure = call.reading.entry.spec.dataHelp ?? (scope.remote ? "send it on standard input" : SHELL_CURE);
  return runShellText(context, code, call.program, inner, cure);
}

export function exportAssignment(context: Context, { text, span }: Arg, program: string, scope: Scope): void {
  const equals = text.indexOf("=");
  const name = equals < 0 ? text : text.slice(0, equals);
  if (!/^[a-zA-Z_]\w*$/.test(name)) {
    requireClosed(context, { text: name, span }, "name", `\`${program}\`, which takes it for a variable's name,`);
    context.findings.unknown(program, `\`${program}\` sets a variable that rbk cannot name`, span);
  } else if (equals < 0) {
    valuesOf(context, name, span, scope);
  } else {
    context.variables.mark("exported", name, scope);
    assign(context, name, text.slice(equals + 1), span, scope);
  }
}

function interpret(context: Context, call: Call, language: Language, code: Arg, scope: Scope): void {
  const { holes, findings } = context;
  const { program } = call;
  requireClosed(context, code, "name", `\`${program}\``, call.reading.entry.spec.dataHelp);
  for (const text of holes.variants(code.text)) {
    context.spend(text.length);
    const marked = holes.map(text, ({ kind }) =>
      isWithin(kind, "number") ? "\uE000" : kind === "name" ? "\uE001" : "\uE002",
    );
    const { effect, reason, writesFiles, readsVariables = [] } = rateText(language, marked);
    if (effect !== "read") findings.use({ program, effect, reason, known: true, local: false, span: code.span });
    if (writesFiles && !scope.remote) {
      findings.need("fs:write", code.span);
      context.footprint?.unknownChange();
    }
    for (const name of readsVariables) valuesOf(context, name, code.span, scope);
  }
}

/** Each argument of a Redis client is one word of the command, so after the command's name a value is only data. */
function redisLine({ holes }: Context, words: Arg[], { span }: Arg): Arg {
  const takesCode = /^(eval|script|function)/i.test(words[0]?.text ?? "");
  const asData = (hole: Hole, character: string) =>
    hole.split || hole.values || hole.many ? character : holes.opaque("", { kind: "name" });
  const quoted = words.map(({ text }, index) => {
    const escaped = text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
    return `"${index === 0 || takesCode ? escaped : holes.map(escaped, asData)}"`;
  });
  return { text: quoted.join(" "), span };
}

function writesNothing({ program, args }: Call, { stdin }: Scope): boolean {
  if (program === "dd") return args.some(({ text }) => text === "if=/dev/null");
  return program === "tee" && stdin?.trim() === "" && !args.some(({ text }) => /^-(\w*a|-a)/.test(text));
}

function followRole(
  context: Context,
  call: Call,
  { role, arg, rest, words }: RoleText,
  scope: Scope,
): string | undefined {
  const { holes, findings } = context;
  const { program, reading } = call;
  const { dataHelp } = reading.entry.spec;
  switch (role) {
    case "output":
      if (arg.text !== "-" && writeFile(context, arg, program, scope, writesNothing(call, scope)))
        context.footprint?.output(call, arg);
      return;
    case "shell":
    case "command":
      return runInNewShell(context, call, arg, rest ?? [], scope);
    case "assignment":
      context.variables.branch(() => exportAssignment(context, arg, program, scope));
      return;
    case "text":
      requireClosed(context, arg, "name", `\`${program}\``, dataHelp);
      return;
    case "code":
      requireClosed(context, arg, "name", `\`${program}\``, dataHelp);
      findings.unknown(program, `\`${program}\` runs code that rbk does not read`, arg.span);
      return;
    case "program":
      forbidAsProgram(context, arg);
      findings.unknown(program, `\`${program}\` runs \`${holes.quote(arg)}\``, arg.span);
      return runInNewShell(context, call, arg, [], scope);
    case "script": {
      if (isStdin(arg) && call.rating.stdin.length > 0) return;
      const pipe = holes.sole(arg.text);
      const language = reading.entry.stdinRules.find((rule) => rule.is)?.is ?? "code";
      const content = pipe?.origin === "pipe" ? pipe.detail : isStdin(arg) ? scope.stdin : undefined;
      if (content !== undefined && language !== "script") {
        return followRole(context, call, { role: language, arg: { text: content, span: arg.span } }, scope);
      }
      if (rest) forbidAsProgram(context, arg);
      const verb = rest && destructiveVerb(arg.text, rest);
      const reason = `\`${program}\` runs the file \`${holes.quote(arg)}\`${verb ? `, and \`${verb}\` is destructive` : ", which rbk does not read"}`;
      findings.use({
        program,
        effect: verb ? "destructive" : "unknown",
        reason,
        known: true,
        local: false,
        span: arg.span,
      });
      return;
    }
    default:
      interpret(context, call, role, role === "redis" && words ? redisLine(context, words, arg) : arg, scope);
      return;
  }
}

function followStdin(context: Context, call: Call, role: Role, scope: Scope): string | undefined {
  const { program, span } = call;
  if (scope.stdin === undefined) {
    if (role !== "text") context.findings.unknown(program, `\`${program}\` runs whatever is typed into it`, span);
    return;
  }
  // The commands of a script on standard input can read the rest of it.
  const inner = changed(scope, { stdin: context.holes.opaque() });
  const rest = role === "shell" ? [{ text: program, span }, ...call.reading.operands] : undefined;
  return followRole(context, call, { role, arg: { text: scope.stdin, span }, rest }, inner);
}

/** Gives back what the scripts among the texts print, if there are any. */
export function followRoles(context: Context, call: Call, scope: Scope): string | undefined {
  const { texts, stdin } = call.rating;
  if (texts.length === 0 && stdin.length === 0) return undefined;
  let outputs: string | undefined;
  const add = (output: string | undefined) => {
    if (output !== undefined) outputs = (outputs ?? "") + output;
  };
  for (const text of texts.length > 1 ? joinScripts(texts) : texts) add(followRole(context, call, text, scope));
  for (const role of stdin) add(followStdin(context, call, role, scope));
  return outputs;
}

/** sed and awk read all their `-e` scripts as the lines of one. */
function joinScripts(texts: RoleText[]): RoleText[] {
  const isPiece = ({ role, rest }: RoleText) => (role === "sed" || role === "awk") && !rest;
  const [first, ...others] = texts.filter(isPiece);
  if (!first || others.length === 0) return texts;
  const pieces = [first, ...others].map(({ arg }) => arg);
  const arg = { text: pieces.map((piece) => piece.text).join("\n"), span: joinArgs(pieces).span };
  return [...texts.filter((text) => !isPiece(text)), { role: first.role, arg }];
}
