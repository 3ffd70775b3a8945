// Holds the prose that has been read, until it is known what it belongs to: a command, a manual step or a field.
import type { Note, Origin, OutlinePart } from "../../outline.js";
import type { Block, Item } from "../../page.js";
import { isInstruction, shorten, titleFrom } from "./prose.js";
import { type Field, isForDoing, type Role, roleOf, type Section } from "./sections.js";
import { paragraphs } from "./steps.js";

export interface Passage {
  at: Origin;
  markdown: string;
  /** What a reader sees. Empty for a table or a block of code. */
  text: string;
  /** The nearest numbered or task item that it is in. */
  item: Item | undefined;
  isBullet: boolean;
}

const EMPTY = /^[^\p{L}\p{N}]*(?:(?:todo|tbd|n\/a|none|unknown)\W*)?$/iu;
const joined = (passages: Passage[]) =>
  passages
    .map(
      ({ markdown, isBullet }, index) =>
        (index === 0 ? "" : isBullet && passages[index - 1]?.isBullet ? "\n" : "\n\n") + markdown,
    )
    .join("");

export class Narrative {
  readonly parts: OutlinePart[] = [];
  readonly fields: Partial<Record<Field, string>> = {};
  section: Section = { title: undefined, level: 0, role: "summary", isWarning: false };
  #pending: Passage[] = [];
  /** Prose that waits for the next step. */
  #carried = "";
  /** The last step of this section, and the item that it came from. */
  #last: { part: OutlinePart; item: Item | undefined } | undefined;
  #isHeadingUsed = false;
  #headingAt: Origin | undefined;
  readonly #procedures = new Map<Block, boolean>();

  constructor(private readonly notes: Note[]) {}

  /** The words just before what comes next. */
  get lead(): string {
    return this.#pending.at(-1)?.text ?? "";
  }

  /** The section's title, for its first step only. */
  get heading(): string | undefined {
    return this.#last || this.#isHeadingUsed ? undefined : this.section.title;
  }

  /** The same, unless it is a stock heading such as "Diagnosis". */
  get ownHeading(): string | undefined {
    const { heading } = this;
    return heading && (!roleOf(heading) || heading.split(" ").length > 2) ? heading : undefined;
  }

  /** Steps may also stand before the first heading. */
  get takesSteps(): boolean {
    return isForDoing(this.section.role) || this.section.title === undefined;
  }

  enter(section: Section, at: Origin): void {
    this.#leave(section.level);
    this.#headingAt = at;
    this.section = section;
    this.#last = undefined;
    this.#isHeadingUsed = false;
  }

  /** A heading that gives an order, and has nothing under it, is a step by itself. */
  #leave(nextLevel: number): void {
    this.settle();
    const { heading } = this;
    const at = this.#headingAt;
    if (!at || !heading || nextLevel > this.section.level || !this.takesSteps || !isInstruction(heading)) return;
    this.push({ kind: "manual", at, title: titleFrom(heading) ?? heading, instruction: heading }, undefined);
  }

  /** A numbered list is one of steps, and not of facts, if any of its items gives an order or holds code. */
  #isProcedure({ parent: list }: Item): boolean {
    if (list?.kind !== "list") return false;
    const acts = (block: Block) =>
      block.kind === "code" || (block.kind === "paragraph" && (/: `/.test(block.text) || isInstruction(block.text)));
    if (!this.#procedures.has(list))
      this.#procedures.set(
        list,
        list.children.some((item) => item.children.some(acts)),
      );
    return this.#procedures.get(list) === true;
  }

  add(passage: Passage): void {
    this.reach(passage.item);
    this.#pending.push(passage);
  }

  /** Says that what comes next is in this item, which ends the one before. */
  reach(item: Item | undefined): void {
    const last = this.#pending.at(-1);
    if (!last || last.item === item) return;
    const isWithin = item && (!last.item || (item.start >= last.item.start && item.end <= last.item.end));
    if (!isWithin || !isForDoing(this.section.role) || !last.text.endsWith(":")) this.settle();
    else {
      this.#carried = paragraphs(this.#carried, joined(this.#pending));
      this.#pending = [];
    }
  }

  /** Takes the prose that introduces a block. What stands before that is settled apart. */
  introduce(): { title: string | undefined; description: string; text: string } {
    const pending = this.#pending;
    const near = pending.slice(-4).reverse();
    const isTitled = ({ text }: Passage) => titleFrom(text) !== undefined;
    const opener = near.findLast(({ item }) => item);
    const introduces = ({ text, isBullet }: Passage) => isInstruction(text) || (isBullet && text.endsWith(":"));
    const lead =
      opener && isTitled(opener)
        ? opener
        : (near.find((each) => introduces(each) && isTitled(each)) ?? near.find(isTitled));
    const isAbout = !isForDoing(this.section.role);
    const isOwn = (passage: Passage | undefined) =>
      !isAbout || passage?.item || /:$/.test(passage?.text ?? "") || isInstruction(passage?.text ?? "");
    const split =
      lead && isOwn(lead)
        ? pending.lastIndexOf(lead)
        : isOwn(pending.at(-1))
          ? Math.max(0, pending.length - 1)
          : pending.length;
    const own = pending.splice(split);
    const text = [...pending.slice(-1), ...own].map((passage) => passage.text).join(" ");
    this.settle(true);
    const title = lead && own.includes(lead) ? titleFrom(lead.text, lead === opener ? "first" : "last") : undefined;
    const isOrder = lead !== undefined && isInstruction(lead.text);
    const heading = this.heading !== undefined && isInstruction(this.heading) ? titleFrom(this.heading) : undefined;
    const prose = joined(own);
    const label = title && (isOrder || !heading) && this.ownHeading && `${this.ownHeading}:`;
    return {
      title: isOrder ? title : (heading ?? title),
      description: paragraphs(this.#takeCarried(), label, prose.replace(/[:.]$/, "") !== title && prose),
      text,
    };
  }

  push(part: OutlinePart, item: Item | undefined): void {
    this.parts.push(part);
    this.#last = { part, item };
  }

  #takeCarried(): string {
    const carried = this.#carried;
    this.#carried = "";
    return carried;
  }

  /** Finds the pending prose a home. `isBeforeStep` is whether a step follows at once. */
  settle(isBeforeStep = false): void {
    const passages = this.#pending;
    const [first] = passages;
    if (!first) return;
    this.#pending = [];
    const { role, title } = this.section;
    const markdown = joined(passages);
    const last = this.#last;
    const givesOrder = passages.some(({ text }) => isInstruction(text) && !(isBeforeStep && text.endsWith(":")));
    const isItem =
      first.item !== undefined &&
      (role === "remedy" || first.item.isChecked !== undefined || givesOrder || this.#isProcedure(first.item));
    const isAfterword = first.item !== undefined && (first.item === last?.item || isBeforeStep);
    const isStep = isForDoing(role)
      ? isItem || givesOrder || (role === "remedy" && !last && !isBeforeStep)
      : title === undefined && isItem;
    if (role === "contents" || EMPTY.test(markdown))
      this.notes.push({
        kind: "left out",
        at: first.at,
        message: role === "contents" ? "the table of contents" : "text that says nothing",
      });
    else if (isStep && !isAfterword && !/^(?:for (?:more|further) \w+|see also)\b/i.test(first.text))
      this.#manual(passages, markdown);
    else if (!isForDoing(role) && !isAfterword) this.#file(role, markdown);
    else if (last && (!isBeforeStep || (first.item && first.item === last.item)))
      last.part.description = paragraphs(last.part.description, markdown);
    else this.#carried = paragraphs(this.#carried, !isBeforeStep && this.#label(), markdown);
  }

  #label(): string {
    const label = this.heading ? `${this.heading.replace(/:$/, "")}:` : "";
    this.#isHeadingUsed = true;
    return label;
  }

  #file(role: Role, markdown: string): void {
    const field = role === "reference" ? "summary" : (role as Field);
    this.fields[field] = paragraphs(
      this.fields[field],
      (role === "reference" || this.fields[field]) && this.#label(),
      markdown,
    );
    this.#isHeadingUsed = true;
  }

  #manual(passages: Passage[], instruction: string): void {
    const first = passages[0] as Passage;
    const orders = passages.filter(({ text }) => isInstruction(text));
    const own = titleFrom((first.item ? first : (orders[0] ?? first)).text, "first");
    const heading = this.heading && shorten(titleFrom(this.heading) ?? this.heading);
    const title =
      (first.item || (orders.length === 1 && !isInstruction(heading ?? "")) ? (own ?? heading) : (heading ?? own)) ??
      "Follow the page";
    const description = paragraphs(this.#takeCarried(), title !== heading && this.ownHeading && `${this.ownHeading}:`);
    const at = { ...first.at, end: (passages.at(-1) as Passage).at.end };
    this.push({ kind: "manual", at, title, description, instruction }, first.item);
  }

  /** At the end of the page. One that has no step gets one, to read it. */
  finish(at: Origin): void {
    this.#leave(0);
    const carried = this.#takeCarried();
    if (this.parts.length > 0) {
      // No step follows it, and it is not about the one before, which is in another section.
      if (carried) this.fields.summary = paragraphs(this.fields.summary, carried);
    } else {
      const instruction = carried || paragraphs(...Object.values(this.fields)) || "The page gives no steps.";
      this.parts.push({ kind: "manual", at, title: "Read the page and act on it", instruction });
      this.notes.push({
        kind: "added",
        at,
        message: "the page has no commands or steps, so its prose is one manual step",
      });
    }
  }
}
