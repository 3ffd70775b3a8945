import { compileRegex } from "rbk/validator";
import type { RE2JS } from "re2js";
import type { Span } from "./bytes.js";

/** An instruction of a compiled RE2 program. */
interface Instruction {
  op: number;
  out: number;
  arg: number;
  matchRune(rune: number): boolean;
}
const OP = { lastBranch: 2, fail: 5, match: 6, firstRune: 8, firstAnyRune: 10 };

/** One of the user's own expressions. It is matched within a line. */
export class UserPattern {
  readonly #expression: RE2JS;

  constructor(source: string) {
    try {
      this.#expression = compileRegex(source).re2;
    } catch (error) {
      throw new Error(`the masking pattern ${JSON.stringify(source)} is not valid RE2: ${(error as Error).message}`);
    }
  }

  find(line: string, spans: Span[]): void {
    const input = Buffer.byteLength(line) === line.length ? line : Buffer.from(line, "latin1");
    if (!this.#expression.test(input)) return;
    for (const matcher = this.#expression.matcher(input); matcher.find(); ) {
      if (matcher.end() > matcher.start()) spans.push([matcher.start(), matcher.end()]);
    }
  }

  /** The first place from which an unfinished line could still become a match. RE2 has no call for this. */
  unfinished(line: string): number {
    const { inst, start } = this.#expression.re2().prog as { inst: Instruction[]; start: number };
    // For each live instruction, the earliest place from which it is reached. Earlier places are entered first.
    let threads = new Map<number, number>();
    const enter = (first: number, origin: number) => {
      for (const pending = [first]; pending.length > 0; ) {
        const counter = pending.pop() as number;
        if (threads.has(counter)) continue;
        threads.set(counter, origin);
        const { op, out, arg } = inst[counter] as Instruction;
        if (op <= OP.lastBranch) pending.push(arg);
        if (op < OP.firstRune && op !== OP.fail && op !== OP.match) pending.push(out);
      }
    };
    for (const { 0: bytes, index } of line.matchAll(/[\xc2-\xf4][\x80-\xbf]{0,3}|[\s\S]/g)) {
      enter(start, index);
      const rune = Buffer.from(bytes, "latin1").toString().codePointAt(0) as number;
      // The line may stop inside a character.
      if (rune === 0xfffd && index + bytes.length === line.length) break;
      const current = threads;
      threads = new Map();
      for (const [counter, origin] of current) {
        const step = inst[counter] as Instruction;
        if (step.op >= OP.firstAnyRune || (step.op >= OP.firstRune && step.matchRune(rune))) enter(step.out, origin);
      }
    }
    return threads.values().next().value ?? line.length;
  }
}
