import { parse as parseToml } from "smol-toml";
import { isMapping } from "../../../plain-data.js";
import type { Span } from "../../../span.js";
import type { Page } from "../../page.js";

export interface Settings extends Span {
  /** Undefined if it cannot be read. */
  data: Record<string, unknown> | undefined;
}

export function mappingFrom(parse: (text: string) => unknown, text: string): Record<string, unknown> | undefined {
  try {
    const data = parse(text);
    return isMapping(data) ? data : undefined;
  } catch {
    return undefined;
  }
}

/** JSON stands between the delimiters of either other form, or bare. */
const DELIMITED_JSON = /^\ufeff?(---|\+\+\+)\s+(\{[\s\S]*?)^\1/m;
const BARE_JSON = /^\ufeff?()(\{[ \t]*".*\}|\{\s*"[\s\S]*?^\})/m;

/** YAML between `---`, TOML between `+++`, or JSON. */
export function settingsOf({ source, frontMatter }: Page): Settings | undefined {
  const json = [DELIMITED_JSON, BARE_JSON].map((form) => new RegExp(form, "my").exec(source.text)).find(Boolean);
  if (json) return { start: 0, end: json[0].length, data: mappingFrom(JSON.parse, json[2] as string) };
  if (frontMatter?.language !== "toml") return frontMatter;
  const text = source.text.slice(frontMatter.body.start, frontMatter.body.end).replace(/\r\n?/g, "\n");
  return { ...frontMatter, data: mappingFrom(parseToml, text) };
}
