const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Whether the value is somewhere in the text, with no letter or digit touching it. */
export function holdsValue(text: string, value: string): boolean {
  for (let at = text.indexOf(value); at >= 0 && value !== ""; at = text.indexOf(value, at + 1))
    if (standsApart(text, at, at + value.length)) return true;
  return false;
}

export const standsApart = (text: string, start: number, end: number): boolean =>
  !WORD_CHARACTER.test(text[start - 1] ?? "") && !WORD_CHARACTER.test(text[end] ?? "");
