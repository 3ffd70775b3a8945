// The test of a draft: the run as it was recorded, and one in which the first approval is denied.
import { renderYaml } from "rbk/render";
import type { Runbook } from "rbk/validator";
import { headOf } from "../work.js";
import { isKeptCommand } from "./desk.js";
import { withoutPossibleKeys } from "./random-words.js";
import type { Written } from "./steps.js";

/** Of output that nothing reads, for each stream and for all together. */
const MOST_SHOWN = 1000;
const MOST_IN_ALL = 200_000;
/** For a value that was never seen. It fits every type. */
const ANY_VALUE = "1";

export function testOf({ inputs = {} }: Runbook, written: Written[]): string {
  const most = Math.min(MOST_SHOWN, Math.floor(MOST_IN_ALL / written.length));
  const sample = (output: string) => withoutPossibleKeys(headOf(output, most));
  const results: Record<string, object> = {};
  const answers: Record<string, unknown> = {};
  for (const [index, { step, kept, readsOutput }] of written.entries()) {
    const captures = Object.entries((step.capture ?? {}) as Record<string, { path?: string }>);
    if (step.kind === "gate") answers[step.id] = "approve";
    else if (step.run === undefined || !isKeptCommand(kept)) {
      const values = Object.fromEntries(captures.map(([name]) => [name, ANY_VALUE]));
      answers[step.id] = captures.length > 0 ? { choice: "done", values } : "done";
    } else {
      // What a command left in its shell was not recorded.
      const carried = captures
        .filter(([, { path }]) => path === "$.stderr")
        .map(([name]) => `<rbk:${name}>${ANY_VALUE}</rbk:${name}>\n`);
      const isOwn = written[index - 1]?.kept !== kept || written[index - 1]?.step.kind === "gate";
      const {
        stdout = "",
        stderr = "",
        exitCode,
      } = isOwn && kept.recorded.isOutputKnown && !step.background ? kept.recorded : {};
      results[step.id] = {
        exit_code: kept.outcome ? (exitCode ?? kept.recorded.exitCode) : undefined,
        stdout: (readsOutput ? stdout : sample(stdout)) || undefined,
        stderr: carried.join("") || sample(stderr) || undefined,
      };
    }
  }
  const given = Object.entries(inputs).filter(([, input]) => input.default === undefined);
  const gate = written.find(({ step }) => step.kind === "gate")?.step;
  const filled = (record: object) => (Object.keys(record).length > 0 ? record : undefined);
  const tests = [
    { name: "goes as it was recorded", expect: { status: "succeeded", path: written.map(({ step }) => step.id) } },
    ...(gate
      ? [
          {
            name: "stops when the approval is denied",
            answers: { [gate.id]: "deny" },
            expect: { status: "aborted", not_run: gate.approves },
          },
        ]
      : []),
  ];
  const defaults = {
    inputs: filled(
      Object.fromEntries(given.map(([name, { secret }]) => [name, secret ? `stand-in-for-${name}` : ANY_VALUE])),
    ),
    steps: filled(results),
    answers: filled(answers),
  };
  return renderYaml({ defaults, tests });
}
