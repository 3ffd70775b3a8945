import { dirname, join, resolve } from "node:path";
import { causeOf } from "rbk/validator";
import type { StepFinished } from "../core/events.js";
import { showText } from "../core/held.js";
import { runbookAt, type Site, stepAt } from "../core/state.js";
import type { RunContext } from "./context.js";

export function artifactPaths({ runbook, scratch }: RunContext, site: Site): string[] {
  const { artifacts, cwd = "." } = stepAt(runbook, site);
  return artifacts.map((artifact) => {
    const inScratch = /^\$(?:RBK_SCRATCH|\{RBK_SCRATCH\})\/(.*)/s.exec(artifact)?.[1];
    if (inScratch !== undefined) return join(scratch, showText(inScratch, site.values));
    return resolve(dirname(runbookAt(runbook, site).file), showText(cwd, site.values), showText(artifact, site.values));
  });
}

/** The state of those that exist, so that a file left by an earlier attempt or run cannot pass for a new one. */
export function artifactsBefore(context: RunContext, site: Site): Record<string, string> | undefined {
  const existing = artifactPaths(context, site).flatMap((path) => {
    const fingerprint = context.machine.fingerprint(path);
    return fingerprint === undefined ? [] : [[path, fingerprint]];
  });
  return existing.length > 0 ? Object.fromEntries(existing) : undefined;
}

/** Adds their digests to a pass, or turns it into a failure. */
export async function withArtifacts(context: RunContext, site: Site, event: StepFinished): Promise<StepFinished> {
  const paths = event.outcome === "passed" ? artifactPaths(context, site) : [];
  if (paths.length === 0) return event;
  const before = context.ledger.history.opening(event.execution)?.artifacts_before;
  const artifacts: Record<string, string> = {};
  for (const path of paths) {
    try {
      artifacts[path] = await context.machine.digestOfNew(path, before?.[path]);
    } catch (error) {
      return {
        ...event,
        outcome: "failed",
        captures: undefined,
        reason: `the artifact ${path} was not written: ${causeOf(error)}`,
      };
    }
  }
  return { ...event, artifacts };
}
