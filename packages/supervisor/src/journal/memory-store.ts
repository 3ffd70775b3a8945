import { type Journal, type Removal, RunBusyError, type Store, StoreError } from "./store.js";

interface StoredRun {
  lines: string[];
  output: Map<string, Buffer[]>;
  claimed: boolean;
}

/** Keeps runs in memory, for tests. Only an executor that starts real processes needs `folder` to exist. */
export class MemoryStore implements Store {
  readonly #runs = new Map<string, StoredRun>();

  constructor(private readonly folder = "/nonexistent") {}

  async create(run: string, firstLine: string): Promise<Journal> {
    if (this.#runs.has(run)) throw new StoreError(`there is a run ${run} already`);
    this.#runs.set(run, { lines: [firstLine], output: new Map(), claimed: false });
    return this.open(run);
  }

  async open(run: string): Promise<Journal> {
    const stored = this.#runs.get(run);
    if (!stored) throw new StoreError(`there is no run ${run}`);
    let seen = 0;
    const unread = () => {
      const lines = stored.lines.slice(seen);
      seen = stored.lines.length;
      return lines;
    };
    return {
      location: `the journal of ${run}`,
      folder: this.folder,
      read: async () => unread(),
      async append(compose) {
        const { lines } = compose(unread(), 0);
        seen = stored.lines.push(...lines);
      },
      async claim() {
        if (stored.claimed) throw new RunBusyError("the run is already being driven");
        stored.claimed = true;
        return () => {
          stored.claimed = false;
        };
      },
      revision: () => String(stored.lines.length),
      isClaimed: async () => stored.claimed,
      addOutput(execution, stream, masked) {
        const chunks = stored.output.get(`${execution}.${stream}`) ?? [];
        chunks.push(masked);
        stored.output.set(`${execution}.${stream}`, chunks);
      },
      async *readOutput(execution, stream, tail = Infinity) {
        const chunks = stored.output.get(`${execution}.${stream}`);
        if (chunks && tail > 0) yield Buffer.concat(chunks).subarray(-tail);
      },
    };
  }

  async remove(run: string, { revision, dryRun }: Removal): Promise<void> {
    const stored = this.#runs.get(run);
    if (stored?.claimed || (stored && revision !== undefined && revision !== String(stored.lines.length)))
      throw new RunBusyError("it is in use");
    if (!dryRun) this.#runs.delete(run);
  }

  async list(): Promise<string[]> {
    return [...this.#runs.keys()];
  }
}
