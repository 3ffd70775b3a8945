// Expands words as far as they can be known, and visits the commands inside them.
import type { ParameterExpansionPart, Word, WordPart } from "unbash";
import type { Span } from "../span.js";
import { checkArithmetic, checkSubscript, variableNamed, walkArithmetic } from "./arithmetic.js";
import { type Context, changed, type Scope } from "./context.js";
import { assign, valuesOf } from "./environment.js";
import { withoutFillers } from "./mask.js";
import { type Arg, BREAK, HOLE, type Hole, isWithin, QUOTED } from "./text.js";
import { requireClosed } from "./values.js";
import { walkSubstitution } from "./walk.js";

/** `fields`: the shell splits the result and expands its patterns. `text`: it stays one piece. */
type Mode = "fields" | "text";

const PLAIN_WORD = /^[\w./:=,@%+\uE010-\uF8FF-]+$/;
/** All in one pair of quotes, within which nothing expands. */
const PLAINLY_QUOTED = /^(?:'[^']*'|"[^"$`\\]*")$/;
const NOT_PLAIN = /[\uE011\uE012\uE100-\uF8FF]/;

/** A word as one piece of text, as on the right of an assignment. */
export function expandText(context: Context, word: Word, scope: Scope): string {
  return flatten(context, expandWord(context, word, scope, "text"));
}

export function expandParts(context: Context, parts: readonly WordPart[], scope: Scope): string {
  return flatten(context, expand(context, parts, scope, "text"));
}

function flatten({ holes }: Context, text: string): string {
  return NOT_PLAIN.test(text)
    ? holes.rewrite(text, (part) => part.replaceAll(QUOTED, "").replaceAll(BREAK, " "))
    : text;
}

/** As a substitution loses them. */
function withoutLastNewlines(context: Context, text: string): string {
  const trimmed = text.replace(/(?<!\n)\n+$/, "");
  const last = context.holes.leading(trimmed.slice(-1));
  if (!last?.values || last.origin === "value") return trimmed;
  return trimmed.slice(0, -1) + context.holes.choice(last.values.map((value) => withoutLastNewlines(context, value)));
}

/** The result may hold BREAK and QUOTED, which `fieldsOf` resolves. */
export function expandWord(context: Context, word: Word, scope: Scope, mode: Mode = "fields"): string {
  if (PLAIN_WORD.test(word.text)) return withoutFillers(word.text);
  const { parts } = word;
  return parts ? expand(context, parts, scope, mode) : literal(context, word, scope);
}

/** As `expandWord`, for a word of a command. It spares the parser reading a quoted word again to find its parts. */
export function expandArgument(context: Context, word: Word, scope: Scope): string {
  const { text } = word;
  if ((text[0] !== "'" && text[0] !== '"') || !PLAINLY_QUOTED.test(text)) return expandWord(context, word, scope);
  context.spend(text.length);
  return QUOTED + withoutFillers(text.slice(1, -1));
}

const isMarked = ({ text }: Arg) => NOT_PLAIN.test(text);
const textOf = ({ text }: Arg) => text;

/** Every list of arguments that these expanded words can be. */
export function fieldsOf(context: Context, words: Arg[]): Arg[][] {
  if (!words.some(isMarked)) return [words];
  return context.holes.alternatives(words.map(textOf)).map((texts) => {
    const fields: Arg[] = [];
    for (let at = 0; at < texts.length; at++) {
      const whole = texts[at] as string;
      const { span } = words[at] as Arg;
      context.spend(whole.length + 1);
      if (whole.includes(BREAK)) for (const field of whole.split(BREAK)) addField(fields, field, span);
      else addField(fields, whole, span);
    }
    return fields;
  });
}

function addField(fields: Arg[], field: string, span: Span): void {
  if (field !== "") fields.push({ text: field.includes(QUOTED) ? field.replaceAll(QUOTED, "") : field, span });
}

function literal(context: Context, node: { value: string; pos: number; end: number }, scope: Scope): string {
  if (scope.nested && /\$[\uE100-\uF8FF]/.test(node.value)) {
    context.findings.unknown("$", "an unknown text after `$` names a variable", context.spanOf(node, scope));
  }
  return withoutFillers(node.value);
}

function expand(context: Context, parts: readonly WordPart[], scope: Scope, mode: Mode): string {
  let text = "";
  let before: WordPart | undefined;
  for (const part of parts) {
    if (spellsExpansion(before, part, scope)) {
      const reason = "the text after `$` is put together, so it could be any expansion";
      context.findings.unknown("$", reason, context.spanOf(part, scope));
    }
    text += expandPart(context, part, scope, mode);
    before = part;
  }
  context.spend(text.length);
  return text;
}

/** Braces are expanded, and values pasted into a nested script, before bash looks for `$`. */
function spellsExpansion(before: WordPart | undefined, part: WordPart, { nested }: Scope): boolean {
  const open =
    before?.type === "SimpleExpansion"
      ? /^\$[a-zA-Z_]/.test(before.text)
      : before?.type === "Literal" && before.text.endsWith("$");
  if (part.type === "BraceExpansion") return open || /\$[,}]|\$\w+\}$|[A-Z]\.\.[a-z]|[a-z]\.\.[A-Z]/.test(part.text);
  return open && nested && part.type === "Literal" && HOLE.test(part.text.charAt(0));
}

function expandPart(context: Context, part: WordPart, scope: Scope, mode: Mode): string {
  const { holes } = context;
  const result = (text: string) => (mode === "fields" ? split(context, text) : text);
  switch (part.type) {
    case "Literal":
      return literal(context, part, scope);
    case "SingleQuoted":
      return QUOTED + withoutFillers(part.value);
    case "AnsiCQuoted":
      if (scope.foreign && part.text.includes("\\'")) doubtForeign(context, "$'…'", context.spanOf(part, scope));
      // An escape can spell the characters that stand for holes.
      return /\\[uU]|\\x[eE][eEfF]|\\35[67]/.test(part.text) || (scope.nested && /\\\w*[\uE100-\uF8FF]/.test(part.text))
        ? holes.opaque(part.text)
        : QUOTED + withoutFillers(part.value);
    case "DoubleQuoted":
    case "LocaleString": {
      const inner = expand(context, part.parts, scope, "text");
      return /^"\$(@|\{@\}|\{\w+\[@\]\})"$/.test(part.text) ? inner : QUOTED + inner;
    }
    case "SimpleExpansion":
      return result(parameter(context, part.text.slice(1), undefined, context.spanOf(part, scope), scope));
    case "ParameterExpansion":
      return context.descend(() => expandParameter(context, part, scope, mode));
    case "CommandExpansion":
      return result(withoutLastNewlines(context, walkSubstitution(context, part, scope)));
    case "ProcessSubstitution": {
      const stdin = part.operator === ">" ? holes.opaque() : scope.stdin;
      const detail = walkSubstitution(context, part, changed(scope, { stdin }));
      return holes.intern({ kind: "word", origin: "pipe", sources: [], detail });
    }
    case "ArithmeticExpansion":
      walkArithmetic(context, part.expression, scope);
      return holes.integer();
    default: {
      const inner = part.parts ? context.descend(() => expand(context, part.parts ?? [], scope, mode)) : part.text;
      if (mode === "text") return part.type === "Glob" && !part.parts ? part.text : patternText(context, part, inner);
      return part.type === "BraceExpansion" ? braces(context, part.text, inner) : holes.opaque(inner, { many: true });
    }
  }
}

function patternText(context: Context, part: WordPart, inner: string): string {
  return /[$`'"\\]/.test(part.text) ? context.holes.opaque(inner) : withoutFillers(part.text);
}

function braces(context: Context, written: string, inner: string): string {
  if (/^\{\d+\.\.\d+(\.\.\d+)?\}$/.test(written))
    return context.holes.opaque("", { kind: "integer", dash: false, many: true });
  const split = context.holes.in(inner).some((hole) => hole.split) || inner.includes(BREAK);
  return context.holes.opaque(inner, {
    many: true,
    split,
    dash: !/^\{[\w./]+[\w./-]*(,[\w./][\w./-]*)*\}$/.test(written),
  });
}

export function doubtForeign(context: Context, syntax: string, span: Span): void {
  context.findings.unknown(syntax, `\`${syntax}\` means something else in a shell that is not bash`, span);
}

/** What an expansion becomes outside quotes. */
function split(context: Context, text: string): string {
  const { holes, variables } = context;
  if (variables.get("IFS")) return holes.opaque(text, { many: true, split: true, unquoted: true });
  const splitHole = (hole: Hole, character: string) => {
    if (hole.values) return holes.choice(hole.values.map((value) => context.descend(() => split(context, value))));
    if (isWithin(hole.kind, "word") || hole.token)
      return hole.empty ? holes.intern({ ...hole, many: true }) : character;
    if (hole.items) return holes.opaque("", { kind: hole.items, dash: false, many: true });
    const spills = hole.origin !== "environment";
    return holes.intern({ ...hole, unquoted: true, many: spills, split: spills });
  };
  return holes
    .map(text.replaceAll(QUOTED, ""), splitHole)
    .replace(/[ \t\n]+/g, BREAK)
    .replace(/[*?]|\[[^[\]\uE011]*\]+/g, (pattern) => holes.opaque(pattern, { many: true }));
}

export function positionalValues({ variables, holes }: Context, scope: Scope): readonly string[] {
  const moved = variables.get("@")?.values;
  return moved
    ? [holes.opaque([...moved, ...scope.positional].join(""), { many: true, split: true })]
    : scope.positional;
}

const asWords = (items: readonly string[]) => items.map((item) => QUOTED + item).join(BREAK);

function parameter(context: Context, name: string, index: string | undefined, span: Span, scope: Scope): string {
  const { holes } = context;
  if (/^([1-9]\d*|[@*])$/.test(name)) {
    const items = positionalValues(context, scope);
    if (name === "@") return asWords(items);
    const counted = !holes.in(items.join("")).some((hole) => hole.many);
    if (!counted) return holes.opaque(items.join(""));
    return name === "*" ? joined(context, items.join(BREAK)) : (items[Number(name) - 1] ?? "");
  }
  const values = valuesOf(context, name, span, scope);
  if (index === "@") return holes.choice(values);
  if (index === "*") return holes.choice(values.map((value) => joined(context, value)));
  if (index === undefined && !context.variables.mayBe("array", name)) return holes.choice(values);
  return holes.choice([...values.flatMap((value) => itemsOf(context, value)), ""]);
}

function joined(context: Context, items: string): string {
  return context.variables.get("IFS") ? context.holes.opaque(items) : itemsOf(context, items).join(" ");
}

/** The words of an expanded list, each as the one word that a variable would hold. */
export function itemsOf({ holes }: Context, list: string): string[] {
  return list.split(BREAK).map((word) => {
    const text = word.replaceAll(QUOTED, "");
    const inner = holes.in(text);
    if (inner.some((hole) => hole.split)) return holes.opaque(text, { token: inner.every((hole) => hole.unquoted) });
    return holes.map(text, (hole, character) =>
      hole.many || hole.unquoted ? holes.intern({ ...hole, many: false, unquoted: false }) : character,
    );
  });
}

function expandParameter(context: Context, part: ParameterExpansionPart, scope: Scope, mode: Mode): string {
  const { holes, findings } = context;
  const { parameter: name, prefix, operation } = part;
  const span = context.spanOf(part, scope);
  const text = (word: Word | undefined) => (word ? expandText(context, word, scope) : "");
  const result = (value: string) => (mode === "fields" ? split(context, value) : value);
  if (!/^(\w+|[-@*#?$!])$/.test(name) || operation?.type === "Unknown") {
    findings.unknown("${…}", `rbk cannot read \`${holes.describe(withoutFillers(part.text))}\``, span);
    requireClosed(context, { text: part.text, span }, "name", "the shell");
    return result(holes.opaque(part.text));
  }
  if (operation?.type === "Names") return result(holes.opaque("", { many: true }));
  const index = part.index && text(part.index);
  if (index !== undefined) checkSubscript(context, name, { text: index, span }, scope);
  const list = name === "@" || index === "@";
  let value = parameter(context, name, index, span, scope);
  const changed = (from: string) => holes.opaque(from, { many: list, split: list });
  if (prefix === "#" && !operation) return holes.integer();
  if (prefix === "!")
    value =
      index === "@" || index === "*" ? keysOf(context, name, list) : indirect(context, { text: value, span }, scope);

  switch (operation?.type) {
    case undefined:
      return result(value);
    case "Default": {
      const operand = context.variables.branch(() => expandWord(context, operation.operand, scope, mode));
      const written =
        mode === "fields" && /[\s*?[]/.test(operation.operand.text)
          ? split(context, operand)
          : operand.replaceAll(QUOTED, mode === "text" ? "" : QUOTED);
      if (operation.operator.endsWith("?")) return result(value);
      if (operation.operator.endsWith("+")) return holes.choice([written, ""]);
      if (operation.operator.endsWith("-")) return holes.choice([result(value), written]);
      if (prefix === "!") findings.unknown("${!…}", "an indirect assignment can set any variable", span);
      context.variables.branch(() => assign(context, name, flatten(context, operand), span, scope));
      return result(holes.choice([value, flatten(context, operand)]));
    }
    case "Slice":
      checkArithmetic(context, { text: `${text(operation.offset)} ${text(operation.length)}`, span }, scope);
      return result(trimmed(context, value, list));
    case "Replace":
      text(operation.pattern);
      return result(changed(value + text(operation.replacement)));
    case "Transform":
      if (operation.operand.text === "Q") return result(holes.opaque("", { many: list }));
      if (!/^[UuLEAKak]$/.test(operation.operand.text)) {
        findings.unknown("${…@P}", "`${…@P}` runs the substitutions in a variable's text", span);
        requireClosed(context, { text: value, span }, "word", "`${…@P}`");
      }
      return result(changed(value + text(operation.operand)));
    default:
      text(operation?.operand);
      return result(trimmed(context, value, list));
  }
}

/** A part of a text has no characters that the whole lacks. */
function trimmed({ holes }: Context, value: string, list: boolean): string {
  const kind = holes.leading(holes.choice([value, "0", "1"]))?.kind ?? "any";
  return holes.opaque(value, {
    kind,
    empty: true,
    many: list || value.includes(BREAK),
    split: list,
    dash: kind !== "integer",
  });
}

function keysOf({ holes, variables }: Context, name: string, many: boolean): string {
  const numeric = !variables.mayBe("associative", name);
  return holes.opaque("", numeric ? { kind: "integer", dash: false, many: true } : { many, split: many });
}

function indirect(context: Context, reference: Arg, scope: Scope): string {
  const values = context.holes.variants(reference.text).map((text) => {
    const name = /^\d+$/.test(text) ? text : variableNamed(context, { ...reference, text }, "${!…}", scope);
    return name === undefined ? context.holes.opaque() : parameter(context, name, "0", reference.span, scope);
  });
  return context.holes.opaque(values.join(""));
}
