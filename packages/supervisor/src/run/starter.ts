import { type Call, parseValue, type Scalar, type Step, stepOf } from "rbk/validator";
import { protectFromAgent, reachObstacle } from "../agent/own-steps.js";
import { callInputs } from "../core/calls.js";
import type { Effect } from "../core/effects.js";
import type { StepStarted } from "../core/events.js";
import { nextSample } from "../core/executions.js";
import { fill, type Held, showText } from "../core/held.js";
import { judgeDecision } from "../core/judge.js";
import { current, nameOf, roundOf, runbookAt, type Site } from "../core/state.js";
import { filesOf } from "../versions/digest.js";
import { subjectOf } from "./approval.js";
import { artifactsBefore } from "./artifacts.js";
import type { BackgroundCommands } from "./background.js";
import { capturesSecret, citing, lookupIn, report, runCommand } from "./commands.js";
import { handleOf, type RunContext } from "./context.js";
import { oneLine } from "./describe.js";
import { refuseChangedFiles } from "./pinning.js";
import { confinementOf, escapeFrom, type Launch, launchOf, showStep } from "./scope.js";

type Start = Extract<Effect, { type: "start" }>;

/** Carries out the core's `start`: one attempt at one step. */
export class Starter {
  /** The last execution that is known to have no process left. */
  settled: number | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly background: BackgroundCommands,
  ) {}

  async start(effect: Start, signal: AbortSignal): Promise<void> {
    const { context } = this;
    const { ledger, clock } = context;
    const { site, execution, approval } = effect;
    const runbook = runbookAt(context.runbook, site);
    const step = stepOf(runbook, site.step);
    const event: StepStarted = {
      type: "step-started",
      execution,
      step: nameOf(site),
      title: oneLine(showText(step.title, site.values)),
      kind: step.kind,
      risk: step.risk,
      attempt: effect.attempt,
      item: roundOf(context.runbook, site).item,
      undoes: effect.undoes && nameOf(effect.undoes),
      approval: approval?.digest,
      artifacts_before: artifactsBefore(context, site),
    };

    let launch: Launch | undefined;
    if (step.call) Object.assign(event, this.#checkCall(step.call, site));
    else if (step.command || step.kind === "task") {
      const shown = showStep(runbook, step, site.values, context.machine);
      context.policy.refuseDenied(shown.scope);
      refuseChangedFiles(ledger.history.start.files, filesOf(runbook));
      event.scope = shown.scope;
      event.command = shown.command;
      event.refused = escapeFrom(context, site, shown.scope) ?? reachObstacle(context, step, shown);
      if (step.command && event.refused === undefined) {
        event.confinement = await confinementOf(context, step);
        launch = launchOf(context, site, step, shown, event.confinement === "bubblewrap");
        launch.confinement &&= protectFromAgent(context, launch.confinement);
      }
    }

    const hasChanged = approval && (await subjectOf(context, site, signal)).digest !== approval.digest;
    if (signal.aborted) return;
    if (approval && (hasChanged || clock.now() >= (approval.expires ?? Infinity))) {
      const reason = hasChanged ? "what it would run, or its target, has changed" : "it went unused for too long";
      return ledger.record({ type: "approval-lapsed", step: event.step, reason });
    }

    await ledger.record((now) => {
      const hold = nextSample(step, current(ledger.state), now);
      return hold ? { ...event, sample: hold.samples, holding: !hold.isLast } : event;
    });
    if (launch) await this.#run(step, site, execution, launch, signal);
    else if (step.cases[0]?.when) {
      const judgement = judgeDecision(step, lookupIn(context, site), citing(context.redactor));
      const result = judgement.outcome === "passed" ? { case: judgement.case } : { reason: judgement.reason };
      await ledger.record({
        type: "step-finished",
        execution,
        step: event.step,
        outcome: judgement.outcome,
        ...result,
      });
    }
  }

  async #run(step: Step, site: Site, execution: number, launch: Launch, signal: AbortSignal): Promise<void> {
    const { context } = this;
    const options = {
      keep: step.assert !== undefined || step.captures.length > 0,
      execution: capturesSecret(step) ? undefined : execution,
    };
    const attempt = await (step.background
      ? this.background.start(launch, execution)
      : runCommand(context, launch, execution, signal, options));
    if (!attempt)
      return context.ledger.record({ type: "step-finished", execution, step: launch.step, outcome: "passed" });

    const event = await report(context, site, execution, attempt);
    // An action that passed may have meant to leave a daemon. Nothing else may leave anything.
    const mayLeave = step.kind !== "check" && event.type === "step-finished" && event.outcome === "passed";
    if (attempt.result.leftProcesses && !mayLeave) await context.executor.stop(handleOf(context, execution));
    // A process can outlive even KILL, so after a time-out or a stop the executor is asked again.
    this.settled = attempt.result.ended === "exited" && !attempt.result.leftProcesses ? execution : undefined;
    await context.ledger.record(event);
    if (attempt.output.storeFailure) throw attempt.output.storeFailure;
  }

  /** Every round's inputs are checked first, so that a bad item cannot stop the call halfway. */
  #checkCall(call: Call, { values }: Site): Pick<StepStarted, "items" | "refused"> {
    const { vault, redactor } = this.context;
    const items = call.forEach && (vault.reveal(fill(call.forEach.in, values)) as Scalar[]).length;
    for (let index = 0; index < (items ?? 1); index++) {
      const inputs = callInputs(call, values, index);
      for (const input of call.runbook.inputs) {
        const { fault } = parseValue(input, vault.reveal(inputs[input.name] as Held));
        if (fault !== undefined)
          return { refused: redactor.text(`the input "${input.name}" of "${call.runbook.id}" does not fit: ${fault}`) };
      }
    }
    return { items };
  }
}
