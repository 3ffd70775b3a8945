import type { Catalog } from "../catalog/catalog.js";
import type { Span } from "../span.js";
import { Findings } from "./findings.js";
import type { FootprintTracker } from "./footprint.js";
import { Holes } from "./holes.js";
import { MAX_DEPTH, tooDeep } from "./nesting.js";
import type { TargetRequest } from "./targets.js";
import { TooComplex } from "./text.js";
import { type Definition, Variables } from "./variables.js";

const MAX_SEARCH = 4096;

/** Where a piece of script runs. */
export interface Scope {
  /** The text that the positions of its nodes refer to. */
  source: string;
  /** For text that the author did not write as it stands, such as the script of `sh -c`: where it comes from. */
  within: Span | undefined;
  /** It is the content of a string, so its values are pasted in and its syntax errors are not the step's. */
  nested: boolean;
  /** The shell may not be bash. */
  foreign: boolean;
  remote: boolean;
  /** It runs as another user, or with another environment. */
  detached: boolean;
  /** It is in a loop or a trap, and so may run after code that is written later. */
  repeats: boolean;
  /** How many shells deep it is, and the outermost of those whose exported variables reach it. */
  shell: number;
  inheritsFrom: number;
  /** Its output is the step's own: it is not in a substitution, a string, a condition or a later stage. */
  leads: boolean;
  /** Undefined if closed. */
  stdin: string | undefined;
  /** `$1` and so on. */
  positional: readonly string[];
}

/** Unlike a spread, this gives every scope one shape for the engine. */
export function changed(scope: Scope, changes: Partial<Scope>): Scope {
  const { source, within, nested, foreign, remote, detached, repeats, leads, shell, inheritsFrom, stdin, positional } =
    scope;
  return Object.assign(
    { source, within, nested, foreign, remote, detached, repeats, leads, shell, inheritsFrom, stdin, positional },
    changes,
  );
}

/** The state of one analysis. */
export class Context {
  readonly holes: Holes;
  readonly variables: Variables;
  readonly catalog: Catalog;
  /** The masked script. */
  readonly script: string;
  findings = new Findings();
  /** Only when it is asked for. */
  footprint: FootprintTracker | undefined;
  targets: TargetRequest[] = [];
  /** Functions that have been called, and those that are running now. */
  called: Set<Definition> | undefined;
  readonly running: Definition[] = [];
  /** How many substitutions have been visited. Any of them may take from standard input. */
  substitutions = 0;
  #depth = 0;
  #budget: number;

  constructor(script: string, catalog: Catalog, size: number) {
    this.script = script;
    this.holes = new Holes(script, this);
    this.variables = new Variables(this.holes);
    this.catalog = catalog;
    this.#budget = 2_000_000 + 100 * size;
  }

  startPass(): void {
    if (this.variables.stale) this.findings = new Findings();
    this.targets = [];
    this.called = undefined;
    this.variables.startPass();
  }

  /** Keeps the work in proportion to the script, whatever its functions and variables multiply to. */
  spend(work: number): void {
    this.#budget -= work;
    if (this.#budget < 0) throw new TooComplex("expands to too much text");
  }

  descend<T>(visit: () => T): T {
    this.enter();
    const result = visit();
    this.leave();
    return result;
  }

  /** The halves of `descend`. */
  enter(): void {
    if (++this.#depth > MAX_DEPTH) throw tooDeep();
  }

  leave(): void {
    this.#depth--;
  }

  /** Where a node is in the script as written. For nested text, where the same text is found, or else all of it. */
  spanOf(node: { pos: number; end: number }, { within, source }: Scope): Span {
    if (within) return this.#spanWithin(node, source, within);
    return { start: Math.min(node.pos, source.length), end: Math.min(node.end, source.length) };
  }

  #spanWithin(node: { pos: number; end: number }, source: string, within: Span): Span {
    if (within.end - within.start > MAX_SEARCH) return within;
    const text = source.slice(node.pos, node.end);
    const found = text ? this.script.slice(within.start, within.end).indexOf(text, node.pos) : -1;
    return found < 0 ? within : { start: within.start + found, end: within.start + found + text.length };
  }
}
