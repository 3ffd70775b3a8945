import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import type { Answer, Question, Run } from "rbk/supervisor";
import { printable, UsageError } from "rbk/validator";
import { styleFor } from "../style.js";
import { formatQuestion } from "./summary.js";
import { oneLine } from "./text.js";

export const hasTerminal = (): boolean => process.stderr.isTTY === true && process.stdin.isTTY === true;

/** Lines typed or pasted ahead of a prompt are dropped for this long, so that none answers a question unseen. */
const TYPE_AHEAD_MS = 30;

/** One line from the terminal. Undefined after Ctrl-C, Ctrl-D or the signal. */
export function readLine(
  prompt: string,
  { hidden = false, signal }: { hidden?: boolean; signal?: AbortSignal } = {},
): Promise<string | undefined> {
  return new Promise((resolve) => {
    const { stdin, stderr } = process;
    const discard = () => {};
    stdin.setRawMode(true).on("data", discard).resume();
    setTimeout(() => {
      stdin.off("data", discard);
      const output = hidden ? new Writable({ write: (_chunk, _encoding, done) => done() }) : stderr;
      const reader = createInterface({ input: stdin, output, terminal: true, historySize: 0, prompt });
      const close = () => reader.close();
      let typed: string | undefined;
      reader.once("line", (line) => {
        typed = line;
        close();
      });
      reader.once("SIGINT", close).once("close", () => {
        signal?.removeEventListener("abort", close);
        if (hidden || typed === undefined) stderr.write("\n");
        resolve(typed);
      });
      if (hidden) stderr.write(prompt);
      reader.prompt();
      if (signal?.aborted) close();
      else signal?.addEventListener("abort", close);
    }, TYPE_AHEAD_MS);
  });
}

export async function askValues(
  wanted: {
    name: string;
    type: string;
    secret: boolean;
    description?: string;
    faultOf?(text: string): string | undefined;
  }[],
  signal?: AbortSignal,
): Promise<Record<string, string> | undefined> {
  const values: Record<string, string> = {};
  for (const { name, type, secret, description, faultOf } of wanted) {
    if (description) process.stderr.write(`${oneLine(description)}\n`);
    for (;;) {
      const line = await readLine(`${name} (${secret ? "secret, not shown" : oneLine(type)}): `, {
        hidden: secret,
        signal,
      });
      if (line === undefined) return undefined;
      values[name] = line;
      const fault = faultOf?.(line);
      if (fault === undefined) break;
      process.stderr.write(`That does not fit: ${oneLine(fault)}\n`);
    }
  }
  return values;
}

/** Asks until the question is answered here or elsewhere, or the person leaves it open. */
export async function attendAtTerminal(run: Run, question: Question, closed: AbortSignal): Promise<void> {
  const style = styleFor(process.stderr);
  process.stderr.write(formatQuestion(question, style, (await run.status()).asked));
  /** Stands while its values are asked for again: at the menu, a corrected number would pick another answer. */
  let chosen: Answer | undefined = question.for === "secret" ? {} : undefined;
  while (!closed.aborted) {
    const answer = chosen ?? (await askChoice(question, closed));
    if (!answer) return;
    const givesValues = question.values && (answer.choice === undefined || answer.choice === question.choices[0]);
    const values = givesValues ? await askValues(question.values ?? [], closed) : {};
    if (!values) return;
    try {
      return await run.answer({ ...answer, values, question: question.id });
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      process.stderr.write(`${style.red(printable(error.message))}\n`);
      if (Object.keys(values).length > 0) chosen = answer;
    }
  }
}

async function askChoice(question: Question, signal: AbortSignal): Promise<Answer | undefined> {
  const { choices, code, destructive } = question;
  const canSkip = choices.includes("skip");
  const prompt =
    question.for !== "approval"
      ? `${choices.map((choice, index) => `${index + 1}) ${oneLine(choice)}`).join("  ")}: `
      : destructive
        ? `Type ${code} to approve, or ${canSkip ? '"skip" or ' : ""}"deny": `
        : `Approve? (${canSkip ? "yes, skip or no" : "yes or no"}): `;
  for (;;) {
    const typed = (await readLine(prompt, { signal }))?.trim().toLowerCase();
    if (typed === undefined) return undefined;
    if (question.for !== "approval") {
      const choice =
        choices.find((other) => other.toLowerCase() === typed) ??
        (/^\d+$/.test(typed) ? choices[Number(typed) - 1] : undefined);
      if (choice !== undefined) return { choice };
    } else if (/^(deny|no?)$/.test(typed)) return { choice: "deny" };
    else if (canSkip && /^s(kip)?$/.test(typed)) return { choice: "skip" };
    else if (typed === code?.toLowerCase() || (!destructive && /^(approve|y|yes)$/.test(typed)))
      return { choice: "approve", code };
    process.stderr.write(
      `${destructive ? "This is destructive, so only the code approves it." : "That is not one of the answers."} Ctrl-C leaves the question open.\n`,
    );
  }
}
