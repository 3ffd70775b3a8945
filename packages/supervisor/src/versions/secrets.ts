// What masks a command's output would also mask `password: "{{inputs.password}}"`, so a file is judged more narrowly.
import type { Input } from "rbk/validator";
import { MASK } from "../core/held.js";
import { isCredential } from "../policy/environment.js";
import type { Span } from "../redaction/bytes.js";
import { findKeyValues } from "../redaction/key-values.js";
import { findPhrases } from "../redaction/phrases.js";
import { findPrivateKeys, type KeyState } from "../redaction/private-keys.js";
import { Redactor } from "../redaction/redactor.js";
import { findTokens } from "../redaction/tokens.js";

/** A shorter value turns up in any text. */
const SHORTEST_KNOWN = 8;

/** Letters and digits, and no placeholder, variable, path or phrase. */
const isLiteral = (value: string) =>
  value.length >= 6 && /\d/.test(value) && /[a-z]/i.test(value) && !/^[/~.]|[\s${(<]/.test(value);

export class SecretFinder {
  readonly #known = new Redactor();

  constructor(env: Readonly<Record<string, string | undefined>>, inputs: readonly Input[]) {
    const named = new Set(inputs.flatMap(({ secret, env: name }) => (secret && name ? [name] : [])));
    for (const [name, value = ""] of Object.entries(env))
      if (value.length >= SHORTEST_KNOWN && (named.has(name) || isCredential(name, value)))
        this.#known.addSecret(value);
  }

  /** A test gives made-up passwords to its runbook, so there a key's name proves nothing. */
  mask(text: string, kind: "runbook" | "tests"): string {
    let key: KeyState = "outside";
    return this.#known.secretsOnly(text).replace(/[^\r\n]+/g, (line) => {
      const named: Span[] = [];
      if (kind === "runbook") for (const find of [findKeyValues, findPhrases]) find(line, named);
      const spans = named.filter((span) => isLiteral(line.slice(...span)));
      findTokens(line, spans);
      key = findPrivateKeys(line, key, spans);
      if (spans.length === 0) return line;
      const start = spans.reduce((least, [from]) => Math.min(least, from), line.length);
      return line.slice(0, start) + MASK + line.slice(spans.reduce((most, [, to]) => Math.max(most, to), 0));
    });
  }

  /** The number of the first line that holds one. */
  lineIn(text: string, kind: "runbook" | "tests"): number | undefined {
    const masked = this.mask(text, kind).split("\n");
    return text.split("\n").findIndex((line, index) => line !== masked[index]) + 1 || undefined;
  }

  /** For a reason or a note. */
  prose(text: string): string {
    return this.#known.text(text);
  }
}
