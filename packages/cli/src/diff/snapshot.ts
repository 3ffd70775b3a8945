import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, posix, relative } from "node:path";
import { isMarkdownName, quote, UsageError } from "rbk/validator";
import type { Repository, TreeEntry } from "./git.js";

const MOST_LINKS = 40;

const isSearchedFor = (path: string) => isMarkdownName(path) || /(^|[./])runbook\.\w+$/.test(path);

/** A commit's files in a scratch folder. Each is written only once it is asked for, as a repository can be huge. */
export class Snapshot {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "rbk-diff-")));
  readonly #tree: Map<string, TreeEntry>;
  readonly #folders = new Map<string, string[]>([[".", []]]);
  readonly #written = new Set<string>();

  constructor(
    private readonly repository: Repository,
    commit: string,
    readonly name: string,
  ) {
    process.once("exit", () => rmSync(this.root, { recursive: true, force: true }));
    // The search for settings stops here.
    mkdirSync(join(this.root, ".git"));
    this.#tree = repository.tree(commit);
    const enter = (path: string) => {
      const folder = dirname(path);
      if (this.#folders.get(folder)?.push(path)) return;
      this.#folders.set(folder, [path]);
      enter(folder);
    };
    for (const path of this.#tree.keys()) enter(path);
    this.#write([...this.#tree.keys()].filter((path) => basename(path) === "rbk.yaml"));
  }

  /** Puts a file in place, or a folder with the runbooks and pages that are in it or, if `isDeep`, under it. */
  fetch(file: string, isDeep = false): void {
    const path = this.#follow(relative(this.root, file));
    if (!this.#folders.has(path)) {
      this.#write(this.#tree.has(path) ? [path] : []);
      return;
    }
    mkdirSync(join(this.root, path), { recursive: true });
    const paths = [...(this.#folders.get(path) ?? [])];
    for (const inner of paths) if (this.#folders.has(inner)) mkdirSync(join(this.root, inner), { recursive: true });
    if (isDeep) for (const inner of paths) for (const child of this.#folders.get(inner) ?? []) paths.push(child);
    this.#write(paths.filter((inner) => this.#tree.has(inner) && isSearchedFor(inner)));
  }

  holds(file: string): boolean {
    return !/^\.\.(\/|$)/.test(relative(this.root, file));
  }

  /** The names in a folder, written or not. */
  list(folder: string): string[] {
    const path = this.holds(folder) ? this.#follow(relative(this.root, folder)) : "..";
    const names = (this.#folders.get(path) ?? []).map((inner) => basename(inner));
    return (path === "." ? [".git", ...names] : names).sort();
  }

  /** A message, with the scratch folder called by the revision's name. */
  relabel(text: string): string {
    const roots = [relative("", this.root), this.root].sort((a, b) => b.length - a.length);
    return roots.reduce((result, root) => result.split(`${root}/`).join(root).split(root).join(`${this.name}:`), text);
  }

  #write(paths: string[]): void {
    const wanted = paths.filter((path) => !this.#written.has(path));
    const files = wanted.filter((path) => !this.#tree.get(path)?.isLink);
    const contents = this.repository.contents(files.map((path) => (this.#tree.get(path) as TreeEntry).id));
    for (const [index, path] of files.entries())
      this.#create(path, (file) => writeFileSync(file, contents[index] as Buffer, { flag: "wx" }));
    for (const path of wanted) {
      if (!this.#tree.get(path)?.isLink) continue;
      try {
        const target = this.#follow(path);
        this.#write(this.#tree.has(target) ? [target] : []);
      } catch (error) {
        // A link that leads nowhere is a fault only if it is read, and then it must not be taken for absent.
        if (!(error instanceof UsageError) || basename(path) === "rbk.yaml") throw error;
        this.#create(path, (file) => symlinkSync(join(this.root, ".git", "outside"), file));
      }
    }
  }

  #create(path: string, make: (file: string) => void): void {
    if (this.#written.has(path)) return;
    this.#written.add(path);
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    make(join(this.root, path));
  }

  /** The path with no link in it. Each link on the way is made anew, so that none leaves the scratch folder. */
  #follow(path: string, depth = 0): string {
    let real = ".";
    for (const part of path.split("/")) {
      real = posix.join(real, part);
      const entry = this.#tree.get(real);
      const target = entry?.isLink ? String(this.repository.contents([entry.id])[0]) : undefined;
      if (real === ".." || target?.startsWith("/") || depth > MOST_LINKS)
        throw new UsageError(`in ${this.name}, ${quote(path)} leads out of the repository or in a circle`);
      if (target === undefined) continue;
      const link = real;
      real = this.#follow(`${dirname(link)}/${target}`, depth + 1);
      this.#create(link, (file) => symlinkSync(join(this.root, real), file));
    }
    return real;
  }
}
