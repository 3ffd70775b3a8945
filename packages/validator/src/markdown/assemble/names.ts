import { basename, dirname, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";

const TITLE_LENGTH = 48;
const ID_LENGTH = 40;
/** These mean something else in a route. */
const RESERVED = ["done", "abort", "escalate", "rollback", "ask", "retry"];
/** Such a file is named by its folder. */
const GENERIC_FILE = /^(runbook|readme|index|_index|skill)$/i;

/** A name that was cut short does not end on one of these. */
const DANGLING = /(?:[ -](?:a|an|the|of|to|in|on|for|from|by|with|and|or|if|is|that))+$/;

/** Lower-case words and digits joined by hyphens, cut at a word. Empty if the text has none. */
export function slug(text: string, length = ID_LENGTH): string {
  const whole = stripVTControlCharacters(text.slice(0, 1000))
    .replace(/\{\{inputs\.([\w-]+)\}\}/g, "$1")
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .replace(/^-|-$/g, "");
  return whole.length <= length
    ? whole
    : whole
        .slice(0, length + 1)
        .replace(/-[^-]*$/, "")
        .replace(DANGLING, "")
        .slice(0, length);
}

export function runbookId(file: string, given: string | undefined, title: string): string {
  const name = basename(file).replace(/(\.runbook)?\.[^.]*$/i, "");
  const own = GENERIC_FILE.test(name) ? basename(dirname(resolve(file))) : name;
  return [given ?? "", own, title].map((text) => slug(text, 80)).find(Boolean) ?? "runbook";
}

/** Hands out names that differ. A repeat gets a number, so a step's id changes only if a namesake comes before it. */
export class UniqueNames {
  readonly #next = new Map<string, number>();

  constructor(
    private readonly joiner: string,
    taken: Iterable<string> = [],
  ) {
    for (const name of taken) this.#next.set(name, 2);
  }

  take(wanted: string): string {
    let name = wanted;
    for (let number = this.#next.get(wanted) ?? 2; this.#next.has(name); this.#next.set(wanted, ++number))
      name = `${wanted}${this.joiner}${number}`;
    this.#next.set(name, 2);
    return name;
  }
}

export function stepIds(taken: Iterable<string> = []): (...candidates: (string | undefined)[]) => string {
  const names = new UniqueNames("-", [...RESERVED, ...taken]);
  return (...candidates) => {
    const id = candidates.map((text) => slug(text ?? "")).find(Boolean) ?? "step";
    return names.take(RESERVED.includes(id) ? `${id}-step` : id);
  };
}

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

/** Cut at a word where there is one to cut at. */
export function shortTitle(text: string): string {
  const letters = [...oneLine(text).slice(0, 4 * TITLE_LENGTH)];
  if (letters.length <= TITLE_LENGTH) return letters.join("");
  const head = letters.slice(0, TITLE_LENGTH).join("");
  const space = head.lastIndexOf(" ");
  const kept = space > TITLE_LENGTH / 2 ? head.slice(0, space) : letters.slice(0, TITLE_LENGTH - 1).join("");
  return `${kept.replace(DANGLING, "").replace(/[\s,;:.(-]+$/, "")}…`;
}
