import { findPlaceholders, type Scalar, solePlaceholder, type Value, valueText } from "rbk/validator";
import { entryFor, type Table } from "./table.js";

/** A value as the core holds it. A secret is only a key, so no state and no journal can leak one. */
export type Held = Scalar | Held[] | { secret: string; item?: number; shown?: string } | { join: Held[] };

/** By ref: `inputs.x`, `steps.id.capture`. */
export type Values = Table<Held>;

export const MASK = "[REDACTED]";

export function isPlain(held: Held): held is Value {
  return Array.isArray(held) ? held.every(isPlain) : typeof held !== "object";
}

/** A lone placeholder keeps its type. Any other text stays text. */
export function fill(template: Value, values: Values): Held {
  if (Array.isArray(template)) return template.map((item) => fill(item, values));
  if (typeof template !== "string") return template;
  if (!template.includes("{{")) return template;
  const sole = solePlaceholder(template);
  if (sole) return entryFor(values, sole.ref) ?? template;
  const parts: Held[] = [];
  let offset = 0;
  for (const { start, end, ref } of findPlaceholders(template)) {
    parts.push(template.slice(offset, start), entryFor(values, ref) ?? template.slice(start, end));
    offset = end;
  }
  parts.push(template.slice(offset));
  return parts.every(isPlain) ? parts.map(valueText).join("") : { join: parts };
}

/** The value, with each secret in it replaced by what `secretOf` gives. */
export function resolve(held: Held, secretOf: (secret: Extract<Held, { secret: string }>) => Value): Value {
  if (typeof held !== "object") return held;
  if (Array.isArray(held)) return held.map((item) => resolve(item, secretOf) as Scalar);
  return "join" in held ? held.join.map((part) => valueText(resolve(part, secretOf))).join("") : secretOf(held);
}

export const shown = (held: Held): Value => resolve(held, (secret) => secret.shown ?? MASK);

export function shownValues(values: Readonly<Record<string, Held>>): Record<string, Value> {
  return Object.fromEntries(Object.entries(values).map(([name, held]) => [name, shown(held)]));
}

/** Prose with its placeholders filled in. One whose value is not known yet stays as written. */
export const showText = (template: string, values: Values): string => valueText(shown(fill(template, values)));

export function secretsIn(held: Held | undefined): string[] {
  if (typeof held !== "object") return [];
  if (Array.isArray(held)) return held.flatMap(secretsIn);
  return "join" in held ? held.join.flatMap(secretsIn) : [held.secret];
}
