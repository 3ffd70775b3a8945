// What a check asserts: only what should hold on the next run too.
import { type Assert, series } from "rbk/validator";
import type { Desk, KeptCommand } from "./desk.js";
import { parseJson } from "./printed.js";
import { answersIn } from "./sift.js";

export interface Expectation {
  expect: string;
  assert: Assert;
  retry?: { count: number; delayMs: number };
}

const GOOD_WORDS =
  "active|running|ready|ok|up|healthy|green|pong|available|enabled|online|succeeded|success|successful|completed?|bound|deployed|passing|pass|done|finished";
/** A word that says all is well. A count, a time or a size would differ next time. */
const GOOD = new RegExp(`^(?:${GOOD_WORDS})$`, "i");
const GOOD_IN_TEXT = new RegExp(`(?<![\\w-])(?:${GOOD_WORDS})(?![\\w-])`, "gi");
const STATUS_KEY = /^(?:status|state|health|phase)$/i;
const FEWEST_RETRIES = 12;

const test = (path: string, operator: object): Assert => ({ path, ...operator });

/** `followsChange`: it verifies the work, where an earlier check only looks. `mayUseOutput`: its test will hold the output. */
export function expectationOf(
  kept: KeptCommand,
  desk: Desk,
  followsChange: boolean,
  mayUseOutput: boolean,
): Expectation {
  const { command, recorded, outcome, polled } = kept;
  const exits = (operator: object) => test("$.exit_code", operator);
  if (outcome === "fault")
    return {
      expect: "It fails, as it did before the fix. If it passes, there is nothing to fix.",
      assert: exits({ ne: 0 }),
    };

  const retry = polled && { count: Math.max(FEWEST_RETRIES, 3 * polled.times), delayMs: polled.delayMs };
  const code = outcome === "answer" ? (recorded.exitCode as number) : 0;
  const answers = answersIn(command, desk);
  // The terminal showed only the last stage's exit code, and a step sees that of each.
  const hidesAnswer =
    /\b(?:z?[ef]?grep|pgrep|diff)\b[^|]*\|(?!\|)/.test(command) && !/\| *[ef]?grep[^|]*$/.test(command);
  if (
    (outcome === "answer" && !followsChange && !polled) ||
    (hidesAnswer && answers.length > 0) ||
    (recorded.exitCode === undefined && answers.length > 0)
  ) {
    const codes = [0, ...answers];
    return {
      expect: `It gives an answer: exit code ${series(codes.map(String), "or")}.`,
      assert: exits({ in: codes }),
    };
  }
  const status = mayUseOutput ? statusOf(kept) : undefined;
  if (status) return { expect: status.expect, assert: [exits({ eq: code }), status.assert], retry };
  const expect = code === 0 ? "It succeeds." : `It answers no, with exit code ${code}.`;
  return { expect, assert: exits({ eq: code }), retry };
}

function statusOf({ command, recorded: { stdout }, polled }: KeptCommand): Expectation | undefined {
  const text = stdout.replace(/\n$/, "");
  const isHttpStatus = /^20[04]$/.test(text) && /http_code|response_code/.test(command);
  if (GOOD.test(text) || isHttpStatus)
    return { expect: `It prints "${text}".`, assert: test("$.stdout", { eq: text }) };
  const json = parseJson(text);
  const [key, value] =
    Object.entries(json ?? {}).find(
      ([name, item]) => STATUS_KEY.test(name) && typeof item === "string" && GOOD.test(item),
    ) ?? [];
  if (key) return { expect: `Its ${key} is "${value}".`, assert: test(`$.json.${key}`, { eq: value }) };
  // What someone waited for is the word that the first try lacked.
  const awaited = polled && text.match(GOOD_IN_TEXT)?.find((word) => !polled.firstOutput.includes(word));
  return awaited
    ? { expect: `It shows "${awaited}".`, assert: { path: "$.stdout", matches: `\\b${awaited}\\b` } }
    : undefined;
}
