/** Characters that a terminal would act on, or hide. A function, since Unicode's classes are slow to load. */
export const unprintable = (): RegExp => /[\p{Cc}\p{Cf}\u2028\u2029]/u;

const NAMED: Record<string, string> = { "\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\", "'": "\\'" };

/** The text as it is written between `$'` and `'`. */
export function escapeAnsi(text: string): string {
  const bytes = (character: string) =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`);
  return text.replace(/[\p{Cc}\p{Cf}\u2028\u2029\\']/gu, (character) => NAMED[character] ?? bytes(character).join(""));
}

/** The text as one word, always in quotes. */
export function inQuotes(text: string): string {
  return unprintable().test(text) ? `$'${escapeAnsi(text)}'` : `'${text.replaceAll("'", "'\\''")}'`;
}

/** The text as one word, in quotes only if it needs them. */
export function quote(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : inQuotes(text);
}
