// A runbook as an Agent Skill: SKILL.md, a script for each command, and a page for each runbook that it calls.
import { dirname, posix, relative, resolve, sep } from "node:path";
import { type DescribeOptions, describeRunbook } from "rbk/supervisor";
import { isWithin, tieToFolder, type ValidRunbook, withCallees } from "rbk/validator";
import { bullets, section } from "../markdown/page.js";
import { codeBlock, escapeBlockMark, escapeMarkdown } from "../markdown/text.js";
import { frontMatter, skillName } from "./front-matter.js";
import { type Loss, lossesOf } from "./losses.js";
import { after, before, rules } from "./page.js";
import { stepFiles } from "./script.js";
import { type Chapter, type Chapters, stepBlocks } from "./steps.js";
import { Values } from "./values.js";

export interface Skill {
  /** Its folder must have this name too. */
  name: string;
  /** By path in that folder: a text, or the file to copy. */
  files: Map<string, { text?: string; from?: string }>;
  notEnforced: Loss[];
  /** What runs the runbook under rbk. */
  command: string;
}

/** The specification advises under 500 lines and about 5,000 tokens. */
const isShort = (text: string) => text.split("\n").length < 500 && text.length < 20_000;

const join = (blocks: (string | undefined)[]) => `${blocks.filter(Boolean).join("\n\n")}\n`;

/** It reads no file, and holds no secret's value. */
export function renderSkill(runbook: ValidRunbook, options: Pick<DescribeOptions, "from" | "cwd"> = {}): Skill {
  const { chapters, copies } = arrange(runbook, options);
  const [main, ...callees] = [...chapters.values()] as [Chapter, ...Chapter[]];
  const notEnforced = lossesOf(runbook);
  const { command } = main.description.run;
  const heading = ({ runbook: { title, summary }, values }: Chapter) => [
    `# ${values.prose(title)}`,
    summary && escapeBlockMark(values.prose(summary)),
  ];
  const steps = (chapter: Chapter) => [...section("Steps", ...stepBlocks(chapter, chapters)), ...after(chapter)];
  const limits = section(
    "What is no longer enforced",
    "This skill was made from an rbk runbook. rbk holds an agent to it; here, only you do. What follows are checks that are missing, not things that you may do.",
    bullets(notEnforced.map(({ what, text }) => `${what}: ${escapeMarkdown(text)}`)),
    "If rbk and the original runbook are at hand, use them instead of the steps here:",
    codeBlock(command, "sh"),
  );

  // What does not fit moves to one reference, from the end backwards.
  const opening = [frontMatter(runbook, main.description), ...heading(main)];
  const body = [limits, rules([main, ...callees]), before(main), steps(main)];
  const pointer = section(
    "Procedure",
    "Read all of [references/steps.md](references/steps.md) before you run anything.",
  );
  const pageWith = (kept: number) =>
    join([...opening, ...body.slice(0, kept).flat(), ...(kept < body.length ? pointer : [])]);
  const kept = [4, 3, 2].find((some) => isShort(pageWith(some))) ?? 2;

  // Some agents run a command that follows "!" in backticks as they load the skill, even from within a fence.
  const files: Skill["files"] = new Map([["SKILL.md", { text: pageWith(kept).replaceAll("!`", "! `") }]]);
  const context = "The rules and the endings in SKILL.md hold here, and paths are from the skill's folder.";
  if (kept < body.length)
    files.set("references/steps.md", { text: join([heading(main)[0], context, ...body.slice(kept).flat()]) });
  for (const callee of callees) {
    const returning =
      "At **done**, the step that sent you here has passed. At **abort**, or after a **rollback** of these steps alone, it has failed. **escalate** ends everything.";
    files.set(callee.page, {
      text: join([...heading(callee), `${context} ${returning}`, ...before(callee), ...steps(callee)]),
    });
  }
  for (const { runbook: owner, values, scripts, home } of chapters.values())
    for (const step of owner.steps.filter(({ command }) => command))
      for (const [path, text] of stepFiles(step, values, `${scripts}/${step.id}`, home)) files.set(path, { text });
  for (const [path, from] of copies) files.set(path, { from });
  return { name: skillName(runbook.id), files, notEnforced, command };
}

/** Gives each runbook its places in the skill. Their `files` keep their positions to one another under scripts/. */
function arrange(main: ValidRunbook, options: DescribeOptions) {
  const all = withCallees(main);
  const filesOf = ({ file, files }: ValidRunbook) => files.map((name) => resolve(dirname(file), name));
  const held = all.flatMap((runbook) => (runbook.files.length > 0 ? [runbook.file, ...filesOf(runbook)] : []));
  let base = dirname(held[0] ?? main.file);
  while (!held.every((file) => isWithin(base, file))) base = dirname(base);
  const placeOf = (path: string) => posix.join("scripts", ...relative(base, path).split(sep));

  const names = new Set(["steps"]);
  const variables = new Set<string>();
  const chapters: Chapters = new Map();
  for (const runbook of all) {
    const isMain = runbook === main;
    let name = runbook.id;
    for (let serial = 2; !isMain && names.has(name); serial++) name = `${runbook.id}-${serial}`;
    if (!isMain) names.add(name);
    const description = describeRunbook(runbook, options);
    // The folder of a runbook in the library holds nothing that it works on.
    const needsFolder = !/^std\/[\w-]+$/.test(description.name) && tieToFolder(runbook) !== undefined;
    chapters.set(runbook, {
      runbook,
      description,
      values: new Values(runbook, isMain ? "" : `call${chapters.size}_`, variables),
      home: runbook.files.length > 0 ? { inSkill: placeOf(dirname(runbook.file)) } : needsFolder ? "named" : "anywhere",
      page: isMain ? "SKILL.md" : `references/${name}.md`,
      scripts: isMain ? "steps" : `steps/${name}`,
    });
  }
  return { chapters, copies: new Map(all.flatMap(filesOf).map((file) => [placeOf(file), file])) };
}
