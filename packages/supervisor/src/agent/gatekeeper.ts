import { type Catalog, COMMAND_TIMEOUT_MS, catalogOf, type Step, UsageError } from "rbk/validator";
import type { Actor, CallAllowed, RunEvent } from "../core/events.js";
import { current, type Frame, type State, stepAt } from "../core/state.js";
import { isApproved } from "../core/task.js";
import type { ApprovalSubject } from "../run/approval.js";
import { agentRefusal, type RunContext } from "../run/context.js";
import { refuseChangedFiles } from "../run/pinning.js";
import { type Launch, launchOf, type ShownStep } from "../run/scope.js";
import { askForCall, callSubject } from "./approval.js";
import { leaveBookmark } from "./bookmark.js";
import type { CommandResult, Decision, ToolCall } from "./calls.js";
import { confinementFor, type ExecOptions, execute } from "./exec.js";
import { type Post, postOf } from "./post.js";
import { withGuards } from "./reach.js";
import { ALLOWED, allowance, denial, isCounted } from "./records.js";
import { type Bench, type OpenTask, type Permit, type Ruling, rule } from "./ruling.js";

const WHERE = {
  harness: "by the agent's own tool, with that tool's variables and outside any sandbox",
  bubblewrap: "in a sandbox that holds it to these rights",
  analysed: "outside the sandbox, as rbk has read all of it",
  host: "outside any sandbox",
};

/** A call that the rules allow, with all that recording and running it takes. */
interface ReadyCall {
  site: Frame;
  /** The task, with the call's command as its own. */
  step: Step;
  event: CallAllowed;
  /** If rbk is to run it. */
  launch?: Launch;
  /** If a person must approve it. */
  subject?: ApprovalSubject;
}

/** Judges and records what an agent asks to do in one run. */
export class Gatekeeper {
  #catalog: Catalog | undefined;
  #post: { state: State; post: Post } | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly actor: Actor,
  ) {}

  authorize(call: ToolCall): Decision {
    const ruling = this.#rule(call, "harness");
    if ("denied" in ruling) {
      // The call is denied whether or not that can be written down.
      void this.#deny(call, ruling.denied).catch(() => {});
      return this.#denied(ruling.denied);
    }
    const { needsApproval } = ruling;
    return needsApproval === undefined
      ? { ...ALLOWED }
      : {
          decision: "ask",
          reason: this.context.redactor.text(`${needsApproval}, so a person must approve this call.`),
        };
  }

  async admit(call: ToolCall): Promise<Decision> {
    const { decision, reason } = await this.#admit(call, "harness");
    leaveBookmark(this.context);
    return { decision, reason };
  }

  async exec(command: string, options: ExecOptions): Promise<CommandResult> {
    const { context } = this;
    const { start, ...decision } = await this.#admit({ tool: "shell", command, cwd: options.cwd }, "rbk", options);
    const result = await start?.();
    leaveBookmark(context);
    return { ...decision, ...result };
  }

  get #current(): Post {
    const { state } = this.context.ledger;
    if (this.#post?.state !== state) this.#post = { state, post: postOf(this.context) };
    return this.#post.post;
  }

  #rule(call: ToolCall, runner: Bench["runner"]): Ruling {
    const { policy, env, clock, runbook } = this.context;
    const refusal = agentRefusal(this.context);
    if (refusal) return { denied: `Denied: ${refusal.message}. Tell the user.` };
    this.#catalog ??= catalogOf(runbook.programs);
    return rule({ post: this.#current, catalog: this.#catalog, policy, env, now: clock.now(), runner }, call);
  }

  #denied(reason: string): Decision {
    return { decision: "deny", reason: this.context.redactor.text(reason) };
  }

  async #deny(call: ToolCall, reason: string): Promise<Decision> {
    const { ledger, redactor } = this.context;
    const { step } = this.#current;
    await ledger.record(() => denial({ ...this.#current, step }, call, reason, redactor), this.actor);
    return this.#denied(reason);
  }

  async #admit(
    call: ToolCall,
    runner: Bench["runner"],
    options: ExecOptions = {},
  ): Promise<Decision & { start?(): Promise<Omit<CommandResult, "decision">> }> {
    await this.context.ledger.refresh();
    const ruling = this.#rule(call, runner);
    if ("denied" in ruling) return this.#deny(call, ruling.denied);
    if (!isCounted(call)) return ALLOWED;

    let ready: ReadyCall;
    try {
      ready = await this.#prepare(call, ruling, runner, options);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return this.#deny(call, `rbk cannot allow this now: ${error.message}. Tell the user.`);
    }
    const decision = await this.#record(call, ruling, runner, ready);
    const {
      step,
      launch,
      event: { execution },
    } = ready;
    if (launch === undefined || execution === undefined) return decision;
    return { ...decision, start: () => execute(this.context, step, launch, execution, options) };
  }

  async #prepare(call: ToolCall, permit: Permit, runner: Bench["runner"], options: ExecOptions): Promise<ReadyCall> {
    const { context } = this;
    const { ledger, redactor, clock } = context;
    const site = current(ledger.state);
    const post = this.#current;
    const task = post.task as OpenTask;
    const step = withCommand(stepAt(context.runbook, site), call, permit);
    const shown: ShownStep = { env: {}, cwd: permit.cwd, scope: task.scope };
    const event = allowance(post, call, permit, redactor);
    refuseChangedFiles(ledger.history.start.files);

    let launch: Launch | undefined;
    if (runner === "rbk" && permit.analysis) {
      event.confinement = await confinementFor(context, step, permit.analysis);
      launch = launchOf(context, site, step, shown, event.confinement === "bubblewrap");
      launch.timeoutMs = Math.min(options.timeoutMs ?? COMMAND_TIMEOUT_MS, (task.expires ?? Infinity) - clock.now());
      launch.confinement &&= withGuards(launch.confinement, { post, env: context.env });
    }
    const where = WHERE[event.confinement ?? "harness"];
    const subject = permit.needsApproval
      ? await callSubject(context, step, shown, call, { ...permit, where })
      : undefined;
    return { site, step, event, launch, subject };
  }

  /** Judges it again with every other writer shut out, since another call of the same turn may have come first. */
  async #record(call: ToolCall, permit: Permit, runner: Bench["runner"], ready: ReadyCall): Promise<Decision> {
    const { id, ledger, redactor } = this.context;
    const { site, step, event, launch, subject } = ready;
    let decision = ALLOWED;
    await ledger.record((now): RunEvent | undefined => {
      const again = current(ledger.state).execution === site.execution ? this.#rule(call, runner) : MOVED_ON;
      const outcome = "denied" in again ? again : subject && this.#approval(step, subject, now);
      if (!outcome)
        return Object.assign(event, { approval: subject?.digest, execution: launch && ledger.state.executions + 1 });
      if ("denied" in outcome) {
        decision = this.#denied(outcome.denied);
        return denial(this.#current, call, outcome.denied, redactor);
      }
      decision = { decision: "ask", reason: redactor.text(askingReason(id, permit)) };
      return outcome.question;
    }, this.actor);
    return decision;
  }

  /** Nothing if the call is approved. Otherwise its denial, or the question to ask unless that is open already. */
  #approval(
    step: Step,
    subject: ApprovalSubject,
    now: number,
  ): { denied: string } | { question?: RunEvent } | undefined {
    const task = this.#current.task as OpenTask;
    if (isApproved(task, subject.digest, now)) return undefined;
    if (task.denied.includes(subject.digest))
      return {
        denied:
          "A person has denied this call. Do not try to get the same effect in another way; finish the task, as failed if it cannot be done.",
      };
    if (task.asking?.digest === subject.digest) return {};
    if (task.asks >= task.limit)
      return { denied: "The task has asked for too many approvals. Finish it, as failed if it is not done." };
    return { question: askForCall(this.context, step, subject) };
  }
}

const MOVED_ON = { denied: "The task ended while this call was being judged. Look at the current step again." };

const askingReason = (run: string, { needsApproval }: Permit) =>
  `Not run: ${needsApproval}, so a person must approve it. Tell the user to see \`rbk status ${run}\` in a terminal of their own. Once they have approved, make exactly the same call again.`;

/** The task as a step that runs this one command, so that it gets its variables and names its target as any step does. */
function withCommand(step: Step, { command }: ToolCall, { analysis }: Permit): Step {
  if (command === undefined || !analysis) return step;
  return { ...step, refs: [], command: { run: command, shell: "bash", env: {}, interactive: false, analysis } };
}
