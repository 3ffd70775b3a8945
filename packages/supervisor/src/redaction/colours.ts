import { matchAt } from "rbk/validator";

// A colour code inside a secret, as `grep --color` puts there, would hide it from masking and not from the reader.
const ESCAPE = "\x1b";
const CODE = new RegExp(String.raw`${ESCAPE}(?:\[[0-?]{0,64}[@-~]|\(B)`, "g");
const UNFINISHED = new RegExp(String.raw`${ESCAPE}(?:\[[0-?]{0,64}|\()?$`);
const LONGEST_CODE = 67;
const MOST_CODES_IN_A_ROW = 64;

const CODES_HERE = new RegExp(`(?:${CODE.source}){0,${MOST_CODES_IN_A_ROW}}`, "y");
const UNFINISHED_HERE = new RegExp(UNFINISHED.source, "y");

export const CODE_OPENINGS = [`${ESCAPE}[`, `${ESCAPE}(`];

/** Where the codes that start at `at` end, or undefined if the text ends among them. */
export function afterCodes(text: string, at: number): number | undefined {
  const end = at + (matchAt(CODES_HERE, text, at)?.[0].length ?? 0);
  return end >= text.length || matchAt(UNFINISHED_HERE, text, end) ? undefined : end;
}

const uncoloured = (text: string): string => (text.includes(ESCAPE) ? text.replace(CODE, "") : text);

/** Takes the codes out of a stream whose chunks may end inside one. */
export class ColourFilter {
  #held = "";

  push(chunk: string): string {
    const text = this.#held + chunk;
    this.#held = UNFINISHED.exec(text.slice(-LONGEST_CODE))?.[0] ?? "";
    return uncoloured(text.slice(0, text.length - this.#held.length));
  }

  end(): string {
    return this.#held;
  }
}
