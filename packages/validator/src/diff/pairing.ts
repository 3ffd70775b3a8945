// Which step, input and capture of the new version is which of the old. A wrong guess can only show more changes.
import type { Capture, Input, Step, ValidRunbook } from "../model/runbook.js";
import { keyOf } from "../plain-data.js";
import { fillPlaceholders } from "../values/placeholders.js";

/** Each new item's old one. The keys are tried in turn on what is left, and equal keys pair in order. */
function pairUp<T>(before: readonly T[], after: readonly T[], keys: ((item: T) => string)[]): Map<T, T> {
  const pairs = new Map<T, T>();
  const free = new Set(before.toReversed());
  for (const key of keys) {
    const waiting = new Map<string, T[]>();
    for (const item of free) {
      const text = key(item);
      if (!waiting.get(text)?.push(item)) waiting.set(text, [item]);
    }
    for (const item of after) {
      const old = pairs.has(item) ? undefined : waiting.get(key(item))?.pop();
      if (old === undefined) continue;
      pairs.set(item, old);
      free.delete(old);
    }
  }
  return pairs;
}

function contentOf({ kind, command, instruction, call, cases }: Step): string {
  const work = fillPlaceholders(command?.run ?? instruction ?? call?.reference ?? "", () => "\0");
  return `${kind}\0${cases.length}\0${work.replace(/(?<=^|\s)#.*|[\s\\]/g, "")}`;
}

const STEP_KEYS: ((step: Step) => string)[] = [
  (step) => `${step.id}\0${step.title}\0${contentOf(step)}`,
  (step) => `${step.title}\0${contentOf(step)}`,
  (step) => `${step.id}\0${contentOf(step)}`,
  ({ id, kind }) => `${id}\0${kind}`,
  contentOf,
  ({ title, kind }) => `${title}\0${kind}`,
];

const VALUE_KEYS: ((value: Input | Capture) => string)[] = [
  ({ name }) => name,
  (value) => keyOf({ ...value, name: undefined, ref: undefined, description: undefined }),
];

export class Pairing {
  readonly inputs: Map<Input, Input>;
  readonly #old: Map<Step, Step>;
  readonly #newIds = new Map<string, string>();
  readonly #captures = new Map<Step, Map<Capture, Capture>>();
  readonly #refs = new Map<string, string>();

  constructor(before: ValidRunbook, after: ValidRunbook) {
    this.inputs = pairUp(before.inputs, after.inputs, VALUE_KEYS);
    for (const [input, old] of this.inputs) this.#refs.set(`inputs.${old.name}`, `inputs.${input.name}`);
    this.#old = pairUp(before.steps, after.steps, STEP_KEYS);
    for (const [step, old] of this.#old) {
      this.#newIds.set(old.id, step.id);
      // A call's captures are its callee's outputs, and two of one type may be anything.
      const captures = pairUp(old.captures, step.captures, VALUE_KEYS.slice(0, step.call ? 1 : 2));
      this.#captures.set(step, captures);
      for (const [capture, { ref }] of captures) this.#refs.set(ref, capture.ref);
    }
  }

  oldOf(step: Step): Step | undefined {
    return this.#old.get(step);
  }

  newId(oldId: string): string | undefined {
    return this.#newIds.get(oldId);
  }

  capturesOf(step: Step): Map<Capture, Capture> {
    return this.#captures.get(step) ?? new Map();
  }

  /** Takes a capture of a step that is new for one of a step that is gone. */
  equate(old: Capture, capture: Capture): void {
    this.#refs.set(old.ref, capture.ref);
  }

  /** What the new version calls a value of the old. One that is gone gets a name that no value can have. */
  readonly newRef = (ref: string): string => this.#refs.get(ref) ?? ref.replace(/[\w-]+$/, "$&\0");

  /** A text of the old version, with the new version's names. */
  readonly renamed = (text: string): string => fillPlaceholders(text, (ref) => `{{${this.newRef(ref)}}}`);
}

/** A text of the new version, spelt as `renamed` spells. */
export const plain = (text: string): string => fillPlaceholders(text, (ref) => `{{${ref}}}`);
