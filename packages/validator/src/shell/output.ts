// What a command prints, for when that becomes a word or the input of an interpreter.
import type { Context, Scope } from "./context.js";
import { readBack } from "./counters.js";
import type { Call } from "./invoke.js";
import { type Arg, HOLE, type Hole, joinTexts } from "./text.js";

/** Programs whose output is made of their arguments. What any other prints is its own, though it may pass its input on. */
const REPEATS_ARGUMENTS =
  /^(basename|dirname|realpath|readlink|yes|seq|expr|date|[gmn]?awk|sed|jq|yq|tr|envsubst|paste)$/;
const ESCAPES: Record<string, string> = { "\\n": "\n", "\\t": "\t", "\\\\": "\\", "%%": "%" };

const PRINTED = {
  number: { kind: "integer" },
  name: { kind: "name" },
  word: { kind: "word" },
  digits: { kind: "integer", empty: true },
  numbers: { items: "integer" },
  words: { items: "word" },
} satisfies Record<string, Partial<Hole>>;
type Printed = keyof typeof PRINTED;

/** The cases that depend on all the arguments together, which the catalog's rules cannot express. */
function plainlyPrints({ program, args, reading }: Call): Printed | undefined {
  switch (program) {
    case "wc":
      return /^-[lcwmL]$/.test(joinTexts(args)) ? "number" : undefined;
    case "grep":
      return /^-[EFivwx]*c[EFivwx]*$/.test(args[0]?.text ?? "") &&
        reading.options.every(({ word }) => word === args[0]) &&
        args.length <= 3 &&
        !reading.operands.some((operand) => operand.many)
        ? "number"
        : undefined;
    case "stat":
      return /^(-c ?|--format[= ])%[sbXYZugh] [^ ]+$/.test(joinTexts(args)) &&
        !reading.operands.some((operand) => operand.many)
        ? "number"
        : undefined;
    case "tr":
      return /^(-dc|-cd|-d -c|-c -d) (0-9|\[:digit:\])$/.test(joinTexts(args)) ? "digits" : undefined;
    case "id":
      return /^-[ug]( |$)/.test(joinTexts(args)) && reading.options.length === 1 ? "number" : undefined;
    case "pgrep":
    case "pidof":
      return reading.options.every(({ name }) => /^-[fxnousUPi]$/.test(name)) ? "numbers" : undefined;
    case "date": {
      const format = args.find((arg) => arg.text.startsWith("+"))?.text ?? "";
      if (/^\+(%[sYmdHMSN])+$/.test(format)) return "number";
      return /^\+(?!-)([\w.:-]|%[sYymdHMSNFTjz])+$/.test(format) ? "word" : undefined;
    }
    default:
      return undefined;
  }
}

/** A filter that passes whole lines on keeps their kind. */
function filtered({ holes }: Context, { program, args }: Call, { stdin = "" }: Scope): Printed | undefined {
  if (program === "tr" && holes.sole(stdin)?.kind === "integer" && /^-d (\s|\[:space:\])$/.test(joinTexts(args)))
    return "digits";
  const items = holes.sole(stdin)?.items;
  const passes = /^((head|tail)( -n ?\d+| -\d+)?|sort( -[nruV]+)?|uniq|grep( -[EFivwx]+)? [^- ][^ ]*)$/;
  if (!items || !passes.test(`${program} ${joinTexts(args)}`.trim())) return undefined;
  return items === "integer" ? "numbers" : "words";
}

export function printedBy(context: Context, call: Call, inner: string | undefined, scope: Scope): string {
  const { holes } = context;
  const { program, args, rating, reading } = call;
  if (inner !== undefined) return holes.opaque(inner);
  const prints =
    reading.loose.length === 0 ? (rating.prints ?? plainlyPrints(call) ?? filtered(context, call, scope)) : undefined;
  if (prints) return holes.opaque("", { dash: false, ...PRINTED[prints] });
  if (program === "cat" && scope.stdin !== undefined && args.every((arg) => arg.text === "-")) return scope.stdin;
  if (program === "cat" && args.length === 1 && scope.stdin === undefined && !scope.remote) {
    const file = args[0] as Arg;
    const isPlain = holes.in(file.text).every((hole) => hole.origin !== "pipe" && hole.origin !== "computed");
    if (isPlain) return readBack(context, file, scope);
  }
  if (program === "seq" && args.every((arg) => /^\d+$/.test(arg.text) || holes.sole(arg.text)?.kind === "integer"))
    return holes.opaque("", { dash: false, ...PRINTED.numbers });
  const exported =
    program === "printenv" ? args.flatMap((arg) => context.variables.get(arg.text)?.values ?? []) : undefined;
  // All that matters of the rest is which values may be in it.
  if (!holes.hasSources) return holes.opaque();
  const text = joinTexts(args);
  let from = (scope.stdin ?? "") + (REPEATS_ARGUMENTS.test(program) ? text : "");
  for (const hole of holes.in(text)) if (hole.origin === "pipe") from += hole.detail;
  return holes.opaque(from + (exported?.join("") ?? ""));
}

export function printedByEcho({ holes }: Context, args: Arg[]): string {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg.text));
  const text = start < 0 ? "" : joinTexts(args.slice(start));
  // Whether a backslash is an escape depends on the shell and its options.
  return text.includes("\\") ? holes.opaque(text) : `${text}\n`;
}

export function printedByPrintf({ holes }: Context, format: string, args: Arg[]): string {
  const pieces = format.split(/(%%|%[sdq]|\\[nt\\])/);
  const slots = pieces.filter((piece, index) => index % 2 === 1 && !(piece in ESCAPES)).length;
  const plain = !HOLE.test(format) && pieces.every((piece, index) => index % 2 === 1 || !/[%\\]/.test(piece));
  const counted = slots <= 1 || !holes.in(joinTexts(args)).some((hole) => hole.many);
  if (!plain || !counted || format.length * args.length > 65_536) return holes.opaque(format + joinTexts(args));
  let next = 0;
  const fill = (piece: string) => {
    const text = args[next++]?.text ?? "";
    if (piece === "%s" || /^\d+$/.test(text)) return text;
    return piece === "%d" ? holes.integer() : holes.opaque();
  };
  let output = "";
  do output += pieces.map((piece, index) => (index % 2 === 0 ? piece : (ESCAPES[piece] ?? fill(piece)))).join("");
  while (slots > 0 && next < args.length);
  return output;
}
