import { type Effect, worst } from "../effect.js";
import type { Span } from "../span.js";
import { list, SmallSet } from "./collections.js";
import type { CommandAnalysis, CommandUse, ShellFault } from "./types.js";

type FaultList = "syntaxErrors" | "unsafeValues" | "exposedSecrets";

function emptyAnalysis(): CommandAnalysis {
  return {
    effect: "read",
    commands: list(),
    needs: list(),
    variables: list(),
    targets: list(),
    syntaxErrors: list(),
    unsafeValues: list(),
    exposedSecrets: list(),
  };
}

/** Collects the result. A place may be visited more than once, and is reported once. */
export class Findings {
  readonly result = emptyAnalysis();
  readonly #seen = new SmallSet();
  #lastVariables: readonly string[] | undefined;
  /** While set, commands and needs are not kept, only their worst effect. */
  #trial: { effect: Effect } | undefined;

  get onTrial(): boolean {
    return this.#trial !== undefined;
  }

  use({ program, subcommand, effect, reason, known, local, span }: Omit<CommandUse, "standalone">): void {
    if (this.#trial) {
      this.#trial.effect = worst(this.#trial.effect, effect);
    } else if (this.#seen.add(`${span.start} ${reason}`)) {
      this.result.commands.push({ program, subcommand, effect, reason, known, local, standalone: false, span });
      this.result.effect = worst(this.result.effect, effect);
    }
  }

  /** Marks the program at `start` as standing alone, if all the commands since the first `from` only read. */
  markStandalone(from: number, start: number): void {
    const { commands } = this.result;
    let first: CommandUse | undefined;
    for (let at = from; at < commands.length; at++) {
      const command = commands[at] as CommandUse;
      if (command.effect !== "read") return;
      if (command.span.start === start) first ??= command;
    }
    if (first?.local) first.standalone = true;
  }

  /** Something that the shell itself does, and whose effect cannot be told. */
  unknown(program: string, reason: string, span: Span): void {
    this.use({ program, effect: "unknown", reason, known: true, local: false, span });
  }

  need(capability: string, span: Span): void {
    if (!this.#trial && this.#seen.add(capability)) this.result.needs.push({ capability, span });
  }

  /** No name is in `names` twice. */
  variables(names: readonly string[]): void {
    if (this.#trial || names.length === 0 || names === this.#lastVariables) return;
    this.#lastVariables = names;
    const { variables } = this.result;
    this.result.variables = variables.length === 0 ? names.slice() : [...new Set([...variables, ...names])];
  }

  target(label: string, script: string): void {
    if (this.#seen.add(`target ${label} ${script}`)) this.result.targets.push({ label, script });
  }

  fault(kind: FaultList, fault: ShellFault): void {
    const key = `${kind} ${fault.span.start} ${fault.span.start === fault.span.end ? fault.message : ""}`;
    if (this.#seen.add(key)) this.result[kind].push(fault);
  }

  /** The analysis stopped short. What it has not seen may be anything, so the script is refused. */
  abandon(fault: ShellFault): void {
    this.#trial = undefined;
    this.result.syntaxErrors.push(fault);
    this.unknown("bash", fault.message, fault.span);
  }

  /** The effect that `visit` would have. Its faults are kept. */
  trial(visit: () => void): Effect {
    const outer = this.#trial;
    const trial: { effect: Effect } = { effect: "read" };
    this.#trial = trial;
    visit();
    this.#trial = outer;
    return trial.effect;
  }
}
