import * as fs from "node:fs";
import { join } from "node:path";
import { sha256 } from "rbk/supervisor";
import { causeOf, putFile, quote, series, UsageError } from "rbk/validator";

const MANIFEST = ".rbk-site.json";
const PAGES = "runbooks";
/** No manifest, however it was edited, can name a file outside the site. */
const OWN_NAME = new RegExp(`^(?:${PAGES}/)?[a-z\\d][a-z\\d-]*\\.(?:html|css|js)$`);

/** A folder in which rbk changes only the files that it wrote, and that nobody has edited since. */
export class SiteFolder {
  /** The digests of what rbk wrote, by name. */
  readonly #written: Map<string, string[]>;

  constructor(private readonly folder: string) {
    if (folder === "") throw new UsageError("--out needs the name of a folder");
    this.#written = this.#attempt(() => {
      if (fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
        throw new Error("it is not a folder");
      if (this.#stats(PAGES)?.isDirectory() === false) throw new Error(`${quote(PAGES)} in it is not a plain folder`);
      return this.#stats(MANIFEST) ? this.#readManifest() : new Map();
    });
  }

  /** Refuses before it writes anything. Returns the names of old pages that it left because they were edited. */
  write(files: ReadonlyMap<string, string>): string[] {
    return this.#attempt(() => {
      const next = new Map(Array.from(files, ([name, text]) => [name, sha256(text)]));
      const now = new Map([...next.keys(), ...this.#written.keys()].map((name) => [name, this.#digestNow(name)]));
      const isOwn = (name: string) => this.#written.get(name)?.includes(now.get(name) as string);
      const changed = [...next.keys()].filter((name) => now.get(name) !== next.get(name));
      const foreign = changed.filter((name) => now.get(name) && !isOwn(name));
      if (foreign.length > 0)
        throw new Error(
          `rbk did not write ${series(
            foreign.slice(0, 5).map((name) => quote(name)),
            "and",
          )} as found there; move what is in the way, or give --out another folder`,
        );

      fs.mkdirSync(join(this.folder, PAGES), { recursive: true });
      // Until all is written a file may be either version, so a run that is cut short can be repeated.
      this.#writeManifest(
        [...now.keys()].map((name) => [name, [this.#written.get(name) ?? [], next.get(name) ?? []].flat()]),
      );
      for (const name of changed) this.#put(name, files.get(name) as string);
      const stale = [...this.#written.keys()].filter((name) => !next.has(name) && now.get(name));
      for (const name of stale.filter(isOwn)) fs.rmSync(join(this.folder, name));
      this.#writeManifest(Array.from(next, ([name, digest]) => [name, [digest]]));
      return stale.filter((name) => !isOwn(name));
    });
  }

  #attempt<Result>(act: () => Result): Result {
    try {
      return act();
    } catch (error) {
      throw new UsageError(`cannot write the site to ${quote(this.folder)}: ${causeOf(error)}`);
    }
  }

  #stats(name: string): fs.Stats | undefined {
    return fs.lstatSync(join(this.folder, name), { throwIfNoEntry: false });
  }

  #digestNow(name: string): string | undefined {
    const stats = this.#stats(name);
    return stats && (stats.isFile() ? sha256(fs.readFileSync(join(this.folder, name))) : "not a file");
  }

  #readManifest(): Map<string, string[]> {
    try {
      const entries = Object.entries<string[]>(JSON.parse(fs.readFileSync(join(this.folder, MANIFEST), "utf8")).files);
      return new Map(
        entries
          .filter(([name]) => OWN_NAME.test(name))
          .map(([name, digests]) => [name, digests.filter((digest) => digest.length === 64)]),
      );
    } catch {
      throw new Error(
        `its ${MANIFEST} is damaged, so there is no telling which files are rbk's; give --out another folder`,
      );
    }
  }

  #writeManifest(entries: [string, string[]][]): void {
    this.#put(MANIFEST, `${JSON.stringify({ files: Object.fromEntries(entries) }, null, 1)}\n`);
  }

  #put(name: string, text: string): void {
    putFile(join(this.folder, name), text);
  }
}
