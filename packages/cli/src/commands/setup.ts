import { relative } from "node:path";
import { type Harness, markActive, planSetup, type Setup, type SetupOptions } from "rbk/agents";
import { type RunSummary, Supervisor } from "rbk/supervisor";
import { checkPatterns, printable, UsageError } from "rbk/validator";

interface SetupFlags extends SetupOptions {
  dryRun?: boolean;
  run?: string;
}

const NAMES = { "claude-code": "Claude Code", cursor: "Cursor" };
const DONE = { create: "created", change: "changed", remove: "removed", keep: "kept", none: "unchanged" };
const PLANNED = { ...DONE, create: "to create", change: "to change", remove: "to remove", keep: "to keep" };

export async function setup(harness: Harness, flags: SetupFlags): Promise<number> {
  const supervisor = new Supervisor({ onlyApproved: flags.onlyApproved });
  const run = flags.run === undefined ? undefined : await supervisor.status(flags.run);
  if (run?.ending) throw new UsageError(`run ${run.run} has ended, so no agent can be held to it`);
  if (run) await supervisor.checkHandOver(run.run);
  const plan = await planSetup(harness, { ...flags, allow: checkPatterns(flags.allow ?? [], "--allow") });
  if (!flags.dryRun) plan.apply();
  if (run && !flags.dryRun) markActive(supervisor, process.cwd(), run.run);

  const table = plan.files.map(({ file, part, action }) => {
    const remark = action === "keep" ? ", which is not as rbk wrote it" : "";
    return `${(flags.dryRun ? PLANNED : DONE)[action].padEnd(11)}${part.padEnd(12)}${flags.user ? file : relative("", file)}${remark}`;
  });
  const paragraphs = [
    table.join("\n"),
    ...plan.warnings.map((warning) => `Warning: ${warning}`),
    ...(flags.undo ? [] : cautions(NAMES[harness], plan, flags)),
    flags.dryRun ? "This was a dry run: nothing was changed." : nextSteps(harness, plan, flags, run),
  ];
  process.stdout.write(`${printable(paragraphs.filter(Boolean).join("\n\n"))}\n`);
  return 0;
}

function cautions(name: string, { launch }: Setup, { user, allow }: SetupFlags): string[] {
  const where = {
    dependency: `These files can be committed. In a clone without its npm dependencies, the hook blocks every tool.`,
    path: `These files can be committed. Wherever \`rbk\` is not on ${name}'s PATH, the hook blocks every tool.`,
    absolute: `The settings name Node and rbk by their paths on this machine${user ? "" : ", so do not commit them"}.\nIf either moves, the hook blocks every tool until you run this again.`,
  };
  const variable = ["RBK_HOME", "XDG_STATE_HOME"].find((candidate) => process.env[candidate]);
  return [
    where[launch],
    allow && !user ? "What --allow grants, it grants to everyone who uses these files." : "",
    variable ? `${variable} is set here. Start ${name} with the same value, or it will not see your runs.` : "",
  ];
}

function nextSteps(harness: Harness, { files }: Setup, { undo, user }: SetupFlags, run?: RunSummary): string {
  const name = NAMES[harness];
  const isChanged = files.some(({ action }) => action !== "none" && action !== "keep");
  const here = user ? "for this user" : "in this folder";
  if (undo) return isChanged ? `Restart ${name} for this to take effect.` : `rbk is not set up for ${name} ${here}.`;
  const restart = isChanged ? [`Restart ${name}, and enable the MCP server "rbk" when it asks.`] : [];
  if (!run)
    return [
      ...restart,
      'Then ask it, for example: "Use a runbook to find out why the disk is full."',
      `To take it all out: rbk setup ${harness}${user ? " --user" : ""} --undo`,
    ].join("\n");
  return [
    ...restart,
    `An agent in this folder is now held to run ${run.run}, until that ends.`,
    "Ask it to go on with the run. If it has no MCP server, give it the task and finish that yourself:",
    `  rbk status ${run.run}    # the task, and the command that answers it`,
    `  rbk resume ${run.run}`,
  ].join("\n");
}
