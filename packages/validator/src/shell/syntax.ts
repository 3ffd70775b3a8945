import { forEachChild, type ParsedScript, type SyntaxNode } from "unbash";
import type { Span } from "../span.js";
import { withoutFillers } from "./mask.js";
import { EVERY_HOLE } from "./text.js";
import type { ShellFault } from "./types.js";

/** Only with one of these can a script hold another script, or a fault that the parser lets pass. */
const HAS_INNER_SYNTAX = /[(`!]|\n[ \t]*;|<<|\\[ \t\r\n]|\$[{[]|\d[<>]/;

function helpFor(message: string, source: string, at: number): string {
  if (/<[\w -]+>/.test(source.slice(Math.max(0, at - 60), at + 60))) {
    return "bash reads `<name>` as redirections; for a value, write `{{inputs.name}}`";
  }
  if (/unterminated|unclosed/i.test(message)) return "close it, or put a backslash before the character that opens it";
  if (/expected/.test(message) && !/unexpected/.test(message))
    return "add what is missing; a closing word needs `;` or a new line before it";
  return "if it is meant as text, put it in quotes";
}

/** Faults that the parser lets pass. Bash refuses some, and runs the others as their author never meant. */
function tolerated(node: SyntaxNode, source: string, patterns: boolean): ShellFault | undefined {
  const span = { start: node.pos, end: node.end };
  if (node.type === "ExtendedGlob" && !patterns) {
    const help = "put it in quotes, or put `shopt -s extglob` on a line before it";
    return { message: `unexpected \`(\` after \`${node.operator}\``, help, span };
  }
  if (node.type === "HereDoc" && node.delimiter && !node.closing) {
    const value = withoutFillers(node.delimiter.value).replace(EVERY_HOLE, "{{…}}");
    const nearly = node.body.text.split("\n").some((line) => line.trim() === value);
    const help = nearly
      ? `remove the white space around the closing \`${value}\``
      : `end it with a line that holds only \`${value}\``;
    const cause = nearly ? `, as the line with \`${value}\` holds white space too` : "";
    return { message: `this here-document is never closed${cause}`, help, span };
  }
  const stray = strayText(node, source);
  if (stray) return stray;
  const escaped = node.type === "Word" && /(?<!\\)\\[ \t\r]$/.test(node.text.slice(-3));
  if (escaped && /^[ \t\r]*\n/.test(source.slice(node.end, node.end + 200))) {
    const message = "white space follows this backslash, so the command does not continue on the next line";
    return { message, help: "remove the white space after it", span: { start: node.end - 2, end: node.end } };
  }
  return undefined;
}

function faultAt(
  start: number,
  length: number,
  message: string,
  help = "if it is meant as text, put it in quotes",
): ShellFault {
  return { message, help, span: { start, end: start + length } };
}

function strayText(node: SyntaxNode, source: string): ShellFault | undefined {
  switch (node.type) {
    case "Command": {
      const gap = node.name && /^(?:[ \t]|\\\n)*\(/.exec(source.slice(node.name.end, node.name.end + 200));
      return gap && node.name ? faultAt(node.name.end + gap[0].length - 1, 1, "unexpected `(`") : undefined;
    }
    case "Pipeline":
      return node.commands.length === 0 && /^[ \t]*[\w})]/.test(source.slice(node.end, node.end + 200))
        ? faultAt(node.pos, node.end - node.pos, "a command is missing after this", "add the command, or remove this")
        : undefined;
    case "ArithmeticFor":
      return /^for(\s|\\\n)*\((?!\()/.test(source.slice(node.pos, node.pos + 200))
        ? faultAt(node.pos, 3, "this loop opens with one `(`", "write `for ((`")
        : undefined;
    case "While": {
      const { pos, end } = node.clause;
      const gap = /^[ \t]*\n\s*;/.exec(source.slice(end, end + 200));
      // The lines of a here-document may begin with anything.
      return gap && !source.slice(pos, end).includes("<<")
        ? faultAt(end + gap[0].length - 1, 1, "unexpected `;` at the start of a line", "remove it")
        : undefined;
    }
    case "CommandExpansion":
      return node.text.startsWith("${")
        ? faultAt(node.pos, 3, "white space or `|` follows `${`", "for a command's output, write `$( )`")
        : undefined;
    case "Redirect":
    case "HereString": {
      const { target } = node;
      const isDescriptor =
        target &&
        !node.operator.endsWith("&") &&
        /^\d+$/.test(target.text) &&
        /^[<>](?!\()/.test(source.slice(target.end, target.end + 2));
      return isDescriptor
        ? faultAt(
            target.pos,
            target.text.length,
            `a file's name is missing after \`${node.operator}\``,
            "name the file",
          )
        : undefined;
    }
    case "Word":
    case "Literal": {
      const open = node.type === "Word" && node.parts ? -1 : node.text.search(/(?<!\\)\$(\[|\\\n)/);
      return open < 0
        ? undefined
        : faultAt(
            node.pos + open,
            2,
            "the expansion that starts here is not complete",
            "finish it on this line, or put a backslash before the `$`",
          );
    }
    default:
      return undefined;
  }
}

/** The first fault of a script and of each substitution in it. Later ones mostly follow from the first. */
export function findSyntaxErrors(root: ParsedScript, rootSource: string): ShellFault[] {
  return root.errors?.length || HAS_INNER_SYNTAX.test(rootSource) ? searchTree(root, rootSource) : [];
}

function searchTree(root: ParsedScript, rootSource: string): ShellFault[] {
  const faults: ShellFault[] = [];
  const pending: { node: SyntaxNode; source: string; within?: Span; patterns: boolean }[] = [
    { node: root, source: rootSource, within: undefined, patterns: rootSource.includes("extglob") },
  ];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, source, within, patterns } = next;
    const error = node.type === "Script" ? node.errors?.[0] : undefined;
    if (error) {
      const start = Math.max(0, Math.min(error.pos, source.trimEnd().length - 1));
      const length = /^(\w+|.)/su.exec(source.slice(start, start + 40))?.[0].length ?? 0;
      const message = withoutFillers(error.message).replace(EVERY_HOLE, "{{…}}");
      faults.push({ message, help: helpFor(message, source, start), span: within ?? { start, end: start + length } });
      continue;
    }
    const fault = tolerated(node, source, patterns);
    if (fault) {
      faults.push({ ...fault, span: within ?? fault.span });
      continue;
    }

    forEachChild(node, (child) => {
      if (child.type === "Word" && !HAS_INNER_SYNTAX.test(child.text)) return;
      const decoded = child.type === "Script" ? child.source : undefined;
      pending.push({
        node: child,
        source: decoded ?? source,
        within: within ?? (decoded === undefined ? undefined : { start: node.pos, end: node.end }),
        patterns: patterns || node.type === "TestBinary" || node.type === "ParameterExpansion",
      });
    });
  }
  return faults.sort((a, b) => a.span.start - b.span.start);
}
