import { type ParsedScript, parse } from "unbash";
import type { Context } from "./context.js";
import { findSites, type Site } from "./sites.js";
import { holeCharacter, type Source } from "./text.js";

/** Only with one of these can a script have a range, or a place where bash expands nothing. */
const HAS_FIXED_PLACES = /[({[`\\]|<<|\b(for|select|function|coproc)\b/;

/** If not, `checkPlacement` would find nothing. */
export function mayMisplace({ script, holes }: Context): boolean {
  return holes.hasLists || HAS_FIXED_PLACES.test(script);
}

function misplaced(site: Site, { ref, shape }: Source, source: string): { message: string; help: string } | undefined {
  if (site.quoting === "none") {
    const help = "bash needs fixed text here; put the placeholder in an argument, or set a variable to it first";
    return { message: `\`{{${ref}}}\` stands where bash expands nothing`, help };
  }
  if (shape.list && !site.word) {
    const help = `give it as an argument of its own, or loop over it with \`for item in {{${ref}}}\``;
    return { message: `\`{{${ref}}}\` is a list, and must stand alone as a word`, help };
  }
  const around = `${source.slice(Math.max(0, site.start - 24), site.start)}\0${source.slice(site.end, site.end + 48)}`;
  if (
    site.quoting === "bare" &&
    /\{[\w\uE010-]*\.\.\0(\.\.\d+)?\}|\{\0\.\.[\w\uE010-\uF8FF.-]+\}|\uE010\.\.\0\}/.test(around)
  ) {
    return {
      message: `\`{{${ref}}}\` is in a range, which bash expands before any value`,
      help: "count with `$(seq FIRST LAST)`",
    };
  }
  return undefined;
}

/** Reports the placeholders whose values could not arrive exactly. */
export function checkPlacement(context: Context, script: ParsedScript, text: string): void {
  const { sites, backticks } = findSites(script, text);
  for (const site of sites) {
    const source = context.holes.leading(holeCharacter(site.slot))?.sources[0];
    const fault = source && misplaced(site, source, text);
    if (fault) context.findings.fault("unsafeValues", { ...fault, span: source.span });
  }
  for (const { source } of backticks) checkPlacement(context, parse(source), source);
}
