// A page's rollback undoes the whole runbook, and rbk's undoes one step. So each change names the same one.
import type { CommandPart, ManualPart, OutlinePart } from "../outline.js";
import { type Block, readBlock, usesOf } from "./block.js";
import type { Session } from "./session.js";
import { codeBlockOf, duration } from "./steps.js";
import { shellWord } from "./words.js";
import type { StepData, Workshop } from "./workshop.js";

const DEFAULT_TIMEOUT_MS = 600_000;

/**
 * The leading blocks that rbk can run become one script, which each approval shows and which runs once. The rest is
 * for a person, and is tied to a step before the first change, so that it comes last.
 */
export function addRollback(
  steps: StepData[],
  id: string,
  parts: Map<string, OutlinePart>,
  session: Session,
  shop: Workshop,
): StepData[] {
  const all = shop.outline.rollback ?? [];
  const [first] = all;
  if (!first) return steps;
  const last = steps.at(-1);
  if (last && steps.every(({ kind }) => kind === "check")) {
    last.description = [last.description, shop.prose(all.map(describe).join("\n\n"))].filter(Boolean).join("\n\n");
    shop.note("left out", first.at, "no step changes anything, so the rollback is only kept as a description");
    return steps;
  }
  const changes = steps.filter(({ kind, risk }) => kind === "action" || (risk !== undefined && risk !== "read"));
  const blocks = changes.length > 0 && !session.hasState ? leadingBlocks(all, session, shop) : [];
  const script = scriptStep(blocks, id, shop);
  const rest = all.slice(script ? blocks.length : 0);
  const added: StepData[] = [];

  if (script) {
    parts.set(script.id, first);
    for (const step of changes) step.rollback_ref = script.id;
    added.push(script);
    shop.note(
      "added",
      first.at,
      "the rollback is tied to each step that changes something, and runs once, when a person asks for it",
    );
  }
  if (!rest[0]) return [...steps, ...added];

  const instruction = shop.prose(rest.map(describe).join("\n\n")) ?? "Undo the changes.";
  const byHand = { id: shop.nextId("undo by hand"), kind: "rollback", title: "Undo the changes by hand", instruction };
  const anchor = {
    id: shop.nextId("read the rollback"),
    kind: "manual",
    title: "Read the rollback",
    risk: "read",
    instruction: `Before anything changes, make sure that you could undo it:\n\n${instruction}`,
    rollback_ref: byHand.id,
  };
  parts.set(byHand.id, rest[0]);
  shop.note("added", rest[0].at, "from here the rollback is left to a person, who is shown it before the first change");
  const at = Math.max(
    0,
    steps.findIndex((step) => changes.includes(step) || step.kind === "call"),
  );
  const before = steps.slice(0, at);
  // A route that goes on after a failure must not pass it by.
  for (const step of before) redirect(step, steps[at]?.id, anchor.id);
  return [...before, anchor, ...steps.slice(at), ...added, byHand];
}

function redirect(step: Record<string, unknown>, from: string | undefined, to: string): void {
  for (const key of ["on_fail", "on_error", "then"]) if (step[key] === from) step[key] = to;
  if (typeof step.on_fail === "object") redirect(step.on_fail as Record<string, unknown>, from, to);
}

function describe(part: CommandPart | ManualPart): string {
  const texts = [part.title, part.description, part.kind === "manual" ? part.instruction : codeBlockOf(part)];
  return [...new Set(texts)].filter(Boolean).join("\n\n");
}

function leadingBlocks(parts: (CommandPart | ManualPart)[], session: Session, shop: Workshop): Block[] {
  const blocks: Block[] = [];
  for (const part of parts) {
    if (part.kind !== "command" || (part.shell ?? "bash") !== "bash" || part.background || part.interactive) break;
    if (part.assert || part.captures?.length || part.retry || part.confirm || part.exitCodes?.some(Boolean)) break;
    const block = readBlock(part, session, shop);

    if (block.obstacle || (shop.outline.sharesShell && block.script?.changes.length && part !== parts.at(-1))) break;
    blocks.push(block);
  }
  return blocks;
}

function scriptStep(blocks: Block[], id: string, shop: Workshop): StepData | undefined {
  if (blocks.length === 0) return undefined;
  const marker = `"$RBK_SCRATCH/${id}.undone"`;
  const bodies = blocks.map(({ run, env, handover: { cwd } }) => {
    const exports = Object.entries(env).map(([name, text]) => `export ${name}=${shellWord([text])}`);
    return ["(", ...(cwd ? [`cd -- ${shellWord([cwd])}`] : []), ...exports, run.trimEnd(), ")"].join("\n");
  });
  const run = [`[[ ! -e ${marker} ]] || exit 0`, ...bodies, `: >${marker}`].join("\n");
  const analysis = shop.makeSafe(run, {});
  if (analysis.syntaxErrors.length + analysis.unsafeValues.length > 0) return undefined;
  const uses = [...new Set(blocks.flatMap((block) => usesOf({ ...block, analysis }) ?? []))];
  const timeouts = blocks.map(({ part }) => part.timeoutMs || DEFAULT_TIMEOUT_MS);
  return {
    id: shop.nextId("undo"),
    kind: "rollback",
    title: "Undo the changes",
    description: shop.prose([...new Set(blocks.flatMap(({ part }) => part.description ?? []))].join("\n\n")),
    run,
    uses: uses.length > 0 ? uses : undefined,
    timeout: duration(timeouts.reduce((sum, each) => sum + each)),
  };
}
