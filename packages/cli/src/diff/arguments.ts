// What the words after `rbk diff` mean.
import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import {
  type Format,
  identityOf,
  isLookedUp,
  pathOf,
  quote,
  repositoryOf,
  resolveRunbook,
  UsageError,
} from "rbk/validator";
import { NoGit, Repository } from "./git.js";
import { Side } from "./side.js";
import { Snapshot } from "./snapshot.js";

export interface Place {
  side: Side;
  path: string;
  /** Which of the runbooks that a search finds there count. */
  isOwn?(file: string): boolean;
}

export interface Job {
  before: Place;
  after: Place;
  /** The path from the current folder, if it is one path on both sides. Then one side may lack it. */
  common?: string;
}

/** A path from the current folder, in the work tree or a revision. A revision alone has none. */
interface Name {
  snapshot?: Snapshot;
  path?: string;
}

export class Arguments {
  readonly #snapshots: Snapshot[] = [];
  readonly #top = repositoryOf(process.cwd());

  constructor(private readonly from: Format | undefined) {}

  async jobs([first = "", ...rest]: string[]): Promise<Job[]> {
    const range = existsSync(first) ? null : /^([^:]*?[^:./])(\.\.\.?)((?:[^:./][^:]*)?)$/.exec(first);
    if (range) {
      const [, from = "", dots, to] = range;
      const base = dots === "..." ? this.#repository.mergeBase(from, to || "HEAD") : undefined;
      return this.#over({ snapshot: this.#snapshot(from, base) }, { snapshot: this.#snapshot(to || "HEAD") }, rest);
    }
    const [second, ...paths] = rest;
    const old = await this.#read(first);
    const isRevision = old.path === undefined;
    if (second === undefined) {
      if (isRevision) return this.#over(old, {}, []);
      if (old.snapshot) return this.#over(old, {}, [old.path as string]);
      throw new UsageError(`say what to compare ${first} with, as in \`rbk diff HEAD ${first}\``);
    }
    const next = await this.#read(second, old.snapshot);
    if (isRevision && !next.snapshot) return this.#over(old, {}, [next.path as string, ...paths]);
    if (isRevision && next.path === undefined) return this.#over(old, next, paths);
    if (paths.length > 0) throw new UsageError("only revisions can be followed by paths; give two runbooks or folders");
    if (old.path === undefined || next.path === undefined) return this.#over(old, next, [old.path ?? next.path ?? "."]);
    const [before, after] = [old, next].map((name) => this.#placer(name)(name.path as string)) as [Place, Place];
    return [{ before, after }];
  }

  /** A message, with each revision's files called as git calls them. */
  relabel(text: string): string {
    return this.#snapshots.reduce((result, snapshot) => snapshot.relabel(result), text);
  }

  async #over(old: Name, next: Name, names: string[]): Promise<Job[]> {
    const [before, after] = [this.#placer(old), this.#placer(next)];
    const own = old.snapshot && next.snapshot ? undefined : this.#repository.ownFiles();
    const isOwn = (file: string) =>
      [file, identityOf(file)].some((path) => own?.has(relative(this.#repository.top, path))) ||
      this.#holds((old.snapshot ?? next.snapshot) as Snapshot, resolve(file));
    const jobs: Job[] = [];
    for (const name of names.length > 0 ? names : ["."]) {
      const isThere = [before, after].some((place) => place(name).side.kindOf(place(name).path));
      const path = isThere || !isLookedUp(name) ? name : await resolveRunbook(name);
      const job = { before: before(path), after: after(path), common: relative("", path) };
      if (own) (old.snapshot ? job.after : job.before).isOwn = isOwn;
      jobs.push(job);
    }
    return jobs;
  }

  #placer({ snapshot }: Name): (path: string) => Place {
    const side = new Side(this.from, snapshot);
    return (path) => ({ side, path: snapshot ? this.#pathIn(snapshot, path) : path });
  }

  #pathIn(snapshot: Snapshot, path: string): string {
    const inner = relative(this.#repository.top, path);
    if (/^\.\.(\/|$)/.test(inner)) throw new UsageError(`${path} is not in the repository ${this.#repository.top}`);
    return join(snapshot.root, inner);
  }

  /** `other` is the old side, which may hold a path that is gone. */
  async #read(word: string, other?: Snapshot): Promise<Name> {
    const isPath = existsSync(pathOf(word));
    const [, revision, path] = isPath ? [] : (/^([^:]+):(.*)$/s.exec(word) ?? []);
    if (revision !== undefined && path !== undefined) {
      const snapshot = this.#snapshot(revision);
      const file = /^\.\.?(\/|$)/.test(path) ? resolve(path) : join(this.#repository.top, path);
      if (this.#holds(snapshot, file)) return { snapshot, path: file };
      const hint = this.#holds(snapshot, resolve(path)) ? `; from this folder, write ${revision}:./${path}` : "";
      throw new UsageError(`${revision} holds no ${quote(path)}${hint}`);
    }
    const commit = this.#commitOrNone(word);
    const lookUp = () => resolveRunbook(word);
    if (commit) {
      const isAlsoRunbook =
        isPath || (word !== "HEAD" && isLookedUp(word) && (await lookUp().then(Boolean, () => false)));
      if (!isAlsoRunbook) return { snapshot: this.#snapshot(word, commit) };
      const cure = `write ${word}~0 for the revision, or a path that starts with ./`;
      throw new UsageError(`${quote(word)} is both a revision and a runbook or folder; ${cure}`);
    }
    if (isPath) return { path: pathOf(word) };
    if (other && !word.startsWith("..") && this.#holds(other, resolve(word))) return { path: word };
    try {
      return { path: await lookUp() };
    } catch (error) {
      if (!(error instanceof UsageError) || /\.(ya?ml|json|md)$/.test(word)) throw error;
      const cause = this.#top ? "git knows no such revision" : "this folder is in no git repository";
      throw new UsageError(`${error.message.replace(/\?$/, "")}; and ${cause}`);
    }
  }

  #holds(snapshot: Snapshot, file: string): boolean {
    const path = this.#pathIn(snapshot, file);
    snapshot.fetch(path);
    return existsSync(path);
  }

  #commitOrNone(word: string): string | undefined {
    try {
      return this.#top && !/^[./]|\.(ya?ml|json|md)$/.test(word) ? this.#repository.commit(word) : undefined;
    } catch (error) {
      // Two files can be compared where git cannot be used.
      if (error instanceof NoGit ? !word.includes("HEAD") : existsSync(word)) return undefined;
      throw error;
    }
  }

  #snapshot(name: string, commit = this.#repository.requireCommit(name)): Snapshot {
    const snapshot = new Snapshot(this.#repository, commit, name);
    this.#snapshots.push(snapshot);
    return snapshot;
  }

  get #repository(): Repository {
    if (!this.#top) throw new UsageError("this folder is in no git repository, so no revision can be read");
    return new Repository(this.#top);
  }
}
