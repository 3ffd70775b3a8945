// In a skill every value is a shell variable, so that nothing is ever pasted into a command.
import { findPlaceholders, type ValidRunbook, type ValueSpec } from "rbk/validator";
import { code, escapeMarkdown } from "../markdown/text.js";

export interface Variable extends ValueSpec {
  variable: string;
}

export class Values {
  readonly #byRef = new Map<string, Variable>();

  /** `taken` holds the names in use in the whole skill, so that a callee's never stand for its caller's. */
  constructor({ inputs, steps }: ValidRunbook, prefix: string, taken: Set<string>) {
    const add = (ref: string, spec: ValueSpec, wanted: string) => {
      const stem = (prefix + wanted).toUpperCase().replace(/\W/g, "_");
      let variable = stem;
      for (let serial = 2; taken.has(variable); serial++) variable = `${stem}_${serial}`;
      taken.add(variable);
      this.#byRef.set(ref, { ...spec, variable });
    };
    for (const { command } of steps) for (const name of Object.keys(command?.env ?? {})) taken.add(name);
    for (const input of inputs) {
      const ref = `inputs.${input.name}`;
      if (input.secret && input.env && !input.list) this.#byRef.set(ref, { ...input, variable: input.env });
      else add(ref, input, `input_${input.name}`);
    }
    for (const { id, captures } of steps) for (const one of captures) add(one.ref, one, `step_${id}_${one.name}`);
  }

  of(ref: string): Variable {
    return this.#byRef.get(ref) as Variable;
  }

  has(ref: string): boolean {
    return this.#byRef.has(ref);
  }

  /** The text with `literal` applied to what is written out, and `value` in each placeholder's place. */
  map(text: string, literal: (text: string) => string, value: (variable: Variable) => string): string {
    let [result, at] = ["", 0];
    for (const { start, end, ref } of findPlaceholders(text).filter(({ ref }) => this.has(ref))) {
      result += literal(text.slice(at, start)) + value(this.of(ref));
      at = end;
    }
    return result + literal(text.slice(at));
  }

  text(text: string): string {
    return this.map(text, String, ({ variable }) => `\${${variable}}`);
  }

  /** As Markdown on one line. The brackets keep the spaces beside a placeholder from being trimmed. */
  prose(text: string): string {
    const literal = (part: string) => escapeMarkdown(`(${part.replace(/\s*\n\s*/g, " ")})`).slice(1, -1);
    return this.map(text.trim(), literal, ({ variable }) => code(`$${variable}`));
  }
}
