// V8's defaults are for programs that live long. docs/performance.md has what these settings gain.
// Once a flag is set V8 rejects every code cache, so a part that is read after that is compiled from its source.

async function setFlags(flags: string): Promise<void> {
  const { setFlagsFromString } = await import("node:v8");
  setFlagsFromString(flags);
}

/** From about this many files, V8 starts to optimise the validator. */
export const LARGE_BATCH = 50;

const FOR_BATCH = "--max-inlined-bytecode-size-cumulative=50 --heap-growing-percent=50";
/** A V8 that lacks a flag says so on standard error, so these are only for the versions known to have them. */
const FOR_BATCH_WHERE_KNOWN = "--no-allocation-site-pretenuring --no-turbo-inline-array-builtins";

/** Left alone, V8 spends much of a batch's processor time on inlining, and lets its garbage pile up. */
export const tuneForBatch = (): Promise<void> =>
  setFlags(/^1[1-4]\./.test(process.versions.v8) ? `${FOR_BATCH} ${FOR_BATCH_WHERE_KNOWN}` : FOR_BATCH);

/** The memory that optimising takes slows each start of a process, so a run keeps it for code that is very hot. */
export async function optimizeLater(): Promise<void> {
  // Later versions of V8 do not have the flag, and would say so on standard error.
  if (process.versions.v8.startsWith("11.")) await setFlags("--interrupt-budget=2000000");
}

/** For a command that does its work once. Its part is read first, while its code cache is still good. */
export async function forOnePass<Part>(loading: Promise<Part>): Promise<Part> {
  const part = await loading;
  await optimizeLater();
  return part;
}
