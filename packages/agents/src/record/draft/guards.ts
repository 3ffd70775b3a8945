// The assembly asks for approval of every change. In a draft, only what is destructive or unknown needs one.
import { loadAssembly, type StepData } from "rbk/validator";
import { type Desk, isKeptCommand, shown } from "./desk.js";
import type { Written } from "./steps.js";

export function withApprovals(written: Written[], desk: Desk): Written[] {
  for (const { step, kept } of written) {
    if (step.risk !== "destructive") step.requires_approval = undefined;
    if (step.kind === "action" && step.risk === "write") step.risk = undefined;
    if (step.kind === "manual" && (!isKeptCommand(kept) || !desk.onlyReads(kept.command))) step.risk ??= "write";
    if (!isKeptCommand(kept)) {
      const what =
        step.risk === "destructive" && kept.call.tool !== "delete"
          ? "; its effect is unknown, so it counts as destructive"
          : "";
      desk.note(
        "review",
        kept.entry,
        `the tool call ${shown(kept.call.tool)} is no command, so it is the ${step.kind} step "${step.id}"${what}`,
      );
    } else if (step.kind === "action" && step.uses) {
      const reason =
        desk.analyze(kept.command).commands.find(({ effect }) => effect === "unknown")?.reason ??
        "it takes something unknown from an earlier command";
      desk.note(
        "review",
        kept.entry,
        `rbk cannot tell what "${step.id}" does (${reason}), so it counts as destructive and may use the network and write anywhere: lower its \`risk\` and \`uses\` if it needs less`,
      );
    }
  }
  return written;
}

const MOST_IN_A_GATE = 5;

/** Destructive steps that follow each other share a gate, unless one takes a value from another. */
export function withGates(written: Written[]): Written[] {
  const { stepIds, shortTitle } = loadAssembly();
  const nextId = stepIds(written.map(({ step }) => step.id));
  let approves: string[] = [];
  let gate: StepData | undefined;
  return written.flatMap((each): Written[] => {
    const { step } = each;
    const isGated = step.risk === "destructive";
    const joins = isGated && approves.length > 0 && approves.length < MOST_IN_A_GATE;
    const list = joins ? approves : [];
    approves = isGated && !step.capture && !step.timeout && step.kind === "action" ? list : [];
    if (!isGated) return [each];
    step.requires_approval = undefined;
    list.push(step.id);
    if (joins) {
      (gate as StepData).title = `Approve the next ${list.length} steps`;
      return [each];
    }
    const title = String(step.title);
    gate = {
      id: nextId(`approve ${step.id}`),
      kind: "gate",
      title: shortTitle(`Approve: ${title.charAt(0).toLowerCase()}${title.slice(1)}`),
      approves: list,
    };
    return [{ step: gate, kept: each.kept, readsOutput: false }, each];
  });
}
