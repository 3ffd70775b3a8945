import {
  MissingInputsError,
  MissingOnMachineError,
  NotAllowedError,
  NotApprovedError,
  type Plan,
} from "rbk/supervisor";
import { type Input, shellWord, typeName, UsageError, type ValidRunbook } from "rbk/validator";
import { goOn } from "./following.js";
import { cure, load, RUNBOOK, refuseSecrets } from "./runbooks.js";
import { BOOLEAN, listOf, object, TEXT, TEXTS } from "./schema.js";
import type { AgentSession } from "./session.js";
import { STANDING } from "./standing.js";
import { FROM, PAGE, pageOf } from "./steps.js";
import { block, bounded, line } from "./text.js";
import { defineTool, type Reply } from "./tool.js";
import { Patience } from "./wait.js";

const PLAN = object({
  ready: BOOLEAN,
  capabilities: listOf(object({ capability: TEXT, verdict: TEXT })),
  missing: TEXTS,
  ...PAGE,
});

export const start = defineTool({
  name: "rbk_start",
  title: "Start a run",
  description:
    "Starts a runbook, and carries it out until it ends or needs you or a person. Try `dry_run` first: it shows each command with your inputs filled in and whatever would stop the run, and runs nothing. One run at a time. Never give a secret.",
  acts: true,
  input: {
    runbook: RUNBOOK,
    inputs: { type: "object", additionalProperties: true, description: "The runbook's inputs, by name" },
    reason: { type: "string", description: "Why this run is made. Whoever approves a step reads it" },
    dry_run: { type: "boolean", description: "Only show the plan" },
    from: { ...FROM, description: "In a dry run, the first step to list" },
  },
  required: ["runbook"],
  output: object({ ...STANDING.properties, plan: PLAN }, ["runbook", "next"]),
  async handle(session, { runbook: name, inputs, reason, dry_run, from }, options) {
    const patience = new Patience(session.patienceMs, options.signal);
    const runbook = await load(session, name);
    refuseSecrets(runbook, inputs);
    try {
      if (dry_run) return planReply(session, runbook, await session.supervisor.plan(runbook, { inputs }), from);
      return await goOn(
        await session.start(runbook, { inputs, reason: reason && line(reason, 2000) }),
        patience,
        options,
      );
    } catch (error) {
      throw reworded(session, error);
    }
  },
});

function howToAllow(session: AgentSession, capabilities: string[]): string {
  const { allowCommand } = session.options;
  const [userFile] = session.settings.forFolders().files;
  const flags = capabilities.map((capability) => `--allow ${shellWord(capability)}`).join(" ");
  const byFlags = allowCommand ? `, or add \`${flags}\` to \`${allowCommand}\` and restart it` : "";
  return `Only the user can allow that. If they agree, they can add ${JSON.stringify(capabilities)} to \`allow\` in ${userFile}${byFlags}.`;
}

/** The supervisor's own messages name options that an agent does not have. */
function reworded(session: AgentSession, error: unknown): unknown {
  if (error instanceof NotAllowedError)
    return new UsageError(`Nothing ran: ${line(error.message, 2000)}. ${howToAllow(session, error.capabilities)}`);
  if (error instanceof NotApprovedError)
    return new UsageError(`Nothing ran. Tell the user: ${line(error.message, 2000)}.`);
  if (error instanceof MissingOnMachineError)
    return new UsageError(`Nothing ran: this machine lacks what the runbook needs. Tell the user.\n${error.message}`);
  if (!(error instanceof MissingInputsError)) return error;
  return new UsageError(`Nothing ran. ${error.inputs.map(howToGive).join(" ")} Ask the user for what you do not know.`);
}

function howToGive(input: Input): string {
  const about = `"${input.name}" (${typeName(input)}${input.description ? `: ${line(input.description)}` : ""})`;
  return input.secret ? `The secret ${about} has no value. ${cure(input)}` : `Give ${about} in \`inputs\`.`;
}

function planReply(session: AgentSession, runbook: ValidRunbook, plan: Plan, from: number | undefined): Reply {
  const lacks = plan.missing.filter(({ kind }) => kind !== "secret");
  const secrets = runbook.inputs.filter(({ name }) => !Object.hasOwn(plan.inputs, name));
  const { capabilities, missing } = bounded(
    { capabilities: plan.capabilities, missing: [...secrets.map(howToGive), ...lacks.map(({ message }) => message)] },
    800,
  );
  const judged = (verdict: string) =>
    plan.capabilities.filter((each) => each.verdict === verdict).map(({ capability }) => capability);
  const [lacking, denied] = [judged("not allowed"), judged("denied")];
  const obstacles = [
    plan.notApproved && `Tell the user: ${plan.notApproved}.`,
    denied.length > 0 && `The user's policy denies ${denied.join(", ")}.`,
    lacking.length > 0 && `It needs ${lacking.join(", ")}. ${howToAllow(session, lacking)}`,
    (secrets.length > 0 || lacks.some(({ kind }) => kind !== "sandbox")) && "Tell the user what is missing.",
  ].filter(Boolean);
  const ready = obstacles.length === 0;
  const proviso = lacks.length > 0 ? " With no sandbox, it starts only if the user allows `host`." : "";
  const go = `If this is what the user wants, call rbk_start again without \`dry_run\`.${proviso}`;
  const next = line(ready ? go : obstacles.join(" "), 6000);
  const page = pageOf(plan.steps, from);
  return {
    data: { runbook: plan.runbook, next, plan: { ready, capabilities, missing, ...page.data } },
    lines: [
      `Plan of ${plan.runbook}: ${line(plan.title)}. Nothing was run.`,
      ...page.lines,
      `Capabilities: ${line(capabilities.map((each) => `${each.capability} (${each.verdict})`).join(", "), 4000) || "none"}`,
      block("Missing on this machine", missing.join("\n")),
      `Next: ${next}`,
    ],
  };
}
