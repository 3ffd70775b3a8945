// Visits every command of a script. Each function gives back what its node prints, as far as that is known.
import type {
  AndOr,
  CommandExpansionPart,
  CompoundList,
  ParsedScript,
  PipelineNode,
  ProcessSubstitutionPart,
  Statement,
  TestExpression,
} from "unbash";
import { checkArithmetic, variableNamed, walkArithmetic } from "./arithmetic.js";
import { walkCommand, walkWords } from "./command.js";
import { type Context, changed, type Scope } from "./context.js";
import { printedByAny } from "./counters.js";
import { assign, valuesOf } from "./environment.js";
import { parseUnlessDeep } from "./nesting.js";
import type { Stages } from "./plain.js";
import { divertsOutput, walkRedirects } from "./redirects.js";
import { findSyntaxErrors } from "./syntax.js";
import { type Arg, BREAK } from "./text.js";
import type { Definition } from "./variables.js";
import { doubtForeign, expandText, expandWord, fieldsOf, itemsOf, positionalValues } from "./words.js";

type Node = PipelineNode | AndOr | CompoundList;

export function walkScript(context: Context, script: ParsedScript, scope: Scope): string {
  return walkList(context, script.commands, scope);
}

/** As `walkScript`, for a step's own script if it is plain. */
export function walkPlain(context: Context, stages: Stages, outer: Scope): void {
  const { variables, findings } = context;
  const first = stages[0] as Arg[];
  const before = findings.result.commands.length;
  if (stages.length === 1) walkWords(context, first, outer);
  else {
    context.enter();
    let { stdin } = outer;
    for (let at = 0; at < stages.length; at++) {
      const start = variables.enterBranch();
      stdin = walkWords(context, stages[at] as Arg[], changed(outer, { stdin, leads: false }));
      variables.leaveBranch(start);
    }
    context.leave();
  }
  findings.markStandalone(before, (first[0] as Arg).span.start);
}

/** A script that is the content of a string. */
export function walkNested(context: Context, { text, span }: Arg, outer: Scope): string {
  context.spend(text.length * 4 + 20);
  const script = parseUnlessDeep(text);
  const fault = findSyntaxErrors(script, text)[0];
  if (fault)
    context.findings.unknown("sh", `a nested script cannot be read: ${context.holes.describe(fault.message)}`, span);
  return context.descend(() =>
    walkScript(context, script, changed(outer, { source: text, within: span, nested: true, leads: false })),
  );
}

export function walkSubstitution(
  context: Context,
  part: CommandExpansionPart | ProcessSubstitutionPart,
  outer: Scope,
): string {
  const { script } = part;
  context.substitutions++;
  if (!script) {
    context.findings.unknown("$( )", "a substitution cannot be read", context.spanOf(part, outer));
    return context.holes.opaque(part.text);
  }
  const shared = changed(sharingInput(context, outer), { leads: false });
  const scope =
    script.source === undefined
      ? shared
      : changed(shared, { source: script.source, within: context.spanOf(part, outer) });
  return context.descend(() => context.variables.branch(() => walkScript(context, script, scope)));
}

/** When several commands share standard input, each may get all of it, or any part. */
export function sharingInput({ holes }: Context, scope: Scope): Scope {
  const { stdin } = scope;
  if (stdin === undefined) return scope;
  const whole = holes.sole(stdin)?.values ?? [stdin];
  return changed(scope, { stdin: holes.choice([...whole, holes.opaque(stdin)]) });
}

function walkList(context: Context, statements: readonly Statement[], outer: Scope): string {
  const scope = statements.length > 1 ? sharingInput(context, outer) : outer;
  if (context.footprint && statements.some(({ background }) => background)) context.footprint.result.lingers = true;
  let output = "";
  for (let at = 0; at < statements.length; at++) {
    const { command, background } = statements[at] as Statement;
    output += background ? walkBranch(context, command, scope) : walk(context, command, scope);
  }
  return statements.length === 1 ? output : context.holes.opaque(output);
}

export function callFunction(
  context: Context,
  definition: Definition,
  positional: readonly string[],
  caller: Scope,
): string {
  const { node } = definition;
  if (context.running.includes(definition)) {
    const name = context.holes.describe(node.name.value);
    context.findings.unknown(
      name,
      `the function \`${name}\` calls itself`,
      context.spanOf(node.name, definition.scope),
    );
    return context.holes.opaque();
  }
  context.spend(node.end - node.pos);
  context.called ??= new Set();
  context.called.add(definition);
  context.running.push(definition);
  const { source, within, nested } = definition.scope;
  const output = walkBranch(context, node.body, changed(caller, { source, within, nested, positional }));
  context.running.pop();
  return output;
}

function walk(context: Context, node: Node, scope: Scope): string {
  const before = context.findings.result.commands.length;
  let output: string;
  if (node.type === "Command") {
    output = walkCommand(context, node, scope);
    if (scope.leads) markStandalone(context, before, node, node);
  } else {
    context.enter();
    output = walkCompound(context, node, scope);
    context.leave();
    if (scope.leads && node.type === "Pipeline")
      markStandalone(context, before, node.commands[0], node.commands.at(-1));
  }
  return output;
}

/** A node that may not run, or that runs in a subshell. */
function walkBranch(context: Context, node: Node, scope: Scope): string {
  const start = context.variables.enterBranch();
  const output = walk(context, node, scope);
  context.variables.leaveBranch(start);
  return output;
}

/** `first` and `last` are the ends of a pipeline, whose commands are those after the first `before`. */
function markStandalone({ findings }: Context, before: number, first?: Node, last?: Node): void {
  if (first?.type !== "Command" || !first.name) return;
  if (last?.type !== "Command" || !last.redirects.some(divertsOutput)) findings.markStandalone(before, first.name.pos);
}

function walkPipeline(context: Context, stages: readonly Node[], outer: Scope): string {
  let { stdin } = outer;
  for (let at = 0; at < stages.length; at++)
    stdin = walkBranch(context, stages[at] as Node, changed(outer, { stdin, leads: false }));
  return stdin ?? "";
}

function walkCompound(context: Context, node: Exclude<Node, { type: "Command" }>, outer: Scope): string {
  const { holes, variables } = context;
  if (context.footprint && (node.type === "Function" || node.type === "Coproc"))
    context.footprint.result.lingers = true;
  switch (node.type) {
    case "CompoundList":
      return walkList(context, node.commands, outer);
    case "BraceGroup":
      return walk(context, node.body, outer);
    case "Subshell":
      return walkBranch(context, node.body, outer);
    case "Pipeline":
      return walkPipeline(context, node.commands, outer);
    case "Redirected": {
      const { stdin } = walkRedirects(context, node.redirects, outer);
      // If a redirection fails, the command does not run.
      return holes.opaque(walkBranch(context, node.command, changed(outer, { stdin, leads: false })));
    }
    case "Function":
      variables.define(node.name.value, { node, scope: outer });
      return "";
    case "Coproc":
      if (node.name) assign(context, node.name.value, holes.integer(), context.spanOf(node.name, outer), outer);
      walkBranch(context, node.body, changed(outer, { stdin: holes.opaque() }));
      return "";
    case "TestCommand":
      if (outer.foreign && /[>|&]/.test(outer.source.slice(node.pos, node.end)))
        doubtForeign(context, "[[ ]]", context.spanOf(node, outer));
      variables.branch(() => walkTest(context, node.expression, outer));
      return "";
    case "ArithmeticCommand":
      if (outer.foreign) doubtForeign(context, "(( ))", context.spanOf(node, outer));
      walkArithmetic(context, node.expression, outer);
      return "";
    default:
      return printedByAny(context, walkControl(context, node, sharingInput(context, outer)));
  }
}

type Control = Extract<Node, { type: "AndOr" | "If" | "Case" | "While" | "For" | "Select" | "ArithmeticFor" }>;

function walkControl(context: Context, node: Control, scope: Scope): string[] {
  const { holes, variables } = context;
  const loop = changed(scope, { repeats: true });
  const condition = changed(scope, { leads: false });
  switch (node.type) {
    case "AndOr": {
      const [first, ...rest] = node.commands as [PipelineNode, ...PipelineNode[]];
      const output = walk(context, first, scope);
      if (node.operators.includes("||")) return [output, ...rest.map((command) => walkBranch(context, command, scope))];
      return [output, ...variables.branch(() => rest.map((command) => walk(context, command, scope)))];
    }
    case "If": {
      const outputs = [walk(context, node.clause, condition), walkBranch(context, node.then, scope)];
      return variables.branch(() => {
        for (const branch of node.elif)
          outputs.push(walk(context, branch.clause, condition), walkBranch(context, branch.then, scope));
        return node.else ? [...outputs, walkBranch(context, node.else, scope)] : outputs;
      });
    }
    case "Case":
      expandText(context, node.word, scope);
      return node.items.map((item) => {
        variables.branch(() => item.pattern.map((pattern) => expandText(context, pattern, scope)));
        return walkBranch(context, item.body, scope);
      });
    case "While":
      return variables.branch(() => [
        walk(context, node.clause, changed(loop, { leads: false })),
        walk(context, node.body, loop),
      ]);
    case "ArithmeticFor":
      walkArithmetic(context, node.initialize, scope);
      return variables.branch(() => {
        walkArithmetic(context, node.test, loop);
        const output = walkBranch(context, node.body, loop);
        walkArithmetic(context, node.update, loop);
        return [output];
      });
    default: {
      const span = context.spanOf(node.name, scope);
      const words = node.wordlist?.map((word) => ({ text: expandWord(context, word, scope), span }));
      const items = words
        ? fieldsOf(context, words).flatMap((list) => list.map((item) => item.text))
        : positionalValues(context, scope);
      return variables.branch(() => {
        for (const item of itemsOf(context, items.join(BREAK))) assign(context, node.name.value, item, span, scope);
        if (node.type === "Select") assign(context, node.name.value, holes.opaque(scope.stdin), span, scope);
        return [walk(context, node.body, loop)];
      });
    }
  }
}

function walkTest(context: Context, node: TestExpression, scope: Scope): void {
  const inner = (child: TestExpression) => context.descend(() => walkTest(context, child, scope));
  switch (node.type) {
    case "TestUnary": {
      const operand = { text: expandText(context, node.operand, scope), span: context.spanOf(node.operand, scope) };
      if (node.operator === "-v") testVariable(context, operand, "[[ -v ]]", scope);
      return;
    }
    case "TestBinary": {
      const sides = [node.left, node.right].map((word) => ({
        text: expandText(context, word, scope),
        span: context.spanOf(word, scope),
      }));
      if (/^-(eq|ne|lt|le|gt|ge)$/.test(node.operator)) for (const side of sides) checkArithmetic(context, side, scope);
      const [left] = sides as [Arg];
      if (node.operator === "=~")
        context.variables.set("BASH_REMATCH", context.holes.opaque(left.text), left.span, scope);
      return;
    }
    case "TestLogical":
      for (const operand of node.operands) context.variables.branch(() => inner(operand));
      return;
    default:
      inner(node.type === "TestNot" ? node.operand : node.expression);
  }
}

/** Asking whether a variable is set is harmless, unless its name can hold a subscript. */
export function testVariable(context: Context, name: Arg, builtin: string, scope: Scope): void {
  if (
    !name.text.includes("[") &&
    !context.holes.in(name.text).some((hole) => hole.kind === "any" || hole.kind === "word")
  ) {
    if (/^[a-zA-Z_]\w*$/.test(name.text)) valuesOf(context, name.text, name.span, scope);
  } else {
    variableNamed(context, name, builtin, scope);
  }
}
