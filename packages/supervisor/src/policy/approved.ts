// The limit to approved versions (23.6).
import { type ApprovalLimit, nameOf, quote, type Settings, shellWord, UsageError } from "rbk/validator";
import type { Actor, RunStarted, Stamp } from "../core/events.js";
import { approvedVersions, folderFor, folderOf, readHistory } from "../versions/history.js";

/** `true` means those approved on this machine. With `digests`, they count only if `onThisMachine` is set. */
export type OnlyApproved = boolean | { digests?: readonly string[]; onThisMachine?: boolean };

export class NotApprovedError extends UsageError {
  override readonly name = "NotApprovedError";

  constructor(
    message: string,
    readonly digest: string,
  ) {
    super(message);
  }
}

/** A version of a runbook, and the run that has it if one does. */
export interface Edition {
  file: string;
  digest: string;
  run?: { id: string; started: string };
}

export const editionOf = ({ sources, digest, run, at }: RunStarted & Stamp): Edition => ({
  file: sources[0]?.file as string,
  digest,
  run: { id: run, started: at },
});

export function clientLimits(option: OnlyApproved | undefined): ApprovalLimit[] {
  if (!option) return [];
  const { digests, onThisMachine } = option === true ? { digests: undefined, onThisMachine: true } : option;
  const bad = digests?.find((digest) => !/^[0-9a-f]{64}$/.test(digest));
  if (bad !== undefined)
    throw new UsageError(
      `${quote(bad)} is not a digest; give all 64 characters, as \`rbk versions digest\` prints them`,
    );
  const origin = "the options that rbk was started with";
  return [{ for: "everyone", digests: digests && [...digests], on_this_machine: onThisMachine, origin }];
}

export class Approvals {
  readonly #limits: ApprovalLimit[];

  constructor(
    settings: Settings,
    given: readonly ApprovalLimit[],
    private readonly home: string,
  ) {
    this.#limits = [...given, ...(settings.onlyApproved ?? [])];
  }

  limitsOf({ kind }: Pick<Actor, "kind">): ApprovalLimit[] {
    return this.#limits.filter((limit) => kind === "agent" || limit.for === "everyone");
  }

  /** Undefined if this actor may have it. `edition` is called only where there is a limit. */
  refusal(actor: Pick<Actor, "kind">, edition: () => Edition): NotApprovedError | undefined {
    const limits = this.limitsOf(actor);
    if (limits.length === 0) return undefined;
    const { file, digest, run } = edition();
    const countsLocal = (limit: ApprovalLimit) => limit.on_this_machine ?? limit.digests === undefined;
    const isLocal = () =>
      approvedVersions(readHistory(folderOf(this.home, file)), run?.started).some(
        (version) => version.digest === digest && version.folder === folderFor(file),
      );
    const unmet = limits.filter((limit) => !limit.digests?.includes(digest) && !(countsLocal(limit) && isLocal()));
    if (unmet.length === 0) return undefined;

    const name = nameOf(file, process.cwd());
    const cures = unmet.map((limit) =>
      countsLocal(limit)
        ? `review it with \`rbk versions approve ${shellWord(name)}\``
        : `add that digest to \`only_approved\` in ${limit.origin}`,
    );
    const what = run ? `run ${run.id} is of a version of ${name} that` : name;
    const otherwise = run
      ? `, or go on alone with \`rbk resume ${run.id}\`, or end it with \`rbk abort ${run.id}\``
      : "";
    return new NotApprovedError(
      `${what} is not approved, and only approved versions may run (set by ${unmet[0]?.origin}). Its digest is ${digest}. A person can ${[...new Set(cures)].join(", and ")}${otherwise}`,
      digest,
    );
  }
}
