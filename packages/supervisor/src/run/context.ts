import type { Catalog, ValidRunbook } from "rbk/validator";
import type { Clock } from "../clock.js";
import type { JournalRecord } from "../core/events.js";
import type { Executor, OutputStream } from "../executor/types.js";
import type { Ledger } from "../journal/ledger.js";
import type { Machine } from "../machine.js";
import { type Approvals, editionOf, type NotApprovedError } from "../policy/approved.js";
import type { Environment } from "../policy/environment.js";
import type { Policy } from "../policy/policy.js";
import type { Redactor } from "../redaction/redactor.js";
import type { Vault } from "./vault.js";

/** What a subscriber is told. Output is masked, but may hold control characters. */
export type Notice =
  | { type: "record"; record: JournalRecord }
  | { type: "output"; step: string; stream: OutputStream; chunk: Buffer; interactive: boolean }
  | { type: "pause"; step: string; until: number };

/** While a promise returned for output is pending, the command's output is not read. */
export type Subscriber = (notice: Notice) => unknown;

/** The parts of one run, as this process holds it. */
export interface RunContext {
  id: string;
  runbook: ValidRunbook;
  ledger: Ledger;
  executor: Executor;
  clock: Clock;
  machine: Machine;
  policy: Policy;
  approvals: Approvals;
  /** The built-in catalog with the user's own programs, and no repository's. */
  trustedCatalog: Catalog;
  /** The client's own variables. */
  env: Readonly<Record<string, string | undefined>>;
  environment: Environment;
  redactor: Redactor;
  vault: Vault;
  /** What no sandboxed step may change: rbk's own state and settings. */
  protectedPaths: string[];
  /** The steps' `$RBK_SCRATCH`. */
  scratch: string;
  /** Where the store keeps runs. */
  home?: string;
  notify(notice: Notice): Promise<void> | undefined;
}

export const handleOf = ({ id, ledger }: RunContext, execution: number | string) => ({
  id: `${id}.${execution}`,
  folder: ledger.journal.folder,
});

/** Why no agent may act in this run now. An approval can end while the run goes on. */
export const agentRefusal = ({ approvals, ledger }: RunContext): NotApprovedError | undefined =>
  approvals.refusal({ kind: "agent" }, () => editionOf(ledger.history.start));
