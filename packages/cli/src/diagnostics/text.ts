import { eastAsianWidth } from "get-east-asian-width";
import { placeAndCauseOf, printable } from "rbk/validator";

/** Users' text that can neither start a line of its own nor control the terminal. */
export const oneLine = (text: string): string => printable(text).replaceAll("\n", "\\n");

export const unexpected = (error: unknown): string =>
  `unexpected error: ${oneLine(placeAndCauseOf(error))} (set RBK_DEBUG=1 to see where)`;

let graphemes: Intl.Segmenter | undefined;

/** How many terminal cells printable text fills. */
export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  graphemes ??= new Intl.Segmenter("en");
  let width = 0;
  for (const { segment } of graphemes.segment(text)) {
    if (/^[\p{Mn}\p{Me}\p{Cf}]+$/u.test(segment)) continue;
    const isEmoji = /^\p{Emoji}\ufe0f|^\p{Regional_Indicator}{2}/u.test(segment);
    width += isEmoji ? 2 : eastAsianWidth(segment.codePointAt(0) as number);
  }
  return width;
}
