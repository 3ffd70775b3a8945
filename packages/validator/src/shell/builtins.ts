// The builtins that set variables or run code. The plain ones are in the catalog.
import type { Span } from "../span.js";
import { checkArithmetic, variableNamed } from "./arithmetic.js";
import { type Context, changed, type Scope } from "./context.js";
import { assign, valuesOf } from "./environment.js";
import { invoke } from "./invoke.js";
import { withoutFillers } from "./mask.js";
import { printedByEcho, printedByPrintf } from "./output.js";
import { runShellText } from "./roles.js";
import { type Arg, FILLER, HOLE, joinArgs } from "./text.js";
import { forbidAsProgram, requireClosed } from "./values.js";
import { testVariable } from "./walk.js";

export const BUILTINS: ReadonlySet<string> = new Set(
  `. : [ alias bg bind break builtin caller cd command compgen complete compopt continue declare dirs disown echo enable
  eval exec exit export false fc fg getopts hash help history jobs kill let local logout mapfile popd printf pushd pwd
  read readarray readonly return set shift shopt source suspend test times trap true type typeset ulimit umask unalias
  unset wait`.split(/\s+/),
);

interface Use {
  context: Context;
  name: string;
  args: Arg[];
  span: Span;
  scope: Scope;
}

/** Gives back what the builtin prints. */
type Handler = (use: Use) => string;

function doubt({ context, name, span }: Use, what: string): void {
  context.findings.unknown(name, `\`${name}\` ${what}`, span);
}

/** Options as builtins take them: first, in clusters, and with a value for the letters in `valued`. */
function readOptions(use: Use, valued = ""): { options: Map<string, Arg | undefined>; operands: Arg[] } {
  const { args, context } = use;
  const options = new Map<string, Arg | undefined>();
  let at = 0;
  for (let arg = args[0]; arg && /^[-+]./s.test(arg.text); arg = args[at]) {
    at++;
    if (arg.text === "--") break;
    for (let place = 1; place < arg.text.length; place++) {
      const letter = arg.text.charAt(place);
      if (HOLE.test(letter)) doubt(use, "has an option that is not known before the run");
      options.set(letter, undefined);
      if (!valued.includes(letter)) continue;
      const value = place + 1 < arg.text.length ? { text: arg.text.slice(place + 1), span: arg.span } : args[at++];
      if (context.holes.in(value?.text ?? "").some((hole) => hole.many))
        doubt(use, "has a value that may be several words");
      options.set(letter, value);
      break;
    }
  }
  return { options, operands: args.slice(at) };
}

function store({ context, name, scope }: Use, target: Arg, value: string, asArray = false): void {
  const variable = variableNamed(context, target, name, scope);
  if (variable === undefined) return;
  const array = asArray || variable !== target.text;
  if (array) context.variables.mark("array", variable, scope);
  const many = array || context.variables.mayBe("array", variable);
  assign(context, variable, many ? context.holes.opaque(value, { many, split: many }) : value, target.span, scope);
}

const declare: Handler = (use) => {
  const { context, name, scope } = use;
  const { variables, holes } = context;
  const { options, operands } = readOptions(use);
  const has = (letters: string) => [...letters].some((letter) => options.has(letter));
  if (has("fF") && operands.every(({ text }) => /^[\w:.-]+$/.test(text))) return holes.opaque();
  if (has("n") && name !== "export") doubt(use, "with `-n` makes one variable stand for another");
  const creates = name !== "export" && name !== "readonly" && !has("p");
  for (const { text, span } of operands) {
    const equals = text.indexOf("=");
    const target = { text: equals < 0 ? withoutFillers(text) : text.slice(0, equals).replace(/\+$/, ""), span };
    const variable = variableNamed(context, target, name, scope);
    if (variable === undefined) continue;
    if ((name === "export" && !has("n")) || has("x")) variables.mark("exported", variable, scope);
    if (has("i")) variables.mark("integer", variable, scope);
    if (has("aA")) variables.mark("array", variable, scope);
    if (has("A") || creates) variables.mark(has("A") ? "associative" : "indexed", variable, scope);
    if (has("luc")) assign(context, variable, holes.opaque(), span, scope);
    if (equals < 0) {
      if (text.endsWith(FILLER)) continue;
      if (creates) assign(context, variable, "", span, scope);
      else valuesOf(context, variable, span, scope);
      continue;
    }
    const value = { text: text.slice(equals + 1), span };
    if (has("n")) requireClosed(context, value, "name", `\`${name} -n\``);
    if (variables.mayBe("array", variable) && /^[(\uE100-\uF8FF]/.test(value.text)) {
      runShellText(context, { text: `${variable}=${value.text}`, span }, name, scope);
    }
    store(
      use,
      target,
      text[equals - 1] === "+" || holes.in(value.text).some((hole) => hole.split)
        ? holes.opaque(value.text)
        : value.text,
    );
    if (holes.in(value.text).some((hole) => hole.split)) doubt(use, "has a word that may split into other assignments");
  }
  return operands.length === 0 || has("p") ? holes.opaque() : "";
};

const read: Handler = (use) => {
  const { context, name, scope, span } = use;
  const lines = name !== "read";
  const { options, operands } = readOptions(use, lines ? "dnOsuCc" : "adinNptu");
  const value = context.holes.opaque((scope.stdin ?? "") + (options.get("i")?.text ?? ""));
  const callback = options.get("C");
  if (callback) runShellText(context, { text: `${callback.text} ${value}`, span: callback.span }, name, scope);
  const array = options.get("a");
  if (array) store(use, array, value, true);
  const targets = operands.length > 0 || array ? operands : [{ text: lines ? "MAPFILE" : "REPLY", span }];
  for (const target of targets) store(use, target, value, lines);
  return "";
};

const printf: Handler = (use) => {
  const { context, args } = use;
  const { holes } = context;
  const { options, operands } = /^-(v|-$)/.test(args[0]?.text ?? "")
    ? readOptions(use, "v")
    : { options: undefined, operands: args };
  const [format, ...rest] = operands;
  if (!format) return "";
  requireClosed(context, format, "name", "`printf`, as its format,", "write `printf '%s' VALUE`");
  const open = holes.in(format.text).filter((hole) => hole.kind === "any" && hole.origin === "computed");
  if (
    open.some((hole) => hole.split || rest.length > 0) ||
    /%[^a-zA-Z%]{0,16}[hjlLtz]*n/.test(format.text.replaceAll("%%", ""))
  ) {
    doubt(use, "has a format that could set a variable");
  }
  const output = printedByPrintf(context, format.text, rest);
  const target = options?.get("v");
  if (!target) return output;
  store(use, target, output);
  return "";
};

const test: Handler = (use) => {
  const { context, name, args, scope } = use;
  const { holes } = context;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as Arg;
    const before = args[index - 1]?.text ?? "";
    const unknownBefore =
      holes.sole(before)?.dash && holes.sole(before)?.kind !== "integer" && !/^(-\w+|[=!<>]+|\]|\))$/.test(arg.text);
    if (before === "-v" || unknownBefore) testVariable(context, arg, `${name} -v`, scope);
    if (!holes.in(arg.text).some((hole) => hole.split && hole.kind === "any")) continue;
    requireClosed(context, arg, "word", `\`${name}\``, "put double quotes around the expansion");
    doubt(use, "has an unquoted expansion, which could split into a test that runs commands; put it in double quotes");
  }
  return "";
};

const trap: Handler = (use) => {
  const { context, scope } = use;
  const [action, ...signals] = readOptions(use).operands;
  const resets = !action || action.text === "-" || (signals.length === 0 && !HOLE.test(action.text));
  const later = changed(scope, { repeats: true, positional: [context.holes.opaque("", { many: true, split: true })] });
  if (!resets) runShellText(context, action, "trap", later, "put the trap in single quotes and use a variable in it");
  return "";
};

const source: Handler = (use) => {
  const { context, name, scope } = use;
  const [file] = readOptions(use).operands;
  if (!file) return "";
  const pipe = context.holes.sole(file.text);
  const text =
    pipe?.origin === "pipe" ? pipe.detail : /^\/dev\/(stdin|fd\/0)$/.test(file.text) ? scope.stdin : undefined;
  if (text !== undefined) runShellText(context, { text, span: file.span }, name, scope);
  forbidAsProgram(context, file);
  doubt(use, `runs the file \`${context.holes.describe(file.text)}\`, which rbk does not read`);
  return context.holes.opaque();
};

const set: Handler = (use) => {
  const { context, scope, span, args } = use;
  const { holes, variables } = context;
  const { options, operands } = readOptions(use, "o");
  const words = args.slice(0, args.length - operands.length).map((arg) => arg.text);
  const unknownOption = words.at(-1) !== "--" && holes.mayStartWithDash(operands[0]?.text ?? "");
  if (
    options.has("k") ||
    options.has("H") ||
    unknownOption ||
    words.some((word) => /^(keyword|histexpand|posix)$/.test(word) || HOLE.test(word))
  ) {
    doubt(use, "changes how bash reads the commands after it");
  }
  if (options.has("a") || words.includes("allexport")) variables.mark("exported", "*", scope);
  if (operands.length > 0 || words.includes("--")) variables.set("@", joinArgs(operands).text, span, scope);
  return holes.opaque();
};

const runs: Handler = (use) => {
  const { context, name, scope } = use;
  const { options, operands } = readOptions(use, "a");
  if (options.has("v") || options.has("V") || operands.length === 0) return context.holes.opaque();
  if (options.has("a")) doubt(use, "with `-a` runs a program under another name");
  return context.descend(() => invoke(context, operands, scope, name !== "exec"));
};

const HANDLERS: Record<string, Handler> = {
  declare,
  typeset: declare,
  local: declare,
  export: declare,
  readonly: declare,
  read,
  mapfile: read,
  readarray: read,
  printf,
  test,
  "[": test,
  trap,
  source,
  ".": source,
  set,
  command: runs,
  builtin: runs,
  exec: runs,
  echo: ({ context, args }) => printedByEcho(context, args),
  eval: ({ context, args, scope }) => {
    const words = args[0]?.text === "--" ? args.slice(1) : args;
    return words.length > 0 ? runShellText(context, joinArgs(words), "eval", scope, "drop the `eval`") : "";
  },
  let: ({ context, args, scope }) => {
    for (const arg of args) checkArithmetic(context, arg, scope);
    return "";
  },
  shift: ({ context, span, scope }) => {
    context.variables.set("@", "", span, scope);
    return "";
  },
  unset: (use) => {
    const { context, scope } = use;
    const { options, operands } = readOptions(use);
    for (const operand of operands) {
      context.variables.set(`unset ${operand.text}`, "", operand.span, scope);
      if (!options.has("f") || HOLE.test(operand.text)) store(use, operand, "");
    }
    return "";
  },
  getopts: (use) => {
    const { context, args, scope, span } = use;
    const value = context.holes.opaque(joinArgs(args).text + scope.positional.join(""));
    for (const target of [...args.slice(1, 2), { text: "OPTARG", span }]) store(use, target, value);
    return "";
  },
  wait: (use) => {
    const { options, operands } = readOptions(use, "p");
    const target = options.get("p");
    if (target) store(use, target, use.context.holes.integer());
    if (
      use.context.holes.in(joinArgs(operands).text).some((hole) => hole.kind === "any" && hole.origin === "computed")
    ) {
      doubt(use, "has an argument that could be `-p`, which sets a variable");
    }
    return "";
  },
  alias: (use) => {
    for (const { text, span } of use.args) {
      if (!text.includes("=") && !HOLE.test(text)) continue;
      doubt(use, "changes what a later command means");
      runShellText(use.context, { text: text.slice(text.indexOf("=") + 1), span }, "alias", use.scope);
    }
    return use.context.holes.opaque();
  },
};

/** Gives back what the builtin prints, or undefined if the catalog describes it. */
export function runBuiltin(context: Context, name: string, args: Arg[], span: Span, scope: Scope): string | undefined {
  if (!Object.hasOwn(HANDLERS, name)) return undefined;
  context.findings.use({
    program: name,
    effect: "read",
    reason: `\`${name}\` only reads`,
    known: true,
    local: false,
    span,
  });
  return (HANDLERS[name] as Handler)({ context, name, args, span, scope });
}
