// Each part of a page as a step. A step is written last, when the types of its values and their users are known.

import { isDeepStrictEqual } from "node:util";
import { isWrite } from "../../capabilities.js";
import { LIMITS } from "../../limits.js";
import { formatDuration, parseDuration } from "../../values/duration.js";
import { fenced } from "../../wording.js";
import type { CommandPart, ManualPart, OutlinePart, TaskPart } from "../outline.js";
import { type Block, readBlock, shellOptions, usesOf } from "./block.js";
import { Carrier } from "./carrier.js";
import { oneLine, shortTitle } from "./names.js";
import { readScript } from "./script.js";
import type { Session } from "./session.js";
import { Value } from "./values.js";
import type { StepData, Workshop } from "./workshop.js";

export interface Planned {
  /** The id of its first step. */
  id: string;
  part: OutlinePart;
  /** The texts in which it uses values. */
  templates: string[];
  write(place: Place): StepData[];
}

export interface Place {
  /** The refs of the values that any step uses. */
  used: ReadonlySet<string>;
  /** The route to the next part. */
  next: string;
  /** The route that leads to the whole runbook's rollback. */
  rollback: string;
}

const lettersOf = (text: string) => text.toLowerCase().replace(/\]\([^)\s]{0,500}\)|[^\p{L}\p{N}]/gu, "");

export function headOf(
  id: string,
  kind: string,
  { title, description }: Pick<OutlinePart, "title" | "description">,
  shop: Workshop,
): StepData {
  const whole = oneLine(title.replace(/\{\{inputs\.([\w-]+)\}\}/g, "<$1>"));
  const short = shortTitle(shop.prose(whole) ?? id);
  // What was cut from a title is not lost.
  const isLost = short.endsWith("…") && !lettersOf(description ?? "").includes(lettersOf(short));
  return {
    id,
    kind,
    title: short,
    description: shop.prose(isLost ? `${whole}\n\n${description ?? ""}`.trimEnd() : description),
  };
}

export function routeOf(part: OutlinePart, { next, rollback }: Place, shop: Workshop, isNeeded = false): string {
  const { onFailure = "ask" } = part;
  if (onFailure !== "continue") return onFailure === "rollback" ? rollback : onFailure;
  if (isNeeded)
    shop.note(
      "unsupported",
      part.at,
      "later steps use what this one sets, so the run does not go on by itself after it fails",
      "set the value in a block of its own",
    );
  return isNeeded ? "ask" : next;
}

export function duration(ms: number): string {
  const whole = Math.min(Math.ceil(ms), 365 * 86_400_000);
  const text = formatDuration(whole);
  return parseDuration(text) === whole ? text : whole < 1e7 ? `${whole}ms` : `${Math.ceil(whole / 60_000)}m`;
}

export function codeBlockOf({ run, shell = "bash" }: CommandPart): string {
  return fenced(run.trimEnd(), /^\w+$/.test(shell) ? shell : "");
}

export function planCommand(part: CommandPart, id: string, session: Session, shop: Workshop): Planned {
  const block = readBlock(part, session, shop);
  const isManual = block.obstacle !== undefined;
  const carrier = new Carrier(shop, id, part, block.script, isManual);
  if (block.script) session.absorb(part, block.script, carrier, !block.isCheck);
  else if (block.shell && shop.outline.sharesShell === true && !part.isolated)
    shop.noteOnce("left out", part.at, `what a block for ${block.shell} sets does not reach later blocks`);

  const declared = (part.background ? [] : (part.captures ?? [])).map(({ variable, match, secret }) => {
    const value = shop.values.add(`steps.${id}.${variable}`, new Value({ secret }, !isManual));
    session.give(variable, `{{steps.${id}.${variable}}}`);
    return { variable, match, value };
  });
  const { handover } = block;
  const context = handover.shown.length > 0 ? `\n\nHere ${handover.shown.join(", and ")}.` : "";

  const write = (place: Place): StepData[] => {
    const { epilogue, captures, follower } = carrier.plan(place.used);
    const isUsed = (name: string) => place.used.has(`steps.${id}.${name}`);
    for (const { variable, match, value } of declared) {
      if (!isManual) captures[variable] = { path: "$.stdout", match, ...value.written };
      else if (isUsed(variable)) captures[variable] = value.written;
    }
    const capture = Object.keys(captures).length > 0 ? captures : undefined;
    const route = routeOf(part, place, shop, follower !== undefined || Object.keys(captures).some(isUsed));
    if (isManual) {
      const how = shop.hasLookalike(part.run) ? ", with no space in each `{ {`" : "";
      const instruction = shop.prose(`Run this yourself${how}:\n\n${codeBlockOf(part)}`) + context;
      return [
        {
          ...headOf(id, "manual", part, shop),
          ...approvalOf(block.isDestructive, part.confirm),
          instruction,
          capture,
          on_fail: route,
        },
      ];
    }
    const lines = [
      ...handover.prelude,
      ...shellOptions(block, shop, epilogue.length > 0),
      block.script?.text ?? part.run,
    ];
    const run = epilogue.length > 0 ? `${lines.join("\n").trimEnd()}\n\n${epilogue.join("\n")}` : lines.join("\n");
    const step = commandStep(id, block, run, capture, route, shop);
    return follower ? [step, { ...follower, title: shortTitle(follower.title as string) }] : [step];
  };
  const templates = isManual ? [context] : [block.run, handover.cwd ?? "", ...Object.values(block.env)];
  return { id, part, templates, write };
}

function commandStep(
  id: string,
  block: Block,
  run: string,
  capture: object | undefined,
  route: string,
  shop: Workshop,
): StepData {
  const { part, isCheck, env } = block;
  const { background, retry, timeoutMs } = part;
  const exitCodes =
    background || isDeepStrictEqual(part.exitCodes, [0]) || !part.exitCodes?.length ? undefined : part.exitCodes;
  const exitsWell = exitCodes && exitCodes.length > 1 ? { in: exitCodes } : { eq: exitCodes?.[0] ?? 0 };
  if (background && (part.assert || part.captures?.length))
    shop.note(
      "unsupported",
      part.at,
      "a block in the background is not checked, and captures nothing",
      "test its effect in a later block",
    );
  const retries = Math.min(retry?.count ?? 0, LIMITS.retries);
  return {
    ...headOf(id, isCheck ? "check" : "action", part, shop),
    ...(isCheck ? {} : { risk: block.isDestructive ? "destructive" : "write", requires_approval: true }),
    shell: block.shell,
    cwd: block.handover.cwd?.trim() ? block.handover.cwd : undefined,
    env: Object.keys(env).length > 0 ? env : undefined,
    run,
    uses: usesOf(block),
    timeout: timeoutMs && timeoutMs > 0 ? duration(timeoutMs) : undefined,
    background: background || undefined,
    interactive: (part.interactive && !background) || undefined,
    exit_codes: exitCodes,
    expect:
      shop.prose(part.expect) ??
      (isCheck ? (exitCodes ? `It exits with ${exitCodes.join(" or ")}.` : "It succeeds.") : undefined),
    assert: background ? undefined : (part.assert ?? (isCheck ? { path: "$.exit_code", ...exitsWell } : undefined)),
    capture,
    on_fail:
      retry && retries > 0
        ? { retry: retries, delay: retry.delayMs > 0 ? duration(retry.delayMs) : undefined, then: route }
        : route,
    on_error: isCheck && part.onFailure && !["ask", "abort"].includes(route) ? route : undefined,
  };
}

function approvalOf(isDestructive: boolean | undefined, confirm: boolean | undefined) {
  return { risk: isDestructive ? "destructive" : undefined, requires_approval: isDestructive || confirm || undefined };
}

export function planManual(part: ManualPart, id: string, session: Session, shop: Workshop): Planned {
  // What a person's commands set is theirs to give, or a later block would run with an older value.
  const shown = shop.outline.sharesShell
    ? [...part.instruction.matchAll(/^(`{3,})(?:bash|sh|shell|zsh)\n(.*?)\n\1$/gms)]
    : [];
  const command: CommandPart = {
    kind: "command",
    at: part.at,
    title: "",
    run: shown.map((match) => match[2]).join("\n"),
  };
  const script = shown.length === 0 || shop.hasLookalike(command.run) ? undefined : readScript(command.run);
  const values = script ? session.handover(command, script).shown : [];
  const context = values.length > 0 ? `\n\nHere ${values.join(", and ")}.` : "";
  const carrier = new Carrier(shop, id, command, script, true);
  if (script) session.absorb(command, script, carrier, true);

  const write = (place: Place): StepData[] => {
    const { captures } = carrier.plan(place.used);
    const capture = Object.keys(captures).length > 0 ? captures : undefined;
    const head = headOf(id, "manual", part, shop);
    const instruction = (shop.prose(part.instruction) ?? head.title) + context;
    return [
      {
        ...head,
        ...approvalOf(part.destructive, part.confirm),
        instruction,
        capture,
        on_fail: routeOf(part, place, shop, capture !== undefined),
      },
    ];
  };
  return { id, part, templates: [context], write };
}

export function planTask(part: TaskPart, id: string, shop: Workshop): Planned {
  const write = (place: Place): StepData[] => {
    const head = headOf(id, "task", part, shop);
    const { risk, artifacts } = part;
    return [
      {
        ...head,
        risk,
        requires_approval: risk !== "read" || part.confirm || undefined,
        instruction: shop.prose(part.instruction) ?? head.title,
        uses: [...new Set(part.uses)].filter((use) => risk !== "read" || !isWrite(use)),
        cwd: shop.prose(part.cwd),
        artifacts: artifacts?.length ? artifacts : undefined,
        on_fail: routeOf(part, place, shop),
      },
    ];
  };
  return { id, part, templates: [], write };
}

export function planGate(part: OutlinePart, id: string, shop: Workshop): Planned {
  const write = (place: Place): StepData[] => {
    const route = routeOf(part, place, shop);
    return [{ ...headOf(id, "gate", part, shop), on_fail: route === "ask" || route === "abort" ? undefined : route }];
  };
  return { id, part, templates: [], write };
}
