// A counter is a file that the script writes numbers to, and nothing else. Arithmetic trusts what is read back from it.
import type { Context, Scope } from "./context.js";
import { type Arg, type Hole, kindOfLiteral } from "./text.js";

/** Stands among the variables for what the script writes to a file. */
const keyOf = (file: string) => `>${file}`;

export function noteWritten({ holes, variables }: Context, file: Arg, line: string | undefined, scope: Scope): void {
  const isNumber = (text: string) =>
    kindOfLiteral(holes.map(text, (hole) => (hole.kind === "integer" || hole.file === file.text ? "0" : "?"))) ===
    "integer";
  if (!variables.get(keyOf(file.text))) return;
  const number = line !== undefined && holes.variants(line).every(isNumber);
  variables.set(keyOf(file.text), number ? "number" : "text", file.span, scope);
}

/** What `cat` prints of one file. */
export function readBack({ holes, variables }: Context, file: Arg, scope: Scope): string {
  variables.set(keyOf(file.text), "read", file.span, scope);
  return holes.opaque("", { file: file.text });
}

export function isCounter({ variables }: Context, { file }: Hole): boolean {
  const uses = file === undefined ? [] : (variables.get(keyOf(file))?.values ?? []);
  return uses.includes("number") && !uses.includes("text");
}

/** What some of these commands print. A counter with a number to fall back on, `cat f || echo 0`, is still that counter. */
export function printedByAny({ holes }: Context, outputs: string[]): string {
  const file = holes.sole(outputs[0] ?? "")?.file;
  const fallsBack = file !== undefined && outputs.slice(1).every((text) => /^\d+\n$/.test(text));
  return holes.opaque(outputs.join(""), fallsBack ? { file } : undefined);
}
