// Only git's plumbing is used, which runs no hook, filter, pager or textconv.
import { causeOf, errorCode, quote, spawnGit, UsageError } from "rbk/validator";

export interface TreeEntry {
  id: string;
  isLink: boolean;
}

export class Repository {
  constructor(readonly top: string) {}

  /** The commit that a name means, if it means one. */
  commit(name: string): string | undefined {
    if (name === "" || /^[-^]|[\0\n]/.test(name)) return undefined;
    const { status, stdout, stderr } = this.#spawn(["rev-parse", "--verify", "--quiet", `${name}^{commit}`]);
    if (status === 128 && /repository/.test(String(stderr))) throw failure(stderr);
    const id = String(stdout).trim();
    return status === 0 && /^[0-9a-f]+$/.test(id) ? id : undefined;
  }

  requireCommit(name: string): string {
    const commit = this.commit(name);
    if (commit) return commit;
    throw new UsageError(`git knows no revision ${quote(name)}; if the clone is shallow, fetch it first`);
  }

  mergeBase(a: string, b: string): string {
    const { status, stdout } = this.#spawn(["merge-base", this.requireCommit(a), this.requireCommit(b)]);
    if (status === 0) return String(stdout).trim();
    throw new UsageError(`${a} and ${b} have no commit in common; if the clone is shallow, fetch their history first`);
  }

  /** Each file of a commit, by its path from the top. */
  tree(commit: string): Map<string, TreeEntry> {
    const entries = new Map<string, TreeEntry>();
    for (const line of String(this.#run(["ls-tree", "-r", "-z", "--full-tree", commit])).split("\0")) {
      const [, mode, id, path] = /^(\d+) blob (\w+)\t(.*)$/s.exec(line) ?? [];
      if (!id || !path) continue;
      if (/(^|\/)(\.{0,2}|\.git)(\/|$)/i.test(path)) throw new UsageError(`${commit} holds the path ${quote(path)}`);
      entries.set(path, { id, isLink: mode === "120000" });
    }
    return entries;
  }

  contents(ids: readonly string[]): Buffer[] {
    if (ids.length === 0) return [];
    const output = this.#run(["cat-file", "--batch"], `${ids.join("\n")}\n`);
    let at = 0;
    return ids.map((id) => {
      const start = output.indexOf("\n", at) + 1;
      const size = Number(/ blob (\d+)\n$/.exec(output.toString("latin1", at, start))?.[1]);
      if (Number.isNaN(size)) throw new UsageError(`git cannot read the object ${id}`);
      at = start + size + 1;
      return output.subarray(start, start + size);
    });
  }

  /** The files of the work tree that are in the repository or could be added to it. */
  ownFiles(): Set<string> {
    return new Set(String(this.#run(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split("\0"));
  }

  #run(args: string[], input?: string): Buffer {
    const { status, stdout, stderr } = this.#spawn(args, input);
    if (status !== 0) throw failure(stderr);
    return stdout;
  }

  #spawn(args: string[], input = "") {
    const result = spawnGit(this.top, args, input);
    if (!result.error || errorCode(result.error) === "EPIPE") return result;
    if (errorCode(result.error) === "ENOENT") throw new NoGit("git is not installed, so no revision can be read");
    throw new UsageError(`cannot run git: ${causeOf(result.error)}`);
  }
}

export class NoGit extends UsageError {}

const failure = (stderr: Buffer) => new UsageError(`git failed: ${String(stderr).trim().split("\n")[0]}`);
