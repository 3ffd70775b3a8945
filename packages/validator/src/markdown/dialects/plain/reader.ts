// Goes through a page's blocks in order, and hands each to the narrative as prose or as steps.
import type { SourceFile } from "../../../source/source-file.js";
import type { Span } from "../../../span.js";
import { fenced } from "../../../wording.js";
import type { Note, Origin } from "../../outline.js";
import {
  type Block,
  type Code,
  type Heading,
  type Item,
  type Line,
  type Paragraph,
  parseBlocks,
  plainText,
  type Verbatim,
} from "../../page.js";
import {
  commandsInParagraph,
  commandsInTable,
  type InlineCommand,
  samplesIn,
  startOfUnmarked,
  strayCommands,
} from "./in-prose.js";
import { dedent } from "./layout.js";
import { Narrative } from "./narrative.js";
import { Placeholders } from "./placeholders.js";
import {
  cautions,
  cautionsAfterwards,
  forbidsBlock,
  givesExample,
  introducesOutput,
  isInstruction,
  shorten,
  titleFrom,
} from "./prose.js";
import { isForDoing, roleOf, Sections } from "./sections.js";
import { Sessions } from "./sessions.js";
import { type Introduction, paragraphs, powerShellStep, stepsOf, textOf } from "./steps.js";
import { readTranscript, type Transcript } from "./transcript.js";

const MOST_NESTED = 4;
/** Deeper than any heading, for a paragraph that serves as one. */
const LABEL_LEVEL = 7;
const NOT_COMMANDS = {
  query: { name: "a query", title: "Run the query" },
  code: { name: "a program or a file to save", title: "Use this script" },
  powershell: { name: "PowerShell", title: "Run the PowerShell" },
  data: { name: "data or configuration", title: "Use this text" },
  output: { name: "output", title: "" },
};

/** The nearest numbered or task item around a block. */
function stepItemOf(block: Block): Item | undefined {
  for (let around = block.parent; around; around = around.parent) {
    if (around.kind === "item" && (around.number !== undefined || around.isChecked !== undefined)) return around;
  }
  return undefined;
}

/** The paragraph that comes next, also in a quote. */
function textBelow([next, inner]: Block[]): string {
  const block = next?.kind === "quote" ? inner : next;
  return block?.kind === "paragraph" ? plainText(block) : "";
}

export class Reader {
  readonly notes: Note[] = [];
  readonly placeholders = new Placeholders(this.notes);
  readonly sessions = new Sessions();
  readonly narrative = new Narrative(this.notes);
  readonly #sections = new Sections();
  /** Whether each list is one of what not to do. */
  readonly #warnedLists = new Map<Block, boolean>();

  constructor(private readonly source: SourceFile) {}

  at({ start, end }: Span): Origin {
    const { source } = this;
    const from = Math.min(start, source.text.length);
    return { source, start: from, end: Math.min(Math.max(from, end), source.text.length) };
  }

  atLine({ text, start }: Line): Origin {
    return this.at({ start, end: start + text.length });
  }

  read(blocks: Block[], depth = 0): void {
    for (const block of blocks) {
      if (block.kind === "paragraph") for (const sample of samplesIn(block)) this.placeholders.samples.add(sample);
    }
    for (const [index, block] of blocks.entries()) {
      if (block.kind === "heading") this.#heading(block, block.level);
      else if (block.kind === "paragraph") this.#paragraph(block, blocks[index + 1]);
      else if (block.kind === "table") this.#table(block);
      else if (block.kind === "html") this.#html(block);
      else if (block.kind === "code") {
        const isIndentedMarkdown = block.fence === "" && /^[ \t]*(?:```|~~~)/m.test(block.text);
        if (isIndentedMarkdown && depth < MOST_NESTED) this.read(parseBlocks(dedent(block.lines)).all, depth + 1);
        else if (block.text.trim() !== "") this.#code(block, blocks.slice(index + 1, index + 3));
      }
    }
  }

  #heading(block: Heading | Paragraph, level: number): void {
    const text = plainText(block).replace(/ ?\{#[\w-]+\}$|:$/, "");
    this.sessions.heading(level, text);
    this.narrative.enter(this.#sections.enter(text, level), this.at(block));
  }

  #addProse(block: Block, markdown: string, text: string): void {
    const { parent } = block;
    const item = stepItemOf(block);
    const isBullet =
      parent?.kind === "item" && parent.children[0] === block && (parent !== item || !this.narrative.takesSteps);
    const marker = isBullet ? (parent.number === undefined ? "- " : `${parent.number}. `) : "";
    this.narrative.add({ at: this.at(block), markdown: marker + markdown, text, item, isBullet });
  }

  #addLines(block: Paragraph, lines: Line[]): void {
    const markdown = lines.map((line) => line.text.trim()).join("\n");
    const text = plainText(lines === block.lines ? block : { text: markdown, lines, start: block.start });
    this.sessions.prose(text);
    this.#addProse(block, markdown, text);
    if (this.narrative.takesSteps)
      for (const line of strayCommands(lines)) this.#leaveOut(line, "it is not marked as code");
  }

  #paragraph(block: Paragraph, next: Block | undefined): void {
    const { narrative } = this;
    if (/^\[\[?_?TOC_?\]\]?$/i.test(block.text)) return;
    const isLabel = !block.parent && /^[*_]*[A-Z][a-z-]+(?:[*_]*:?|:[*_]*)$/.test(block.text);
    if (isLabel && this.#sections.lacksHeadings && roleOf(block.text)) return void this.#heading(block, LABEL_LEVEL);
    const isWarnedOff = this.#isUnderWarning(block);
    const unmarked = isWarnedOff ? -1 : startOfUnmarked(block);
    if (unmarked >= 0) {
      if (unmarked > 0) this.#addLines(block, block.lines.slice(0, unmarked));
      else narrative.reach(stepItemOf(block));
      const transcript = readTranscript(block.lines.slice(unmarked), "sh");
      return void this.#addSteps({ ...transcript, isDoubtful: true }, this.at(block), block, this.#introduce(block));
    }
    // A block that follows may give the same command in full.
    const full = next?.kind === "code" ? next.text.slice(0, 2000) : "";
    const found = commandsInParagraph(block, narrative.lead).filter(
      ({ text }) => !full.includes(text.split(" ", 2).join(" ")),
    );
    const mayRun = narrative.takesSteps || narrative.section.role === "prerequisites" || found[0]?.isAlone === true;
    const commands = this.#keep(found, mayRun, isWarnedOff);
    if (!commands[0]?.isAlone) this.#addLines(block, block.lines);
    else if (block.parent?.children[0] === block) narrative.reach(stepItemOf(block));
    for (const command of commands) this.#inline(command, block);
  }

  #table(block: Verbatim): void {
    const commands = this.#keep(commandsInTable(block), this.narrative.takesSteps, this.#isUnderWarning(block));
    this.#addProse(block, block.text, "");
    for (const command of commands) this.#inline(command, block);
  }

  #keep(commands: InlineCommand[], mayRun: boolean, isWarnedOff: boolean): InlineCommand[] {
    return commands.filter((command) => {
      const isForbidden = isWarnedOff || command.isForbidden;
      if (mayRun && !isForbidden) return true;
      this.#leaveOut(command, isForbidden ? "the page says not to run it" : "its section is not one of steps");
      return false;
    });
  }

  #leaveOut(command: Line, why: string): void {
    const message = `\`${shorten(command.text)}\` stays prose: ${why}`;
    this.notes.push({ kind: "left out", at: this.atLine(command), message });
  }

  /** In a list or a section of what not to do. */
  #isUnderWarning(block: Block): boolean {
    if (this.narrative.section.isWarning) return true;
    const list = block.parent?.parent;
    if (list?.kind !== "list") return false;
    if (!this.#warnedLists.has(list)) this.#warnedLists.set(list, forbidsBlock(this.narrative.lead));
    return this.#warnedLists.get(list) === true;
  }

  #inline(command: InlineCommand, block: Block): void {
    const at = this.atLine(command);
    const intro = this.#introduce(block);
    const { title, isAlone, text } = command;
    this.notes.push({ kind: "guessed", at, message: `the inline code \`${shorten(text)}\` is a command to run` });
    this.#addSteps(
      readTranscript([command], "sh"),
      at,
      block,
      isAlone ? intro : { ...intro, title, isForbidden: false, isExample: false },
    );
  }

  #addSteps(transcript: Transcript, at: Origin, block: Block, intro: Introduction): void {
    const parts = stepsOf(transcript, at, intro, this);
    for (const part of parts) this.narrative.push(part, stepItemOf(block));
    if (parts.length === 0) this.#addProse(block, intro.description, "");
  }

  #html(block: Verbatim): void {
    const isComment = block.text.trimStart().startsWith("<!--");
    if (isComment && block.text.includes("```"))
      this.notes.push({ kind: "left out", at: this.at(block), message: "code inside an HTML comment" });
    const text = isComment ? "" : plainText(block);
    if (text === "") return;
    this.sessions.prose(text);
    this.#addProse(block, text, text);
  }

  #introduce(block: Block, below = ""): Introduction {
    const isForbidden = this.#isUnderWarning(block) || forbidsBlock(this.narrative.lead);
    const isExample = givesExample(this.narrative.lead);
    const { title, description, text } = this.narrative.introduce();
    const heading = titleFrom(this.narrative.ownHeading ?? "");
    return {
      title,
      heading,
      description,
      isForbidden,
      isExample,
      doubt:
        cautions(text) || cautions(this.narrative.section.title ?? "") || cautionsAfterwards(below)
          ? "The prose around it warns about running it."
          : undefined,
    };
  }

  #code(block: Code, following: Block[]): void {
    const { narrative } = this;
    const at = this.at(block);
    const item = stepItemOf(block);
    if (item) narrative.reach(item);
    const lead = narrative.lead.slice(-300);
    const isTold = /\b(?:run|running|execute|commands?)\b/i.test(lead) || (lead.endsWith(":") && isInstruction(lead));
    const transcript = readTranscript(block.lines, block.language, { isTold, isShown: introducesOutput(lead) });
    const isFile =
      block.text.startsWith("#!") &&
      (/\$\{?[1-9@]/.test(block.text.replace(/awk .*/g, "")) || /\b(?:save|contents?)\b/i.test(lead));
    const kind = isFile ? "code" : transcript.kind;
    if (kind === "commands")
      return void this.#addSteps(transcript, at, block, this.#introduce(block, textBelow(following)));
    const { name } = NOT_COMMANDS[kind];
    const lines = dedent(block.lines);
    const shown = fenced(textOf(lines), block.language);
    const isToApply = /\b(?:add|set|change|edit|apply|put|paste)\b.*:$/i.test(lead) || isInstruction(lead);
    const isForHand = kind === "data" ? isToApply && block.language !== "mermaid" : kind !== "output";
    if (
      kind !== "powershell" &&
      !(isForHand && (isForDoing(narrative.section.role) || (narrative.takesSteps && lead.endsWith(":"))))
    ) {
      narrative.add({ at, markdown: shown, text: "", item, isBullet: false });
      return void this.notes.push({
        kind: "left out",
        at,
        message: `this block is kept as prose: it looks like ${name}`,
      });
    }
    const intro = this.#introduce(block);
    const title = intro.title ?? intro.heading ?? NOT_COMMANDS[kind].title;
    if (kind === "powershell" && !intro.isForbidden)
      return void narrative.push(powerShellStep(lines, at, title, intro.description, this), item);
    narrative.push({ kind: "manual", at, title, instruction: paragraphs(intro.description, shown) }, item);
    this.notes.push({ kind: "guessed", at, message: `this is a manual step: it looks like ${name}` });
  }
}
