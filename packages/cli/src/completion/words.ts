type Quote = "'" | '"' | undefined;

/** The words of an unfinished command line, and the quote that is still open. The last word may be empty. Nothing is expanded. */
export function wordsOf(line: string): { words: string[]; quote: Quote } {
  const words: string[] = [];
  let word: string | undefined;
  let quote: Quote;
  for (let at = 0; at < line.length; at++) {
    const character = line.charAt(at);
    if (!quote && /[ \t\n]/.test(character)) {
      if (word !== undefined) words.push(word);
      word = undefined;
      continue;
    }
    word ??= "";
    if (character === quote) quote = undefined;
    else if (!quote && (character === "'" || character === '"')) quote = character;
    else if (character === "\\" && (!quote || (quote === '"' && /["$`\\]/.test(line.charAt(at + 1)))))
      word += line.charAt(++at);
    else word += character;
  }
  return { words: [...words, word ?? ""], quote };
}

/** Text as it must be typed in an interactive bash, inside a quote that is open or outside any. */
export function quotedFor(text: string, quote: Quote): string {
  if (!quote) return text.replace(/[^\w./:=@%+,\u0080-\uffff-]/g, "\\$&");
  const inner =
    quote === "'" ? text.replaceAll("'", "'\\''") : text.replace(/["$`\\]/g, "\\$&").replaceAll("!", '"\\!"');
  // bash closes the quote itself, unless the text seems to have done so.
  return inner.endsWith(quote) ? inner + quote : inner;
}
