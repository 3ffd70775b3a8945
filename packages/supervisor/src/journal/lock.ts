import { readlinkSync, symlinkSync, unlinkSync } from "node:fs";
import { errorCode } from "rbk/validator";
import { isAlive, ownIdentity } from "../process-identity.js";

export interface Holder {
  pid: string;
  /** The link to remove by hand if the holder is on another machine, and known to be gone. */
  link: string;
  isElsewhere: boolean;
}

/** The owner of what is not a link, as in a folder that was restored by a tool which keeps none. */
const NOBODY = "";

let identity: string | undefined;

/**
 * A lock that a crash gives up. It is a chain of links, `<path>.0`, `<path>.1`, each naming a process. The first that
 * is not dead holds the lock. Only its owner removes a link, so two processes can never both take a dead one's place.
 */
export class Lock {
  constructor(private readonly path: string) {}

  /** A function that releases the lock, or who holds it. */
  take(): (() => void) | Holder {
    identity ??= ownIdentity();
    for (let link = `${this.path}.0`; ; ) {
      try {
        symlinkSync(identity, link);
        return () => release(link);
      } catch (error) {
        if (errorCode(error) !== "EEXIST") throw error;
      }
      const found = this.#scan();
      if (typeof found !== "string") return found;
      link = found;
    }
  }

  get holder(): Holder | undefined {
    const found = this.#scan();
    return typeof found === "string" ? undefined : found;
  }

  /** The holder, or the first free link. */
  #scan(): Holder | string {
    for (let index = 0; ; ) {
      const link = `${this.path}.${index}`;
      const owner = ownerOf(link);
      if (owner === undefined) return link;
      const alive = owner !== NOBODY && isAlive(owner);
      if (alive !== false) return { pid: owner.split(":")[0] as string, link, isElsewhere: alive === undefined };
      // It may have released the link and exited since we looked, and another may have taken it.
      if (ownerOf(link) === owner) index++;
    }
  }
}

function release(link: string): void {
  try {
    unlinkSync(link);
  } catch {
    // The folder is gone or read-only. The next write says so, and the lock ends with this process.
  }
}

function ownerOf(link: string): string | undefined {
  try {
    return readlinkSync(link);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    if (errorCode(error) === "EINVAL") return NOBODY;
    throw error;
  }
}
