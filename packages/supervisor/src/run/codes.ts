import { randomBytes } from "node:crypto";

/** No two are easily taken for each other. */
const ALPHABET = "ACDEFHJKMNPRTWXY34679";
const LENGTH = 6;

/** The code that a person types to approve, from at least 48 hexadecimal digits. */
export const codeFrom = (hex: string): string =>
  Array.from(
    { length: LENGTH },
    (_, at) => ALPHABET[Number.parseInt(hex.slice(at * 8, at * 8 + 8), 16) % ALPHABET.length],
  ).join("");

export const newCode = (): string => codeFrom(randomBytes(24).toString("hex"));
