import type { DataPath, RuleFinding } from "../diagnostic.js";
import { validate } from "../generated/runbook-check.js";
import type { Runbook } from "../generated/runbook-types.js";
import { LIMITS } from "../limits.js";
import { Document } from "../source/document.js";
import type { SourceFile } from "../source/source-file.js";
import { count, quote } from "../wording.js";
import { type ShapeFault, shapeFaults } from "./schema-errors.js";

/** What is left of a runbook when each value that the schema refuses is taken out. Any key may be missing. */
export interface Shape {
  document: Document;
  /** Absent if the faults are too many or too deep for any rule to say more. */
  runbook?: Partial<Runbook>;
  /** Whether a fault has been reported at or under this path, so that a rule should not conclude from its absence. */
  isDamaged(...path: DataPath): boolean;
}

const TYPED_KEYS = new Set<unknown>(
  "rbk secret requires_approval background interactive max_commands retry backoff exit_codes".split(" "),
);
const TYPED_OPERATORS = new Set<unknown>("eq ne lt lte gt gte in exists".split(" "));
const TEXT_MAPS = new Set<unknown>(["env", "with"]);

const SYNONYMS = new Map(
  Object.entries({
    command: ["run"],
    cmd: ["run"],
    script: ["run"],
    name: ["title", "id"],
    type: ["kind"],
    version: ["rbk"],
    on_failure: ["on_fail"],
    on_success: ["next"],
    goto: ["next"],
    rollback: ["rollback_ref"],
    instructions: ["instruction"],
    description: ["summary"],
    params: ["inputs"],
    parameters: ["inputs"],
    inputs: ["with"],
    workdir: ["cwd"],
    retries: ["retry"],
    attempts: ["retry"],
    default: ["else"],
    approval: ["requires_approval", "gate"],
    options: ["values"],
    equals: ["eq"],
    regex: ["matches", "pattern", "match"],
    ge: ["gte"],
    le: ["lte"],
    and: ["all"],
    or: ["any"],
    int: ["integer"],
    bool: ["boolean"],
    str: ["string"],
    text: ["string"],
    float: ["number"],
    array: ["list"],
  }),
);

const inAssert = (path: DataPath) =>
  path[0] === "steps" && (path[2] === "assert" || (path[2] === "cases" && path[4] === "when"));

export function isTyped(path: DataPath): boolean {
  if (inAssert(path)) return path.some((key) => TYPED_OPERATORS.has(key));
  if (path[0] === "outputs" || TEXT_MAPS.has(path[2])) return false;
  return TYPED_KEYS.has(path.findLast((key) => typeof key === "string"));
}

export function readRunbook(source: SourceFile, findings: RuleFinding[]): Shape | undefined {
  const document = Document.read(source, isTyped, findings);
  if (!document) return undefined;
  let data = document.data();
  const refusal = refuseOutright(data);
  if (refusal) {
    findings.push(refusal);
    return { document, isDamaged: () => true };
  }

  let faults = shapeFaults(validate, data, document, SYNONYMS);
  // A corrected key or kind exposes the values under it, which may be misspelt too.
  for (let round = 0; round < 3 && faults.some(({ meant }) => meant); round++) {
    for (const fault of faults) {
      if (!fault.meant) continue;
      findings.push({ ...classify(fault), at: document.locate(fault.at), step: stepIndex(fault.path) });
      document.correct(fault.path.slice(0, -1), String(fault.path.at(-1)), fault.meant);
    }
    data = document.data();
    faults = shapeFaults(validate, data, document, SYNONYMS);
  }

  const damaged = new Set<string>();
  for (const fault of faults) {
    findings.push(classify(fault));
    remove(data, inAssert(fault.path) ? fault.path.slice(0, fault.path[2] === "assert" ? 3 : 5) : fault.path);
    for (let length = 1; length <= fault.path.length; length++) damaged.add(fault.path.slice(0, length).join("/"));
  }
  return {
    document,
    runbook: faults.length < LIMITS.diagnostics ? (data as Partial<Runbook>) : undefined,
    isDamaged: (...path) => damaged.size > 0 && damaged.has(path.join("/")),
  };
}

const stepIndex = (path: DataPath) => (path[0] === "steps" && typeof path[1] === "number" ? path[1] : undefined);

/** Faults after which the rest of the file says nothing worth reporting. */
function refuseOutright(data: unknown): RuleFinding | undefined {
  const { rbk, steps } = (data ?? {}) as Record<string, unknown>;
  if (typeof data !== "object" || Array.isArray(data) || (rbk === undefined && steps === undefined)) {
    const message = data === null ? "the file is empty" : 'this is not a runbook: it has neither "rbk" nor "steps"';
    return {
      rule: "schema",
      at: { path: [] },
      message,
      help: "a runbook is a mapping with `rbk: 1`, `id`, `title` and `steps`",
    };
  }
  if (typeof rbk === "number" && rbk > 1) {
    const message = `the runbook is in format ${rbk}, and this rbk reads format 1`;
    return { rule: "schema", at: { path: ["rbk"] }, message, help: "upgrade rbk, or write `rbk: 1`" };
  }
  if (Array.isArray(steps) && steps.length > LIMITS.steps) {
    const message = `the runbook has ${count(steps.length, "step")}, and the limit is ${count(LIMITS.steps, "step")}`;
    return {
      rule: "limit-exceeded",
      at: { path: ["steps", LIMITS.steps] },
      message,
      help: "split it, and `call` the parts",
    };
  }
  return undefined;
}

function classify(fault: ShapeFault): RuleFinding {
  const { path, keyword, data } = fault;
  if (inAssert(path)) return { ...fault, rule: "invalid-assert" };
  const key = path[0] === "steps" ? path.slice(2).join(".") : "";
  const isAbsent = keyword === "required" || data === null || (typeof data === "string" && data.trim() === "");
  if (key === "expect" && isAbsent) return { ...fault, rule: "missing-expect" };
  if (key === "on_fail" && isAbsent) return { ...fault, rule: "missing-on-fail" };
  if (key === "on_fail.retry" && keyword !== "additionalProperties") {
    return { ...fault, ...badRetryCount(keyword === "required" ? undefined : data) };
  }
  return { ...fault, rule: path[0] === "inputs" && path[2] === "default" ? "invalid-default" : "schema" };
}

/** For a count that is not a whole number from 0 to the limit, in either form of a retry. */
export function badRetryCount(written: unknown): Omit<RuleFinding, "at"> {
  if (Number.isInteger(written) && (written as number) > LIMITS.retries) {
    const message = `${written} retries is past the limit of ${LIMITS.retries.toLocaleString("en")}`;
    return { rule: "limit-exceeded", message, help: "retry less often, with a longer `delay`" };
  }
  const message = `a retry needs a count that is a whole number${written ? `, and ${quote(written)} is not one` : ""}`;
  return {
    rule: "unbounded-retry",
    message,
    help: "say how many more attempts to make: `retry(3)`, or `{ retry: 3, delay: 5s }`",
  };
}

/** A list keeps a hole, so that the places of its other items stay right. */
function remove(data: unknown, path: DataPath): void {
  let parent = data as Record<string | number, unknown> | undefined;
  for (const key of path.slice(0, -1)) parent = parent?.[key] as typeof parent;
  if (parent) delete parent[path.at(-1) as string | number];
}
