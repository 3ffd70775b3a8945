// What a script's variables can hold. Order is ignored: a variable holds any value that the script gives it anywhere.
// So when one gains a value after it was read, the script is analysed again.
import type { Function as FunctionNode } from "unbash";
import type { Span } from "../span.js";
import { NO_ENTRIES, SmallSet, withEntry } from "./collections.js";
import type { Scope } from "./context.js";
import type { Holes } from "./holes.js";
import { TooComplex } from "./text.js";

const MAX_VALUES = 16;

export interface Variable {
  values: string[];
  /** Where it is first set. */
  span: Span;
  /** Its values kept growing, so one hole stands for all of them. */
  widened: boolean;
}

export interface Definition {
  node: FunctionNode;
  scope: Scope;
}

export type Attribute = "exported" | "integer" | "array" | "associative" | "indexed";

/** What it takes to undo the establishing of a fact. */
interface Change {
  fact: string;
  before: number | undefined;
}

export class Variables {
  all: ReadonlyMap<string, Variable> = NO_ENTRIES;
  functions: ReadonlyMap<string, Definition[]> = NO_ENTRIES;
  /** Variables that were read before the script set them. */
  inherited: ReadonlyMap<string, { span: Span; repeats: boolean }> = NO_ENTRIES;
  /** Something changed after it was used in this pass. */
  stale = false;
  readonly #holes: Holes;
  #attributes: Set<string> | undefined;
  #used = new SmallSet();
  /** What is sure to have happened by this point, with the depth of the shell in which it did. */
  #facts: ReadonlyMap<string, number | undefined> = NO_ENTRIES;
  readonly #trail: Change[] = [];
  #pass = 0;

  constructor(holes: Holes) {
    this.#holes = holes;
  }

  startPass(): void {
    this.stale = false;
    if (this.#pass++ === 0) return;
    this.#used = new SmallSet();
    this.#facts = NO_ENTRIES;
    this.#trail.length = 0;
  }

  /** Visits code that may not run, or that runs in a subshell. Nothing that it sets is sure afterwards. */
  branch<T>(visit: () => T): T {
    const start = this.enterBranch();
    const result = visit();
    this.leaveBranch(start);
    return result;
  }

  /** The halves of `branch`. The second takes what the first gives. */
  enterBranch(): number {
    return this.#trail.length;
  }

  leaveBranch(start: number): void {
    while (this.#trail.length > start) {
      const { fact, before } = this.#trail.pop() as Change;
      this.#facts = withEntry(this.#facts, fact, before);
    }
  }

  #establish(fact: string, scope: Scope): void {
    this.#trail.push({ fact, before: this.#facts.get(fact) });
    this.#facts = withEntry(this.#facts, fact, scope.shell);
  }

  isSurelySet(name: string, scope: Scope): boolean {
    const shell = this.#facts.get(name);
    return (
      shell === scope.shell ||
      (shell !== undefined && shell >= scope.inheritsFrom && this.#facts.get(`exported ${name}`) !== undefined)
    );
  }

  get(name: string): Variable | undefined {
    this.#used.add(name);
    return this.all.get(name);
  }

  noteInherited(name: string, span: Span, scope: Scope): void {
    if (this.#pass === 1 && !scope.remote && !this.inherited.has(name)) {
      this.inherited = withEntry(this.inherited, name, { span, repeats: scope.repeats });
    }
  }

  set(name: string, value: string, span: Span, scope: Scope): void {
    this.#establish(name, scope);
    const variable = this.all.get(name) ?? { values: [], span, widened: false };
    this.all = withEntry(this.all, name, variable);
    if (variable.values.includes(value)) return;
    let values = [...variable.values, value];
    variable.widened ||= this.#pass > 2 || values.length > MAX_VALUES || value.length > 65_536;
    if (variable.widened) {
      const summary = this.#holes.leading(this.#holes.choice([...values, ""]));
      const many = summary?.many;
      values = [this.#holes.opaque(values.join(""), { kind: summary?.kind ?? "any", many, split: many })];
      if (values[0] === variable.values[0] && variable.values.length === 1) return;
    }
    variable.values = values;
    this.stale ||= this.#used.has(name);
  }

  mark(attribute: Attribute, name: string, scope: Scope): void {
    const key = `${attribute} ${name}`;
    this.#establish(key, scope);
    this.#attributes ??= new Set();
    this.stale ||= this.#used.has(key) && !this.#attributes.has(key);
    this.#attributes.add(key);
  }

  mayBe(attribute: Attribute, name: string): boolean {
    const key = `${attribute} ${name}`;
    this.#used.add(key);
    return this.#attributes?.has(key) ?? false;
  }

  isSurelyAssociative(name: string, scope: Scope): boolean {
    return (
      this.#facts.get(`associative ${name}`) === scope.shell &&
      !this.get(`unset ${name}`) &&
      !this.mayBe("indexed", name)
    );
  }

  define(name: string, definition: Definition): void {
    this.#establish(`${name}()`, definition.scope);
    const known = this.functions.get(name) ?? [];
    const { node, scope } = definition;
    if (known.some((other) => other.node.pos === node.pos && other.scope.source === scope.source)) return;
    if (known.length >= MAX_VALUES) throw new TooComplex(`defines one function more than ${MAX_VALUES} times`);
    this.functions = withEntry(this.functions, name, [...known, definition]);
    this.stale ||= this.#used.has(`${name}()`);
  }

  definitions(name: string): Definition[] | undefined {
    this.#used.add(`${name}()`);
    return this.functions === NO_ENTRIES ? undefined : this.functions.get(name);
  }

  isSurelyDefined(name: string, scope: Scope): boolean {
    return this.#facts.get(`${name}()`) === scope.shell && !this.get(`unset ${name}`);
  }
}
