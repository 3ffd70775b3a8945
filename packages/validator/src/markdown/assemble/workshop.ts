import { type CommandAnalysis, rememberedAnalysis } from "../../shell/index.js";
import { findPlaceholders } from "../../values/placeholders.js";
import type { Note, Origin, Outline } from "../outline.js";
import type { Surroundings } from "../translation.js";
import { stepIds } from "./names.js";
import { Values } from "./values.js";

/** A step as it is built. Keys that are undefined are left out at the end. */
export type StepData = { id: string; kind: string } & Record<string, unknown>;

/** The opening of a placeholder, or of what the validator would take for a misspelt one. */
export const OPENING = /\{\{(?=\s*\.?(?:inputs?|steps?)\.)(?:((?:inputs|steps\.[\w-]+)\.([\w-]+))\}\})?/g;
const MOST_NARROWINGS = 200;

/** What every part of one page's assembly shares. */
export class Workshop {
  readonly values = new Values();
  readonly notes: Note[];
  readonly nextId: ReturnType<typeof stepIds>;
  /** The refs of the values that the text may hold besides the page's inputs. */
  readonly given = new Set<string>();

  readonly #said = new Set<string>();

  constructor(
    readonly outline: Outline,
    readonly surroundings: Surroundings,
    takenIds: Iterable<string> = [],
  ) {
    this.nextId = stepIds(takenIds);
    this.notes = [...outline.notes];
  }

  note(kind: Note["kind"], at: Origin, message: string, help?: string): void {
    this.notes.push({ kind, at, message, help });
  }

  noteOnce(kind: Note["kind"], at: Origin, message: string, help?: string): void {
    if (this.#said.size < this.#said.add(message).size) this.note(kind, at, message, help);
  }

  /** Text for a person, in which only the page's own inputs are filled in, and no secret. */
  prose(text: string): string;
  prose(text: string | undefined): string | undefined;
  prose(text: string | undefined): string | undefined {
    const shown = text?.replace(OPENING, (match, ref = "", name = "") => {
      const value = this.#mayHold(ref) ? this.values.get(ref) : undefined;
      return !value ? `{ ${match.slice(1)}` : value.isSecret ? `<${name}>` : match;
    });
    return shown?.trim() ? shown : undefined;
  }

  /** Whether the text has something of another tool's, such as a CI expression, that rbk would try to fill in. */
  hasLookalike(text: string): boolean {
    return [...text.matchAll(OPENING)].some(([, ref = ""]) => !this.#mayHold(ref));
  }

  #mayHold(ref: string): boolean {
    return this.given.has(ref) || (ref.startsWith("inputs.") && this.values.inputs.has(ref.slice("inputs.".length)));
  }

  holdsSecret(text: string): boolean {
    return findPlaceholders(text).some(({ ref }) => this.values.get(ref)?.isSecret);
  }

  analyze(script: string, env: Record<string, string>): CommandAnalysis {
    const { catalog } = this.surroundings;
    return rememberedAnalysis(script, { catalog, env, shapeOf: this.values.shapeOf, comesAgain: true });
  }

  /** Narrows the values of a script until it is safe. If it cannot be, they stay as they were, and the faults say why. */
  makeSafe(script: string, env: Record<string, string>): CommandAnalysis {
    const undo: (() => void)[] = [];
    for (;;) {
      const analysis = this.analyze(script, env);
      if (analysis.unsafeValues.length === 0 || analysis.syntaxErrors.length > 0) return analysis;
      const refs = new Set(analysis.unsafeValues.flatMap(({ message }) => findPlaceholders(message)[0]?.ref ?? []));
      const narrowed = [...refs].flatMap((ref) => this.values.get(ref)?.narrow() ?? []);
      undo.push(...narrowed);
      if (narrowed.length > 0 && narrowed.length === refs.size && undo.length < MOST_NARROWINGS) continue;
      for (const widen of undo.reverse()) widen();
      return analysis;
    }
  }
}
