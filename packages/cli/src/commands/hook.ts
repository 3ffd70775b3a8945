import { writeSync } from "node:fs";
import {
  blocking,
  type Harness,
  type HookOptions,
  type HookReply,
  judgeEvent,
  noteStart,
  passing,
  readEvent,
} from "rbk/agents";
import { placeAndCauseOf, printable, UsageError } from "rbk/validator";

/** A harness lets the tool run when it gives up on a hook, so the hook must give up first. */
const DEADLINE_S = 4;
/** An event holds the whole text of a file that is to be written. */
const LONGEST_INPUT_MIB = 64;

export async function hook(installedFor: Harness, options: HookOptions): Promise<never> {
  let harness = installedFor;
  let holdUp = "its input did not end";
  const fail = (cause: string) =>
    reply(blocking(harness, printable(`rbk's hook cannot judge this call, so it is denied: ${cause}. Tell the user.`)));
  setTimeout(() => fail(`${holdUp} within ${DEADLINE_S} seconds`), DEADLINE_S * 1000);
  try {
    const event = readEvent(installedFor, await readInput());
    harness = event.harness;
    holdUp = "another process did not release the run's journal";
    const verdict = await judgeEvent(installedFor, event, options);
    const isAllowed = verdict === undefined || verdict.decision === "allow";
    noteStart(event);
    return reply(isAllowed ? passing(event) : blocking(harness, printable(verdict.reason)));
  } catch (error) {
    return fail(placeAndCauseOf(error));
  }
}

export function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    process.stdin
      .on("data", (chunk: Buffer) => {
        chunks.push(chunk);
        length += chunk.length;
        if (length > LONGEST_INPUT_MIB * 1024 * 1024)
          reject(new UsageError(`its input is longer than ${LONGEST_INPUT_MIB} MiB`));
      })
      .on("error", reject)
      .on("end", () => resolve(new TextDecoder().decode(Buffer.concat(chunks))));
  });
}

/** Exits at once, so that nothing that is still under way can record a call after its denial. */
function reply({ exitCode, stdout, stderr }: HookReply): never {
  for (const [descriptor, text] of [stdout, stderr].entries()) {
    try {
      if (text) writeSync(descriptor + 1, text);
    } catch {
      // The exit code alone is the answer.
    }
  }
  return process.exit(exitCode);
}
