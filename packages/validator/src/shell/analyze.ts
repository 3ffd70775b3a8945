import type { ParsedScript } from "unbash";
import { builtinCatalog, type Catalog } from "../catalog/catalog.js";
import type { Span } from "../span.js";
import type { Placeholder } from "../values/placeholders.js";
import { Context, changed, type Scope } from "./context.js";
import { assign, needInherited } from "./environment.js";
import { Findings } from "./findings.js";
import { FootprintTracker } from "./footprint.js";
import { mask, withoutFillers } from "./mask.js";
import { parseUnlessDeep } from "./nesting.js";
import { checkPlacement, mayMisplace } from "./placement.js";
import { readPlain } from "./plain.js";
import { findSyntaxErrors } from "./syntax.js";
import { addTargets } from "./targets.js";
import { EVERY_HOLE, type Hole, holeIndex, type Kind, kindOfLiteral, QUOTED, TooComplex, widerOf } from "./text.js";
import type { CommandAnalysis, ValueShape } from "./types.js";
import { callFunction, walkPlain, walkScript } from "./walk.js";

export interface AnalyzeOptions {
  catalog?: Catalog;
  /** Without it, every value is a `string`. Undefined for a ref that is not declared, which the caller reports. */
  shapeOf?(ref: string): ValueShape | undefined;
  /** The step's `env`. Its values may hold placeholders. */
  env?: Record<string, string>;
  /** Also finds which files it changes, and what it leaves in its shell. */
  footprint?: boolean;
}

/** A variable of the step's `env`, masked. */
interface Setting {
  name: string;
  value: string;
}

const MAX_PASSES = 8;
const ANY_STRING: ValueShape = {
  type: "string",
  list: false,
  mayBeEmpty: false,
  secret: false,
  mayStartWithDash: false,
};
const KIND: Record<ValueShape["type"], Kind> = {
  integer: "integer",
  number: "number",
  name: "name",
  boolean: "name",
  duration: "name",
  word: "word",
  enum: "any",
  string: "any",
  path: "any",
  url: "any",
};

function holeFor(slot: Placeholder | string, { shapeOf }: AnalyzeOptions, inScript: boolean): Hole {
  if (typeof slot === "string") return { kind: "any", origin: "computed", sources: [] };
  const shape = shapeOf ? shapeOf(slot.ref) : ANY_STRING;
  // An undeclared value is taken for the most harmless one, so that no other fault follows from it.
  if (!shape) return { kind: "integer", origin: "value", sources: [], min: 1 };
  const kind = shape.values?.map(kindOfLiteral).reduce(widerOf, "integer") ?? KIND[shape.type];
  const span: Span = inScript ? { start: slot.start, end: slot.end } : { start: -1, end: -1 };
  const values = shape.list || shape.secret || !shape.values?.length ? undefined : shape.values;
  const dash = shape.mayStartWithDash || shape.values?.some((value) => value.startsWith("-"));
  const plain = values?.every((value) => !/[\uE000-\uF8FF]/.test(value));
  const sources = [{ ref: slot.ref, span, shape, kind }];
  return {
    kind,
    origin: "value",
    sources,
    dash,
    many: shape.list,
    min: shape.min,
    values: plain ? values?.map((value) => value || QUOTED) : undefined,
    marked: plain && values?.includes(""),
  };
}

/** What a script does, what it needs, and where its values go. It runs nothing and never throws. */
export function analyzeCommand(script: string, options: AnalyzeOptions = {}): CommandAnalysis {
  let context: Context | undefined;
  try {
    const { text, slots } = mask(script);
    const env = options.env ?? {};
    let size = text.length;
    for (const name in env) size += (env[name] as string).length;
    context = new Context(text, options.catalog ?? builtinCatalog, size);
    if (options.footprint) context.footprint = new FootprintTracker(context.holes);
    for (let at = 0; at < slots.length; at++)
      context.holes.add(holeFor(slots[at] as Placeholder | string, options, true));
    const settings: Setting[] = [];
    for (const name in env) settings.push({ name, value: maskSetting(context, env[name] as string, options) });
    analyze(context, settings, slots.length > 0);
    if (context.footprint) context.findings.result.footprint = context.footprint.result;
    return context.findings.result;
  } catch (error) {
    // The parser recurses, so a script can be too deep for it as well.
    const cause =
      error instanceof TooComplex
        ? error.message
        : error instanceof RangeError
          ? "is nested too deep"
          : "cannot be read";
    const findings = context?.findings ?? new Findings();
    const span = { start: 0, end: script.length };
    findings.abandon({
      message: `the script ${cause}`,
      help: "split it into steps, or move it to a file and run that",
      span,
    });
    return findings.result;
  }
}

function maskSetting({ holes }: Context, value: string, options: AnalyzeOptions): string {
  const { text, slots } = mask(value);
  const hole = (character: string) =>
    holes.add(holeFor(slots[holeIndex(character)] as Placeholder | string, options, false));
  return withoutFillers(text).replace(EVERY_HOLE, hole);
}

function analyze(context: Context, settings: Setting[], hasValues: boolean): void {
  const { script: source, variables } = context;
  // Where a list stands is checked on the syntax tree.
  const stages = context.holes.hasLists ? undefined : readPlain(source);
  const script = stages ? undefined : parseUnlessDeep(source);
  const scope: Scope = {
    source,
    within: undefined,
    nested: false,
    foreign: false,
    remote: false,
    detached: false,
    repeats: false,
    leads: true,
    shell: 0,
    inheritsFrom: 0,
    stdin: undefined,
    positional: [],
  };
  for (let pass = 0; pass === 0 || variables.stale; pass++) {
    if (pass === MAX_PASSES)
      throw new TooComplex(`has variables that depend on each other in too long a chain for ${MAX_PASSES} passes`);
    context.startPass();
    if (settings.length > 0) exportSettings(context, settings, scope);
    if (script) walkScript(context, script, scope);
    else if (stages) walkPlain(context, stages, scope);
    if (variables.functions.size > 0) callTheRest(context);
  }
  if (script) checkSyntax(context, script, hasValues);
  if (variables.inherited.size > 0) needInherited(context);
  if (context.targets.length > 0) addTargets(context);
}

function exportSettings(context: Context, settings: Setting[], scope: Scope): void {
  for (const { name, value } of settings) {
    context.variables.mark("exported", name, scope);
    assign(context, name, value, { start: 0, end: 0 }, scope);
  }
}

/** A function that the script never calls may still be called by bash, or by a shell that it starts. */
function callTheRest(context: Context): void {
  for (const definitions of context.variables.functions.values()) {
    for (const definition of definitions) {
      if (context.called?.has(definition)) continue;
      const positional = [context.holes.opaque("", { many: true, split: true })];
      callFunction(context, definition, positional, changed(definition.scope, { repeats: true }));
    }
  }
}

function checkSyntax(context: Context, script: ParsedScript, hasValues: boolean): void {
  const { findings, script: source } = context;
  const errors = findSyntaxErrors(script, source);
  for (const error of errors) findings.fault("syntaxErrors", error);
  if (errors[0]) findings.unknown("bash", "the script has a syntax error", errors[0].span);
  // For a long script, this also shows that it is not too deep to bind.
  else if (source.length > 1000 || (hasValues && mayMisplace(context))) checkPlacement(context, script, source);
}
