// Each file beside this one is a process that walks the same chain of checks over and over, and prints its pace.
export const STEPS = 50;
const [WARM_UP_MS, MEASURE_MS, BATCH_MS] = [700, 500, 25];

/** `walk` goes through the chain once, throws if it did not get to the end, and makes `units` transitions. */
export async function report(units, walk) {
  const isCpu = process.argv.includes("--cpu");
  const clock = isCpu ? () => (process.cpuUsage().user + process.cpuUsage().system) / 1000 : () => performance.now();
  async function batches(duration) {
    const paces = [];
    for (const end = clock() + duration; clock() < end; ) {
      const [start, until] = [clock(), performance.now() + BATCH_MS];
      let walks = 0;
      for (; performance.now() < until; walks++) await walk();
      paces.push((clock() - start) / walks / units);
    }
    return paces.sort((a, b) => a - b);
  }
  await batches(WARM_UP_MS);
  const paces = await batches(MEASURE_MS);
  console.log(paces[paces.length >> 1]);
}
