export type Area =
  | "steps"
  | "routes"
  | "commands"
  | "inputs"
  | "captures"
  | "asserts"
  | "rights"
  | "risks"
  | "approvals"
  | "rollbacks"
  | "limits"
  | "calls"
  | "files"
  | "outputs"
  | "prose";

/** `wider`: the new version can do more or is guarded less, or that cannot be ruled out. */
export type Direction = "wider" | "narrower" | "neutral";

export interface Change {
  area: Area;
  /** Its id in the new version, or in the old if it is gone. Within a callee: `<call>/<step>`. */
  step?: string;
  direction: Direction;
  /** A clause, such as `no longer needs approval`. It holds the author's text, unescaped. */
  text: string;
  before?: string;
  after?: string;
}

export interface Difference {
  widens: boolean;
  /** What widens comes first. */
  changes: Change[];
}

export interface DiffOptions {
  /**
   * The digest of a file on each side, by its absolute path, or undefined if it is not there. Without this, one path is
   * taken for one file, and two paths for files that may differ.
   */
  files?: Record<"before" | "after", (file: string) => string | undefined>;
}
