import type { Finding } from "../diagnostic.js";
import type { Draft } from "../model/draft.js";
import { solePlaceholder } from "../values/placeholders.js";
import { closest, didYouMean, quote } from "../wording.js";
import type { Rule } from "./rule.js";

const BRACES = /\{\{([^{}\n]{1,200})\}\}|\{\{[ \t]*((?:inputs|steps)\.[\w.-]{0,200}\}?)/g;

export const undeclaredInput: Rule = {
  severity: "error",
  summary: "A placeholder names an input that is not declared, or is malformed.",

  *check(draft) {
    const { uses, values, declared, isDamaged } = draft;
    const names = Object.keys(declared.inputs ?? {});
    if (declared.inputs === undefined && isDamaged("inputs")) return;
    const reported = new Set<string>();
    for (const { ref, stepId, name, at } of uses) {
      if (stepId !== undefined || values.has(ref) || reported.has(ref) || isDamaged("inputs", name)) continue;
      reported.add(ref);
      const meant = closest(name, names);
      yield {
        at,
        message: `the input "${name}" is not declared${didYouMean(meant)}`,
        related: meant ? [{ at: { path: ["inputs", meant], key: true }, message: "an input with a similar name" }] : [],
        help: meant ? `change it to \`${meant}\`` : `declare it under \`inputs\`, such as \`${name}: { type: name }\``,
      };
    }
    for (const { finding } of malformedPlaceholders(draft)) yield finding;
  },
};

function openingsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("{{"); at >= 0; at = text.indexOf("{{", at + 1)) count++;
  return count;
}

/** Text that would be left alone, as a Go template is, but that was surely meant as a placeholder. */
export function malformedPlaceholders({ templates, values }: Draft): { finding: Finding; meant?: string }[] {
  const found: { finding: Finding; meant?: string }[] = [];
  for (const { text, path, placeholders } of templates) {
    if (placeholders.length === openingsIn(text) && placeholders.every(({ start, end }) => end - start <= 200))
      continue;
    for (const match of text.matchAll(BRACES)) {
      if (solePlaceholder(match[0])) continue;
      const inner = ((match[1] ?? match[2]) as string).trim();
      const leading = /^\.?((?:inputs?|steps?)\.[\w.-]*)/.exec(inner)?.[1];
      const guess = leading?.replace(/^(input|step)\./, "$1s.").replace(/\.(outputs|captures?)\./, ".");
      const meant = guess !== undefined && values.has(guess) ? guess : undefined;
      if (!meant && !/^(inputs|steps)\./.test(inner)) continue;
      const at = { path, within: { start: match.index, end: match.index + match[0].length } };
      const message = `${quote(match[0])} is not a placeholder${didYouMean(meant && `{{${meant}}}`)}`;
      found.push({
        meant,
        finding: {
          at,
          message,
          help: "a placeholder is `{{inputs.<name>}}` or `{{steps.<id>.<capture>}}`, with no filter or index",
        },
      });
    }
  }
  return found;
}
