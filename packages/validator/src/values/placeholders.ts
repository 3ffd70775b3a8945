import type { Span } from "../span.js";

/** One `{{inputs.x}}` or `{{steps.id.capture}}` in a piece of text. */
export interface Placeholder extends Span {
  /** `inputs.x` or `steps.id.capture`: the key under which its value is looked up. */
  ref: string;
  /** The step that captures the value; absent for an input. */
  step?: string;
  name: string;
}

const PLACEHOLDER = /\{\{[ \t]*((?:inputs|steps\.([\w-]+))\.([\w-]+))[ \t]*\}\}/g;

export function findPlaceholders(text: string): Placeholder[] {
  const found: Placeholder[] = [];
  if (!text.includes("{{")) return found;
  // `matchAll` would copy the expression at each call.
  for (let match = PLACEHOLDER.exec(text); match; match = PLACEHOLDER.exec(text)) {
    const end = PLACEHOLDER.lastIndex;
    found.push({ start: match.index, end, ref: match[1] as string, step: match[2], name: match[3] as string });
  }
  return found;
}

/** The placeholder that makes up the whole text, if one does. Such a value keeps its type. */
export function solePlaceholder(text: string): Placeholder | undefined {
  const first = findPlaceholders(text)[0];
  return first?.start === 0 && first.end === text.length ? first : undefined;
}

/** Fills in text that no shell will read. One pass, so a value that looks like a placeholder stays as it is. */
export function fillPlaceholders(text: string, textOf: (ref: string) => string): string {
  return text.includes("{{") ? text.replace(PLACEHOLDER, (_, ref: string) => textOf(ref)) : text;
}
