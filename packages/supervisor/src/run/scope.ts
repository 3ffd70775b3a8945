import { randomUUID } from "node:crypto";
import { dirname, resolve } from "node:path";
import {
  bindCommand,
  type Command,
  covers,
  isWithin,
  isWrite,
  programOf,
  type Step,
  showCommand,
  UsageError,
  type ValidRunbook,
  valueText,
  valueWords,
  writePath,
} from "rbk/validator";
import type { StepStarted } from "../core/events.js";
import { fill, type Held, shown, showText, type Values } from "../core/held.js";
import { nameOf, runbookAt, type Site, stepAt } from "../core/state.js";
import { entryFor } from "../core/table.js";
import type { Execution } from "../executor/types.js";
import type { Machine } from "../machine.js";
import { resolveCapability } from "../policy/paths.js";
import type { RunContext } from "./context.js";

/** A step as a person may see it: values filled in, secrets masked, and what is not yet known left as a placeholder. */
export interface ShownStep {
  command?: string;
  env: Record<string, string>;
  instruction?: string;
  cwd: string;
  scope: string[];
}

export function showStep(runbook: ValidRunbook, step: Step, values: Values, machine?: Machine): ShownStep {
  const folder = dirname(runbook.file);
  const { command, instruction, cwd, scope } = step;
  return {
    command:
      command &&
      (command.shell === "bash" && step.refs.length > 0 ? showScript(command.run, values) : command.run).trimEnd(),
    env: Object.fromEntries(Object.entries(command?.env ?? {}).map(([name, text]) => [name, showText(text, values)])),
    instruction: instruction && showText(instruction, values).trimEnd(),
    cwd: cwd === undefined ? folder : resolve(folder, showText(cwd, values)),
    scope: scope.map((capability) => resolveCapability(capability, folder, values, machine?.realPath)),
  };
}

/** A value that is not known yet passes through as a plain word that no value can guess, and so comes out unquoted. */
function showScript(script: string, values: Values): string {
  const unknown = new Map<string, string>();
  const text = showCommand(script, (ref) => {
    const held = entryFor(values, ref);
    if (held !== undefined) return valueWords(shown(held));
    const word = `u${randomUUID()}`;
    unknown.set(word, `{{${ref}}}`);
    return word;
  });
  return unknown.size === 0 ? text : text.replace(/u[\da-f-]{36}/g, (word) => unknown.get(word) ?? word);
}

/** Why a value has led one of the step's paths out of the folder that the runbook, or the client, meant. */
export function escapeFrom(
  { runbook, ledger, machine }: RunContext,
  site: Site,
  resolved: string[],
): string | undefined {
  const folder = dirname(runbookAt(runbook, site).file);
  for (const [index, written] of stepAt(runbook, site).scope.entries()) {
    const [template, capability] = [writePath(written), resolved[index] as string];
    if (template === undefined) continue;
    const fixed = template.includes("{{")
      ? template.slice(0, template.lastIndexOf("/", template.indexOf("{{")) + 1)
      : "";
    const isUnderFixed =
      fixed === "" || isWithin(machine.realPath(resolve(folder, fixed)), writePath(capability) as string);
    if (!isUnderFixed || !ledger.history.start.capabilities.some((held) => covers(held, capability))) {
      return `"${written}" leads to ${writePath(capability)}, which is outside what the run was granted`;
    }
  }
  return undefined;
}

export async function confinementOf(
  { executor, ledger, policy }: RunContext,
  step: Step,
): Promise<NonNullable<StepStarted["confinement"]>> {
  if (!step.confined) return step.scope.includes("host") ? "host" : "analysed";
  const obstacle = await executor.confinementObstacle();
  if (obstacle === undefined) return "bubblewrap";
  if ((ledger.history.start.may_run_unconfined || policy.allows("host")) && policy.denial("host") === undefined)
    return "host";
  throw new UsageError(
    `step "${step.id}" must run in a sandbox, and none works here (${obstacle}); to run it without one, resume with --allow host`,
  );
}

const usesSystemctl = (capability: string) => programOf(capability) === "systemctl";

export type Launch = Pick<
  Execution,
  "step" | "shell" | "script" | "cwd" | "env" | "timeoutMs" | "interactive" | "confinement"
>;

/** What the executor needs to run a step's command, or another script in its place, with that step's rights alone. */
export function launchOf(
  context: RunContext,
  site: Site,
  step: Step,
  { cwd, scope }: ShownStep,
  sandboxed: boolean,
  script?: string,
): Launch {
  const { environment, vault, scratch } = context;
  const command = step.command as Command;
  const shell = script === undefined ? command.shell : "bash";
  const wordsOf = (ref: string) => valueWords(vault.reveal(entryFor(site.values, ref) as Held));
  const bound = shell === "bash" ? bindCommand(script ?? command.run, wordsOf) : { script: command.run, env: {} };

  const env: Record<string, string> = Object.assign({}, environment.forStep(step), { RBK_SCRATCH: scratch }, bound.env);
  // Root's systemctl would use a private socket whose peer it cannot see from another pid namespace.
  if (sandboxed) Object.assign(env, { TMPDIR: scratch }, scope.some(usesSystemctl) && { SYSTEMCTL_FORCE_BUS: "1" });
  for (const [name, text] of Object.entries(command.env)) env[name] = valueText(vault.reveal(fill(text, site.values)));

  const writable = () => [scratch, ...scope.filter(isWrite).map((capability) => writePath(capability) ?? "/")];
  return {
    step: nameOf(site),
    shell,
    script: bound.script,
    cwd,
    env,
    timeoutMs: step.timeoutMs,
    interactive: command.interactive && script === undefined,
    confinement: sandboxed
      ? { net: scope.includes("net"), writable: writable(), protected: context.protectedPaths }
      : undefined,
  };
}
