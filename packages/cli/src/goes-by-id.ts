import { existsSync } from "node:fs";
import type { Entry, Library } from "rbk/validator";

/** Tells whether typing a runbook's id would give that runbook: a path goes first, and an id that two have names neither. */
export function goesById({ entries, gap }: Library): (entry: Entry) => boolean {
  const uses = new Map<string, number>();
  for (const { id } of entries) uses.set(id, (uses.get(id) ?? 0) + 1);
  return ({ id, name }) => {
    const isSure = !gap && uses.get(id) === 1 && /^(?!\d+$)\w[\w-]*$/.test(id) && id !== "std";
    return isSure && (!existsSync(id) || name === `${id}/runbook.yaml`);
  };
}
