// The faults of a value that reaches a place where it would be more than data.
import type { Span } from "../span.js";
import type { Context } from "./context.js";
import { type Arg, isWithin, type Kind, type Source } from "./text.js";

const CLOSED: Partial<Record<Kind, string>> = {
  integer: "the type `integer`",
  name: "a closed type (`name`, `integer`, `number`, `boolean`, `enum` or `duration`)",
  word: "a closed type (`name`, `word`, `integer`, `number`, `boolean`, `enum` or `duration`)",
};

const named = ({ ref }: Source) => `\`{{${ref}}}\``;
const typed = ({ shape }: Source) => `${/^[aei]/.test(shape.type) ? "an" : "a"} \`${shape.type}\``;

/** A value from the step's `env` has no place in the script, so the fault is shown where it is used. */
function report(context: Context, source: Source, use: Span, message: string, help: string): void {
  const span = source.span.start < 0 ? use : source.span;
  context.findings.fault("unsafeValues", { message, help, span });
}

/** Text that `reader` interprets may hold only values of a kind up to `limit`. */
export function requireClosed(context: Context, arg: Arg, limit: Kind, reader: string, cure?: string): void {
  if (!context.holes.hasSources) return;
  for (const source of context.holes.sources(arg.text)) {
    if (isWithin(source.kind, limit) || (source.shape.values && limit !== "integer")) continue;
    const message = `${named(source)} is ${typed(source)}, and ${reader} would read it as code`;
    report(context, source, arg.span, message, `${cure ? `${cure}, or ` : ""}give it ${CLOSED[limit]}`);
  }
}

/** `directly`: only where the value itself is written there, as an `enum` is before its values are tried. */
export function forbidAsProgram(context: Context, arg: Arg, directly = false): void {
  for (const source of context.holes
    .in(arg.text)
    .flatMap((hole) => (directly && hole.origin !== "value" ? [] : hole.sources))) {
    const help = "write the program's name out; to choose among programs, use a `decision` step or `case`";
    report(context, source, arg.span, `${named(source)} would choose the program that runs`, help);
  }
}

/**
 * `arg` stands where `program` looks for options. A negative number is let pass where the command only reads.
 * `unlisted` is an option that may have taken the `--` for its value.
 */
export function forbidAsOption(
  context: Context,
  arg: Arg,
  program: string,
  onlyReads: boolean,
  unlisted?: string,
): void {
  const { holes } = context;
  const inName = arg.text.startsWith("-") ? holes.in(arg.text.replace(/=.*/s, "")) : [];
  const inCluster = /^-[^-\uE100-\uF8FF]/.test(arg.text);
  for (const hole of holes.in(arg.text)) {
    for (const source of hole.sources) {
      const fault = (what: string, help: string) =>
        report(context, source, arg.span, `${named(source)} ${what} \`${program}\``, help);
      if (source.shape.values) continue;
      if (hole.split && hole.unquoted && source.kind === "any") {
        fault("would be split into words, which could be options of", "put double quotes around the expansion");
      } else if (inName.includes(hole)) {
        const help = inCluster
          ? "give the value as a word of its own, or after `--option=`"
          : "write the option out and give the value after it, or use an `enum` of the allowed options";
        fault("would name an option of", help);
      } else if (hole === holes.leading(arg.text) && source.shape.mayStartWithDash) {
        const numeric = isWithin(source.kind, "number");
        if (numeric && onlyReads) continue;
        const cure = numeric ? "give it `min: 0`" : "attach it to its option, as in `--option=VALUE`";
        const help = unlisted
          ? `put \`--\` before it and not right after \`${unlisted}\`, which the catalog lacks and which may take a value`
          : `put \`--\` before it, or ${cure}`;
        fault("may start with `-`, and so be taken for an option of", help);
      }
    }
  }
}

/** The arguments of a process are open to every user of the machine. */
export function warnOfSecrets(context: Context, args: readonly Arg[], program: string, cure?: string): void {
  if (!context.holes.hasSecrets) return;
  for (const arg of args) {
    for (const hole of context.holes.in(arg.text)) {
      const source = hole.origin === "value" ? hole.sources[0] : undefined;
      if (!source?.shape.secret) continue;
      context.findings.fault("exposedSecrets", {
        message: `the secret ${named(source)} is in the arguments of \`${program}\`, which other users of the machine can read`,
        help:
          cure ??
          `give it to \`${program}\` on standard input, or in a variable that it reads, set with the step's \`env\``,
        span: source.span.start < 0 ? arg.span : source.span,
      });
    }
  }
}
