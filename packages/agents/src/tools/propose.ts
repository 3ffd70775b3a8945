import { type Proposal, Versions } from "rbk/supervisor";
import { InvalidFileError } from "rbk/validator";
import { load, RUNBOOK } from "./runbooks.js";
import { BOOLEAN, INTEGER, listOf, object, TEXT, TEXTS } from "./schema.js";
import type { AgentSession } from "./session.js";
import { block, bounded, clip, line } from "./text.js";
import { defineTool, type Reply } from "./tool.js";
import { DIAGNOSTICS, shownDiagnostics } from "./validate.js";

const MOST_FAILURES = 5;

export const propose = defineTool({
  name: "rbk_propose",
  title: "Propose a change to a runbook",
  description:
    "Stores a changed runbook for a person to review, and gives its faults, its test results and what it changes in meaning. No file changes and no command runs. Use it in place of editing a runbook that is in use. Only a person can promote it.",
  acts: false,
  stores: true,
  input: {
    runbook: RUNBOOK,
    text: { type: "string", description: "The whole runbook, as it would be" },
    tests: { type: "string", description: "The whole of its test file, if that must change too" },
    reason: { type: "string", description: "Why, and what shows it. The reviewer reads this" },
    base: { type: "string", description: "The digest that rbk_show gave when you read the runbook" },
  },
  required: ["runbook", "text", "reason"],
  output: object(
    {
      proposal: TEXT,
      valid: BOOLEAN,
      diagnostics: DIAGNOSTICS,
      tests: object({ passed: BOOLEAN, total: INTEGER, failures: TEXTS, oldTestsFailed: TEXTS }),
      widens: BOOLEAN,
      changes: listOf(object({ direction: TEXT, step: TEXT, text: TEXT, before: TEXT, after: TEXT })),
      next: TEXT,
    },
    ["valid", "diagnostics", "next"],
  ),
  async handle(session, { runbook, ...candidate }) {
    const base = await load(session, runbook);
    const { env = process.env, actor } = session.options;
    const { home = env.RBK_HOME } = session.supervisor;
    const versions = new Versions({ env: { ...env, RBK_HOME: home }, actor: { ...actor, kind: "agent" } });
    try {
      return reply(session, await versions.propose(base, { ...candidate, source: "agent", origin: base.file }));
    } catch (error) {
      if (!(error instanceof InvalidFileError)) throw error;
      const { diagnostics, lines } = shownDiagnostics(session, error.diagnostics);
      const next = "Fix the errors, and propose again.";
      return {
        data: { valid: false, diagnostics, next },
        lines: ["Not valid, so not stored.", ...lines, `Next: ${next}`],
      };
    }
  },
});

function reply(session: AgentSession, { id, status, difference, review }: Proposal): Reply {
  const { diagnostics, lines } = shownDiagnostics(session, review.warnings);
  const { result, changes: testChanges } = review.tests;
  const tests = result && {
    passed: result.passed,
    total: result.total,
    failures: result.failures.slice(0, MOST_FAILURES).map(({ name, details }) => clip(`${name}\n${details}`, 3000)),
    oldTestsFailed: bounded(testChanges?.failing.map(({ name }) => name) ?? [], 200),
  };
  const shown = (value: unknown) => (typeof value === "string" || value === undefined ? value : JSON.stringify(value));
  const changes = bounded(
    difference.changes.map(({ direction, step, text, before, after }) => ({
      ...{ direction, step, text },
      ...{ before: shown(before), after: shown(after) },
    })),
    600,
  );
  const next =
    status === "rejected"
      ? "A person has rejected this very change. Do not propose it again."
      : review.obstacles.length > 0
        ? `It cannot be promoted: ${line(review.obstacles.join("; "))}. Put that right, and propose again.`
        : `Tell the user to review it with \`rbk versions promote ${id}\` in a terminal of their own. Never run that yourself.`;
  return {
    data: { proposal: id, valid: true, diagnostics, tests, widens: difference.widens, changes, next },
    lines: [
      `Proposal ${id}. The runbook is unchanged.`,
      ...lines,
      `Tests: ${!tests ? "it has none" : tests.passed ? `all ${tests.total} passed` : "failed"}`,
      ...(tests?.failures ?? []).map((failure) => block("Failed", failure)),
      block("Old tests that it fails, which the reviewer is shown", tests?.oldTestsFailed.join("\n")),
      block(
        difference.widens ? "It can do more, or is guarded less" : "It can do no more, and is guarded no less",
        changes
          .map(({ direction, step, text, before, after }) =>
            [
              `${direction}: ${step ? `${step}: ` : ""}${text}`,
              before && `  was: ${before}`,
              after && `  now: ${after}`,
            ]
              .filter(Boolean)
              .join("\n"),
          )
          .join("\n"),
      ),
      `Next: ${next}`,
    ],
  };
}
