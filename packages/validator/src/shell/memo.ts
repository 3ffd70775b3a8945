/** What an entry counts for besides its key. */
const ENTRY_SIZE = 100;

/** The results of a pure function for the keys that were asked for lately. It lives in memory only. */
export class Memo<Value> {
  /** When the newer half is full it becomes the older, and what was not used meanwhile is forgotten. */
  #newer = new Map<string, Value>();
  #older = new Map<string, Value>();
  #size = 0;
  readonly #capacity: number;

  /** `capacity` is for each half, in characters of keys. */
  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: string): Value | undefined {
    const newer = this.#newer.get(key);
    if (newer !== undefined) return newer;
    const older = this.#older.get(key);
    if (older !== undefined) this.set(ownCopy(key), older);
    return older;
  }

  set(key: string, value: Value): void {
    const size = key.length + ENTRY_SIZE;
    if (size > this.#capacity) return;
    if (this.#size + size > this.#capacity) {
      this.#older = this.#newer;
      this.#newer = new Map();
      this.#size = 0;
    }
    this.#size += size;
    this.#newer.set(key, value);
  }
}

/** What is kept must be made from this: a text that was cut from a file keeps all of that file in memory. */
export const ownCopy = (text: string): string => ` ${text}`.slice(1);
