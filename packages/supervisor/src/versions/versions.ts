import { basename, resolve } from "node:path";
import { closest, didYouMean, type Format, quote, UsageError, type ValidRunbook } from "rbk/validator";
import { actorOf } from "../actor.js";
import type { Actor } from "../core/events.js";
import { sha256 } from "../journal/codec.js";
import { defaultHome } from "../journal/file-store.js";
import { RefusedError } from "../journal/ledger.js";
import { StoreError } from "../journal/store.js";
import { realPath } from "../links.js";
import { codeFrom } from "../run/codes.js";
import { calleesOf, digestOf, type Identity } from "./digest.js";
import {
  allFolders,
  type Deed,
  folderFor,
  folderOf,
  type History,
  readHistory,
  type StoredProposal,
  type StoredVersion,
} from "./history.js";
import { type Overview, overviewOf, type ProposalSummary, summaryOf } from "./overview.js";
import { type Environment, Present } from "./present.js";
import { type Candidate, type Proposal, record, subjectOf } from "./proposing.js";
import { type Review, reviewOf, type Subject } from "./review.js";
import { type Texts, VersionStore } from "./store.js";
import { approval, isPresent, promotion, restoration, versionAt } from "./subjects.js";

export interface VersionsOptions {
  /** Where `RBK_HOME` and the settings come from. Default: this process's. */
  env?: Environment;
  /** Default: the person whose account this is. */
  actor?: Partial<Actor>;
}

/** A proposal by its id, or a runbook by its file. */
export type VersionRequest =
  { promote: string } | { restore: string; version?: number } | { approve: string; from?: Format };

/** The proposals, versions and approvals that this machine keeps (23). */
export class Versions {
  readonly #env: Environment;
  readonly #home: string;
  readonly #actor: Actor;

  constructor({ env = process.env, actor }: VersionsOptions = {}) {
    this.#env = env;
    this.#home = resolve(defaultHome(env));
    this.#actor = actorOf(env, actor);
  }

  /** Stores a candidate, and changes nothing else. Rejects with an `InvalidFileError` if it is not valid. */
  async propose(base: ValidRunbook, candidate: Candidate): Promise<Proposal> {
    const present = new Present(realPath(base.file), this.#env);
    const subject = subjectOf(present, digestOf(base), candidate);
    return VersionStore.hold(this.#home, present.file, (store) => record(store, subject, candidate, this.#deed()));
  }

  async of(file: string, { from }: { from?: Format } = {}): Promise<Overview> {
    let history = readHistory(folderOf(this.#home, file));
    if (history?.pending) history = await VersionStore.hold(this.#home, file, (store) => store.history);
    return overviewOf(history, new Present(resolve(file), this.#env, from));
  }

  /** Each runbook that has a history, and the fault of each history that cannot be read. */
  list(): { files: string[]; faults: StoreError[] } {
    const { histories, faults } = this.#histories();
    return { files: histories.map(({ file }) => file).sort(), faults };
  }

  /** With its texts. */
  proposal(id: string): Promise<ProposalSummary & Texts> {
    return this.#withProposal(id, (store, present, proposal) => ({
      ...summaryOf(proposal, present),
      text: store.read(proposal.text),
      tests: proposal.tests && store.read(proposal.tests),
    }));
  }

  texts(file: string, version: number): Promise<Texts> {
    return VersionStore.hold(this.#home, file, (store) => {
      const { text, tests } = versionAt(store, version, file);
      return { text: store.read(text), tests: tests && store.read(tests) };
    });
  }

  /** What `accept` would do. It changes no runbook. */
  review(request: VersionRequest): Promise<Review> {
    return this.#withSubject(request, async (store, subject) => {
      const { review } = await reviewOf(subject);
      if (this.#actor.kind !== "person" || review.obstacles.length > 0) return review;
      store.save();
      return { ...review, code: codeOf(store.history, subject, review) };
    });
  }

  /** Promotes, restores or approves, if the review still has this code. Resolves with the new version's number. */
  async accept(request: VersionRequest, { code, note }: { code: string; note?: string }): Promise<number> {
    this.#refuseAgent();
    return this.#withSubject(request, async (store, subject) => {
      const { action, present, candidate, tests } = subject;
      const { review, identity } = await reviewOf(subject);
      if (review.obstacles.length > 0)
        throw new RefusedError(`this cannot be approved: ${review.obstacles.join("; ")}`);
      if (code.toUpperCase() !== codeOf(store.history, subject, review))
        throw new RefusedError(
          "that is not the code of this change: it is mistyped, or a file has changed since it was shown. Nothing was changed; review it again, without the code",
        );

      const secrets = present.secrets(candidate.runbook);
      const made = this.#deed(note && secrets.prose(note));
      const versionOf = (origin: StoredVersion["origin"], texts: Texts, of?: Identity): StoredVersion => ({
        ...{ origin, made, ...of, folder: folderFor(present.file) },
        text: store.keep(texts.text ?? "", secrets.mask(texts.text ?? "", "runbook")),
        tests: texts.tests === undefined ? undefined : store.keep(texts.tests, secrets.mask(texts.tests, "tests")),
        translated: present.validation?.translation && true,
        tests_name: basename(present.testFile),
      });
      const { versions } = store.history;
      const after = { text: candidate.runbook.text, tests };
      const callees = Object.fromEntries(
        calleesOf(candidate.runbook).map(([name, { text }]) => [name, store.keep(text, secrets.mask(text, "runbook"))]),
      );
      if (action === "approve") {
        store.add({ ...versionOf("approved", after, identity), callees });
        return versions.length;
      }
      const newest = versions.at(-1);
      const isKept = newest && isPresent(newest, present);
      const earlier = isKept ? [] : [versionOf("kept", present, present.identity)];
      const version = versionOf(action === "promote" ? "promoted" : "restored", after, identity);
      version.callees = callees;
      if ("promote" in request) version.proposal = request.promote;
      else version.restores = review.restores;
      if (present.text !== undefined || present.tests !== undefined)
        versions.push(...earlier.map((kept) => ({ ...kept, made: { ...made, note: undefined } })));
      store.install(version, present, after);
      return versions.length;
    });
  }

  async reject(id: string, { note }: { note?: string } = {}): Promise<void> {
    this.#refuseAgent();
    await this.#withProposal(id, (store, present, proposal) => {
      if (proposal.promoted)
        throw new UsageError(`proposal ${id} has been promoted; \`rbk versions restore\` undoes that`);
      proposal.rejected ??= this.#deed(note && present.secrets().prose(note));
      store.save();
    });
  }

  /** Ends every approval that this machine has of a runbook, also for its runs in progress. */
  async revoke(file: string): Promise<void> {
    this.#refuseAgent();
    await VersionStore.hold(this.#home, file, (store) => {
      const approved = store.history.versions.filter(({ origin, revoked }) => origin !== "kept" && !revoked);
      if (approved.length === 0) throw new UsageError(`no version of ${file} is approved on this machine`);
      for (const version of approved) version.revoked = this.#deed();
      store.save();
    });
  }

  #withSubject<T>(request: VersionRequest, work: (store: VersionStore, subject: Subject) => Promise<T>): Promise<T> {
    if ("promote" in request)
      return this.#withProposal(request.promote, (store, ...rest) => work(store, promotion(store, ...rest)));
    const file = "approve" in request ? resolve(request.approve) : realPath(resolve(request.restore));
    return VersionStore.hold(this.#home, file, (store) =>
      work(
        store,
        "approve" in request
          ? approval(store, new Present(file, this.#env, request.from))
          : restoration(store, new Present(file, this.#env), request.version),
      ),
    );
  }

  async #withProposal<T>(
    id: string,
    work: (store: VersionStore, present: Present, proposal: StoredProposal) => T | Promise<T>,
  ): Promise<T> {
    const among = ({ proposals }: History) => proposals.find((proposal) => proposal.id === id);
    const { histories, faults } = this.#histories();
    const file = histories.find(among)?.file;
    const ids = histories.flatMap(({ proposals }) => proposals.map((proposal) => proposal.id));
    const missing = () =>
      faults[0] ??
      new UsageError(
        `there is no proposal ${quote(id)}${didYouMean(closest(id, ids)) || "; `rbk versions` lists them"}`,
      );
    if (file === undefined) throw missing();
    return VersionStore.hold(this.#home, file, (store) => {
      const proposal = among(store.history);
      if (!proposal) throw missing();
      return work(store, new Present(file, this.#env), proposal);
    });
  }

  #histories(): { histories: History[]; faults: StoreError[] } {
    const faults: StoreError[] = [];
    const histories = allFolders(this.#home).flatMap((folder) => {
      try {
        const history = readHistory(folder);
        return history && history.versions.length + history.proposals.length > 0 ? [history] : [];
      } catch (error) {
        if (!(error instanceof StoreError)) throw error;
        faults.push(error);
        return [];
      }
    });
    return { histories, faults };
  }

  #deed(note?: string): Deed {
    return { at: new Date().toISOString(), actor: this.#actor, note };
  }

  #refuseAgent(): void {
    if (this.#actor.kind !== "person")
      throw new RefusedError("only a person can promote, restore, approve, reject or revoke a version");
  }
}

/** It serves once, since the number of versions is in it. */
function codeOf({ salt, versions }: History, { present }: Subject, { action, digest, text, tests }: Review): string {
  const before = [present.identity?.digest, present.text, present.tests];
  const revoked = versions.filter((version) => version.revoked).length;
  return codeFrom(
    sha256(JSON.stringify([salt, versions.length, revoked, action, present.file, before, digest, text, tests.after])),
  );
}
