// Bash evaluates a variable in arithmetic as an expression, and runs the substitutions in any subscript that it meets.
// So arithmetic on text that is not known to be an integer can run anything.
import { forEachChild, type SyntaxNode } from "unbash";
import type { Context, Scope } from "./context.js";
import { isCounter } from "./counters.js";
import { assign, valuesOf } from "./environment.js";
import { withoutFillers } from "./mask.js";
import { type Arg, BREAK } from "./text.js";
import { requireClosed } from "./values.js";
import { walkNested } from "./walk.js";
import { expandParts, positionalValues } from "./words.js";

const TOKEN = /\d[\w#@]*|\$\{?[\d@*]|([a-zA-Z_]\w*)(\s*=(?!=)|\s*(?:[-+*/%&|^]|<<|>>)=|\s*\+\+|\s*--|\[)?/g;
const CURE = 'compare with `[ "$a" -gt "$b" ]`, which evaluates nothing';

/** The text of an expression after its expansions. */
function textOf(context: Context, node: SyntaxNode, scope: Scope): string {
  const inner = (child: SyntaxNode) => context.descend(() => textOf(context, child, scope));
  switch (node.type) {
    case "ArithmeticWord":
      return node.parts ? expandParts(context, node.parts, scope) : withoutFillers(node.value);
    case "ArithmeticCommandExpansion":
      return expandParts(
        context,
        [{ type: "CommandExpansion", pos: node.pos, end: node.end, text: node.text, script: node.script }],
        scope,
      );
    case "ArithmeticBinary": {
      // A long sum is a deep tree, but only on its left.
      let text = "";
      let left: SyntaxNode = node;
      for (; left.type === "ArithmeticBinary"; left = left.left) text = ` ${left.operator} ${inner(left.right)}${text}`;
      return inner(left) + text;
    }
    case "ArithmeticUnary":
      return `${inner(node.operand)} ${node.operator} `;
    default: {
      let text = "";
      forEachChild(node, (child) => {
        text += `(${inner(child)})`;
      });
      return text;
    }
  }
}

export function walkArithmetic(context: Context, node: SyntaxNode | undefined, scope: Scope): void {
  if (node) checkArithmetic(context, { text: textOf(context, node, scope), span: context.spanOf(node, scope) }, scope);
}

export function checkArithmetic(context: Context, { text, span }: Arg, scope: Scope, seen = new Set<string>()): void {
  if (/^[\d\s+*/%()<>=!-]*$/.test(text) || seen.has(text)) return;
  seen.add(text);
  context.spend(text.length);
  const { holes, findings } = context;
  const check = (inner: string) => context.descend(() => checkArithmetic(context, { text: inner, span }, scope, seen));
  const doubt = (why: string) => findings.unknown("(( ))", `arithmetic on ${why} can run commands`, span);

  requireClosed(context, { text, span }, "integer", "the shell's arithmetic", CURE);
  const alternatives = holes.variants(text);
  if (alternatives[0] !== text) {
    context.variables.branch(() => alternatives.forEach(check));
    return;
  }
  if (
    holes.in(text).some((hole) => hole.origin === "computed" && hole.kind !== "integer" && !isCounter(context, hole))
  ) {
    findings.unknown(
      "(( ))",
      `arithmetic on text that may not be a number can run commands; pass it through \`tr -dc 0-9\`, or ${CURE}`,
      span,
    );
  }
  if (/[a-zA-Z_]\w{0,64}[\uE100-\uF8FF$]|[\uE100-\uF8FF][a-zA-Z_]/.test(text.replace(/\b\d+#/g, ""))) {
    doubt("a variable whose name is put together");
  }
  if (/\$[([]|`|\$\{(?!\w+\})/.test(text)) {
    doubt("text that holds a substitution");
    walkNested(context, { text: `: "${text}"`, span }, scope);
    return;
  }
  const assigns = /[^=!<>]=[^=]|<<=|>>=|\+\+|--/.test(text);
  const conditional = /&&|\|\||\?/.test(text);
  for (const [token, name, operator] of text.replaceAll(BREAK, " ").matchAll(TOKEN)) {
    if (token.startsWith("$"))
      (token.endsWith("0") ? valuesOf(context, "0", span, scope) : positionalValues(context, scope)).forEach(check);
    if (name === undefined) continue;
    if (operator?.trim() !== "=") valuesOf(context, name, span, scope).forEach(check);
    if (operator === undefined || (operator === "[" && !assigns)) continue;
    const store = () => assign(context, name, holes.integer(), span, scope);
    if (conditional) context.variables.branch(store);
    else store();
  }
}

/** Checks a subscript, which is arithmetic unless the array is associative. */
export function checkSubscript(context: Context, name: string, subscript: Arg, scope: Scope): void {
  if (subscript.text === "@" || context.variables.isSurelyAssociative(name, scope)) return;
  checkArithmetic(context, subscript, scope);
}

/** The variable that a builtin's argument names, if it is known. Bash evaluates a subscript in such an argument. */
export function variableNamed(context: Context, arg: Arg, builtin: string, scope: Scope): string | undefined {
  const [, name, subscript] = /^([a-zA-Z_]\w*)(?:\[(.*)\])?$/s.exec(arg.text) ?? [];
  if (name === undefined) {
    requireClosed(context, arg, "name", `\`${builtin}\`, which takes it for a variable's name,`);
    context.findings.unknown(
      builtin,
      `\`${builtin}\` is given a variable whose name is not known before the run`,
      arg.span,
    );
  } else if (subscript !== undefined) {
    const inner = { text: subscript, span: arg.span };
    // Here even the key of an associative array is expanded again.
    if (/^[\w@.-]*$/.test(subscript)) checkSubscript(context, name, inner, scope);
    else checkArithmetic(context, inner, scope);
  }
  return name;
}
