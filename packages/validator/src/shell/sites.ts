// Finds the quoting context of each placeholder, and the other places that binding has to rewrite.
import { forEachChild, type HereDoc, type ParsedScript, type Pipeline, type SyntaxNode } from "unbash";
import { EVERY_HOLE, FILLER, HOLE, holeIndex, TooComplex } from "./text.js";

/** `default`: the text after `:-` and its like, where only double quotes quote, as in `"${x:-here}"`. */
export type Quoting = "bare" | "default" | "single" | "double" | "ansi" | "document" | "quoted-document" | "arithmetic";

export interface Site {
  slot: number;
  start: number;
  end: number;
  /** `none`: no expansion can stand here. */
  quoting: Quoting | "none";
  /** The character before it is an unescaped `\` or `$`, which would act on whatever replaces it. */
  after?: "\\" | "$";
  /** Its text has a meaning here unless it is quoted: in a pattern, or between braces. */
  delicate: boolean;
  /** The word that it makes up alone, where the shell takes any number of words. */
  word?: { pos: number; end: number };
}

export interface Sites {
  sites: Site[];
  /** Here-documents that hold a placeholder. */
  documents: HereDoc[];
  /** Substitutions in backticks, whose text is escaped and so is bound by itself. */
  backticks: { start: number; end: number; source: string }[];
  /** `besideDocument`: it is in a substitution that holds a here-document. */
  pipelines: { node: Pipeline; besideDocument: boolean }[];
}

const MAX_DEPTH = 1000;
const ALONE = /^(["']?)[\uE100-\uF8FF]\uE010*\1$/;

export function findSites(script: ParsedScript, source: string): Sites {
  const found: Sites = { sites: [], documents: [], backticks: [], pipelines: [] };
  const seen = new Set<number>();
  const listWords = new Set<SyntaxNode>();
  const background = new Set<SyntaxNode>();
  let besideDocument = false;

  function scan(
    node: { pos: number; end: number },
    quoting: Site["quoting"],
    delicate = false,
    word?: Site["word"],
  ): void {
    const text = source.slice(node.pos, node.end);
    if (!HOLE.test(text)) return;
    for (const { index, 0: character } of text.matchAll(EVERY_HOLE)) {
      const start = node.pos + index;
      if (seen.has(start)) continue;
      seen.add(start);
      let end = start + 1;
      while (source[end] === FILLER) end++;
      const after = quoting === "single" || quoting === "quoted-document" ? undefined : activeBefore(text, index);
      const exact = quoting !== "ansi" || !(text[index - 1] === "c" && activeBefore(text, index - 1) === "\\");
      found.sites.push({
        slot: holeIndex(character),
        start,
        end,
        quoting: exact ? quoting : "none",
        after,
        delicate,
        word,
      });
    }
  }

  function visit(node: SyntaxNode, quoting: Quoting, delicate: boolean, depth: number, word?: Site["word"]): void {
    if (depth > MAX_DEPTH) throw new TooComplex("is nested too deep");
    const children = (inner = quoting, fragile = delicate) =>
      forEachChild(node, (child) => visit(child, inner, fragile, depth + 1, word));
    switch (node.type) {
      case "Statement":
        if (node.background) background.add(node.command);
        children("bare", false);
        return;
      case "Pipeline":
        if (node.commands.length > 1 && !background.has(node)) found.pipelines.push({ node, besideDocument });
        children();
        return;
      case "Command":
      case "ArrayValue":
        for (const item of node.type === "Command" ? node.args : node.elements) listWords.add(item);
        children();
        return;
      case "For":
      case "Select":
      case "Function":
      case "Coproc":
        if (node.name) scan(node.name, "none");
        if ("wordlist" in node) for (const item of node.wordlist ?? []) listWords.add(item);
        children();
        return;
      case "Word":
      case "ArithmeticWord":
      case "HereDocBody": {
        const whole = node.type === "Word" && listWords.has(node) && ALONE.test(node.text) ? node : undefined;
        if (!/[$`<>\uE100-\uF8FF]/.test(source.slice(node.pos, node.end))) return;
        if (node.parts) forEachChild(node, (child) => visit(child, quoting, delicate, depth + 1, whole));
        else scan(node, quoting, delicate, whole);
        return;
      }
      case "Literal":
        scan(node, quoting, delicate, word);
        return;
      case "SingleQuoted":
        scan(node, quoting === "arithmetic" ? "none" : "single", delicate, word);
        return;
      case "AnsiCQuoted":
        scan(node, "ansi");
        return;
      case "DoubleQuoted":
      case "LocaleString":
        children("double");
        return;
      case "Glob":
      case "BraceExpansion":
      case "ExtendedGlob":
        children(quoting, true);
        scan(node, quoting, true);
        return;
      case "TestBinary":
      case "CaseItem":
        children("bare", true);
        return;
      case "Assignment":
      case "ParameterExpansion": {
        const inner = (child: SyntaxNode) => (child.type === "Default" && quoting !== "bare" ? "default" : "bare");
        forEachChild(node, (child) =>
          visit(child, child === node.index ? "arithmetic" : inner(child), node.type !== "Assignment", depth + 1),
        );
        scan(node, "none");
        return;
      }
      case "Slice":
        children("arithmetic");
        return;
      case "Transform":
      case "HereDocDelimiter":
        scan(node, "none");
        return;
      case "ArithmeticExpansion":
      case "ArithmeticCommand":
      case "ArithmeticFor":
        children("arithmetic");
        if (node.type !== "ArithmeticFor") scan(node, "none");
        return;
      case "HereDoc":
        if (node.delimiter) scan(node.delimiter, "none");
        if (HOLE.test(node.body.text)) found.documents.push(node);
        if (!node.delimiter?.quoted) {
          visit(node.body, "document", false, depth + 1);
          return;
        }
        scan(node.body, "quoted-document");
        return;
      case "CommandExpansion":
      case "ArithmeticCommandExpansion":
      case "ProcessSubstitution":
        if (node.text.startsWith("`")) {
          found.backticks.push({
            start: node.pos + 1,
            end: node.end - 1,
            source: node.script?.source ?? node.text.slice(1, -1),
          });
        } else {
          const outer = besideDocument;
          besideDocument ||= /(?<!<)<<(?!<)/.test(node.text);
          children("bare", false);
          besideDocument = outer;
        }
        // What is left inside is in a comment, or is bound with the backticks.
        for (const { index } of source.slice(node.pos, node.end).matchAll(EVERY_HOLE)) seen.add(node.pos + index);
        return;
      default:
        children();
    }
  }

  visit(script, "bare", false, 0);
  return found;
}

function activeBefore(text: string, index: number): Site["after"] {
  const dollar = text[index - 1] === "$";
  let backslashes = 0;
  while (text[index - backslashes - (dollar ? 2 : 1)] === "\\") backslashes++;
  if (dollar) return backslashes % 2 === 0 ? "$" : undefined;
  return backslashes % 2 === 1 ? "\\" : undefined;
}
