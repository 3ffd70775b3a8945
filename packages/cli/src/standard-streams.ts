// Node makes `process.stdout` on first use, and loads its streams and networking for it: a tenth of a short command.
import { fstatSync, writeSync } from "node:fs";
import { causeOf, errorCode } from "rbk/validator";

const STDOUT = 1;

function onFirstUse(name: "stdout" | "stderr", prepare: (stream: NodeJS.WriteStream) => void): void {
  const original = Object.getOwnPropertyDescriptor(process, name) as PropertyDescriptor;
  Object.defineProperty(process, name, {
    configurable: true,
    get() {
      const stream = Object.defineProperty(process, name, original)[name];
      prepare(stream);
      return stream;
    },
  });
}

/** A reader that has gone, as in `| head`, must not stop a run. Output lost in any other way is a failure. */
export function surviveLostOutput(exitCode: number): void {
  let lost = false;
  function report(error: Error): void {
    if (lost || errorCode(error) === "EPIPE") return;
    lost = true;
    process.stderr.write(`rbk: cannot write the results: ${causeOf(error)}\n`);
    process.once("exit", () => {
      process.exitCode ||= exitCode;
    });
  }
  onFirstUse("stderr", (stream) => stream.on("error", () => {}));
  onFirstUse("stdout", (stream) => stream.on("error", report));
}

let isTerminal: boolean | undefined;

export const printsToTerminal = (): boolean =>
  (isTerminal ??= fstatSync(STDOUT).isCharacterDevice() && process.stdout.isTTY === true);

/** Waits for a slow reader, so that output does not pile up in memory. Await each call before the next. */
export async function print(text: string): Promise<void> {
  let rest = Buffer.from(text);
  try {
    if (!printsToTerminal()) rest = rest.subarray(writeSync(STDOUT, rest));
  } catch {
    // The stream waits for a pipe that is full, and reports any other failure.
  }
  if (rest.length > 0) await new Promise((written) => process.stdout.write(rest, written));
}
