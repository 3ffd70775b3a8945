// What a graph says about steps and routes, in SVG and in Mermaid alike.
import { type Edge, type Ending, formatDuration, type Step, series, type ValidRunbook } from "rbk/validator";

export type Terminal = Ending | "ask";

export const TERMINAL_NAMES: Record<Terminal, string> = {
  done: "done",
  abort: "abort",
  escalate: "escalate",
  rollback: "roll back",
  ask: "ask a person",
};

export const isTerminal = (route: string): route is Terminal => Object.hasOwn(TERMINAL_NAMES, route);

export const isDestructive = (step: Step): boolean => step.risk === "destructive";

export const kindName = (step: Step): string => `${isDestructive(step) ? "destructive " : ""}${step.kind}`;

export interface Note {
  text: string;
  isApproval?: boolean;
}

export function retryLabel({ retry: { count, delayMs, backoff } }: Step): string {
  if (delayMs === 0) return `retry ×${count}`;
  return `retry ×${count}, ${backoff > 1 ? "backoff from" : "every"} ${formatDuration(delayMs)}`;
}

export function edgeLabel({ kind, label }: Edge, from: Step): string | undefined {
  switch (kind) {
    case "next":
      return from.kind === "gate" ? "approved" : undefined;
    case "case":
      return label;
    case "else":
      return "otherwise";
    case "on_fail":
      return from.kind === "gate"
        ? from.timeoutMs
          ? "not approved"
          : "denied"
        : from.retry.count > 0
          ? "still fails"
          : "fails";
    case "on_error":
      return "breaks";
    case "rollback_ref":
      return "undo";
  }
}

/** For each step that a gate approves, those gates. */
export function gatesOf({ steps }: ValidRunbook): Map<string, string[]> {
  const gates = new Map<string, string[]>();
  for (const { id, approves } of steps) {
    for (const approved of new Set(approves)) gates.set(approved, [...(gates.get(approved) ?? []), id]);
  }
  return gates;
}

const quoted = (id: string) => `“${id}”`;

/** What a reader must know of a step beyond its title. */
export function notesOn(step: Step, gates: readonly string[] = []): Note[] {
  const { call, hold, kind } = step;
  const items = String(call?.forEach?.in).replace(/^\{\{\s*(?:inputs|steps)\.(.*?)\s*\}\}$/, "$1");
  const facts = [
    call && `Runs ${quoted(call.runbook.id)}`,
    call?.forEach && `For each ${call.forEach.as} in ${items}`,
    hold && `Holds for ${formatDuration(hold.forMs)}, every ${formatDuration(hold.everyMs)}`,
    step.background && "In the background",
    kind === "check" && !step.assert && "A person judges it",
    kind === "decision" && !step.cases.some(({ when }) => when) && "The agent or a person chooses",
    kind === "rollback" && !step.command && "Done by a person",
    kind === "rollback" && step.retry.count > 0 && `On failure, ${retryLabel(step)}`,
  ];
  const approvals = [
    step.approves.length > 0 && `Approves ${series(step.approves.map(quoted), "and")}`,
    gates.length > 0 && `Gated by ${series(gates.map(quoted), "or")}`,
    step.requiresApproval && "Asks for approval first",
  ];
  return [
    ...facts.flatMap((text) => (text ? { text } : [])),
    ...approvals.flatMap((text) => (text ? { text, isApproval: true } : [])),
  ];
}
