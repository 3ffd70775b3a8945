import type { DataPath } from "../diagnostic.js";
import type { Assert, Predicate } from "../generated/runbook-types.js";
import { parsePath } from "./path.js";

/** Visits each predicate. `outer` is the `some` or `every` whose matches are its `$`. */
export function walkAssert(
  assert: Assert,
  path: DataPath,
  visit: (predicate: Predicate, path: DataPath, outer: Predicate | undefined) => void,
  outer?: Predicate,
): void {
  if (Array.isArray(assert)) {
    for (const [index, item] of assert.entries()) walkAssert(item, [...path, index], visit, outer);
    return;
  }
  visit(assert, path, outer);
  const { all, any, not, some, every } = assert;
  if (all) walkAssert(all, [...path, "all"], visit, outer);
  if (any) walkAssert(any, [...path, "any"], visit, outer);
  if (not) walkAssert(not, [...path, "not"], visit, outer);
  if (some) walkAssert(some, [...path, "some"], visit, assert);
  if (every) walkAssert(every, [...path, "every"], visit, assert);
}

/** The names that a path starts with: `["steps", "read", "size"]`. */
export function leadingNames(path: string | undefined): string[] {
  const names: string[] = [];
  for (const segment of parsePath(path ?? "").segments ?? []) {
    if (segment.kind !== "name" && segment.kind !== "length") break;
    names.push(segment.kind === "name" ? segment.name : "length");
  }
  return names;
}

export function testsExitCode(assert: Assert): boolean {
  let found = false;
  walkAssert(assert, [], (predicate, _, outer) => {
    const { path } = predicate;
    if (!outer && path?.includes("exit_code"))
      found ||= predicate.exists === undefined && leadingNames(path)[0] === "exit_code";
  });
  return found;
}
