import { KEYWORD } from "./plain.js";
import { escapeAnsi, inQuotes, quote, unprintable } from "./quote.js";
import { type Filling, rewrite } from "./rewrite.js";

/** What a here-document must not show as it is. Its lines and tabs are plain to see. */
const hidden = () => new RegExp(`(?:(?![\\n\\t])${unprintable().source})+`, "gu");

function write({ text, quoting, delicate, before, next }: Filling): string {
  // Written bare, it would run on into a variable's name or a user's.
  const joins = /(\$\w+|~[\w.-]*)$/.test(before);
  switch (quoting) {
    case "bare": {
      const changesSyntax = KEYWORD.test(text) || (/^\d+$/.test(text) && /[<>]/.test(next));
      return delicate || joins || changesSyntax ? inQuotes(text) : quote(text);
    }
    case "single":
      return unprintable().test(text) ? `'${inQuotes(text)}'` : text.replaceAll("'", "'\\''");
    case "ansi":
      return (/\\\w+$/.test(before) ? "'$'" : "") + escapeAnsi(text);
    case "double":
      // An interactive shell expands `!` even in double quotes.
      // Inside `${ }` the quotes cannot be closed.
      if (!delicate && (unprintable().test(text) || text.includes("!"))) return `"${inQuotes(text)}"`;
      return (joins ? '""' : "") + text.replace(/[\\$`"]/g, "\\$&");
    case "default":
      return `"${text.replace(/[\\$`"]/g, "\\$&")}"`;
    case "document":
      return (
        (joins ? "${_:+}" : "") +
        text.replace(/[\\$`]/g, "\\$&").replace(hidden(), (run) => `$(printf '${escapeAnsi(run)}')`)
      );
    default:
      // A quoted here-document has no escapes, so this is to be read and not pasted.
      return text.replace(hidden(), inQuotes);
  }
}

/** The script with its values written in, for a person to read or paste. It is never what rbk runs. */
export function showCommand(script: string, lookUp: (ref: string) => string | readonly string[]): string {
  return script.includes("{{") ? rewrite(script, { lookUp, write, expandsDocuments: false }) : script;
}
