// A simple command: its assignments, its redirections and its words.
import type { Assignment, Command, Word } from "unbash";
import { checkSubscript } from "./arithmetic.js";
import { type Context, changed, type Scope } from "./context.js";
import { assign, valuesOf } from "./environment.js";
import { invoke } from "./invoke.js";
import { walkRedirects } from "./redirects.js";
import { type Arg, BREAK, FILLER, QUOTED } from "./text.js";
import { forbidAsProgram } from "./values.js";
import { callFunction, sharingInput } from "./walk.js";
import { expandArgument, expandText, expandWord, fieldsOf } from "./words.js";

const COMMAND_COST = 50;
const NONE: readonly never[] = [];
const maySubstitute = ({ text }: Assignment) => /[(`]/.test(text);

function shortCommand({ variables }: Context, words: Arg[]): string | undefined {
  const texts = words.slice(0, 4).map(({ text }) => text.replaceAll(QUOTED, ""));
  return texts.length > 3 || variables.definitions(texts[0] ?? "") ? undefined : texts.join(" ");
}

function arrayValue(context: Context, name: string, elements: readonly Word[], scope: Scope): string {
  const items = elements.map((element) => {
    if (!/^\[.*\]\+?=/s.test(element.text)) return expandWord(context, element, scope);
    const text = expandText(context, element, scope);
    const end = text.search(/\]\+?=[^\]]*$/);
    const span = context.spanOf(element, scope);
    checkSubscript(context, name, { text: end < 0 ? text : text.slice(1, end), span }, scope);
    // With subscripts, the items are not in the order in which they are written.
    return context.holes.opaque(text, { many: true, split: true });
  });
  return items.join(BREAK);
}

function walkAssignment(context: Context, node: Assignment, scope: Scope): void {
  const { holes, variables } = context;
  const { name, value, index, append } = node;
  const span = context.spanOf(node, scope);
  if (index) checkSubscript(context, name, { text: expandText(context, index, scope), span }, scope);
  const isArray = value.type === "ArrayValue";
  if (isArray || index) variables.mark("array", name, scope);
  if ((isArray || index) && !variables.isSurelyAssociative(name, scope)) variables.mark("indexed", name, scope);
  let text = isArray ? arrayValue(context, name, value.elements, scope) : expandText(context, value, scope);
  const setsOneItem = !isArray && variables.mayBe("array", name);
  if (append || setsOneItem) {
    const before = variables.get(name) ? holes.choice(valuesOf(context, name, span, scope)) : "";
    text = setsOneItem
      ? holes.opaque(before + text, { many: true, split: true })
      : before + (isArray ? BREAK : "") + text;
  }
  assign(context, name, text, span, scope);
}

/** `declare` and its like take assignments. These are made here, and the builtin sees the name and a filler. */
function declaration(context: Context, node: Assignment, flags: string, scope: Scope): string {
  const { name, value } = node;
  if (flags.includes("A")) context.variables.mark("associative", name, scope);
  // A string given to an array is parsed again as a list, and the text of a reference is a name: the builtin checks both.
  if (value.type !== "ArrayValue" && !node.index && !node.append)
    return `${QUOTED}${name}=${expandText(context, value, scope)}`;
  walkAssignment(context, node, scope);
  return name + FILLER;
}

function expandWords(context: Context, { name, args }: Command, scope: Scope): Arg[] {
  if (!name) return [];
  const words = [{ text: expandArgument(context, name, scope), span: context.spanOf(name, scope) }];
  let flags = "";
  for (let at = 0; at < args.length; at++) {
    const word = args[at] as Word | Assignment;
    const text = word.type === "Word" ? expandArgument(context, word, scope) : declaration(context, word, flags, scope);
    if (text[0] === "-" && flags.length < 64) flags += text;
    words.push({ text, span: context.spanOf(word, scope) });
  }
  return words;
}

export function walkCommand(context: Context, node: Command, outer: Scope): string {
  context.spend(COMMAND_COST);
  const { substitutions } = context;
  const words = expandWords(context, node, outer);
  const { prefix } = node;
  // Most commands are only words, and `redirects` is worked out when it is asked for.
  const redirects = prefix.length === 0 && node.suffix.length === node.args.length ? NONE : node.redirects;
  const assignments = prefix.length === 0 ? NONE : prefix.filter((item) => item.type === "Assignment");
  const streams =
    redirects.length > 0 ? walkRedirects(context, redirects, outer, shortCommand(context, words)) : undefined;
  const redirected = streams ? changed(outer, { stdin: streams.stdin }) : outer;
  const substitutes = context.substitutions > substitutions || assignments.some(maySubstitute);
  const scope = substitutes && redirected.stdin === outer.stdin ? sharingInput(context, redirected) : redirected;
  const first = words[0];
  if (!first) {
    for (const assignment of assignments) walkAssignment(context, assignment, scope);
    return streams ? context.holes.opaque(scope.stdin) : "";
  }

  if (context.holes.areIn(first.text))
    forbidAsProgram(context, { text: first.text.split(BREAK, 1)[0] as string, span: first.span }, true);
  const isBare = !streams && assignments.length === 0;
  const output = isBare ? run(context, words, scope) : runWith(context, assignments, words, scope);
  return streams?.diverted ? context.holes.opaque(output) : output;
}

/** Plain words are the arguments as they stand, unless one has several known values. */
export function walkWords(context: Context, words: Arg[], scope: Scope): string {
  context.spend(COMMAND_COST);
  return context.holes.hasChoices ? run(context, words, scope) : call(context, words, scope);
}

/** A command with assignments or redirections of its own. */
function runWith(context: Context, assignments: readonly Assignment[], words: Arg[], scope: Scope): string {
  const { variables } = context;
  if (words[0]?.text === "read" && assignments.every(({ name }) => name === "IFS") && !variables.definitions("read")) {
    // `IFS=, read` changes how nothing but that line is split.
    for (const { value } of assignments)
      for (const word of value.type === "Word" ? [value] : value.elements) expandText(context, word, scope);
    return run(context, words, scope);
  }
  return variables.branch(() => {
    for (const assignment of assignments) {
      variables.mark("exported", assignment.name, scope);
      walkAssignment(context, assignment, scope);
    }
    return run(context, words, scope);
  });
}

function run(context: Context, words: Arg[], scope: Scope): string {
  const lists = fieldsOf(context, words);
  if (lists.length === 1) return call(context, lists[0] as Arg[], scope);
  return context.holes.choice(lists.map((args) => call(context, args, scope)));
}

/** Runs a function, or else a builtin or a program. */
function call(context: Context, args: Arg[], scope: Scope): string {
  const name = args[0]?.text;
  if (name === undefined) return "";
  const definitions = context.variables.definitions(name);
  if (!definitions) return invoke(context, args, scope, true);
  const positional = args.slice(1).map((arg) => arg.text);
  const outputs = definitions.map((definition) => callFunction(context, definition, positional, scope));
  if (!context.variables.isSurelyDefined(name, scope)) outputs.push(invoke(context, args, scope, true));
  return context.holes.choice(outputs);
}
