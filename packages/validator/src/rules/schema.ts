import { isAbsolute } from "node:path";
import { isWrite, writePath } from "../capabilities.js";
import type { Finding } from "../diagnostic.js";
import { type Draft, itemsOf, type Node, placeIn } from "../model/draft.js";
import { isRetryCall } from "../model/read-step.js";
import { isEnding } from "../model/runbook.js";
import { quote } from "../wording.js";
import type { Rule } from "./rule.js";

const COMMAND_KEYS = ["uses", "env", "cwd", "timeout", "exit_codes", "shell", "interactive", "assert"] as const;

/** The checker that is generated from the schema reports most of these. Here are the keys that depend on each other. */
export const schema: Rule = {
  severity: "error",
  summary: "A key is unknown or missing, or its value has the wrong form.",

  *check(draft) {
    for (const node of draft.nodes) {
      const { step, declared } = node;
      if (isEnding(step.id) || step.id === "ask") {
        const message = `a step cannot be named "${step.id}", which has a meaning of its own in a route`;
        yield { at: placeIn(node, "id"), message, help: "give the step another id" };
      }
      if (step.kind === "rollback") yield* checkRollback(node, draft);
      if (step.kind === "decision") yield* checkDecision(node, draft);
      if (step.kind === "gate" && isRetryCall(declared.on_fail)) {
        yield {
          at: placeIn(node, "on_fail"),
          message: "a gate that is denied is not retried",
          help: "name a step or an ending",
        };
      }
      if (step.background) {
        yield* forbid(
          node,
          ["assert", "capture", "artifacts", "exit_codes", "interactive"],
          "a background action",
          "test its effect in a check that follows",
        );
      }
      for (const name in declared.env) {
        if (!name.startsWith("RBK_")) continue;
        const at = { ...placeIn(node, "env", name), key: true };
        yield {
          at,
          message: `${quote(name)} starts with RBK_, as only rbk's own variables do`,
          help: "rename the variable",
        };
      }
      if (declared.uses) yield* checkPaths(declared.uses, [...node.path, "uses"]);
    }
    if (draft.declared.capabilities?.some(isWrite)) yield* checkPaths(draft.declared.capabilities, ["capabilities"]);
    for (const [file, index] of itemsOf(draft.declared.files)) {
      if (isAbsolute(file))
        yield {
          at: { path: ["files", index] },
          message: `${quote(file)} is an absolute path`,
          help: "give its path from the runbook's folder",
        };
    }
  },
};

function* forbid(
  node: Node,
  keys: readonly (keyof Node["declared"])[],
  owner: string,
  help: string,
): Iterable<Finding> {
  for (const key of keys) {
    if (node.declared[key])
      yield { at: { ...placeIn(node, key), key: true }, message: `${owner} cannot have "${key}"`, help };
  }
}

function* checkRollback(node: Node, { isDamaged }: Draft): Iterable<Finding> {
  const { run, instruction, on_fail } = node.declared;
  if (run !== undefined)
    yield* forbid(
      node,
      ["instruction"],
      'a rollback with "run"',
      "keep `run` for the supervisor or `instruction` for a person",
    );
  else if (instruction !== undefined)
    yield* forbid(node, COMMAND_KEYS, 'a rollback without "run"', "remove it, or give the rollback a command");
  else if (!isDamaged(...node.path, "run") && !isDamaged(...node.path, "instruction")) {
    yield {
      at: placeIn(node, "id"),
      message: 'a rollback step needs "run" or "instruction"',
      help: "add the command that undoes the change, or tell a person what to do",
    };
  }
  if (node.step.onFail !== "escalate") {
    const at = typeof on_fail === "object" ? placeIn(node, "on_fail", "then") : placeIn(node, "on_fail");
    yield {
      at,
      message: "a rollback that fails always escalates, so its on_fail can only be a retry",
      help: "write `retry(n)`, or remove it",
    };
  }
}

function* checkDecision(node: Node, { isDamaged }: Draft): Iterable<Finding> {
  const cases = itemsOf(node.declared.cases);
  const isTested = ([{ when }, index]: (typeof cases)[number]) =>
    when !== undefined || isDamaged(...node.path, "cases", index, "when");
  const tested = cases.some(isTested);
  const labels = new Set<string>();
  for (const [{ label }, index] of cases) {
    if (label !== undefined && labels.has(label))
      yield {
        at: placeIn(node, "cases", index, "label"),
        message: `two cases are labelled ${quote(label)}`,
        help: "give each case its own label",
      };
    labels.add(label);
  }
  for (const [, index] of tested ? cases.filter((item) => !isTested(item)) : []) {
    yield {
      at: placeIn(node, "cases", index),
      message: 'this case has no "when", and another case has one',
      help: "give it a `when`, or make it the decision's `else`",
    };
  }
  if (!tested && cases.length > 0)
    yield* forbid(node, ["else"], 'a decision without "when"', "make it one more case to choose from");
  if (tested && node.declared.else === undefined && !isDamaged(...node.path, "else")) {
    yield {
      at: placeIn(node, "id"),
      message: 'a decision with "when" needs "else"',
      help: "add `else`: where the run goes when no case is true",
    };
  }
}

function* checkPaths(capabilities: string[], path: Node["path"]): Iterable<Finding> {
  for (const [capability, index] of itemsOf(capabilities)) {
    if (!/^[~$]/.test(writePath(capability) ?? "")) continue;
    const message = "no shell reads the path of a capability, so `~` and `$` are not expanded there";
    yield {
      at: { path: [...path, index] },
      message,
      help: "write the path out, or use an input; `$RBK_SCRATCH` needs no capability",
    };
  }
}
