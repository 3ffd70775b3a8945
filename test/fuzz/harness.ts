// RBK_FUZZ=100 makes each fuzzer try 100 times as many cases, and times the repeats. RBK_FUZZ_SEED gives other cases.
import { writeSync } from "node:fs";
import { createContext, runInContext } from "node:vm";
import fc from "fast-check";
import { type Diagnostic, InvalidFileError, type SourceFile, UsageError } from "rbk/validator";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../support/scratch.js";

const SCALE = Number(process.env.RBK_FUZZ ?? 1);
const SEED = Number(process.env.RBK_FUZZ_SEED ?? 1);
const IS_LONG = SCALE > 1;
const TIMEOUT = IS_LONG ? 0 : undefined;
const MOST_FAULTS = 12;

/** Two errors with the same start, thrown from the same line, are taken for one fault. */
function kindOf(error: unknown): string {
  const { name, stack = "" } = error as Error;
  return `${name} ${/^ +at .*(?:packages|test\/fuzz)\/.*/m.exec(stack)?.[0]}`;
}

const describeError = (error: unknown) => {
  const { message = "", stack = "" } = error as Error;
  return [message.slice(0, 400), ...(stack.match(/^ +at .*(?:packages|test\/fuzz)\/.*/gm) ?? []).slice(0, 3)].join(
    "\n",
  );
};

/** A property that goes on after a failure, so that one long run reports each kind of fault, shrunk. */
export function fuzz<Case>(name: string, runs: number, cases: fc.Arbitrary<Case>, check: (given: Case) => unknown) {
  test(name, { timeout: TIMEOUT }, async () => {
    const faults = new Map<string, string>();
    const property = fc.asyncProperty(cases, async (given) => {
      try {
        await check(given);
      } catch (error) {
        if (!faults.has(kindOf(error))) throw error;
      }
    });
    for (let left = runs * SCALE; left > 0 && faults.size < MOST_FAULTS; ) {
      const result = await fc.check(property, { seed: SEED + faults.size * 7919, numRuns: left });
      left -= result.numRuns;
      if (!result.failed) break;
      const shown = JSON.stringify(result.counterexample?.[0])?.slice(0, 3000);
      const fault = `${describeError(result.errorInstance)}\n    on ${shown}`;
      faults.set(kindOf(result.errorInstance), fault);
      if (IS_LONG) writeSync(2, `${name}: ${fault}\n`);
    }
    if (faults.size > 0) expect.fail([...faults.values()].join("\n\n"));
  });
}

const isForeseen = (error: unknown) => error instanceof UsageError || error instanceof InvalidFileError;

/** What the work gives, or nothing if it is refused in a documented way. */
export async function unlessRefused<Result>(work: () => Result): Promise<Awaited<Result> | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!isForeseen(error)) throw error;
    if (error instanceof InvalidFileError) expectPlaced(error.diagnostics, error.sources);
    expect((error as Error).message).not.toMatch(INTERNAL);
  }
}

/** The words of an error that was caught and passed on, and that no user can act upon. */
export const INTERNAL =
  /Cannot (read|destructure|convert)|is not (a function(?! that)|iterable)|call stack|the script cannot be read/;

export function expectPlaced(diagnostics: readonly Diagnostic[], sources: readonly SourceFile[]): void {
  for (const diagnostic of diagnostics) {
    expect(diagnostic.message).not.toMatch(INTERNAL);
    for (const { file, line, column, endLine, endColumn } of [diagnostic, ...diagnostic.related]) {
      const source = sources.find((each) => each.file === file);
      if (!source) continue;
      const [start, end] = [source.lineStart(line) + column - 1, source.lineStart(endLine) + endColumn - 1];
      const isInside = line >= 1 && column >= 1 && column <= source.line(line).length + 2;
      expect(isInside && start <= end && end <= source.text.length + 1, diagnostic.message).toBe(true);
    }
  }
}

export interface Language {
  tokens: readonly string[];
  /** Texts in which `…` stands for the repeat. Default: the repeat alone. */
  frames?: readonly string[];
  /** What opens a level and what closes it, with `…` between. */
  nestings?: readonly string[];
  /** In characters. A reader that is slow by nature gets less. */
  size?: number;
}

const SAMPLED = 4;
const GROWTH = 4;
/** Linear work takes 4 times as long, and quadratic work 16 times. */
const MOST_SLOWDOWN = 9;
const WORTH_TIMING_MS = 25;
const HANG_MS = 60_000;
/** Only a script in a context can be stopped in the middle of a loop. */
const timed = createContext();

/** Long repeats and deep nestings of each token. A quick run tries a few, and only a long one times them. */
export function repeats(name: string, language: Language, read: (text: string) => unknown) {
  const { tokens, frames = ["…"], nestings = [], size = 20_000 } = language;
  const pairs = fc.sample(fc.tuple(fc.constantFrom(...tokens), fc.constantFrom(...tokens)), {
    seed: SEED,
    numRuns: SCALE,
  });
  const units = [...tokens, ...pairs.map((pair) => pair.join("")), ...nestings];
  const all = frames.flatMap((frame) => units.map((unit) => ({ frame, unit })));
  const cases = IS_LONG ? all : fc.sample(fc.constantFrom(...all), { seed: SEED, numRuns: SAMPLED });

  function cost({ frame, unit }: (typeof all)[number], length: number): number {
    const [open = "", close] = unit.split("…");
    const times = Math.ceil(length / unit.length);
    // `§` counts, for names that must differ.
    const opened = Array.from({ length: times }, (_, index) => open.replaceAll("§", String(index))).join("");
    const text = frame.replace("…", () => (close === undefined ? opened : `${opened}a${close.repeat(times)}`));
    const before = process.cpuUsage();
    try {
      timed.work = () => read(text);
      runInContext("work()", timed, { timeout: HANG_MS });
    } catch (error) {
      if (!isForeseen(error)) throw error;
    }
    return process.cpuUsage(before).user / 1000;
  }

  function faultOf(each: (typeof all)[number]): string | undefined {
    try {
      // An expression backtracks over single characters, and a reader passes those fastest.
      const length = IS_LONG && each.unit.length <= 2 ? size * GROWTH : size;
      const first = cost(each, length);
      if (first < WORTH_TIMING_MS || !IS_LONG || first < cost(each, length / GROWTH) * MOST_SLOWDOWN) return undefined;
      // Collecting garbage can look the same, though not twice.
      const [short, long] = [cost(each, length), cost(each, length * 2)];
      const isSlow = short > WORTH_TIMING_MS && long > short * 3.2;
      return isSlow
        ? `${Math.round(short)} ms for ${length} characters, and ${Math.round(long)} for twice that`
        : undefined;
    } catch (error) {
      return describeError(error);
    }
  }

  test(`${name}: long repeats and deep nestings`, { timeout: TIMEOUT }, () => {
    const faults: string[] = [];
    for (const each of cases) {
      const fault = faultOf(each);
      if (fault === undefined) continue;
      faults.push(`${JSON.stringify(each)}: ${fault}`);
      if (IS_LONG) writeSync(2, `${name}: ${faults.at(-1)}\n`);
    }
    if (IS_LONG) console.info(`${name}: ${cases.length} repeats`);
    if (faults.length > 0) expect.fail(faults.join("\n"));
  });
}

let folder: string | undefined;

/** One scratch folder for all the cases of the current test. */
export function place(): string {
  if (folder === undefined) {
    folder = scratch();
    onTestFinished(() => {
      folder = undefined;
    });
  }
  return folder;
}
