// Commands that other programs run. `xargs` and `find` fill in arguments, which the catalog's format cannot say.
import { type Context, changed, type Scope } from "./context.js";
import { type Call, invoke } from "./invoke.js";
import { exportAssignment, runInNewShell, scopeInside } from "./roles.js";
import { type Arg, HOLE, type Hole, joinArgs } from "./text.js";
import { requireClosed } from "./values.js";

const ASSIGNMENT = /^[^=/\uE100-\uF8FF]+=/;

export function runWrapped(context: Context, call: Call, outer: Scope): string {
  const { runs } = call.reading.entry.spec;
  const { command } = call.reading;
  context.footprint?.wrap(call.program);
  const rival = call.reading.mayMoveUp && context.catalog.lookUp(command[1]?.text ?? "").length > 0;
  if (
    rival &&
    context.findings.trial(() => invoke(context, command.slice(1), scopeInside(call, outer), false)) === "destructive"
  ) {
    const reason = `an unquoted variable may be empty, and change the command that \`${call.program}\` runs`;
    context.findings.unknown(call.program, reason, call.span);
  }
  if (runs?.join) return runInNewShell(context, call, joinArgs(command), [], outer);
  const scope = scopeInside(call, outer);
  return context.variables.branch(() => {
    let start = 0;
    for (let word = command[0]; runs?.assignments && word && ASSIGNMENT.test(word.text); word = command[++start]) {
      exportAssignment(context, word, call.program, scope);
      if (context.holes.in(word.text).some((hole) => hole.split)) {
        context.findings.unknown(
          call.program,
          `an unquoted expansion could add a command to \`${call.program}\``,
          word.span,
        );
      }
    }
    const words = command.slice(start);
    if (words.length === 0) return context.holes.opaque();
    if (call.program !== "xargs") return invoke(context, words, scope, false);
    return invoke(context, withInput(context, call, scope), changed(scope, { stdin: undefined }), false);
  });
}

/** The command of `xargs`, with the words that it reads. */
function withInput(context: Context, { reading, span }: Call, scope: Scope): Arg[] {
  const { holes } = context;
  const given = (...names: string[]) => reading.options.findLast(({ name }) => names.includes(name));
  const file = holes.sole(given("-a", "--arg-file")?.value?.text ?? "");
  const input = (scope.stdin ?? "") + (file?.origin === "pipe" ? file.detail : "");
  requireClosed(
    context,
    { text: input, span },
    "word",
    "`xargs`",
    'loop over it with `for item in …; do … "$item"; done`',
  );
  const items = given("-a", "--arg-file", "-d", "--delimiter", "-0", "--null") ? undefined : holes.sole(input)?.items;
  const item: Partial<Hole> = { detail: "(input of xargs)", kind: items ?? "any", dash: !items };
  const appended = { text: holes.opaque(input, { ...item, many: true }), span: (reading.command.at(-1) as Arg).span };
  const replace = given("-I", "-i", "--replace", "-J");
  if (!replace) return [...reading.command, appended];
  const marker = replace.value?.text || "{}";
  if (HOLE.test(marker))
    context.findings.unknown("xargs", "the text that `xargs` replaces is not known before the run", span);
  const words = reading.command.map(({ text, span }) => ({
    text: text.replaceAll(marker, holes.opaque(input, item)),
    span,
  }));
  // A later -n or -L makes xargs append after all.
  const counted = given("-I", "-i", "--replace", "-n", "--max-args", "-L", "-l", "--max-lines") !== replace;
  return counted || replace.name === "-J" ? [...words, appended] : words;
}

/** Takes the commands of `-exec` and its like out of the arguments of `find`. */
export function splitFind(context: Context, args: Arg[]): { own: Arg[]; commands: Arg[][] } {
  const { holes } = context;
  const options = context.catalog.lookUp("find")[0]?.options;
  const own: Arg[] = [];
  const commands: Arg[][] = [];
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] as Arg;
    if (!/^-(exec|ok)(dir)?$/.test(arg.text)) {
      const count = Number(options?.get(arg.text)?.value ?? 0) || 0;
      own.push(...args.slice(at, at + count + 1));
      at += count;
      continue;
    }
    const command: Arg[] = [];
    for (let word = args[++at]; word && word.text !== ";"; word = args[++at]) {
      if (word.text === "+" && args[at - 1]?.text === "{}") break;
      command.push(word);
      if (!holes.areIn(word.text)) continue;
      // An unknown word could be the `;`, and then those after it are find's own.
      const hole = holes.sole(word.text);
      const mayEnd =
        hole?.kind === "any" &&
        hole.origin !== "environment" &&
        /^-(delete|exec|ok|fp|fls)/.test(args[at + 1]?.text ?? "");
      if (mayEnd || holes.in(word.text).some((inner) => inner.split))
        own.push({ text: holes.opaque(), span: word.span });
    }
    const path = holes.opaque("", { dash: false, many: args[at]?.text === "+" });
    if (command.length > 0)
      commands.push(
        command.map((word) =>
          word.text.includes("{}") ? { text: word.text.replaceAll("{}", path), span: word.span } : word,
        ),
      );
  }
  return { own, commands };
}
