// All that the stored runs say about each step of a runbook as it is today.
import { type FileStore, type JournalRecord, pinnedRunbook, Supervisor, type Transcript } from "rbk/supervisor";
import { type Step, UsageError, type ValidRunbook } from "rbk/validator";
import { commandsOfTasks, type TaskWork } from "../record/run.js";
import { Sieve } from "./journals.js";
import { digestsOnDisk, type FileDigests, meaningOf } from "./meaning.js";
import { type Attempt, timelineOf } from "./visits.js";

export interface Visit {
  run: string;
  /** The whole run ended in success, and nobody has rolled it back. */
  hasSucceeded: boolean;
  isOpen: boolean;
  /** The runbook's file, by the path that the run knew. */
  file: string;
  attempts: (Attempt & { work?: TaskWork })[];
}

export interface StepEvidence {
  step: Step;
  /** Oldest first. */
  visits: Visit[];
  waits: number[];
  /** The runs in which it meant something else. */
  outdated: Set<string>;
}

export interface Tally {
  /** How many runs were read, and of those how many have not ended, called it, and had another text. */
  read: number;
  unfinished: number;
  asCallee: number;
  earlier: number;
  /** Left out: runs of the checks alone, runs of another file with the same id, and journals that cannot be used. */
  checksOnly: number;
  namesakes: number;
  damaged: { run: string; reason: string }[];
}

export interface Evidence {
  runs: Tally;
  steps: Map<string, StepEvidence>;
  /** The attempt's work again, with the output of its commands. */
  withOutput(run: string, execution: number): Promise<TaskWork | undefined>;
}

type StoredRun = Pick<Transcript, "records" | "journal">;
type Start = Extract<JournalRecord, { type: "run-started" }>;

/** Where a step of a run lies in today's runbook. */
interface Place {
  evidence: StepEvidence;
  file: string;
  isSame: boolean;
}

/** What the runs that pinned one text have in common. */
interface Version {
  root: ValidRunbook;
  digests: FileDigests;
  places: Map<string, Place | undefined>;
}

export async function gatherEvidence(runbook: ValidRunbook, store: FileStore): Promise<Evidence> {
  const supervisor = new Supervisor({ store });
  const gatherer = new Gatherer(runbook);
  const { runs, steps, sieve } = gatherer;
  for (const run of (await store.list()).sort()) {
    const kinship = sieve.kinshipOf((await store.open(run)).location);
    if (kinship === "namesake") runs.namesakes++;
    if (kinship === "namesake" || kinship === "other") continue;
    try {
      await gatherer.add(run, await supervisor.transcript(run));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      if (!(await store.has(run))) continue;
      runs.damaged.push({
        run,
        reason: error.message.replace(/\. rbk will not act on it.*|; go on with the rbk.*/s, ""),
      });
    }
  }
  const withOutput = async (run: string, wanted: number) => {
    const tasks = await commandsOfTasks(gatherer.taskRecords.get(run) as StoredRun);
    // Its commands would seem to have printed nothing.
    if (!(await store.has(run))) throw new UsageError(`run ${run} was pruned while it was being read; try again`);
    return tasks.find(({ execution }) => execution === wanted);
  };
  return { runs, steps, withOutput };
}

class Gatherer {
  readonly runs: Tally = { read: 0, unfinished: 0, asCallee: 0, earlier: 0, checksOnly: 0, namesakes: 0, damaged: [] };
  readonly steps: Evidence["steps"];
  readonly sieve: Sieve;
  /** By run, what its tasks recorded, so that their output can be read without the journal. */
  readonly taskRecords = new Map<string, StoredRun>();
  readonly #digests = digestsOnDisk();
  readonly #versions = new Map<string, Version | UsageError>();

  constructor(private readonly runbook: ValidRunbook) {
    this.sieve = new Sieve(runbook);
    this.steps = new Map(runbook.steps.map((step) => [step.id, { step, visits: [], waits: [], outdated: new Set() }]));
  }

  async add(run: string, transcript: Transcript): Promise<void> {
    const { runs } = this;
    const { start } = transcript.history;
    const own = start.sources.find(({ file }) => this.sieve.isOwn(file));
    if (!own) return;
    if (start.checks_only) {
      runs.checksOnly++;
      return;
    }
    const version = this.#versionOf(start);
    const { visits, waits, status } = timelineOf(version.root, transcript.records, transcript.journal.location);
    const tasks = new Map((await commandsOfTasks(transcript, { output: false })).map((work) => [work.execution, work]));
    const isOfTask = (record: JournalRecord) =>
      record.type.startsWith("call-") || ("execution" in record && tasks.has(record.execution as number));
    this.taskRecords.set(run, { journal: transcript.journal, records: transcript.records.filter(isOfTask) });
    runs.read++;
    if (status === undefined) runs.unfinished++;
    if (own !== start.sources[0]) runs.asCallee++;
    if (own.text !== this.runbook.text) runs.earlier++;
    for (const { step, isOpen, attempts } of visits) {
      const place = this.#placeOf(step, version);
      if (!place?.isSame) {
        place?.evidence.outdated.add(run);
        continue;
      }
      const worked = attempts.map((attempt) => Object.assign(attempt, { work: tasks.get(attempt.execution) }));
      const hasSucceeded = status === "succeeded";
      place.evidence.visits.push({ run, hasSucceeded, isOpen, file: place.file, attempts: worked });
    }
    for (const { step, ms } of waits) {
      // A call waits whenever one of its callee's steps does.
      for (let name = step; name !== ""; name = name.slice(0, Math.max(0, name.lastIndexOf("/")))) {
        const place = this.#placeOf(name, version);
        if (place?.isSame) place.evidence.waits.push(ms);
      }
    }
  }

  #versionOf(start: Start): Version {
    const { digest, sources, programs, files } = start;
    const key = JSON.stringify([digest, sources.map(({ file, calls }) => [file, calls]), programs, files]);
    let version = this.#versions.get(key);
    try {
      version ??= { root: pinnedRunbook(start), digests: (file) => files[file], places: new Map() };
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      version = error;
    }
    this.#versions.set(key, version);
    if (version instanceof UsageError) throw version;
    return version;
  }

  #placeOf(name: string, { root, digests, places }: Version): Place | undefined {
    if (places.has(name)) return places.get(name);
    const calls = name.split("/");
    const id = calls.pop() as string;
    // A question's step is only a label to the core, so the replay has not checked it.
    const find = (book: ValidRunbook | undefined, wanted: string) => book?.steps.find((step) => step.id === wanted);
    const owner = calls.reduce<ValidRunbook | undefined>((caller, call) => find(caller, call)?.call?.runbook, root);
    const pinned = find(owner, id);
    if (!owner || !pinned) return undefined;
    const evidence = this.sieve.isOwn(owner.file) ? this.steps.get(id) : undefined;
    const place = evidence && {
      evidence,
      file: owner.file,
      isSame: meaningOf(pinned, owner, digests) === meaningOf(evidence.step, this.runbook, this.#digests),
    };
    places.set(name, place);
    return place;
  }
}

/** The runs of these visits, each once. */
export const runsOf = (visits: readonly { run: string }[]): string[] => [...new Set(visits.map(({ run }) => run))];
