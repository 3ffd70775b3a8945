// One kept command as a part for the validator's assembly.
import { MASK } from "rbk/supervisor";
import { fenceFor, loadAssembly, type SequencePart } from "rbk/validator";
import { type Desk, type KeptCommand, withPlaceholders } from "./desk.js";
import type { Expectation } from "./expectations.js";
import { partsOf } from "./lists.js";
import { type Edit, edited, MARK } from "./literals.js";
import { answersIn } from "./sift.js";

const EMPTY_QUOTES = { bare: "''", single: "''", double: '""', ansi: "'$'" };
const DEFAULT_TIMEOUT_MS = 600_000;

const openingsIn = (command: string) =>
  [...command.matchAll(loadAssembly().PLACEHOLDER_OPENING)].map(({ index }) => index);

/** Recorded text that looks like a placeholder gets an empty pair of quotes between its braces. Undefined if it cannot. */
function asText(command: string, desk: Desk): string | undefined {
  const openings = openingsIn(command);
  if (openings.length === 0) return command;
  const quotings = new Map(
    desk.read(command).literals.flatMap(({ places }) => places.map(({ start, quoting }) => [start, quoting])),
  );
  const edits: Edit[] = [];
  for (const at of openings) {
    const quoting = quotings.get(at + 1);
    if (quoting === undefined || quoting === "document") return undefined;
    edits.push({ start: at + 1, end: at + 1, text: EMPTY_QUOTES[quoting] });
  }
  return edited(command, edits);
}

/** Why rbk cannot run it, as far as that shows before the assembly. */
export function obstacleOf(kept: KeptCommand, cwd: string | undefined, desk: Desk): string | undefined {
  const { command, byHand } = kept;
  if (byHand) return byHand;
  if (command.includes(MASK) || cwd?.includes(MASK)) return "it holds a secret in a form that no input can stand for";
  if (asText(command, desk) === undefined || openingsIn(cwd ?? "").length > 0)
    return "it holds `{{ }}` text that rbk would take for a placeholder";
  const [unsafe] = desk.analyze(command).unsafeValues;
  return (
    unsafe && `a value cannot stay data in it (${unsafe.message.replace(/`?\{\{[\w.-]*\.([\w-]+)\}\}`?/g, "<$1>")})`
  );
}

export function isDestructiveByHand(command: string, desk: Desk): boolean {
  const { effect } = desk.analyze(command);
  // In an editor or a session, the person sees each change as they make it.
  return effect === "destructive" || (effect === "unknown" && !loadAssembly().terminalUse(withPlaceholders(command)));
}

export const inFolder = (cwd: string | undefined): string => (cwd ? ` in \`${cwd.replaceAll("{{", "{ {")}\`` : "");

export function manualPart(
  id: string,
  title: string,
  command: string,
  cwd: string | undefined,
  desk: Desk,
): SequencePart {
  const apart = edited(
    command,
    openingsIn(command).map((at) => ({ start: at + 1, end: at + 1, text: " " })),
  );
  const secrets = [...new Set([...command.matchAll(MARK)].map(([, ref = ""]) => ref))].filter(
    (ref) => desk.values.get(ref)?.secret,
  );
  const hints = [
    inFolder(cwd),
    apart !== command && ", with no space in each `{ {`",
    secrets.length > 0 && `, with the secret in place of each \`<name>\``,
    command.includes(MASK) && `, with the secret in place of \`${MASK}\``,
  ];
  const fence = fenceFor(command, 3);
  const instruction = `Run this yourself${hints.filter(Boolean).join("")}:\n\n${fence}bash\n${withPlaceholders(apart)}\n${fence}`;
  return {
    id,
    kind: "manual",
    title,
    instruction,
    destructive: isDestructiveByHand(command, desk),
    onFailure: "abort",
  };
}

export function commandPart(
  id: string,
  title: string,
  kept: KeptCommand,
  command: string,
  desk: Desk,
  expectation: Expectation | undefined,
): SequencePart & { kind: "command" } {
  const { durationMs = 0, wasPrompted, hasOwnShell } = kept.recorded;
  // At a terminal, the next command ran even if `grep` found nothing.
  const goesOn =
    expectation &&
    /[;\n]/.test(command) &&
    partsOf(command)
      .slice(0, -1)
      .some((part) => answersIn(part, desk).length > 0);
  const run = (goesOn ? "set +e\n" : "") + withPlaceholders(asText(command, desk) ?? command);
  return {
    id,
    kind: "command",
    title,
    description: kept.description,
    run,
    onFailure: "abort",
    isolated: hasOwnShell,
    background: kept.isBackground,
    interactive: (wasPrompted && !/^sudo -n/.test(run)) || loadAssembly().terminalUse(run)?.kind === "tty",
    timeoutMs: 3 * durationMs > DEFAULT_TIMEOUT_MS ? Math.ceil((3 * durationMs) / 60_000) * 60_000 : undefined,
    ...expectation,
  };
}
