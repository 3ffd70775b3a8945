export type { Brief } from "./agent/brief.js";
export type { CommandResult, Decision, ToolCall } from "./agent/calls.js";
export type { ExecOptions } from "./agent/exec.js";
export type { StartOptions, SupervisorOptions } from "./client.js";
export type { Clock } from "./clock.js";
export type { Effect } from "./core/effects.js";
export type { Actor, JournalRecord, Outcome, Question, RunEvent, TimedEvent } from "./core/events.js";
export { type Held, MASK, shownValues } from "./core/held.js";
export type { State } from "./core/state.js";
export { entriesOf, type Table } from "./core/table.js";
export { begin, type Transition, transition } from "./core/transition.js";
export * from "./description.js";
export { interpreted } from "./executor/launch.js";
export { OutputPump } from "./executor/output.js";
export { loadTerminal, ProcessExecutor, type ProcessExecutorOptions } from "./executor/process-executor.js";
export { findBash } from "./executor/programs.js";
export type * from "./executor/types.js";
export { MissingInputsError, readValue } from "./inputs.js";
export { DamagedJournalError, sha256 } from "./journal/codec.js";
export { FileStore } from "./journal/file-store.js";
export type { ExecutionSummary, PastExecution, RunStatus, RunSummary } from "./journal/history.js";
export { RefusedError } from "./journal/ledger.js";
export type { ListOptions, UnreadableRun } from "./journal/listing.js";
export { Lock } from "./journal/lock.js";
export { MemoryStore } from "./journal/memory-store.js";
export type { PrunedRun, PruneOptions, Pruning, SparedRun } from "./journal/prune.js";
export { type ListedRun, RunList } from "./journal/run-list.js";
export {
  type Addition,
  type Journal,
  NoSuchRunError,
  type Removal,
  RunBusyError,
  type Store,
  StoreError,
} from "./journal/store.js";
export type { Transcript } from "./journal/transcript.js";
export type { Machine } from "./machine.js";
export type { Plan, PlannedStep } from "./plan.js";
export { NotApprovedError, type OnlyApproved } from "./policy/approved.js";
export { isCredential } from "./policy/environment.js";
export { NotAllowedError } from "./policy/policy.js";
export { type Lack, MissingOnMachineError } from "./preflight.js";
export { Redactor } from "./redaction/redactor.js";
export type { Answer } from "./run/answers.js";
export type { Notice, Subscriber } from "./run/context.js";
export { LABEL_WIDTH, layOut, oneLine } from "./run/describe.js";
export type { AdvanceOptions } from "./run/driver.js";
export { pinnedRunbook } from "./run/pinning.js";
export type { ShownRollback } from "./run/rollbacks.js";
export type { Run, TaskReport } from "./run/run.js";
export { ScriptedClock, ScriptedExecutor, type ScriptedResult } from "./scripted.js";
export { Supervisor } from "./supervisor.js";
export type { Coverage, EdgeReport } from "./testing/coverage.js";
export { type FoundTests, findTests, testFileFor } from "./testing/find.js";
export { isTyped as isTypedInTests } from "./testing/format.js";
export { describeFailures, describeRun, TestFailedError, type TestFailure, type TestResult } from "./testing/result.js";
export {
  loadTests,
  type RunbookTest,
  type SuiteResult,
  type TestDefinition,
  type TestSuite,
  testRunbook,
} from "./testing/suite.js";
export { type Position, type RunbookTrace, type StepTrace, type Trace, traceRun, type Visit } from "./trace.js";
export { digestOf } from "./versions/digest.js";
export { type Examination, examine, type FailedTest, type TestChanges } from "./versions/examine.js";
export { DamagedVersionsError } from "./versions/history.js";
export type { Overview, ProposalSummary, Version } from "./versions/overview.js";
export { Present } from "./versions/present.js";
export type { Candidate, Proposal } from "./versions/proposing.js";
export type { Review } from "./versions/review.js";
export { OutdatedProposalError } from "./versions/subjects.js";
export { type VersionRequest, Versions, type VersionsOptions } from "./versions/versions.js";
