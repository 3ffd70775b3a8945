// The keys and limits are those of the specification at agentskills.io. `allowed-tools` is never written: it approves
// tools beforehand, and the harness's own prompt is the last guard that a skill has.
import { type Description, oneLine } from "rbk/supervisor";
import { programOf, series, type ValidRunbook } from "rbk/validator";

const LONGEST = { name: 64, description: 1024, compatibility: 500 };

export const skillName = (id: string) => id.slice(0, LONGEST.name).replace(/-$/, "");

/** Agents put these texts between tags, and some refuse a skill whose text has any. */
const inert = (text: string) =>
  oneLine(text)
    .replace(/\{\{\s*(?:inputs|steps\.[\w-]+)\.([\w-]+)\s*\}\}/g, "($1)")
    .replaceAll("!`", "! `")
    .replaceAll("<", "‹")
    .replaceAll(">", "›")
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");

const cut = (text: string, most: number) =>
  text.length <= most ? text : `${text.slice(0, most - 1).replace(/\s\S{0,30}$|\p{Cs}$/u, "")}…`;

const sentence = (text: string) => (/[.!?…]$/.test(text) ? text : `${text}.`);

/** Some readers end the front matter at the first three dashes, wherever they stand. */
const quoted = (text: string) => JSON.stringify(text).replace(/-(?=--)/g, "\\u002d");

export function frontMatter(runbook: ValidRunbook, { title, summary, whenToUse }: Description): string {
  const what = [title, summary].flatMap((text) => (text ? sentence(inert(text)) : [])).join(" ");
  const occasions = whenToUse.map((text) => inert(text).replace(/\.$/, "")).join("; ");
  const when = occasions ? `Use when: ${occasions}.` : "Use when the user asks for this procedure.";
  const ending = cut(when, Math.max(LONGEST.description / 2, LONGEST.description - what.length - 1));
  const programs = new Set(runbook.capabilities.flatMap((right) => programOf(right) ?? []));
  const needs = [
    ...new Set(["bash", ...programs]),
    ...(runbook.capabilities.includes("net") ? ["network access"] : []),
  ];
  return [
    "---",
    `name: ${quoted(skillName(runbook.id))}`,
    `description: ${quoted(`${cut(what, LONGEST.description - ending.length - 1)} ${ending}`)}`,
    `compatibility: ${quoted(cut(inert(`Needs ${series(needs, "and")}.`), LONGEST.compatibility))}`,
    "---",
  ].join("\n");
}
