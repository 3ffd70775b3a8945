import { findPlaceholders, type Placeholder } from "../values/placeholders.js";
import { FILLER, holeCharacter, TooComplex } from "./text.js";

const MAX_PLACEHOLDERS = 2000;
const FILLERS = new RegExp(`${FILLER}+`, "g");
const PRIVATE_USE = /[\uE000-\uF8FF]/g;

export interface Masked {
  /** As long as the script. The parser takes each hole, with its fillers, for ordinary letters. */
  text: string;
  /** What each hole replaced: a placeholder, or a private-use character that the script itself holds. */
  slots: (Placeholder | string)[];
}

export function mask(script: string): Masked {
  const slots: Masked["slots"] = [];
  const placeholders = findPlaceholders(script);
  const hasPrivateUse = script.search(PRIVATE_USE) >= 0;
  if (placeholders.length === 0 && !hasPrivateUse) return { text: script, slots };
  const slot = (content: Placeholder | string) => {
    if (slots.length >= MAX_PLACEHOLDERS) throw new TooComplex(`has more than ${MAX_PLACEHOLDERS} placeholders`);
    return holeCharacter(slots.push(content) - 1);
  };
  const written = (text: string) => (hasPrivateUse ? text.replace(PRIVATE_USE, slot) : text);
  let text = "";
  for (const placeholder of placeholders) {
    text += written(script.slice(text.length, placeholder.start));
    text += slot(placeholder) + FILLER.repeat(placeholder.end - placeholder.start - 1);
  }
  return { text: text + written(script.slice(text.length)), slots };
}

export const withoutFillers = (text: string): string => (text.includes(FILLER) ? text.replace(FILLERS, "") : text);
