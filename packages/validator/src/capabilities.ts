import { posix } from "node:path";

export const WRITE = "fs:write";
const WRITE_UNDER = `${WRITE}:`;

/** The path that an `fs:write:<path>` is limited to. */
export function writePath(capability: string): string | undefined {
  return capability.startsWith(WRITE_UNDER) ? capability.slice(WRITE_UNDER.length) : undefined;
}

export const isWrite = (capability: string): boolean => capability === WRITE || writePath(capability) !== undefined;

/** `kubectl` for `exec:kubectl rollout restart`. */
export function programOf(capability: string): string | undefined {
  return capability.startsWith("exec:") ? capability.slice("exec:".length).split(" ")[0] : undefined;
}

/** Whether `path` is `folder` or lies under it, by their text alone. */
export function isWithin(folder: string, path: string): boolean {
  const [outer, inner] = [posix.join(folder, "/"), posix.join(path, "/")];
  if (outer === "/") return true;
  if (outer === "./") return !/^(\/|\.\.\/|\{\{)/.test(inner);
  return inner.startsWith(outer) && !inner.startsWith("../", outer.length);
}

/** Whether holding one capability includes holding the other. */
export function covers(held: string, wanted: string): boolean {
  if (held === wanted) return true;
  if (wanted.startsWith("exec:"))
    return wanted.length > held.length && wanted[held.length] === " " && wanted.startsWith(held);
  if (wanted.startsWith("env:")) return held === "host" || (held.endsWith("*") && wanted.startsWith(held.slice(0, -1)));
  const folder = writePath(held);
  const path = writePath(wanted);
  if (held === WRITE || (folder?.startsWith("/") && posix.join(folder, "/") === "/")) return isWrite(wanted);
  return folder !== undefined && path !== undefined && isWithin(folder, path);
}

const folderKey = (path: string) => `${WRITE}:${posix.join(path, "/")}`;
const WIDE_KEYS = ["host", `${WRITE}:/`, `${WRITE}:./`];
const SHORT_LIST = 16;

/** Finds the members that cover a capability without trying each, since both lists can be long. */
export class CapabilitySet {
  readonly #byKey = new Map<string, string[]>();
  readonly #keyLengths = new Set<number>();

  constructor(private readonly members: readonly string[]) {
    if (members.length < SHORT_LIST) return;
    for (const member of new Set(members)) {
      const path = writePath(member);
      const key = path === undefined ? member.replace(/\*$/, "") : folderKey(path);
      const bucket = this.#byKey.get(key) ?? [];
      bucket.push(member);
      this.#byKey.set(key, bucket);
      this.#keyLengths.add(key.length);
    }
  }

  covering(wanted: string): string[] {
    if (this.members.length < SHORT_LIST) return this.members.filter((held) => covers(held, wanted));
    const path = writePath(wanted);
    const text = path === undefined ? wanted : folderKey(path);
    const keys = new Set(WIDE_KEYS);
    for (const length of this.#keyLengths) keys.add(text.slice(0, length));
    return [...keys].flatMap((key) => this.#byKey.get(key) ?? []).filter((held) => covers(held, wanted));
  }
}
